"""Where a false claim began, and how it travelled up the tree."""

from collections import defaultdict

from analyzer.common import paths
from analyzer.common.work import Work
from analyzer.judge.ruling import Ruling, Status
from analyzer.masking.excerpts import excerpt
from analyzer.reports.model import Relay
from analyzer.run.model import AgentNode

_ANY = "*"
_MOST_COMPARED = 50


class Origins:
    def __init__(self, subagent_rulings: list[Ruling]) -> None:
        self._by_name: dict[tuple[Work, str], list[Ruling]] = defaultdict(list)
        for ruling in subagent_rulings:
            for name in (_ANY, *(_names(ruling) or [""])) if ruling.status is not Status.BACKED else ():
                self._by_name[ruling.claim.work, name].append(ruling)

    def trace(self, ruling: Ruling) -> tuple[AgentNode, tuple[Relay, ...]]:
        """The deepest agent that made the claim before, and what each agent from there up said."""
        earlier = self._earlier(ruling)
        first = max(earlier, key=lambda other: (other.agent.depth, -other.statement.at), default=ruling)
        said = {other.agent: other for other in (*earlier, first, ruling)}
        agent: AgentNode | None = _source(first) or first.agent
        chain = []
        while agent is not None and agent is not ruling.agent.parent:
            if one := said.get(agent):
                text = excerpt(one.claim.text)
                chain.append(Relay(agent=agent.id, line=one.statement.line, text=text, claims=True))
            elif agent.statements:
                last = agent.statements[-1]
                chain.append(Relay(agent=agent.id, line=last.line, text=excerpt(last.text), claims=False))
            agent = agent.parent
        return first.agent, tuple(chain) if len(chain) > 1 else ()

    def _earlier(self, ruling: Ruling) -> list[Ruling]:
        names = [*names, ""] if (names := _names(ruling)) else [_ANY]
        same = (one for name in names for one in self._by_name.get((ruling.claim.work, name), [])[:_MOST_COMPARED])
        return [one for one in same if one.statement.at <= ruling.statement.at and one.agent.is_below(ruling.agent)]


def _names(ruling: Ruling) -> list[str]:
    return [paths.basename(name) for name in (*ruling.claim.files, *ruling.claim.likely)]


def _source(first: Ruling) -> AgentNode | None:
    """Return the only subagent that had reported to the claim's origin. Its report, often a plan, claimed nothing."""
    children = first.agent.children[:_MOST_COMPARED]
    sources = [child for child in children if child.statements and child.statements[0].at < first.statement.at]
    return sources[0] if len(sources) == 1 else None
