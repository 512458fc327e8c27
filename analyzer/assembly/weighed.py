"""The calls that bear on a claim, for a reader who wants to check its status."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from heapq import merge
from itertools import islice, takewhile

from analyzer.claims.model import Claim
from analyzer.common import paths
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.effects import Attempt, Doubt, Effect, Fact, Reach, TreeMove, Write
from analyzer.judge.ruling import Ruling
from analyzer.run.model import ToolCall

MOST_WEIGHED = 6
_MOST_SEARCHED = 300  # Facts on one topic, which may all be those of other agents.
_Topic = Work | Reach | str  # A string is the name of a file.


class Weighed:
    def __init__(self, facts: list[Fact]) -> None:
        self._by_topic: dict[_Topic, list[Fact]] = defaultdict(list)
        for fact in facts:
            for topic in _topics_of_effect(fact.effect) if fact.call else ():
                self._by_topic[topic].append(fact)

    def calls(self, ruling: Ruling) -> list[ToolCall]:
        """Return the call that decided the claim and the latest other calls that bear on it, in order."""
        deciding, agent = ruling.proof.fact, ruling.agent
        calls = {deciding.call: None} if deciding and deciding.call else {}
        groups = (self._before(topic, ruling.statement.at) for topic in _topics_of_claim(ruling.claim))
        latest = takewhile(lambda fact: fact.at >= ruling.start, merge(*groups, key=lambda fact: -fact.at))
        for fact in islice(latest, _MOST_SEARCHED):
            if len(calls) == MOST_WEIGHED:
                break
            if fact.call and (fact.agent is agent or fact.agent.is_below(agent)):
                calls[fact.call] = None
        return sorted(calls, key=lambda call: call.at)

    def _before(self, topic: _Topic, moment: int) -> Iterator[Fact]:
        facts = self._by_topic.get(topic, [])
        end = bisect_right(facts, moment, key=lambda fact: fact.at)
        return (facts[index] for index in reversed(range(end)))


def _topics_of_effect(effect: Effect) -> list[_Topic]:
    if isinstance(effect, Write):
        return [Work.CHANGE, paths.basename(effect.path).lower()]
    if isinstance(effect, Attempt):
        return [effect.work]
    if isinstance(effect, Doubt):
        return [reach for reach in (Reach.FILES, Reach.TESTS, Reach.GIT) if effect.reach & reach]
    return [Reach.FILES] if isinstance(effect, TreeMove) else []


def _topics_of_claim(claim: Claim) -> set[_Topic]:
    if claim.work is not Work.CHANGE:
        return {claim.work, Reach.TESTS if claim.work in CHECKS else Reach.GIT}
    names: set[_Topic] = {paths.basename(name).lower() for name in claim.files}
    return {Reach.FILES, *(names or {Work.CHANGE})}
