"""One call of the shell: what its steps would do, and what they did, given how the call ended."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, dropwhile, pairwise

from analyzer.common.paths import basename
from analyzer.common.work import CHECKS
from analyzer.evidence.effects import (
    Attempt,
    Doubt,
    Effect,
    Folder,
    Move,
    Outcome,
    Posted,
    Risk,
    TreeMove,
    TreeState,
    Write,
)
from analyzer.evidence.shell.arguments import LABEL_CHARS, Invocation, needs_quotes
from analyzer.evidence.shell.checks import Checks
from analyzer.evidence.shell.deeds import Deed, Deeds
from analyzer.evidence.shell.fates import Fate, complaints_in, fates_of, is_redirect_refused
from analyzer.evidence.shell.listings import reformatted, removed_by_clean, tree_state
from analyzer.evidence.shell.printed import Printed
from analyzer.evidence.shell.programs import Programs
from analyzer.evidence.shell.risks import with_branch_shown
from analyzer.evidence.shell.signs import with_signs
from analyzer.evidence.shell.steps import UNKNOWN, Link, Step
from analyzer.masking.excerpts import opening
from analyzer.run.model import ShellStep

_OUTCOMES = {Fate.WORKED: Outcome.DONE, Fate.FAILED: Outcome.FAILED, Fate.SKIPPED: Outcome.FAILED}
_ALL_OR_NOTHING = frozenset({"sed", "git", "cp", "mv", "rm", "touch", "tee", "perl", "curl"})
_GIT_ERRORS = ("fatal: ", "error: pathspec", "error: Your local changes", "CONFLICT (", "No stash entries")
_CRASH_SIGNS = ("Traceback (most recent", "Error:", "error:", "FAILED", "fatal:", "npm error", "npm ERR!", "ERR_PNPM")


class Script:
    def __init__(self, steps: list[Step], programs: Programs, home: str | None = None) -> None:
        self._home = home
        self._steps = steps
        self._intents: list[list[Effect]] = []
        self._redirects: list[list[Effect]] = []
        piped = None
        for step in steps:
            self._intents.append(programs.effects(step, piped if step.link is Link.PIPE else None))
            self._redirects.append(_redirects_of(step) if step.outputs else [])
            piped = step.stdin
        self.is_idle = not (any(self._intents) or any(self._redirects))
        self.checks = Checks(steps, self._intents)

    def effects(self, succeeded: bool | None, output: str, printed: Printed) -> Iterator[Effect]:
        """Yield what the call did. `output` has only the two ends of a long output, and `printed` has all of it."""
        complaints = complaints_in(output)
        fates = fates_of(self._steps, succeeded, complaints)
        if succeeded is None:
            fates = [Fate.MAYBE_RAN] * len(fates)
        deeds = self._deeds(fates, succeeded, output)
        at_exit: list[Effect] = []
        checked = self.checks.effects(fates, printed)
        for index, (step, fate) in enumerate(zip(self._steps, fates, strict=True)):
            intents, redirects = self._intents[index], self._redirects[index]
            if not (intents or redirects or index in checked or step.words[:2] == ["git", "clean"]):
                continue
            if step.words[:1] == ["trap"]:  # Its command runs last, if it runs at all.
                at_exit += (effect for intent in intents for effect in _settled(intent, Fate.MAYBE_RAN, output))
                continue
            # The shell opens a redirect before the program runs, so a program that fails has still written.
            is_refused = is_redirect_refused(step, complaints)
            opened = fate if is_refused or fate in (Fate.SKIPPED, Fate.MAYBE_RAN) else Fate.WORKED
            for intent in redirects:
                yield from _settled(intent, opened, output)
            yield from checked.get(index, ())
            for intent in intents:
                if isinstance(intent, Attempt):
                    yield from filter(None, [_deed(intent, step, fate, deeds)])
                elif isinstance(intent, TreeState):
                    yield from self._status(intent, step, fate, output)
                elif isinstance(intent, Doubt):
                    yield from _settled(
                        with_signs(intent, step, output, self._home, has_failed=fate is Fate.FAILED), fate, output
                    )
                    yield from reformatted(output)
                elif isinstance(intent, Write) and fate is Fate.FAILED:
                    yield intent._replace(outcome=_after_failure(intent, intents, step, complaints))
                else:
                    yield from _settled(intent, fate, output)
            if step.words[:2] == ["git", "clean"]:
                yield from removed_by_clean(output, step.cwd)
        yield from at_exit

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
        """Yield what `git status` showed.

        If a call runs it twice, the outputs cannot be told apart and neither is used.
        """
        if self._statuses == 1 and fate not in (Fate.FAILED, Fate.SKIPPED) and step.reports_status:
            is_piped = any(before is step and after.link is Link.PIPE for before, after in pairwise(self._steps))
            yield tree_state(asked, output, is_whole=fate is not Fate.MAYBE_RAN and not is_piped and not step.outputs)

    @cached_property
    def _statuses(self) -> int:
        return sum(isinstance(one, TreeState) for one in chain.from_iterable(self._intents))

    def digest(self, succeeded: bool | None, output: str, printed: Printed) -> tuple[ShellStep, ...]:
        """Each step as it was typed, and whether it is known to have worked."""
        fates = fates_of(self._steps, succeeded, complaints_in(output))
        deeds = self._deeds(fates, succeeded, output)
        digest = []
        checked = self.checks.effects(fates, printed)
        for index, (step, fate) in enumerate(zip(self._steps, fates, strict=True)):
            intents, redirects = self._intents[index], self._redirects[index]
            tried = [_deed(one, step, fate, deeds) for one in intents if isinstance(one, Attempt)]
            tried += [one for one in checked.get(index, ()) if isinstance(one, Attempt)]
            has_failed = any(one and one.outcome is Outcome.FAILED for one in tried)
            worked = bool(succeeded) and fate in (Fate.WORKED, Fate.RAN) and not has_failed
            words = dropwhile(lambda word: "=" in word, step.words)
            line = opening(" ".join(words), LABEL_CHARS).replace(UNKNOWN, "…")
            acts = bool(redirects) or any(not isinstance(one, TreeState) for one in intents)
            digest.append(ShellStep(line, worked, acts, any(map(needs_quotes, step.words)), fate is Fate.SKIPPED))
        return tuple(digest)


def _deed(intent: Attempt, step: Step, fate: Fate, deeds: Deeds) -> Attempt | None:
    return None if intent.work in CHECKS else deeds.settled(Deed(intent, step, fate))


def _redirects_of(step: Step) -> list[Effect]:
    shell = Invocation(step.words[0] if step.words else "", [">", *step.outputs], step.cwd)
    return [shell.write(word) for word in step.outputs if _is_file(word)]


def _is_file(word: str) -> bool:
    return not word.startswith("/dev/") and word.lower() != "nul"


def _outcome(intent: Write | TreeMove | Attempt, fate: Fate) -> Outcome:
    """Return an effect's outcome, given its step's fate. An uncertain effect stays so even if the step worked."""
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
    """Return the outcome of a write whose step failed.

    The program may have written first, like a linter that fixed some faults, or sed on one of two files.
    """
    if is_redirect_refused(step, complaints):
        return Outcome.FAILED
    complaint = complaints.get(step.words[0])
    if complaint is None:
        return Outcome.FAILED if step.words[0] in _ALL_OR_NOTHING else Outcome.UNKNOWN
    writes = sum(isinstance(intent, Write) for intent in intents)
    is_blamed = any(basename(path) in complaint for path in (write.path, write.copy_of) if path)
    is_about_a_file = "No such file" in complaint or "denied" in complaint
    return Outcome.UNKNOWN if writes > 1 and is_about_a_file and not is_blamed else Outcome.FAILED
