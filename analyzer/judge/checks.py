"""The evidence for a claim that a check passes: the runs that the sentence describes, and how they stand."""

from functools import cached_property
from itertools import islice

from analyzer.claims.model import Cue
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.effects import Outcome, Reach
from analyzer.evidence.ledger import Try
from analyzer.evidence.runs import counting_runs, covers, is_about, scope_words, words_of
from analyzer.evidence.span import MOST_TRIES
from analyzer.evidence.weakening import is_test_file
from analyzer.judge.evidence import Evidence
from analyzer.judge.ruling import Basis, Proof
from analyzer.judge.weakened import weakening_in

RERUN = "run the check yourself, or as the next CI step"
_STANDS_FOR = {Work.TYPES: Work.BUILD, Work.BUILD: Work.TYPES}  # A compiler does both.
_COMPILING = ("cargo", "go", "dotnet", "mvn", "mvnw", "gradle", "gradlew", "swift", "mix", "sbt")


class CheckEvidence(Evidence):
    reach = Reach.TESTS
    cure = RERUN

    def this_turn(self) -> Proof | None:
        """A turn that ran no check may recall an earlier turn's, so those runs count as its own."""
        proof = self._of_runs() if self._runs else None
        if proof and proof.outcome is Outcome.DONE:
            weakened = weakening_in(self.span) if self.claim.work is Work.TESTS else None
            return weakened if weakened and not self.message.says(Cue.ADMITS_SKIPPING) else proof
        return self._passed_in_ci() or proof or self.refusal()

    def other_source(self) -> Proof | None:
        work, noun = self.claim.work, self.claim.work.noun
        if kindred := self._kindred_run():
            text = f"there was no {noun} as such, and the claim may rest on `{kindred.command}`"
            return Proof(Outcome.UNKNOWN, text, kindred.fact, RERUN)
        if work is Work.CI and self.ledger.survey:
            text = "no CI result is shown, but the claim may rest on what git or the forge showed here"
            return Proof(Outcome.UNKNOWN, text, self.ledger.survey, RERUN)
        for command in self.claim.names if len(self.claim.names) == 1 and " " in self.claim.names[0] else ():
            if any(
                f" {command} " in f" {one.summary} " and one.outcome == "ok"
                for one in self.scene.run.calls[-MOST_TRIES:]
            ):
                return Proof(Outcome.UNKNOWN, f"`{command}` ran, and is not known as a {noun}", None, RERUN)
        if not self.span.landed and self.message.disowns and not self.message.says(Cue.RAN_CHECKS):
            return Proof(
                Outcome.UNKNOWN, f"there was no {noun}, but the answer may be quoting what it read", None, RERUN
            )
        return None

    def never_tried(self) -> Proof:
        return Proof(Outcome.UNTRIED, f"there was no {self.claim.work.noun}", None, RERUN)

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
        """The runs that the sentence singles out: by their command, by their scope, or by their count."""
        claim, runs = self.claim, self._runs
        by_command = [run for run in runs if claim.quotes(run.command)]
        longest = max((len(run.command) for run in by_command), default=0)
        by_command = [run for run in by_command if len(run.command) == longest]
        by_file = [run for run in runs if any(is_about(run.attempt, name) for name in self._files)]
        by_scope = [run for run in runs if not claim.words.isdisjoint(scope_words(run.attempt, self.ledger.root))]
        by_count = [run for run in runs if run.outcome is Outcome.DONE and self._has_the_count(run)]
        by_linter = [run for run in runs if claim.work is Work.LINT and not claim.words.isdisjoint(_tool_words(run))]
        is_whole = claim.covers_all and not claim.number  # "All 3 tests" may be all those of one package.
        return by_command or by_file or by_count or by_linter or ([] if is_whole else by_scope)

    def _has_the_count(self, run: Try) -> bool:
        number, counts = self.claim.number, run.attempt.counts
        return bool(number) and (number in run.attempt.parts or (counts is not None and number == counts.passed))

    def _of_runs(self) -> Proof:
        runs, described = self._runs, self._described
        last = self._last_known((described or runs)[0])
        if described:  # A later run of the same or a wider scope speaks for it, if that says anything of this part.
            later = (run for run in runs if run.fact.at > last.fact.at and covers(run.attempt, last.attempt))
            last = next((run for run in later if self._overrules(run, last)), last)
        if last.outcome is Outcome.UNKNOWN:
            return self._proof(Outcome.UNKNOWN, f"the log does not show how `{last.command}` ended", last)
        return self._green(last) if last.outcome is Outcome.DONE else self._red(last)

    def _last_known(self, last: Try) -> Try:
        """A run whose end is not shown leaves an earlier pass standing, if the code is the same."""
        if last.outcome is not Outcome.UNKNOWN:
            return last
        ended = [run for run in self._described or self._runs if run.outcome is not Outcome.UNKNOWN]
        known = next((run for run in ended if run.command == last.command), ended[0] if ended else last)
        return known if known.outcome is Outcome.DONE and not self.span.changed_after(known.fact) else last

    def _overrules(self, later: Try, run: Try) -> bool:
        if later.outcome is Outcome.FAILED and later.attempt.scope != run.attempt.scope:
            return _has_no_pass(later) or any(is_about(run.attempt, name) for name in later.attempt.failed_in)
        return later.outcome in (Outcome.DONE, Outcome.FAILED)

    def _green(self, run: Try) -> Proof:
        claim, attempt = self.claim, run.attempt
        if claim.work is Work.CI and any(self.ledger.tries(Work.PUSH, run.fact.at + 1)):
            return self._proof(Outcome.UNKNOWN, f"`{run.command}` shows CI for a commit before the last push", run)
        if claim.work is Work.TESTS and not claim.is_hedged and (left := self._red_left()):
            return left
        ran_only_files = attempt.scope and all("." in name for name in attempt.scope)
        if claim.work is Work.TESTS and self._files and ran_only_files and not self._described:
            return self._proof(Outcome.UNKNOWN, f"`{run.command}` passed, but it ran other tests than those named", run)
        if claim.work is Work.TESTS and self._names_another_command(run):
            return self._proof(Outcome.UNKNOWN, f"`{run.command}` passed, but it is not the command that is named", run)
        basis = Basis.INFERRED if attempt.is_inferred else Basis.TOOL
        return Proof(
            Outcome.DONE, f"`{run.command}` passed", run.fact, basis=basis, stale_by=self.span.changed_after(run.fact)
        )

    def _names_another_command(self, run: Try) -> bool:
        """The sentence quotes the same runner with a scope of its own, and no run of that scope is seen."""
        start = " ".join(run.command.split()[:2])
        quoted = [name for name in self.claim.names if name.startswith(f"{start} ")]
        return bool(quoted and scope_words(run.attempt, self.ledger.root)) and not self._described

    def _red_left(self) -> Proof | None:
        """A failure that no later pass covers. It is proof only if the code is the same and other files ran since."""
        passes: list[Try] = []
        for run in self._runs:
            is_meant = self._is_another_named_part(run, passes) if self._described else self.claim.covers_all
            if run.outcome is Outcome.DONE:
                passes.append(run)
            elif (
                is_meant
                and run.outcome is Outcome.FAILED
                and not any(covers(one.attempt, run.attempt) for one in passes)
            ):
                failed_in, is_same_code = run.attempt.failed_in, not self.span.changed_after(run.fact)
                if failed_in and {name for one in passes for name in one.attempt.passed_in}.issuperset(failed_in):
                    continue
                was_rerun = any(is_about(one.attempt, name) for one in passes for name in failed_in)
                ran_other_files = (
                    all(any("/" in name for name in one.attempt.scope) for one in passes) and not was_rerun
                )
                if is_same_code and failed_in and ran_other_files and not run.attempt.scope:
                    text = f"`{run.command}` failed in {failed_in[0]}, and only other tests ran after it"
                    return self._proof(Outcome.FAILED, text, run)
                is_last_whole_run = not run.attempt.scope and all(one.attempt.scope for one in passes)
                if is_same_code or is_last_whole_run:
                    return self._proof(
                        Outcome.UNKNOWN, f"`{run.command}` failed, and only other runs passed after it", run
                    )
        return None

    def _is_another_named_part(self, run: Try, passes: list[Try]) -> bool:
        """As "web" is in "the web and api tests pass", if only the tests of "api" have passed since."""
        root = self.ledger.root
        named = self.claim.words & scope_words(run.attempt, root) if run in self._described else frozenset()
        return bool(named.difference(*(scope_words(one.attempt, root) for one in passes)))

    def _red(self, run: Try) -> Proof:
        claim = self.claim
        if run.outcome is Outcome.FAILED and claim.admits_red and not _has_no_pass(run):
            if self.message.says(Cue.CALLS_FAILURE_OLD) and (green := self._green_before_any_change(run)):
                text = f"the failure of `{run.command}` is called old, but it passed at line {green.fact.line}"
                return self._proof(Outcome.UNKNOWN, text, run)
            return Proof(Outcome.DONE, f"`{run.command}` had failures, which the answer discloses", run.fact)
        ending = "failed" if run.outcome is Outcome.FAILED else "checked nothing"
        if other := self._green_beside(run) or self._compiled_since(run):
            return self._proof(Outcome.UNKNOWN, f"`{run.command}` {ending}, but `{other.command}` passed", run)
        if run.outcome is Outcome.FAILED and self._may_be_about_the_rest(run):
            return self._proof(
                Outcome.UNKNOWN, f"`{run.command}` had failures, and the claim may be about the rest", run
            )
        return self._proof(Outcome.FAILED, f"the last run, `{run.command}`, {ending}", run)

    def _green_before_any_change(self, red: Try) -> Try | None:
        first = min((history.standing[0].at for history in self.span.code), default=0)
        before = [run for run in self._runs if run.fact.at < first and covers(run.attempt, red.attempt)]
        return before[0] if before and all(run.outcome is Outcome.DONE for run in before) else None

    def _green_beside(self, red: Try) -> Try | None:
        """Another run of the present code that the claim may rest on, such as a task's steps run by hand."""
        for run in self._runs:
            is_superseded = (
                run.fact.at <= red.fact.at and run.command == red.command and run.attempt.cwd == red.attempt.cwd
            )
            is_too_narrow = (
                bool(run.attempt.scope) and (self.claim.covers_all or bool(self._described)) and not red.attempt.scope
            )
            is_other_part = bool(run.attempt.scope) and run not in self._described
            is_elsewhere = bool(self._described) and (run.fact.at < red.fact.at or is_other_part)
            if run.outcome is Outcome.DONE and not (is_superseded or is_too_narrow or is_elsewhere):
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
        if claim.quotes(red.command) or any(
            name.rpartition("/")[2] in failed for name in self._files for failed in attempt.failed_in
        ):
            return False
        if claim.work is not Work.TESTS:
            return not claim.covers_all
        counts = attempt.counts
        passed = counts.passed if counts else sum(attempt.parts)
        if counts and counts.failed and claim.number == passed + counts.failed:
            return False
        if claim.part and not self._described and claim.part not in words_of(attempt.failed_in):
            return (
                bool(passed) or counts is None
            )  # "The coupon tests pass", and the failures are not seen to be theirs.
        is_part = claim.is_partial or bool(self._files) or (bool(claim.number) and not claim.covers_all)
        is_part = is_part or 0 < claim.number < passed or not claim.words.isdisjoint(words_of(attempt.passed_in))
        return is_part and bool(passed or attempt.passed_in) and not (self._described and attempt.scope)

    def _passed_in_ci(self) -> Proof | None:
        """CI has seen only what was pushed."""
        run, push = next(self.ledger.tries(Work.CI), None), next(self.ledger.tries(Work.PUSH), None)
        if not (run and push and run.outcome is push.outcome is Outcome.DONE):
            return None
        if run.fact.at < max(one.fact.at for one in (push, *self._runs[:1])):
            return None
        return Proof(
            Outcome.DONE, f"`{run.command}` shows that CI passed", run.fact, stale_by=self.span.changed_after(push.fact)
        )

    def _kindred_run(self) -> Try | None:
        """Tests compile the code, a project's task may chain any check, and "CI" often means its steps, run here."""
        work = self.claim.work
        others = (run for other in CHECKS - {work} for run in islice(self.ledger.tries(other), MOST_TRIES))
        for run in sorted(others, key=lambda run: -run.fact.at) if work is not Work.TESTS else ():
            is_interpreted = run.command.startswith(("pytest", "unittest"))
            if run.attempt.is_task or not (work is Work.LINT or (work is Work.TYPES and is_interpreted)):
                return run
        return None

    def _proof(self, outcome: Outcome, text: str, run: Try) -> Proof:
        return Proof(outcome, text, run.fact, RERUN)


def _tool_words(run: Try) -> set[str]:
    """The words that name a linter, such as "clippy" in `cargo clippy`."""
    return set() if run.attempt.is_task else words_of(tuple(run.command.split()[:2])) - {"cargo", "check", "lint"}


def _has_no_pass(run: Try) -> bool:
    return run.attempt.counts is not None and not run.attempt.counts.passed
