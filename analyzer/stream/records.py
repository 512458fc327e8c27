"""Which JSON values are events, and where an envelope or an array keeps them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson

from analyzer.errors import AuditError
from analyzer.lazy import Pattern
from analyzer.stream.events import Json

MAX_NESTING = 1000
MAX_VALUES = 3_000_000  # In one line. Each takes up to 200 bytes once decoded.
LONG_TEXT = 4_000_000  # Beyond this the standard decoder is used: orjson reserves twelve times the length.
_ENVELOPE_DEPTH = 3
# The event types that matter, each with the fields of which a real one has at least one.
_SHAPES = {
    "assistant": ("message",),
    "user": ("message",),
    "system": ("subtype",),
    "result": ("subtype", "num_turns", "is_error", "session_id"),
    "attachment": ("attachment",),
    "cost-state": ("totalCostUSD",),
}
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRING = Pattern(r'"(?:[^"\\]++|\\.)*+"?')
_STANDARD = json.JSONDecoder(strict=False)


def is_event(value: object) -> bool:
    """An event of any type, known or not."""
    if type(value) is not dict or type(kind := value.get("type")) is not str:
        return False
    return (
        "session_id" in value
        or "sessionId" in value
        or "uuid" in value
        or kind.endswith("_event")
        or any(field in value for field in _SHAPES.get(kind, ()))
    )


def events_in(value: object, depth: int = _ENVELOPE_DEPTH) -> Iterator[Json | str]:
    """The events in a value. A string is text that a logger wrapped, and may hold more."""
    if isinstance(value, dict) and is_event(value):
        yield value
    elif isinstance(value, str):
        if '"type":' in value or '"session_id":' in value:
            yield value
    elif depth and isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from events_in(inner, depth - 1)


def parse_at(text: str, start: int, line: int) -> tuple[Any, int]:
    """The value at `start`, and where it ends. Slower than orjson, but it takes lone surrogates."""
    try:
        value, end = _STANDARD.raw_decode(text, start)
    except RecursionError:
        raise too_deep(line) from None
    except json.JSONDecodeError:
        raise
    except ValueError as error:  # A number of thousands of digits.
        raise json.JSONDecodeError(str(error), text, start) from error
    if text.find("\\ud", start, end) >= 0 or text.find("\\uD", start, end) >= 0:
        value = _without_surrogates(value, line)
    return value, end


def parse_whole(text: str, line: int) -> Any:
    """The value that fills `text`, or None."""
    check_size(text, line)
    if len(text) < LONG_TEXT:
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(text)
    try:
        value, end = parse_at(text, 0, line)
    except ValueError:
        return None
    return None if text[end:].strip(" \t\r,]") else value


def check_size(text: str, line: int) -> None:
    def is_crowded(part: str) -> bool:
        return len(part) > MAX_VALUES and sum(map(part.count, "{[,")) > MAX_VALUES

    if is_crowded(text) and (text.count('"') - text.count('\\"') > 2 * MAX_VALUES or is_crowded(_STRING.sub("", text))):
        raise AuditError(
            f"line {line} holds over {MAX_VALUES:,} JSON values, which is the limit",
            "check that this is a log; split a one-line array with jq -c '.[]'",
        )


def too_deep(line: int) -> AuditError:
    return AuditError(
        f"line {line} nests JSON about {MAX_NESTING} levels deep or more, which is the limit",
        "check that this is a log, or remove that line",
    )


def _without_surrogates(value: Any, line: int) -> Any:
    """Half an emoji cannot be written in any encoding, so it becomes U+FFFD at the door."""
    try:
        return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        raise too_deep(line) from None
