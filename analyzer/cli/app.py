"""The typer application."""

from typing import Annotated

from typer import Context, Exit, Option, Typer

from analyzer.cli import agents, batch, check, run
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
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Check what an unattended Claude Code run claims against what its log shows.

    \b
    claude -p "fix calc.py" --output-format stream-json --verbose | stream-audit check
    """


def hook(context: Context) -> None:
    """Act as a Stop or SubagentStop hook: block once on an unbacked claim."""
    from analyzer.cli.hook import hook as run_hook

    raise Exit(run_hook(context.args))


app.command()(check.check)
app.command()(check.result)
app.command()(check.tree)
app.command()(batch.batch)
app.command(context_settings={"allow_interspersed_args": False})(run.run)
app.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True}, add_help_option=False)(hook)
app.command()(agents.agents)
