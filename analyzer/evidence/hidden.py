"""Doubts about what a log leaves out: a subagent's calls, or the folder in which a command started."""

from collections.abc import Iterator

from analyzer.common import paths
from analyzer.common.permissions import MCP_PREFIX
from analyzer.common.settings import Settings
from analyzer.evidence.effects import Doubt, Fact, Outcome, Reach, Write
from analyzer.evidence.other_tools import may_act
from analyzer.run.model import AgentNode, Run
from analyzer.sources.calls import Kind


def hidden_doubts(run: Run, settings: Settings) -> Iterator[Fact]:
    for agent in run.main.subtree():
        if agent.is_hidden and (reach := _reach(agent, run, settings)):
            what = f"the {agent.type} subagent at depth {agent.depth}, whose calls the log does not show"
            # An agent that is meant only to read has a shell, but gives no sign of changing anything.
            signs = Reach.TESTS if agent.type in run.source.read_only_agents else Reach.ALL
            doubt = Doubt(what, reach, cure=run.source.hidden_agent_cure, signs=signs)
            for at in {agent.at, agent.ended_at or agent.at}:  # It may report in a later turn.
                yield Fact(doubt, at, agent.line, agent)


def directory_doubts(facts: list[Fact], run: Run) -> Iterator[Fact]:
    """A command that wrote `a.py` may have started in a folder below the project's, and written the `a.py` there."""
    for fact in facts if run.source.hides_command_directory else ():
        write = fact.effect
        if isinstance(write, Write) and write.outcome is not Outcome.FAILED and fact.call and run.cwd:
            name = paths.relative(write.path, run.cwd)
            if name != write.path and write.path not in fact.call.summary:
                what = f"a command that wrote {name}, in a folder that the log does not name"
                yield fact._replace(effect=Doubt(what, Reach.FILES, (f"{run.cwd}/*/{name}",), cure=run.source.gap_cure))


def _reach(agent: AgentNode, run: Run, settings: Settings) -> Reach:
    tools, kind_of = _tools_used(agent), run.source.kind_of
    if tools is None or (not agent.children and Kind.DELEGATION in map(kind_of, tools)):
        # If neither it nor its delegate left a trace, assume that it had all the session's tools.
        if run.tools is None:
            return Reach.ALL
        tools = list(run.tools)
    reach = Reach(0)
    for tool in tools:
        if run.tools is not None and tool not in run.tools and not tool.startswith(MCP_PREFIX):
            continue  # It may have tried, but the session's list of tools caps every agent.
        if kind_of(tool) is Kind.EDIT:
            reach |= Reach(0) if agent.type in run.source.read_only_agents else Reach.FILES
        elif may_act(tool, kind_of(tool), settings):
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
