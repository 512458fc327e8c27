"""A rollout: the session as Codex saves it, in ~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl.

A `response_item` row is what the model saw, and an `event_msg` row is what happened. Most things appear in both, and
whichever comes first is read. The oldest rollouts hold the model's items alone, with no `payload` around them.
"""

from collections.abc import Iterator

from analyzer.common.lazy import Pattern, words
from analyzer.logs.fields import Json, count, items, mapping, string, text_of
from analyzer.sources.codex import is_bare_header
from analyzer.sources.codex.outputs import Outputs, parsed
from analyzer.sources.codex.subagent_files import AGENT_KEY, FILE_KEY
from analyzer.sources.codex.subagents import Subagents
from analyzer.sources.codex.thread import Thread
from analyzer.sources.codex.tools import local_path
from analyzer.sources.codex.traits import ROLLOUT, edit_ban
from analyzer.sources.events import (
    Clock,
    Event,
    Owner,
    Prompt,
    Resumed,
    Rewind,
    Sender,
    Session,
    Setup,
    TaskStarted,
    Totals,
)
from analyzer.sources.format import Decoder
from analyzer.sources.unknown import unknown_event

_CALLS = words("function_call custom_tool_call local_shell_call")
_OUTPUTS = words("function_call_output custom_tool_call_output local_shell_call_output")
_IDLE_ITEMS = words("web_search_call tool_search_call tool_search_output additional_tools ghost_snapshot")
_TURN_ENDS = words("task_complete turn_complete turn_aborted")
_CODEXS_OWN = Pattern(r"<[a-z_]{1,40}[ >]|# AGENTS\.md instructions")  # It writes these in the person's name.
_CWD = Pattern(r"(?:<cwd>|Current working directory: )([^<\n]{1,1000})")
_TYPED = Pattern(r"(?s)<user_shell_command>\s*<command>\n?(.*?)\n?</command>")


class _Session:
    def __init__(self, announcement: Session, meta: Json) -> None:
        self.announcement = announcement
        self.copied_from = string(meta.get("forked_from_id"))  # That session's first row follows this one's.
        self.logs_every_command = meta.get("history_mode") == "paginated"
        self.subagents = Subagents()
        self.prompt_lines: list[int] = []
        self.echoes_prompt: str | None = None  # The type of the row that gave a prompt, until its twin comes.
        self.duration_ms = 0
        self._settled: set[int] = set()
        self._threads: dict[Owner, tuple[Thread, Outputs]] = {}

    def thread(self, owner: Owner) -> tuple[Thread, Outputs]:
        if owner not in self._threads:
            thread = Thread(owner, self.subagents, self._settled)
            self._threads[owner] = thread, Outputs(thread)
            self._threads[owner][1].logs_every_command = self.logs_every_command
        return self._threads[owner]

    def end_turn(self, line: int) -> Iterator[Event]:
        yield from self.thread(None)[1].end_turn(line)
        yield from self.subagents.end_turn(line)


