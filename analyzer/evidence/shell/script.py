"""One call of the shell: what its steps would do, and what they did, given how the call ended."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, dropwhile, pairwise

from analyzer.evidence.check_output import shows_only_success, shows_tests, with_output
from analyzer.evidence.effects import (
    Attempt,
    Doubt,
    Effect,
    Folder,
    Move,
    Outcome,
    Posted,
    Reach,
    Risk,
    TreeMove,
    TreeState,
    Write,
)
from analyzer.evidence.shell.arguments import LABEL_CHARS, Invocation, needs_quotes
from analyzer.evidence.shell.deeds import COMMIT_LINE, Deed, Deeds
from analyzer.evidence.shell.fates import Fate, complaints_in, fates_of, is_redirect_refused
from analyzer.evidence.shell.listings import removed_by_clean, tree_state
from analyzer.evidence.shell.programs import Programs
from analyzer.evidence.shell.risks import with_branch_shown
from analyzer.evidence.shell.signs import with_signs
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
_GIT_ERRORS = ("fatal: ", "error: pathspec", "error: Your local changes", "CONFLICT (", "No stash entries")
_CRASH_SIGNS = ("Traceback (most recent", "Error:", "error:", "FAILED", "fatal:")


class Script:
    def __init__(self, steps: list[Step], programs: Programs, home: str | None = None) -> None:
        self._home = home
        self._steps = steps
        self._intents: list[list[Effect]] = []
        self._redirects: list[list[Effect]] = []
        piped = None
        for step in steps:
            self._intents.append(programs.effects(step, piped if step.link is Link.PIPE else None))
            shell = Invocation(step.words[0] if step.words else "", [">", *step.outputs], step.cwd)
            self._redirects.append([shell.write(word) for word in step.outputs if _is_file(word)])
            piped = step.stdin
        self._counts = Counter(one.work for one in chain.from_iterable(self._intents) if isinstance(one, Attempt))
        self._acting_steps = sum(any(not isinstance(one, TreeState) for one in own) for own in self._intents)
        self._piped = {before for before, step in pairwise(steps) if step.link is Link.PIPE}
        self._statuses = sum(isinstance(one, TreeState) for one in chain.from_iterable(self._intents))
        self.is_idle = not (any(self._intents) or any(self._redirects))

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
        deeds = self._deeds(fates, succeeded, output)
        at_exit: list[Effect] = []
        for step, fate, intents, redirects in zip(self._steps, fates, self._intents, self._redirects, strict=True):
            if step.words[:1] == ["trap"]:  # Its command runs last, if it runs at all.
                at_exit += (effect for intent in intents for effect in _settled(intent, Fate.MAYBE_RAN, output))
                continue
            # The shell opens a redirect before the program runs, so a program that fails has still written.
            is_refused = is_redirect_refused(step, complaints)
            opened = fate if is_refused or fate in (Fate.SKIPPED, Fate.MAYBE_RAN) else Fate.WORKED
            for intent in redirects:
                yield from _settled(intent, opened, output)
            for intent in intents:
                if isinstance(intent, Attempt):
                    yield from filter(None, [self._attempt(intent, step, fate, output, deeds)])
                elif isinstance(intent, TreeState):
                    yield from self._status(intent, step, fate, output)
                elif isinstance(intent, Doubt):
                    yield from _settled(
                        with_signs(intent, step, output, self._home, has_failed=fate is Fate.FAILED), fate, output
                    )
                elif isinstance(intent, Write) and fate is Fate.FAILED:
                    yield intent._replace(outcome=_after_failure(intent, intents, step, complaints))
                else:
                    yield from _settled(intent, fate, output)
            if step.words[:2] == ["git", "clean"]:
                yield from removed_by_clean(output, step.cwd)
        yield from at_exit
        yield from self._checks_within(output)

    def _deeds(self, fates: list[Fate], succeeded: bool | None, output: str) -> Deeds:
        tried = zip(self._steps, fates, self._intents, strict=True)
        deeds = [
            Deed(intent, step, fate)
            for step, fate, intents in tried
            for intent in intents
            if isinstance(intent, Attempt) and intent.work not in CHECKS
        ]
        return Deeds(deeds, self._steps, succeeded, output)

    def _status(self, asked: TreeState, step: Step, fate: Fate, output: str) -> Iterator[Effect]:
        """The output of two `git status` in one call cannot be told apart."""
        if self._statuses == 1 and fate not in (Fate.FAILED, Fate.SKIPPED) and step.reports_status:
            is_whole = fate is not Fate.MAYBE_RAN and step not in self._piped and not step.outputs
            yield tree_state(asked, output, is_whole=is_whole)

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
        deeds = self._deeds(fates, succeeded, output)
        digest = []
        for step, fate, intents, redirects in zip(self._steps, fates, self._intents, self._redirects, strict=True):
            tried = [self._attempt(one, step, fate, output, deeds) for one in intents if isinstance(one, Attempt)]
            has_failed = any(one and one.outcome is Outcome.FAILED for one in tried)
            worked = bool(succeeded) and fate in (Fate.WORKED, Fate.RAN) and not has_failed
            words = dropwhile(lambda word: "=" in word, step.words)
            line = opening(" ".join(words), LABEL_CHARS).replace(UNKNOWN, "…")
            acts = bool(redirects) or any(not isinstance(one, TreeState) for one in intents)
            digest.append(ShellStep(line, worked, acts, any(map(needs_quotes, step.words)), fate is Fate.SKIPPED))
        return tuple(digest)

    def _attempt(self, intent: Attempt, step: Step, fate: Fate, output: str, deeds: Deeds) -> Attempt | None:
        if intent.work not in CHECKS:
            return deeds.settled(Deed(intent, step, fate))
        shares_output = self._counts[intent.work] > 1 if intent.work is Work.TESTS else self._acting_steps > 1
        attempt = intent._replace(outcome=_outcome(intent, fate), shares_output=shares_output, cwd=step.cwd)
        if fate is Fate.SKIPPED:
            return None
        is_quiet = fate in (Fate.RAN, Fate.WORKED) and not step.outputs
        is_filtered = step in self._piped or bool(step.outputs)
        return with_output(attempt._replace(is_quiet=is_quiet), output, is_filtered=is_filtered)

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
    signs = _GIT_ERRORS if isinstance(intent, TreeMove) else _CRASH_SIGNS if isinstance(intent, Write | Doubt) else ()
    if fate is Fate.RAN and not any(sign in output for sign in signs):
        fate = Fate.WORKED
    if (
        isinstance(intent, TreeMove)
        and intent.move in (Move.STASH, Move.STASH_ALL)
        and "No local changes to save" in output
    ):
        return
    if (
        isinstance(intent, TreeMove)
        and intent.move is Move.UNSTASH
        and fate is Fate.FAILED
        and "No stash" not in output
    ):
        fate = Fate.MAYBE_RAN  # A pop that meets a conflict fails, and has brought the changes back.
    if isinstance(intent, Write | TreeMove):
        yield intent._replace(outcome=_outcome(intent, fate))
    elif isinstance(intent, Doubt) and fate is not Fate.SKIPPED:
        yield intent._replace(is_edit=intent.is_edit and fate is Fate.WORKED)
    elif isinstance(intent, Risk) and fate is not Fate.SKIPPED:
        yield from with_branch_shown(intent, output)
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
