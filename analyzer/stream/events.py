"""The typed events that the rest of the program sees. Each starts with its line, counted from 1."""

from collections.abc import Mapping
from typing import Any, NamedTuple

Json = Mapping[str, Any]
# Who acts: None for the main agent, else a subagent's id or the id of the call that started it.
Owner = str | None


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


class Resumed(NamedTuple):
    """The session began before this log did."""

    line: int


class Clock(NamedTuple):
    """A moment in the session, in ISO 8601."""

    line: int
    time: str


class Prompt(NamedTuple):
    """Text put to an agent."""

    line: int
    owner: Owner
    from_person: bool  # Not hook feedback, a notification or other text of the CLI.
    resumes_turn: bool = False  # A Stop hook sent the agent back to work.
    is_local: bool = False  # Such as /exit or !ls: no answer from the model is due.
    runs_command: bool = False  # The person ran a shell command, whose effect the model may report.


class Said(NamedTuple):
    line: int
    owner: Owner
    text: str
    message_id: str | None
    model: str | None
    stop_reason: str | None
    is_api_error: bool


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
    turn_tokens: int
    total_tokens: int
    denied_calls: tuple[str, ...]


class Totals(NamedTuple):
    """What a saved session has spent so far."""

    line: int
    cost_usd: float | None
    duration_ms: int | None


Event = (
    Lost
    | Session
    | Setup
    | Resumed
    | Clock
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
