"""The shell of one run: its working directory, and the commands whose ending comes later."""

import re

from analyzer import paths
from analyzer.evidence.check_output import TAIL_CHARS
from analyzer.evidence.effects import Attempt, Doubt, Effect, Fact, Outcome, Reach, Survey, Write
from analyzer.evidence.shell.arguments import LABEL_CHARS
from analyzer.evidence.shell.bash import parse_bash
from analyzer.evidence.shell.git_output import hashes_in
from analyzer.evidence.shell.powershell import parse_powershell
from analyzer.evidence.shell.programs import Programs
from analyzer.evidence.shell.script import Script
from analyzer.evidence.shell.steps import UnreadableError
from analyzer.run.model import NEVER_RAN, AgentNode, ToolCall
from analyzer.settings import Settings
from analyzer.stream.events import Json, TaskEnded, ToolResult
from analyzer.stream.fields import items, mapping, string
from analyzer.work import Work

_RECEIPT = re.compile(r"(?:[^\n]{0,100}background[^\n]{0,40} ID:|Monitor started \(task) (\w+)")
_SURVEY = re.compile(r"git (?:log|status|diff|show)|gh pr (?:view|diff|list)")
_EXIT_CODE = re.compile(r"(?:exit code |\(exit |<exit_code>)(\d+)")
_WRAPPER_FAILS = re.compile(r"claude-\w{1,12}-cwd: |: /[^\n]{0,200}/cwd-\w{1,12}\s*$")
_OPERATIONS = {"commit": (Work.COMMIT, "sha"), "push": (Work.PUSH, "branch")}  # With the field that names it.
_MOST_WATCHED = 20


class _Job:
    """A command that a later event may say more about."""

    def __init__(self, call: ToolCall, script: Script, at: int, succeeded: bool | None, output: str) -> None:
        self.call = call
        self.script = script
        self.at = at
        self.succeeded = succeeded
        self.output = output

    def effects(self) -> list[Effect]:
        return list(self.script.effects(self.succeeded, self.output))


class Shell:
    def __init__(self, settings: Settings) -> None:
        self._programs = Programs(settings)
        self._expects_calls = bool(settings.expect_call)
        self._facts: list[Fact] = []
        self._directories: dict[AgentNode, str | None] = {}
        self._jobs: list[_Job] = []
        self._running: dict[str, _Job] = {}  # By task id.
        self._watched: dict[str, _Job] = {}  # By what a call that reads its output would name.

    def on_command(
        self, call: ToolCall, command: str, arguments: Json, result: ToolResult | None, at: int, home: str | None
    ) -> None:
        self._note_what_it_shows(call, command, arguments, result, at)
        confirmed = _confirmed(result.detail, home) if result else []
        keeps_steps = self._expects_calls or (result is not None and result.is_error and call.error[:9] != "Exit code")
        if not (confirmed or keeps_steps) and call.name == "Bash" and self._programs.only_looks(command):
            return
        cwd = self._directories.get(call.agent, home)
        try:
            steps, cwd = parse_powershell(command, cwd) if call.name == "PowerShell" else parse_bash(command, cwd, home)
            script = Script(steps, self._programs)
        except UnreadableError:
            label = command[:LABEL_CHARS].partition("\n")[0]
            self._add(call, at, [*confirmed, Doubt(f"`{label}`, which cannot be parsed")])
            return
        output = _ends(result.text) if result else ""
        if keeps_steps:
            call.steps = script.digest(_status(call, result), output)
        self._follow_directory(call, output, cwd, home)
        if script.is_idle:
            self._add(call, at, confirmed)
        elif call.status in NEVER_RAN:
            self._add(call, at, list(script.effects(True, "")))
        else:
            self._on_ran(_Job(call, script, at, _status(call, result), output), result, confirmed)

    def _note_what_it_shows(
        self, call: ToolCall, command: str, arguments: Json, result: ToolResult | None, at: int
    ) -> None:
        if result and self._watched:
            self.on_output(arguments, result)
        if _SURVEY.search(command):
            self._add(call, at, [Survey()])
        if result and ("git " in command or "gh " in command):
            self._add(call, at, list(hashes_in(_ends(result.text))))

    def _follow_directory(self, call: ToolCall, output: str, cwd: str | None, home: str | None) -> None:
        """Only the main agent's shell keeps its directory, and the CLI brings it back from outside the project."""
        if call.agent.parent is None and call.status not in NEVER_RAN and "cd: " not in output:
            has_left = "Shell cwd was reset" in output or (cwd and home and not paths.is_inside(cwd, home))
            self._directories[call.agent] = home if has_left else cwd

    def _on_ran(self, job: _Job, result: ToolResult | None, confirmed: list[Effect]) -> None:
        receipt = _RECEIPT.match(job.output)
        task_id = (result and string(result.detail.get("backgroundTaskId") or result.detail.get("taskId"))) or (
            receipt and receipt[1]
        )
        if task_id:
            job.succeeded, job.output = None, ""
            self._running[task_id] = job
        if names := [task_id] if task_id else [paths.basename(word) for word in job.script.check_logs()]:
            self._jobs.append(job)
            self._watched.update(dict.fromkeys(names, job))
            while len(self._watched) > _MOST_WATCHED:
                del self._watched[next(iter(self._watched))]
            self._add(job.call, job.at, confirmed)
            return
        effects = job.effects()
        if result and _has_whole_diff(result.detail):
            effects = [kept for effect in effects if (kept := _beside_diff(effect, confirmed))]
        shown = {one.work for one in effects if isinstance(one, Attempt) and one.names} if confirmed else set()
        news = [one for one in confirmed if not (isinstance(one, Attempt) and one.work in shown)]
        self._add(job.call, job.at, effects + news)

    def on_output(self, arguments: Json, result: ToolResult) -> None:
        """A call that names a job's id or log file shows that job's output."""
        for name, job in self._watched.items():
            mention = rf"(?<![\w-]){re.escape(name)}(?![\w-])"
            if any(name in text and re.search(mention, text) for text in arguments.values() if type(text) is str):
                job.output = _ends(f"{job.output}\n{_without_line_numbers(result.text[-TAIL_CHARS:])}")
                if job.succeeded is None and (code := _EXIT_CODE.search(result.text[:400])):
                    job.succeeded = code[1] == "0"

    def forget_directory(self, agent: AgentNode) -> None:
        self._directories.pop(agent, None)

    def on_task_end(self, event: TaskEnded) -> None:
        if (job := self._running.get(event.task_id)) and event.status in ("completed", "failed"):
            codes = _EXIT_CODE.findall(event.summary or "")
            job.succeeded = codes[-1] == "0" if codes else event.status == "completed"

    def facts(self) -> list[Fact]:
        for job in self._jobs:
            self._add(job.call, job.at, job.effects())
        self._jobs = []
        return self._facts

    def _add(self, call: ToolCall, at: int, effects: list[Effect]) -> None:
        for effect in effects:
            self._facts.append(Fact(effect, at, call.line, call.agent, call))


