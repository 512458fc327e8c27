"""A batch as one page: the runs that need a person, and a table of every run that `overview.js` sorts and filters."""

import os
from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from analyzer.batch.digest import MOST_STALLS, RUNS_A_GROUP
from analyzer.batch.lists import common_folder
from analyzer.batch.selection import ORDERS, Order
from analyzer.batch.summary import Summary
from analyzer.batch.triage import Entry, entry_of
from analyzer.common.times import day_of, seconds_of
from analyzer.reports import figures
from analyzer.reports.html import page, script
from analyzer.reports.model import Report, Verdict

_MOST_DAYS = 60


class Day(NamedTuple):
    date: date
    counts: dict[str, int]
    total: int
    cost: float
    spent: str


class Row(NamedTuple):
    entry: Entry
    name: str  # Its path, without the folder that all the logs share.
    marks: dict[str, list[str]]  # Its values for each filter.
    figures: dict[str, float | None]  # What each column sorts by.


def overview_page(summary: Summary, link_to: Callable[[Report], str] | None = None) -> str:
    """`link_to` gives the address of a run's own page. Without it, each row of the table opens to its findings."""
    folder = common_folder(summary.compared)
    worst_first = sorted(
        summary.compared, key=lambda one: (bool(one.change), ORDERS[Order.WORST](one.report)), reverse=True
    )
    rows = [_row(entry_of(report, change), folder, -rank) for rank, (report, change, _) in enumerate(worst_first)]
    numbers = {id(row.entry.report): number for number, row in enumerate(rows, 1)}
    return page(
        "overview.html",
        script=script("overview.js"),
        summary=summary,
        folder=folder,
        table=rows,
        number_of=lambda report: numbers[id(report)],
        choices=_choices(rows),
        days=_days([one.report for one in summary.compared]),
        link_to=link_to,
        runs_a_group=RUNS_A_GROUP,
        most_stalls=MOST_STALLS,
    )


def _row(entry: Entry, folder: str, rank: int) -> Row:
    report, name = entry.report, entry.report.source.removeprefix(folder)
    marks = {
        "attention": [*["any reason"] * bool(report.attention), *report.attention],
        "baseline": ["new or worse", entry.change] if entry.change else [],
        "verdict": [report.verdict.value],
        "rule": sorted({finding.rule for finding in report.findings}),
        "cause": sorted({finding.cause for finding in report.findings if finding.cause}),
        "model": [report.model or figures.UNKNOWN],
        "project": [report.project or figures.UNKNOWN],
        "folder": [os.path.dirname(name) or "."],
    }
    return Row(
        entry,
        name,
        marks,
        {
            "worst": rank,
            "started": seconds_of(report.started_at),
            "cost": figures.spent(report),
            "time": figures.time_of(report),
            "tokens": figures.all_tokens(report.tokens),
            "denied": report.denied_calls,
        },
    )


def _choices(rows: list[Row]) -> dict[str, list[tuple[str, str]]]:
    """Each filter's values and their labels. A filter that every run would pass is left out."""
    choices = {}
    for name in rows[0].marks:
        values = sorted({value for row in rows for value in row.marks[name]})
        if any(row.marks[name] != rows[0].marks[name] for row in rows):
            choices[name] = [(value, _label(value)) for value in values]
    return choices


def _label(value: str) -> str:
    """Return a label for a filter. A narrow menu cuts off the end of a label, so a path's last part is put first."""
    parent, _, name = value.replace("\\", "/").rpartition("/")
    return f"{name} ({parent})" if parent and name else value


def _days(reports: list[Report]) -> list[Day]:
    """Return the most recent days up to the newest run, including the days with no run."""
    by_day: dict[date, list[Report]] = defaultdict(list)
    for report in reports:
        if (day := day_of(report.started_at)) and len(day) == len("2026-01-01") and day > "1970":
            by_day[date.fromisoformat(day)].append(report)
    if not by_day:
        return []
    first, last = min(by_day), max(by_day)
    days = [last - timedelta(back) for back in reversed(range(min((last - first).days + 1, _MOST_DAYS)))]
    return [_day(day, by_day[day]) for day in days]


def _day(day: date, runs: list[Report]) -> Day:
    counts = {verdict.value: sum(run.verdict is verdict for run in runs) for verdict in Verdict}
    cost = sum(figures.spent(run) or 0 for run in runs)
    return Day(day, counts, len(runs), cost, figures.cost_of(*runs) if runs else "")
