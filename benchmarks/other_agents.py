"""The mix of calls of a long coding session, as each of the other agents would log it."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from workloads import ROOT, TRUE_CLAIM, calls_of_a_session

Rows = Iterator[dict[str, Any]]
Calls = Iterator[tuple[str | None, str, str]]  # The path that a call edits or else None, its command, and its output.


def codex_stream(calls: Calls) -> Rows:
    yield {"type": "thread.started", "thread_id": "bench"}
    yield {"type": "turn.started"}
    for number, (path, command, output) in enumerate(calls):
        item: dict[str, Any] = {"type": "file_change", "changes": [{"path": path, "kind": "update"}]}
        if path is None:
            item = {"type": "command_execution", "command": command, "aggregated_output": output, "exit_code": 0}
        yield {"type": "item.completed", "item": {"id": f"item_{number}", "status": "completed", **item}}
    yield {"type": "item.completed", "item": {"id": "answer", "type": "agent_message", "text": TRUE_CLAIM}}
    yield {"type": "turn.completed"}


def codex_rollout(calls: Calls) -> Rows:
    def row(kind: str = "response_item", **payload: Any) -> dict[str, Any]:
        return {"timestamp": "2026-01-01T00:00:00Z", "type": kind, "payload": payload}

    yield row("session_meta", id="bench", cwd=ROOT, source="exec")
    yield row(type="message", role="user", content=[{"text": "Fix the crash."}])
    for number, (path, command, output) in enumerate(calls):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-a{number}\n+b{number}\n*** End Patch"
        name, arguments = ("apply_patch", {"input": patch}) if path else ("exec_command", {"cmd": command})
        yield row(type="function_call", call_id=f"c{number}", name=name, arguments=json.dumps(arguments))
        yield row(type="function_call_output", call_id=f"c{number}", output=f"Exit code: 0\nOutput:\n{output}")
    yield row(type="message", role="assistant", content=[{"text": TRUE_CLAIM}])


def gemini(calls: Calls) -> Rows:
    stamp = {"timestamp": "2026-01-01T00:00:00Z"}
    yield {"type": "init", "session_id": "bench", "model": "m", **stamp}
    for number, (path, command, output) in enumerate(calls):
        edit = {"file_path": path, "old_string": f"a{number}", "new_string": f"b{number}"}
        name, arguments = ("replace", edit) if path else ("run_shell_command", {"command": command})
        yield {"type": "tool_use", "tool_id": f"c{number}", "tool_name": name, "parameters": arguments, **stamp}
        yield {"type": "tool_result", "tool_id": f"c{number}", "status": "success", "output": output, **stamp}
    yield {"type": "message", "role": "assistant", "content": TRUE_CLAIM, **stamp}
    yield {"type": "result", "status": "success", **stamp}


def opencode(calls: Calls) -> Rows:
    def row(kind: str, **part: Any) -> dict[str, Any]:
        return {"type": kind, "sessionID": "bench", "part": part}

    for number, (path, command, output) in enumerate(calls):
        edit = {"filePath": path, "oldString": f"a{number}", "newString": f"b{number}"}
        name, arguments = ("edit", edit) if path else ("bash", {"command": command})
        state = {"status": "completed", "input": arguments, "output": output, "metadata": {"exit": 0}}
        yield row("step_start", id=f"s{number}")
        yield row("tool_use", id=f"p{number}", callID=f"c{number}", tool=name, state=state)
        yield row("step_finish", id=f"f{number}", reason="tool-calls")
    yield from (row("step_start"), row("text", text=TRUE_CLAIM), row("step_finish", reason="stop"))


WRITERS: tuple[Callable[[Calls], Rows], ...] = (codex_stream, codex_rollout, gemini, opencode)


def write_run(writer: Callable[[Calls], Rows], file: Path, calls: int, size_bytes: int) -> None:
    mix = (
        (arguments["file_path"] if name == "Edit" else None, arguments.get("command", "cat src/module_1.py"), output)
        for name, arguments, output in calls_of_a_session(calls, size_bytes // calls)
    )
    with file.open("w") as log:
        log.writelines(json.dumps(row) + "\n" for row in writer(mix))
