"""The typer application."""

import importlib
from collections import Counter
from typing import Annotated, Any

from typer import BadParameter, Context, Exit, Option, Typer
from typer.core import TyperCommand

from analyzer.common.version import __version__

# Each command, with its module and what its parser needs to know.
_COMMANDS: dict[str, tuple[str, dict[str, Any]]] = {
    "check": ("check", {}),
    "result": ("views", {}),
    "tree": ("views", {}),
    "calls": ("calls", {}),
    "batch": ("batch", {}),
    "run": ("run", {"allow_interspersed_args": False}),
    "agents": ("agents", {}),
}


class _Command(TyperCommand):
    """A command that refuses a second value for a flag that takes one. The parser would silently drop the first."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag, count in Counter(given).items():
            if count > 1 and not (flag.multiple or getattr(flag, "is_flag", False)):
                raise BadParameter("it takes one value, but was given more than once", ctx, flag)
        return super().parse_args(ctx, args)


class _AgentsCommand(_Command):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from analyzer.cli.claude_flags import as_own_flags

        return super().parse_args(ctx, as_own_flags(args))


def application(asked: str) -> Typer:
    """Build the application. If `asked` names a command, only that one is built, which makes start-up faster."""
    app = Typer(
        name="stream-audit",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Exit codes: 0 passed; 1 a run was unbacked, failed or incomplete, or broke a condition that you set; "
        "2 bad usage or input; 3 internal error.",
    )
    app.callback()(_options)
    for name in [asked] if asked in _COMMANDS else _COMMANDS:
        module, parsing = _COMMANDS[name]
        command = getattr(importlib.import_module(f"analyzer.cli.{module}"), name)
        app.command(cls=_AgentsCommand if name == "agents" else _Command, context_settings=parsing)(command)
    app.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True}, add_help_option=False)(
        hook
    )
    return app


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"stream-audit {__version__}")
        raise Exit


def _options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Check what an unattended coding agent claims against what its log shows.

    \b
    claude -p "fix calc.py" --output-format stream-json --verbose | stream-audit check
    """


def hook(context: Context) -> None:
    """Send an agent back after a false claim, as a Stop hook."""
    from analyzer.cli.hook import hook as run_hook

    raise Exit(run_hook(context.args))
