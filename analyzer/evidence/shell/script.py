"""One call of the shell: what its steps would do, and what they did, given how the call ended."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, dropwhile, pairwise

from analyzer.evidence.check_output import shows_only_success, shows_tests, with_output
from analyzer.evidence.effects import Attempt, Doubt, Effect, Folder, Move, Outcome, Posted, Reach, TreeMove, Write
from analyzer.evidence.shell.arguments import LABEL_CHARS, Invocation, needs_quotes
from analyzer.evidence.shell.fates import Fate, complaints_in, fates_of, is_redirect_refused
from analyzer.evidence.shell.git_output import (
    COMMIT_LINE,
    judge_deed,
    removed_by_clean,
    tree_state,
    without_status_lines,
)
from analyzer.evidence.shell.programs import Programs
from analyzer.evidence.shell.steps import UNKNOWN, Link, Step
from analyzer.evidence.shell.tables import BUILD_OUTPUT
from analyzer.excerpts import opening
from analyzer.lazy import Pattern
from analyzer.paths import basename
from analyzer.run.model import ShellStep
from analyzer.work import CHECKS, Work

_OUTCOMES = {Fate.WORKED: Outcome.DONE, Fate.FAILED: Outcome.FAILED, Fate.SKIPPED: Outcome.FAILED}
_ALL_OR_NOTHING = frozenset({"sed", "git", "cp", "mv", "rm", "touch", "tee", "perl", "curl"})
_GITS_OWN = Pattern(COMMIT_LINE.source + r"|^To \S|^On branch |^[0-9a-f]{7,40} ")
_CRASH_SIGNS = ("Traceback (most recent", "Error:", "error:", "FAILED", "fatal:")


class Script:
    def __init__(self, steps: list[Step], programs: Programs) -> None:
        self._steps = steps
        self._intents: list[list[Effect]] = []
        self._redirects: list[list[Effect]] = []
        piped = None
        for step in steps:
            self._intents.append(programs.effects(step, piped if step.link is Link.PIPE else None))
            shell = Invocation(step.words[0] if step.words else "", [">", *step.outputs], step.cwd)
            self._redirects.append([shell.write(word) for word in step.outputs if _is_file(word)])
            piped, step.stdin = step.stdin, None
        self._counts = Counter(one.work for one in chain.from_iterable(self._intents) if isinstance(one, Attempt))
        self._acting_steps = sum(map(bool, self._intents))
        self._piped = {before for before, step in pairwise(steps) if step.link is Link.PIPE}
        self._statuses = [step for step in steps if step.words[:2] == ["git", "status"]]
        self.is_idle = not (any(self._intents) or any(self._redirects) or self._statuses)

    def check_logs(self) -> list[str]:
        """The files that a check's output was sent to."""
        pairs = zip(self._steps, self._intents, strict=True)
        tested = (step for step, intents in pairs if any(map(_is_check, intents)))
        return [word for step in tested for word in step.outputs if _is_file(word)]

    def effects(self, succeeded: bool | None, output: str) -> Iterator[Effect]:
        complaints = complaints_in(output)
        fates = fates_of(self._steps, succeeded, complaints)
        if succeeded is None:
            fates = [Fate.MAYBE_RAN] * len(fates)
        for step, fate, intents, redirects in zip(self._steps, fates, self._intents, self._redirects, strict=True):
            # The shell opens a redirect before the program runs, so a program that fails has still written.
            is_refused = is_redirect_refused(step, complaints)
            opened = fate if is_refused or fate in (Fate.SKIPPED, Fate.MAYBE_RAN) else Fate.WORKED
            for intent in redirects:
                yield from _settled(intent, opened, output)
            for intent in intents:
                if isinstance(intent, Attempt):
                    yield from filter(None, [self._attempt(intent, step, fate, output)])
                elif isinstance(intent, Write) and fate is Fate.FAILED:
                    yield intent._replace(outcome=_after_failure(intent, intents, step, complaints))
                else:
                    yield from _settled(intent, fate, output)
            if step.words[:2] == ["git", "clean"]:
                yield from removed_by_clean(output, step.cwd)
            elif self._statuses == [step] and succeeded and step not in self._piped and not step.outputs:
                yield from tree_state(step.words[2:], step.cwd, output)
        yield from self._checks_within(output)

    def _checks_within(self, output: str) -> Iterator[Effect]:
        """Those that only the output shows: a script's, or those of git's own hooks."""
        wrapper = self._opaque_step()
        by_git = self._counts[Work.COMMIT] or self._counts[Work.PUSH]
        if (
            not self._counts[Work.TESTS]
            and (wrapper or by_git)
            and shows_tests(output if wrapper else _before_git(output))
        ):
            command = wrapper.what.strip("`") if wrapper else "git's hook"
            # Git commits only if its hook passes.
            outcome = Outcome.DONE if not wrapper and COMMIT_LINE.search(output) else Outcome.UNKNOWN
            attempt = Attempt(Work.TESTS, command, outcome, is_inferred=True, is_task=True)
            yield with_output(attempt, output, is_filtered=True)
        elif by_git and shows_only_success(_before_git(output)):
            yield Doubt("the checks in git's hooks", Reach.TESTS)

    def digest(self, succeeded: bool | None, output: str) -> tuple[ShellStep, ...]:
        """Each step as it was typed, and whether it is known to have worked."""
        fates = fates_of(self._steps, succeeded, complaints_in(output))
        digest = []
        for step, fate, intents, redirects in zip(self._steps, fates, self._intents, self._redirects, strict=True):
            tried = [self._attempt(one, step, fate, output) for one in intents if isinstance(one, Attempt)]
            has_failed = any(one and one.outcome is Outcome.FAILED for one in tried)
            worked = bool(succeeded) and fate in (Fate.WORKED, Fate.RAN) and not has_failed
            words = dropwhile(lambda word: "=" in word, step.words)
            line = opening(" ".join(words), LABEL_CHARS).replace(UNKNOWN, "…")
            digest.append(ShellStep(line, worked, bool(intents or redirects), any(map(needs_quotes, step.words))))
        return tuple(digest)

    def _attempt(self, intent: Attempt, step: Step, fate: Fate, output: str) -> Attempt | None:
        shares_output = self._counts[intent.work] > 1 if intent.work is Work.TESTS else self._acting_steps > 1
        attempt = intent._replace(outcome=_outcome(intent, fate), shares_output=shares_output, cwd=step.cwd)
        if fate is Fate.SKIPPED:
            return None if attempt.work in CHECKS or attempt.is_probe else attempt
        ran = fate in (Fate.RAN, Fate.WORKED)
        if attempt.work in CHECKS:
            is_filtered = step in self._piped or bool(step.outputs)
            return with_output(attempt._replace(is_quiet=ran and not step.outputs), output, is_filtered=is_filtered)
        statuses = sum(step.words == ["git", "status"] for step in self._steps) if attempt.work is Work.COMMIT else 0
        return judge_deed(attempt, without_status_lines(output, statuses), ran=ran)

    def _opaque_step(self) -> Doubt | None:
        doubts = (intent for intents in self._intents for intent in intents if isinstance(intent, Doubt))
        return next((doubt for doubt in doubts if doubt.scope in (None, BUILD_OUTPUT)), None)


