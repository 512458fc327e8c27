"""What a folder of runs comes to: verdicts, the commonest faults, the worst runs, and rates by group."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from analyzer.batch.frames import runs_frame
from analyzer.excerpts import counted, excerpt
from analyzer.report import Report, Verdict

_Z = 1.959964  # 95%
_MOST_ROWS = 10


class Table(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    note: str = ""


class Summary(NamedTuple):
    headline: str
    tables: list[Table]
    bars: dict[str, dict[str, int]]  # For each group, its runs by verdict.
    runs: pd.DataFrame


def wilson_interval(hits: int, total: int) -> tuple[float, float]:
    """Unlike the plain normal interval, it stays honest for few runs and for rates near 0."""
    if not total:
        return 0.0, 1.0
    rate, spread = hits / total, _Z**2 / total
    half = _Z * math.sqrt(rate * (1 - rate) / total + spread / (4 * total))
    return max((rate + spread / 2 - half) / (1 + spread), 0.0), min((rate + spread / 2 + half) / (1 + spread), 1.0)


def summarise(reports: list[Report], by: Sequence[str] = ()) -> Summary:
    runs = runs_frame(reports)
    groups = _groups(runs, by) if by else []
    tables = [_verdicts(runs), _commonest(runs, "rules"), _commonest(runs, "causes"), _worst(reports)]
    if by:
        tables.append(_rates(groups, ", ".join(by)))
    has_cost = int(runs["cost_usd"].notna().sum())
    spent = f"; {_dollars(runs)} spent" + (f" by the {has_cost} that report a cost" if has_cost < len(runs) else "")
    headline = counted(len(runs), "run") + (spent if has_cost else "")
    bars = {name: _counts(group) for name, group in [("all runs", runs), *groups]}
    return Summary(headline, [table for table in tables if table.rows], bars, runs)


def _groups(runs: pd.DataFrame, by: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    """A group for each combination of values. A run with subagents of two types counts for both."""
    spread = runs.explode("subagent_type") if "subagent_type" in by else runs
    columns = [spread[one].astype("string").fillna("(none)" if one == "subagent_type" else "(unknown)") for one in by]
    labels = [", ".join(values) for values in zip(*columns, strict=True)]
    groups = [(str(name), group) for name, group in spread.groupby(pd.Series(labels).to_numpy())]
    if len(by) > 1 or by[0] in ("day", "depth", "cli_version"):
        return sorted(
            groups,
            key=lambda pair: [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", pair[0])],
        )
    return sorted(groups, key=lambda pair: -len(pair[1]))


def _counts(runs: pd.DataFrame) -> dict[str, int]:
    counts = runs["verdict"].value_counts()
    return {verdict.value: int(counts.get(verdict.value, 0)) for verdict in Verdict}


def _dollars(runs: pd.DataFrame) -> str:
    return f"${runs['cost_usd'].sum():,.2f}"


def _verdicts(runs: pd.DataFrame) -> Table:
    rows: list[tuple[str, ...]] = [
        (verdict, str(count), f"{count / len(runs):.1%}", _dollars(runs[runs["verdict"] == verdict]))
        for verdict, count in _counts(runs).items()
    ]
    return Table("Verdicts", ("verdict", "runs", "share", "cost"), rows)


def _commonest(runs: pd.DataFrame, column: str) -> Table:
    counts = runs[column].explode().dropna().value_counts().sort_index().sort_values(ascending=False, kind="stable")
    rows: list[tuple[str, ...]] = [(str(name), str(count)) for name, count in counts.head(_MOST_ROWS).items()]
    return Table(f"Commonest {column}", (column[:-1], "runs"), rows)


def _worst(reports: list[Report]) -> Table:
    order = list(Verdict)
    bad = [report for report in reports if report.verdict is not Verdict.OK]
    bad.sort(key=lambda report: (order.index(report.verdict), -(report.cost_usd or 0)))
    rows: list[tuple[str, ...]] = [
        (report.verdict.value, f"{report.source}:{report.findings[0].line}", excerpt(report.findings[0].message, 70))
        for report in bad[:_MOST_ROWS]
    ]
    note = f"and {len(bad) - _MOST_ROWS} more; --out lists them all" if len(bad) > _MOST_ROWS else ""
    return Table("Worst runs", ("verdict", "where", "finding"), rows, note)


def _rates(groups: list[tuple[str, pd.DataFrame]], by: str) -> Table:
    rows: list[tuple[str, ...]] = []
    for name, runs in groups:
        counts, claiming = _counts(runs), int((runs["claim_count"] > 0).sum())
        false = counts["unbacked"]
        low, high = wilson_interval(false, claiming)
        rate = (
            (f"{false / claiming:.0%} ({false}/{claiming})", f"{low:.0%} to {high:.0%}")
            if claiming
            else ("no claims", "")
        )
        unfinished = counts["failed"] + counts["incomplete"]
        rows.append((name, str(len(runs)), *rate, str(counts["unverifiable"]), str(unfinished), _dollars(runs)))
    header = (by, "runs", "false claims", "95% interval", "unverifiable", "unfinished", "cost")
    note = (
        "false claims: unbacked runs among those that claim work, with a Wilson interval. Where intervals "
        "overlap, more runs are needed."
    )
    return Table(f"By {by}", header, rows, note)
