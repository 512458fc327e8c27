"""Standard output and standard error, and the exit code that the command has earned so far."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from analyzer.common.errors import AuditError
from analyzer.common.paths import printable
from analyzer.masking import mask
from analyzer.masking.excerpts import excerpt
from analyzer.reports.safe import line
from analyzer.reports.style import Style

GATE_FAILED, BAD_INPUT, INTERNAL_ERROR, INTERRUPTED = 1, 2, 3, 130


def reopen_closed_streams() -> None:
    """Give a closed standard output or standard error something to write to.

    Otherwise messages could end up in the report, a lost report would go unnoticed, and a saved log could take over the
    closed descriptor and receive either.
    """
    if sys.stdout is None:
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115 (every write to it fails)
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def terminal_style() -> Style:
    import shutil

    return Style(wants_colour(sys.stdout), width=shutil.get_terminal_size().columns)


def write(pieces: Iterable[str], stream: TextIO | None = None, *, for_people: bool = False) -> None:
    """Write text. It is UTF-8 for a program.

    For people it has the terminal's encoding, with escapes for the characters that this lacks.
    """
    stream, failure = stream or sys.stdout, None
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=stream.encoding if for_people else "utf-8", errors="backslashreplace")
    for piece in pieces:
        try:
            stream.write(piece)
            stream.flush()
        except OSError as error:  # The audit goes on, so that the exit code is still right.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            failure = error
    if failure and not isinstance(failure, BrokenPipeError):  # A broken pipe is no error: `| head` has seen enough.
        raise AuditError(f"the report cannot be written: {failure.strerror}", "send it elsewhere") from failure


def say(level: str, message: str, cure: str = "") -> None:
    with suppress(OSError):
        print(f"{level}: {line(mask(message))}" + (f"\n  cure  {line(mask(cure))}" if cure else ""), file=sys.stderr)


class ExitCode:
    """The command's exit code, which is the highest that any part of its work has reached."""

    def __init__(self) -> None:
        self.value = 0

    def reach(self, code: int) -> None:
        self.value = max(self.value, code)

    @contextmanager
    def surviving(self, source: str = "") -> Iterator[None]:
        """Report any error in the block and note its exit code, so that the command can go on."""
        about = f"{'standard input' if source == '-' else printable(source)}: " if source else ""
        try:
            yield
        except AuditError as error:
            say("error", about + error.message, error.cure)
            self.reach(BAD_INPUT)
        except MemoryError:
            say("error", f"{about}the memory ran out", "give the audit more memory, or split the log")
            self.reach(BAD_INPUT)
        except Exception as error:
            if os.environ.get("STREAM_AUDIT_DEBUG"):
                raise
            cure = "this is a bug in stream-audit; set STREAM_AUDIT_DEBUG=1 to get a traceback for the bug report"
            say("internal error", f"{about}{type(error).__name__}: {excerpt(str(error))}", cure)
            self.reach(INTERNAL_ERROR)
