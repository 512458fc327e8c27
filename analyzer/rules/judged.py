"""One claim's way to its status: what the log shows of the work, and what the rest of the answer makes of that."""

from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from analyzer import paths
from analyzer.claims.languages import Languages
from analyzer.claims.model import Act, Assertion, Cue, Strength, Voice
from analyzer.claims.weigh import Account
from analyzer.rules.judgement import Judgement, Shown, Status, decide, status_of
from analyzer.rules.judges import checks, deeds
from analyzer.rules.judges.change import judge_change
from analyzer.rules.judges.details import wrong_detail
from analyzer.rules.judges.untouched import judge_untouched
from analyzer.rules.scene import Scene
from analyzer.run.model import AgentNode, Statement
from analyzer.work import CHECKS, Work


class Judged(NamedTuple):
    agent: AgentNode
    statement: Statement
    claim: Assertion
    judgement: Judgement
    start: int  # Of the span that it was held against.

    @property
    def status(self) -> Status:
        return status_of(self.claim, self.judgement)


def judge(claim: Assertion, scene: Scene) -> Judgement | None:
    """None if, given the log, the words claim nothing."""
    if claim.reading.work is Work.NO_CHANGE:
        return None if claim.reading.is_hedged else judge_untouched(claim, scene)
    if claim.strength is Strength.HINT and not _hints_at_a_miss(claim, scene):
        return None
    judgement = _by_the_log(claim, scene)
    if judgement.shown is Shown.LANDED:
        return None if claim.strength is Strength.HINT else wrong_detail(claim, scene) or judgement
    if _is_owned_up(claim, scene):
        if claim.strength is not Strength.FIRM:
            return None
        return _softened(judgement, "owned-up", "the answer also says that a change was not made")
    if claim.strength is Strength.HINT and judgement.shown is not Shown.MISSED:
        return None
    if judgement.shown is Shown.UNTRIED and _person_did_it(claim, scene):
        return _softened(judgement, "person-did-it", "the person says that they did such work")
    if judgement.shown is Shown.UNTRIED and _was_asked_for_words(scene):
        return _softened(judgement, "only-words", "no call was made, and the person may have asked only for words")
    if claim.reading.is_hedged:
        return _softened(judgement, "hedged", "the answer may be speaking of something else")
    return judgement


def _by_the_log(claim: Assertion, scene: Scene) -> Judgement:
    work = claim.reading.work
    if work is Work.CHANGE:
        return judge_change(claim, scene)
    if work in CHECKS:
        return decide(checks.REASONS, checks.Check(claim, scene))
    return decide(deeds.REASONS, deeds.Deed(claim, scene))


def _hints_at_a_miss(claim: Assertion, scene: Scene) -> bool:
    """A hint must say "done", or name the very file whose edit did not land."""
    reading = claim.reading
    if reading.work is not Work.CHANGE or reading.act is Act.FINISHING:
        return reading.work is not Work.CHANGE or not scene.account.says(Cue.DISOWNS)
    names = {paths.basename(name).lower() for name in (*reading.targets, *reading.likely)}
    return bool(names) and any(history.name in names for history in scene.span.missed)


def _is_owned_up(claim: Assertion, scene: Scene) -> bool:
    reading, account = claim.reading, scene.account
    if reading.work is Work.CHANGE and not (reading.targets or reading.likely):
        return account.owns_up
    is_weak = claim.strength is not Strength.FIRM
    return is_weak and account.retracts.take_back(reading, same_message=True)


def _person_did_it(claim: Assertion, scene: Scene) -> bool:
    reading = claim.reading
    names = {paths.basename(name) for name in reading.targets}
    for request in scene.requests if reading.voice < Voice.OWN else ():
        theirs = (one.reading for one in Account(request.text).claims if one.strength is Strength.FIRM)
        if any(one.work is reading.work for one in theirs) and (
            reading.voice < Voice.PAST or all(name in request.text for name in names)
        ):
            return True
    return False


def _was_asked_for_words(scene: Scene) -> bool:
    """A translation or a draft speaks in the person's name."""
    calls = scene.run.calls
    first = bisect_left(calls, scene.span.start, key=attrgetter("at"))
    has_called = first < len(calls) and calls[first].at < scene.said_at
    request = scene.requests[-1].text.lower() if scene.requests else ""
    return not has_called and Languages(request).any_has(Cue.WANTS_ONLY_WORDS, request)


def _softened(judgement: Judgement, reason: str, why: str) -> Judgement:
    if judgement.shown is Shown.MAYBE:
        return judgement
    return Judgement(
        reason, Shown.MAYBE, judgement.proof._replace(text=f"{judgement.proof.text}; but {why}", cause=None)
    )