class RolloutDecoder(Decoder):
    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self._sessions: dict[str | None, _Session] = {}
        self._session: _Session | None = None
        self._seen: set[int] = set()
        self._previous: Json = {}
        self._line = 0

    def takes(self, raw: Json) -> bool:
        return "type" in raw

    def decode(self, line: int, raw: Json) -> Iterator[Event]:
        row_type = (
            string(raw.get("type")) if "payload" in raw else "session_meta" if is_bare_header(raw) else "response_item"
        )
        payload, owner = mapping(raw.get("payload", raw)), string(raw.get(AGENT_KEY))
        if row_type == "session_meta" and owner is None:
            yield from self._enter(line, payload)
        if self._is_repeat(raw, payload, owner):
            return
        if (session := self._session) is None:
            session = self._session = _Session(Session(line, None, ROLLOUT, saved=True), {})
            yield from (session.announcement, Resumed(line))
        self.clock.now = string(raw.get("timestamp")) or self.clock.now
        self._line = self._line if owner else line
        thread, outputs = session.thread(owner)
        if row_type == "session_meta" and owner and FILE_KEY in raw:
            yield _subagent_start(line, owner, payload, string(raw[FILE_KEY]))
        elif row_type == "turn_context":
            thread.model = string(payload.get("model"))
            yield from () if owner else (_turn_setup(line, payload),)
        elif row_type == "response_item":
            yield from _on_item(line, payload, session, thread, outputs)
        elif row_type == "event_msg":
            yield from _on_event(line, payload, session, thread, outputs)
        elif row_type not in ("session_meta", "compacted", "world_state"):
            yield from unknown_event(line, {**payload, "type": row_type})
        if owner and row_type == "response_item" and payload.get("type") != "reasoning":
            (session.subagents.at_work.discard if thread.ends_on_words else session.subagents.at_work.add)(owner)

    def finish(self) -> Iterator[Event]:
        if self._session:
            yield from self._session.end_turn(self._line)

    def _enter(self, line: int, meta: Json) -> Iterator[Event]:
        session_id, current = string(meta.get("id")), self._session
        if current and session_id and session_id in (current.announcement.id, current.copied_from):
            current.copied_from = string(meta.get("forked_from_id")) or current.copied_from
            return
        yield from self.finish()
        if session_id not in self._sessions:
            self._sessions[session_id] = _Session(Session(line, session_id, ROLLOUT, saved=True), meta)
        self._session, self.clock.now = self._sessions[session_id], None
        yield self._session.announcement
        cwd, source = string(meta.get("cwd")), meta.get("source") or meta.get("originator")
        has_person = source not in ("exec", "codex_exec", "mcp") and type(source) is str if source else None
        yield Setup(line, cwd and local_path(cwd), string(meta.get("cli_version")), has_person=has_person)
        if meta.get("history_base") or meta.get("forked_from_id"):
            yield Resumed(line)

    def _is_repeat(self, raw: Json, payload: Json, owner: Owner) -> bool:
        """A row that was written twice, or the end of a turn that a forked agent's file copies from its parent's."""
        kind, time = string(payload.get("type")), string(raw.get("timestamp"))
        previous, self._previous = self._previous, raw
        if kind in _TURN_ENDS and (turn_id := string(payload.get("turn_id"))):
            identity = hash((kind, turn_id))
        elif time and kind != "reasoning":
            names = map(
                string, (payload.get("call_id"), payload.get("message"), mapping(payload.get("item")).get("id"))
            )
            session_id = self._session and self._session.announcement.id
            identity = hash(
                (session_id, owner, time, string(raw.get("type")), kind, text_of(payload.get("content")), *names)
            )
        else:
            return raw == previous
        is_repeat = identity in self._seen
        self._seen.add(identity)
        return is_repeat


def _subagent_start(line: int, agent_id: str, meta: Json, file: str | None) -> TaskStarted:
    agent_type, parent = string(meta.get("agent_role") or meta.get("agent_type")), string(meta.get("parent_thread_id"))
    return TaskStarted(
        line, agent_id, None, True, agent_type, parent, description=string(meta.get("agent_path")), file=file
    )


def _turn_setup(line: int, context: Json) -> Setup:
    sandbox, cwd = mapping(context.get("sandbox_policy")), string(context.get("cwd"))
    ban = edit_ban(sandbox.get("type") or sandbox.get("mode")) if context.get("approval_policy") == "never" else ""
    return Setup(line, cwd and local_path(cwd), None, string(context.get("model")), edit_ban=ban)


