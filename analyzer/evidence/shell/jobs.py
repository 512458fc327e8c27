"""Follows the shell through one run: its working directory, and the commands that end after their call."""

import re
from functools import lru_cache, partial

from analyzer.common import paths
from analyzer.common.lazy import Pattern
from analyzer.common.long_text import both_ends
from analyzer.common.settings import Settings
from analyzer.common.work import Work
from analyzer.evidence.effects import Attempt, Doubt, Effect, Fact, Outcome, Reach, TreeMove, TreeState, Write
from analyzer.evidence.shell.arguments import LABEL_CHARS
from analyzer.evidence.shell.bash import parse_bash
from analyzer.evidence.shell.listings import listing
from analyzer.evidence.shell.powershell import parse_powershell
from analyzer.evidence.shell.printed import Printed
from analyzer.evidence.shell.programs import Programs
from analyzer.evidence.shell.reruns import Reruns
from analyzer.evidence.shell.script import Script
from analyzer.evidence.shell.steps import Link, Step, UnreadableError
from analyzer.evidence.sightings import Sightings
from analyzer.logs.fields import Json
from analyzer.masking.excerpts import opening
from analyzer.run.model import NEVER_RAN, AgentNode, ToolCall
from analyzer.sources.calls import Command, Observed
from analyzer.sources.events import TaskEnded, ToolResult

_EXIT_CODE = re.compile(r"(?:exit code |\(exit |<exit_code>)(\d+)")
_QUOTED = Pattern(r'".{1,2000}"')
_READS_THE_START = re.compile(r"\bhead\b|\bsed -n")
_MOST_WATCHED = 20
_SCRIPTS_KEPT = 32  # An agent runs the same few checks again and again, and each is parsed once.
_END_CHARS = 4000  # Git's lines and the shell's errors are looked for in this much of each end of an output.
_MOST_LATER_CHARS = 200_000  # The limit on all that later calls show of one job's output.


class _Job:
    """A command that a later event may say more about."""

    def __init__(self, call: ToolCall, script: Script, at: int, succeeded: bool | None, printed: Printed) -> None:
        self.call = call
        self.script = script
        self.at = at
        self.succeeded = succeeded
        self.printed = printed
        self.is_in_background = False

    def end(self, code: int) -> None:
        self.succeeded = code == 0
        self.printed = self.printed._replace(exit_code=code, has_ended=True)

    def show(self, text: str, *, has_end: bool) -> None:
        """Add what a later call showed of the job's output."""
        printed = self.printed
        later = f"{printed.later}\n{text}"[-_MOST_LATER_CHARS:]
        self.printed = printed._replace(later=later, later_has_end=printed.later_has_end or has_end)

    def effects(self) -> list[Effect]:
        printed = self.printed
        output = _ends(f"{printed.text}\n{printed.later}" if printed.later else printed.text)
        if self.is_in_background:  # The file that later calls read holds the output of the whole command.
            printed = printed._replace(text=printed.later, later="", is_excerpt=True)
        return list(self.script.effects(self.succeeded, output, printed))


