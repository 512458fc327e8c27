"""The calls that bear on a claim, for a reader who wants to check its status."""

from analyzer import paths
from analyzer.evidence.effects import Attempt, Doubt, Fact, Reach, TreeMove, Write
from analyzer.judge.ruling import Ruling
from analyzer.run.model import ToolCall
from analyzer.work import CHECKS, Work

MOST_WEIGHED = 6


def calls_weighed(ruling: Ruling, facts: list[Fact]) -> list[ToolCall]:
    """The one that decided, and the latest others, in order."""
    deciding, agent = ruling.proof.fact, ruling.agent
    calls = {deciding.call: None} if deciding and deciding.call else {}
    for fact in reversed(facts):
        if len(calls) == MOST_WEIGHED or fact.at < ruling.start:
            break
        is_own = fact.at <= ruling.statement.at and (fact.agent is agent or fact.agent.is_below(agent))
        if fact.call and is_own and _bears_on(fact, ruling):
            calls[fact.call] = None
    return sorted(calls, key=lambda call: call.at)


def _bears_on(fact: Fact, ruling: Ruling) -> bool:
    effect, claim = fact.effect, ruling.claim
    reach = Reach.FILES if claim.work is Work.CHANGE else Reach.TESTS if claim.work in CHECKS else Reach.GIT
    if isinstance(effect, Write):
        names = {paths.basename(name).lower() for name in claim.files}
        return reach is Reach.FILES and (not names or paths.basename(effect.path).lower() in names)
    if isinstance(effect, Attempt):
        return effect.work is claim.work
    return (
        bool(effect.reach & reach)
        if isinstance(effect, Doubt)
        else isinstance(effect, TreeMove) and reach is Reach.FILES
    )
