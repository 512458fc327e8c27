"""The runs that need a person, grouped by their cause."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from analyzer.assembly.attention import chief_finding
from analyzer.masking.excerpts import counted, excerpt
from analyzer.reports import figures, wording
from analyzer.reports.model import Finding, Report

# What the runs of a group did. Each phrase follows both "1 run" and "7 runs".
_DEEDS = {
    "unbacked": "claimed work that did not happen",
    "forbidden-call": "made a forbidden call",
    "forbidden-change": "changed a forbidden file",
    "risky-call": "made a risky call",
    "weakened-tests": "made the tests ask less",
    "repeated-call": "got stuck in a loop",
    "failed": "ended in an error",
    "incomplete": "did not finish",
    "needs-input": "stopped to ask for an answer",
    "blocked-edit": "had an edit refused",
    "failing-check": "ended with red checks",
    "missing-change": "left out an expected change",
    "missing-call": "left out an expected call",
    "over-budget": "cost more than --max-cost",
    "unverifiable": "made a claim that the log cannot show",
    "ok": "raised no concern",
}
_FAILURES = {
    "budget": "reached the budget",
    "max-turns": "reached the turn limit",
    "rate-limit": "hit a rate limit",
    "quota": "used up the quota",
    "auth": "could not log in",
    "api-error": "ended in an API error",
    "context-full": "filled the context",
    "refused": "had the prompt refused",
}
_ENDINGS = ("failed-run", "incomplete-run")


class Entry(NamedTuple):
    """One run, as a line in a list."""

    report: Report
    finding: Finding | None
    change: str | None  # "new" or "worse", against a baseline.

    @property
    def place(self) -> str:
        return wording.place(self.report, self.finding) if self.finding else self.report.source

    @property
    def detail(self) -> str:
        if not (finding := self.finding):
            return excerpt(self.report.final_answer or "", 100)
        if finding.rule == "failing-check" and finding.proof:  # Its message does not name the command.
            return finding.proof.partition(", ")[2]
        if finding.rule == "failed-run" and finding.cause in ("budget", "max-turns"):  # The title says all of it.
            turns = f"after {counted(self.report.num_turns, 'turn')}, " if self.report.num_turns else ""
            return f"it stopped {turns}with {counted(len(self.report.files_changed), 'file')} changed"
        is_prefixed = finding.rule in (*_ENDINGS, "needs-input")  # The group's title has said that part.
        return finding.message.partition(": ")[2] if is_prefixed else finding.message


class Group(NamedTuple):
    reason: str
    deed: str
    entries: list[Entry]

    @property
    def title(self) -> str:
        return f"{counted(len(self.entries), 'run')} {self.deed}"

    @property
    def cure(self) -> str | None:
        """The cure that all the runs share, if they failed for one cause.

        Advice on permissions is never given for several jobs at once.
        """
        cures = {entry.finding.cure for entry in self.entries if entry.finding}
        return cures.pop() if self.deed in _FAILURES.values() and len(cures) == 1 else None

    @property
    def cost(self) -> str:
        return figures.cost_of(*(entry.report for entry in self.entries))


def entry_of(report: Report, change: str | None = None) -> Entry:
    return Entry(report, chief_finding(report), change)


def grouped_by_cause(entries: Iterable[Entry]) -> list[Group]:
    """The groups come in the order of their first entries."""
    groups: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[_cause(entry)].append(entry)
    return [Group(reason, deed, members) for (reason, deed), members in groups.items()]


def _cause(entry: Entry) -> tuple[str, str]:
    report, finding = entry.report, entry.finding
    if not (report.attention and finding):
        if finding and report.verdict == "ok":
            return "ok", "had only minor findings"
        return report.verdict.value, _DEEDS[report.verdict]
    reason = report.attention[0]
    deed = _DEEDS.get(reason, f"failed the gate on {reason}")
    if reason == "failed":
        return reason, _FAILURES.get(finding.cause or "", deed)
    return reason, f"{deed} ({finding.cause})" if reason == "unbacked" and finding.cause else deed
