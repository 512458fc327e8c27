"""Reads a log of any known format. The format is recognised record by record, so one file may hold several."""

import itertools
from collections.abc import Iterable, Iterator

from analyzer.common.lazy import Pattern
from analyzer.logs.fields import Json
from analyzer.logs.location import Location
from analyzer.logs.records import Lost, Record, Signs
from analyzer.logs.scanner import NUL_PADDING, Scanner
from analyzer.sources import claude, codex, gemini, opencode
from analyzer.sources.events import Clock, Event, Session
from analyzer.sources.foreign import other_agent
from analyzer.sources.format import Decoder, Format

# The first that recognises a record reads it. Claude Code's signs are the widest, so it comes last.
FORMATS = (
    codex.STREAM_FORMAT,
    codex.ROLLOUT_FORMAT,
    codex.OLD_STREAM_FORMAT,
    gemini.FORMAT,
    opencode.FORMAT,
    claude.FORMAT,
)
_TYPES = "|".join(format_.types for format_ in FORMATS)
_KEYS = "|".join(format_.keys for format_ in FORMATS)
_LONGEST_HEAD = 1000  # How many records may come before the one that shows the format.


def format_of(raw: Json) -> Format | None:
    if claude.is_usual_event(raw):  # This is most of what is ever read.
        return claude.FORMAT
    return next((format_ for format_ in FORMATS if format_.recognises(raw)), None)


SIGNS = Signs(
    is_event=lambda raw: format_of(raw) is not None,
    opens_run=lambda raw: any(format_.opens_run(raw) for format_ in FORMATS),
    start=Pattern(rf'\{{ ?"type": ?"(?:{_TYPES}|\w{{1,30}}_event)"'),
    trace=Pattern(rf'"(?:type" ?: ?"(?:{_TYPES}|tool_use|tool_result)"|(?:{_KEYS})" ?:)'),
    deltas=tuple(opening for format_ in FORMATS for opening in format_.deltas),
)


def belongs_to_a_session(file: Location) -> bool:
    """Whether this is a subagent's file, which is read with its session's."""
    return any(files.is_one(file, _scan) for format_ in FORMATS if (files := format_.subagent_files))


class Reader:
    """Reads one input. When it has ended, the attributes say what else the input held."""

    def __init__(self) -> None:
        self.clock = Clock()
        self.unread_agent: str | None = None  # An agent that no source reads wrote some of it.
        self._scanner = Scanner(SIGNS)
        self._decoders: dict[Format, Decoder] = {}
        self._sessions: dict[Decoder, Session] = {}  # The one that each decoder announced last.
        self._format: Format | None = None
        self._decoder: Decoder | None = None

    @property
    def text_lines(self) -> int:
        return self._scanner.text_lines

    @property
    def housekeeping(self) -> Session | None:
        return next(filter(None, (decoder.housekeeping for decoder in self._decoders.values())), None)

    def events(self, chunks: Iterable[bytes], location: Location | None = None) -> Iterator[Event]:
        """`location` is where a saved session's subagents are looked for."""
        records = self._scanner.scan(chunks)
        padding: Lost | None = None
        for line, raw in _with_subagents(records, location) if location else records:
            if isinstance(raw, Lost):
                if raw.reason == NUL_PADDING:
                    padding = padding or raw
                else:
                    yield raw
                continue
            if (format_ := format_of(raw)) and format_ is not self._format:
                yield from self._switch(format_)
            if not (decoder := self._decoder) or not (format_ or decoder.takes(raw)):
                self.unread_agent = self.unread_agent or other_agent(raw)
                continue
            # A crash pads a file with NULs. At its end they hide nothing; before more records, they may.
            if padding and (follows_on := decoder.follows_on(raw)) is not None:
                yield from () if follows_on else (padding,)
                padding = None
            for event in decoder.decode(line, raw):
                if type(event) is Session:
                    self._sessions[decoder] = event
                yield event
        for format_, decoder in self._decoders.items():
            yield from self._switch(format_) if format_ is not self._format else ()
            yield from decoder.finish()

    def _switch(self, format_: Format) -> Iterator[Event]:
        if format_ not in self._decoders:
            self._decoders[format_] = format_.decoder(self.clock)
        self._format, self._decoder, self.clock.now = format_, self._decoders[format_], None
        if session := self._sessions.get(self._decoder):
            yield session


def _scan(file: Location) -> Iterator[Record]:
    return Scanner(SIGNS).scan(file.chunks())


def _with_subagents(records: Iterator[Record], log: Location) -> Iterator[Record]:
    head: list[Record] = []
    format_ = None
    for line, raw in itertools.islice(records, _LONGEST_HEAD):
        head.append((line, raw))
        if not isinstance(raw, Lost) and (format_ := format_of(raw)):
            break
    records = itertools.chain(head, records)
    return format_.subagent_files.join(records, log, _scan) if format_ and format_.subagent_files else records
