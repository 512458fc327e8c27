"""One call of the shell: what its steps would do, and what they did, given how the call ended."""

from collections.abc import Iterator
from itertools import chain, dropwhile

from analyzer.evidence.effects import Attempt, Doubt, Effect, Folder, Move, Outcome, TreeMove, Write
from analyzer.evidence.shell.arguments import LABEL_CHARS, Invocation
from analyzer.evidence.shell.fates import Fate, complaints_in, fates_of, is_redirect_refused
from analyzer.evidence.shell.git import judge_git_act, removed_by_clean, without_status_lines
from analyzer.evidence.shell.programs import Programs
from analyzer.evidence.shell.steps import UNKNOWN, Link, Step
from analyzer.evidence.shell.tables import BUILD_OUTPUT
from analyzer.evidence.test_output import read_output, shows_tests, with_output
from analyzer.paths import basename
from analyzer.run.model import ShellStep
from analyzer.work import CHECKS, GIT_WORK, Work

_OUTCOMES = {Fate.WORKED: Outcome.DONE, Fate.FAILED: Outcome.FAILED, Fate.SKIPPED: Outcome.FAILED}
_ALL_OR_NOTHING = frozenset({"sed", "git", "cp", "mv", "rm", "touch", "tee", "perl", "curl"})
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
        self._test_count = sum(map(_is_local_test, chain.from_iterable(self._intents)))
        self.is_idle = not any(self._intents) and not any(self._redirects)

    def test_logs(self) -> list[str]:
        """The files that a test run's output was sent to."""
        pairs = zip(self._steps, self._intents, strict=True)
        tested = (step for step, intents in pairs if any(map(_is_local_test, intents)))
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
        if not self._test_count and (wrapper := self._opaque_step()) and shows_tests(output):
            yield with_output(Attempt(Work.TESTS, wrapper.what.strip("`"), Outcome.UNKNOWN, is_inferred=True), output)

    def digest(self, succeeded: bool | None, output: str) -> tuple[ShellStep, ...]:
        """Each step as it was typed, and whether it is known to have worked."""
        fates = fates_of(self._steps, succeeded, complaints_in(output))
        digest = []
        for step, fate, intents, redirects in zip(self._steps, fates, self._intents, self._redirects, strict=True):
            tried = [self._attempt(one, step, fate, output) for one in intents if isinstance(one, Attempt)]
            has_failed = any(one and read_output(one).outcome is Outcome.FAILED for one in tried)
            worked = bool(succeeded) and fate in (Fate.WORKED, Fate.RAN) and not has_failed
            words = dropwhile(lambda word: "=" in word, step.words)
            line = " ".join(words)[:LABEL_CHARS].replace(UNKNOWN, "…")
            digest.append(ShellStep(line, worked, acts=bool(intents or redirects)))
        return tuple(digest)

    def _attempt(self, intent: Attempt, step: Step, fate: Fate, output: str) -> Attempt | None:
        attempt = intent._replace(outcome=_outcome(intent, fate), shares_output=self._test_count > 1, cwd=step.cwd)
        if fate is Fate.SKIPPED:
            return None if attempt.work in CHECKS else attempt
        if attempt.work in CHECKS:
            return with_output(attempt, output)
        if attempt.work in GIT_WORK:
            output = without_status_lines(output, sum(step.words == ["git", "status"] for step in self._steps))
            return judge_git_act(attempt, output, ran=fate in (Fate.RAN, Fate.WORKED))
        return attempt

    def _opaque_step(self) -> Doubt | None:
        doubts = (intent for intents in self._intents for intent in intents if isinstance(intent, Doubt))
        return next((doubt for doubt in doubts if doubt.scope in (None, BUILD_OUTPUT)), None)


def _is_local_test(intent: Effect) -> bool:
    return isinstance(intent, Attempt) and intent.work is Work.TESTS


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
    elif isinstance(intent, Folder) and fate not in (Fate.FAILED, Fate.SKIPPED):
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
