"""JUnit XML: a test case per run, which fails when the run fails the job."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from analyzer.reports import figures, wording
from analyzer.reports.model import Finding, Report, Verdict
from analyzer.reports.safe import line
from analyzer.reports.style import Style


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    root = Element("testsuites", name="stream-audit")
    suite = SubElement(root, "testsuite", name="stream-audit")
    suite.extend([_case(report) for report in reports])
    for element in (root, suite):
        element.set("tests", str(len(suite)))
        element.set("failures", str(len(suite.findall("*/failure"))))
        element.set("errors", "0")
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    indent(root)
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(report: Report) -> Element:
    name = line(f"{report.source} ({report.session_id})" if report.session_id else report.source)
    case = Element("testcase", classname="stream-audit", name=name, time=f"{(figures.time_of(report) or 0) / 1000:.3f}")
    if rejected := [finding for finding in report.findings if finding.fails_gate]:
        failure = SubElement(case, "failure", type=rejected[0].rule, message=line(rejected[0].message))
        failure.text = "\n".join(_describe(report, finding) for finding in rejected)
    elif report.verdict is not Verdict.OK:
        SubElement(case, "skipped", message=f"{report.verdict}: {wording.meaning(report)}")
    rows = [("verdict", report.verdict.value), *wording.overview(report)]
    others = [_describe(report, finding) for finding in report.findings if not finding.fails_gate]
    SubElement(case, "system-out").text = "\n".join([*(f"{label}: {line(text)}" for label, text in rows), *others])
    return case


def _describe(report: Report, finding: Finding) -> str:
    head = f"{wording.level(finding)}[{finding.rule}] {wording.place(report, finding)}: {wording.headline(finding)}"
    return "\n".join([line(head), *(f"  {label}: {line(text)}" for label, text in wording.details(report, finding))])
