"""The calls that the model made in a rollout, and the text that it got back.

Where no event says how a call ended, which is the rule in older rollouts, that text is all there is.
"""

from collections.abc import Iterator
from contextlib import suppress

import orjson

from analyzer.common.lazy import Pattern
from analyzer.common.long_text import both_ends
from analyzer.logs.fields import Json, mapping, string, text_of
from analyzer.sources.calls import CallStatus, Command, Edit
from analyzer.sources.codex.commands import ended, read_output
from analyzer.sources.codex.scripts import Script
from analyzer.sources.codex.thread import Thread
from analyzer.sources.codex.tools import SPAWN, TYPING, tool_use
from analyzer.sources.events import Event, ToolResult, ToolUse

_SCRIPT_TOOL = "exec"
_DENIED = Pattern(r"(?i)\brejected\b|approval (?:request|policy)|blocked by policy|user denied")
_FAILED = Pattern(r"(?i)(?:\w+ )?(?:verification )?(?:failed|error|aborted|err:)|execution error|tool call error")
_NEVER_STARTED = {"unsupported ": CallStatus.DISABLED, "failed to parse function arguments": CallStatus.CANCELLED}
_KEPT_CHARS = 100_000  # Of each end of the output of a process that is read piece by piece.


class Outputs:
    def __init__(self, thread: Thread) -> None:
        self.logs_every_command = False  # Otherwise a command that a script runs leaves no event.
        self._thread, self._calls = thread, thread.calls
        self._processes: dict[str, tuple[str, str]] = {}  # By id: the call that started it, and its output so far.
        self._scripts: dict[str, tuple[Script, int]] = {}  # With the number of patches before each.

    def on_call(self, line: int, item: Json) -> Iterator[Event]:
        call_id = string(item.get("call_id") or item.get("id")) or f"line-{line}"
        if self._thread.owner and self._calls.is_settled(call_id):  # A forked agent's file repeats its parent's.
            return
        self._thread.move_on()
        name, namespace = string(item.get("name")) or "local_shell", string(item.get("namespace")) or ""
        if namespace.startswith("mcp__"):
            name = f"{namespace.removesuffix('__')}__{name}"
        if name == _SCRIPT_TOOL and (code := string(item.get("input"))) is not None:
            self._scripts[call_id] = Script(line, self._thread.owner, call_id, code), self._thread.patches
            return
        arguments = mapping(item.get("action")) or parsed(item.get("arguments")) or {"input": item.get("input")}
        yield self._calls.ask(tool_use(line, self._thread.owner, call_id, name, arguments))

    def on_output(self, line: int, item: Json) -> Iterator[Event]:
        call_id, output = string(item.get("call_id")) or "", item.get("output")
        text = text_of(output) or text_of(mapping(output).get("content"))
        if call_id in self._scripts:
            yield from self._end_script(line, call_id, text)
        elif use := self._calls.waiting.get(call_id):
            yield from self._answer(line, use, text)
        elif not self._calls.is_settled(call_id):
            yield ToolResult(line, self._thread.owner, None, CallStatus.UNANSWERED)

    def end_turn(self, line: int) -> Iterator[Event]:
        """Close the calls that are still running. The answer cannot rest on anything that they print later."""
        for call_id in list(self._scripts):
            yield from self._end_script(line, call_id, None)
        for call_id, output in self._processes.values():
            if call_id in self._calls.waiting:
                yield self._calls.settle(call_id).result(line, CallStatus.SUCCEEDED, output)
        self._processes.clear()

    def _end_script(self, line: int, call_id: str, text: str | None) -> Iterator[Event]:
        script, patches_before = self._scripts.pop(call_id)
        has_patch_event = self._thread.patches > patches_before
        yield from script.unlogged_calls(line, text, self.logs_every_command, has_patch_event=has_patch_event)

    def _answer(self, line: int, use: ToolUse, text: str) -> Iterator[Event]:
        code, process_id, output = read_output(text)
        if process_id and isinstance(use.action, Command):
            self._processes[process_id] = use.id, output
            return
        self._calls.settle(use.id)
        if use.name == SPAWN:
            reply, subagents = parsed(text), self._calls.subagents
            yield from (
                subagents.spawned(line, use, string(reply.get("agent_id")), text)
                if reply
                else subagents.refused(line, use, text)
            )
        elif use.name == TYPING:
            yield use.result(line, CallStatus.SUCCEEDED, output)
            yield from self._on_more_output(line, str(use.input.get("session_id")), code, output)
        else:
            yield _result(line, use, code, output)
            if use.name in ("wait", "wait_agent"):
                yield from self._calls.subagents.on_states(line, mapping(parsed(text).get("status")))

    def _on_more_output(self, line: int, process_id: str, code: int | None, more: str) -> Iterator[Event]:
        call_id, output = self._processes.pop(process_id, ("", ""))
        if call_id not in self._calls.waiting:
            return
        output += more
        if code is not None:
            yield _result(line, self._calls.settle(call_id), code, output)
        else:
            self._processes[process_id] = call_id, both_ends(output, _KEPT_CHARS)


def parsed(text: object) -> Json:
    """An object that a row holds as text."""
    with suppress(orjson.JSONDecodeError):
        return mapping(orjson.loads(text) if type(text) is str else text)
    return {}


def _result(line: int, use: ToolUse, code: int | None, output: str) -> ToolResult:
    status = _status_from_words(output) if code is None else CallStatus.FAILED if code else CallStatus.SUCCEEDED
    action = use.action
    if isinstance(action, Command):
        action = ended(action, code, output)
        if code is None and status is CallStatus.SUCCEEDED:
            action = action._replace(succeeded=True, hides_exit_code=True)
    elif isinstance(action, Edit) and code is None and status is CallStatus.SUCCEEDED and "Success" not in output:
        action = Edit(())  # These words are new to us, so the patch may or may not have been applied.
    return use.result(line, status, output, action)


def _status_from_words(output: str) -> CallStatus:
    """Return the status of a call with no exit code. Its text is usually Codex's own, and says why it did not run."""
    opening = output[:300].partition("\n")[0]
    for words, status in _NEVER_STARTED.items():
        if opening.startswith(words):
            return status
    is_error = _FAILED.match(opening) is not None
    if _DENIED.search(opening) and (is_error or len(output) < 300) and not opening.startswith(("{", "[")):
        return CallStatus.DENIED
    return CallStatus.FAILED if is_error else CallStatus.SUCCEEDED
