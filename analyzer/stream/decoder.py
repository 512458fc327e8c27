"""Raw events, from a stream or a saved session, as typed ones."""

import json
import re
from collections.abc import Iterable, Iterator

from analyzer.stream.events import (
    Clock,
    Event,
    Json,
    Lost,
    Owner,
    Prompt,
    Result,
    Resumed,
    Said,
    Session,
    Setup,
    TaskEnded,
    TaskProgress,
    TaskStarted,
    ToolResult,
    ToolUse,
    Totals,
)
from analyzer.stream.fields import count, items, mapping, number, string, text_of
from analyzer.stream.scanner import Record

_NOTIFICATION = "<task-notification>"
_HOOK_FEEDBACK = re.compile(r"(?:Subagent)?Stop hook (?:feedback|blocking error)")
_LOCAL_COMMAND = ("<command-name>", "<local-command-", "<bash-input>", "<bash-stdout>")
_ENDED = frozenset({"completed", "failed", "killed", "stopped"})


class Decoder:
    """Reads one log. It drops repeats, and announces each change of session."""

    def __init__(self) -> None:
        self.housekeeping: Session | None = None  # Of the first event that says nothing of a run.
        self._session: Session | None = None
        self._known_sessions: set[str | None] = set()
        self._seen: set[int] = set()
        self._root_agent: str | None = None  # Set when a subagent's file is read on its own.
        self._cwd: str | None = None
        self._has_time = False

    def decode(self, records: Iterable[Record]) -> Iterator[Event]:
        seen = self._seen
        for line, raw in records:
            if isinstance(raw, Lost):
                yield raw
                continue
            kind = raw["type"]
            if kind == "assistant":
                events = _assistant(line, raw, self._owner(raw))
            elif kind == "user":
                events = _user(line, raw, self._owner(raw))
            else:
                events = _other(line, raw, kind)
            if not events:
                if self.housekeeping is None and "session_id" in raw:
                    self.housekeeping = Session(line, string(raw["session_id"]), saved=False)
                continue
            session_id = string(raw.get("session_id") or raw.get("sessionId"))
            if self._session is None or session_id != self._session.id:
                yield from self._enter(line, raw, session_id)
            if not self._has_time or "sessionId" in raw:
                yield from self._context(line, raw)
            uuid = string(raw.get("uuid"))
            for event in events:
                # The same uuid alone proves no repeat: redaction can give every event one uuid.
                if type(event) is ToolUse:
                    target = event.input.get("file_path") or event.input.get("command")
                    key = hash((session_id, uuid, event.id, event.name, string(target)))
                elif type(event) is ToolResult:
                    key = hash((session_id, uuid, event.id, event.text[:200]))
                elif uuid or isinstance(event, Result):
                    key = hash((session_id, uuid, event[1:]))
                else:
                    yield event
                    continue
                if key not in seen:
                    seen.add(key)
                    yield event

    def _owner(self, raw: Json) -> Owner:
        if not raw.get("isSidechain"):
            return string(raw.get("parent_tool_use_id"))
        agent = string(raw.get("agentId")) or "sidechain"
        if self._session is None:
            self._root_agent = agent
        return None if agent == self._root_agent else agent

    def _enter(self, line: int, raw: Json, session_id: str | None) -> Iterator[Event]:
        saved = "sessionId" in raw
        is_new = session_id not in self._known_sessions
        # A resumed transcript changes its id in mid-chain, and a subagent starts no run.
        goes_on = raw.get("parentUuid") or raw.get("isSidechain") or raw.get("parent_tool_use_id")
        if self._session is not None and (session_id is None or (is_new and goes_on)):
            return
        self._known_sessions.add(session_id)
        self._session = Session(line, session_id, saved)
        self._cwd, self._has_time = None, False
        yield self._session

    def _context(self, line: int, raw: Json) -> Iterator[Event]:
        if not self._has_time and (time := string(raw.get("timestamp"))):
            self._has_time = True
            yield Clock(line, time)
        if self._cwd is None and "sessionId" in raw and (cwd := string(raw.get("cwd"))):
            self._cwd = cwd
            yield Setup(line, cwd, string(raw.get("version")), permission_mode=string(raw.get("permissionMode")))


def _assistant(line: int, raw: Json, owner: Owner) -> list[Event]:
    message = mapping(raw.get("message"))
    model = string(message.get("model"))
    content = message.get("content")
    if type(content) is str:
        content = [{"type": "text", "text": content}]
    elif type(content) is not list:
        return [Lost(line, "the message has no content")]
    events: list[Event] = []
    for block in map(mapping, content):
        kind = block.get("type")
        if kind == "tool_use":
            call_id, name = string(block.get("id")), string(block.get("name"))
            if call_id and name:
                events.append(ToolUse(line, owner, call_id, name, mapping(block.get("input")), model))
            else:
                events.append(Lost(line, "the call has no id or no name"))
        elif kind == "text" and (text := string(block.get("text"))):
            is_error = bool(raw.get("isApiErrorMessage") or raw.get("is_api_error_message"))
            stop_reason = string(message.get("stop_reason"))
            events.append(Said(line, owner, text, string(message.get("id")), model, stop_reason, is_error))
    return events


