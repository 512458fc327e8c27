"""One run, laid out for the HTML page: what is shown, and the anchors that lead from one part to another."""

from collections import defaultdict
from typing import NamedTuple

from analyzer.common.lazy import Pattern
from analyzer.reports import answer, figures, wording
from analyzer.reports.model import Call, Change, Check, Claim, Finding, GitStep, Report
from analyzer.reports.review import Exhibit, Review
from analyzer.reports.timeline import timeline_of

MOST_CALLS = 5000  # A browser slows down beyond this.
_FROM_WORST = ("unbacked", "unverifiable", "backed")
_HANGUL = Pattern("[가-힣]")


class Sentence(NamedTuple):
    """One sentence with its claims. "Committed and pushed" makes two."""

    mark: answer.Mark
    claims: list[tuple[Claim, Exhibit]]


class RunPage:
    def __init__(self, report: Report, number: int) -> None:
        self.report, self.number = report, number
        self.review = report.review or Review(tuple(Exhibit(None) for _ in report.claims), {}, {}, {})
        self._indexes = {(call.file, call.line): index for index, call in reversed(list(enumerate(report.calls)))}
        self._agents = {agent.id: index for index, agent in enumerate(report.agents)}
        self._files = {change.path: index for index, change in enumerate(report.changes)}
        self.calls = self._chosen_calls()
        self.timeline = timeline_of(report, self.calls)
        self.most_tokens = max(figures.all_tokens(agent.tokens) or 0 for agent in report.agents)
        self.is_korean = _HANGUL.search(report.final_answer or "") is not None
        self.sentences = self._sentences()
        marks = [one.mark for one in self.sentences if one.claims[0][1].is_in_answer]
        self.answer = answer.rendered(report.final_answer or "", marks)
        self.unmarked = [one for one in self.sentences if one.mark.target not in self.answer.marked]

    @property
    def changes(self) -> list[Change]:
        """The files that the answer never mentions come first."""
        return sorted(self.report.changes, key=lambda change: change.mentioned)

    @property
    def first_choice(self) -> str:
        """The claim that the page opens with: the first one with the worst status, preferably in the final answer."""
        chosen = min(
            self.sentences,
            key=lambda one: (one.mark.target not in self.answer.marked, _FROM_WORST.index(one.mark.status)),
        )
        return chosen.mark.target

    @property
    def claim_counts(self) -> list[tuple[str, int]]:
        statuses = [claim.status for claim in self.report.claims]
        return [(status, statuses.count(status)) for status in _FROM_WORST if status in statuses]

    def call_anchor(self, index: int) -> str:
        return f"call-{self.number}-{index + 1}"

    def agent_anchor(self, agent_id: str | None) -> str:
        return f"agent-{self.number}-{self._agents.get(agent_id or '', 0) + 1}"

    def file_anchor(self, path: str) -> str | None:
        return f"file-{self.number}-{self._files[path] + 1}" if path in self._files else None

    def index_of(self, item: Finding | Check | GitStep) -> int | None:
        """The call that the item is about."""
        if isinstance(item, Finding) and (item.evidence_file, item.evidence_line) in self._indexes:
            return self._indexes[item.evidence_file, item.evidence_line or 0]
        return self._indexes.get((item.file, item.line))

    def command_for(self, call: Call) -> str:
        """The command that prints a call whole."""
        return f"stream-audit calls {'LOG' if self.report.source == '-' else self.report.source} --line {call.line}"

    def name_of(self, agent_id: str | None) -> str:
        return wording.speaker(self.report, agent_id)

    def _chosen_calls(self) -> dict[int, Call]:
        """If there are too many, those that something links to are kept first, and then those that went wrong."""
        report = self.report
        cited = {self.index_of(item) for items in (report.findings, report.checks, report.git_steps) for item in items}
        cited |= {exhibit.call for exhibit in self.review.exhibits}
        by_need = sorted(enumerate(report.calls), key=lambda pair: (pair[0] not in cited, pair[1].outcome == "ok"))
        return dict(sorted(by_need[:MOST_CALLS], key=lambda pair: pair[0]))

    def _sentences(self) -> list[Sentence]:
        grouped: dict[object, list[tuple[Claim, Exhibit]]] = defaultdict(list)
        for claim, exhibit in zip(self.report.claims, self.review.exhibits, strict=True):
            grouped[claim.agent, claim.file, claim.line, claim.text].append((claim, exhibit))
        sentences = []
        for number, claims in enumerate(grouped.values(), 1):
            status = min((claim.status for claim, _ in claims), key=_FROM_WORST.index)
            sentences.append(Sentence(answer.Mark(claims[0][0].text, status, f"claim-{self.number}-{number}"), claims))
        return sentences
