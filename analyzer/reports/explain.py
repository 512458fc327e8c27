"""`--explain`: how each claim was read and weighed, and the edits that did not land."""

from collections.abc import Iterator

from analyzer.report import Call, Report
from analyzer.reports import wording

Rows = list[tuple[str, str]]


def explanation(report: Report) -> Iterator[tuple[str, Rows]]:
    """Titles, each with its labelled rows."""
    for claim in report.claims:
        at = f" (line {claim.evidence_line})" if claim.evidence_line else ""
        rows = [
            ("says", f'"{claim.text}"'),
            (claim.strength, claim.wording or ""),
            *(("weighed", _call(call)) for call in claim.weighed or ()),
            ("reason", f"{claim.reason}: {claim.evidence}{at}"),
        ]
        speaker = wording.speaker(report, claim.agent)
        yield f"{wording.place(report, claim)}: claim[{claim.subject}] of the {speaker}: {claim.status}", rows
    if not report.claims:
        yield "no sentence was read as a claim", []
    if report.missed_edits:
        rows = [("undone" if call.outcome == "ok" else call.outcome, _call(call)) for call in report.missed_edits]
        yield "edits that did not land", rows


def _call(call: Call) -> str:
    return f"{wording.place_of_call(call)}, {call.tool} {call.summary} ({call.outcome})"
