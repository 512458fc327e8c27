"""The report for a person at a terminal."""

from collections.abc import Iterable, Iterator

from analyzer.reports import hunks, loop, wording
from analyzer.reports.explain import explanation, title_of
from analyzer.reports.model import Finding, Report, Severity
from analyzer.reports.review import Patch
from analyzer.reports.safe import line
from analyzer.reports.style import Style

_MOST_FINDINGS = 12


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    for index, lines in enumerate(_sections(reports, style)):
        yield "\n" * bool(index) + "\n".join(lines) + "\n"


def _sections(reports: Iterable[Report], style: Style) -> Iterator[Iterator[str]]:
    for runs in loop.by_log(reports):
        for number, run in enumerate(runs, 1):
            if len(runs) == 1 or run.findings or run.fails_gate or style.explain or style.diff:
                yield _lines(run, style, f", run {number}" if len(runs) > 1 else "")
        if len(runs) > 1:
            yield loop.table(runs, style)


def heading(report: Report, style: Style, which: str = "") -> str:
    verdict = style.paint(report.verdict, report.verdict)
    rejected = wording.gate_failure(report)
    gate = f"; the run {style.paint('fails the gate', 'error')} on {rejected}" if rejected else ""
    return f"{line(wording.source_of(report))}{which}: {verdict}: {wording.meaning(report)}{gate}"


def _lines(report: Report, style: Style, which: str) -> Iterator[str]:
    yield heading(report, style, which)
    yield from _rows(wording.overview(report, is_whole=style.diff), style)
    errors = [finding for finding in report.findings if finding.severity is Severity.ERROR]
    was_brief = False
    for finding in wording.failing_first(report)[:_MOST_FINDINGS]:
        is_brief = _is_told_by(finding, errors)
        if not (is_brief and was_brief):
            yield ""
        label = style.paint(f"{wording.level(finding)}[{finding.rule}]", wording.level(finding))
        yield f"{line(wording.place(report, finding))}: {label}: {line(wording.headline(finding))}"
        if not is_brief:
            yield from _rows(wording.details(report, finding), style)
        was_brief = is_brief
    if (more := len(report.findings) - _MOST_FINDINGS) > 0:
        yield f"\nand {more} more; --format json lists them all"
    if style.diff:
        yield from _diffs(report, style)
    if style.explain:
        for title, rows in explanation(report):
            yield f"\n{line(title)}"
            yield from _rows(rows, style)


def _diffs(report: Report, style: Style) -> Iterator[str]:
    """Each claim with its lines or its output. Lines that stand under an earlier claim are not repeated."""
    if report.review is None:
        return
    shown: set[Patch] = set()
    for claim, exhibit in zip(report.claims, report.review.exhibits, strict=True):
        at = f" (line {claim.evidence_line})" if claim.evidence_line else ""
        yield f"\n{line(title_of(report, claim))}"
        rows = [("says", f'"{claim.text}"'), ("proof", claim.evidence + at)]
        rows += [("output", row) for row in (exhibit.output or "").splitlines()]
        rows += [
            ("diff", f"{patch.path}{hunks.origin(patch)}, as above") for patch in exhibit.patches if patch in shown
        ]
        yield from _rows(rows, style)
        for patch in exhibit.patches:
            yield from () if patch in shown else _patch(patch, style)
            shown.add(patch)


def _patch(patch: Patch, style: Style) -> Iterator[str]:
    """Yield a patch's lines. Each starts with a bar, so that a CI runner cannot take one for a command."""
    yield f"  {style.paint('diff', 'label')}   {line(patch.path)}{hunks.origin(patch)}"
    for row in hunks.unified(patch):
        yield f"    | {style.paint(row, row[0]) if row[0] != ' ' else row}".rstrip()
    if remark := hunks.remark(patch):
        yield f"    {style.paint(line(remark), 'label')}"


def _is_told_by(finding: Finding, errors: list[Finding]) -> bool:
    """Return whether a warning repeats what the report has already said, and so needs only its first line."""
    if finding.severity is Severity.ERROR or finding.fails_gate:
        return False
    if finding.rule == "denied-call":
        return finding.cause == "permission-denied"  # The overview has the rules to allow.
    if finding.rule == "blocked-edit":
        return any(error.cause == finding.cause for error in errors)
    return any(
        relay.agent == finding.agent and relay.line == finding.line for error in errors for relay in error.chain[:-1]
    )


def _rows(rows: list[tuple[str, str]], style: Style) -> Iterator[str]:
    width = max((len(label) for label, _ in rows), default=0)
    previous = ""
    for label, text in rows:
        yield f"  {style.paint((label if label != previous else '').ljust(width), 'label')}  {line(text)}"
        previous = label
