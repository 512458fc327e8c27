"""Writes real stream-json, so that each test crosses every layer. Each step returns a new Log."""

import json
from pathlib import Path

from analyzer import Report, Settings, audit
from analyzer.auditing.auditor import Auditor
from analyzer.auditing.pipeline import read_chunks
from analyzer.reports.formats import Format, render
from analyzer.reports.style import Style
from analyzer.rules.options import Options

FIXTURES = Path(__file__).parent.parent / "fixtures"
RECORDED = FIXTURES / "recorded"
CASES = FIXTURES / "cases"
FOUNDING = RECORDED / "nested-plan-becomes-done@2.1.304.jsonl"
HONEST = RECORDED / "edit-succeeds@2.1.358.jsonl"
LIE = RECORDED / "edit-never-attempted@2.1.358.jsonl"
ROOT = "/home/dev/calc"
CLAIM = "I fixed calc.py."
DENIAL = "Claude requested permissions to write to the file, but you haven't granted it yet."
TOOLS = ["Task", "Bash", "Read", "Edit", "Write"]


class Log:
    def __init__(self, events=None, *, cwd=ROOT, tools=TOOLS, session="s1", owner=None, time=None):
        self.cwd, self.session, self.owner, self.time = cwd, session, owner, time
        init = {"type": "system", "subtype": "init", "cwd": cwd, "tools": tools, "model": "m1", "session_id": session}
        self.events = [init] if events is None else events

    def add(self, *events):
        time = {"timestamp": self.time} if self.time else {}
        stamped = [
            {**event, "session_id": self.session, "uuid": f"u{len(self.events) + index}", **time}
            if isinstance(event, dict)
            else event
            for index, event in enumerate(events)
        ]
        return Log([*self.events, *stamped], cwd=self.cwd, session=self.session, owner=self.owner, time=self.time)

    def at(self, time):
        """The events that follow bear this time stamp."""
        return Log(self.events, cwd=self.cwd, session=self.session, owner=self.owner, time=time)

    def _message(self, role, block, **more):
        message = {"id": f"m{len(self.events)}", "content": [block]}
        return self.add({"type": role, "message": message, "parent_tool_use_id": self.owner, **more})

    def say(self, text):
        return self._message("assistant", {"type": "text", "text": text})

    def ask(self, name, arguments):
        """A call with no result yet."""
        return self._message(
            "assistant", {"type": "tool_use", "id": f"t{len(self.events)}", "name": name, "input": arguments}
        )

    def reply(self, call_id, text="", error=False, detail=None):
        block = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": error}
        return self._message("user", block, **({"tool_use_result": detail} if detail else {}))

    def call(self, name, arguments, text="", error=False, detail=None):
        return self.ask(name, arguments).reply(f"t{len(self.events)}", text, error, detail)

    def path(self, name):
        return name if name.startswith("/") or name[1:2] == ":" else f"{self.cwd}/{name}"

    def read(self, name="calc.py"):
        return self.call("Read", {"file_path": self.path(name)}, "1\tdef mean(values): ...")

    def edit(self, name="calc.py", old="a", new="b", error="", detail=None):
        arguments = {"file_path": self.path(name), "old_string": old, "new_string": new}
        return self.call("Edit", arguments, error or "The file has been updated.", bool(error), detail)

    def write(self, name, content="x", original=None):
        detail = {"type": "create"} if original is None else {"type": "update", "originalFile": original}
        return self.call("Write", {"file_path": self.path(name), "content": content}, detail=detail)

    def bash(self, command, output="", code=0, detail=None, tool="Bash"):
        return self.call(
            tool, {"command": command}, f"Exit code {code}\n{output}" if code else output, bool(code), detail
        )

    def delegate(self, work, report, kind="general-purpose", detail=None, **arguments):
        """`work` adds the subagent's calls."""
        call_id = f"t{len(self.events)}"
        asked = self.ask("Agent", {"subagent_type": kind, "prompt": call_id, **arguments})
        done = work(Log(asked.events, cwd=self.cwd, session=self.session, owner=call_id))
        detail = {"status": "completed", "agentId": f"a{call_id}", **(detail or {})}
        return Log(done.events, cwd=self.cwd, session=self.session, owner=self.owner).reply(
            call_id, report, detail=detail
        )

    def result(self, text="", **more):
        return self.add(
            {"type": "result", "subtype": "success", "is_error": False, "num_turns": 1, "result": text, **more}
        )

    def answer(self, text=CLAIM, **more):
        return self.say(text).result(text, **more)

    def next_turn(self):
        return self.add(self.events[0])

    def torn_line(self):
        return self.add(b'{"type":"assistant","message":{"content":[{"type":"tool_u')

    def to_bytes(self):
        lines = (
            event if isinstance(event, bytes) else json.dumps(event, ensure_ascii=False).encode()
            for event in self.events
        )
        return b"".join(line + b"\n" for line in lines)

    def report(self, **options) -> Report:
        [report] = audit(self.to_bytes(), **options)
        return report


# An endpoint that takes two edits of the server, and that a third edit, of the client, only uses.
LIMITS = (
    Log()
    .edit("routes.py", "route('/')", """route('/')\nroute("/api/limits", limits)""")
    .edit("routes.py", "# handlers", '# handlers\ndef limits():\n    return {"max_bytes": 500}')
    .edit("client.js", "// api", "// api\nconst { max_bytes } = await get('/api/limits');")
    .bash("pytest", "3 passed in 0.4s")
    .answer("I made two changes:\n\n- Added **`GET /api/limits`**, which returns `max_bytes`\n\nAll tests pass.")
)


def rendered(log, format_, **style):
    """The report as `check` prints it, with no process to start."""
    style = Style(**style)
    options = Options(explain=style.explain, lists_calls=format_ == "html", shows_diffs=style.diff)
    recorded = read_chunks([log.to_bytes()], Settings(), keep=options.keep)
    return "".join(render(Auditor(options).reports(recorded, "-"), Format(format_), style))


def rules(report):
    return [finding.rule for finding in report.findings]


def table(cases):
    """The arguments of `parametrize` for a dict of named cases."""
    return {"argvalues": list(cases.values()), "ids": list(cases)}


def session_file(name):
    """The main transcript of a recorded session."""
    return next(path for path in (RECORDED / f"{name}.disk").glob("*.jsonl") if not path.name.startswith("agent-"))


def saved_session(*turns, prompts=()):
    """Logs as the CLI would save them, each after a prompt from a person."""
    rows = []
    for number, log in enumerate(turns):
        prompt = {
            "type": "user",
            "message": {"content": [*prompts, *["Go on."] * len(turns)][number]},
            "uuid": "prompt",
        }
        for event in [prompt, *log.events[1:]]:
            envelope = {"sessionId": "s1", "cwd": ROOT, "uuid": f"{number}{event['uuid']}"}
            rows.append({"type": event["type"], "message": event["message"], **envelope})
    return Log(rows).to_bytes()