def _on_item(line: int, item: Json, session: _Session, thread: Thread, outputs: Outputs) -> Iterator[Event]:
    kind = string(item.get("type"))
    if kind in _CALLS:
        session.echoes_prompt = None
        yield from outputs.on_call(line, item)
    elif kind in _OUTPUTS:
        yield from outputs.on_output(line, item)
    elif kind == "message" and item.get("role") == "assistant":
        session.echoes_prompt = None
        yield from thread.say(line, text_of(item.get("content")), item.get("phase"))
    elif kind == "message" and item.get("role") == "user":
        texts = [text for block in items(item.get("content")) if (text := string(mapping(block).get("text")))]
        for text in filter(_CODEXS_OWN.match, texts):
            yield from _on_context(line, text, session, thread)
        if thread.owner is None and (
            typed := [text for text in texts if not _CODEXS_OWN.match(text) and not text.startswith("</")]
        ):
            yield from _on_prompt(line, "\n".join(typed), "response_item", session, thread)
    elif kind == "agent_message":  # From another agent. In a subagent's file that is read alone, it sets the task.
        if thread.owner is None and not session.prompt_lines:
            yield from _on_prompt(line, text_of(item.get("content")), "response_item", session, thread)
    elif kind and kind not in _IDLE_ITEMS:
        yield from unknown_event(line, item)


def _on_context(line: int, text: str, session: _Session, thread: Thread) -> Iterator[Event]:
    if text.startswith("<subagent_notification>"):
        notice = parsed(text.partition(">")[2].rpartition("<")[0])
        agent_id = string(notice.get("agent_id") or notice.get("agent_path")) or ""
        yield from session.subagents.on_states(line, {agent_id: notice.get("status")})
    elif thread.owner:
        return
    elif text.startswith("<environment_context>") and (cwd := _CWD.search(text)):
        yield Setup(line, cwd[1].strip(), None)
    elif typed := _TYPED.match(text):
        yield Prompt(line, None, Sender.SHELL_INPUT, typed[1])
        yield Prompt(line, None, Sender.SHELL_OUTPUT, text.partition("\nOutput:\n")[2].rpartition("</result>")[0])


def _on_prompt(line: int, text: str, row_type: str, session: _Session, thread: Thread) -> Iterator[Event]:
    if session.echoes_prompt not in (None, row_type):
        session.echoes_prompt = None
        return
    session.echoes_prompt = row_type
    yield from session.thread(None)[1].end_turn(line)  # Older rollouts do not mark the end of a turn.
    session.prompt_lines.append(line)
    thread.move_on()
    yield Prompt(line, None, Sender.PERSON, text)


def _on_event(line: int, event: Json, session: _Session, thread: Thread, outputs: Outputs) -> Iterator[Event]:
    kind, owner = string(event.get("type")), thread.owner
    item = mapping(event.get("item"))
    if owner is None and (kind == "user_message" or item.get("type") == "UserMessage"):
        text = string(event.get("message")) or text_of(item.get("content"))
        if event.get("kind") in (None, "plain") and not text.startswith(
            ("<environment_context>", "<user_instructions>")
        ):
            yield from _on_prompt(line, text, "event_msg", session, thread)
    elif kind == "thread_rolled_back":
        if owner is None and (taken_back := session.prompt_lines[-(count(event.get("num_turns")) or 1) :]):
            del session.prompt_lines[-len(taken_back) :]
            yield Rewind(line, taken_back[0])
    elif kind in ("task_started", "turn_started") and owner:
        session.subagents.woken(owner)
        yield TaskStarted(line, owner, f"{owner}:{line}", True)
    elif kind in _TURN_ENDS:
        yield from outputs.end_turn(line)
        yield from thread.on_event(line, event)
        yield from _end_turn(line, event, session, owner)
    else:
        yield from thread.on_event(line, event)


def _end_turn(line: int, event: Json, session: _Session, owner: Owner) -> Iterator[Event]:
    if owner:
        session.subagents.at_work.discard(owner)
        yield from session.subagents.end(line, owner, "completed")
        return
    yield from session.subagents.end_turn(line)
    if event["type"] == "turn_aborted":
        yield Prompt(line, None, Sender.INTERRUPTION)
    if duration := count(event.get("duration_ms")):
        session.duration_ms += duration
        yield Totals(line, None, session.duration_ms, ())
