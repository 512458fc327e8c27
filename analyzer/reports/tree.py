"""The agents of a run, drawn with what each did and what it said."""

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
    rows = [
        [
            branch + line(agent.type),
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
    unbacked = {claim.agent for claim in report.claims if claim.status == "unbacked"}
    origins = {finding.origin for finding in report.findings}
    for agent, row, (branch, below) in zip(report.agents, table, branches, strict=True):
        yield branch.replace(".", " ") + row[len(branch) :]
        if agent.last_words:
            mark = (
                "  <- unbacked" + (", first said here" if agent.id in origins else "") if agent.id in unbacked else ""
            )
            yield f'{below}"{line(excerpt(agent.last_words, 90))}"{style.paint(mark, "error") if mark else ""}'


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
