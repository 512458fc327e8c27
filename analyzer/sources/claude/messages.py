"""The assistant's and the user's rows, as typed events."""

from analyzer.common.lazy import Pattern
from analyzer.common.long_text import both_ends
from analyzer.logs.fields import Json, count, items, mapping, string, text_of
from analyzer.logs.records import Lost
from analyzer.sources.claude.replies import Denials, Reply
from analyzer.sources.claude.tools import tool_use
from analyzer.sources.claude.traits import API_ERROR
from analyzer.sources.events import Event, Owner, Prompt, Resumed, Said, Sender, Stop, TaskEnded, TokenCounts, Usage

# What a row gives. The decoder joins the last two to their calls.
Parsed = Event | Reply | Denials
_PLAN_OPENING = "Implement the following plan:"
_TYPED = Pattern(r"<command-(?:name|args)>([^<]*)")
_OUTPUT_TAG = Pattern(r"</?(?:bash-\w+|local-command-stdout)>")
_TOKEN_KEYS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
STOPS = {
    "end_turn": Stop.FINISHED,
    "tool_use": Stop.WANTS_TOOL,
    "tool_deferred": Stop.TOOL_DEFERRED,
    "pause_turn": Stop.PAUSED,
    "max_tokens": Stop.OUTPUT_LIMIT,
    "refusal": Stop.REFUSED,
}
_NOTIFICATION = "<task-notification>"
_TEAMMATE = Pattern(r'<teammate-message teammate_id="([^"]{1,100})"[^>]{0,400}>\s*([^<]*)')
ENDED = frozenset({"completed", "failed", "killed", "stopped"})
_KEPT_CHARS = 2000  # This much of each end of a prompt is kept.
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


def assistant_events(line: int, raw: Json, owner: Owner) -> list[Parsed]:
    message = mapping(raw.get("message"))
    model, message_id = string(message.get("model")), string(message.get("id"))
    is_from_cli = model == "<synthetic>"
    model = None if is_from_cli else model
    content = message.get("content")
    if type(content) is str:
        content = [{"type": "text", "text": content}]
    elif type(content) is not list:
        return [Lost(line, "the message has no content")]
    events: list[Parsed] = []
    for block in map(mapping, content):
        kind = block.get("type")
        if kind == "tool_use":
            call_id, name = string(block.get("id")), string(block.get("name"))
            if call_id and name:
                events.append(tool_use(line, raw, owner, call_id, name, mapping(block.get("input")), model))
            else:
                events.append(Lost(line, "the call has no id or no name"))
        elif kind == "text" and (text := string(block.get("text"))):
            is_error = bool(raw.get("isApiErrorMessage") or raw.get("is_api_error_message") or raw.get("error"))
            source = string(raw.get("local_command_source")) or ""
            is_error = is_error or source.startswith("<local-command-stderr>")
            # The CLI writes the row of a command's output, but the words may be a forked agent's.
            is_output = source.startswith("<local-command-stdout>")
            is_own = is_from_cli and not is_output
            kind = error_kind(raw) if is_error else ""
            is_error = is_error or (is_own and text.startswith(API_ERROR))
            stop = STOPS.get(string(message.get("stop_reason")) or "")
            events.append(
                Said(line, owner, text, message_id, None if is_output else model, stop, is_error, kind, is_own)
            )
    if type(usage := message.get("usage")) is dict:
        long_writes = count(mapping(usage.get("cache_creation")).get("ephemeral_1h_input_tokens")) or 0
        is_early = not message.get("stop_reason")
        events.append(Usage(line, owner, message_id, tokens_of(usage), model, long_writes, is_early))
    return events


def tokens_of(usage: Json, keys: tuple[str, ...] = _TOKEN_KEYS) -> TokenCounts:
    return TokenCounts._make([count(usage.get(key)) or 0 for key in keys])


def error_kind(raw: Json) -> str:
    """Every sign of an error's kind that a row may carry, as words."""
    keys = ("error", "api_error", "api_error_status", "apiErrorStatus", "terminal_reason")
    signs = [*map(raw.get, keys), mapping(raw.get("api_error_params")).get("cut")]
    return " ".join(str(sign)[:40] for sign in signs if type(sign) in (str, int))


def user_events(line: int, raw: Json, owner: Owner) -> list[Parsed]:
    content = mapping(raw.get("message")).get("content")
    blocks = [block for block in map(mapping, items(content)) if block.get("type") == "tool_result"]
    if blocks:
        # If a row has several results, it is not known which of them the detail belongs to.
        detail = mapping(raw.get("tool_use_result") or raw.get("toolUseResult") if len(blocks) == 1 else None)
        return [_reply(line, raw, owner, block, detail) for block in blocks]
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
    prompt = prompt_of(line, owner, sender, text)
    return [Resumed(line), prompt] if "planContent" in raw or prompt.is_plan else [prompt]


def prompt_of(line: int, owner: Owner, sender: Sender, text: str) -> Prompt:
    """Build a prompt, without the tags in which the CLI stores commands and their output."""
    if sender is Sender.COMMAND_OUTPUT:
        return Prompt(line, owner, sender, _OUTPUT_TAG.sub("", text).strip())
    text = ends_of(text)
    if sender in (Sender.SHELL_INPUT, Sender.SHELL_OUTPUT):
        from html import unescape  # Its table of entities would slow every start.

        return Prompt(
            line, owner, sender, unescape(_OUTPUT_TAG.sub("" if sender is Sender.SHELL_INPUT else "\n", text))
        )
    as_typed = " ".join(_TYPED.findall(text)) if text.startswith("<command-") else None
    return Prompt(line, owner, sender, text, as_typed, is_plan=text.startswith(_PLAN_OPENING))


def sender_of(text: str, *, is_meta: bool) -> Sender | None:
    if text.startswith(_OPENINGS):
        return next(sender for opening, sender in _BY_OPENING.items() if text.startswith(opening))
    if is_meta:
        return None if text.startswith(("<system-reminder>", "Caveat:")) else Sender.SKILL
    return Sender.PERSON


def ends_of(text: str) -> str:
    return both_ends(text, _KEPT_CHARS, gap="\n…\n")


def _reply(line: int, raw: Json, owner: Owner, block: Json, detail: Json) -> Reply:
    call_id = string(block.get("tool_use_id")) or ""
    is_error = block.get("is_error") is True
    rejected_by = None
    if is_error:
        metas = [meta for meta in map(mapping, items(raw.get("tool_result_meta"))) if meta.get("id") == call_id]
        decision = mapping(metas[0].get("permission_decision") if metas else raw.get("permissionDecision"))
        if decision.get("decision") == "reject":
            rejected_by = string(decision.get("source")) or "config"
    return Reply(line, owner, call_id, text_of(block.get("content")), is_error, detail, rejected_by)


def notifications(line: int, text: str) -> list[Parsed]:
    """Read the ends of tasks from the notices that the model was shown. A saved session has no task events."""
    events: list[Parsed] = []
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
