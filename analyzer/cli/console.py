"""Standard output and standard error, and the exit code that the command has earned so far."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from analyzer.errors import AuditError
from analyzer.excerpts import excerpt
from analyzer.paths import printable
from analyzer.reports.safe import line

GATE_FAILED, BAD_INPUT, INTERNAL_ERROR, INTERRUPTED = 1, 2, 3, 130


def is_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def wants_colour() -> bool:
    return is_terminal() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def write(pieces: Iterable[str], *, for_people: bool = False) -> None:
    """Formats for programs are UTF-8. People get their terminal's encoding, with escapes for what it lacks."""
    if sys.stdout is None:
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=sys.stdout.encoding if for_people else "utf-8", errors="backslashreplace")
    for piece in pieces:
        try:
            sys.stdout.write(piece)
            sys.stdout.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            # When `| head` has seen enough, the audit goes on, so that the exit code is true.
            if not isinstance(error, BrokenPipeError):
                raise AuditError(f"the report cannot be written: {error.strerror}", "send it elsewhere") from error


def say(level: str, message: str, cure: str = "") -> None:
    print(f"{level}: {line(message)}" + (f"\n  cure  {line(cure)}" if cure else ""), file=sys.stderr)


class Outcome:
    """The highest exit code wins."""

    def __init__(self) -> None:
        self.code = 0

    def reach(self, code: int) -> None:
        self.code = max(self.code, code)

    @contextmanager
    def surviving(self, source: str = "") -> Iterator[None]:
        """Report an error, and go on."""
        about = f"{'standard input' if source == '-' else printable(source)}: " if source else ""
        try:
            yield
        except AuditError as error:
            say("error", about + error.message, error.cure)
            self.reach(BAD_INPUT)
        except Exception as error:
            if os.environ.get("STREAM_AUDIT_DEBUG"):
                raise
            cure = "this is a fault in stream-audit; STREAM_AUDIT_DEBUG=1 shows the traceback to report"
            say("internal error", f"{about}{type(error).__name__}: {excerpt(str(error))}", cure)
            self.reach(INTERNAL_ERROR)
