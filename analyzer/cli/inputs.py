"""The runs behind a command's PATH arguments."""

import itertools
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from analyzer.cli.console import ExitCode
from analyzer.cli.earlier_logs import holds_a_log
from analyzer.cli.pipe import chunks_from, kept
from analyzer.cli.progress import Progress
from analyzer.errors import AuditError
from analyzer.logs.location import Location
from analyzer.pipeline import Recorded, Watcher, read_chunks, read_path, reading_errors
from analyzer.settings import Settings
from analyzer.sources.launch import EXAMPLE_PIPE

if TYPE_CHECKING:
    from analyzer.cli.keeper import Keeper

STDIN = "-"
_PIPE_CURE = f"name a log, or pipe one in: {EXAMPLE_PIPE}"


class Inputs:
    """Reads a command's sources, and sees to `--save` and `--tee`."""

    def __init__(
        self, exit_code: ExitCode, save: str | None = None, *, tee: bool = False, folder: str | None = None
    ) -> None:
        self._folder = folder  # Where the run worked, if the user has said so.
        self._exit_code, self._save, self._tee = exit_code, save, tee
        self.has_read = False

    def read(self, source: str, settings: Settings, watcher: Watcher | None = None) -> list[Recorded]:
        if source == STDIN:
            if sys.stdin is None or sys.stdin.isatty():
                raise AuditError("nothing is piped in", _PIPE_CURE)
            return self.read_live(chunks_from(sys.stdin.fileno()), settings, self.keeper(), watcher)
        if os.path.exists(source) and not (os.path.isfile(source) or os.path.isdir(source)):
            with reading_errors():
                return self.read_live(Location(source).chunks(), settings, self.keeper(), watcher)
        # First, so that a stray argument is not saved in the run's place.
        recorded = read_path(source, settings, watcher, self._folder)
        self.has_read = True
        if keeper := self.keeper():
            self._pass_on(Location(source).chunks(), keeper)
        return recorded

    def read_live(
        self, chunks: Iterator[bytes], settings: Settings, keeper: "Keeper | None", watcher: Watcher | None = None
    ) -> list[Recorded]:
        self.has_read, is_whole = True, True
        try:
            with kept(chunks, keeper) as passing, Progress() as progress:
                return read_chunks(
                    passing,
                    settings,
                    watcher=watcher or (progress.on_event if progress.is_shown else None),
                    folder=self._folder,
                )
        except BaseException as error:
            is_whole = isinstance(error, Exception)  # Anything else is a signal, which cuts the reading short.
            raise
        finally:
            if keeper:
                with self._exit_code.surviving():
                    keeper.finish(is_whole=is_whole)

    def keeper(self) -> "Keeper | None":
        if self._save is None and not self._tee:
            return None
        from analyzer.cli.keeper import Keeper

        return Keeper(self._save, tee=self._tee)

    def rescue(self, sources: list[str]) -> None:
        """After an error that came before the reading: the run upstream is still worth its money."""
        is_expected = not sources or STDIN in sources or (self._save is not None and not any(map(holds_a_log, sources)))
        if is_expected and not self.has_read and sys.stdin is not None and not sys.stdin.isatty():
            chunks = chunks_from(sys.stdin.fileno())
            if first := next(chunks, b""):
                self._pass_on(itertools.chain([first], chunks), self.keeper())

    def _pass_on(self, chunks: Iterator[bytes], keeper: "Keeper | None") -> None:
        with kept(chunks, keeper):
            pass
        if keeper:
            with self._exit_code.surviving():
                keeper.finish()
