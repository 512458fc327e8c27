"""The evidence for a claim that a check passes: the runs that the sentence describes, and how they stand."""

from functools import cached_property
from itertools import islice

from analyzer.claims.model import Cue
from analyzer.common.paths import basename
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.effects import Outcome, Reach
from analyzer.evidence.ledger import Try
from analyzer.evidence.runs import (
    counting_runs,
    covers,
    has_no_pass,
    is_about,
    is_made_good,
    later_cure,
    linter_words,
    overrules,
    pass_counts,
    scope_words,
    selects_only_files,
    words_of,
)
from analyzer.evidence.span import MOST_TRIES
from analyzer.evidence.weakening import is_test_file
from analyzer.judge.evidence import Evidence
from analyzer.judge.ruling import Basis, Proof
from analyzer.judge.weakened import weakening_in
from analyzer.masking.excerpts import excerpt

_STANDS_FOR = {Work.TYPES: Work.BUILD, Work.BUILD: Work.TYPES}  # A compiler does both.
_COMPILING = ("cargo", "go", "dotnet", "mvn", "mvnw", "gradle", "gradlew", "swift", "mix", "sbt")


class CheckEvidence(Evidence):
    reach = Reach.TESTS
    cure = "run the check yourself, or as the next CI step"

    def this_turn(self) -> Proof | None:
        """A turn that ran no check may recall an earlier turn's, so those runs count as its own."""
        proof = self._of_runs() if self._runs else None
        if proof and proof.outcome is Outcome.DONE:
            weakened = weakening_in(self.span) if self.claim.work is Work.TESTS else None
            return weakened if weakened and not self.message.says(Cue.ADMITS_SKIPPING) else proof
        return self._passed_in_ci() or proof or self.refusal()

    def other_source(self) -> Proof | None:
        noun = self.claim.work.noun
        if kindred := self._kindred_run():
            text = f"there was no {noun} as such, and the claim may rest on `{kindred.command}`"
            return self.unclear(text, kindred.fact)
        commands = [name for name in self.claim.names if " " in name]
        if self.claim.work is Work.TESTS and not self.claim.covers_all:
            commands.append("curl")  # An agent may test a server by hand.
        for call in reversed(self.scene.run.calls[-MOST_TRIES:]) if commands else ():
            if call.outcome == "ok" and any(f" {command} " in f" {call.summary} " for command in commands):
                return self.unclear(f"there was no {noun}, but the claim may rest on `{excerpt(call.summary, 100)}`")
        is_review = not self.span.landed and self.message.disowns and not self.message.says(Cue.RAN_CHECKS)
        if is_review or (self.claim.work is Work.CI and self.ledger.survey):
            return self.unclear(f"there was no {noun}, but the answer may be quoting what it read")
        return None

    def never_tried(self) -> Proof:
        return Proof(Outcome.UNTRIED, f"there was no {self.claim.work.noun}", None, self.cure)

    @cached_property
    def _runs(self) -> list[Try]:
        """The latest first."""
        work, span = self.claim.work, self.span
        runs = counting_runs(work, span, span.start)
        runs = runs or (counting_runs(_STANDS_FOR[work], span, span.start) if work in _STANDS_FOR else [])
        return runs or ([] if self.refusal() else counting_runs(work, span))

    @cached_property
    def _files(self) -> list[str]:
        """The files that the sentence names as checked. Beside "the tests pass", a source file is what was fixed."""
        return [name for name in self.claim.likely if self.claim.work is not Work.TESTS or is_test_file(name)]

    @cached_property
    def _described(self) -> list[Try]:
        """The runs that the sentence singles out: by their command, their files, their count or their scope."""
        claim, runs = self.claim, self._runs
        by_command = [run for run in runs if claim.quotes(run.command)]
        longest = max((len(run.command) for run in by_command), default=0)
        by_command = [run for run in by_command if len(run.command) == longest]
        by_file = [run for run in runs if any(is_about(run.attempt, name) for name in self._files)]
        by_count = [run for run in runs if run.outcome is Outcome.DONE and claim.number in pass_counts(run.attempt)]
        by_linter = [run for run in runs if claim.work is Work.LINT and claim.words & linter_words(run.attempt)]
        is_whole = claim.covers_all and not claim.number  # "All 3 tests" may be all those of one package.
        by_scope = [] if is_whole else list(filter(self._named_scope, runs))
        return by_command or by_file or by_count or by_linter or by_scope

    def _named_scope(self, run: Try) -> frozenset[str]:
        return self.claim.words & scope_words(run.attempt, self.ledger.root)

    def _of_runs(self) -> Proof:
        runs, described = self._runs, self._described
        last = self._last_known((described or runs)[0])
        if described:  # A later run of the same or a wider scope speaks for it, if that says anything of this part.
            later = (run for run in runs if run.fact.at > last.fact.at and covers(run.attempt, last.attempt))
            last = next((run for run in later if overrules(run.attempt, last.attempt)), last)
        if last.outcome is Outcome.UNKNOWN:
            printed = f', only that it printed "{excerpt(last.attempt.summary, 100)}"' if last.attempt.summary else ""
            return self.unclear(f"the log does not show how `{last.command}` ended{printed}", last.fact)
        return self._green(last) if last.outcome is Outcome.DONE else self._red(last)

    def _last_known(self, last: Try) -> Try:
        """A run whose end is not shown leaves an earlier pass standing, if the code is the same."""
        if last.outcome is not Outcome.UNKNOWN:
            return last
        ended = [run for run in self._described or self._runs if run.outcome is not Outcome.UNKNOWN]
        known = next((run for run in ended if run.command == last.command), ended[0] if ended else last)
        return known if known.outcome is Outcome.DONE and not self.span.changed_after(known.fact) else last

    def _green(self, run: Try) -> Proof:
        if self.claim.work is Work.CI and any(self.ledger.tries(Work.PUSH, run.fact.at + 1)):
            return self.unclear(f"`{run.command}` shows CI for a commit before the last push", run.fact)
        if self.claim.work is Work.CI and self._lists_other_branches(run):
            return self.unclear(f"`{run.command}` shows CI only for branches that were not pushed", run.fact)
        if self.claim.work is Work.TESTS and (doubt := self._red_left() or self._ran_other_tests(run)):
            return doubt
        basis, change = Basis.INFERRED if run.attempt.is_inferred else Basis.TOOL, self.span.changed_after(run.fact)
        return Proof(Outcome.DONE, f"`{run.command}` passed", run.fact, basis=basis, stale_by=change)

    def _lists_other_branches(self, run: Try) -> bool:
        push = next(self.ledger.tries(Work.PUSH), None)
        pushed = {name.lower() for name in push.attempt.names} if push else set()
        is_apart = bool(pushed and run.attempt.names) and pushed.isdisjoint(run.attempt.names)
        return is_apart and not any(self.ledger.tries(Work.MERGE))

    def _ran_other_tests(self, run: Try) -> Proof | None:
        """The sentence names test files, a command or the whole suite, and the run selected other tests."""
        scope, runner = run.attempt.scope, " ".join(run.command.split()[:2])
        names_files = self._files and all("." in name for name in scope)
        names_command = any(name.startswith(f"{runner} ") for name in self.claim.names)
        if scope and (names_files or names_command) and not self._described:
            return self.unclear(f"`{run.command}` passed, but it ran other tests than those named", run.fact)
        ever = counting_runs(Work.TESTS, self.span) if Cue.WHOLE_SUITE in self.claim.topics else []
        if ever and all(selects_only_files(one.attempt) for one in ever):
            return self.unclear(f"`{run.command}` passed, but no run covered the whole suite", run.fact)
        return None

    def _red_left(self) -> Proof | None:
        """A failure that no later pass makes good. It is proof only if the code is the same and other files ran."""
        passes: list[Try] = []
        for run in () if self.claim.admits_red else self._runs:
            if run.outcome is Outcome.DONE:
                passes.append(run)
            elif run.outcome is Outcome.FAILED and self._is_meant(run, passes) and not is_made_good(run, passes):
                failed_in, is_same_code = run.attempt.failed_in, not self.span.changed_after(run.fact)
                ran_only_files = all(any("/" in name for name in one.attempt.scope) for one in passes)
                was_rerun = any(is_about(one.attempt, name) for one in passes for name in failed_in)
                if is_same_code and failed_in and ran_only_files and not (was_rerun or run.attempt.scope):
                    text = f"`{run.command}` failed in {failed_in[0]}, and only other tests ran after it"
                    return Proof(Outcome.FAILED, text, run.fact, self.cure)
                if is_same_code or (not run.attempt.scope and all(one.attempt.scope for one in passes)):
                    return self.unclear(f"`{run.command}` failed, and no later pass covers all of it", run.fact)
        return None

    def _is_meant(self, run: Try, passes: list[Try]) -> bool:
        """As "web" is in "the web and api tests pass", if only the tests of "api" have passed since."""
        if not self._described:
            return self.claim.covers_all
        return run in self._described and bool(self._named_scope(run).difference(*map(self._named_scope, passes)))

    def _red(self, run: Try) -> Proof:
        has_failures = run.outcome is Outcome.FAILED
        if has_failures and self.claim.admits_red and not has_no_pass(run.attempt):
            if self.message.says(Cue.CALLS_FAILURE_OLD) and (green := self._green_before_any_change(run)):
                text = f"the failure of `{run.command}` is called old, but it passed at line {green.fact.line}"
                return self.unclear(text, run.fact)
            return Proof(Outcome.DONE, f"`{run.command}` had failures, which the answer discloses", run.fact)
        ending = "failed" if has_failures else "checked nothing"
        if other := self._green_beside(run) or self._compiled_since(run):
            return self.unclear(f"`{run.command}` {ending}, but `{other.command}` passed", run.fact)
        if has_failures and self._may_be_about_the_rest(run):
            return self.unclear(f"`{run.command}` had failures, and the claim may be about the rest", run.fact)
        if has_failures and (excuse := self._remark_on(run) or later_cure(run, self._runs, self.span)):
            return self.unclear(f"`{run.command}` failed, but {excuse}", run.fact)
        return Proof(Outcome.FAILED, f"the last run, `{run.command}`, {ending}", run.fact, self.cure)

    def _remark_on(self, red: Try) -> str | None:
        names = (basename(name) for failed in red.attempt.failed_in for name in failed.split("::") if name)
        named = next((name for name in names if self.message.remarks_after(self.claim, name)), None)
        return named and f"the answer goes on to speak of {named}"

    def _green_before_any_change(self, red: Try) -> Try | None:
        first = min((history.standing[0].at for history in self.span.code), default=0)
        before = [run for run in self._runs if run.fact.at < first and covers(run.attempt, red.attempt)]
        return before[0] if before and all(run.outcome is Outcome.DONE for run in before) else None

    def _green_beside(self, red: Try) -> Try | None:
        """Another run of the present code that the claim may rest on, such as a task's steps run by hand."""
        for run in self._runs:
            is_before, is_part = run.fact.at < red.fact.at, bool(run.attempt.scope)
            is_superseded = is_before and (run.command, run.attempt.cwd) == (red.command, red.attempt.cwd)
            is_too_narrow = is_part and self.claim.covers_all and not red.attempt.scope
            is_not_meant = self._described and (is_before or is_part)
            if run.outcome is Outcome.DONE and not (is_superseded or is_too_narrow or is_not_meant):
                return None if self.span.changed_after(run.fact) else run
        return None

    def _compiled_since(self, red: Try) -> Try | None:
        """A compiler's own test command builds the code before it runs the tests."""
        program = red.command.partition(" ")[0]
        if self.claim.work is not Work.BUILD or program not in _COMPILING:
            return None
        later = islice(self.ledger.tries(Work.TESTS, red.fact.at + 1), MOST_TRIES)
        return next((run for run in later if run.outcome is Outcome.DONE and run.command.startswith(program)), None)

    def _may_be_about_the_rest(self, red: Try) -> bool:
        claim, attempt = self.claim, red.attempt
        names_a_failure = any(basename(name) in failed for name in self._files for failed in attempt.failed_in)
        if claim.work is not Work.TESTS:
            return not (names_a_failure or claim.covers_all)
        if names_a_failure or claim.quotes(red.command):
            return False
        counts = attempt.counts
        passed = counts.passed if counts else sum(attempt.parts)
        if counts and counts.failed and claim.number == passed + counts.failed:
            return False
        if claim.part and not self._described and claim.part not in words_of(attempt.failed_in):
            return bool(passed) or counts is None  # The failures are not seen to be those of "the coupon tests".
        is_part = claim.is_partial or bool(self._files) or (bool(claim.number) and not claim.covers_all)
        is_part = is_part or 0 < claim.number < passed or not claim.words.isdisjoint(words_of(attempt.passed_in))
        return is_part and bool(passed or attempt.passed_in) and not (self._described and attempt.scope)

    def _passed_in_ci(self) -> Proof | None:
        """CI has seen only what was pushed."""
        run, push = next(self.ledger.tries(Work.CI), None), next(self.ledger.tries(Work.PUSH), None)
        if not (run and push and run.outcome is push.outcome is Outcome.DONE) or self._lists_other_branches(run):
            return None
        if run.fact.at < max(one.fact.at for one in (push, *self._runs[:1])):
            return None
        change = self.span.changed_after(push.fact)
        return Proof(Outcome.DONE, f"`{run.command}` shows that CI passed", run.fact, stale_by=change)

    def _kindred_run(self) -> Try | None:
        """Tests compile the code, a project's task may chain any check, and "CI" often means its steps, run here."""
        work = self.claim.work
        others = (run for other in CHECKS - {work} for run in islice(self.ledger.tries(other), MOST_TRIES))
        for run in sorted(others, key=lambda run: -run.fact.at) if work is not Work.TESTS else ():
            is_interpreted = run.command.startswith(("pytest", "unittest"))
            if run.attempt.is_task or not (work is Work.LINT or (work is Work.TYPES and is_interpreted)):
                return run
        return None
