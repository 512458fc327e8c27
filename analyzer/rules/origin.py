"""Where a false claim began, and how it travelled up the tree."""

from analyzer import paths
from analyzer.excerpts import excerpt
from analyzer.report import Relay
from analyzer.rules.case import Judged
from analyzer.rules.judgement import Status
from analyzer.run.model import Agent


def trace(judged: Judged, subagent_claims: list[Judged]) -> tuple[Agent, tuple[Relay, ...]]:
    """The deepest agent that made the claim before, and what each agent from there up said."""
    below = set(judged.agent.subtree()) - {judged.agent}
    earlier = [other for other in subagent_claims if other.agent in below and _is_same(other, judged)]
    first = max(earlier, key=lambda other: (other.agent.depth, -other.statement.at), default=judged)
    said = {other.agent: other for other in (*earlier, first, judged)}
    chain = []
    # What the origin was told, which was no claim: often a plan.
    sources = [
        child for child in first.agent.children if child.statements and child.statements[0].at < first.statement.at
    ]
    agent: Agent | None = sources[0] if len(sources) == 1 else first.agent
    while agent is not None and agent is not judged.agent.parent:
        if agent in said:
            chain.append(
                Relay(
                    agent=agent.id, line=said[agent].statement.line, text=excerpt(said[agent].claim.text), claims=True
                )
            )
        elif agent.statements:
            last = agent.statements[-1]
            chain.append(Relay(agent=agent.id, line=last.line, text=excerpt(last.text), claims=False))
        agent = agent.parent
    return first.agent, tuple(chain) if len(chain) > 1 else ()


def _is_same(earlier: Judged, later: Judged) -> bool:
    one, other = earlier.claim.reading, later.claim.reading
    if earlier.judgement.status is Status.BACKED or earlier.statement.at > later.statement.at:
        return False
    names = [{paths.basename(name) for name in (*reading.targets, *reading.likely)} for reading in (one, other)]
    return (one.kind, one.git_work) == (other.kind, other.git_work) and (not all(names) or bool(names[0] & names[1]))
