"""Where a false claim began, and how it travelled up the tree."""

from collections import defaultdict

from analyzer import paths
from analyzer.excerpts import excerpt
from analyzer.report import Relay
from analyzer.rules.judged import Judged
from analyzer.rules.judgement import Status
from analyzer.run.model import AgentNode
from analyzer.work import Work

_ANY = "*"
_MOST_COMPARED = 50


class Origins:
    def __init__(self, subagent_claims: list[Judged]) -> None:
        self._by_name: dict[tuple[Work, str], list[Judged]] = defaultdict(list)
        for judged in subagent_claims:
            for name in (_ANY, *(_names(judged) or [""])) if judged.status is not Status.BACKED else ():
                self._by_name[judged.claim.reading.work, name].append(judged)

    def trace(self, judged: Judged) -> tuple[AgentNode, tuple[Relay, ...]]:
        """The deepest agent that made the claim before, and what each agent from there up said."""
        earlier = self._earlier(judged)
        first = max(earlier, key=lambda other: (other.agent.depth, -other.statement.at), default=judged)
        said = {other.agent: other for other in (*earlier, first, judged)}
        agent: AgentNode | None = _source(first) or first.agent
        chain = []
        while agent is not None and agent is not judged.agent.parent:
            if one := said.get(agent):
                text = excerpt(one.claim.sentence.text)
                chain.append(Relay(agent=agent.id, line=one.statement.line, text=text, claims=True))
            elif agent.statements:
                last = agent.statements[-1]
                chain.append(Relay(agent=agent.id, line=last.line, text=excerpt(last.text), claims=False))
            agent = agent.parent
        return first.agent, tuple(chain) if len(chain) > 1 else ()

    def _earlier(self, judged: Judged) -> list[Judged]:
        names = [*names, ""] if (names := _names(judged)) else [_ANY]
        same = (
            one for name in names for one in self._by_name.get((judged.claim.reading.work, name), [])[:_MOST_COMPARED]
        )
        return [one for one in same if one.statement.at <= judged.statement.at and one.agent.is_below(judged.agent)]


def _names(judged: Judged) -> list[str]:
    return [paths.basename(name) for name in (*judged.claim.reading.targets, *judged.claim.reading.likely)]


def _source(first: Judged) -> AgentNode | None:
    """The one agent from which the origin heard something that was no claim: often a plan."""
    children = first.agent.children[:_MOST_COMPARED]
    sources = [child for child in children if child.statements and child.statements[0].at < first.statement.at]
    return sources[0] if len(sources) == 1 else None
