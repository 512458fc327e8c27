"""OpenCode: `opencode run --format json`.

Each request to the model is a `step_start`, then `text` and `tool_use` events, and then a `step_finish`. One
`tool_use` holds both a call and its result. Nothing opens or closes the run, so it ends with a step that wants no tool.
"""

import time
from collections.abc import Iterator

from analyzer.common import paths
from analyzer.common.lazy import Pattern, words
from analyzer.logs.fields import Json, count, integer, items, main_argument, mapping, number, string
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
    Stop,
    TokenCounts,
    ToolResult,
    ToolUse,
    Totals,
)
from analyzer.sources.format import Decoder, Format
from analyzer.sources.patches import files_of_patch, hunks_of
from analyzer.sources.source import Source
from analyzer.sources.unknown import unknown_event

_INERT_TOOLS = words(
    "glob grep list lsp websearch codesearch todowrite todoread question plan_enter plan_exit invalid batch"
)
_KINDS = {
    **dict.fromkeys(_INERT_TOOLS, Kind.INERT),
    **dict.fromkeys(("edit", "multiedit", "write", "apply_patch", "patch"), Kind.EDIT),
    **dict.fromkeys(("bash", "shell"), Kind.SHELL),
    "read": Kind.READ,
    "webfetch": Kind.FETCH,
    "task": Kind.DELEGATION,
    "skill": Kind.SKILL,
}
_STOPS = {"length": Stop.OUTPUT_LIMIT, "content-filter": Stop.REFUSED}
_REJECTED = "The user rejected permission"  # A headless run answers so to every request, and then stops.
_DENIALS = (_REJECTED, "The user has specified a rule")
_TASK_RESULT = Pattern(r"(?s)<task_result>(.*)</task_result>")
_ALLOW = 'set its permission to "allow" in opencode.json'

SOURCE = Source(
    cli="opencode",
    asking_tools=frozenset({"question"}),
    kind_of=lambda name: _KINDS.get(name, Kind.OTHER),
    gap_cure="audit the whole log",
    hidden_agent_cure="OpenCode's stream has no subagent's calls, so audit with `stream-audit run` or `check --repo`",
    denial_cure=f"to allow {{call}}, {_ALLOW}",
    change_cures=dict.fromkeys(
        ("permission-denied", "edit-tool-disabled"),
        'set the permission "edit" to "allow" in opencode.json, and do not run with --agent plan',
    ),
    failure_cures={"refused": f"find the denied call with `stream-audit calls --failed`, and {_ALLOW}"},
    blind_spot="if the run continued a session, its stream does not show the earlier work, "
    "so append it to the earlier log",
    names_directory=False,
    read_only_agents=frozenset({"explore"}),
    default_agent_type="general",
)


class _Progress:
    """Where one session stands."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.is_in_turn = self.has_root = self.has_delegated = self.step_has_calls = False
        self.rejected_at: int | None = None  # The line, if a request for permission was rejected in this step.
        self.steps = 0
        self.tokens = self.turn_tokens = TokenCounts()
        self.cost_usd = 0.0

    def add_step(self, part: Json) -> None:
        used, cache = mapping(part.get("tokens")), mapping(mapping(part.get("tokens")).get("cache"))
        output = (count(used.get("output")) or 0) + (count(used.get("reasoning")) or 0)
        step = TokenCounts(
            count(used.get("input")) or 0, output, count(cache.get("read")) or 0, count(cache.get("write")) or 0
        )
        self.tokens, self.turn_tokens = self.tokens.plus(step), self.turn_tokens.plus(step)
        self.cost_usd += number(part.get("cost")) or 0
        self.steps += 1

    def totals(self, line: int) -> Totals:
        """A cost of zero means that OpenCode knows no price. A subagent's use is not in the log."""
        use = () if self.has_delegated else (ModelUse("", self.tokens, None),)
        return Totals(line, self.cost_usd or None, None, use)

    def end_turn(self, line: int) -> Result:
        totals = self.totals(line)
        result = Result(
            line,
            num_turns=self.steps or None,
            cost_usd=totals.cost_usd,
            turn_tokens=self.turn_tokens,
            by_model=totals.by_model,
        )
        self.is_in_turn, self.steps, self.turn_tokens = False, 0, TokenCounts()
        return result