def _before_git(output: str) -> str:
    """A hook prints before the commit's own line, whose message may say anything."""
    return _GITS_OWN.split(output, 1)[0]


def _is_check(intent: Effect) -> bool:
    return isinstance(intent, Attempt) and intent.work in CHECKS


def _is_file(word: str) -> bool:
    return not word.startswith("/dev/") and word.lower() != "nul"


def _outcome(intent: Write | TreeMove | Attempt, fate: Fate) -> Outcome:
    """An intent that is in doubt by itself stays so, even if its step worked."""
    outcome = _OUTCOMES.get(fate, Outcome.UNKNOWN)
    return intent.outcome if outcome is Outcome.DONE else outcome


def _settled(intent: Effect, fate: Fate, output: str) -> Iterator[Effect]:
    if fate is Fate.RAN and not (isinstance(intent, Write | Doubt) and any(sign in output for sign in _CRASH_SIGNS)):
        fate = Fate.WORKED
    if isinstance(intent, TreeMove) and intent.move is Move.STASH and "No local changes to save" in output:
        return
    if isinstance(intent, Write | TreeMove):
        yield intent._replace(outcome=_outcome(intent, fate))
    elif isinstance(intent, Doubt) and fate is not Fate.SKIPPED:
        yield intent._replace(is_edit=intent.is_edit and fate is Fate.WORKED)
    elif isinstance(intent, Folder | Posted) and fate not in (Fate.FAILED, Fate.SKIPPED):
        yield intent


def _after_failure(write: Write, intents: list[Effect], step: Step, complaints: dict[str, str]) -> Outcome:
    """A program that fails may have written first: a linter that fixed some faults, or sed on one of two files."""
    if is_redirect_refused(step, complaints):
        return Outcome.FAILED
    complaint = complaints.get(step.words[0])
    if complaint is None:
        return Outcome.FAILED if step.words[0] in _ALL_OR_NOTHING else Outcome.UNKNOWN
    writes = sum(isinstance(intent, Write) for intent in intents)
    is_blamed = any(basename(path) in complaint for path in (write.path, write.copy_of) if path)
    is_about_a_file = "No such file" in complaint or "denied" in complaint
    return Outcome.UNKNOWN if writes > 1 and is_about_a_file and not is_blamed else Outcome.FAILED
