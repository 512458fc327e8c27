"""One offline page, with no script: the verdict, each finding linked to its call, the agents and a timeline."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from analyzer.report import Call, Claim, Finding, Report
from analyzer.reports import figures, wording
from analyzer.reports.safe import line
from analyzer.reports.style import Style
from analyzer.reports.timeline import timeline_of

MOST_CALLS = 5000  # A browser slows down beyond this.


class RunPage:
    """One run, with the anchors that lead from a finding or a claim to a call."""

    def __init__(self, report: Report, number: int) -> None:
        self.report, self.number = report, number
        self._indexes = {(call.file, call.line): index for index, call in reversed(list(enumerate(report.calls)))}
        self._agents = {agent.id: index for index, agent in enumerate(report.agents)}
        cited = {self._index_of(item) for item in list[Finding | Claim]([*report.findings, *report.claims])}
        by_need = sorted(enumerate(report.calls), key=lambda pair: (pair[0] not in cited, pair[1].outcome == "ok"))
        self.calls: dict[int, Call] = dict(sorted(by_need[:MOST_CALLS], key=lambda pair: pair[0]))
        self.timeline = timeline_of(report, self.calls)
        self.most_tokens = max(figures.all_tokens(agent.tokens) or 0 for agent in report.agents)

    def call_anchor(self, index: int) -> str:
        return f"call-{self.number}-{index + 1}"

    def agent_anchor(self, agent_id: str | None) -> str:
        return f"agent-{self.number}-{self._agents.get(agent_id or '', 0) + 1}"

    def call_of(self, item: Finding | Claim) -> tuple[str, Call] | None:
        index = self._index_of(item)
        return (self.call_anchor(index), self.calls[index]) if index is not None and index in self.calls else None

    def _index_of(self, item: Finding | Claim) -> int | None:
        if item.evidence_line is not None and (item.evidence_file, item.evidence_line) in self._indexes:
            return self._indexes[item.evidence_file, item.evidence_line]
        return self._indexes.get((item.file, item.line))


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    yield page("report.html", runs=[RunPage(report, number) for number, report in enumerate(reports, 1)])


def page(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(wording=wording, figures=figures, **values)


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("analyzer.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: line(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
