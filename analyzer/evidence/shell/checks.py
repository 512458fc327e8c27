"""Finds the checks in one shell call, and how each of them ended.

A mark is a line of output that has one of a runner's known forms, and a speaker is a step that could have printed one.
The output is first cut into stretches, at the lines that the command's own `echo` steps printed. The marks in each
stretch are then given to their speakers (`speakers.py`). From the marks and the call's exit code, `exits.py` works out
each step's own code. Finally `checks/result.py` weighs a step's marks against its code.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from analyzer.common.lazy import Pattern, Terms, words
from analyzer.common.paths import basename
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.checks.ci import result_of_ci
from analyzer.evidence.checks.marks import Mark, marks_in, plain, without_prefixes
from analyzer.evidence.checks.model import Says
from analyzer.evidence.checks.result import Sight, results
from analyzer.evidence.checks.view import HIDDEN, View
from analyzer.evidence.effects import Attempt, Doubt, Effect, Outcome, Reach
from analyzer.evidence.shell.echoes import Echo, echoes_in
from analyzer.evidence.shell.exits import Exits, status_variables
from analyzer.evidence.shell.fates import Fate
from analyzer.evidence.shell.printed import SEARCHERS, Printed, filters_after, program_of, through
from analyzer.evidence.shell.speakers import Heard, Speaker, hand_out
from analyzer.evidence.shell.steps import UNKNOWN, Link, Step
from analyzer.evidence.shell.tables import BUILD_OUTPUT, RUNS_OTHER_CODE, TASK_RUNNERS
from analyzer.evidence.shown_text import shows_only_success

HOOK = "git's hook"
_SHOWS_FILES = SEARCHERS | words("cat head tail sed awk less more bat tac jq type get-content")
_SHOWS_RECORDS = words("show view list log logs get read cat diff close comment comments note update create search")
_GITS_OWN = Pattern(r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] |^To \S|^On branch |^[0-9a-f]{7,40} ")
_BANNER = Pattern(
    r"^(?:[>$] .*|\(\w+ completed with no output\)|Shell cwd was reset.*|Exit code \d+|\[\S+\] \$ .*"
    r"|npm (?:warn|WARN|notice).*)$"
)
_TASK_BANNER = Pattern(r"^> (?:\S+@\S* )?([\w:-]+)(?: /\S*)?\n> ")
_TROUBLE = Pattern(r"(?i)\b(?:error|fail\w*|fatal|not found|killed|terminated)\b|\*\*\*")
# A task that echoes a fixing command, or whose linter reports fixes, may have written files.
_FIXING = (
    Terms(" --fix| --write", r"^(?:[>$] |\[\S+\] \$ )?(?:[\w@./=-]+ ){0,7}[\w@./=-]+(?<!with)", r"\b"),
    Terms(" fixed, ", r"^Found \d+ errors? \([1-9]\d*"),
    Terms("Fixed ", r"^(?:Checked .{1,60}\. )?", r"[1-9]\d* (?:files?|errors?)"),
)
_ADVICE = ("If you wish", "Run ", "run with")
_MOST_SPEAKERS = 60  # If one stretch of output has more speakers than this, its marks are not handed out.
_MOST_SUPPLIED = 200  # The limit on a command's own texts, each of which is compared with every mark.
_MOST_SUPPLIED_CHARS = 10_000
_SHORTEST_QUOTE = 6


class Checks:
    def __init__(self, steps: list[Step], intents: list[list[Effect]]) -> None:
        self._steps = steps
        acting = [(at, effects) for at, effects in enumerate(intents) if effects]
        self._speakers = [one for at, effects in acting for one in _speakers(at, steps[at], effects)]
        self._ci = [(at, one) for at, effects in acting for one in _attempts(effects, Work.CI)]
        has_tests = any(Work.TESTS in one.works for one in self._speakers)
        by_git = (at for at, effects in acting if _attempts(effects, Work.COMMIT, Work.PUSH))
        self._hook = None if has_tests else next(by_git, None)

    def logs(self) -> list[str]:
        """Return the names of the files that the checks' output was sent to."""
        return [name for one in self._speakers if one.works for name in _logs_of(one.position, self._steps)]

    @property
    def names_a_check(self) -> bool:
        return any(one.works for one in self._speakers)

    def effects(self, fates: list[Fate], printed: Printed) -> dict[int, list[Effect]]:
        """Return what the checks showed, by the index of the step."""
        found: dict[int, list[Effect]] = defaultdict(list)
        if self._speakers:
            for index, effect in _Reading(self._steps, self._speakers, fates, printed).effects():
                found[index].append(effect)
        for index, run in self._ci:
            if fates[index] is not Fate.SKIPPED:
                run = run._replace(cwd=self._steps[index].cwd)
                found[index].append(result_of_ci(run, f"{printed.text}\n{printed.later}"))
        if self._hook is not None and not any(map(_attempts, found.values())):
            found[self._hook] += _of_hooks(self._steps, self._hook, printed.text)
        return found


