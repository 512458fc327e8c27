"""The `hook` command. It runs at the end of every turn, so it loads a parser only if it is given flags."""

import json
import sys

from analyzer.cli import console
from analyzer.common.errors import AuditError
from analyzer.masking import mask


def hook(arguments: list[str]) -> int:
    """Run the hook, and return the exit code.

    That is 1 for the hook's own errors, which the CLI shows without blocking the agent, and otherwise 0.
    """
    exit_code = console.ExitCode()
    with exit_code.surviving():
        if arguments:
            _with_flags(arguments)
        else:
            _decide(None)
    return min(exit_code.value, 1)


def _with_flags(arguments: list[str]) -> None:
    from analyzer.cli.hook_setup import claude_settings, parse_flags

    flags = parse_flags(arguments)
    if flags.print_config:
        console.write([json.dumps(claude_settings(flags.config), indent=2) + "\n"])
    else:
        _decide(flags.config)


def _decide(config: str | None) -> None:
    from analyzer.common.settings import load_settings
    from analyzer.hook.decision import objection
    from analyzer.logs.records import parse_whole

    cure = "this command is meant to be called by Claude Code; to set that up, run stream-audit hook --print-config"
    text = "" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    if not isinstance(event := parse_whole(text.strip(), 1), dict):
        raise AuditError("standard input holds no hook event", cure)
    try:
        reason = objection(event, load_settings(config))
    except OSError as error:
        raise AuditError(f"the transcript cannot be read: {error.strerror}", "keep session persistence on") from error
    if reason:
        console.write([json.dumps({"decision": "block", "reason": mask(reason)}) + "\n"])
