"""Claude Code: `claude -p --output-format stream-json`, its saved sessions, and the Agent SDK's messages."""

from analyzer.logs.fields import Json
from analyzer.sources.claude.decoder import ClaudeDecoder
from analyzer.sources.claude.saved import belongs_to_a_session, with_subagents
from analyzer.sources.format import Format, SubagentFiles

# The event types that matter, each with the fields of which a real one has at least one.
_SHAPES = {
    "assistant": ("message",),
    "user": ("message",),
    "system": ("subtype",),
    "result": ("subtype", "num_turns", "is_error", "session_id"),
    "attachment": ("attachment",),
    "cost-state": ("totalCostUSD",),
}


def is_usual_event(raw: Json) -> bool:
    """Whether it is a message or a system event, which no other agent's format can claim."""
    kind = raw.get("type")
    return "subtype" in raw if kind == "system" else "message" in raw and kind in ("assistant", "user")


def _is_event(raw: Json) -> bool:
    """An event of any type, known or not."""
    if type(kind := raw.get("type")) is not str:
        return False
    return (
        "session_id" in raw
        or "sessionId" in raw
        or "uuid" in raw
        or kind.endswith("_event")
        or any(field in raw for field in _SHAPES.get(kind, ()))
    )


FORMAT = Format(
    recognises=_is_event,
    opens_run=lambda raw: raw.get("subtype") == "init",
    decoder=ClaudeDecoder,
    types="system|assistant|user|result",
    keys="session_id|sessionId|tool_use_id|parent_tool_use_id|parentUuid|uuid|num_turns",
    deltas=(b'{"type":"stream_event"', b'{"type":"system","subtype":"thinking_tokens"'),
    subagent_files=SubagentFiles(with_subagents, belongs_to_a_session),
)
