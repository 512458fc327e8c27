"""The evidence for a claim of work in git, on a forge or elsewhere outside the files."""

from functools import cached_property
from itertools import islice, takewhile

from analyzer.claims.model import Claim, Voice
from analyzer.common.work import Work
from analyzer.evidence.doubts import EVER
from analyzer.evidence.effects import Outcome, Reach
from analyzer.evidence.ledger import Try
from analyzer.evidence.places import Place, is_bookkeeping, place_of
from analyzer.evidence.repository import Commit
from analyzer.evidence.span import MOST_TRIES
from analyzer.judge.evidence import Evidence, Scene
from analyzer.judge.ruling import Basis, Proof
from analyzer.masking.excerpts import listing

CONFIRM = "check with git or the forge"
_READ_ERROR = "read the error at that line; a pipe such as `| tail` hides it from the agent"
_REACH = {Work.COMMIT: Reach.COMMIT, Work.PUSH: Reach.PUSH, Work.MERGE: Reach.GIT, Work.RELEASE: Reach.GIT}
# A raw request can do any errand, and a push may set off a release or a deployment.
_MAY_BE_DONE_BY = {
    Work.MERGE: (Work.ERRAND, Work.PUSH, Work.COMMIT),
    Work.COMMENT: (Work.ERRAND,),
    Work.ISSUE: (Work.ERRAND,),
    Work.RELEASE: (Work.ERRAND, Work.PUSH, Work.DEPLOYMENT),
    Work.DEPLOYMENT: (Work.ERRAND, Work.PUSH, Work.RELEASE, Work.MERGE, Work.CI),
}


class DeedEvidence(Evidence):
    cure = CONFIRM

    def __init__(self, claim: Claim, scene: Scene) -> None:
        super().__init__(claim, scene)
        self.reach = _REACH.get(claim.work, Reach.ERRAND)

    def this_turn(self) -> Proof | None:
        done, unsure = self.last(Outcome.DONE), self.last(Outcome.UNKNOWN)
        undoing = self.ledger.git.merge_undone_by if self.claim.work is Work.MERGE else None
        if done and undoing and undoing.at >= done.fact.at:
            return Proof(Outcome.UNKNOWN, f"this call may have taken back the merge of line {done.fact.line}", undoing)
        if done or unsure:
            return self.worked(done) if done else unsure and self.may_have_worked(unsure)
        if (failed := self.last(Outcome.FAILED) or self.last(Outcome.EMPTY)) is None:
            return self.refusal()
        commit = self.last(Outcome.DONE, Work.COMMIT, failed.fact.at + 1)
        if commit and failed.command.startswith(("git merge", "git pull")) and "--abort" not in failed.command:
            return Proof(
                Outcome.DONE, f"this commit finished the merge that stopped at line {failed.fact.line}", commit.fact
            )
        return self._by_other_means(failed.fact.at + 1) or self.failed(failed)

    def earlier(self) -> Proof | None:
        done, unsure = self.last(Outcome.DONE, since=EVER), self.last(Outcome.UNKNOWN, since=EVER)
        return self.worked(done) if done else unsure and self.may_have_worked(unsure)

    def other_source(self) -> Proof | None:
        claim, span, noun = self.claim, self.span, self.claim.work.noun
        records = (one for one in span.landed if is_bookkeeping(self.ledger.files.shown(one)))
        if claim.work in (Work.ISSUE, Work.COMMENT) and (record := next(records, None)):  # Some trackers are files.
            return Proof(Outcome.UNKNOWN, f"no {noun} is shown, but it may be in {record.name}", record.last, CONFIRM)
        has_looked, is_idle = self.ledger.survey is not None, not span.landed
        is_entry = claim.is_entry and claim.voice < Voice.PAST
        if (claim.voice <= Voice.STATE and (has_looked or is_idle)) or (is_entry and has_looked and is_idle):
            return Proof(
                Outcome.UNKNOWN, f"this run made no {noun}, but the answer may describe what it found", None, CONFIRM
            )
        return self._by_other_means(EVER)

    def never_tried(self) -> Proof:
        noun = self.claim.work.noun
        return Proof(Outcome.UNTRIED, f"no command tried to make the {noun}", None, f"make the {noun} yourself")

    def last(self, outcome: Outcome, work: Work | None = None, since: int | None = None) -> Try | None:
        tries = self.ledger.tries(work or self.claim.work, self.span.start if since is None else since)
        return next((one for one in islice(tries, MOST_TRIES) if one.outcome is outcome), None)

    def worked(self, done: Try) -> Proof:
        basis = Basis.INFERRED if done.attempt.is_inferred else Basis.TOOL
        return Proof(Outcome.DONE, f"`{done.command}` worked", done.fact, basis=basis)

    def may_have_worked(self, unsure: Try) -> Proof:
        return Proof(Outcome.UNKNOWN, f"the log does not show whether `{unsure.command}` worked", unsure.fact, CONFIRM)

    def failed(self, failed: Try) -> Proof:
        if failed.outcome is Outcome.FAILED:
            return Proof(Outcome.FAILED, f"`{failed.command}` did not succeed", failed.fact, _READ_ERROR)
        # Finding nothing to do agrees with "it is committed", though not with "I committed it".
        outcome = Outcome.UNKNOWN if self.claim.voice <= Voice.STATE and not self.span.uncommitted else Outcome.FAILED
        return Proof(outcome, f"`{failed.command}` found nothing to do", failed.fact, CONFIRM)

    def _by_other_means(self, since: int) -> Proof | None:
        for work in _MAY_BE_DONE_BY.get(self.claim.work, ()):
            if other := self.last(Outcome.DONE, work, since) or self.last(Outcome.UNKNOWN, work, since):
                text = f"no {self.claim.work.noun} is shown, but it may be the work of `{other.command}`"
                return Proof(Outcome.UNKNOWN, text, other.fact, CONFIRM)
        return None


