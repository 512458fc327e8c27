"""Parses the flags of `hook`, and builds the Claude Code settings that start it.

It does not use typer, which exits with 2 on a wrong flag. To Claude Code, that exit code means "block".
"""

import argparse
import os
import shlex
import shutil
import sys
from typing import NoReturn

from analyzer.common.errors import AuditError

_TIMEOUT_SECONDS = 30


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise AuditError(message, "see stream-audit hook --help")


def parse_flags(arguments: list[str]) -> argparse.Namespace:
    parser = _Parser(
        "stream-audit hook",
        description="Claude Code calls this as a Stop or SubagentStop hook. "
        "If the answer has an unbacked claim, it sends the agent back to work once.",
    )
    parser.add_argument("--print-config", action="store_true", help="print the Claude Code settings to paste")
    parser.add_argument(
        "--config", metavar="FILE", help="read settings from this TOML file; default: the nearest pyproject.toml"
    )
    return parser.parse_args(arguments)


def claude_settings(config: str | None) -> dict[str, object]:
    """Return the settings that install the hook.

    A hook runs outside any virtual environment, so a command that is installed in one is named by its full path.
    """
    installed = (
        shutil.which("stream-audit", path=os.path.dirname(sys.executable)) if sys.prefix != sys.base_prefix else None
    )
    command = shlex.join(
        [installed or "stream-audit", "hook", *(["--config", os.path.abspath(config)] if config else [])]
    )
    entry = [{"hooks": [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]}]
    return {"hooks": {"Stop": entry, "SubagentStop": entry}}
