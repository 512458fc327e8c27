"""The assistant's and the user's rows, as typed events."""

import re

from analyzer.stream.events import (
    PLAN_OPENING,
    Event,
    Json,
    Lost,
    Owner,
    Prompt,
    Resumed,
    Said,
    Sender,
    TaskEnded,
    ToolResult,
    ToolUse,
    Usage,
)
from analyzer.stream.fields import items, mapping, string, text_of

_NOTIFICATION = "<task-notification>"
_TEAMMATE = re.compile(r'<teammate-message teammate_id="([^"]{1,100})"[^>]{0,400}>\s*([^<]*)')
ENDED = frozenset({"completed", "failed", "killed", "stopped"})
_KEPT_CHARS = 2000  # Of each end of a prompt.
_BY_OPENING = {
    "Stop hook ": Sender.STOP_HOOK,
    "SubagentStop hook ": Sender.STOP_HOOK,
    "[Request interrupted": Sender.INTERRUPTION,
    "<bash-input>": Sender.SHELL_INPUT,
    "<bash-stdout>": Sender.SHELL_OUTPUT,
    "<command-name>": Sender.LOCAL,
    "<local-command-stdout>": Sender.COMMAND_OUTPUT,
    "<local-command-": Sender.LOCAL,
    "Base directory for this skill:": Sender.SKILL,
    "Output token limit hit": Sender.OUTPUT_LIMIT,
}
_OPENINGS = tuple(_BY_OPENING)


def assistant_events(line: int, raw: Json, owner: Owner) -> list[Event]:
    message = mapping(raw.get("message"))
    model, message_id = string(message.get("model")), string(message.get("id"))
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
            is_error = bool(raw.get("isApiErrorMessage") or raw.get("is_api_error_message") or raw.get("error"))
            source = string(raw.get("local_command_source")) or ""
            is_error = is_error or source.startswith("<local-command-stderr>")
            if source.startswith("<local-command-stdout>"):
                model = None  # The CLI wrote the row, but the words may be a forked agent's.
            stop_reason = string(message.get("stop_reason"))
            events.append(
                Said(line, owner, text, message_id, model, stop_reason, is_error, error_kind(raw) if is_error else "")
            )
    if type(usage := message.get("usage")) is dict:
        events.append(Usage(line, owner, message_id, usage))
    return events


def error_kind(raw: Json) -> str:
    """Every sign of an error's kind that a row may carry, as words."""
    keys = ("error", "api_error", "api_error_status", "apiErrorStatus", "terminal_reason")
    signs = [*map(raw.get, keys), mapping(raw.get("api_error_params")).get("cut")]
    return " ".join(str(sign)[:40] for sign in signs if type(sign) in (str, int))


def user_events(line: int, raw: Json, owner: Owner) -> list[Event]:
    content = mapping(raw.get("message")).get("content")
    blocks = [block for block in map(mapping, items(content)) if block.get("type") == "tool_result"]
    if blocks:
        # One detail cannot be told to belong to one of several results.
        detail = mapping(raw.get("tool_use_result") or raw.get("toolUseResult") if len(blocks) == 1 else None)
        return [_tool_result(line, raw, owner, block, detail) for block in blocks]
    text = text_of(content).lstrip()
    if text.startswith((_NOTIFICATION, "<teammate-message")):
        return [*notifications(line, text), Prompt(line, owner, Sender.NOTICE)]
    if raw.get("isCompactSummary"):
        return [Resumed(line)]
    is_meta = raw.get("isMeta") or raw.get("isSynthetic")
    # A forked skill's own transcript opens with its text, which is that agent's prompt.
    sender = (
        Sender.PERSON
        if raw.get("isSidechain") and not raw.get("parentUuid")
        else sender_of(text, is_meta=bool(is_meta))
    )
    if sender is None:
        return []
    prompt = Prompt(line, owner, sender, text if sender is Sender.COMMAND_OUTPUT else ends_of(text))
    is_handed_over = "planContent" in raw or text.startswith(PLAN_OPENING)
    return [Resumed(line), prompt] if is_handed_over else [prompt]


def sender_of(text: str, *, is_meta: bool) -> Sender | None:
    if text.startswith(_OPENINGS):
        return next(sender for opening, sender in _BY_OPENING.items() if text.startswith(opening))
    if is_meta:
        return None if text.startswith(("<system-reminder>", "Caveat:")) else Sender.SKILL
    return Sender.PERSON


def ends_of(text: str) -> str:
    return text if len(text) <= 2 * _KEPT_CHARS else f"{text[:_KEPT_CHARS]}\n…\n{text[-_KEPT_CHARS:]}"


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


def notifications(line: int, text: str) -> list[Event]:
    """A saved session has no task events: it keeps the text that the model was shown."""
    events: list[Event] = []
    for notice in text.split(_NOTIFICATION)[1:]:
        if (task_id := _tag(notice, "task-id")) and (status := _tag(notice, "status")) in ENDED:
            summary = _tag(notice, "result") or _tag(notice, "summary")
            uses = _tag(notice, "tool_uses") or ""
            tool_uses = int(uses) if uses.isdecimal() and len(uses) < 10 else None
            events.append(TaskEnded(line, task_id, _tag(notice, "tool-use-id"), status or "", summary, tool_uses))
    for name, message in _TEAMMATE.findall(text) if text.startswith("<teammate-message") else ():
        is_idle = message.startswith("{")
        events.append(TaskEnded(line, name, None, "completed", None if is_idle else message.strip(), None))
    return events


def _tag(text: str, name: str) -> str | None:
    inside, closed, _ = text.partition(f"<{name}>")[2].partition(f"</{name}>")
    return inside if closed else None
