"""What one audit read besides its flags, so that a later batch can tell whether the result still holds.

The cache does not know which files a log depends on, since each source finds its subagents in its own way. It watches
instead. The audit gets a `Location` that notes a digest of the bytes that it reads, and of the answer to every other
question, such as the list of a folder. Asking the same questions again then shows whether anything has changed, even
a subagent's file that did not exist before.
"""

from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from analyzer.auditing.trust import Exposure, SettingsFiles
from analyzer.common.errors import AuditError
from analyzer.common.settings import Settings
from analyzer.logs.location import Location

if TYPE_CHECKING:
    from analyzer.disk.checkout import Checkout
    from analyzer.evidence.effects import Fact
    from analyzer.run.model import Run

Route = tuple[str, ...]  # The names that lead from the log to a file, through `Location.sibling`.


class Reading(NamedTuple):
    route: Route
    chunks: int | None  # How many chunks were read, or None if the file was read to its end.
    digest: bytes


class Question(NamedTuple):
    route: Route
    name: str  # The name of a method or an attribute of `Location`.
    arguments: tuple[str, ...] | None  # None for an attribute.
    digest: bytes


class Trace(NamedTuple):
    readings: tuple[Reading, ...]
    questions: tuple[Question, ...]
    trust: tuple[tuple[Exposure | None, bytes], ...]  # How the settings were exposed, and which ones then applied.

    def names(self) -> Iterator[str]:
        """Yield all the text in the trace. A file's name may come from the log."""
        for reading in self.readings:
            yield from reading.route
        for question in self.questions:
            yield from (*question.route, *(question.arguments or ()))

    def holds(self, path: str, settings_files: SettingsFiles, settings: Settings) -> bool:
        try:
            return (
                all(_digest(_ask(path, question)) == question.digest for question in self.questions)
                and all(_read_again(path, reading) == reading.digest for reading in self.readings)
                and all(_digest(settings_files.trusted_after(settings, one)) == old for one, old in self.trust)
            )
        except (OSError, AuditError):  # The audit will meet the same error, and report it.
            return False


class Tracer:
    """Watches the audit of one log."""

    def __init__(self) -> None:
        self.readings: list[Reading] = []
        self.questions: dict[Question, None] = {}
        self.trust: list[tuple[Exposure | None, bytes]] = []
        self.is_repeatable = True

    def location(self, path: str) -> Location:
        return cast(Location, _WatchedLocation(Location(path), (), self))

    def settings_files(self, files: SettingsFiles) -> SettingsFiles:
        return cast(SettingsFiles, _WatchedSettingsFiles(files, self))

    def trace(self) -> Trace | None:
        """Return the trace, or None if the result depends on something that cannot be checked again."""
        readings = tuple(dict.fromkeys(self.readings))
        return Trace(readings, tuple(self.questions), tuple(self.trust)) if self.is_repeatable else None


class _WatchedLocation:
    def __init__(self, location: Location, route: Route, tracer: Tracer) -> None:
        self._location, self._route, self._tracer = location, route, tracer

    def sibling(self, name: str) -> "_WatchedLocation":
        return _WatchedLocation(self._location.sibling(name), (*self._route, name), self._tracer)

    def chunks(self) -> Iterator[bytes]:
        """Yield the file's chunks, and hash exactly those bytes, so that later growth of the log is noticed."""
        readings, content = self._tracer.readings, sha256()
        index = len(readings)
        readings.append(Reading(self._route, 0, content.digest()))
        try:
            for count, chunk in enumerate(self._location.chunks(), 1):
                content.update(chunk)
                readings[index] = Reading(self._route, count, content.digest())
                yield chunk
        except OSError:
            self._tracer.is_repeatable = False
            raise
        readings[index] = Reading(self._route, None, content.digest())

    def __getattr__(self, name: str) -> Any:
        def note(arguments: tuple[str, ...] | None, answer: object) -> object:
            self._tracer.questions[Question(self._route, name, arguments, _digest(answer))] = None
            return answer

        found: Callable[..., object] | str = getattr(self._location, name)
        return (lambda *arguments: note(arguments, found(*arguments))) if callable(found) else note(None, found)


class _WatchedSettingsFiles:
    def __init__(self, files: SettingsFiles, tracer: Tracer) -> None:
        self._files, self._tracer = files, tracer

    def trusted(
        self, read: Settings, runs: list["Run"], facts: list["Fact"], checkout: "Checkout | None"
    ) -> Settings | None:
        """Return the trusted settings, and record them.

        If the run wrote the settings, the result depends on its own commits, which the trace lacks, so it is not
        cached.
        """
        trusted = self._files.trusted(read, runs, facts, checkout)
        self._tracer.is_repeatable &= not self._files.is_written(runs[0], facts)
        self._tracer.trust.append((Exposure.of(runs, facts), _digest(trusted)))
        return trusted


def _digest(answer: object) -> bytes:
    return sha256(ascii(answer).encode()).digest()


def _follow(path: str, route: Route) -> Location:
    location = Location(path)
    for name in route:
        location = location.sibling(name)
    return location


def _ask(path: str, question: Question) -> object:
    found = getattr(_follow(path, question.route), question.name)
    return found if question.arguments is None else found(*question.arguments)


def _read_again(path: str, reading: Reading) -> bytes:
    content = sha256()
    for count, chunk in enumerate(_follow(path, reading.route).chunks(), 1):
        content.update(chunk)
        if count == reading.chunks:
            break
    return content.digest()
