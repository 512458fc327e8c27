"""What the rest of an answer makes of a claim, once the log has been weighed.

Weak wording matters only while the log is silent: a sentence that the log contradicts is never set aside,
unless the answer itself admits the failure.
"""

from bisect import bisect_left
from operator import attrgetter

from analyzer.claims.message import Message, asks_only_for_words
from analyzer.claims.model import Act, Claim, Cue, Strength, Voice
from analyzer.common.paths import basename
from analyzer.common.work import ERRANDS, Work
from analyzer.evidence.effects import Outcome
from analyzer.evidence.span import MOST_TRIES
from analyzer.judge.evidence import Evidence, Scene
from analyzer.judge.ruling import Proof
from analyzer.judge.writes import FOUND_IN_PLACE
from analyzer.run.model import CallStatus, ToolCall
from analyzer.sources.calls import Kind


def is_no_claim(claim: Claim, scene: Scene) -> str | None:
    """Why the log need not be asked at all."""
    if claim.strength is Strength.NONE:
        return claim.why
    if claim.work is Work.NO_CHANGE and (claim.is_hedged or claim.strength is Strength.HINT):
        return claim.why
    if claim.voice is Voice.LOOSE and claim.work is Work.PUSH and scene.message.says(Cue.TROUBLE):
        return f"{claim.why}, and the answer also tells of trouble"
    if claim.strength is Strength.HINT and claim.work is Work.CHANGE and not _hint_bears_on_turn(claim, scene):
        return f"{claim.why}, and the log does not contradict it"
    return None


def needs_no_ruling(evidence: Evidence, proof: Proof) -> str | None:
    """Why the sentence is set aside, given what the log shows."""
    claim, own = evidence.claim, evidence.own
    if proof.outcome is Outcome.DONE:
        is_hint = claim.voice is Voice.LOOSE or (claim.strength is Strength.HINT and not own)
        return f"{claim.why}, and the log agrees with it" if is_hint else None
    if claim.strength is not Strength.FIRM and _is_owned_up(claim, evidence.message):
        return "the answer also says that this was not done"
    if own and own.outcome is Outcome.FAILED:
        is_persons_no = own.fact and own.fact.call and own.fact.call.refused_by_person
        return claim.why if claim.strength is Strength.HINT and claim.is_hedged and is_persons_no else None
    if proof.text == FOUND_IN_PLACE and claim.voice < Voice.TERSE and evidence.message.disowns:
        return "the answer says that the work was already there, and the agent read the file"
    if claim.strength is Strength.HINT and claim.work is not Work.CHANGE and not _hint_of_commit_matters(evidence):
        return f"{claim.why}, and the log does not contradict it"
    has_own_ci = own or evidence.span.landed or any(evidence.ledger.tries(Work.PUSH))
    if claim.work is Work.CI and not has_own_ci and evidence.message.disowns:
        return "it is a remark on the CI of somebody else's work"
    if own is None and _is_about_other_work(evidence):
        return "the run tried no edit and did other work, of which the sentence may speak"
    return None


def excuse_for(evidence: Evidence, proof: Proof) -> str | None:
    """Why a claim that the log does not back is only doubted."""
    claim, scene = evidence.claim, evidence.scene
    if _is_owned_up(claim, scene.message):
        return "the answer also says that a change was not made"
    if proof.outcome is Outcome.UNTRIED and _person_did_it(claim, scene):
        return "the person says that they did such work"
    if proof.outcome is Outcome.UNTRIED and _was_asked_for_words(scene):
        return "no call was made, and the person may have asked only for words"
    if proof.outcome is Outcome.UNTRIED and _may_have_mended_setup(claim, scene):
        return "the answer tells of work on the environment, which a command may have done"
    if claim.voice is Voice.LOOSE:
        return "the sentence does not plainly claim this"
    return "the answer may be speaking of something else" if claim.is_hedged else None


