"""Newer models call their tools from JavaScript, which Codex runs as one call.

What a script does is normally logged as events of its own. This module supplies the calls that are not: a patch that
did not match, and every command in a rollout of the older kind. The script is only searched, and never run.
"""

import json
from collections.abc import Iterator
from typing import NamedTuple

from analyzer.common.lazy import Pattern
from analyzer.sources.calls import CallStatus, Command
from analyzer.sources.codex.commands import ended, read_output
from analyzer.sources.codex.tools import PATCH, SHELL, tool_use
from analyzer.sources.events import Event, Owner, Unseen

_COMMAND_CALL = Pattern(r"\btools\.(?:exec_command|shell_command|shell)\b")
_STRING = r"""("(?:[^"\\\n]++|\\.)*+")\s*[,}]"""
_COMMAND = Pattern(r"""\b(?:cmd|command)"?\s*:\s*""" + _STRING)
_DIRECTORY = Pattern(r"""\bworkdir"?\s*:\s*""" + _STRING)
_TYPING = Pattern(r"""\bchars"?\s*:\s*+(?!""|''|"\\u0003")""")
_UNREAD = "a script whose commands the log does not show"


class Script(NamedTuple):
    line: int
    owner: Owner
    call_id: str
    code: str

    def unlogged_calls(
        self, line: int, text: str | None, logs_every_command: bool, *, has_patch_event: bool
    ) -> Iterator[Event]:
        """`text` is what the script gave back, or None if it gave nothing."""
        has_ended = text is not None and text.startswith(("Script completed", "Script failed"))
        output = (text or "").partition("\nOutput:\n")[2].strip("\n")
        if f"tools.{PATCH}" in self.code and not has_patch_event:
            patch = self.code.replace("\\n", "\n")
            use = tool_use(self.line, self.owner, self.call_id, PATCH, {"input": patch})
            if has_ended and (logs_every_command or "verification failed" in output):
                yield from (use, use.result(line, CallStatus.FAILED, output or "the patch was not applied"))
            elif not logs_every_command:
                yield use  # With no result, it may have been applied.
        if not logs_every_command:
            yield from self._commands(line, output, has_ended=text is not None and text.startswith("Script completed"))

    def _commands(self, line: int, output: str, *, has_ended: bool) -> Iterator[Event]:
        calls = len(_COMMAND_CALL.findall(self.code))
        commands = _strings(_COMMAND, self.code) if calls else []
        directories = set(_strings(_DIRECTORY, self.code)) if calls else set()
        if len(commands) != calls or len(directories) > 1 or _TYPING.search(self.code):
            yield Unseen(self.line, _UNREAD)
        elif commands:
            arguments = {"cmd": "\n".join(commands), "workdir": next(iter(directories), None)}
            use = tool_use(self.line, self.owner, self.call_id, SHELL, arguments)
            code, _, output = read_output(output) if calls == 1 else (None, None, output)
            yield use
            if isinstance(action := use.action, Command):
                action = ended(action, code, output)
                # The script shows only what it chooses to, and a command may still run when the script ends.
                action = (
                    action._replace(succeeded=True, hides_exit_code=True)
                    if code is None and has_ended and output
                    else action
                )
                yield use.result(line, CallStatus.FAILED if code else CallStatus.SUCCEEDED, output, action)


def _strings(pattern: Pattern, code: str) -> list[str]:
    try:
        return [json.loads(literal).encode(errors="replace").decode() for literal in pattern.findall(code)]
    except ValueError:  # It has an escape that JSON lacks.
        return []
