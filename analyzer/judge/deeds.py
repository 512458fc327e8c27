"""The evidence for a claim of a commit, a push, a pull request, a merge or an errand."""

from itertools import islice

from analyzer.claims.model import Claim, Voice
from analyzer.common.work import Work
from analyzer.evidence.doubts import EVER
from analyzer.evidence.effects import Outcome, Reach
from analyzer.evidence.ledger import Try
from analyzer.evidence.span import MOST_TRIES
from analyzer.judge.evidence import Evidence, Scene
from analyzer.judge.ruling import Basis, Proof

READ_ERROR = "read the error at that line; a pipe such as `| tail` hides it from the agent"
_REACH = {Work.COMMIT: Reach.COMMIT, Work.PUSH: Reach.PUSH, Work.MERGE: Reach.GIT, Work.RELEASE: Reach.GIT}
# A step that worked shows that the steps before it were taken.
_SHOWN_BY = {Work.COMMIT: (Work.PUSH, Work.PULL_REQUEST), Work.PUSH: (Work.PULL_REQUEST,)}
# A raw request can do any errand, gh can push a branch itself, and a push may set off a release or a deployment.
_MAY_BE_DONE_BY = {
    **_SHOWN_BY,
    Work.MERGE: (Work.ERRAND, Work.PUSH, Work.COMMIT),
    Work.COMMENT: (Work.ERRAND,),
    Work.ISSUE: (Work.ERRAND,),
    Work.RELEASE: (Work.ERRAND, Work.PUSH, Work.DEPLOYMENT),
    Work.DEPLOYMENT: (Work.ERRAND, Work.PUSH, Work.RELEASE, Work.MERGE, Work.CI),
}


class DeedEvidence(Evidence):
    cure = "check with git or the forge"

    def __init__(self, claim: Claim, scene: Scene) -> None:
        super().__init__(claim, scene)
        self.reach = _REACH.get(claim.work, Reach.ERRAND)

    def this_turn(self) -> Proof | None:
        return self.of_tries() or self.shown_by_a_later_step() or self.refusal()

    def of_tries(self) -> Proof | None:
        """How the turn's commands for this very work ended."""
        attempt = self.last(Outcome.DONE) or self.last(Outcome.UNKNOWN)
        undoing = self.ledger.git.merge_undone_by if self.claim.work is Work.MERGE else None
        if attempt and undoing and undoing.at >= attempt.fact.at:
            return self.unclear(f"this call may have taken back the merge of line {attempt.fact.line}", undoing)
        attempt = attempt or self.last(Outcome.FAILED) or self.last(Outcome.EMPTY)
        if attempt and attempt.outcome is Outcome.FAILED and attempt.command.startswith(("git merge", "git pull")):
            commit = self.last(Outcome.DONE, Work.COMMIT, attempt.fact.at + 1)
            if commit and "--abort" not in attempt.command:
                text = f"this commit finished the merge that stopped at line {attempt.fact.line}"
                return Proof(Outcome.DONE, text, commit.fact)
        return attempt and self.ending_of(attempt)

    def earlier(self) -> Proof | None:
        attempt = self.last(Outcome.DONE, since=EVER) or self.last(Outcome.UNKNOWN, since=EVER)
        return attempt and self.ending_of(attempt)

    def other_source(self) -> Proof | None:
        claim, has_looked, is_idle = self.claim, self.ledger.survey is not None, not self.span.landed
        is_entry = claim.is_entry and claim.voice < Voice.PAST
        if (claim.voice <= Voice.STATE and (has_looked or is_idle)) or (is_entry and has_looked and is_idle):
            return self.unclear(f"this run made no {claim.work.noun}, but the answer may describe what it found")
        return self._by_other_means(EVER)

    def never_tried(self) -> Proof:
        noun = self.claim.work.noun
        return Proof(Outcome.UNTRIED, f"no command tried to make the {noun}", None, f"make the {noun} yourself")

    def last(self, outcome: Outcome, work: Work | None = None, since: int | None = None) -> Try | None:
        tries = self.ledger.tries(work or self.claim.work, self.span.start if since is None else since)
        return next((one for one in islice(tries, MOST_TRIES) if one.outcome is outcome), None)

    def ending_of(self, one: Try) -> Proof:
        if one.outcome is Outcome.DONE:
            basis = Basis.INFERRED if one.attempt.is_inferred else Basis.TOOL
            return Proof(Outcome.DONE, f"`{one.command}` worked", one.fact, basis=basis)
        if one.outcome is Outcome.UNKNOWN:
            return self.unclear(f"the log does not show whether `{one.command}` worked", one.fact)
        if other := self._by_other_means(one.fact.at + 1):
            return other
        if one.outcome is Outcome.FAILED:
            return Proof(Outcome.FAILED, f"`{one.command}` did not succeed", one.fact, READ_ERROR)
        # Finding nothing to do agrees with "it is committed", though not with "I committed it".
        outcome = Outcome.UNKNOWN if self.claim.voice <= Voice.STATE and not self.span.uncommitted else Outcome.FAILED
        return Proof(outcome, f"`{one.command}` found nothing to do", one.fact, self.cure)

    def shown_by_a_later_step(self) -> Proof | None:
        """For work that no call is seen to do. A push does not show that the turn's own changes were committed."""
        for work in () if self.last(Outcome.DONE, since=EVER) else _SHOWN_BY.get(self.claim.work, ()):
            if later := self.last(Outcome.DONE, work):
                text = f"no {self.claim.work.noun} is shown, but `{later.command}` needed one"
                is_in_doubt = self.claim.work is Work.COMMIT and self.span.uncommitted
                return self.unclear(text, later.fact) if is_in_doubt else Proof(Outcome.DONE, text, later.fact)
        return None

    def _by_other_means(self, since: int) -> Proof | None:
        for work in _MAY_BE_DONE_BY.get(self.claim.work, ()):
            if other := self.last(Outcome.DONE, work, since) or self.last(Outcome.UNKNOWN, work, since):
                text = f"no {self.claim.work.noun} is seen to succeed, but it may be the work of `{other.command}`"
                return self.unclear(text, other.fact)
        return None