class _Reading:
    def __init__(self, steps: list[Step], speakers: list[Speaker], fates: list[Fate], printed: Printed) -> None:
        self._steps = steps
        self._printed = printed
        self._view = printed.view
        text = plain(printed.text)
        echoes = echoes_in(text, steps, status_variables(steps))
        echoes = _with_task_banners(echoes, text, speakers)
        self._exits = Exits(steps, fates, printed.exit_code, echoes)
        self._cuts = [echo.step - echo.is_banner for echo in echoes]
        starts, ends = [0, *(echo.end for echo in echoes)], [*(echo.start for echo in echoes), len(text)]
        self._stretches = [without_prefixes(text[start:end]) for start, end in zip(starts, ends, strict=True)]
        self._shown_by = _file_displays(steps)
        self._supplied = _supplied_text(steps)
        self._listeners: dict[int, list[Heard]] = defaultdict(list)
        self._heard = [self._listen(one) for one in speakers if one.position not in self._exits.skipped]
        self._unmarked: dict[int, str] = {}

    def effects(self) -> Iterator[tuple[int, Effect]]:
        for number, listeners in self._listeners.items():
            self._hear(number, listeners)
        if self._printed.later:
            logged = [one for one in self._heard if _logs_of(one.speaker.position, self._steps)]
            self._hear_later(logged or self._heard)
        self._settle_exits()
        for heard in self._heard:
            speaker = heard.speaker
            if heard.marks or (speaker.works and speaker.position not in self._exits.skipped):
                for attempt in results(
                    speaker.command._replace(cwd=speaker.step.cwd), speaker.works, self._sight(heard)
                ):
                    yield speaker.position, attempt
                if (
                    speaker.works
                    and not heard.runner
                    and _shows_fixing(self._stretches[self._stretch_of(speaker.position)])
                ):
                    yield speaker.position, Doubt(f"`{speaker.command.command}`", Reach.FILES)

    def _stretch_of(self, index: int) -> int:
        return bisect_left(self._cuts, index)

    def _listen(self, speaker: Speaker) -> Heard:
        """Note the stretches in which a speaker's output is shown: its own, and those that display its log."""
        index, steps = speaker.position, self._steps
        filters = filters_after(index, steps)
        displays = [at for name in _logs_of(index, steps) for at in self._shown_by.get(name, ()) if at > index]
        is_hidden = any(step.hides_output for step in (speaker.step, *filters))
        if is_hidden and displays:
            view = self._view_through(displays[-1], [steps[displays[-1]], *filters_after(displays[-1], steps)])
        else:
            view = HIDDEN if is_hidden or speaker.step.is_captured else self._view_through(index, filters)
        if speaker.command.outcome is Outcome.UNKNOWN:  # It is inside `bash -c`, behind filters of its own.
            view = view._replace(keeps_start=False)
        heard = Heard(speaker, view, self._exits.codes.get(index))
        numbers = {self._stretch_of(at) for at in displays}
        if speaker.step.is_captured:
            numbers.update(range(self._stretch_of(index), len(self._stretches)))
        elif not (self._shown_by and (is_hidden or not speaker.works)) or (not is_hidden and self._shows_alone(index)):
            numbers.add(self._stretch_of(index))
        for number in sorted(numbers):
            self._listeners[number].append(heard)
        return heard

    def _shows_alone(self, index: int) -> bool:
        """Whether no step displays a file in the same stretch, so that a summary there is no quotation."""
        number = self._stretch_of(index)
        return not any(self._stretch_of(at) == number for displays in self._shown_by.values() for at in displays)

    def _view_through(self, index: int, filters: list[Step]) -> View:
        text = _BANNER.sub("", self._stretches[self._stretch_of(index)][:300]).strip()
        lines = self._stretches[self._stretch_of(index)].strip().count("\n") + 1 if text else 0
        return through(self._view, filters, lines)

    def _marks(self, text: str, listeners: list[Heard]) -> list[Mark]:
        expected = tuple(dict.fromkeys(one.runner for one in listeners if one.runner))
        # If each runner has printed its own summary, the forms of all the others need not be looked for.
        marks = marks_in(text, expected, only_expected=True) if all(one.runner for one in listeners) else []
        if len({mark.runner.name for mark in marks if mark.closes}) < len(listeners):
            marks = marks_in(text, expected)
        if self._supplied:
            marks = [mark for mark in marks if not _is_quotation(mark, self._supplied)]
        return marks

    def _hear(self, number: int, listeners: list[Heard]) -> None:
        text = self._stretches[number]
        marks = self._marks(text, listeners)
        if len(listeners) <= _MOST_SPEAKERS:
            hand_out(marks, listeners)
        ends = [0, *(mark.start + len(mark.text) for mark in marks)]
        starts = [*(mark.start for mark in marks), len(text)]
        if len(listeners) > 1:  # The lines of the other checks do not break a tool's silence.
            text = "".join(text[end:start] for end, start in zip(ends, starts, strict=True))
        self._unmarked[number] = text

    def _hear_later(self, listeners: list[Heard]) -> None:
        """Add the marks that later calls showed of a log file. They may show any part of it, even twice."""
        marks = self._marks(without_prefixes(plain(self._printed.later)), listeners)
        if marks and len(listeners) <= _MOST_SPEAKERS:
            hand_out(marks, listeners)
            for one in listeners:
                keeps_end = self._printed.has_ended and (self._printed.later_has_end or one.view.keeps_end)
                one.view = View(keeps_start=False, keeps_middle=False, keeps_end=keeps_end)

    def _settle_exits(self) -> None:
        red, green = set(), set()
        for heard in self._heard:
            index = heard.speaker.position
            if heard.marks and not heard.is_shared:
                self._exits.note_ran(index)
            if heard.is_red or heard.is_missing:
                red.add(index)
            elif any(mark.closes and mark.says in (Says.PASSED, Says.NO_FAULT) for mark in heard.marks):
                green.add(index)
        self._exits.blame(red, green - red)

    def _sight(self, heard: Heard) -> Sight:
        speaker, view = heard.speaker, heard.view
        step, code = speaker.step, self._exits.codes.get(speaker.position)
        if speaker.command.outcome is Outcome.UNKNOWN or (code and speaker.is_one_of_many):
            code = None
        if code and not heard.is_red and "head" in map(program_of, filters_after(speaker.position, self._steps)):
            code = None  # `head` closes the pipe, which can make any runner fail.
        is_watched = (
            speaker.position in self._exits.ran
            and view.keeps_end
            and not step.hides_errors
            and (code == 0 or "timeout" not in step.words[:3])
        )
        rest = self._unmarked.get(self._stretch_of(speaker.position)) if is_watched and not step.hides_output else None
        return Sight(
            heard.marks,
            code,
            view,
            is_silent=rest is not None and len(rest) < 2000 and not _BANNER.sub("", rest).strip(),
            ends_calmly=rest is not None and not _TROUBLE.search(rest[-300:]),
            repeats=step.is_optional or step.is_repeated or program_of(step) in ("xargs", "find"),
            is_shared=heard.is_shared,
        )


