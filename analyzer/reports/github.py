"""Annotations for GitHub Actions, one workflow command per finding."""

from collections.abc import Iterable, Iterator

from analyzer.report import Report, Severity
from analyzer.reports import wording
from analyzer.reports.safe import line
from analyzer.reports.style import Style

_IN_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    return ("".join(_lines(report, style)) for report in reports)


def _lines(report: Report, style: Style) -> Iterator[str]:
    yield f"stream-audit: {line(wording.source_of(report))}: {report.verdict}: {wording.meaning(report)}\n"
    yield from (f"  {label}: {line(text)}\n" for label, text in wording.overview(report, style))
    for finding in report.findings:
        level = (
            "error" if style.rejects(finding) else "notice" if finding.severity is Severity.NOTE else finding.severity
        )
        path = line(wording.path_of(report, finding)).translate(_IN_PROPERTY)
        where = "" if report.source == "-" else f"file={path},line={finding.line},"
        rows = [wording.headline(finding), *(f"{label}: {text}" for label, text in wording.details(report, finding))]
        message = "\n".join(map(line, rows)).translate(_IN_DATA)
        yield f"::{level} {where}title=stream-audit {finding.rule}::{message}\n"
