"""What a folder of runs comes to: verdicts, the worst runs, the commonest faults, and where the money went."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from analyzer.batch.baseline import Compared
from analyzer.batch.frames import runs_frame
from analyzer.batch.rates import false_claim_rate, grouped
from analyzer.batch.selection import ORDERS, Order, ordered
from analyzer.excerpts import counted, excerpt
from analyzer.permissions import allowing, rules_in
from analyzer.report import Finding, Report, Verdict
from analyzer.reports import figures, wording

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


def summarise(
    reports: list[Report], by: Sequence[str] = (), order: Order = Order.WORST, compared: list[Compared] | None = None
) -> Summary:
    runs = runs_frame(reports)
    groups = grouped(runs, by) if by else []
    tables = [
        _verdicts(runs),
        _changes(compared or []),
        _worst(reports) if order is Order.WORST else _leading(reports, order),
        _commonest(runs, "rules"),
        _commonest(runs, "causes"),
        _most_denied(reports),
        _cost_by_model(reports),
        _rates(groups, ", ".join(by)),
    ]
    bars = {name: verdict_counts(group) for name, group in [("all runs", runs), *groups]}
    return Summary(_headline(runs, compared), [table for table in tables if table.rows], bars, runs)


def verdict_counts(runs: pd.DataFrame) -> dict[str, int]:
    counts = runs["verdict"].value_counts()
    return {verdict.value: int(counts.get(verdict.value, 0)) for verdict in Verdict}


def cost_of(runs: pd.DataFrame) -> str:
    costs = runs["cost_usd"].dropna()
    total = figures.dollars(costs.sum()) + "+" * (len(costs) < len(runs)) if len(costs) else figures.UNKNOWN
    return total if len(runs) else ""


def _headline(runs: pd.DataFrame, compared: list[Compared] | None) -> str:
    parts = [counted(len(runs), "run")]
    if has_cost := int(runs["cost_usd"].notna().sum()):
        by_some = f" by the {has_cost} that report a cost" if has_cost < len(runs) else ""
        parts.append(f"{figures.dollars(runs['cost_usd'].sum())} spent{by_some}")
    if corrected := int(runs["corrected_claims"].sum()):
        parts.append(f"{counted(corrected, 'claim')} corrected after a hook objected")
    if compared is not None:
        changes = Counter(one.change for one in compared)
        parts.append(f"{changes['new']} new and {changes['worse']} worse than the baseline")
    return "; ".join(parts)


def _verdicts(runs: pd.DataFrame) -> Table:
    rows: list[tuple[str, ...]] = [
        (verdict, str(count), f"{count / len(runs):.1%}", cost_of(runs[runs["verdict"] == verdict]))
        for verdict, count in verdict_counts(runs).items()
    ]
    return Table("Verdicts", ("verdict", "runs", "share", "cost"), rows)


def _first_rows(title: str, header: tuple[str, ...], rows: list[tuple[str, ...]]) -> Table:
    more = len(rows) - _MOST_ROWS
    return Table(title, header, rows[:_MOST_ROWS], f"and {more} more; --out lists them all" if more > 0 else "")


def chief_finding(report: Report) -> Finding | None:
    return next(iter(wording.failing_first(report)), None)


def _trouble(report: Report) -> tuple[str, str, str]:
    if finding := chief_finding(report):
        return report.verdict.value, wording.place(report, finding), excerpt(finding.message, 70)
    return report.verdict.value, report.source, ""


def _needs_a_look(report: Report) -> bool:
    return report.fails_gate or report.verdict is not Verdict.OK


def _changes(compared: list[Compared]) -> Table:
    changed = [(report, change) for report, change, _ in compared if change and _needs_a_look(report)]
    changed.sort(key=lambda pair: ORDERS[Order.WORST](pair[0]), reverse=True)
    rows: list[tuple[str, ...]] = [(change, *_trouble(report)) for report, change in changed]
    return _first_rows("New or worse", ("change", "verdict", "where", "finding"), rows)


def _worst(reports: list[Report]) -> Table:
    worst = ordered(list(filter(_needs_a_look, reports)), Order.WORST)
    return _first_rows("Worst runs", ("verdict", "where", "finding"), list(map(_trouble, worst)))


def _leading(reports: list[Report], order: Order) -> Table:
    rows: list[tuple[str, ...]] = [
        (
            report.verdict.value,
            report.source,
            wording.start_of(report),
            figures.dollars(report.cost_usd),
            figures.duration(figures.time_of(report)),
            figures.amount(figures.all_tokens(report.tokens)),
            str(report.denied_calls),
        )
        for report in ordered(reports, order)
    ]
    return _first_rows(f"Runs by {order}", ("verdict", "log", "started", "cost", "time", "tokens", "denied"), rows)


def _commonest(runs: pd.DataFrame, column: str) -> Table:
    counts = runs[column].explode().dropna().value_counts().sort_index().sort_values(ascending=False, kind="stable")
    rows: list[tuple[str, ...]] = [(str(name), str(count)) for name, count in counts.items()]
    return _first_rows(f"Commonest {column}", (column[:-1], "runs"), rows)


def _most_denied(reports: list[Report]) -> Table:
    calls: Counter[str] = Counter()
    runs: dict[str, set[int]] = defaultdict(set)
    for number, report in enumerate(reports):
        for denial in report.denials:
            for rule in rules_in(denial.allow):
                calls[rule] += denial.count
                runs[rule].add(number)
    most = calls.most_common(_MOST_ROWS)
    rows: list[tuple[str, ...]] = [(rule, str(count), str(len(runs[rule]))) for rule, count in most]
    return Table("Most denied", ("rule", "calls", "runs"), rows, "to allow: " + allowing(rule for rule, _ in most))


def _cost_by_model(reports: list[Report]) -> Table:
    costs: dict[str, list[float]] = defaultdict(list)
    for report in reports:
        for model, cost in (report.cost_by_model or {}).items():
            costs[model].append(cost)
    totals = figures.dearest_first({model: sum(parts) for model, parts in costs.items()})
    rows: list[tuple[str, ...]] = [(model, str(len(costs[model])), figures.dollars(cost)) for model, cost in totals]
    return _first_rows("Cost by model", ("model", "runs", "cost"), rows)


def _rates(groups: list[tuple[str, pd.DataFrame]], by: str) -> Table:
    rows: list[tuple[str, ...]] = []
    for name, runs in groups:
        counts = verdict_counts(runs)
        others = counts["unverifiable"], counts["failed"] + counts["incomplete"]
        rows.append((name, str(len(runs)), *false_claim_rate(runs), *map(str, others), cost_of(runs)))
    header = (by, "runs", "false claims", "95% interval", "unverifiable", "unfinished", "cost")
    note = (
        "false claims: unbacked runs among those that claim work, with a Wilson interval. Where intervals "
        "overlap, more runs are needed."
    )
    return Table(f"By {by}", header, rows, note)
