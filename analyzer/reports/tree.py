"""The agents of a run, drawn with what each did and what it said."""

from collections import Counter
from collections.abc import Iterable, Iterator

from tabulate import tabulate

from analyzer.excerpts import excerpt
from analyzer.report import Agent, Report
from analyzer.reports import wording
from analyzer.reports.safe import line
from analyzer.reports.style import Style
from analyzer.reports.text import heading

_COLUMNS = ("agent", "model", "status", "calls", "edits")
_DEEPEST_INDENT = 20


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    for index, report in enumerate(reports):
        yield "\n" * bool(index) + "\n".join([heading(report, style), "", *_lines(report, style)]) + "\n"


def _lines(report: Report, style: Style) -> Iterator[str]:
    branches = list(_branches(report.agents))
    twins = Counter((agent.parent, agent.type) for agent in report.agents)
    rows = [
        [
            branch + line(_title(agent, twins)),
            line(agent.model or "?"),
            agent.status,
            line(wording.tool_counts(agent)),
            line(wording.edits(agent)),
        ]
        for agent, (branch, _) in zip(report.agents, branches, strict=True)
    ]
    # tabulate strips a cell's leading spaces, so the drawing is indented with a mark that it leaves alone.
    header, *table = tabulate(rows, _COLUMNS, tablefmt="plain", disable_numparse=True).split("\n")
    yield style.paint(header, "label")
    for agent, row, (branch, below) in zip(report.agents, table, branches, strict=True):
        yield branch.replace(".", " ") + row[len(branch) :]
        if agent.last_words:
            yield f'{below}"{line(excerpt(agent.last_words, 90))}"{_mark(agent, report, style)}'


def _title(agent: Agent, twins: Counter[tuple[str | None, str]]) -> str:
    """Siblings of one type are told apart by their tasks."""
    has_twin = twins[agent.parent, agent.type] > 1
    return f"{agent.type}: {excerpt(agent.description, 28)}" if has_twin and agent.description else agent.type


def _mark(agent: Agent, report: Report, style: Style) -> str:
    statuses = {claim.status for claim in report.claims if claim.agent == agent.id}
    if "unbacked" in statuses:
        is_origin = any(finding.origin == agent.id for finding in report.findings)
        return style.paint("  <- unbacked" + ", first said here" * is_origin, "error")
    return style.paint("  <- unverifiable", "warning") if "unverifiable" in statuses else ""


def _branches(agents: tuple[Agent, ...]) -> Iterator[tuple[str, str]]:
    """For each agent, the lines that lead to its row, and those that pass the row below it."""
    last_child = {agent.parent: agent.id for agent in agents}
    trunks: dict[str | None, str] = {}
    for agent in agents:
        is_last = last_child[agent.parent] == agent.id
        trunk = trunks.get(agent.parent, "")[: 3 * _DEEPEST_INDENT]
        trunks[agent.id] = trunk + ("..." if is_last else "│..") if agent.parent else ""
        branch = trunk + ("└─." if is_last else "├─.") if agent.parent else ""
        yield branch, trunks[agent.id].replace(".", " ") + ("│ " if agent.id in last_child else "  ")
