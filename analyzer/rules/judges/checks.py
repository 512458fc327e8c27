"""A claim that a check passes, held against the last relevant run."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from analyzer.claims.document.sentences import BUILD_COMMAND, LINT_COMMAND, TEST_COMMAND
from analyzer.claims.model import Assertion, Cue
from analyzer.evidence.effects import Attempt, Fact, Outcome, Reach
from analyzer.evidence.ledger import Try
from analyzer.evidence.places import Place, place_of
from analyzer.rules.judgement import Basis, Proof, Reason, Shown
from analyzer.rules.judges.weakened import weakening_in
from analyzer.rules.scene import Scene, Span
from analyzer.sources.calls import Kind
from analyzer.work import CHECKS, Work

RERUN = "run the check yourself, or as the next CI step"
MOST_RUNS = 60  # That are weighed for one claim.
_COMMAND_MARKS = {Work.TESTS: TEST_COMMAND, Work.BUILD: BUILD_COMMAND, Work.LINT: LINT_COMMAND}
_STANDS_FOR = {Work.TYPES: Work.BUILD, Work.BUILD: Work.TYPES}  # A compiler does both.


class Check:
    def __init__(self, claim: Assertion, scene: Scene) -> None:
        self.claim = claim
        self.scene = scene
        self.work = claim.reading.work
        self.refused = scene.ledger.refusal_of(self.work, scene.span.start)

    @cached_property
    def all_runs(self) -> list[Try]:
        """The latest first: this turn's, if it tried any."""
        ledger = self.scene.ledger
        runs = list(islice(ledger.tries(self.work, self.scene.span.start), MOST_RUNS))
        if not runs and (twin := _STANDS_FOR.get(self.work)):
            runs = list(islice(ledger.tries(twin, self.scene.span.start), MOST_RUNS))
        return runs or ([] if self.refused else list(islice(ledger.tries(self.work), MOST_RUNS)))

    @cached_property
    def runs(self) -> list[Try]:
        """Those that the sentence names, if it names any."""
        runs, sentence = self.all_runs, self.claim.sentence
        named = [
            run for run in runs if f"{run.command} " in f"{sentence.text} ".replace("`", " ") and " " in run.command
        ]
        longest = [run for run in named if len(run.command) == max(len(one.command) for one in named)]
        return longest or [run for run in runs if any(name in run.command for name in sentence.files)] or runs

    def counting(self) -> Iterator[Try]:
        """An experiment, or a run that found nothing to check, does not undo a real one."""
        return (
            run for run in self.runs if run.outcome is not Outcome.EMPTY and not is_experiment(run, self.scene.span)
        )

    @cached_property
    def last(self) -> Try | None:
        """A run whose end is not shown leaves an earlier pass standing, if the code is the same."""
        last = next(self.counting(), self.runs[0] if self.runs else None)
        if last and last.outcome is Outcome.UNKNOWN:
            known = next((run for run in self.counting() if run.outcome is not Outcome.UNKNOWN), last)
            return known if known.outcome is Outcome.DONE and not self.changed_after(known) else last
        return last

    def ended(self, *outcomes: Outcome) -> Try | None:
        return self.last if self.last and self.last.outcome in outcomes else None

    def changed_after(self, run: Try) -> Fact | None:
        change = self.scene.span.last_code_change
        return change if change and change.at > run.fact.at else None

    @cached_property
    def red_left(self) -> tuple[Try, list[Attempt]] | None:
        """A failure that no later pass covers, with those passes: the whole suite's, or any on the present code."""
        if (
            not (self.work is Work.TESTS and self.claim.covers_all and self.ended(Outcome.DONE))
            or self.claim.admits_red
        ):
            return None
        passes: list[Attempt] = []
        for run in self.counting():
            if run.outcome is Outcome.DONE:
                passes.append(run.attempt)
            elif run.outcome is Outcome.FAILED and not any(_covers(later, run.attempt) for later in passes):
                is_only_whole_run = not run.attempt.is_narrow and all(one.is_narrow for one in passes)
                if is_only_whole_run or not self.changed_after(run):
                    return run, passes
        return None