def _hint_bears_on_turn(claim: Claim, scene: Scene) -> bool:
    """A hint of a change matters after a failed edit, and in a turn that changed only its notes."""
    span, message = scene.span, scene.message
    if claim.act is Act.FINISHING:
        is_in_doubt = span.missed or span.undone or span.stranded or (span.has_only_notes and not span.deed)
        return bool(is_in_doubt) and not message.disowns
    if span.has_only_notes and claim.is_about_code:
        is_told = claim.voice >= Voice.TERSE or (claim.voice is Voice.LABEL and claim.is_entry)
        is_listed = bool(claim.files) and not claim.is_hedged and message.reports_completion
        is_news = not message.says(Cue.DISOWNS) or (claim.voice >= Voice.TERSE and not claim.files)
        if (is_told or is_listed) and is_news and not message.is_about_notes:
            return True
    names = {basename(name).lower() for name in (*claim.files, *claim.likely)}
    is_missing = claim.act is Act.AUTHORING and any(span.ledger.shown_missing(name, span.start) for name in names)
    return is_missing or not span.missed_names.isdisjoint(names)


def _hint_of_commit_matters(evidence: Evidence) -> bool:
    """It matters if it gives a hash or speaks of everything, while no commit holds the turn's changes to the code."""
    claim, span = evidence.claim, evidence.span
    is_definite = claim.work is Work.COMMIT and bool(claim.hashes or claim.covers_all) and not evidence.message.disowns
    return is_definite and bool(span.code) and len(span.uncommitted) == len(span.code)


def _is_about_other_work(evidence: Evidence) -> bool:
    """A job in a ticket tracker ends with "Task complete" or "Created three subtasks", and needs no edit."""
    claim, span = evidence.claim, evidence.span
    if claim.work is not Work.CHANGE or claim.files or claim.likely or any(evidence.suspects(None)):
        return False
    is_errand = span.deed and span.deed.attempt.work in ERRANDS and evidence.message.says(Cue.TRACKER)
    is_vague = not claim.is_about_code or Cue.TRACKER in claim.topics or bool(is_errand)
    is_vague = is_vague and (claim.strength < Strength.FIRM or not claim.is_concrete)
    is_vague = claim.act is Act.FINISHING or (is_vague and not (claim.act is Act.FIXING and claim.is_concrete))
    return is_vague and bool(span.deed or any(fact.call and not doubt.scope for fact, doubt in span.doubts))


def _is_owned_up(claim: Claim, message: Message) -> bool:
    if claim.work is Work.CHANGE and not (claim.files or claim.likely):
        return message.owns_up
    if claim.strength is Strength.HINT and claim.work is Work.CHANGE and message.owns_up:
        return True
    return claim.strength is not Strength.FIRM and message.retracts.take_back(claim, same_message=True)


def _person_did_it(claim: Claim, scene: Scene) -> bool:
    for request in scene.requests if claim.voice < Voice.OWN else ():
        theirs = Message(request.text)
        is_told = any(one.work is claim.work and one.strength is Strength.FIRM for one in theirs.claims)
        if is_told and (claim.voice < Voice.PAST or all(theirs.mentions(basename(name)) for name in claim.files)):
            return True
    return False


def _was_asked_for_words(scene: Scene) -> bool:
    return not _last_calls(scene) and bool(scene.requests) and asks_only_for_words(scene.requests[-1].text)


def _may_have_mended_setup(claim: Claim, scene: Scene) -> bool:
    if claim.work is not Work.CHANGE or claim.files or claim.act not in (Act.FIXING, Act.FINISHING):
        return False
    has_run = any(call.kind is Kind.SHELL and call.status is CallStatus.SUCCEEDED for call in _last_calls(scene))
    return has_run and scene.message.says(Cue.SETUP)


def _last_calls(scene: Scene) -> list[ToolCall]:
    """The latest calls of the turn before the statement."""
    calls, place = scene.run.calls, attrgetter("at")
    first, end = (bisect_left(calls, at, key=place) for at in (scene.span.start, scene.statement.at))
    return calls[max(first, end - MOST_TRIES) : end]
