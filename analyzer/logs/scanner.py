"""Finds JSON events in lines of bytes, whatever stands around or between them."""

import json
from collections.abc import Iterable, Iterator

import orjson

from analyzer.common.lazy import Pattern
from analyzer.logs.indented import Gathering, IndentedObject, prefix_pattern
from analyzer.logs.lines import BrokenArchiveError, read_lines
from analyzer.logs.records import LONG_TEXT, Lost, Record, Signs, check_size, events_in, parse_at, parse_whole, too_deep

_OBJECT_START = Pattern(r'\{[ \t]*+"')
_TERMINAL_CODE = Pattern(r"\x1b\[[0-9;?]*+[ -/]*+[@-~]")
_MOST_FAULTS_IN_A_LINE = 50
_SHORT_LINE = 400
_MOST_PIECES = 32
_BROKEN = "the event is cut or garbled"
NUL_PADDING = "NUL bytes stand where events may have been"
NOT_UTF8 = "the line is not valid UTF-8"


class Scanner:
    """Reads one input. Afterwards `text_lines` says how many lines held anything but JSON events.

    It also yields each object that neither is an event nor holds one, since the events around it may explain it.
    """

    def __init__(self, signs: Signs) -> None:
        self._signs = signs
        self.text_lines = 0
        self._indented: IndentedObject | None = None
        self._torn: list[str] = []  # The pieces so far of an event that a later line may finish.
        self._torn_line = 0
        self._torn_prefix = ""
        self._wrapped: Scanner | None = None  # It scans the text inside a logger's envelopes.

    def scan(self, chunks: Iterable[bytes]) -> Iterator[Record]:
        number = 0
        is_between_events = True
        deltas, is_event = self._signs.deltas, self._signs.is_event
        try:
            for number, line in enumerate(read_lines(chunks), 1):
                # A longer line may have had another event spliced into it.
                if len(line) < _SHORT_LINE and line.startswith(deltas) and line.endswith(b'"}\n') and is_between_events:
                    continue
                if is_between_events and line[:1] == b"{" and len(line) < LONG_TEXT:
                    try:
                        value = orjson.loads(line)
                    except orjson.JSONDecodeError as error:
                        if "depth limit" in error.msg or "recursion" in error.msg:
                            raise too_deep(number) from None
                    else:
                        if is_event(value):
                            yield number, value
                        else:
                            self.text_lines += 1
                            yield from self._unwrap(value, number)
                        continue
                yield from self._scan_bytes(line, number)
                is_between_events = not (self._torn or self._indented)
        except BrokenArchiveError as error:
            yield number + 1, Lost(number + 1, str(error))
        yield from self._flush()

    def _scan_bytes(self, line: bytes, number: int) -> Iterator[Record]:
        text = line.decode(errors="replace").rstrip("\r\n")
        if not text or text.isspace():
            return
        check_size(text, number)
        self.text_lines += 1
        if text[0] == "\0":
            yield number, Lost(number, NUL_PADDING)
        is_padded, text = text[-1] == "\0", text.strip("\0")
        if "\ufffd" in text and b"\xef\xbf\xbd" not in line and (self._indented or self._signs.trace.search(text)):
            yield number, Lost(number, NOT_UTF8)
        if "\0" in text or (len(text) > 100 and not text.isascii() and b'"type":' in text.encode("utf-16-le")):
            yield number, Lost(number, "the line holds NUL bytes, or text in another encoding than the log's start")
        yield from self._scan_text(text, number) if text else ()
        if is_padded:
            yield number, Lost(number, NUL_PADDING)

    def _scan_text(self, text: str, number: int) -> Iterator[Record]:
        if "\x1b" in text:
            text = _TERMINAL_CODE.sub("", text)
        if self._indented:
            progress = self._indented.add(text.rstrip(), number)
            if progress is Gathering.OPEN:
                return
            yield from self._close_indented()
            if progress is Gathering.CLOSED:
                return
        if self._torn:
            prefix = prefix_pattern(self._torn_prefix).match(text)
            piece = text[prefix.end() :] if prefix else text
            if (value := parse_whole("".join(self._torn) + piece, number)) is not None:
                self._torn = []
                yield from self._unwrap(value, self._torn_line)
                return
            if len(self._torn) < _MOST_PIECES and not (self._signs.trace.search(text) or piece.strip() == "{"):
                self._torn.append(piece)
                return
            yield from self._give_up_torn()
        if start := _OBJECT_START.search(text):
            self._torn_prefix = text[: start.start()]
            yield from self._scan_objects(text, start.start(), number)
        elif text.rstrip().endswith("{"):
            self._indented = IndentedObject(number)
        elif self._signs.trace.search(text) or (text.endswith(('"}', '"},', "}}")) and '":' in text):
            yield number, Lost(number, _BROKEN)

    def _scan_objects(self, text: str, start: int, number: int) -> Iterator[Record]:
        """Take every whole event out of the line, and see whether what is left is a torn one."""
        if self._signs.trace.search(text, 0, start):  # The start of the line is missing.
            yield number, Lost(number, _BROKEN)
        rest: list[str] = []
        rest_from: int | None = None
        faults = 0
        is_event = self._signs.is_event
        while faults < _MOST_FAULTS_IN_A_LINE:
            try:
                value, end = parse_at(text, start, number)
            except json.JSONDecodeError as error:
                faults += 1
                rest_from = start if rest_from is None else rest_from
                inner = self._signs.start.search(text, start + 1, error.pos)
                end = inner.start() if inner else max(start + 1, error.pos - 2)
            else:
                if rest_from is None:
                    yield from self._unwrap(value, number)
                    if not is_event(value) and self._signs.trace.search(text, end) and "{" not in text[end : end + 400]:
                        yield number, Lost(number, _BROKEN)
                elif is_event(value) and self._signs.opens_run(value):  # A new run was appended to a truncated one.
                    yield number, Lost(number, _BROKEN)
                    yield number, value
                    rest, rest_from = [], None
                elif is_event(value) or (end == len(text) and "type" in value):
                    rest.append(text[rest_from:start])
                    rest_from = end
                    yield from self._unwrap(value, number)
            if not (following := _OBJECT_START.search(text, end)):
                break
            start = following.start()
        if rest_from is not None:
            yield from self._keep_torn("".join(rest) + text[rest_from:], number, spliced=bool(rest))

    def _keep_torn(self, text: str, number: int, *, spliced: bool) -> Iterator[Record]:
        if spliced and (value := parse_whole(text, number)) is not None:
            yield from self._unwrap(value, number)
        elif spliced or '{"type":'.startswith(text[:8]) or self._signs.trace.search(text) or "api_ms" in text:
            self._torn, self._torn_line = [text], number

    def _unwrap(self, value: object, number: int) -> Iterator[Record]:
        inside = list(events_in(value, self._signs.is_event))
        if type(value) is dict and not any(isinstance(found, dict) for found in inside):
            yield number, value
        for found in inside:
            if isinstance(found, str):
                self._wrapped = self._wrapped or Scanner(self._signs)
                for text in found.rstrip("\r\n").split("\n"):
                    yield from self._wrapped._scan_text(text, number)
            else:
                yield number, found

    def _close_indented(self) -> Iterator[Record]:
        gathered, self._indented = self._indented, None
        if gathered is None or not gathered.has_content:
            return
        text = "".join(gathered.parts)
        value = parse_whole(text, gathered.line)
        if (value is None or gathered.skipped_line) and self._signs.trace.search(text):
            line = gathered.skipped_line or gathered.line
            yield line, Lost(line, _BROKEN)
        yield from self._unwrap(value, gathered.line)

    def _give_up_torn(self) -> Iterator[Record]:
        if self._torn:
            self._torn = []
            yield self._torn_line, Lost(self._torn_line, _BROKEN)

    def _flush(self) -> Iterator[Record]:
        yield from self._close_indented()
        yield from self._give_up_torn()
        if self._wrapped:
            yield from self._wrapped._flush()