def _attempts(effects: list[Effect], *works: Work) -> list[Attempt]:
    return [one for one in effects if isinstance(one, Attempt) and one.work in (works or CHECKS)]


def _speakers(index: int, step: Step, effects: list[Effect]) -> list[Speaker]:
    """Return a step's speakers. There are several if it runs several commands, as `bash -c` can."""
    by_command: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in _attempts(effects, Work.TESTS, Work.BUILD, Work.LINT, Work.TYPES):
        by_command[attempt.command].append(attempt)
    speakers = [
        Speaker(index, step, named[-1], list(dict.fromkeys(one.work for one in named)), len(by_command) > 1)
        for named in by_command.values()
    ]
    if speakers or _attempts(effects, Work.CI):
        return speakers
    doubt = next((one for one in effects if isinstance(one, Doubt) and _may_run_checks(one)), None)
    if doubt is None:
        return []
    command = doubt.what.strip("`").replace(UNKNOWN, "…")
    program, *arguments = command.split()[:3] or [""]
    is_foreign = program.replace("-", "").isalnum() and program not in TASK_RUNNERS | RUNS_OTHER_CODE
    if (is_foreign or program in ("docker", "kubectl")) and not _SHOWS_RECORDS.isdisjoint(arguments):
        return []
    attempt = Attempt(Work.TESTS, command, is_inferred=True, is_task=True)
    return [Speaker(index, step, attempt, [], is_foreign=is_foreign)]


