"""Reads the runs that a command's PATH arguments name."""

import itertools
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from analyzer.auditing.pipeline import Onlooker, Recorded, Watcher, read_chunks, read_path, reading_errors
from analyzer.cli.console import ExitCode
from analyzer.cli.earlier_logs import holds_a_log
from analyzer.cli.pipe import chunks_from, kept
from analyzer.cli.progress import Progress
from analyzer.common.errors import AuditError
from analyzer.common.settings import Settings
from analyzer.evidence.payloads import Keep
from analyzer.logs.location import Location
from analyzer.sources.launch import EXAMPLE_PIPE

if TYPE_CHECKING:
    from analyzer.cli.keeper import Keeper

STDIN = "-"
_PIPE_CURE = f"name a log, or pipe one in: {EXAMPLE_PIPE}"


class Inputs:
    """Reads a command's sources, and handles `--save`, `--tee` and `--live`."""

    def __init__(
        self,
        exit_code: ExitCode,
        save: str | None = None,
        *,
        tee: bool = False,
        folder: str | None = None,
        live: bool | None = False,
        keep: Keep = Keep.NOTHING,
        counts_calls: bool = False,
    ) -> None:
        """If `live` is None, the calls are shown when the log comes from a pipe and a person is watching.

        `counts_calls` is for the commands that have no live view: it shows one counter on a terminal instead.
        """
        self._exit_code, self._save, self._tee, self._live, self._keep = exit_code, save, tee, live, keep
        self._folder = folder  # Where the run worked, if the user has said so.
        self._counts_calls = counts_calls
        self.has_read = False

    def read(self, source: str, settings: Settings, watcher: Watcher | None = None) -> list[Recorded]:
        if source == STDIN:
            if sys.stdin is None or sys.stdin.isatty():
                raise AuditError("nothing is piped in", _PIPE_CURE)
            is_file = stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
            return self.read_live(
                chunks_from(sys.stdin.fileno()), settings, self.keeper(), watcher, is_arriving=not is_file
            )
        if os.path.exists(source) and not (os.path.isfile(source) or os.path.isdir(source)):
            with reading_errors():
                return self.read_live(Location(source).chunks(), settings, self.keeper(), watcher)
        # The source is checked first, so that a stray argument is not saved in place of the run.
        with self._watching(watcher, is_arriving=False) as (watcher, onlooker):
            recorded = read_path(source, settings, watcher, self._folder, keep=self._keep, onlooker=onlooker)
        self.has_read = True
        if keeper := self.keeper():
            self._pass_on(Location(source).chunks(), keeper)
        return recorded

    def read_live(
        self,
        chunks: Iterator[bytes],
        settings: Settings,
        keeper: "Keeper | None",
        watcher: Watcher | None = None,
        *,
        is_arriving: bool = True,
    ) -> list[Recorded]:
        self.has_read, is_whole = True, True
        try:
            with (
                kept(chunks, keeper) as passing,
                self._watching(watcher, is_arriving=is_arriving) as (watcher, onlooker),
            ):
                return read_chunks(
                    passing, settings, watcher=watcher, folder=self._folder, keep=self._keep, onlooker=onlooker
                )
        except BaseException as error:
            is_whole = isinstance(error, Exception)  # Anything else is a signal, which cuts the reading short.
            raise
        finally:
            if keeper:
                with self._exit_code.surviving():
                    keeper.finish(is_whole=is_whole)

    @contextmanager
    def _watching(
        self, watcher: Watcher | None, *, is_arriving: bool
    ) -> Iterator[tuple[Watcher | None, Onlooker | None]]:
        if self._live or (self._live is None and is_arriving and sys.stderr.isatty()):
            from analyzer.cli.live import LiveView

            view = LiveView(is_arriving=is_arriving)
            try:
                yield view.on_event, view.observer_of
            finally:
                view.finish()
        else:
            with Progress() as progress:
                is_counted = self._counts_calls and is_arriving and progress.is_shown
                yield watcher or (progress.on_event if is_counted else None), None

    def keeper(self) -> "Keeper | None":
        if self._save is None and not self._tee:
            return None
        from analyzer.cli.keeper import Keeper

        return Keeper(self._save, tee=self._tee)

    def rescue(self, sources: list[str]) -> None:
        """Save or pass on a piped run after an error that came before the reading, since the run is being paid for."""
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