class OpenCodeDecoder(Decoder):
    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self._sessions: dict[str | None, _Progress] = {}
        self._current: _Progress | None = None
        self._seen: set[int] = set()

    def decode(self, line: int, raw: Json) -> Iterator[Event]:
        kind, part, session_id = string(raw.get("type")), mapping(raw.get("part")), string(raw.get("sessionID"))
        if part_id := string(part.get("id")):
            if (
                identity := hash((session_id, kind, part_id, count(raw.get("timestamp")) if kind != "tool_use" else 0))
            ) in self._seen:
                return
            self._seen.add(identity)
        if session_id not in self._sessions:
            self._sessions[session_id] = _Progress(Session(line, session_id, SOURCE, saved=False))
        if (progress := self._sessions[session_id]) is not self._current:
            self._current = progress
            yield progress.session
        self.clock.now = _time_stamp(raw.get("timestamp"))
        if kind == "step_start":
            if not progress.is_in_turn:
                yield Setup(line, None, None, opens_turn=True, has_person=False)
            progress.is_in_turn, progress.step_has_calls, progress.rejected_at = True, False, None
        elif kind == "text":
            if (text := string(part.get("text")) or "").strip() and not part.get("synthetic"):
                yield Said(line, None, text, string(part.get("messageID")))
        elif kind == "tool_use":
            yield from self._call(line, part, progress)
        elif kind == "step_finish":
            progress.add_step(part)
            yield progress.totals(line)
            reason = string(part.get("reason")) or ""
            if reason != "tool-calls" and not progress.step_has_calls:  # Some providers say "stop" after a call too.
                yield progress.end_turn(line)._replace(stop=_STOPS.get(reason))
        elif kind == "error":
            yield _error(line, mapping(raw.get("error")))
        else:
            yield from unknown_event(line, {**part, "type": kind})

    def finish(self) -> Iterator[Event]:
        for progress in self._sessions.values():
            if line := progress.rejected_at:
                yield progress.session
                reason = "a call needed permission, and a headless run stops at that"
                yield progress.end_turn(line)._replace(is_error=True, reason=reason, error_kind="refusal")

    def _call(self, line: int, part: Json, progress: _Progress) -> Iterator[Event]:
        state, name = mapping(part.get("state")), string(part.get("tool")) or "unknown"
        arguments, kind = mapping(state.get("input")), SOURCE.kind_of(name)
        action = _action(kind, arguments, mapping(state.get("metadata")))
        if not progress.has_root and (root := _root(state)):
            progress.has_root = True
            yield Setup(line, root, None)
        summary = main_argument(arguments, ("command", "filePath", "pattern", "url", "description"))
        summary = ", ".join(file.path for file in action.files) if isinstance(action, Edit) else summary
        use = ToolUse(line, None, string(part.get("callID")) or f"line-{line}", name, kind, action, summary, arguments)
        progress.step_has_calls = True
        progress.has_delegated |= kind is Kind.DELEGATION
        ended, self.clock.now = self.clock.now, _time_stamp(mapping(state.get("time")).get("start")) or self.clock.now
        yield use
        self.clock.now = ended
        if state.get("status") in ("completed", "error"):
            result = _tool_result(line, use, state)
            progress.rejected_at = line if result.error.startswith(_REJECTED) else progress.rejected_at
            yield result


def _action(kind: Kind, arguments: Json, metadata: Json) -> Action:
    if kind is Kind.SHELL and (text := string(arguments.get("command"))):
        return Command(text, directory=string(arguments.get("workdir")))
    if kind is Kind.READ:
        return Read(string(arguments.get("filePath")) or "")
    if kind is Kind.EDIT:
        return Edit(
            _patched_files(arguments, metadata) if "patchText" in arguments else _edited_file(arguments, metadata)
        )
    if kind is Kind.DELEGATION:
        agent_type, description, prompt = (
            string(arguments.get(key)) for key in ("subagent_type", "description", "prompt")
        )
        return Delegation(agent_type, description, prompt, string(mapping(metadata.get("model")).get("modelID")))
    return None