def _may_run_checks(doubt: Doubt) -> bool:
    return doubt.scope == BUILD_OUTPUT or (doubt.scope is None and Reach.TESTS in doubt.reach)


def _logs_of(index: int, steps: list[Step]) -> list[str]:
    files = list(steps[index].outputs)
    for step in filters_after(index, steps):
        files += step.outputs
        files += [word for word in step.words[1:] if not word.startswith("-")] if program_of(step) == "tee" else []
    return [basename(file) for file in files if not file.startswith("/dev/") and file.lower() != "nul"]


def _file_displays(steps: list[Step]) -> dict[str, list[int]]:
    """Return the steps that print a file or git's history, under each name that they mention."""
    found: dict[str, list[int]] = defaultdict(list)
    for index, step in enumerate(steps):
        is_history = step.words[:2] in (["git", "log"], ["git", "show"]) and "--oneline" not in step.words
        shows_file = program_of(step) in _SHOWS_FILES and "-i" not in step.words[1:2]
        if (is_history or shows_file) and step.link is not Link.PIPE and not step.hides_output:
            for word in step.words[1:50]:
                found[basename(word)].append(index)
    return found


def _supplied_text(steps: list[Step]) -> set[str]:
    """Return the lines that the command itself holds, and so could print without running any check."""
    texts = [" ".join(step.words[1:]) for step in steps if step.words[:1] in (["echo"], ["printf"])]
    texts += [word for step in steps if program_of(step) not in SEARCHERS for word in step.words[1:] if " " in word]
    texts += [step.stdin for step in steps if step.stdin]
    return {text[:_MOST_SUPPLIED_CHARS] for text in texts[:_MOST_SUPPLIED]}


def _is_quotation(mark: Mark, supplied: set[str]) -> bool:
    line = mark.text.strip().partition("\n")[0]
    return line in supplied or (len(line) >= _SHORTEST_QUOTE and any(line in text for text in supplied))


def _with_task_banners(echoes: list[Echo], text: str, speakers: list[Speaker]) -> list[Echo]:
    """Add the banners in which npm and pnpm name a task.

    Like an echo, a banner separates the task's output from that of the steps before it.
    """
    if len(speakers) < 2 or "\n> " not in text:
        return echoes
    found = list(echoes)
    waiting = [one for one in speakers[:_MOST_SPEAKERS] if program_of(one.step) in ("npm", "pnpm")]
    for banner in _TASK_BANNER.finditer(text):
        if speaker := next((one for one in waiting if banner[1] in one.step.words[1:4]), None):
            waiting.remove(speaker)
            found.append(Echo(speaker.position, banner.start(), banner.start(), is_banner=True))
    found.sort(key=lambda echo: echo.step)
    is_in_order = all(before.end <= after.start for before, after in pairwise(found))
    return found if is_in_order else echoes


def _shows_fixing(text: str) -> bool:
    lines = (found[0] for pattern in _FIXING for found in pattern.find_all(text))
    return any(not line.startswith(_ADVICE) for line in lines)


def _of_hooks(steps: list[Step], index: int, output: str) -> list[Effect]:
    """Return the checks that a git hook ran.

    Only the output before git's own line is read, because the commit's message may say anything.
    """
    text = plain(output)
    gits_own = _GITS_OWN.search(text)
    text = text[: gits_own.start()] if gits_own else text
    if not text.strip():
        return []
    supplied = _supplied_text(steps)
    marks = [mark for mark in marks_in(without_prefixes(text)) if not _is_quotation(mark, supplied)]
    command = Attempt(Work.TESTS, HOOK, is_inferred=True, is_task=True, cwd=steps[index].cwd)
    has_committed = bool(gits_own and gits_own[0].startswith("["))  # Git commits only if its hook passes.
    sight = Sight(marks, 0 if has_committed else None, View(keeps_start=False))
    found: list[Effect] = [] if _file_displays(steps) else list(results(command, [], sight))
    if not _attempts(found, Work.TESTS) and shows_only_success(text):
        signs = Reach.TESTS if "test" in text.lower() else Reach(0)
        found.append(Doubt("the checks in git's hooks", Reach.TESTS, signs=signs))
    return found
