"""`hook`. It is parsed apart from the other commands, since exit 2 would tell the CLI to block."""

import argparse
import json
import os
import shlex
import shutil
import sys
from typing import NoReturn

from analyzer.cli import console
from analyzer.errors import AuditError

_TIMEOUT_SECONDS = 30


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise AuditError(message, "see stream-audit hook --help")


def hook(arguments: list[str]) -> int:
    """Exit 0, or 1 for an error of its own, which the CLI shows and does not block on."""
    exit_code = console.ExitCode()
    with exit_code.surviving():
        parser = _Parser(
            "stream-audit hook", description="A Stop and SubagentStop hook: blocks once on an unbacked claim."
        )
        parser.add_argument("--print-config", action="store_true", help="print the Claude Code settings to paste")
        parser.add_argument(
            "--config", metavar="FILE", help="a TOML file of settings; default: the nearest pyproject.toml"
        )
        flags = parser.parse_args(arguments)
        if flags.print_config:
            console.write([json.dumps(_claude_settings(flags.config), indent=2) + "\n"])
        else:
            _decide(flags.config)
    return min(exit_code.value, 1)


def _decide(config: str | None) -> None:
    from analyzer.hook.decision import objection
    from analyzer.settings import load_settings
    from analyzer.stream.records import parse_whole

    cure = "Claude Code calls this command; set that up with stream-audit hook --print-config"
    text = "" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    if not isinstance(event := parse_whole(text.strip(), 1), dict):
        raise AuditError("standard input holds no hook event", cure)
    try:
        reason = objection(event, load_settings(config))
    except OSError as error:
        raise AuditError(f"the transcript cannot be read: {error.strerror}", "keep session persistence on") from error
    if reason:
        console.write([json.dumps({"decision": "block", "reason": reason}) + "\n"])


def _claude_settings(config: str | None) -> dict[str, object]:
    """A hook runs outside any virtual environment, so one that holds the command is named in full."""
    installed = (
        shutil.which("stream-audit", path=os.path.dirname(sys.executable)) if sys.prefix != sys.base_prefix else None
    )
    command = shlex.join(
        [installed or "stream-audit", "hook", *(["--config", os.path.abspath(config)] if config else [])]
    )
    entry = [{"hooks": [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]}]
    return {"hooks": {"Stop": entry, "SubagentStop": entry}}
