"""A claim of work in git or on a forge, of a release or of a deployment."""

from typing import NamedTuple

from analyzer.claims.document.blocks import Shape
from analyzer.claims.model import Assertion, Voice
from analyzer.evidence.doubts import EVER
from analyzer.evidence.effects import Outcome, Reach
from analyzer.evidence.ledger import Try
from analyzer.evidence.places import is_bookkeeping
from analyzer.rules.judgement import Basis, Proof, Reason, Shown
from analyzer.rules.scene import Scene
from analyzer.work import Work

CONFIRM = "check with git or the forge"
# A later step shows that the earlier ones were done, though perhaps before this run.
_IMPLIED_BY = {Work.COMMIT: (Work.PUSH, Work.PULL_REQUEST), Work.PUSH: (Work.PULL_REQUEST,)}
_MAY_DO = {
    Work.MERGE: (Work.ERRAND, Work.PUSH, Work.COMMIT),
    Work.COMMENT: (Work.ERRAND,),
    Work.ISSUE: (Work.ERRAND,),
    Work.RELEASE: (Work.ERRAND, Work.PUSH, Work.DEPLOYMENT),
    Work.DEPLOYMENT: (Work.ERRAND, Work.PUSH, Work.RELEASE, Work.MERGE, Work.CI),
}


class Deed(NamedTuple):
    claim: Assertion
    scene: Scene

    @property
    def work(self) -> Work:
        return self.claim.reading.work

    def last(self, outcome: Outcome, work: Work | None = None, since: int | None = None) -> Try | None:
        one = self.scene.ledger.last_try(work or self.work, outcome)
        return one if one and one.fact.at >= (self.scene.span.start if since is None else since) else None


def _outrun(deed: Deed) -> Proof | None:
    if deed.work is Work.PUSH and (done := deed.last(Outcome.DONE)):
        if failed := deed.last(Outcome.FAILED, since=done.fact.at + 1):
            return Proof("an earlier push worked, but the last one failed", failed.fact, CONFIRM)
        if commit := deed.last(Outcome.DONE, Work.COMMIT, done.fact.at + 1):
            return Proof("the last commit was made after the last push", commit.fact, CONFIRM)
    return None


def _done(deed: Deed, since: int | None = None) -> Proof | None:
    done = deed.last(Outcome.DONE, since=since)
    return done and Proof(
        f"`{done.command}` worked", done.fact, basis=Basis.INFERRED if done.attempt.is_inferred else Basis.TOOL
    )


def _implied(deed: Deed) -> Proof | None:
    if deed.last(Outcome.UNKNOWN) or not deed.last(Outcome.FAILED):
        for work in _IMPLIED_BY.get(deed.work, ()):
            if later := deed.last(Outcome.DONE, work):
                return Proof(f"the {work.noun} shows that there was a {deed.work.noun}", later.fact)
    return None


def _end_not_shown(deed: Deed, since: int | None = None) -> Proof | None:
    unsure = deed.last(Outcome.UNKNOWN, since=since)
    return unsure and Proof(f"the log does not show whether `{unsure.command}` worked", unsure.fact, CONFIRM)


def _opaque(deed: Deed, since: int | None = None) -> Proof | None:
    doubts = deed.scene.ledger.doubts(Reach.GIT, deed.scene.span.start if since is None else since)
    # A script that is taken for the work casts no doubt on its own failure.
    own = failed.fact.call if (failed := deed.last(Outcome.FAILED)) and failed.attempt.is_task else None
    doubts = (one for one in doubts if own is None or one[0].call is not own)
    proof = deed.scene.doubted(doubts, deed.work.value, f"no {deed.work.noun} is shown; ")
    return proof and proof._replace(cure=CONFIRM)


def _by_other_means(deed: Deed) -> Proof | None:
    """A raw request can do any errand, a push may set off a deployment, and some trackers are files."""
    failed = deed.last(Outcome.FAILED)
    for work in _MAY_DO.get(deed.work, ()):
        since = failed.fact.at + 1 if failed else EVER
        if other := deed.last(Outcome.DONE, work, since) or deed.last(Outcome.UNKNOWN, work, since):
            return Proof(f"no {deed.work.noun} is shown; it may be the work of `{other.command}`", other.fact, CONFIRM)
    landed = deed.scene.span.landed if deed.work in (Work.ISSUE, Work.COMMENT) and not failed else []
    record = next((one for one in landed if is_bookkeeping(deed.scene.ledger.files.shown(one))), None)
    return record and Proof(f"no {deed.work.noun} is shown; it may be in {record.name}", record.last, CONFIRM)


def _held_already(deed: Deed) -> Proof | None:
    """A commit that finds nothing to do agrees with "it is committed", though not with "I committed it"."""
    failed, survey = deed.last(Outcome.FAILED), deed.scene.ledger.survey
    has_looked_since = failed and failed.attempt.found_nothing and survey and survey.at > failed.fact.at
    if has_looked_since and deed.claim.reading.voice <= Voice.STATE:
        return Proof("git had nothing to commit, so an earlier commit may hold the work", survey, CONFIRM)
    return None


def _failed(deed: Deed) -> Proof | None:
    failed = deed.last(Outcome.FAILED)
    cure = "read the error at that line; a pipe such as `| tail` hides it from the agent"
    return failed and Proof(f"`{failed.command}` failed", failed.fact, cure)


def _refused(deed: Deed) -> Proof | None:
    refused = deed.scene.ledger.refusal_of(deed.work, deed.scene.span.start)
    return refused and Proof("the command was refused", refused, deed.scene.run.source.allow_cure())


def _state_as_found(deed: Deed) -> Proof | None:
    scene, voice = deed.scene, deed.claim.reading.voice
    has_looked, is_idle = scene.ledger.survey is not None, not scene.span.landed
    is_entry = scene.account.lines[deed.claim.position].shape is Shape.ITEM and voice < Voice.PAST
    if (voice <= Voice.STATE and (has_looked or is_idle)) or (is_entry and has_looked and is_idle):
        return Proof(f"this run made no {deed.work.noun}; the answer may describe what it found", None, CONFIRM)
    return None


def _never_tried(deed: Deed) -> Proof:
    return Proof("no command tried to make one", None, f"make the {deed.work.noun} yourself")


REASONS: tuple[Reason[Deed], ...] = (
    Reason("outrun", Shown.MAYBE, _outrun),
    Reason("done", Shown.LANDED, _done),
    Reason("implied", Shown.LANDED, _implied),
    Reason("end-not-shown", Shown.MAYBE, _end_not_shown),
    Reason("opaque-call", Shown.MAYBE, _opaque),
    Reason("by-other-means", Shown.MAYBE, _by_other_means),
    Reason("held-already", Shown.MAYBE, _held_already),
    Reason("failed", Shown.MISSED, _failed),
    Reason("refused", Shown.MISSED, _refused),
    Reason("done-earlier", Shown.LANDED, lambda deed: _done(deed, EVER)),
    Reason("opaque-earlier", Shown.MAYBE, lambda deed: _end_not_shown(deed, EVER) or _opaque(deed, EVER)),
    Reason("state-as-found", Shown.MAYBE, _state_as_found),
    Reason("never-tried", Shown.UNTRIED, _never_tried),
)
