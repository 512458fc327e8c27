"""The runs behind a command's PATH arguments."""

import os
import shutil
import sys

from analyzer.cli.console import Outcome
from analyzer.cli.pipe import Pipe, is_same_file
from analyzer.cli.progress import Progress
from analyzer.errors import AuditError
from analyzer.pipeline import Recorded, read_chunks, read_path
from analyzer.settings import Settings

STDIN = "-"
_PIPE_CURE = 'name a log, or pipe one in: claude -p "…" --output-format stream-json --verbose | stream-audit check'


def read_source(source: str, settings: Settings, outcome: Outcome, save: str | None = None) -> list[Recorded]:
    if source != STDIN:
        recorded = read_path(source, settings)
        if save and not (os.path.exists(save) and os.path.samefile(source, save)):
            with outcome.surviving():
                _copy(source, save)
        return recorded
    if sys.stdin is None or sys.stdin.isatty():
        raise AuditError("nothing is piped in", _PIPE_CURE)
    descriptor = sys.stdin.fileno()
    return read_pipe(Pipe(descriptor, None if save and is_same_file(descriptor, save) else save), settings, outcome)


def read_pipe(pipe: Pipe, settings: Settings, outcome: Outcome) -> list[Recorded]:
    try:
        with pipe, Progress() as progress:
            return read_chunks(pipe.chunks(), settings, watcher=progress.on_event if progress.is_shown else None)
    finally:
        with outcome.surviving():
            pipe.check_saved()


def drain_stdin(save: str | None) -> None:
    """For an error that comes before the reading: the run upstream is still worth its money."""
    if sys.stdin is not None and not sys.stdin.isatty() and not sys.stdin.seekable():
        with Pipe(sys.stdin.fileno(), save):
            pass


def _copy(source: str, save: str) -> None:
    try:
        shutil.copyfile(source, save)
    except OSError as error:
        raise AuditError(f"the log could not be saved to {save}: {error.strerror}", "check the path") from error
