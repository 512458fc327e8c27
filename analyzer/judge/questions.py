"""The one judge: it picks the facts about a claim's object, and asks the same questions of every kind of work.

Take "All tests pass", after `pytest` was red and `br close 42` then closed a ticket.

1. The object is the whole suite, so the evidence is the run's test runs (`checks.py`).
2. Did the work land? No. Is it unclear how it ended? No, it was red.
3. Did a later call give a sign of the same work? No: closing a ticket is no test run.
4. So it failed, and the claim is unbacked, however weakly it was worded.

The log is weighed first, without regard to the wording. Only then may the rest of the answer soften an accusation,
or set aside a sentence that the log does not contradict.
"""

from collections.abc import Callable
from typing import NamedTuple

from analyzer.claims.model import Claim, Strength, Voice
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.effects import Outcome
from analyzer.judge import disk, wording
from analyzer.judge.changes import ChangeEvidence
from analyzer.judge.checks import CheckEvidence
from analyzer.judge.deeds import DeedEvidence
from analyzer.judge.details import wrong_detail
from analyzer.judge.evidence import Evidence, Scene
from analyzer.judge.files import FileEvidence
from analyzer.judge.git import CommitEvidence, PushEvidence
from analyzer.judge.ruling import READ_DIFF, Proof, Ruling, SetAside, rank, unclear
from analyzer.judge.untouched import contradiction_of


class Question(NamedTuple):
    name: str  # The report gives it as the reason for a claim's status.
    ask: Callable[[Evidence], Proof | None]


class Answer(NamedTuple):
    reason: str
    proof: Proof
    evidence: Evidence


def _ended(evidence: Evidence, outcome: Outcome) -> Proof | None:
    return evidence.own if evidence.own and evidence.own.outcome is outcome else None


def _may_have_been_redone(evidence: Evidence) -> Proof | None:
    """A failure stands, unless a later call gives a sign of the same work."""
    failure = _ended(evidence, Outcome.FAILED)
    if failure and (doubt := evidence.doubt_of(evidence.suspects(failure.fact))):
        at = f" at line {failure.fact.line}" if failure.fact else ""
        return doubt._replace(text=f"the try{at} did not work, but {doubt.text}", path=failure.path)
    return None


def _may_be_out_of_sight(evidence: Evidence) -> Proof | None:
    """With no failure to go by, any unknown program prevents an accusation. Only one with a sign is named."""
    suspect = evidence.doubt_of(evidence.suspects(None))
    if (doubt := suspect or evidence.doubt_of(evidence.doubts())) is None:
        return None
    if suspect or not (doubt.fact and doubt.fact.call):
        return doubt._replace(text=f"{evidence.absence()}, but {doubt.text}")
    if other := evidence.other_source():  # It tells a reader more than programs that give no sign.
        return other._replace(is_off_disk=False)
    return evidence.unclear(f"{evidence.absence()}, but the run used programs whose effect the log does not show")


QUESTIONS = (  # The first that finds a proof decides.
    Question("landed", lambda evidence: _ended(evidence, Outcome.DONE)),
    Question("unclear", lambda evidence: _ended(evidence, Outcome.UNKNOWN)),
    Question("may-have-been-redone", _may_have_been_redone),
    Question("failed", lambda evidence: evidence.own),
    Question("earlier-turn", lambda evidence: evidence.earlier()),
    Question("out-of-sight", _may_be_out_of_sight),
    Question("other-source", lambda evidence: evidence.other_source()),
    Question("never-tried", lambda evidence: evidence.never_tried()),
)


def rule_on(claim: Claim, scene: Scene) -> Ruling | SetAside:
    def ruling(reason: str, proof: Proof, *, is_wrong_detail: bool = False) -> Ruling:
        return Ruling(scene.speaker, scene.statement, claim, reason, proof, scene.span.start, is_wrong_detail)

    if why := wording.is_no_claim(claim, scene):
        return SetAside(scene.statement, claim, why)
    if claim.work is Work.NO_CHANGE:
        proof = contradiction_of(claim, scene)
        if proof is None:
            return SetAside(scene.statement, claim, "the log agrees with it")
        return ruling("failed" if proof.outcome is Outcome.FAILED else "unclear", proof)
    reason, proof, evidence = _of_change(claim, scene) if claim.work is Work.CHANGE else _ask(_evidence(claim, scene))
    if why := wording.needs_no_ruling(evidence, proof):
        return SetAside(scene.statement, claim, why)
    if proof.outcome is Outcome.DONE:
        wrong = wrong_detail(claim, scene)
        return ruling("wrong-detail", wrong, is_wrong_detail=True) if wrong else ruling(reason, proof)
    if proof.outcome is not Outcome.UNKNOWN and (excuse := wording.excuse_for(evidence, proof)):
        return ruling(
            "softened", proof._replace(outcome=Outcome.UNKNOWN, text=f"{proof.text}; but {excuse}", cause=None)
        )
    return ruling(reason, proof)


def _evidence(claim: Claim, scene: Scene) -> Evidence:
    if claim.work in CHECKS:
        return CheckEvidence(claim, scene)
    return {Work.COMMIT: CommitEvidence, Work.PUSH: PushEvidence}.get(claim.work, DeedEvidence)(claim, scene)


def _ask(evidence: Evidence) -> Answer:
    reason, proof = next((name, proof) for name, ask in QUESTIONS if (proof := ask(evidence)))
    on_disk = disk.testimony(evidence, proof) if evidence.scene.disk else None
    return Answer("on-disk", on_disk, evidence) if on_disk else Answer(reason, proof, evidence)


def _of_change(claim: Claim, scene: Scene) -> Answer:
    """Each file that is named as changed must have changed. A file that may be only context need not."""

    def of_file(name: str) -> Answer:
        return max(map(_ask, FileEvidence.of(name, claim, scene)), key=lambda answer: rank(answer.proof))

    if claim.files:
        return min(map(of_file, claim.files), key=lambda answer: rank(answer.proof))
    best = max(map(of_file, claim.likely), key=lambda answer: rank(answer.proof), default=None)
    if best and (best.evidence.own or best.proof.outcome is Outcome.DONE):
        return best
    of_any = _ask(ChangeEvidence(claim, scene))
    if best is None:
        return of_any
    if of_any.reason == "earlier-turn" and claim.voice is Voice.LABEL and not claim.is_entry:
        return best  # "It now has a section" tells of this file, and an earlier edit of another does not back that.
    if claim.strength is not Strength.FIRM:  # An edit that failed was of some other file than the one that is named.
        return best if of_any.proof.outcome is Outcome.FAILED else of_any
    if of_any.proof.outcome is Outcome.DONE and best.proof.fact is not of_any.proof.fact:
        text = f"{of_any.proof.text}, but {claim.likely[0]} did not change"
        return Answer("unclear", unclear(text, of_any.proof.fact, READ_DIFF), of_any.evidence)
    return of_any
