"""How Claude Code's events are told from other JSON."""

from analyzer.lazy import Pattern
from analyzer.logs.fields import Json
from analyzer.logs.records import Signs
from analyzer.sources.foreign import other_agent

# The event types that matter, each with the fields of which a real one has at least one.
_SHAPES = {
    "assistant": ("message",),
    "user": ("message",),
    "system": ("subtype",),
    "result": ("subtype", "num_turns", "is_error", "session_id"),
    "attachment": ("attachment",),
    "cost-state": ("totalCostUSD",),
}


def is_event(value: Json) -> bool:
    """An event of any type, known or not."""
    if type(kind := value.get("type")) is not str:
        return False
    return (
        "session_id" in value
        or "sessionId" in value
        or "uuid" in value
        or kind.endswith("_event")
        or any(field in value for field in _SHAPES.get(kind, ()))
    )


SIGNS = Signs(
    is_event,
    opens_run=lambda event: event.get("subtype") == "init",
    unread_agent=other_agent,
    start=Pattern(r'\{ ?"type": ?"(?:system|assistant|user|result|\w{1,30}_event)"'),
    trace=Pattern(
        r'"(?:type" ?: ?"(?:system|assistant|user|result|tool_use|tool_result)"'
        r'|(?:session_id|sessionId|tool_use_id|parent_tool_use_id|parentUuid|uuid|num_turns)" ?:)'
    ),
    deltas=(b'{"type":"stream_event"', b'{"type":"system","subtype":"thinking_tokens"'),
)
