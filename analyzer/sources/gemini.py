"""Gemini CLI: `gemini --output-format stream-json`.

A log is an `init`, then `message`, `tool_use` and `tool_result` events, and then a `result` that holds no text.
"""

from collections.abc import Iterator

from analyzer.common.lazy import Pattern, words
from analyzer.logs.fields import Json, count, main_argument, mapping, string
from analyzer.sources.calls import (
    Action,
    CallStatus,
    Command,
    Delegation,
    Edit,
    FileEdit,
    Handback,
    Kind,
    Read,
    Replacement,
)
from analyzer.sources.events import (
    Clock,
    Event,
    ModelUse,
    Result,
    Said,
    Session,
    Setup,
    TokenCounts,
    ToolResult,
    ToolUse,
)
from analyzer.sources.format import Decoder, Format
from analyzer.sources.source import Source
from analyzer.sources.unknown import unknown_event

_READ_ONLY_AGENTS = words("codebase_investigator cli_help")
_INERT_TOOLS = words(
    """glob grep_search search_file_content list_directory read_many_files google_web_search web_fetch write_todos
    save_memory activate_skill ask_user get_internal_docs enter_plan_mode exit_plan_mode update_topic complete_task"""
)
_KINDS = {
    **dict.fromkeys(_INERT_TOOLS, Kind.INERT),
    **dict.fromkeys(("invoke_agent", "delegate_to_agent", "generalist", *_READ_ONLY_AGENTS), Kind.DELEGATION),
    "replace": Kind.EDIT,
    "write_file": Kind.EDIT,
    "run_shell_command": Kind.SHELL,
    "read_file": Kind.READ,
}
_REFUSALS = {
    "tool_not_registered": CallStatus.DISABLED,
    "policy_violation": CallStatus.DENIED,
    "invalid_tool_params": CallStatus.CANCELLED,
}
# For each type of event, the fields that tell it from the line of some logger.
_FIELDS = {
    "init": {"session_id", "model"},
    "message": {"role", "delta", "timestamp"},
    "tool_use": {"tool_id", "tool_name"},
    "tool_result": {"tool_id", "status"},
    "result": {"status", "stats"},
}
_EXITED = Pattern(r"Command exited with code: (-?\d{1,9})")
_UNFINISHED = ("Command cancelled", "Command terminated", "Command was automatically", "Command moved to background")
_ALLOW_EDITS = "run with --approval-mode auto_edit, since a headless run gets no tool that would need approval"

SOURCE = Source(
    cli="gemini",
    asking_tools=frozenset({"ask_user"}),
    kind_of=lambda name: Kind.INERT if name.startswith("tracker_") else _KINDS.get(name, Kind.OTHER),
    gap_cure="audit the whole log",
    hidden_agent_cure="Gemini CLI logs no subagent's calls, so audit with `stream-audit run` or `check --repo`",
    denial_cure="allow {call} by a rule in ~/.gemini/policies, or run with --approval-mode yolo",
    change_cures={"edit-tool-disabled": _ALLOW_EDITS, "permission-denied": _ALLOW_EDITS},
    failure_cures={"max-turns": "raise model.maxSessionTurns in settings.json, or go on with --resume"},
    blind_spot="if the run resumed a session, its stream does not show the earlier work, "
    "so append it to the earlier log",
    names_directory=False,
    read_only_agents=_READ_ONLY_AGENTS,
)


class GeminiDecoder(Decoder):
    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self._has_session = self._has_delegated = False
        self._waiting: dict[str, ToolUse] = {}
        self._pieces: list[str] = []  # The pieces of the assistant's message, which may split words and file names.
        self._message_line = 0
        self._seen: set[int] = set()

    def takes(self, raw: Json) -> bool:
        return "timestamp" in raw and "type" in raw

    def decode(self, line: int, raw: Json) -> Iterator[Event]:
        kind, time = string(raw.get("type")), string(raw.get("timestamp"))
        identity = hash((kind, time, *map(string, map(raw.get, ("tool_id", "content", "session_id")))))
        if time and identity in self._seen:
            return
        self._seen.add(identity)
        if kind in _FIELDS and raw.get("role") != "assistant":
            yield from self.finish()
        if kind == "init" or not self._has_session:
            self._has_session, self._has_delegated = True, False
            yield Session(line, string(raw.get("session_id")), SOURCE, saved=False)
        self.clock.now = time
        if kind == "init":
            yield Setup(line, None, None, string(raw.get("model")), opens_turn=True, has_person=False)
        elif kind == "message" and raw.get("role") == "assistant":
            self._pieces.append(string(raw.get("content")) or "")
            self._message_line = line
        elif kind == "tool_use":
            use = _tool_use(line, raw)
            self._waiting[use.id] = use
            self._has_delegated |= use.kind is Kind.DELEGATION
            yield use
        elif kind == "tool_result":
            yield _tool_result(line, raw, self._waiting.pop(string(raw.get("tool_id")) or "", None))
        elif kind == "result":
            yield _result(line, raw, has_delegated=self._has_delegated)
        elif kind == "error" and raw.get("severity") == "error":
            yield from self.finish()
            yield Said(line, None, string(raw.get("message")) or "an error occurred", is_api_error=True)
        else:
            yield from unknown_event(line, raw)

    def finish(self) -> Iterator[Event]:
        text, self._pieces = "".join(self._pieces), []
        if text.strip():
            yield Said(self._message_line, None, text)


