"""The types that describe a run.

A field named `at` is a position in time. Line numbers cannot give the order of events, because a session may have many
files.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from analyzer.logs.records import Lost
from analyzer.sources.calls import NEVER_RAN as NEVER_RAN
from analyzer.sources.calls import CallStatus as CallStatus
from analyzer.sources.calls import Kind
from analyzer.sources.events import TokenCounts
from analyzer.sources.source import Source

MAIN = "main"


class AgentStatus(StrEnum):
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    STOPPED = "stopped"


class AgentNode:
    """The main agent or a subagent, filled in as the log goes on."""

    def __init__(self, agent_id: str, parent: AgentNode | None, line: int, at: int) -> None:
        self.id = agent_id
        self.parent = parent
        self.line = line  # The line at which it starts.
        self.at = at
        self.children: list[AgentNode] = []
        self.depth = 0
        self.type: str | None = None
        self.description: str | None = None
        self.model: str | None = None
        self.status = AgentStatus.RUNNING
        self.stopped_on_purpose = False
        self.in_background = False
        self.is_isolated = False  # It works in a git worktree of its own.
        self.worktree: str | None = None
        self.file: str | None = None  # Its own transcript, in a saved session.
        self.tools: Counter[str] = Counter()  # The calls that the log shows.
        self.was_heard = False  # The log holds a message of its own.
        # These fields hold the traces that remain when the log hides its calls.
        self.tools_tried: list[str] = []
        self.tools_used: list[str] | None = None
        self.tool_uses: int | None = None
        self.only_looked = False
        self.prompt = ""  # The start of its prompt.
        self.is_workflow = False  # It stands for all the agents of a script.
        self.ended_at: int | None = None
        self.error: str | None = None  # The error that ended it.
        self.times: tuple[str | None, str | None] = (None, None)  # When it started, and when it ended.
        self.tokens: TokenCounts | None = None
        self.has_final_output_count = False  # A stream's messages give only a provisional count of output tokens.
        self.sent_back: list[SentBack] = []
        self.statements: list[Statement] = []

    @property
    def is_hidden(self) -> bool:
        """Whether it made, or may have made, calls that the log lacks."""
        if self.parent is None:
            return False
        if self.is_workflow:
            return True
        if self.tool_uses is None:
            return not self.tools and self.file is None
        return self.tool_uses > self.tools.total()

    def is_below(self, other: AgentNode) -> bool:
        agent = self.parent
        while agent is not None and agent is not other:
            agent = agent.parent
        return agent is not None

    def subtree(self) -> Iterator[AgentNode]:
        """Yield this agent and all the agents below it, each before its children."""
        waiting = [self]
        while waiting:
            agent = waiting.pop()
            yield agent
            waiting.extend(reversed(agent.children))


class Channel(Enum):
    ANSWER = auto()  # It ends a turn of the main agent, or is a subagent's report.
    TOOL = auto()  # An answer that a tool carries to the reader.
    ON_THE_WAY = auto()  # More work followed it.
    POSTED = auto()  # A pull request's body, or a comment.


class Statement(NamedTuple):
    line: int
    at: int
    text: str
    file: str | None = None
    channel: Channel = Channel.ANSWER


class SentBack(NamedTuple):
    """A Stop hook refused to let a turn end."""

    statement: Statement | None
    feedback: str
    at: int


class Request(NamedTuple):
    """The prompt that opens a turn. Its text is empty in a stream, which does not repeat prompts."""

    at: int
    text: str = ""
    as_typed: str = ""  # The CLI may store a slash command in another form than the person typed.
    plan: str = ""  # The same as `text`, if the prompt carries a plan into a fresh context.


_OUTCOMES = {
    CallStatus.SUCCEEDED: "ok",
    CallStatus.FAILED: "failed",
    CallStatus.CANCELLED: "failed",
    CallStatus.UNANSWERED: "unanswered",
}


class ShellStep(NamedTuple):
    """One simple command of a shell call."""

    line: str
    worked: bool
    acts: bool  # It does more than read.
    had_quotes: bool  # The command had quotes, which are left out of `line`.
    was_skipped: bool = False  # An earlier step surely kept it from running.


class ToolCall:
    """What is kept of one tool call. Its input and output are dropped once the observers have seen them."""

    __slots__ = (
        "agent",
        "at",
        "by_person",
        "ended",
        "error",
        "files",
        "id",
        "kind",
        "line",
        "name",
        "refused_by_person",
        "signature",
        "started",
        "status",
        "steps",
        "summary",
    )

    def __init__(self, call_id: str, name: str, kind: Kind, agent: AgentNode, line: int, at: int, summary: str) -> None:
        self.id = call_id
        self.name = name  # The agent's own name for the tool, which is only shown and matched by call rules.
        self.kind = kind
        self.agent = agent
        self.line = line
        self.at = at
        self.summary = summary  # The start of its main argument.
        self.files: tuple[str, ...] = ()  # Set only for an edit of several files. Otherwise `summary` names the file.
        self.status = CallStatus.UNANSWERED
        self.error = ""  # The start of the error text.
        self.refused_by_person = False
        self.signature = 0  # Set if the call failed. Calls with the same input have the same signature.
        self.by_person = False  # A person typed the command after "!". Its exit code is not saved.
        self.started: str | None = None
        self.ended: str | None = None
        self.steps: tuple[ShellStep, ...] = ()  # Kept if it was refused, or if the job expects or forbids a call.

    @property
    def outcome(self) -> str:
        """The call's outcome, in the word that reports use."""
        return _OUTCOMES.get(self.status, "denied")


