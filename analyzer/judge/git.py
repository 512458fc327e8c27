"""A claim of a commit is backed by a commit that holds the work, and a claim of a push by a push that sent it."""

from functools import cached_property
from itertools import takewhile

from analyzer.claims.model import Voice
from analyzer.common.work import Work
from analyzer.evidence.doubts import EVER
from analyzer.evidence.effects import Outcome
from analyzer.evidence.ledger import Try
from analyzer.evidence.places import Place, is_bookkeeping, is_record, place_of
from analyzer.evidence.repository import Commit
from analyzer.evidence.span import MOST_TRIES
from analyzer.judge.deeds import READ_ERROR, DeedEvidence
from analyzer.judge.ruling import Proof
from analyzer.masking.excerpts import listing


class GitEvidence(DeedEvidence):
    def commits(self, since: int) -> list[Commit]:
        """The latest first. One in a scratch repository counts only if there is no other."""
        commits = list(takewhile(lambda one: one.fact.at >= since, reversed(self.ledger.git.commits[-MOST_TRIES:])))
        own = [one for one in commits if place_of(_try(one).attempt.cwd or "", self.ledger.root) is not Place.SCRATCH]
        return own or commits

    @cached_property
    def left_out(self) -> str:
        """The files that the turn changed and that no commit holds as they are now, less the job's records."""
        names = map(self.ledger.files.shown, self.span.uncommitted)
        return listing([name for name in names if not is_record(name)], 3)


class CommitEvidence(GitEvidence):
    def of_tries(self) -> Proof | None:
        if not (commits := self.commits(self.span.start)):
            return None
        alive, last = [one for one in commits if one.is_alive], commits[0]
        if made := next((one for one in alive if one.outcome is Outcome.DONE), None):
            return self._holding(made, last)
        if not alive and (undone := next((one for one in commits if one.undone_by), None)):
            is_sure = undone.outcome is Outcome.FAILED
            text = f"this call {'took' if is_sure else 'may have taken'} back the commit of line {undone.fact.line}"
            return Proof(Outcome.FAILED if is_sure else Outcome.UNKNOWN, text, undone.undone_by, self.cure)
        if last.outcome is Outcome.EMPTY and not self.span.kept and (self.earlier() or self.shown_by_a_later_step()):
            return None  # There was nothing to commit, because the commit had been made before.
        return self.ending_of(_try((alive or commits)[0]))

    def earlier(self) -> Proof | None:
        made = next((one for one in self.commits(EVER) if one.outcome is Outcome.DONE and one.is_alive), None)
        return self._holding(made, made) if made else super().earlier()

    def _holding(self, commit: Commit, last: Commit) -> Proof:
        claim, holds_code = self.claim, any(history.committed.possibly for history in self.span.code)
        if self.left_out and last.outcome is Outcome.FAILED and not last.undone_by:
            text = f"`{_try(last).command}` failed, and no commit holds the last change to {self.left_out}"
            return Proof(Outcome.UNKNOWN if holds_code else Outcome.FAILED, text, last.fact, READ_ERROR)
        is_news = commit.fact.at >= self.span.start or claim.voice > Voice.STATE
        if self.left_out and (claim.covers_all or (is_news and not holds_code)):
            return self.unclear(f"this commit does not hold the last change to {self.left_out}", commit.fact)
        return self.ending_of(_try(commit))


class PushEvidence(GitEvidence):
    def of_tries(self) -> Proof | None:
        if (last := next(self.ledger.tries(Work.PUSH, self.span.start), None)) is None:
            return None
        made = [one for one in self.commits(self.span.start) or self.commits(EVER)[:1] if one.is_alive]
        unsent = [commit for commit in made if commit.pushed is not Outcome.DONE]
        arrival = made[0].pushed_by if made and not unsent and made[0].outcome is Outcome.DONE else None
        sent = self.last(Outcome.DONE)
        if arrival and (arrival.at >= self.span.start or last.outcome is not Outcome.FAILED):
            return self.ending_of(sent) if sent else Proof(Outcome.DONE, "the remote has the commit", arrival)
        if sent and last.outcome is Outcome.FAILED and not made:
            return self.unclear("this push failed, though an earlier one worked", last.fact)
        if sent:
            return self._sending(sent, made, unsent)
        unsure, status = self.last(Outcome.UNKNOWN), self.ledger.tree_state
        if unsure and status and status[1].is_level and status[0].at >= unsure.fact.at and not (made or self.left_out):
            return Proof(Outcome.DONE, "git shows that the branch is level with the remote", status[0])
        if not unsure and last.outcome is Outcome.EMPTY and (made or self.last(Outcome.DONE, Work.ERRAND)):
            return self.unclear(f"`{last.command}` sent nothing", last.fact)  # A tag may have gone.
        return self.ending_of(unsure or last)

    def earlier(self) -> Proof | None:
        sent, made = self.last(Outcome.DONE, since=EVER), [one for one in self.commits(self.span.start) if one.is_alive]
        return self._sending(sent, made, made) if sent else super().earlier()

    def _sending(self, sent: Try, made: list[Commit], unsent: list[Commit]) -> Proof:
        """Some push worked. A later commit of nothing but the job's own records need not have gone with it."""
        shown = self.ledger.files.shown
        with_work = [one for one in unsent if any(not is_bookkeeping(shown(history)) for history in one.took)]
        if commit := next(iter(unsent if len(unsent) == len(made) else with_work), None):
            return self.unclear("no push is seen to send this commit", commit.fact)
        if self.left_out and not made and sent.fact.at >= self.span.start:
            return self.unclear(f"this push worked, but no commit holds the last change to {self.left_out}", sent.fact)
        return self.ending_of(sent)


def _try(commit: Commit) -> Try:
    assert commit.attempt is not None
    return Try(commit.fact, commit.attempt._replace(outcome=commit.outcome))
