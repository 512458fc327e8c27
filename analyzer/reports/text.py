"""The report for a person at a terminal."""

from collections.abc import Iterable, Iterator

from analyzer.report import Finding, Report, Severity
from analyzer.reports import loop, wording
from analyzer.reports.explain import explanation
from analyzer.reports.safe import line
from analyzer.reports.style import Style

_MOST_FINDINGS = 12


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    for index, lines in enumerate(_sections(reports, style)):
        yield "\n" * bool(index) + "\n".join(lines) + "\n"


def _sections(reports: Iterable[Report], style: Style) -> Iterator[Iterator[str]]:
    for runs in loop.by_log(reports):
        for number, run in enumerate(runs, 1):
            if len(runs) == 1 or run.findings or run.fails_gate or style.explain:
                yield _lines(run, style, f", run {number}" if len(runs) > 1 else "")
        if len(runs) > 1:
            yield loop.table(runs, style)


def heading(report: Report, style: Style, which: str = "") -> str:
    verdict = style.paint(report.verdict, report.verdict)
    return f"{line(wording.source_of(report))}{which}: {verdict}: {wording.meaning(report)}"


def _lines(report: Report, style: Style, which: str) -> Iterator[str]:
    yield heading(report, style, which)
    yield from _rows(wording.overview(report), style)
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
    if style.explain:
        for title, rows in explanation(report):
            yield f"\n{line(title)}"
            yield from _rows(rows, style)


def _is_told_by(finding: Finding, errors: list[Finding]) -> bool:
    """A warning whose story has been told above needs only its first line."""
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
