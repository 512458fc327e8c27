"""What a source gives the reader: how its records are recognised, and the decoder that turns them into events."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from analyzer.logs.fields import Json
from analyzer.logs.location import Location
from analyzer.logs.records import Record
from analyzer.sources.events import Clock, Event, Session

Scan = Callable[[Location], Iterator[Record]]


class Decoder(ABC):
    """Turns one log's records into events, in order. It yields a `Session` before the events of each session."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock  # Set its `now` from each record that has a time stamp.
        self.housekeeping: Session | None = None  # A session that only housekeeping records name.

    @abstractmethod
    def decode(self, line: int, raw: Json) -> Iterable[Event]: ...

    def finish(self) -> Iterable[Event]:
        """The events that were held back until the log's end."""
        return ()

    def takes(self, raw: Json) -> bool:
        """Whether a record that no format recognises by itself is this one's, given that it stands in this log."""
        return False

    def follows_on(self, raw: Json) -> bool | None:
        """Whether the record proves that nothing is missing before it. None leaves that to the next record."""
        return False


class SubagentFiles(NamedTuple):
    """For a format that keeps each subagent in a file of its own."""

    join: Callable[[Iterator[Record], Location, Scan], Iterator[Record]]  # Adds their records to the session's.
    is_one: Callable[[Location, Scan], bool]  # A batch skips such a file, since it is read with its session.


class Format(NamedTuple):
    recognises: Callable[[Json], bool]  # It must hold for no other agent's record, and for no logger's envelope.
    opens_run: Callable[[Json], bool]
    decoder: Callable[[Clock], Decoder]
    # These two regular expressions tell a broken record from the other output that a log may hold.
    types: str  # The values of `type` with which a record may open.
    keys: str  # The keys that only a record would have.
    deltas: tuple[bytes, ...] = ()  # The prefixes of the lines that only repeat what whole records say.
    subagent_files: SubagentFiles | None = None