def _user(line: int, raw: Json, owner: Owner) -> list[Event]:
    content = mapping(raw.get("message")).get("content")
    blocks = [block for block in map(mapping, items(content)) if block.get("type") == "tool_result"]
    if blocks:
        # One detail cannot be told to belong to one of several results.
        detail = mapping(raw.get("tool_use_result") or raw.get("toolUseResult") if len(blocks) == 1 else None)
        return [_tool_result(line, raw, owner, block, detail) for block in blocks]
    text = text_of(content).lstrip()
    if text.startswith(_NOTIFICATION):
        return [*_notifications(line, text), Prompt(line, owner, from_person=False)]
    if _HOOK_FEEDBACK.match(text):
        return [Prompt(line, owner, from_person=False, resumes_turn=True)]
    if raw.get("isCompactSummary"):
        return [Resumed(line)]
    if raw.get("isMeta") or raw.get("isSynthetic"):
        return []
    return [
        Prompt(
            line, owner, True, is_local=text.startswith(_LOCAL_COMMAND), runs_command=text.startswith("<bash-input>")
        )
    ]


def _tool_result(line: int, raw: Json, owner: Owner, block: Json, detail: Json) -> ToolResult:
    call_id = string(block.get("tool_use_id")) or ""
    is_error = block.get("is_error") is True
    rejected_by = None
    if is_error:
        metas = [meta for meta in map(mapping, items(raw.get("tool_result_meta"))) if meta.get("id") == call_id]
        decision = mapping(metas[0].get("permission_decision") if metas else raw.get("permissionDecision"))
        if decision.get("decision") == "reject":
            rejected_by = string(decision.get("source")) or "config"
    return ToolResult(line, owner, call_id, text_of(block.get("content")), is_error, detail, rejected_by)


def _other(line: int, raw: Json, kind: str) -> list[Event]:
    if kind == "system":
        return _system(line, raw)
    if kind == "result":
        return [_result(line, raw)]
    if kind == "cost-state":
        return [Totals(line, number(raw.get("totalCostUSD")), count(raw.get("totalDuration")))]
    if kind == "attachment" and (attachment := mapping(raw.get("attachment"))).get("type") == "queued_command":
        return _notifications(line, text_of(attachment.get("prompt")))
    return []


def _system(line: int, raw: Json) -> list[Event]:
    subtype = raw.get("subtype")
    if subtype == "init":
        tools = raw.get("tools")
        return [
            Setup(
                line,
                cwd=string(raw.get("cwd")),
                version=string(raw.get("claude_code_version")),
                model=string(raw.get("model")),
                tools=tuple(filter(string, tools)) if type(tools) is list else None,
                permission_mode=string(raw.get("permissionMode")),
                opens_turn=True,
            )
        ]
    if task_id := string(raw.get("task_id")):
        return _task(line, raw, task_id)
    return [Resumed(line)] if raw.get("hook_name") == "SessionStart:resume" else []


def _task(line: int, raw: Json, task_id: str) -> list[Event]:
    subtype = raw.get("subtype")
    call_id = string(raw.get("tool_use_id"))
    tool_uses = count(mapping(raw.get("usage")).get("tool_uses"))
    if subtype == "task_progress":
        return [TaskProgress(line, task_id, call_id, string(raw.get("last_tool_name")), tool_uses)]
    if subtype == "task_started":
        agent_type = string(raw.get("subagent_type"))
        task_type = string(raw.get("task_type")) or ""
        is_agent = task_type.endswith(("agent", "teammate", "workflow")) or bool(agent_type)
        return [
            TaskStarted(
                line,
                task_id,
                call_id,
                is_agent,
                agent_type,
                parent_task_id=string(raw.get("parent_task_id")),
                depth=count(raw.get("spawn_depth")),
                description=string(raw.get("description")),
                prompt=string(raw.get("prompt")),
                file=string(raw.get("transcript")),
            )
        ]
    status = string(raw.get("status") or mapping(raw.get("patch")).get("status"))
    if subtype in ("task_notification", "task_updated") and status in _ENDED:
        return [TaskEnded(line, task_id, call_id, status or "", string(raw.get("summary")), tool_uses)]
    return []


def _notifications(line: int, text: str) -> list[Event]:
    """A saved session has no task events: it keeps the text that the model was shown."""
    events: list[Event] = []
    for notice in text.split(_NOTIFICATION)[1:]:
        if (task_id := _tag(notice, "task-id")) and (status := _tag(notice, "status")) in _ENDED:
            summary = _tag(notice, "result") or _tag(notice, "summary")
            uses = _tag(notice, "tool_uses") or ""
            tool_uses = int(uses) if uses.isdecimal() and len(uses) < 10 else None
            events.append(TaskEnded(line, task_id, _tag(notice, "tool-use-id"), status or "", summary, tool_uses))
    return events


def _tag(text: str, name: str) -> str | None:
    inside, closed, _ = text.partition(f"<{name}>")[2].partition(f"</{name}>")
    return inside if closed else None


def _result(line: int, raw: Json) -> Result:
    text = string(raw.get("result")) or ""
    structured = raw.get("structured_output")
    if structured is not None and not text.strip():
        text = json.dumps(structured, ensure_ascii=False)
    by_model = mapping(raw.get("modelUsage")).values()
    denials = map(mapping, items(raw.get("permission_denials")))
    return Result(
        line,
        subtype=string(raw.get("subtype")),
        is_error=raw.get("is_error") is True,
        text=text,
        errors="; ".join(filter(string, items(raw.get("errors")))),
        num_turns=count(raw.get("num_turns")),
        stop_reason=string(raw.get("stop_reason")),
        is_structured=structured is not None,
        position=count(raw.get("result_index")),
        cost_usd=number(raw.get("total_cost_usd", raw.get("cost_usd"))),
        duration_ms=count(raw.get("duration_ms")),
        turn_tokens=count(mapping(raw.get("usage")).get("output_tokens")) or 0,
        total_tokens=sum(count(mapping(usage).get("outputTokens")) or 0 for usage in by_model),
        denied_calls=tuple(call_id for denial in denials if (call_id := string(denial.get("tool_use_id")))),
    )
