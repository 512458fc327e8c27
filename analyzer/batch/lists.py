"""The lists of runs that an overview opens with."""

from collections.abc import Sequence
from typing import NamedTuple

from analyzer.batch.baseline import Compared
from analyzer.batch.selection import ORDERS, Order
from analyzer.batch.triage import Entry, Group, entry_of, grouped_by_cause


class Section(NamedTuple):
    title: str
    groups: list[Group]


def sections_of(compared: list[Compared], only: Sequence[str] = ()) -> list[Section]:
    """Return the new or worse runs, and then the others that need attention. With `only`, every given run is listed."""
    worst_first = sorted(compared, key=lambda one: ORDERS[Order.WORST](one.report), reverse=True)
    changed, others = list[Entry](), list[Entry]()
    for report, change, _ in worst_first:
        if change or only or report.attention:
            (changed if change else others).append(entry_of(report, change))
    title = f"Runs that match {', '.join(only)}" if only else "Needs attention"
    if any(one.change or one.earlier for one in compared):
        title += ", already in the baseline"
    sections = [Section("New or worse", grouped_by_cause(changed)), Section(title, grouped_by_cause(others))]
    return [section for section in sections if section.groups]


def common_folder(compared: list[Compared]) -> str:
    """Return the folder that holds all the logs, with its last slash.

    Paths are not normalised, since they are shown as they were given.
    """
    first, last = min(one.report.source for one in compared), max(one.report.source for one in compared)
    ends = [at + 1 for at, sign in enumerate(first) if sign in "/\\" and last.startswith(first[: at + 1])]
    return first[: max(ends, default=0)]