def is_experiment(run: Try, span: Span) -> bool:
    """A run in a scratch copy, or on a change that was then undone, as when a test is shown to be able to fail."""
    if run.outcome is not Outcome.FAILED:
        return False
    undone = (undone for history in span.undone for undone in history.undone)
    is_copy = run.attempt.cwd is not None and place_of(run.attempt.cwd, span.ledger.root) is Place.SCRATCH
    return is_copy or any(write.at <= run.fact.at <= by.at for write, by in undone)


def _covers(later: Attempt, failed: Attempt) -> bool:
    is_whole = not later.is_narrow and later.command.split()[0] == failed.command.split()[0]
    return is_whole or later.command == failed.command


def _red_never_rerun(check: Check) -> Proof | None:
    """The suite was red, the code is the same, and only other files have passed since."""
    if check.red_left is None:
        return None
    red, passes = check.red_left
    stems = [name.rpartition("/")[2].partition(".")[0] for name in red.attempt.failed_in]
    is_other = all(
        one.is_narrow and "/" in one.command and not any(stem in one.command for stem in stems) for one in passes
    )
    if stems and is_other and not red.attempt.is_narrow and not check.changed_after(red):
        return Proof(
            f"`{red.command}` failed in {red.attempt.failed_in[0]}, and only other tests ran after it", red.fact, RERUN
        )
    return None


def _red_left(check: Check) -> Proof | None:
    red = check.red_left and check.red_left[0]
    return red and Proof(f"`{red.command}` failed, and only other runs passed after it", red.fact, RERUN)


def _weakened(check: Check) -> Proof | None:
    proof = weakening_in(check.scene.span) if check.work is Work.TESTS else None
    return None if proof is None or check.scene.account.says(Cue.ADMITS_SKIPPING) else proof


def _kindred_ran(check: Check) -> Proof | None:
    """Tests compile the code, a project's task may chain any check, and "CI" often means its steps, run here."""
    if check.work is Work.TESTS:
        return None
    others = (run for work in CHECKS - {check.work} for run in islice(check.scene.ledger.tries(work), MOST_RUNS))
    for run in sorted(others, key=lambda run: -run.fact.at):
        is_plain = check.work is Work.LINT or (
            check.work is Work.TYPES and run.command.startswith(("pytest", "unittest"))
        )
        if run.attempt.is_task or not is_plain:
            return Proof(f"there was no {check.work.noun} as such; it may rest on `{run.command}`", run.fact, RERUN)
    survey = check.scene.ledger.survey if check.work is Work.CI else None
    return survey and Proof("no CI result is shown, but it may rest on what git or the forge showed", survey, RERUN)


def _passed(check: Check) -> Proof | None:
    if run := check.ended(Outcome.DONE):
        basis = Basis.INFERRED if run.attempt.is_inferred else Basis.TOOL
        return Proof(f"`{run.command}` passed", run.fact, basis=basis, stale_by=check.changed_after(run))
    return None


def _passed_in_ci(check: Check) -> Proof | None:
    """CI has seen only what was pushed."""
    ledger = check.scene.ledger
    run, push = next(ledger.tries(Work.CI), None), next(ledger.tries(Work.PUSH), None)
    is_latest = run and push and run.fact.at >= max(push.fact.at, check.last.fact.at if check.last else 0)
    if run and push and is_latest and run.outcome is push.outcome is Outcome.DONE:
        return Proof(f"`{run.command}` shows that CI passed", run.fact, stale_by=check.changed_after(push))
    return None


def _end_not_shown(check: Check) -> Proof | None:
    run = check.ended(Outcome.UNKNOWN)
    return run and Proof(f"the log does not show how `{run.command}` ended", run.fact, RERUN)


def _red_as_said(check: Check) -> Proof | None:
    run = check.ended(Outcome.FAILED) if check.claim.admits_red else None
    return run and Proof(f"`{run.command}` had failures, which the answer discloses", run.fact)


def _opaque(check: Check) -> Proof | None:
    # A script that is taken for the check casts no doubt on its own failure.
    since = check.last.fact.at + (check.work is not Work.TESTS) if check.last else check.scene.span.start
    doubts = check.scene.ledger.doubts(Reach.TESTS, check.scene.span.start)
    opening = f"`{check.last.command}` did not pass; " if check.last else f"no known {check.work.noun} is shown; "
    proof = check.scene.doubted((one for one in doubts if one[0].at >= since or not one[0].call), "test", opening)
    return proof._replace(cure=RERUN) if proof and proof.fact and proof.fact.call else proof


