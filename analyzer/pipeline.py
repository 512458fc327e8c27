"""The layers joined: bytes to events, events to runs, runs to reports."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from analyzer.errors import RECORD_CURE, AuditError, EmptyLogError, NoEventsError
from analyzer.evidence.collector import Collector
from analyzer.evidence.effects import Fact
from analyzer.excerpts import counted
from analyzer.report import Report
from analyzer.rules.assemble import build_report
from analyzer.rules.case import Case, Options
from analyzer.run.builder import RunBuilder
from analyzer.run.model import Run
from analyzer.settings import Settings
from analyzer.stream.decoder import Decoder
from analyzer.stream.events import Event, Lost, Session
from analyzer.stream.location import Location
from analyzer.stream.saved import with_subagents
from analyzer.stream.scanner import Scanner

Watcher = Callable[[Event], None]


class Recorded(NamedTuple):
    """A run, read to its end."""

    run: Run
    facts: list[Fact]

    def report(self, source: str, options: Options) -> Report:
        return build_report(Case(self.run, self.facts, options), source)


def read_path(path: str, settings: Settings) -> list[Recorded]:
    try:
        location = Location(path)
        return read_chunks(location.chunks(), settings, location)
    except IsADirectoryError as error:
        raise AuditError("it is a folder", "audit a folder with stream-audit batch") from error
    except FileNotFoundError as error:
        raise AuditError("no such file", "check the path, or pipe a run in") from error
    except OSError as error:
        raise AuditError(f"it cannot be read: {error.strerror or error}", "check its permissions") from error


def read_chunks(
    chunks: Iterable[bytes], settings: Settings, location: Location | None = None, watcher: Watcher | None = None
) -> list[Recorded]:
    """`location` is where a saved session's subagents are looked for."""
    scanner = Scanner()
    records = scanner.scan(chunks)
    if location:
        records = with_subagents(records, location)
    sessions = _Sessions(settings)
    builder: RunBuilder | None = None
    decoder = Decoder()
    for event in decoder.decode(records):
        if type(event) is Session:
            builder = sessions.enter(event)
        elif type(event) is Lost:
            sessions.lose(event)
        elif builder:
            builder.add(event)
        if watcher:
            watcher(event)
    if recorded := sessions.finish(decoder.housekeeping):
        return recorded
    if sessions.lost:
        first = sessions.lost[0]
        kind = EmptyLogError if scanner.text_lines <= 1 else NoEventsError  # A run that died within its first line.
        raise kind(f"it holds no whole event; at line {first.line}, {first.reason}", "keep the whole log")
    if lines := scanner.text_lines:
        raise NoEventsError(f"it holds no event, only {counted(lines, 'line')} of other text", RECORD_CURE)
    raise EmptyLogError("it is empty", f"see whether the run started at all; {RECORD_CURE}")


class _Sessions:
    """Sessions may follow one another, or take turns when several jobs write to one file."""

    def __init__(self, settings: Settings) -> None:
        self.lost: list[Lost] = []
        self._settings = settings
        self._open: dict[str | None, tuple[RunBuilder, Collector]] = {}
        self._current: RunBuilder | None = None
        self._told: dict[RunBuilder, int] = {}  # How many of the lost lines each has heard of.

    def enter(self, session: Session) -> RunBuilder:
        if session.id not in self._open:
            run = Run(session.id, session.line, saved=session.saved)
            collector = Collector(run, self._settings)
            builder = RunBuilder(run, collector)
            self._told[builder] = len(self.lost) if self._open else 0
            self._open[session.id] = builder, collector
        self._current = self._open[session.id][0]
        self._tell()
        return self._current

    def lose(self, lost: Lost) -> None:
        self.lost.append(lost)
        self._tell()

    def _tell(self) -> None:
        """A line lost while a session was away may still have been its own."""
        if builder := self._current:
            for lost in self.lost[self._told[builder] :]:
                builder.add(lost)
            self._told[builder] = len(self.lost)

    def finish(self, housekeeping: Session | None) -> list[Recorded]:
        if not self._open and housekeeping:  # The run died before it had begun.
            self.enter(housekeeping)
        recorded = [Recorded(builder.finish(), collector.facts()) for builder, collector in self._open.values()]
        # Hooks and housekeeping results can carry an id of their own.
        real = [one for one in recorded if one.run.main.was_heard or one.run.tools is not None or one.run.final_answer]
        return real or recorded[-1:]