class Shell:
    def __init__(self, settings: Settings) -> None:
        self._programs = Programs(settings)
        self._script_of = lru_cache(_SCRIPTS_KEPT)(partial(_script_of, self._programs))
        self._expects_calls = bool(settings.expect_call or settings.forbid_call)
        self._facts: list[Fact] = []
        self._directories: dict[AgentNode, str | None] = {}
        self._sightings = Sightings()
        self._reruns = Reruns()
        self._jobs: dict[_Job, None] = {}  # The jobs that are not yet settled, in order.
        self._running: dict[str, _Job] = {}  # By task id, or else by the command in quotation marks.
        self._watched: dict[str, _Job] = {}  # The key is a name that a call would use to read the job's output.

    def on_command(
        self, call: ToolCall, command: Command, arguments: Json, result: ToolResult | None, at: int, home: str | None
    ) -> None:
        if result and self._watched:
            self.on_output(arguments, result)
        self._run(call, command, result, at, home)
        if result and ("git " in command.text or "gh " in command.text):
            self._add(call, at, [listing(command.text, _ends(result.text))])
        if result:
            self.on_shown(call, command.text, result.text, at)

    def on_shown(self, call: ToolCall, asked: str, output: str, at: int) -> None:
        """Look through a call's output for new text, which shows that an earlier replacement matched."""
        self._add(call, at, list(self._sightings.seen_in(asked, output)))

    def _run(self, call: ToolCall, command: Command, result: ToolResult | None, at: int, home: str | None) -> None:
        confirmed = _confirmed(command.observed, home) if command.observed else []
        keeps_steps = self._expects_calls or (result is not None and result.is_error and command.exit_code is None)
        if not (confirmed or keeps_steps) and not command.is_powershell and self._programs.only_looks(command.text):
            return
        cwd = paths.resolve(command.directory, home) if command.directory else self._directories.get(call.agent, home)
        try:
            script, cwd = self._script_of(command.text, cwd, home, command.is_powershell, command.hides_exit_code)
        except UnreadableError:
            label = opening(command.text, LABEL_CHARS).partition("\n")[0]
            self._add(call, at, [*confirmed, Doubt(f"`{label}`, which cannot be parsed")])
            return
        output = _ends(result.text) if result else ""
        printed = _printed(call, command, result)
        if keeps_steps:
            call.steps = script.digest(command.succeeded, output, printed)
        if command.keeps_directory:
            self._follow_directory(call, output, home if command.went_home else cwd, home)
        if script.is_idle:
            self._add(call, at, confirmed)
        elif call.status in NEVER_RAN:
            self._add(call, at, list(script.effects(True, "", Printed("", 0))))
        else:
            self._on_ran(_Job(call, script, at, command.succeeded, printed), command, confirmed)

    def _follow_directory(self, call: ToolCall, output: str, cwd: str | None, home: str | None) -> None:
        """Track the working directory.

        Only the main agent's shell keeps it between calls, and the CLI resets it if it leaves the project.
        """
        if call.agent.parent is None and call.status not in NEVER_RAN and "cd: " not in output:
            has_left = cwd and home and not paths.is_inside(cwd, home)
            self._directories[call.agent] = home if has_left else cwd

    def _on_ran(self, job: _Job, command: Command, confirmed: list[Effect]) -> None:
        if task_id := command.job_id:
            job.succeeded, job.printed, job.is_in_background = None, Printed("", has_ended=False), True
            self._running[task_id] = job
        elif job.call.by_person and job.succeeded is None and not job.printed.text.strip():
            # The person may have sent it to the background. The notice of its end then quotes the command.
            self._jobs[job], self._running[f'"{command.text}"'] = None, job
            return
        checks = job.script.checks
        saved_copy = job.printed.saved_copy if checks.names_a_check else None
        if names := [task_id] if task_id else [*checks.logs(), *filter(None, [saved_copy])]:
            self._watch(job, names)
            self._add(job.call, job.at, confirmed)
            return
        effects = job.effects()
        effects += self._reruns.implied_by(effects)
        if command.observed and command.observed.lists_every_file:
            effects = [kept for effect in effects if (kept := _beside_diff(effect, confirmed))]
        self._add(job.call, job.at, _with_confirmed(effects, confirmed) if confirmed else effects)

    def _watch(self, job: _Job, names: list[str]) -> None:
        """Watch for calls that read a job's output.

        A job that is dropped to make room is settled at once, so that its output need not be kept.
        """
        dropped = [self._watched.pop(name) for name in names if name in self._watched]
        self._jobs[job] = None
        self._watched.update(dict.fromkeys(names, job))
        while len(self._watched) > _MOST_WATCHED:
            dropped.append(self._watched.pop(next(iter(self._watched))))
        for old in dropped:
            is_awaited = old.is_in_background and old.succeeded is None
            if old in self._jobs and not is_awaited and old not in self._watched.values():
                del self._jobs[old]
                self._add(old.call, old.at, old.effects())

    def on_output(self, arguments: Json, result: ToolResult) -> None:
        """Give a call's output to the job whose id or log file the call names, unless the call rewrites that file."""
        texts = [text for text in arguments.values() if type(text) is str]
        for name, job in self._watched.items():
            if not (naming := [text for text in texts if name in text]):
                continue
            mention = rf"(?<![\w-]){re.escape(name)}(?![\w-])"
            rewriting = rf"(?:>|\btee(?: -a)?) ?\S{{0,200}}{mention}"
            if any(re.search(mention, text) and not re.search(rewriting, text) for text in naming):
                is_start = "limit" in arguments or any(map(_READS_THE_START.search, naming))
                job.show(_without_line_numbers(result.text), has_end=not is_start)
                if job.succeeded is None and (code := _EXIT_CODE.search(result.text[:400])):
                    job.end(int(code[1][:3]))

    def forget_directory(self, agent: AgentNode) -> None:
        self._directories.pop(agent, None)

    def on_task_end(self, event: TaskEnded) -> None:
        quoted = _QUOTED.search(event.summary or "")
        job = self._running.get(event.task_id) or self._running.get(quoted[0] if quoted else "")
        if job and event.status in ("completed", "failed"):
            codes = _EXIT_CODE.findall(event.summary or "")
            job.end(int(codes[-1][:3]) if codes else int(event.status == "failed"))

    def facts(self) -> list[Fact]:
        for job in self._jobs:
            self._add(job.call, job.at, job.effects())
        self._jobs = {}
        return self._facts

    def _add(self, call: ToolCall, at: int, effects: list[Effect]) -> None:
        for effect in effects:
            self._facts.append(Fact(effect, at, call.line, call.agent, call))
            self._sightings.expect(effect)