def _tool_use(line: int, raw: Json) -> ToolUse:
    name, arguments = string(raw.get("tool_name")) or "unknown", mapping(raw.get("parameters"))
    kind = SOURCE.kind_of(name)
    summary = main_argument(arguments, ("command", "file_path", "pattern", "query", "prompt"))
    return ToolUse(
        line, None, string(raw.get("tool_id")) or "", name, kind, _action(name, kind, arguments), summary, arguments
    )


def _action(name: str, kind: Kind, arguments: Json) -> Action:
    path = string(arguments.get("file_path") or arguments.get("absolute_path"))
    if kind is Kind.SHELL and (text := string(arguments.get("command"))):
        return Command(text, directory=string(arguments.get("dir_path") or arguments.get("directory")))
    if kind is Kind.READ and path:
        return Read(path)
    if name == "write_file" and path:
        return Edit((FileEdit(path, content=string(arguments.get("content"))),))
    if name == "replace" and path:
        old, new = string(arguments.get("old_string")), string(arguments.get("new_string"))
        return Edit((FileEdit(path, (Replacement(old, new),), is_new=old == ""),))
    if kind is Kind.DELEGATION:
        prompt = main_argument(arguments, ("prompt", "objective", "request", "question"))
        return Delegation(string(arguments.get("agent_name")) or name, prompt=prompt)
    return None


def _tool_result(line: int, raw: Json, use: ToolUse | None) -> ToolResult:
    if use is None:
        return ToolResult(line, None, None, CallStatus.UNANSWERED)
    output, action = string(raw.get("output")), use.action
    if isinstance(action, Delegation):  # The log has neither the subagent's calls nor its report.
        action = action._replace(handback=Handback(only_looked=action.agent_type in _READ_ONLY_AGENTS))
    if raw.get("status") == "error":
        error = mapping(raw.get("error"))
        status = _REFUSALS.get(string(error.get("type")) or "", CallStatus.FAILED)
        return use.result(line, status, string(error.get("message")) or output or "", action)
    if isinstance(action, Command) and not use.input.get("is_background"):
        action = _ended(action, output)
    has_failed = isinstance(action, Command) and action.succeeded is False
    return use.result(line, CallStatus.FAILED if has_failed else CallStatus.SUCCEEDED, output or "", action)


def _ended(command: Command, output: str | None) -> Command:
    """A failed command has the status "success" too. The CLI gives its exit code only if it printed nothing."""
    if output == "":
        return command.exited(0)
    if output and (exited := _EXITED.fullmatch(output)):
        return command.exited(int(exited[1]))
    return (
        command if output and output.startswith(_UNFINISHED) else command._replace(succeeded=True, hides_exit_code=True)
    )


def _result(line: int, raw: Json, *, has_delegated: bool) -> Result:
    stats, error = mapping(raw.get("stats")), mapping(raw.get("error"))
    cached = count(stats.get("cached")) or 0
    fresh = max((count(stats.get("input_tokens")) or 0) - cached, 0)
    tokens = TokenCounts(fresh, count(stats.get("output_tokens")) or 0, cached)
    use = (ModelUse("", tokens, None),) if stats else ()  # The figures include those of subagents.
    kind = string(error.get("type")) or ""
    return Result(
        line,
        is_error=raw.get("status") != "success",
        reason=string(error.get("message")) or "",
        error_kind="max_turns" if kind == "FatalTurnLimitedError" else kind,
        duration_ms=count(stats.get("duration_ms")),
        turn_tokens=None if has_delegated else tokens,
        by_model=use,
        since_last=use,
    )


def _recognises(raw: Json) -> bool:
    fields = _FIELDS.get(string(raw.get("type")) or "")
    return fields is not None and fields <= raw.keys()


FORMAT = Format(
    recognises=_recognises,
    opens_run=lambda raw: raw.get("type") == "init",
    decoder=GeminiDecoder,
    types="init|message|tool_use|tool_result|result",
    keys="tool_id",
)