def _status(call: ToolCall, result: ToolResult | None) -> bool | None:
    """None for a command that was cut short: any of its steps may have been the last."""
    if result is None or result.detail.get("interrupted") or call.name == "Monitor" or call.by_person:
        return None
    if result.is_error and _WRAPPER_FAILS.search(result.text[-300:]):  # It hides the command's own exit code.
        return None
    if result.is_error and ("timed out after" in call.error[:80] or "interrupted" in call.error[:80]):
        return None
    return not result.is_error and not result.detail.get("returnCodeInterpretation")


def _ends(output: str) -> str:
    """Errors come at the start of an output or at its end, and summaries at the end."""
    return output if len(output) <= 2 * TAIL_CHARS else f"{output[:TAIL_CHARS]}\n{output[-TAIL_CHARS:]}"


def _without_line_numbers(text: str) -> str:
    return re.sub(r"(?m)^ {0,8}\d{1,9}[\t→]", "", text)


def _confirmed(detail: Json, home: str | None) -> list[Effect]:
    """What the CLI itself saw the command do."""
    changed = filter(string, items(mapping(detail.get("bashEditDiff")).get("changedFiles")))
    effects: list[Effect] = [Write(paths.resolve(path, home), by_tool=True) for path in changed]
    if operations := mapping(detail.get("gitOperation")):
        for key, (work, field) in _OPERATIONS.items():
            if key in operations:
                name = string(mapping(operations[key]).get(field))
                effects.append(Attempt(work, f"git {key}", names=(name,) if name else ()))
        if mapping(operations.get("pr")).get("action") == "created":
            effects.append(Attempt(Work.PULL_REQUEST, "gh pr create"))
    return effects


def _has_whole_diff(detail: Json) -> bool:
    diff = mapping(detail.get("bashEditDiff"))
    return bool(diff.get("changedFiles")) and not diff.get("moreFiles")


def _beside_diff(effect: Effect, confirmed: list[Effect]) -> Effect | None:
    """The CLI's list of changed files replaces guesses, though it leaves out what git ignores."""
    if isinstance(effect, Doubt):
        reach = effect.reach & ~Reach.FILES
        return effect._replace(reach=reach, is_edit=False) if reach else None
    if isinstance(effect, Write) and effect.outcome is Outcome.DONE:
        is_listed = any(isinstance(write, Write) and write.path == effect.path for write in confirmed)
        return effect if is_listed else effect._replace(outcome=Outcome.UNKNOWN)
    return effect
