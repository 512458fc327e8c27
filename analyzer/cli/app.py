"""The typer application."""

from typing import Annotated

from typer import Exit, Option, Typer

from analyzer.cli import check
from analyzer.version import __version__

app = Typer(
    name="stream-audit",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit codes: 0 passed; 1 unbacked, failed or incomplete; 2 bad usage or input; 3 internal error.",
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"stream-audit {__version__}")
        raise Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """Check what an unattended Claude Code run claims against what its log shows.

    \b
    claude -p "fix calc.py" --output-format stream-json --verbose | stream-audit check
    """


app.command()(check.check)
app.command()(check.result)
app.command()(check.tree)
