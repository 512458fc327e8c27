"""Turns Claude Code's records, from a stream or a saved session, into events."""

from collections.abc import Iterator

from analyzer.logs.fields import Json, mapping, string, text_of
from analyzer.sources.claude.messages import Parsed, assistant_events, user_events
from analyzer.sources.claude.notices import other_events
from analyzer.sources.claude.replies import Calls, Denials, Reply
from analyzer.sources.claude.traits import SAVED, STREAM, edit_ban
from analyzer.sources.events import (
    Clock,
    Event,
    Owner,
    Prompt,
    Result,
    Resumed,
    Rewind,
    Sender,
    Session,
    Setup,
    TaskStarted,
    ToolUse,
    Usage,
)
from analyzer.sources.format import Decoder

_WARMUP = "warm-up"


class ClaudeDecoder(Decoder):
    """Drops repeats, joins results to their calls, and announces each change of session."""

    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self._has_own_file: set[str] = set()  # The ids of subagents.
        self._session: Session | None = None
        self._calls = Calls(is_saved=False)  # Of the current session.
        self._known_sessions: dict[str | None, Calls] = {}
        self._seen: set[int] = set()
        self._root_agent: str | None = None  # Set when a subagent's file is read on its own.
        self._has_cwd = False
        self._lines: dict[int, int] = {}  # The line of each row of a saved session, by the hash of its uuid.
        self._chains: dict[str, str] = {}  # For a row of a subagent that has no id: the first row of its chain.

    def decode(self, line: int, raw: Json) -> Iterator[Event]:
        uuid = string(raw.get("uuid"))
        is_saved = "sessionId" in raw
        if not (events := self._saved(line, raw, uuid) if is_saved else _events(line, raw, _owner(raw))):
            if self.housekeeping is None and "session_id" in raw:
                self.housekeeping = Session(line, string(raw["session_id"]), STREAM, saved=False)
            return
        session_id = string(raw.get("session_id") or raw.get("sessionId"))
        if self._session is None or session_id != self._session.id:
            yield from self._enter(line, raw, session_id)
        if type(time := raw.get("timestamp") or raw.get("written_at")) is str:
            self.clock.now = time
        if is_saved and not self._has_cwd and string(raw.get("cwd")):
            self._has_cwd = True
            yield _saved_setup(line, raw)
        for event in events:
            if (key := _identity(event, session_id, uuid)) is not None:
                if key in self._seen:
                    continue
                self._seen.add(key)
            if isinstance(event, Reply):
                yield from self._calls.answer(event)
            elif isinstance(event, Denials):
                yield from self._calls.deny(event)
            else:
                if type(event) is ToolUse:
                    self._calls.ask(event)
                elif type(event) is TaskStarted and event.file:
                    self._has_own_file.add(event.task_id)
                yield event

    def follows_on(self, raw: Json) -> bool | None:
        """Each row of a saved conversation names the one before it."""
        if "sessionId" not in raw:
            return False
        return hash(string(raw["parentUuid"])) in self._lines if raw.get("parentUuid") else None

    def _progress(self, line: int, raw: Json) -> list[Parsed]:
        """Read a progress row, in which some CLIs copy a subagent's message into the main file."""
        data = mapping(raw.get("data"))
        inner, call_id = mapping(data.get("message")), string(raw.get("parentToolUseID"))
        if not call_id or inner.get("type") not in ("assistant", "user"):
            return []
        return [] if string(data.get("agentId")) in self._has_own_file else _events(line, inner, call_id)

    def _saved(self, line: int, raw: Json, uuid: str | None) -> list[Parsed]:
        is_progress = raw["type"] == "progress"
        if raw.get("isSidechain") and not is_progress:
            return self._sidechain(line, raw, uuid)
        is_new = self._lines.setdefault(hash(uuid), line) == line
        if is_progress:
            return self._progress(line, raw)
        events = _events(line, raw, None)
        if (
            events
            and type(last := events[-1]) is Prompt
            and last.sender is Sender.PERSON
            and is_new
            and "parentUuid" in raw
        ):
            parent = string(raw["parentUuid"])
            if (parent_line := self._lines.get(hash(parent)) if parent else 0) is not None:
                return [Rewind(line, parent_line), *events]
            return [Resumed(line), *events]  # It follows a row that the file lacks.
        return events

    def _sidechain(self, line: int, raw: Json, uuid: str | None) -> list[Parsed]:
        if agent := string(raw.get("agentId")):
            self._root_agent = agent if self._session is None else self._root_agent
            return _events(line, raw, None if agent == self._root_agent else agent)
        # Old CLIs keep their subagents in the main file, with no id.
        known = self._chains.get(string(raw.get("parentUuid")) or "")
        prompt = "" if known else text_of(mapping(raw.get("message")).get("content"))
        agent = self._chains[uuid or "?"] = known or (_WARMUP if prompt == "Warmup" else f"sidechain-{line}")
        if agent == _WARMUP:
            return []
        return [*([] if known else [TaskStarted(line, agent, None, True, prompt=prompt)]), *_events(line, raw, agent)]

    def _enter(self, line: int, raw: Json, session_id: str | None) -> Iterator[Event]:
        saved = "sessionId" in raw
        is_new = session_id not in self._known_sessions
        # A resumed transcript changes its id in mid-chain, and a subagent starts no run.
        goes_on = raw.get("parentUuid") or raw.get("isSidechain") or raw.get("parent_tool_use_id")
        if self._session is not None and (session_id is None or (is_new and goes_on)):
            return
        self._calls = self._known_sessions.setdefault(session_id, Calls(is_saved=saved))
        self._session = Session(line, session_id, SAVED if saved else STREAM, saved)
        self._has_cwd, self.clock.now = False, None
        yield self._session


def _identity(event: Parsed, session_id: str | None, uuid: str | None) -> int | None:
    """Return a value that is equal for two copies of one event.

    The uuid alone is not enough, because redaction can give every event the same one.
    """
    if type(event) is ToolUse:
        target = event.input.get("file_path") or event.input.get("command")
        return hash((session_id, uuid, event.id, event.name, string(target)))
    if type(event) is Reply:
        return hash((session_id, uuid, event.call_id, event.text[:200]))
    if type(event) is not Usage and (uuid or type(event) is Result):
        return hash((session_id, uuid, type(event), event[1:]))
    return None


def _saved_setup(line: int, row: Json) -> Setup:
    entrypoint = string(row.get("entrypoint"))
    return Setup(
        line,
        string(row.get("cwd")),
        string(row.get("version")),
        edit_ban=edit_ban(string(row.get("permissionMode"))),
        has_person=not entrypoint.startswith(("sdk", "claude-code-github")) if entrypoint else None,
    )


def _owner(raw: Json) -> Owner:
    parent = string(raw.get("parent_tool_use_id"))
    return string(raw.get("agent_id")) or parent if parent and parent.startswith("forked-command") else parent


def _events(line: int, raw: Json, owner: Owner) -> list[Parsed]:
    kind = raw["type"]
    if kind == "assistant":
        return assistant_events(line, raw, owner)
    return user_events(line, raw, owner) if kind == "user" else other_events(line, raw, kind)
