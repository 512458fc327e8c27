"""Annotations for GitHub Actions, one workflow command per finding."""

from collections import Counter
from collections.abc import Iterable, Iterator

from analyzer.common.paths import is_absolute
from analyzer.masking.excerpts import counted
from analyzer.reports import wording
from analyzer.reports.model import Finding, Report, Severity
from analyzer.reports.safe import line
from analyzer.reports.style import Style

_MOST_OF_A_LEVEL = 10  # GitHub shows no more annotations of one level for a step.
_IN_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    shown: Counter[str] = Counter()
    for report in reports:
        lines = [f"stream-audit: {line(wording.source_of(report))}: {report.verdict}: {wording.meaning(report)}"]
        lines += [f"  {label}: {line(text)}" for label, text in wording.overview(report)]
        for finding in report.findings:
            shown[level := _level(finding)] += 1
            is_annotated = shown[level] <= _MOST_OF_A_LEVEL
            lines.append(_annotation(report, finding, level) if is_annotated else _plain(finding))
        yield "\n".join(lines) + "\n"
    for level, count in shown.items():
        if count > _MOST_OF_A_LEVEL:
            yield (
                f"stream-audit: {counted(count - _MOST_OF_A_LEVEL, f'more {level}')} not annotated, and listed above\n"
            )


def _level(finding: Finding) -> str:
    if finding.fails_gate:
        return "error"
    return "warning" if finding.severity is Severity.WARNING and not finding.waived else "notice"


def _annotation(report: Report, finding: Finding, level: str) -> str:
    """Return an annotation on the project's file that the finding is about, or else on the log's line."""
    if finding.path and not is_absolute(finding.path):
        where = f"file={line(finding.path).translate(_IN_PROPERTY)},line=1,"
    else:
        path = line(wording.path_of(report, finding)).translate(_IN_PROPERTY)
        where = "" if report.source == "-" else f"file={path},line={finding.line},"
    opening = f"{standing}: " if (standing := wording.standing(finding)) else ""
    details = [*wording.details(report, finding), ("log", wording.place(report, finding))]
    rows = [opening + wording.headline(finding), *(f"{label}: {text}" for label, text in details)]
    message = "\n".join(map(line, rows)).translate(_IN_DATA)
    return f"::{level} {where}title=stream-audit {finding.rule}::{message}"


def _plain(finding: Finding) -> str:
    return f"  {wording.level(finding)}[{finding.rule}] {finding.id}: {line(wording.headline(finding))}"