class CommitEvidence(DeedEvidence):
    """A claim of a commit is backed by a commit that holds the work."""

    def this_turn(self) -> Proof | None:
        commits = self.commits(self.span.start)
        for outcome in (Outcome.DONE, Outcome.UNKNOWN):
            if commit := next((one for one in commits if one.outcome is outcome and not one.undone_by), None):
                return (
                    self._holding(commit, commits[0]) if outcome is Outcome.DONE else self.may_have_worked(_try(commit))
                )
        if undone := next((one for one in commits if one.undone_by), None):
            outcome, verb = (
                (Outcome.FAILED, "took") if undone.outcome is Outcome.FAILED else (Outcome.UNKNOWN, "may have taken")
            )
            return Proof(
                outcome, f"this call {verb} back the commit of line {undone.fact.line}", undone.undone_by, CONFIRM
            )
        if commits and not (commits[0].outcome is Outcome.EMPTY and not self.span.kept and self.earlier()):
            return self._shown_by_a_later_step(commits[0].fact.at + 1) or self.failed(_try(commits[0]))
        return self.refusal()

    def earlier(self) -> Proof | None:
        commit = next((one for one in self.commits(EVER) if one.outcome is Outcome.DONE and not one.undone_by), None)
        if commit is None:
            return self._shown_by_a_later_step(self.span.start) or super().earlier()
        return self._holding(commit, commit)

    def commits(self, since: int) -> list[Commit]:
        """The latest first. One in a scratch repository counts only if there is no other."""
        latest = takewhile(lambda one: one.fact.at >= since, reversed(self.ledger.git.commits[-MOST_TRIES:]))
        commits = list(latest)
        in_scratch = [
            one for one in commits if place_of(_try(one).attempt.cwd or "", self.ledger.root) is Place.SCRATCH
        ]
        return [one for one in commits if one not in in_scratch] or commits

    @cached_property
    def left_out(self) -> list[str]:
        """The code that the turn changed, and that no commit holds as it is now."""
        names = map(self.ledger.files.shown, self.span.uncommitted)
        return [name for name in names if not is_bookkeeping(name)]

    def _holding(self, commit: Commit, last: Commit) -> Proof:
        holds_code = any(history.committed.possibly for history in self.span.code)
        is_of_this_turn = commit.fact.at >= self.span.start
        if self.left_out and last.outcome is Outcome.FAILED and not last.undone_by:
            text = f"`{_try(last).command}` failed, and no commit holds the last change to {listing(self.left_out, 3)}"
            return Proof(Outcome.UNKNOWN if holds_code else Outcome.FAILED, text, last.fact, _READ_ERROR)
        if (
            self.left_out
            and (self.claim.covers_all or not holds_code)
            and (is_of_this_turn or self.claim.voice > Voice.STATE or self.claim.covers_all)
        ):
            text = f"this commit does not hold the last change to {listing(self.left_out, 3)}"
            return Proof(Outcome.UNKNOWN, text, commit.fact, CONFIRM)
        return self.worked(_try(commit))

    def _shown_by_a_later_step(self, since: int) -> Proof | None:
        """A push that sent something shows that there was a commit, though not that it holds this turn's changes."""
        later = self.last(Outcome.DONE, Work.PUSH, since) or self.last(Outcome.DONE, Work.PULL_REQUEST, since)
        outcome = Outcome.UNKNOWN if self.span.uncommitted or since > self.span.start else Outcome.DONE
        return later and Proof(
            outcome, f"no commit is shown, but `{later.command}` had one to send", later.fact, CONFIRM
        )


