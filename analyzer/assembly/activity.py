"""What a run's agents did and used, as a report gives it. The caller masks each record as a whole."""

from collections import defaultdict

from analyzer.common.paths import is_absolute
from analyzer.common.times import milliseconds_between
from analyzer.evidence.files import Files
from analyzer.evidence.places import Place
from analyzer.masking.excerpts import excerpt
from analyzer.reports import model as report
from analyzer.rules.denials import denials_of
from analyzer.run.model import AgentNode, Run, ToolCall
from analyzer.run.names import AgentNames
from analyzer.sources.events import TokenCounts


def reported_call(call: ToolCall, run: Run) -> report.Call:
    summary = call.summary.replace(f"{run.cwd}/", "") if run.cwd and run.cwd != "/" else call.summary
    return report.Call(
        line=call.line,
        agent=call.agent.id,
        tool=call.name,
        summary=excerpt(summary, 160),
        outcome=call.outcome,
        file=call.agent.file,
        error=excerpt(call.error, 160) if call.error and call.outcome != "ok" else None,
        offset_ms=milliseconds_between(run.started_at, call.started),
        duration_ms=milliseconds_between(call.started, call.ended),
    )


def reported_denials(run: Run) -> tuple[report.Denial, ...]:
    return tuple(
        report.Denial(
            tool=calls[0].name,
            count=len(calls),
            line=calls[0].line,
            allow=allow,
            cause=cause,
            file=calls[0].agent.file,
        )
        for calls, allow, cause in denials_of(run)
    )


def reported_tokens(counts: TokenCounts | None, *, has_output: bool = True) -> report.Tokens | None:
    if counts is None:
        return None
    output = counts.output if has_output else None
    return report.Tokens(
        input=counts.input, output=output, cache_read=counts.cache_read, cache_write=counts.cache_write
    )


def wall_time(run: Run) -> int | None:
    """Return how long the run took.

    Both the time stamps and the turns' durations can fall short: a stream stamps neither its start nor its result, and
    the durations leave background agents out.
    """
    span = milliseconds_between(run.started_at, run.ended_at)
    return None if span is None else max(span, 0 if run.saved else run.duration_ms or 0)


def reported_agents(run: Run, files: Files, names: AgentNames) -> tuple[report.Agent, ...]:
    edits: dict[AgentNode, set[str]] = defaultdict(set)
    failed: dict[AgentNode, set[str]] = defaultdict(set)
    for history in files.histories.values():
        if history.place is Place.BY_PRODUCT:
            continue
        writers = {fact.agent for fact in history.standing}
        for agent in writers:
            edits[agent].add(files.shown(history) + (" (in its worktree)" if files.is_stranded(history) else ""))
        for agent in {fact.agent for fact in history.missed} - writers:
            failed[agent].add(files.shown(history))
    return tuple(_agent(agent, names.of(agent), run, edits[agent], failed[agent]) for agent in run.main.subtree())


def _agent(agent: AgentNode, name: str, run: Run, edits: set[str], failed: set[str]) -> report.Agent:
    words = agent.statements[-1].text if agent.statements else None
    words = words if agent.parent else run.final_answer
    is_uncounted = agent.is_hidden and agent.tool_uses is None
    return report.Agent(
        id=agent.id,
        parent=agent.parent.id if agent.parent else None,
        depth=agent.depth,
        type=agent.type or "main",
        name=name,
        status=agent.status.value,
        model=agent.model,
        description=agent.description and excerpt(agent.description),
        line=agent.line,
        tools=dict(agent.tools),
        hidden=agent.is_hidden,
        hidden_calls=None if is_uncounted else max((agent.tool_uses or 0) - agent.tools.total(), 0),
        edits=tuple(sorted(edits, key=lambda path: (is_absolute(path), path))),
        failed_edits=tuple(sorted(failed)),
        last_words=words and excerpt(words),
        tokens=reported_tokens(agent.tokens, has_output=agent.has_final_output_count),
        offset_ms=milliseconds_between(run.started_at, agent.times[0]),
        duration_ms=milliseconds_between(*agent.times) if agent.parent else wall_time(run),
        error=agent.error and excerpt(agent.error),
    )