class Gap(NamedTuple):
    """A part of the session that the log does not hold."""

    line: int
    at: int
    what: str
    file: str | None = None
    is_earlier_part: bool = False


class State(Enum):
    FINISHED = auto()
    FAILED = auto()
    INCOMPLETE = auto()


class Ending(NamedTuple):
    state: State
    line: int
    reason: str = ""
    is_cut: bool = False  # More may have happened than the log shows.
    error_kind: str = ""  # The log's own name for the error.


class Charge(NamedTuple):
    """Tokens that one model was paid for."""

    model: str | None
    tokens: TokenCounts
    long_cache_write: int = 0  # The part of the cache writes that is kept for an hour.
    searches: int = 0
    is_one_request: bool = False  # Some prices depend on a request's size, which is known only for a single request.


class Run:
    """One session, from its first event to its last."""

    def __init__(self, session_id: str | None, line: int, source: Source, *, saved: bool) -> None:
        self.source = source
        self.session_id = session_id
        self.saved = saved
        self.main = AgentNode(MAIN, None, line, 0)
        self.cwd: str | None = None
        self.cli_version: str | None = None
        self.tools: tuple[str, ...] | None = None
        self.edit_ban: str | None = None  # Why the session's mode allows no edit, as a sentence for a proof.
        self.started_at: str | None = None
        self.ended_at: str | None = None
        self.other_agent: str | None = None
        self.has_person: bool | None = None  # None where the log does not say.
        self.requests: list[Request] = []
        self.on_the_way: list[Statement] = []
        self.subagent_hook_outputs: list[Statement] = []
        self.limit_resets_at: int | None = None
        self.tokens: TokenCounts | None = None
        self.has_partial_tokens = False  # The run used more than the log shows.
        self.charges: list[Charge] = []  # Kept only if the log gives no cost.
        self.cost_by_model: dict[str, float] | None = None
        self.num_turns: int | None = None
        self.calls: list[ToolCall] = []
        self.lost: list[Lost] = []
        self.gaps: list[Gap] = []
        self.final_answer: str | None = None
        self.result_count = 0
        self.cost_usd: float | None = None
        self.duration_ms: int | None = None
        self.ending = Ending(State.INCOMPLETE, line)

    @property
    def lacks_edit_tools(self) -> bool:
        """Whether the log lists the session's tools, and none of them edits."""
        return bool(self.tools) and Kind.EDIT not in map(self.source.kind_of, self.tools or ())

    def only_its_agent_lacks(self, call: ToolCall) -> bool:
        """For a call of a disabled tool, return whether only the subagent lacks the tool, and not the whole session."""
        if call.agent.parent is None:
            return False
        return call.name in self.tools if self.tools is not None else "this session" not in call.error