def _script_of(
    programs: Programs, text: str, cwd: str | None, home: str | None, is_powershell: bool, hides_exit_code: bool
) -> tuple[Script, str | None]:
    """Return a command's script, and the directory that it leaves the shell in."""
    steps, cwd = parse_powershell(text, cwd) if is_powershell else parse_bash(text, cwd, home)
    if hides_exit_code:  # That is as if the command had ended with `; true`.
        steps.append(Step(["true"], Link.THEN, cwd))
    return Script(steps, programs, home), cwd


def _printed(call: ToolCall, command: Command, result: ToolResult | None) -> Printed:
    code = None if command.succeeded is None else 0 if command.succeeded else command.exit_code or 1
    return Printed(result.text if result else "", code, has_ended=code is not None or call.by_person)


def _ends(output: str) -> str:
    """Return both ends of a long output. Errors come at its start or its end, and summaries at its end."""
    return both_ends(output, _END_CHARS)


def _without_line_numbers(text: str) -> str:
    return re.sub(r"(?m)^ {0,8}\d{1,9}[\t→]", "", text)


def _confirmed(observed: Observed, home: str | None) -> list[Effect]:
    """What the CLI itself saw the command do."""
    effects: list[Effect] = [Write(paths.resolve(path, home), by_tool=True) for path in observed.changed_files]
    for work, verb, name in ((Work.COMMIT, "commit", observed.commit), (Work.PUSH, "push", observed.pushed_branch)):
        if name is not None:
            effects.append(Attempt(work, f"git {verb}", names=(name,) if name else ()))
    if observed.opened_pull_request:
        effects.append(Attempt(Work.PULL_REQUEST, "gh pr create"))
    return effects


def _with_confirmed(effects: list[Effect], confirmed: list[Effect]) -> list[Effect]:
    """Let what the CLI observed settle a commit or a push that the output leaves open. Git's own lines come first."""
    seen = {one.work: one for one in confirmed if isinstance(one, Attempt)}
    parsed = {one.work for one in effects if isinstance(one, Attempt)}
    settled = [
        one._replace(outcome=Outcome.DONE, names=seen[one.work].names)
        if isinstance(one, Attempt) and one.outcome is Outcome.UNKNOWN and one.work in seen
        else one
        for one in effects
    ]
    # A changed file comes before the commit that may hold it.
    place = next(
        (at for at, one in enumerate(settled) if isinstance(one, Attempt | TreeMove | TreeState)), len(settled)
    )
    writes = [one for one in confirmed if isinstance(one, Write)]
    return [*settled[:place], *writes, *settled[place:], *(one for work, one in seen.items() if work not in parsed)]


def _beside_diff(effect: Effect, confirmed: list[Effect]) -> Effect | None:
    """Correct a guessed effect by the CLI's list of changed files.

    That list omits what git ignores, so a write that it lacks becomes uncertain and is not dropped.
    """
    if isinstance(effect, Doubt):
        reach = effect.reach & ~Reach.FILES
        return effect._replace(reach=reach, is_edit=False) if reach else None
    if isinstance(effect, Write) and effect.outcome is Outcome.DONE:
        is_listed = any(isinstance(write, Write) and write.path == effect.path for write in confirmed)
        return effect if is_listed else effect._replace(outcome=Outcome.UNKNOWN)
    return effect