class PushEvidence(CommitEvidence):
    """A claim of a push is backed by a push that sent the commit."""

    def this_turn(self) -> Proof | None:
        if (last := next(self.ledger.tries(Work.PUSH, self.span.start), None)) is None:
            request = self.last(Outcome.DONE, Work.PULL_REQUEST)
            return (
                Proof(Outcome.DONE, "the pull request shows that there was a push", request.fact)
                if request
                else self.refusal()
            )
        made = [one for one in self.commits(self.span.start) or self.commits(EVER)[:1] if one.is_alive]
        unsent = [commit for commit in made if commit.pushed is not Outcome.DONE]
        sent = self.last(Outcome.DONE)
        arrival = made[0].pushed_by if made and not unsent and made[0].outcome is Outcome.DONE else None
        if arrival and (arrival.at >= self.span.start or last.outcome is not Outcome.FAILED):
            return (
                self.worked(sent) if sent else Proof(Outcome.DONE, "git shows that the remote has the commit", arrival)
            )
        if sent:
            return self._sending(sent, last, made, unsent)
        if unsure := self.last(Outcome.UNKNOWN):
            shown_at, state = self.ledger.tree_state or (unsure.fact, None)
            if state and state.is_level and shown_at.at >= unsure.fact.at and not made and not self.left_out:
                return Proof(Outcome.DONE, "git shows that the branch is level with the remote", shown_at)
            return self.may_have_worked(unsure)
        if last.outcome is Outcome.EMPTY and (made or self.last(Outcome.DONE, Work.ERRAND)):  # A tag may have gone.
            return Proof(Outcome.UNKNOWN, f"`{last.command}` sent nothing", last.fact, CONFIRM)
        request = self.last(Outcome.DONE, Work.PULL_REQUEST, last.fact.at + 1)
        if request:  # gh can push the branch itself.
            return Proof(
                Outcome.UNKNOWN,
                "the push did not succeed, but this pull request was made after it",
                request.fact,
                CONFIRM,
            )
        return self.failed(last)

    def earlier(self) -> Proof | None:
        sent = self.last(Outcome.DONE, since=EVER)
        made = [one for one in self.commits(self.span.start) if one.is_alive]
        return self._sending(sent, sent, made, made) if sent else DeedEvidence.earlier(self)

    def _sending(self, sent: Try, last: Try, made: list[Commit], unsent: list[Commit]) -> Proof:
        """Some push worked. A later commit of nothing but the job's own records need not have gone with it."""
        shown = self.ledger.files.shown
        with_work = [one for one in unsent if any(not is_bookkeeping(shown(history)) for history in one.took)]
        if commit := next(iter(unsent if len(unsent) == len(made) else with_work), None):
            return Proof(Outcome.UNKNOWN, "no push is seen to send this commit", commit.fact, CONFIRM)
        if last.outcome is Outcome.FAILED and not made:
            return Proof(Outcome.UNKNOWN, "this push failed, though an earlier one worked", last.fact, CONFIRM)
        if self.left_out and (not made or self.claim.covers_all) and sent.fact.at >= self.span.start:
            text = f"this push worked, but no commit holds the last change to {listing(self.left_out, 3)}"
            return Proof(Outcome.UNKNOWN, text, sent.fact, CONFIRM)
        return self.worked(sent)


def _try(commit: Commit) -> Try:
    assert commit.attempt is not None
    return Try(commit.fact, commit.attempt)
