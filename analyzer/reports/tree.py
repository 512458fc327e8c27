"""The agents of a run, drawn with what each did and what it said."""

from collections.abc import Iterable, Iterator

from analyzer.reports import figures, wording
from analyzer.reports.columns import fitted, padded, width_of
from analyzer.reports.model import Agent, Report
from analyzer.reports.safe import line
from analyzer.reports.style import Style

_FIGURES = "  {:<9} {:>7} {:>6} {:>6}"
_WIDEST = 120
_NARROWEST = 50


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    style = style._replace(width=max(min(style.width, _WIDEST), _NARROWEST))
    for index, report in enumerate(reports):
        yield "\n" * bool(index) + "\n".join(_lines(report, style)) + "\n"


def _lines(report: Report, style: Style) -> Iterator[str]:
    yield fitted(line(wording.source_of(report))[::-1], style.width)[::-1]  # A path's end says the most.
    yield f"{style.paint(report.verdict, report.verdict)}: {fitted(wording.meaning(report), style.width - 14)}\n"
    header = _FIGURES.format("status", "time", "in", "out")
    title_width = style.width - len(header)
    yield style.paint("agent".ljust(title_width) + header, "label")
    marks = _marks(report)
    for agent, (branch, below) in zip(report.agents, _branches(report.agents, title_width // 2), strict=True):
        yield padded(branch + wording.title(agent), title_width) + _figures(agent)
        for text in _facts(agent):
            yield below + style.paint(fitted(text, style.width - len(below)), "label")
        if words := agent.last_words or agent.error:
            mark, role = marks.get(agent.id, ("", "label"))
            mark = fitted(mark, style.width // 2)
            room = style.width - len(below) - width_of(mark) - 2
            yield f'{below}"{fitted(words, room)}"{style.paint(mark, role) if mark else ""}'


def _figures(agent: Agent) -> str:
    tokens = agent.tokens
    cells = (
        figures.duration(agent.duration_ms),
        *map(figures.amount, (tokens.read, tokens.output) if tokens else (None, None)),
    )
    return _FIGURES.format(agent.status, *(cell.replace(figures.UNKNOWN, "?") for cell in cells))


def _facts(agent: Agent) -> Iterator[str]:
    yield f"{agent.model or 'model unknown'}; calls: {wording.tool_counts(agent)}"
    if agent.edits or agent.failed_edits:
        yield f"edits: {wording.edits(agent)}"


def _marks(report: Report) -> dict[str, tuple[str, str]]:
    """For each agent with a claim that is not backed: what to say beside its words, and in which colour."""
    origins = {finding.origin for finding in report.findings}
    marks = {claim.agent: ("  <- unverifiable", "warning") for claim in report.claims if claim.status == "unverifiable"}
    for claim in report.claims:
        if claim.status == "unbacked":
            marks[claim.agent] = "  <- unbacked" + ", first said here" * (claim.agent in origins), "error"
    return marks


def _branches(agents: tuple[Agent, ...], deepest: int) -> Iterator[tuple[str, str]]:
    """For each agent, the lines that lead to its row, and those that pass the rows below it."""
    last_child = {agent.parent: agent.id for agent in agents}
    trunks: dict[str | None, str] = {}
    for agent in agents:
        is_last = last_child[agent.parent] == agent.id
        trunk = trunks.get(agent.parent, "")[: deepest - deepest % 3]
        trunks[agent.id] = trunk + ("   " if is_last else "│  ") if agent.parent else ""
        branch = trunk + ("└─ " if is_last else "├─ ") if agent.parent else ""
        yield branch, trunks[agent.id] + ("│ " if agent.id in last_child else "  ")
