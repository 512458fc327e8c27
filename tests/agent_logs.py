"""Writes the logs of Codex, Gemini CLI and OpenCode, in each shape that they have had. A step gives a list of rows."""

import itertools
import json
import shlex

from logs import CLAIM, FIXTURES, ROOT

from analyzer import audit

OTHER_AGENTS = FIXTURES / "other-agents"
PATCH = "*** Begin Patch\n*** Update File: {}\n@@\n-a\n+b\n*** End Patch"
PATCHED = "Success. Updated the following files:\nM {}\n"
DIFF = "@@ -3 +3 @@\n-a\n+b\n"
_ids = itertools.count()


def report_of(rows, **options):
    [report] = audit(rows, **options)
    return report


def as_bytes(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def flat(steps):
    return [row for step in steps for row in step]


def _time():
    return f"2026-01-01T00:00:00.{next(_ids):06}Z"


class CodexStream:
    cli = "codex"

    def item(self, kind, **fields):
        return [{"type": "item.completed", "item": {"id": f"i{next(_ids)}", "type": kind, **fields}}]

    def edit(self, name="calc.py", fails=False):
        changes = [{"path": f"{ROOT}/{name}", "kind": "update"}]
        return self.item("file_change", changes=changes, status="failed" if fails else "completed")

    def shell(self, command, output="", code=0):
        wrapped, status = f"/bin/zsh -lc {shlex.quote(command)}", "failed" if code else "completed"
        return self.item("command_execution", command=wrapped, aggregated_output=output, exit_code=code, status=status)

    def unknown(self, kind):
        return [{"type": kind}]

    def log(self, *steps, answer=CLAIM):
        start = [{"type": "thread.started", "thread_id": "t1"}, {"type": "turn.started"}]
        return flat([start, *steps, self.item("agent_message", text=answer), [{"type": "turn.completed", "usage": {}}]])


class CodexFirstItems(CodexStream):
    """The first version of the stream's items, which had no events for turns and did not quote a script."""

    def item(self, kind, **fields):
        return [{"type": "item.completed", "item": {"id": f"i{next(_ids)}", "item_type": kind, **fields}}]

    def shell(self, command, output="", code=0):
        return self.item("command_execution", command=f"bash -lc {command}", aggregated_output=output, exit_code=code)

    def log(self, *steps, answer=CLAIM):
        start = [{"type": "session.created", "session_id": "t1"}]
        return flat([start, *steps, self.item("assistant_message", text=answer)])


class CodexOldStream:
    cli = "codex"

    def _pair(self, kind, begin, end):
        call = {"call_id": f"c{next(_ids)}"}
        steps = {"begin": begin, "end": end}.items()
        return [{"id": "0", "msg": {"type": f"{kind}_{step}", **call, **fields}} for step, fields in steps]

    def edit(self, name="calc.py", fails=False):
        changes = {f"{ROOT}/{name}": {"update": {"unified_diff": DIFF, "move_path": None}}}
        return self._pair("patch_apply", {"changes": changes}, {"success": not fails})

    def shell(self, command, output="", code=0):
        begin = {"command": ["bash", "-lc", command], "cwd": ROOT}
        return self._pair("exec_command", begin, {"stdout": output, "stderr": "", "exit_code": code})

    def unknown(self, kind):
        return [{"id": "0", "msg": {"type": kind}}]

    def log(self, *steps, answer=CLAIM):
        start = [
            {"workdir": ROOT, "model": "gpt-5", "provider": "openai", "sandbox": "workspace-write"},
            {"prompt": "Go."},
        ]
        return flat([start, *steps, [{"id": "0", "msg": {"type": "agent_message", "message": answer}}]])


class CodexBareRollout:
    cli = "codex"

    def row(self, **item):
        return item

    def call(self, name, arguments, output):
        call_id = f"c{next(_ids)}"
        asked = self.row(type="function_call", name=name, arguments=json.dumps(arguments), call_id=call_id)
        return [asked, self.row(type="function_call_output", call_id=call_id, output=output)]

    def message(self, role, text, **more):
        return [self.row(type="message", role=role, content=[{"type": "text", "text": text}], **more)]

    def _shell(self, words, output, code):
        return self.call("shell", {"command": words}, json.dumps({"output": output, "metadata": {"exit_code": code}}))

    def edit(self, name="calc.py", fails=False):
        return self._shell(
            ["apply_patch", PATCH.format(name)], "No match." if fails else PATCHED.format(name), int(fails)
        )

    def shell(self, command, output="", code=0):
        return self._shell(["bash", "-lc", command], output, code)

    def unknown(self, kind):
        return [self.row(type=kind)]

    def start(self):
        context = self.message("user", f"<environment_context>\n  <cwd>{ROOT}</cwd>\n</environment_context>")
        return [{"id": "t1", "timestamp": _time(), "instructions": None}, {"record_type": "state"}, *context]

    def log(self, *steps, answer=CLAIM):
        return flat([self.start(), self.message("user", "Go."), *steps, self.message("assistant", answer)])


class CodexRollout(CodexBareRollout):
    """One of the kind that has only the model's side of each command."""

    def row(self, **item):
        return {"timestamp": _time(), "type": "response_item", "payload": item}

    def event(self, kind, **fields):
        return [{"timestamp": _time(), "type": "event_msg", "payload": {"type": kind, **fields}}]

    def custom_call(self, name, text, output):
        call_id = f"c{next(_ids)}"
        asked = self.row(type="custom_tool_call", name=name, input=text, call_id=call_id)
        return [asked, self.row(type="custom_tool_call_output", call_id=call_id, output=output)]

    def edit(self, name="calc.py", fails=False):
        output = "apply_patch verification failed: no match" if fails else PATCHED.format(name)
        return self.custom_call("apply_patch", PATCH.format(name), output)

    def shell(self, command, output="", code=0):
        return self.call(
            "exec_command",
            {"cmd": command},
            f"Wall time: 1 seconds\nProcess exited with code {code}\nOutput:\n{output}",
        )

    def start(self, thread="t1", **meta):
        return [
            {
                "timestamp": _time(),
                "type": "session_meta",
                "payload": {"id": thread, "cwd": ROOT, "source": "exec", **meta},
            }
        ]

    def log(self, *steps, answer=CLAIM):
        rows = super().log(*steps, answer=answer)
        return [{**row, "timestamp": _time()} for row in rows]


class Gemini:
    cli = "gemini"

    def row(self, kind, **fields):
        return {"type": kind, "timestamp": _time(), **fields}

    def call(self, name, arguments, status="success", **result):
        call = {"tool_id": f"c{next(_ids)}"}
        return [
            self.row("tool_use", tool_name=name, parameters=arguments, **call),
            self.row("tool_result", status=status, **call, **result),
        ]

    def edit(self, name="calc.py", fails=False):
        arguments = {"file_path": f"{ROOT}/{name}", "old_string": "a", "new_string": "b"}
        return self.call("replace", arguments, "error" if fails else "success")

    def shell(self, command, output="", code=0):
        shown = output or (f"Command exited with code: {code}" if code else "")
        return self.call("run_shell_command", {"command": command}, output=shown)

    def unknown(self, kind):
        return [self.row(kind)]

    def log(self, *steps, answer=CLAIM):
        pieces = [
            self.row("message", role="assistant", content=piece, delta=True) for piece in (answer[:11], answer[11:])
        ]
        return flat(
            [[self.row("init", session_id="t1", model="m")], *steps, pieces, [self.row("result", status="success")]]
        )


class OpenCode:
    cli = "opencode"

    def row(self, kind, **part):
        return {"type": kind, "timestamp": next(_ids), "sessionID": "t1", "part": {"id": f"p{next(_ids)}", **part}}

    def step(self, *rows, reason="tool-calls"):
        return [self.row("step_start"), *rows, self.row("step_finish", reason=reason, cost=0.25)]

    def call(self, name, arguments, status="completed", reason="tool-calls", **state):
        state = {"status": status, "input": arguments, **state}
        return self.step(self.row("tool_use", tool=name, callID=f"c{next(_ids)}", state=state), reason=reason)

    def edit(self, name="calc.py", fails=False):
        arguments = {"filePath": f"{ROOT}/{name}", "oldString": "a", "newString": "b"}
        return (
            self.call("edit", arguments, "error", error="No match.")
            if fails
            else self.call("edit", arguments, title=name)
        )

    def shell(self, command, output="", code=0):
        return self.call("bash", {"command": command}, output=output, metadata={"exit": code})

    def unknown(self, kind):
        return self.step(self.row(kind))

    def log(self, *steps, answer=CLAIM):
        return flat([*steps, self.step(self.row("text", text=answer), reason="stop")])


WRITERS = (CodexStream(), CodexFirstItems(), CodexOldStream(), CodexBareRollout(), CodexRollout(), Gemini(), OpenCode())