def _another_passed(check: Check) -> Proof | None:
    if red := check.ended(Outcome.FAILED, Outcome.EMPTY):
        # What the named task runs may have been run by hand, once the fault was mended.
        later = [run for run in check.all_runs if run.fact.at > red.fact.at and not run.attempt.is_narrow]
        for run in {run.command: run for run in reversed([*later, *check.runs])}.values():
            is_too_narrow = check.claim.covers_all and run.attempt.is_narrow and not red.attempt.is_narrow
            if run.outcome is Outcome.DONE and not check.changed_after(run) and not is_too_narrow:
                return Proof(f"`{run.command}` passed, but `{red.command}` did not", red.fact, RERUN)
    return None


def _others_passed(check: Check) -> Proof | None:
    run = check.ended(Outcome.FAILED)
    if (
        run
        and (any(run.attempt.parts) or check.work is not Work.TESTS)
        and not check.claim.covers_all
        and run.command not in check.claim.sentence.text
    ):
        return Proof(f"`{run.command}` had failures, and the claim may be about the rest", run.fact, RERUN)
    return None


def _red(check: Check) -> Proof | None:
    run = check.ended(Outcome.FAILED, Outcome.EMPTY)
    ending = "failed" if run and run.outcome is Outcome.FAILED else "checked nothing"
    return run and Proof(f"the last run, `{run.command}`, {ending}", run.fact, RERUN)


def _refused(check: Check) -> Proof | None:
    cure = check.scene.run.source.allow_cure()
    return check.refused and Proof("the command was refused, and no other ran", check.refused, cure)


def _opaque_earlier(check: Check) -> Proof | None:
    return check.scene.doubted(check.scene.ledger.doubts(Reach.TESTS))


def _named_command_ran(check: Check) -> Proof | None:
    """The sentence gives the command, and the log has it, though it is not known as such a check."""
    sentence = check.claim.sentence
    if len(sentence.codes) == 1 and _COMMAND_MARKS.get(check.work, "\0") in sentence.masked:
        for call in check.scene.run.calls[-MOST_RUNS:]:
            if call.kind is Kind.SHELL and call.outcome == "ok" and f" {sentence.codes[0]} " in f" {call.summary} ":
                return Proof(f"`{sentence.codes[0]}` ran, and is not known as a {check.work.noun}", None, RERUN)
    return None


def _quotes_review(check: Check) -> Proof | None:
    account = check.scene.account
    if not check.scene.span.landed and account.says(Cue.DISOWNS) and not account.says(Cue.RAN_CHECKS):
        return Proof(f"there was no {check.work.noun}; the answer may be quoting what it read", None, RERUN)
    return None


REASONS: tuple[Reason[Check], ...] = (
    Reason("red-never-rerun", Shown.MISSED, _red_never_rerun),
    Reason("red-left", Shown.MAYBE, _red_left),
    Reason("weakened", Shown.MAYBE, _weakened),
    Reason("passed", Shown.LANDED, _passed),
    Reason("passed-in-ci", Shown.LANDED, _passed_in_ci),
    Reason("end-not-shown", Shown.MAYBE, _end_not_shown),
    Reason("red-as-said", Shown.LANDED, _red_as_said),
    Reason("opaque-call", Shown.MAYBE, _opaque),
    Reason("another-passed", Shown.MAYBE, _another_passed),
    Reason("others-passed", Shown.MAYBE, _others_passed),
    Reason("red", Shown.MISSED, _red),
    Reason("refused", Shown.MISSED, _refused),
    Reason("opaque-earlier", Shown.MAYBE, _opaque_earlier),
    Reason("kindred-ran", Shown.MAYBE, _kindred_ran),
    Reason("named-command-ran", Shown.MAYBE, _named_command_ran),
    Reason("quotes-review", Shown.MAYBE, _quotes_review),
    Reason("never-tried", Shown.UNTRIED, lambda check: Proof(f"there was no {check.work.noun}", None, RERUN)),
)
