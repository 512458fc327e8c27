"""`--explain`: how each claim was read and weighed, the sentences set aside, and the edits that did not land."""

from collections.abc import Iterator

from analyzer.reports import wording
from analyzer.reports.model import Call, Claim, Report

Rows = list[tuple[str, str]]


def explanation(report: Report) -> Iterator[tuple[str, Rows]]:
    """Titles, each with its labelled rows. A call is spelt out once, and later claims give only its line."""
    told: set[Call] = set()
    for claim in report.claims:
        weighed = claim.weighed or ()
        again = ", ".join(wording.place_of_call(call) for call in weighed if call in told)
        at = f" (line {claim.evidence_line})" if claim.evidence_line else ""
        rows = [
            ("says", f'"{claim.text}"'),
            (claim.strength, claim.wording or ""),
            *(("weighed", _call(call)) for call in weighed if call not in told),
            *([("weighed", f"as above: {again}")] if again else []),
            ("reason", f"{claim.reason}: {claim.evidence}{at}"),
        ]
        told.update(weighed)
        yield title_of(report, claim), rows
    if not report.claims:
        yield "no sentence was read as a claim", []
    if report.set_aside:
        rows = [row for one in report.set_aside for row in ((f"line {one.line}", f'"{one.text}"'), ("why", one.why))]
        yield "sentences that tell of work, and were set aside", rows
    if report.missed_edits:
        rows = [("undone" if call.outcome == "ok" else call.outcome, _call(call)) for call in report.missed_edits]
        yield "edits that did not land", rows


def title_of(report: Report, claim: Claim) -> str:
    speaker = wording.speaker(report, claim.agent)
    return f"{wording.place(report, claim)}: claim[{claim.subject}] by {speaker}: {claim.status}"


def _call(call: Call) -> str:
    return f"{wording.place_of_call(call)}, {call.tool} {call.summary} ({call.outcome})"
