"""Raw events, from a stream or a saved session, as typed ones in their sessions."""

from collections.abc import Iterable, Iterator

from analyzer.logs.fields import Json, mapping, string, text_of
from analyzer.logs.records import Lost, Record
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

_WARMUP = "warm-up"


class Decoder:
    """Reads one log. It drops repeats, and announces each change of session."""

    def __init__(self) -> None:
        self.clock = Clock()
        self.housekeeping: Session | None = None  # Of the first event that says nothing of a run.
        self._session: Session | None = None
        self._calls = Calls(is_saved=False)  # Of the current session.
        self._known_sessions: dict[str | None, Calls] = {}
        self._seen: set[int] = set()
        self._root_agent: str | None = None  # Set when a subagent's file is read on its own.
        self._has_cwd = False
        self._lines: dict[int, int] = {}  # Of a saved session's rows, by the hash of their uuid.
        self._chains: dict[str, str] = {}  # For a row of a subagent that has no id: the first row of its chain.

    def decode(self, records: Iterable[Record]) -> Iterator[Event]:
        seen = self._seen
        for line, raw in records:
            if isinstance(raw, Lost):
                yield raw
                continue
            uuid = string(raw.get("uuid"))
            is_saved = "sessionId" in raw
            if not (events := self._saved(line, raw, uuid) if is_saved else _events(line, raw, _owner(raw))):
                if self.housekeeping is None and "session_id" in raw:
                    self.housekeeping = Session(line, string(raw["session_id"]), STREAM, saved=False)
                continue
            session_id = string(raw.get("session_id") or raw.get("sessionId"))
            if self._session is None or session_id != self._session.id:
                yield from self._enter(line, raw, session_id)
            if type(time := raw.get("timestamp") or raw.get("written_at")) is str:
                self.clock.now = time
            if is_saved and not self._has_cwd and (cwd := string(raw.get("cwd"))):
                self._has_cwd = True
                mode, entrypoint = string(raw.get("permissionMode")), string(raw.get("entrypoint"))
                has_person = not entrypoint.startswith(("sdk", "claude-code-github")) if entrypoint else None
                yield Setup(line, cwd, string(raw.get("version")), edit_ban=edit_ban(mode), has_person=has_person)
            for event in events:
                # The same uuid alone proves no repeat: redaction can give every event one uuid.
                if type(event) is ToolUse:
                    target = event.input.get("file_path") or event.input.get("command")
                    key = hash((session_id, uuid, event.id, event.name, string(target)))
                elif type(event) is Reply:
                    key = hash((session_id, uuid, event.call_id, event.text[:200]))
                elif type(event) is not Usage and (uuid or type(event) is Result):
                    key = hash((session_id, uuid, event[1:]))
                else:
                    key = None
                if key is not None:
                    if key in seen:
                        continue
                    seen.add(key)
                if isinstance(event, Reply):
                    yield from self._calls.answer(event)
                elif isinstance(event, Denials):
                    yield from self._calls.deny(event)
                else:
                    if type(event) is ToolUse:
                        self._calls.ask(event)
                    yield event

    def _saved(self, line: int, raw: Json, uuid: str | None) -> list[Parsed]:
        if raw.get("isSidechain"):
            return self._sidechain(line, raw, uuid)
        events = _events(line, raw, None)
        is_new = self._lines.setdefault(hash(uuid), line) == line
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


def _owner(raw: Json) -> Owner:
    parent = string(raw.get("parent_tool_use_id"))
    return string(raw.get("agent_id")) or parent if parent and parent.startswith("forked-command") else parent


def _events(line: int, raw: Json, owner: Owner) -> list[Parsed]:
    kind = raw["type"]
    if kind == "assistant":
        return assistant_events(line, raw, owner)
    return user_events(line, raw, owner) if kind == "user" else other_events(line, raw, kind)
