"""The name by which every report calls an agent."""

from collections import Counter
from operator import attrgetter

from analyzer.run.model import AgentNode, Run


class AgentNames:
    """Subagents of one type are numbered in the order in which they start: Explore, Explore 2, Explore 3."""

    def __init__(self, run: Run) -> None:
        self._main = run.main
        self._names = {run.main: "main agent"}
        self._counts: Counter[str] = Counter()

    def of(self, agent: AgentNode) -> str:
        """Return the agent's name. This may be called while the log is still being read."""
        if agent not in self._names:
            for new in sorted({agent, *self._main.subtree()} - self._names.keys(), key=attrgetter("at", "id")):
                kind = new.type or "subagent"
                self._counts[kind] += 1
                self._names[new] = kind if self._counts[kind] == 1 else f"{kind} {self._counts[kind]}"
        return self._names[agent]
