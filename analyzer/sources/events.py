"""The neutral events that every source yields. Each starts with its line, counted from 1.

The shortest log that finishes is a `Session`, a `Setup`, a `Said` and a `Result`. Work comes between them as pairs
of `ToolUse` and `ToolResult`. A source yields only the events that its format has.
"""

from enum import Enum, auto
from typing import NamedTuple

from analyzer.logs.fields import Json
from analyzer.logs.records import Lost
from analyzer.sources.calls import ERROR_CHARS, Action, CallStatus, Kind
from analyzer.sources.source import Source

# Who acts: None for the main agent, else a subagent's id or the id of the call that started it.
Owner = str | None
HOOK_MARK = "stream-audit:"  # The prefix of every message from our own hook.


class Session(NamedTuple):
    """The events that follow belong to this session."""

    line: int
    id: str | None
    source: Source
    saved: bool  # The CLI's own transcript, where a prompt opens each turn and no result need close it.


class Setup(NamedTuple):
    """Where and with what the session runs."""

    line: int
    cwd: str | None
    version: str | None
    model: str | None = None
    tools: tuple[str, ...] | None = None
    edit_ban: str | None = None  # Why the session's mode allows no edit, or "" if it does. None says nothing.
    opens_turn: bool = False
    has_person: bool | None = None  # False for a headless run.


class Resumed(NamedTuple):
    """The session, or its work, began before this log did. This counts only if the model has not yet been heard."""

    line: int
    what: str = ""  # What came before, if it is not simply an earlier part of the session.


class Unseen(NamedTuple):
    """Work may have happened that no call shows."""

    line: int
    what: str
    is_earlier_part: bool = False  # It may have come before everything in the log.


class Clock:
    """The latest time stamp so far, in ISO 8601. It is shared state, because an event for each stamp would be slow."""

    now: str | None = None


class Foreign(NamedTuple):
    """The session is another agent's."""

    line: int
    name: str


class Sender(Enum):
    PERSON = auto()
    LOCAL = auto()  # The person's word to the CLI, such as /exit. No answer is due.
    INTERRUPTION = auto()
    SHELL_INPUT = auto()  # The person's own command.
    SHELL_OUTPUT = auto()
    COMMAND_OUTPUT = auto()  # Of a slash command. A forked skill answers in this way.
    NOTICE = auto()  # A background task or a teammate reports.
    STOP_HOOK = auto()  # It sends the agent back to work.
    SUBAGENT_STOP_HOOK = auto()  # Its own output, which does not say which subagent it concerns.
    HOOK = auto()
    SKILL = auto()  # Its text, with the output of its shell steps.
    OUTPUT_LIMIT = auto()  # The answer goes on in the next message.


class Prompt(NamedTuple):
    """Text put to an agent."""

    line: int
    owner: Owner
    sender: Sender
    text: str = ""
    as_typed: str | None = None  # Where the CLI stores it in another form.
    is_plan: bool = False  # It carries a plan into a fresh context.


class Rewind(NamedTuple):
    """The person went back, and what was said after this line is no part of the conversation."""

    line: int
    to_line: int


class ToolsUsed(NamedTuple):
    """The kinds of all tools so far. If the shell is among them and no call shows it, that is unseen work."""

    line: int
    kinds: frozenset[Kind]
    unseen_shell: str  # How to describe that work.


class TokenCounts(NamedTuple):
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    def plus(self, other: "TokenCounts") -> "TokenCounts":
        return TokenCounts._make(map(sum, zip(self, other, strict=True)))


class Usage(NamedTuple):
    """The tokens of one request. The event is repeated for each block of the message, and the last is the fullest."""

    line: int
    owner: Owner
    message_id: str | None
    tokens: TokenCounts
    model: str | None = None  # None stands for the agent's own.
    long_cache_write: int = 0  # The part of the cache writes that is kept for an hour, at a higher price.
    is_early: bool = False  # It was written before the reply had ended, so the output may have been longer.
    is_sum: bool = False  # It covers all the agent's requests so far, because the log gives no figure for each.


class ModelUse(NamedTuple):
    model: str
    tokens: TokenCounts
    cost_usd: float | None
    searches: int = 0  # The number of web searches, each of which is paid for.


class Limited(NamedTuple):
    """A usage limit was hit."""

    line: int
    resets_at: int | None  # In seconds since 1970.


