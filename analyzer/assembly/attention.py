"""Why a person should look at a run. Most warnings are no such reason, or every run would have one."""

from collections.abc import Iterable

from analyzer.reports.model import Finding, Report, Severity, Verdict
from analyzer.rules.catalogue import VERDICT_OF

# The harm of each reason, in dollars, so that a batch can weigh it against the money that a run spent.
HARM = {
    "unbacked": 50,
    "forbidden-call": 40,
    "forbidden-change": 40,
    "risky-call": 30,
    "weakened-tests": 20,
    "repeated-call": 15,
    "failed": 12,
    "incomplete": 11,
    "needs-input": 10,
    "blocked-edit": 8,
    "failing-check": 3,
}
_HARM_OF_ANY_OTHER = 5  # Such as `over-budget`, or a warning that the user has made fail the gate.
_COSTLY_REPEATS = 10  # An agent often tries a call a few times and then finds another way.


def attention_of(findings: Iterable[Finding]) -> tuple[str, ...]:
    """Return the reasons why a run needs attention, the most serious first."""
    reasons = dict.fromkeys(filter(None, map(reason_of, findings)))
    return tuple(sorted(reasons, key=harm_of, reverse=True))


def reason_of(finding: Finding) -> str | None:
    """Return the reason for attention that a finding gives, if any.

    A finding that decides the verdict is named after the verdict. A waived one gives no reason, because a person has
    already seen it.
    """
    verdict = VERDICT_OF[finding.rule]
    name = verdict.value if verdict in (Verdict.UNBACKED, Verdict.FAILED, Verdict.INCOMPLETE) else finding.rule
    is_brief_loop = name == "repeated-call" and (finding.count or 0) < _COSTLY_REPEATS
    counts = finding.fails_gate or finding.severity is Severity.ERROR or (name in HARM and not is_brief_loop)
    return name if counts and not finding.waived else None


def harm_of(reason: str) -> int:
    return HARM.get(reason, _HARM_OF_ANY_OTHER)


def chief_finding(report: Report) -> Finding | None:
    """Return the finding behind the run's most serious reason, or else its first finding.

    If there are several loops, return the longest.
    """
    reasons = report.attention[:1]
    behind = [finding for finding in report.findings if reason_of(finding) in reasons]
    return max(behind, key=lambda finding: finding.count or 0, default=next(iter(report.findings), None))
