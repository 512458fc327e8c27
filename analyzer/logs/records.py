"""Decides which JSON values are events, and finds the events inside an array or a logger's envelope."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import orjson

from analyzer.common.errors import AuditError
from analyzer.common.lazy import Pattern
from analyzer.logs.fields import Json

MAX_NESTING = 1000
MAX_VALUES = 3_000_000  # The limit for one line. Each value takes up to 200 bytes once decoded.
# Longer text goes to the standard decoder, because orjson reserves twelve times the length of its input.
LONG_TEXT = 4_000_000
_ENVELOPE_DEPTH = 3
_SURROGATE = Pattern("[\ud800-\udfff]")
_STRING = Pattern(r'"(?:[^"\\]++|\\.)*+"?')
_STANDARD = json.JSONDecoder(strict=False)


class Lost(NamedTuple):
    """A stretch of the log that held an event and cannot be read."""

    line: int
    reason: str
    file: str | None = None  # A subagent's own file, in a saved session.


Record = tuple[int, Json | Lost]


class Signs(NamedTuple):
    """How to tell events, whole or broken, from the other output that a log may hold. The sources supply these."""

    is_event: Callable[[Json], bool]
    opens_run: Callable[[Json], bool]
    start: Pattern  # It matches the start of an event.
    trace: Pattern  # It matches text that only an event would hold.
    deltas: tuple[bytes, ...]  # The prefixes of the lines that only repeat what whole events say.


def events_in(value: object, is_event: Callable[[Json], bool], depth: int = _ENVELOPE_DEPTH) -> Iterator[Json | str]:
    """Yield the events in a value. A yielded string is text that a logger wrapped, which may hold more events."""
    if isinstance(value, dict) and is_event(value):
        yield value
    elif isinstance(value, str):
        if '"type":' in value or '"session_id":' in value:
            yield value
    elif depth and isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from events_in(inner, is_event, depth - 1)


def parse_at(text: str, start: int, line: int) -> tuple[Any, int]:
    """Return the value at `start` and where it ends. This is slower than orjson, but it accepts lone surrogates."""
    try:
        value, end = _STANDARD.raw_decode(text, start)
    except RecursionError:
        raise too_deep(line) from None
    except json.JSONDecodeError:
        raise
    except ValueError as error:  # Python refuses a number with thousands of digits.
        raise json.JSONDecodeError(str(error), text, start) from error
    if text.find("\\ud", start, end) >= 0 or text.find("\\uD", start, end) >= 0:
        value = _without_surrogates(value, line)
    return value, end


def parse_whole(text: str, line: int) -> Any:
    """Return the value that takes up the whole of `text`, or None."""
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
    """Replace each lone surrogate, such as half an emoji, with U+FFFD, because no encoding can write one."""
    try:
        return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        raise too_deep(line) from None
