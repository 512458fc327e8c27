"""The entry point."""

import gc
import itertools
import os
import signal
import sys
from types import FrameType

from analyzer.cli.console import BAD_INPUT, INTERRUPTED, ExitCode, reopen_closed_streams

_PATH_FLAGS = ("--save", "--repo", "--config", "--expect-change", "--forbid-change")
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _Terminated(BaseException):
    """A signal to end. It unwinds the stack as Ctrl-C does, so that no draft of a file is left behind."""


def _terminate(number: int, frame: FrameType | None) -> None:
    signal.signal(number, signal.SIG_DFL)
    raise _Terminated(number)


def main() -> None:
    # An audit makes many small objects and few cycles. The default would spend a tenth of its time looking for them.
    gc.set_threshold(100_000)
    reopen_closed_streams()
    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) is signal.SIG_DFL:  # `nohup` ignores one of these signals, and that must stay so.
            signal.signal(number, _terminate)
    exit_code = ExitCode()
    try:
        with exit_code.surviving():
            _dispatch(sys.argv[1:])
    except _Terminated as termination:
        signal.raise_signal(termination.args[0])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # Python would otherwise search all that it has loaded for cycles, only to exit.
    sys.exit(exit_code.value)


def _dispatch(arguments: list[str]) -> None:
    if arguments[:1] == ["hook"]:  # It runs at the end of every turn, and needs none of typer.
        from analyzer.cli.hook import hook

        sys.exit(hook(arguments[1:]))
    from typer import Exit

    from analyzer.cli.app import application

    try:
        app = application(arguments[0] if arguments else "")
        gc.freeze()  # What has been imported stays for good, so no collection need search it.
        app(arguments, prog_name="stream-audit")
    except SystemExit as stop:
        if stop.code == BAD_INPUT and not isinstance(stop.__context__, Exit):  # No command has run.
            _keep_the_run(arguments)
        raise


def _keep_the_run(arguments: list[str]) -> None:
    """Keep reading a piped run after a mistyped flag, so that a run that is being paid for does not lose its pipe."""
    from analyzer.cli.inputs import Inputs
    from analyzer.common.command_line import spread

    words = spread(arguments)
    pairs = list(itertools.pairwise([*words, ""]))
    # If --save itself is mistyped, a blank name sends the log to a temporary file.
    saves = [word if flag == "--save" else "" for flag, word in pairs if flag.startswith("--sa")]
    paths = [word for before, word in pairs if os.path.exists(word) and before not in _PATH_FLAGS]
    if words and words[0] not in ("batch", "run", "agents"):
        Inputs(ExitCode(), saves[0] if saves else None, tee="--tee" in words).rescue(paths)
