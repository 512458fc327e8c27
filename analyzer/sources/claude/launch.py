"""Makes `claude` write the stream, also behind a wrapper such as `timeout`, `env` or `npx`."""

import itertools
import os
import re
import shutil
import subprocess

from analyzer.common.command_line import spread
from analyzer.common.errors import AuditError
from analyzer.sources.claude.traits import RECORD_COMMAND

_FORWARDING = "--forward-subagent-text"
_HELP_SECONDS = 20
_CLAUDE = re.compile(r"(?:.*[/\\])?claude(?:\.\w+)?|@anthropic-ai/claude-code(?:@.*)?")
_IN_A_SCRIPT = re.compile(r"(?:^|[\s;&|(])claude (?:.* )?(?:-p|--print)\b", re.DOTALL)
_FORMAT_IN_A_SCRIPT = re.compile(r"""--output-format[ =]["']?([\w$-]+)""")
# These do nothing but start the program, so they may be started twice: once to ask for its help.
_PLAIN_WRAPPERS = frozenset("timeout gtimeout env nice nohup stdbuf time caffeinate npx bunx pnpm".split())


def with_stream_flags(command: list[str]) -> list[str]:
    """Add the flags directly after the program. At the end, a list such as `--tools a b` or a `--` would take them."""
    if (at := _place_of_claude(command)) is None:
        _refuse_a_script_without_them(command)
        return command
    starter, rest = command[: at + 1], command[at + 1 :]
    words = spread(rest[: rest.index("--")] if "--" in rest else rest)
    added = []
    formats = [value for flag, value in itertools.pairwise(words) if flag == "--output-format"]
    if not formats:
        added += ["--output-format", "stream-json"]
    elif formats[-1] == "text":
        raise _text_is_no_log()
    elif formats[-1] != "stream-json":
        return command
    if "--verbose" not in words:
        added.append("--verbose")
    may_ask = not at or os.path.basename(command[0]) in _PLAIN_WRAPPERS
    if _FORWARDING not in words and may_ask and _FORWARDING in _help_of(starter):
        added.append(_FORWARDING)
    return [*starter, *added, *rest]


def _text_is_no_log() -> AuditError:
    return AuditError("with --output-format text, claude prints no events to audit", "leave that flag out")


def _place_of_claude(command: list[str]) -> int | None:
    """Return the index of `claude` in a command.

    Behind a wrapper it is the last such word before `-p`, because an earlier one may be a user's name.
    """
    places = [at for at, word in enumerate(command) if _CLAUDE.fullmatch(word) and "=" not in word]
    if not places or not places[0]:
        return places[0] if places else None
    printing = next((at for at, word in enumerate(command) if at > places[0] and word in ("-p", "--print")), None)
    return printing and max(at for at in places if at < printing)


def _refuse_a_script_without_them(command: list[str]) -> None:
    if os.path.basename(command[0]) in ("sh", "bash", "zsh", "dash"):
        for script in filter(_IN_A_SCRIPT.search, command[1:]):
            if _FORMAT_IN_A_SCRIPT.findall(script) == ["text"]:
                raise _text_is_no_log()
            if "--output-format" not in script and "$" not in script:
                raise AuditError(
                    "no flag can be added to a `claude` inside a shell's script", f"record with {RECORD_COMMAND}"
                )


def _help_of(starter: list[str]) -> str:
    try:
        done = subprocess.run(
            [shutil.which(starter[0]) or starter[0], *starter[1:], "--help"],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=_HELP_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")
