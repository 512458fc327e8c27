"""One call of the shell: what its steps would do, and what they did, given how the call ended."""

from collections.abc import Iterator
from itertools import chain

from analyzer.evidence.effects import Doubt, Effect, Errand, GitAct, Outcome, Seen, TestRun, Write
from analyzer.evidence.shell.arguments import Invocation
from analyzer.evidence.shell.fates import Fate, complaints_in, fates_of
from analyzer.evidence.shell.git import judge_git_act
from analyzer.evidence.shell.programs import Programs
from analyzer.evidence.shell.steps import Link, Step
from analyzer.evidence.test_output import shows_green_ci, shows_tests, with_output

_OUTCOMES = {Fate.WORKED: Outcome.DONE, Fate.FAILED: Outcome.FAILED, Fate.SKIPPED: Outcome.FAILED}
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
        self.is_idle = not any(self._intents) and not any(self._redirects)

    def test_logs(self) -> list[str]:
        """The files that a test run's output was sent to."""
        pairs = zip(self._steps, self._intents, strict=True)
        tested = (step for step, intents in pairs if any(map(_is_local_test, intents)))
        return [word for step in tested for word in step.outputs if _is_file(word)]

    def effects(self, succeeded: bool | None, output: str, *, has_ended: bool = True) -> Iterator[Effect]:
        complaints = complaints_in(output)
        fates = fates_of(self._steps, succeeded, complaints)
        if not has_ended:
            fates = [Fate.MAYBE_RAN] * len(fates)
        test_count = sum(map(_is_local_test, chain.from_iterable(self._intents)))
        for step, fate, intents, redirects in zip(self._steps, fates, self._intents, self._redirects, strict=True):
            # The shell opens a redirect before the program runs, so a program that fails has still written.
            is_refused = any(word in complaints for word in step.outputs)
            opened = fate if is_refused or fate in (Fate.SKIPPED, Fate.MAYBE_RAN) else Fate.WORKED
            for intent in redirects:
                yield from _settled(intent, opened, output)
            for intent in intents:
                if isinstance(intent, TestRun) and intent.in_ci:
                    yield from [intent] if shows_green_ci(output) else []
                elif isinstance(intent, TestRun) and fate is not Fate.SKIPPED:
                    outcome = _OUTCOMES.get(fate, Outcome.UNKNOWN)
                    yield with_output(intent._replace(outcome=outcome, shares_output=test_count > 1), output)
                elif isinstance(intent, Write) and fate is Fate.FAILED:
                    yield intent._replace(outcome=_after_failure(intent, intents, step, complaints))
                else:
                    yield from _settled(intent, fate, output)
        if not test_count and (wrapper := self._opaque_step()) and shows_tests(output):
            yield with_output(TestRun(wrapper.what.strip("`"), Outcome.UNKNOWN, is_inferred=True), output)

    def _opaque_step(self) -> Doubt | None:
        doubts = (intent for intents in self._intents for intent in intents if isinstance(intent, Doubt))
        return next((doubt for doubt in doubts if doubt.scope is None), None)


def _is_local_test(intent: Effect) -> bool:
    return isinstance(intent, TestRun) and not intent.in_ci


def _is_file(word: str) -> bool:
    return not word.startswith("/dev/") and word.lower() != "nul"


def _settled(intent: Effect, fate: Fate, output: str) -> Iterator[Effect]:
    if fate is Fate.RAN and not isinstance(intent, GitAct):
        is_clean = not any(sign in output for sign in _CRASH_SIGNS)
        fate = Fate.WORKED if is_clean or not isinstance(intent, Write | Doubt) else fate
    outcome = _OUTCOMES.get(fate, Outcome.UNKNOWN)
    if isinstance(intent, GitAct):
        if intent.outcome is Outcome.UNKNOWN or fate is Fate.SKIPPED:
            yield intent._replace(outcome=Outcome.FAILED) if outcome is Outcome.FAILED else intent
        else:
            yield judge_git_act(intent._replace(outcome=outcome), output, ran=fate is Fate.RAN)
    elif isinstance(intent, Doubt):
        if fate is not Fate.SKIPPED:
            yield intent._replace(is_edit=intent.is_edit and outcome is Outcome.DONE)
    elif isinstance(intent, Errand | Seen | TestRun):
        if outcome is not Outcome.FAILED:
            yield intent
    else:
        yield intent._replace(outcome=outcome)


def _after_failure(write: Write, intents: list[Effect], step: Step, complaints: dict[str, str]) -> Outcome:
    """A program that fails may have written first: a linter that fixed some faults, or sed on one of two files."""
    if any(word in complaints for word in step.outputs):
        return Outcome.FAILED
    complaint = complaints.get(step.words[0])
    if complaint is None:
        return Outcome.FAILED if step.words[0] in _ALL_OR_NOTHING else Outcome.UNKNOWN
    writes = sum(isinstance(intent, Write) for intent in intents)
    is_blamed = any(path.rpartition("/")[2] in complaint for path in (write.path, write.copy_of) if path)
    is_about_a_file = "No such file" in complaint or "denied" in complaint
    return Outcome.UNKNOWN if writes > 1 and is_about_a_file and not is_blamed else Outcome.FAILED


_ALL_OR_NOTHING = frozenset({"sed", "git", "cp", "mv", "rm", "touch", "tee", "perl", "curl"})
