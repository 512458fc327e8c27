"""A batch as one page. Its table sorts and filters by style rules alone, so each order is worked out here."""

from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

import pandas as pd

from analyzer.batch.selection import ORDERS, ordered
from analyzer.batch.summary import Summary, chief_finding, cost_of, verdict_counts
from analyzer.report import Report
from analyzer.reports.html import page

_MOST_DAYS = 60
_FILTERS = {"verdict": "verdict", "model": "model", "rule": "rules", "cause": "causes", "folder": "folder"}


class Day(NamedTuple):
    date: date
    counts: dict[str, int]
    total: int
    cost: float
    spent: str


def overview_page(reports: list[Report], summary: Summary) -> str:
    places: dict[int, dict[str, int]] = defaultdict(dict)
    for order in ORDERS:
        for place, report in enumerate(ordered(reports, order)):
            places[id(report)][order] = place
    choices, marks = _filters(summary.runs)
    return page(
        "overview.html",
        summary=summary,
        entries=[(report, places[id(report)], own) for report, own in zip(reports, marks, strict=True)],
        choices=choices,
        days=_days(summary.runs),
        chief_finding=chief_finding,
    )


def _filters(runs: pd.DataFrame) -> tuple[dict[str, list[str]], list[list[str]]]:
    """Each filter's values, and each run's classes. A class holds a value's number, never a log's text."""
    choices: dict[str, list[str]] = {}
    marks: list[list[str]] = [[] for _ in range(len(runs))]
    for name, column in _FILTERS.items():
        values = runs[column].explode().dropna()
        choices[name] = sorted(set(values))
        numbers = {value: number for number, value in enumerate(choices[name])}
        for run, value in zip(values.index, values, strict=True):
            marks[run].append(f"{name}-{numbers[value]}")
    return {name: values for name, values in choices.items() if values}, marks


def _days(runs: pd.DataFrame) -> list[Day]:
    """The last days up to the newest run, the idle ones too."""
    dates = pd.to_datetime(runs["day"], format="%Y-%m-%d", errors="coerce").dropna().dt.date
    if dates.empty:
        return []
    first, last = min(dates), max(dates)
    days = [last - timedelta(back) for back in reversed(range(min((last - first).days + 1, _MOST_DAYS)))]
    groups = [runs.loc[dates.index[dates == day]] for day in days]
    return [
        Day(day, verdict_counts(group), len(group), float(group["cost_usd"].sum()), cost_of(group))
        for day, group in zip(days, groups, strict=True)
    ]
