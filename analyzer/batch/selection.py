"""Which runs of a batch are shown, and in what order."""

import os
import re
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from enum import StrEnum

from analyzer.assembly.attention import harm_of
from analyzer.common.errors import AuditError
from analyzer.common.times import seconds_of
from analyzer.reports.figures import all_tokens, spent, time_of
from analyzer.reports.model import Report, Severity, Verdict
from analyzer.rules.catalogue import VERDICT_OF
from analyzer.rules.policy import split

VERDICT_RANKS = {verdict.value: rank for rank, verdict in enumerate(reversed(Verdict))}
_AGO = re.compile(r"(\d{1,6})([mhdw])")
_SECONDS_IN = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


class Order(StrEnum):
    WORST = "worst"
    COST = "cost"
    TIME = "time"
    TOKENS = "tokens"
    NEWEST = "newest"
    DENIALS = "denials"


def moment_of(since: str) -> float:
    """Return the time that `--since` names. A time with no zone is taken as local time."""
    if ago := _AGO.fullmatch(since.strip()):
        return time.time() - int(ago[1]) * _SECONDS_IN[ago[2]]
    try:
        return datetime.fromisoformat(since.strip()).timestamp()
    except (ValueError, OverflowError):
        raise AuditError(f"--since cannot use `{since}`", "give a date such as 2026-03-01, or 24h, 7d or 2w") from None


def ended_at(report: Report) -> float | None:
    """Return when a run ended. Old streams have no time stamps, so the file's modification time is used for them."""
    if (start := seconds_of(report.started_at)) is not None:
        return start + (time_of(report) or 0) / 1000
    try:
        return os.path.getmtime(report.source)
    except (OSError, ValueError):
        return None


def is_since(report: Report, moment: float) -> bool:
    """Return whether a run ended at or after a moment.

    A run of unknown age is included, because leaving it out could let the gate pass.
    """
    end = ended_at(report)
    return end is None or end >= moment


def names_in(only: Sequence[str], *, has_baseline: bool) -> list[str]:
    """The names that `--only` was given. Raises AuditError for one that means nothing."""
    known = ["attention", "new", *Verdict, *VERDICT_OF]
    names = list(dict.fromkeys(split(only)))
    for name in names:
        if name not in known:
            raise AuditError(f"--only cannot list `{name}`", f"use any of {', '.join(known)}")
    if "new" in names and not has_baseline:
        raise AuditError("--only new needs a baseline", "add --baseline FILE")
    return names


def is_named(report: Report, change: str | None, names: Sequence[str]) -> bool:
    """Return whether `--only` lists the run. With no names it lists every run, and `new` includes the worse ones."""
    own = {report.verdict.value, "new" if change else "", "attention" if report.attention else ""}
    return not names or not own.union(finding.rule for finding in report.findings).isdisjoint(names)


def urgency(report: Report) -> float:
    """Return the harm of the run's most serious reason for attention plus what the run spent, both in dollars.

    A run that needs no attention has the urgency 0.
    """
    return harm_of(report.attention[0]) + (spent(report) or 0) if report.attention else 0


def _badness(report: Report) -> tuple[float, ...]:
    severities = [finding.severity for finding in report.findings]
    return (
        urgency(report),
        report.fails_gate,
        VERDICT_RANKS[report.verdict],
        severities.count(Severity.ERROR),
        sum(claim.status == "unbacked" for claim in report.claims),
        severities.count(Severity.WARNING),
        spent(report) or 0,
    )


def _unknown_last(figure: Callable[[Report], float | None]) -> Callable[[Report], tuple[float, ...]]:
    return lambda report: () if (value := figure(report)) is None else (value,)


ORDERS: dict[Order, Callable[[Report], tuple[float, ...]]] = {
    Order.WORST: _badness,
    Order.COST: _unknown_last(spent),
    Order.TIME: _unknown_last(time_of),
    Order.TOKENS: _unknown_last(lambda report: all_tokens(report.tokens)),
    Order.NEWEST: _unknown_last(ended_at),
    Order.DENIALS: _unknown_last(lambda report: report.denied_calls),
}


def ordered(reports: list[Report], order: Order) -> list[Report]:
    """Sort the reports, the greatest first. Ties keep the order of their paths."""
    return sorted(reports, key=ORDERS[order], reverse=True)