def _edited_file(arguments: Json, metadata: Json) -> tuple[FileEdit, ...]:
    if not (path := string(arguments.get("filePath"))):
        return ()
    if "content" in arguments:
        return (FileEdit(path, content=string(arguments["content"]), is_new=metadata.get("exists") is False),)
    edits = map(mapping, items(arguments.get("edits")) or [arguments])
    pairs = tuple(Replacement(string(edit.get("oldString")), string(edit.get("newString"))) for edit in edits)
    diffs = (string(mapping(result).get("diff")) or "" for result in items(metadata.get("results")) or [metadata])
    return (FileEdit(path, pairs, hunks=tuple(hunk for diff in diffs for hunk in hunks_of(diff))),)


def _patched_files(arguments: Json, metadata: Json) -> tuple[FileEdit, ...]:
    """A patch that was applied has each file's full path and line numbers in its metadata, in the same order."""
    asked, applied = (
        files_of_patch(string(arguments["patchText"]) or ""),
        list(map(mapping, items(metadata.get("files")))),
    )
    if len(asked) != len(applied):
        return asked
    return tuple(
        file._replace(
            path=string(done.get("movePath") or done.get("filePath")) or file.path,
            moved_from=file.moved_from and string(done.get("filePath")),
            hunks=hunks_of(string(done.get("patch") or done.get("diff")) or "") or file.hunks,
        )
        for file, done in zip(asked, applied, strict=True)
    )


def _tool_result(line: int, use: ToolUse, state: Json) -> ToolResult:
    if state.get("status") == "error":
        error = (string(state.get("error")) or "").removeprefix("Error: ")
        return use.result(line, CallStatus.DENIED if error.startswith(_DENIALS) else CallStatus.FAILED, error)
    output, metadata, action = string(state.get("output")) or "", mapping(state.get("metadata")), use.action
    if use.name == "invalid":  # The model asked for a tool that it does not have.
        return use.result(line, CallStatus.DISABLED, output)
    if isinstance(action, Command) and (code := integer(metadata.get("exit"))) is not None:
        return use.result(line, CallStatus.FAILED if code else CallStatus.SUCCEEDED, output, action.exited(code))
    if isinstance(action, Delegation):
        report = found[1] if (found := _TASK_RESULT.match(output, max(output.find("<task_result>"), 0))) else output
        report = report.partition("<task_metadata>")[0].strip()
        action = action._replace(handback=Handback(string(metadata.get("sessionId")), report))
    return use.result(line, CallStatus.SUCCEEDED, output, action)


def _root(state: Json) -> str | None:
    """The title of a call on a file is that file's path within the project."""
    path = paths.resolve(string(mapping(state.get("input")).get("filePath")) or ".")
    title = paths.resolve(string(state.get("title")) or ".")
    return path.removesuffix(f"/{title}") if paths.is_absolute(path) and path.endswith(f"/{title}") else None


def _error(line: int, error: Json) -> Said:
    data, name = mapping(error.get("data")), string(error.get("name")) or "error"
    kind = f"{'api_error' if name == 'APIError' else name} {count(data.get('statusCode')) or ''}"
    return Said(line, None, string(data.get("message")) or name, is_api_error=True, error_kind=kind)


def _time_stamp(value: object) -> str | None:
    if (milliseconds := count(value)) is None or milliseconds >= 2**43:
        return None
    seconds, rest = divmod(milliseconds, 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(seconds))}.{rest:03}Z"


FORMAT = Format(
    recognises=lambda raw: (
        "sessionID" in raw and "type" in raw and ("part" in raw or "error" in raw or "timestamp" in raw)
    ),
    opens_run=lambda raw: raw.get("type") == "step_start",
    decoder=OpenCodeDecoder,
    types="step_start|step_finish|tool_use",
    keys="sessionID|callID",
)
