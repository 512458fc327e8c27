"""The entry point."""

import gc
import itertools
import os
import sys

from analyzer.cli.console import BAD_INPUT, INTERRUPTED, Outcome

_PATH_FLAGS = ("--save", "--repo", "--config", "--expect-change")


def main() -> None:
    # An audit makes many small objects and few cycles. The default would spend a tenth of its time looking for them.
    gc.set_threshold(100_000)
    outcome = Outcome()
    try:
        with outcome.surviving():
            _dispatch(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    sys.exit(outcome.code)


def _dispatch(arguments: list[str]) -> None:
    if arguments[:1] == ["hook"]:  # It runs at the end of every turn, and needs none of typer.
        from analyzer.cli.hook import hook

        sys.exit(hook(arguments[1:]))
    from typer import Exit

    from analyzer.cli.app import app

    try:
        app(arguments, prog_name="stream-audit")
    except SystemExit as stop:
        if stop.code == BAD_INPUT and not isinstance(stop.__context__, Exit):  # No command has run.
            _keep_the_run(arguments)
        raise


def _keep_the_run(arguments: list[str]) -> None:
    """A mistyped flag must not break the pipe of a run that is being paid for."""
    from analyzer.cli.inputs import drain_stdin
    from analyzer.cli.words import spread

    words = spread(arguments)
    pairs = list(itertools.pairwise(words))
    has_path = any(os.path.exists(word) and before not in _PATH_FLAGS for before, word in pairs)
    if words and words[0] not in ("batch", "run", "agents") and not has_path:
        drain_stdin(next((word for before, word in pairs if before == "--save"), None))
