"""Subagents whose calls the log lacks, judged by their traces and by the session's tools."""

from collections.abc import Iterator

from analyzer.evidence.edit_tools import EDIT_TOOLS
from analyzer.evidence.effects import Doubt, Fact, Reach
from analyzer.evidence.other_tools import may_act
from analyzer.run.model import AGENT_TOOLS, AgentNode, Run
from analyzer.settings import Settings

READ_ONLY_AGENTS = frozenset({"Explore", "Plan"})
_CURE = "record with --forward-subagent-text, or audit the saved session, which holds every depth"


def hidden_doubts(run: Run, settings: Settings) -> Iterator[Fact]:
    for agent in run.main.subtree():
        if agent.is_hidden and (reach := _reach(agent, run, settings)):
            what = f"the {agent.type} subagent at depth {agent.depth}, whose calls the log does not show"
            for at in {agent.at, agent.ended_at or agent.at}:  # It may report in a later turn.
                yield Fact(Doubt(what, reach, cure=_CURE), at, agent.line, agent)


def _reach(agent: AgentNode, run: Run, settings: Settings) -> Reach:
    tools = _tools_used(agent)
    if tools is None or (not agent.children and not AGENT_TOOLS.isdisjoint(tools)):
        # With no trace of its own, or with a delegate that left none, it had whatever the session had.
        if run.tools is None:
            return Reach.ALL
        tools = list(run.tools)
    reach = Reach(0)
    for tool in tools:
        if run.tools is not None and tool not in run.tools and not tool.startswith("mcp__"):
            continue  # It may have tried, but `--tools` caps every agent.
        if tool in EDIT_TOOLS:
            reach |= Reach(0) if agent.type in READ_ONLY_AGENTS else Reach.FILES
        elif may_act(tool, settings):
            reach |= Reach.ALL
    return reach


def _tools_used(agent: AgentNode) -> list[str] | None:
    """Every tool that the agent tried, if the traces are complete."""
    if agent.is_workflow:
        return None
    if agent.tools_used is not None:
        return agent.tools_used + agent.tools_tried
    if agent.tool_uses is not None and len(agent.tools_tried) >= agent.tool_uses and agent.statements:
        return agent.tools_tried
    return [] if agent.only_looked else None