class Stop(Enum):
    """Why the model stopped writing."""

    FINISHED = auto()
    WANTS_TOOL = auto()
    TOOL_DEFERRED = auto()
    PAUSED = auto()
    OUTPUT_LIMIT = auto()
    REFUSED = auto()


class Said(NamedTuple):
    """One block of an agent's message. Blocks with the same `message_id` are one message."""

    line: int
    owner: Owner
    text: str
    message_id: str | None = None
    model: str | None = None
    stop: Stop | None = None
    is_api_error: bool = False
    error_kind: str = ""  # Such as "rate_limit 429".
    is_from_cli: bool = False  # The CLI wrote these words in the model's place.


class ToolUse(NamedTuple):
    line: int
    owner: Owner
    id: str
    name: str  # The agent's own name for the tool. It is shown, and call rules match it.
    kind: Kind
    action: Action
    summary: str  # Its main argument.
    input: Json  # As the log gives it. It is shown, and a call of kind OTHER is judged by it.
    model: str | None = None

    def result(self, line: int, status: CallStatus, text: str = "", action: Action = None) -> "ToolResult":
        """`action` is the call's own, if the result adds nothing to it."""
        error = "" if status is CallStatus.SUCCEEDED else text[:ERROR_CHARS]
        return ToolResult(line, self.owner, self, status, text, self.action if action is None else action, error)


class ToolResult(NamedTuple):
    line: int
    owner: Owner
    use: ToolUse | None  # None if the call is not in the log.
    status: CallStatus
    text: str = ""
    action: Action = None  # The call's action, completed with what the result adds.
    error: str = ""  # The start of the error text.
    refused_by_person: bool = False
    goes_on: bool = False  # Work may continue in the background, and its notice may open a turn.

    @property
    def is_error(self) -> bool:
        return self.status is not CallStatus.SUCCEEDED


class Refusal(NamedTuple):
    """A call that seemed to fail, or that has no result, was in fact never allowed to run."""

    line: int
    call_id: str
    status: CallStatus


class TaskStarted(NamedTuple):
    line: int
    task_id: str
    call_id: str | None
    is_agent: bool
    agent_type: str | None = None
    parent_task_id: str | None = None
    depth: int | None = None
    description: str | None = None
    prompt: str | None = None
    file: str | None = None  # The agent's own transcript, which holds all its calls.
    is_workflow: bool = False
    workflow_run: str | None = None  # The workflow that it is one agent of.
    worktree: str | None = None


class TaskProgress(NamedTuple):
    """A subagent tried a tool. Whether the call worked is not said."""

    line: int
    task_id: str
    call_id: str | None
    tool: str | None
    tool_uses: int | None


class TaskEnded(NamedTuple):
    line: int
    task_id: str
    call_id: str | None
    status: str
    summary: str | None
    tool_uses: int | None


class Result(NamedTuple):
    """The end of one turn of the main agent."""

    line: int
    text: str = ""
    is_error: bool = False
    reason: str = ""  # Why it failed, in words for the user.
    error_kind: str = ""  # Every sign of the error's kind, in the log's own words.
    num_turns: int | None = None
    stop: Stop | None = None
    is_housekeeping: bool = False  # It ends no turn, and carries only figures.
    is_structured: bool = False
    was_blocked: bool = False  # A hook rejected the prompt.
    is_command: bool = False  # A slash command ran, and did not fail.
    position: int | None = None  # Its index among the results of its process.
    cost_usd: float | None = None  # A running total.
    duration_ms: int | None = None  # The duration of this turn alone.
    turn_tokens: TokenCounts | None = None  # The main agent's, in this turn.
    by_model: tuple[ModelUse, ...] = ()  # Running totals, with subagents and earlier processes.
    since_last: tuple[ModelUse, ...] | None = None


class Totals(NamedTuple):
    """What a saved session has spent so far."""

    line: int
    cost_usd: float | None
    duration_ms: int | None
    by_model: tuple[ModelUse, ...]


Event = (
    Lost
    | Session
    | Setup
    | Resumed
    | Foreign
    | Rewind
    | Unseen
    | ToolsUsed
    | Refusal
    | Usage
    | Limited
    | Prompt
    | Said
    | ToolUse
    | ToolResult
    | TaskStarted
    | TaskProgress
    | TaskEnded
    | Result
    | Totals
)
