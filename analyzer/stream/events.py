"""The typed events that the rest of the program sees. Each starts with its line, counted from 1."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

Json = Mapping[str, Any]
# Who acts: None for the main agent, else a subagent's id or the id of the call that started it.
Owner = str | None
HOOK_MARK = "stream-audit:"  # How the words of our own hook open.
PLAN_OPENING = "Implement the following plan:"  # Of a prompt that carries a plan into a fresh context.


class Lost(NamedTuple):
    """A stretch of the log that held an event and cannot be read."""

    line: int
    reason: str
    file: str | None = None  # A subagent's own file, in a saved session.


class Session(NamedTuple):
    """The events that follow belong to this session."""

    line: int
    id: str | None
    saved: bool  # The CLI's own transcript, which has no init, task or result events.


class Setup(NamedTuple):
    """Where and with what the session runs."""

    line: int
    cwd: str | None
    version: str | None
    model: str | None = None
    tools: tuple[str, ...] | None = None
    permission_mode: str | None = None
    opens_turn: bool = False
    entrypoint: str | None = None  # "cli" when a person types, "sdk-cli" when headless.


class Resumed(NamedTuple):
    """The session began before this log did."""

    line: int


class Clock:
    """The latest time stamp so far, in ISO 8601. It is shared, since an event for each would cost more than it says."""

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


class Rewind(NamedTuple):
    """The person went back, and what was said after this line is no part of the conversation."""

    line: int
    to_line: int


class ToolsUsed(NamedTuple):
    """Every tool so far, a skill's shell steps included."""

    line: int
    names: tuple[str, ...]


class TokenCounts(NamedTuple):
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


class Usage(NamedTuple):
    """Of one request. It is repeated for each block of the message, and the last is the fullest."""

    line: int
    owner: Owner
    message_id: str | None
    figures: Json


class ModelUse(NamedTuple):
    model: str
    tokens: TokenCounts
    cost_usd: float | None


class Limited(NamedTuple):
    """A usage limit was hit."""

    line: int
    resets_at: int | None  # In seconds since 1970.


class Said(NamedTuple):
    line: int
    owner: Owner
    text: str
    message_id: str | None
    model: str | None
    stop_reason: str | None
    is_api_error: bool
    error_kind: str = ""  # Such as "rate_limit 429".


class ToolUse(NamedTuple):
    line: int
    owner: Owner
    id: str
    name: str
    input: Json
    model: str | None


class ToolResult(NamedTuple):
    line: int
    owner: Owner
    id: str  # Of the call.
    text: str
    is_error: bool
    detail: Json  # `tool_use_result`; empty for about half of all calls.
    rejected_by: str | None  # "hook" or "config", where the CLI says so.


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
    subtype: str | None
    is_error: bool
    text: str
    errors: str
    num_turns: int | None
    stop_reason: str | None
    is_structured: bool
    position: int | None  # Among the results of its process, from 0.
    cost_usd: float | None  # A running total.
    duration_ms: int | None  # Of this turn alone.
    turn_tokens: TokenCounts | None  # The main agent's, in this turn.
    by_model: tuple[ModelUse, ...]  # Running totals, with subagents and earlier processes.
    since_last: tuple[ModelUse, ...] | None
    denied_calls: tuple[str, ...]
    is_command: bool  # A slash command ran, and did not fail.
    error_kind: str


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
    | ToolsUsed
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
