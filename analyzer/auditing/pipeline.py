"""Joins the layers that read a log: from bytes to events, and from events to runs and their facts."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from analyzer.common.errors import AuditError, EmptyLogError, NoEventsError, OtherAgentError
from analyzer.common.settings import Settings, crediting
from analyzer.evidence.collector import Collector
from analyzer.evidence.effects import Fact
from analyzer.evidence.payloads import Keep, Payloads
from analyzer.logs.location import Location
from analyzer.logs.records import Lost
from analyzer.masking.excerpts import counted
from analyzer.run.builder import RunBuilder
from analyzer.run.conversation import CallObserver
from analyzer.run.model import Run
from analyzer.sources.events import Clock, Event, Session
from analyzer.sources.launch import RECORD_CURE
from analyzer.sources.reader import Reader

Watcher = Callable[[Event], None]
Onlooker = Callable[[Run], CallObserver]  # For each run, it gives one more observer of its calls.
_MOST_TOLD = 10


class Recorded(NamedTuple):
    """A run, read to its end."""

    run: Run
    facts: list[Fact]
    plain_facts: list[Fact]  # The facts without the settings that make a command or a tool count as a write or a test.
    payloads: Payloads | None = None


def read_path(
    path: str | Location,
    settings: Settings,
    watcher: Watcher | None = None,
    folder: str | None = None,
    *,
    keep: Keep = Keep.NOTHING,
    onlooker: Onlooker | None = None,
) -> list[Recorded]:
    with reading_errors():
        location = Location(path) if isinstance(path, str) else path
        return read_chunks(location.chunks(), settings, location, watcher, folder, keep=keep, onlooker=onlooker)


@contextmanager
def reading_errors() -> Iterator[None]:
    try:
        yield
    except IsADirectoryError as error:
        raise AuditError("it is a folder", "audit a folder with stream-audit batch") from error
    except FileNotFoundError as error:
        raise AuditError("no such file", "check the path, or pipe a run in") from error
    except OSError as error:
        raise AuditError(f"it cannot be read: {error.strerror or error}", "check its permissions") from error


def read_chunks(
    chunks: Iterable[bytes],
    settings: Settings,
    location: Location | None = None,
    watcher: Watcher | None = None,
    folder: str | None = None,
    *,
    keep: Keep = Keep.NOTHING,
    onlooker: Onlooker | None = None,
) -> list[Recorded]:
    """`location` is where a saved session's subagents are looked for.

    `folder` is where the user says that the run worked. It counts only if the log itself does not say.
    """
    reader = Reader()
    sessions = _Sessions(settings, reader.clock, folder, Payloads(keep) if keep else None, onlooker)
    builder: RunBuilder | None = None
    for event in reader.events(chunks, location):
        if type(event) is Session:
            builder = sessions.enter(event)
        elif type(event) is Lost:
            sessions.lose(event)
        elif builder:
            builder.add(event)
        if watcher:
            watcher(event)
    recorded = sessions.finish(None if reader.unread_agent else reader.housekeeping)
    if own := [one for one in recorded if one.run.other_agent is None]:
        return own
    if other_agent := (recorded[0].run.other_agent if recorded else reader.unread_agent):
        raise OtherAgentError(other_agent)
    if sessions.lost:
        first = sessions.lost[0]
        kind = EmptyLogError if reader.text_lines <= 1 else NoEventsError  # A run that died within its first line.
        raise kind(f"it holds no whole event; at line {first.line}, {first.reason}", "keep the whole log")
    if lines := reader.text_lines:
        raise NoEventsError(f"it holds no event, only {counted(lines, 'line')} of other text", RECORD_CURE)
    raise EmptyLogError("it is empty", f"see whether the run started at all; {RECORD_CURE}")


class _Sessions:
    """The sessions of one log. They may follow one another, or be interleaved if several jobs write to one file."""

    def __init__(
        self, settings: Settings, clock: Clock, folder: str | None, payloads: Payloads | None, onlooker: Onlooker | None
    ) -> None:
        self._folder = folder
        self._clock, self._payloads, self._onlooker = clock, payloads, onlooker
        self.lost: list[Lost] = []
        self._settings = settings
        self._open: dict[tuple[str, str | None], tuple[RunBuilder, list[Collector]]] = {}
        self._current: RunBuilder | None = None
        self._told: dict[RunBuilder, int] = {}  # How many of the lost lines each builder has been given.

    def enter(self, session: Session) -> RunBuilder:
        if (key := (session.source.cli, session.id)) not in self._open:
            run = Run(session.id, session.line, session.source, saved=session.saved)
            views = [self._settings, *([Settings()] if self._settings.source and crediting(self._settings) else [])]
            collectors = [Collector(run, settings) for settings in views]
            others = filter(None, [self._payloads, self._onlooker(run) if self._onlooker else None])
            builder = RunBuilder(run, [*collectors, *others], self._clock, self._folder)
            self._told[builder] = len(self.lost) if self._open else 0
            self._open[key] = builder, collectors
        self._current = self._open[key][0]
        self._tell()
        return self._current

    def lose(self, lost: Lost) -> None:
        self.lost.append(lost)
        self._tell()

    def _tell(self) -> None:
        """Give the current session the latest lost lines that it has not seen.

        A line that was lost while another session was writing may still have been its own, and a few such lines are
        enough to raise the doubt.
        """
        if builder := self._current:
            for lost in self.lost[max(self._told[builder], len(self.lost) - _MOST_TOLD) :]:
                builder.add(lost)
            self._told[builder] = len(self.lost)

    def finish(self, housekeeping: Session | None) -> list[Recorded]:
        if not self._open and housekeeping:  # The run died before it had begun.
            self.enter(housekeeping)
        recorded = []
        for builder, collectors in self._open.values():
            run = builder.finish()
            views = [collector.facts() for collector in collectors]
            recorded.append(Recorded(run, views[0], views[-1], self._payloads))
        # Hooks and housekeeping results can carry an id of their own.
        real = [one for one in recorded if one.run.main.was_heard or one.run.tools is not None or one.run.final_answer]
        return real or recorded[-1:]
