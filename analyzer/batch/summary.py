"""Sums up a batch: the runs that need a person, the most common faults, and where the money went."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from analyzer.batch.baseline import Compared
from analyzer.batch.frames import runs_frame
from analyzer.batch.lists import Section, sections_of
from analyzer.batch.rates import false_claim_rate, grouped
from analyzer.batch.selection import Order, is_named, ordered
from analyzer.batch.stalls import Stall, stalls_in
from analyzer.common.permissions import allowing, rules_in
from analyzer.masking.excerpts import counted
from analyzer.reports import figures, wording
from analyzer.reports.model import Report, Verdict

_MOST_ROWS = 10
# Rules that are safe to advise for every job of a batch at once: they only read, check, or commit locally.
_LOCAL_COMMAND = re.compile(
    r"Bash\((?:git (?:add|commit|status|diff|log|show)|gh \w+ (?:view|list|diff|checks|status)|[\w./-]+"
    r"|(?:npm|pnpm|yarn|bun|cargo|go|make|just|uv|poetry|ruff|dotnet|mvn)(?: run)?"
    r" (?:test|pytest|lint|build|check|typecheck|clippy|vet|fmt|format)):\*\)"
)


class Table(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    note: str = ""


class Summary(NamedTuple):
    headline: str
    sections: list[Section]
    stalls: list[Stall]
    asked_for: list[Table]  # The tables that `--sort` and `--by` ask for.
    tables: list[Table]
    bars: dict[str, dict[str, int]]  # For each group, its runs by verdict.
    runs: pd.DataFrame  # A row for each of `compared`.
    compared: list[Compared]
    only: Sequence[str] = ()  # If any are given, no list is cut short.


def summarise(
    compared: list[Compared], by: Sequence[str] = (), order: Order = Order.WORST, only: Sequence[str] = ()
) -> Summary:
    """`only` narrows the lists of runs. The headline and the rates are always those of the whole batch."""
    reports = [one.report for one in compared]
    listed = [one for one in compared if is_named(one.report, one.change, only)]
    runs = runs_frame(reports)
    groups = grouped(runs, by) if by else []
    asked_for = [_leading([one.report for one in listed], order), _rates(groups, reports, ", ".join(by))]
    tables = [
        _verdicts(reports),
        _most_common(runs, "rules"),
        _most_common(runs, "causes"),
        _most_denied(reports),
        _cost_by_model(reports),
    ]
    return Summary(
        headline=_headline(compared, runs) + (f"; {len(listed)} listed" if only else ""),
        sections=sections_of(listed, only),
        stalls=stalls_in(reports) if not only or "attention" in only else [],
        asked_for=[table for table in asked_for if table.rows],
        tables=[] if only else [table for table in tables if table.rows],
        bars={name: verdict_counts(group) for name, group in [("all runs", runs), *groups]},
        runs=runs,
        compared=compared,
        only=only,
    )


def verdict_counts(runs: pd.DataFrame) -> dict[str, int]:
    counts = runs["verdict"].value_counts()
    return {verdict.value: int(counts.get(verdict.value, 0)) for verdict in Verdict}


def _headline(compared: list[Compared], runs: pd.DataFrame) -> str:
    needy = sum(bool(one.report.attention) for one in compared)
    parts = [counted(len(runs), "run"), f"{needy or 'none'} {'need' if needy > 1 else 'needs'} attention"]
    has_baseline = any(one.change or one.earlier for one in compared)
    if needy and has_baseline:
        changed = sum(bool(one.report.attention and one.change) for one in compared)
        parts[-1] += f" ({changed or 'none'} new or worse)"
    told, estimated = runs["cost_usd"].dropna(), runs["estimated_cost_usd"].dropna()
    if known := len(told) + len(estimated):
        spent = f"{figures.dollars(told.sum() + estimated.sum())} spent"
        spent += f" by the {known} whose cost is known" if known < len(runs) else ""
        if len(estimated):
            spent += f", {figures.dollars(estimated.sum()) if len(told) else 'all'} of it estimated"
        parts.append(spent)
    if corrected := int(runs["corrected_claims"].sum()):
        parts.append(f"{counted(corrected, 'claim')} corrected after a hook objected")
    if has_baseline:
        changes = Counter(one.change for one in compared)
        parts.append(f"{changes['new']} new and {changes['worse']} worse than the baseline")
    return "; ".join(parts)


def _verdicts(reports: list[Report]) -> Table:
    rows: list[tuple[str, ...]] = []
    for verdict in Verdict:
        own = [report for report in reports if report.verdict is verdict]
        rows.append((verdict.value, str(len(own)), f"{len(own) / len(reports):.1%}", figures.cost_of(*own) * bool(own)))
    return Table("Verdicts", ("verdict", "runs", "share", "cost"), rows)


def _first_rows(title: str, header: tuple[str, ...], rows: list[tuple[str, ...]]) -> Table:
    more = len(rows) - _MOST_ROWS
    return Table(title, header, rows[:_MOST_ROWS], f"and {more} more; --out lists them all" if more > 0 else "")


def _leading(reports: list[Report], order: Order) -> Table:
    """Return the table of the runs that lead in this order. The default order needs none, since the lists follow it."""
    rows: list[tuple[str, ...]] = [
        (
            report.verdict.value,
            report.source,
            wording.start_of(report),
            figures.cost_of(report),
            figures.duration(figures.time_of(report)),
            figures.amount(figures.all_tokens(report.tokens)),
            str(report.denied_calls),
        )
        for report in ([] if order is Order.WORST else ordered(reports, order))
    ]
    return _first_rows(f"Runs by {order}", ("verdict", "log", "started", "cost", "time", "tokens", "denied"), rows)


def _most_common(runs: pd.DataFrame, column: str) -> Table:
    counts = runs[column].explode().dropna().value_counts().sort_index().sort_values(ascending=False, kind="stable")
    rows: list[tuple[str, ...]] = [(str(name), str(count)) for name, count in counts.items()]
    return _first_rows(f"Most common {column}", (column[:-1], "runs"), rows)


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
    safe = [rule for rule, _ in most if _LOCAL_COMMAND.fullmatch(rule) or rule.startswith(("Read(", "Edit("))]
    safe = [rule for rule in safe if "(/" not in rule]  # That path lies outside the project.
    notes = [f"to allow: {allowing(safe)}"] if safe else []
    if len(safe) < len(most):
        notes.append(
            f"{'The others' if safe else 'These'} may reach beyond the checkout, so decide on them job by job."
        )
    return Table("Most denied", ("rule", "calls", "runs"), rows, "\n".join(notes))


def _cost_by_model(reports: list[Report]) -> Table:
    """Return the cost of each model. An estimate covers a whole run, so it is given to the main agent's model."""
    costs: dict[str, list[float]] = defaultdict(list)
    estimated = set()
    for report in reports:
        if report.estimated_cost_usd is not None:
            estimated.add(model := report.model or figures.UNKNOWN)
            costs[model].append(report.estimated_cost_usd)
        else:
            for model, cost in (report.cost_by_model or {}).items():
                costs[model].append(cost)
    rows: list[tuple[str, ...]] = [
        (model, str(len(costs[model])), figures.dollars(cost) + " est." * (model in estimated))
        for model, cost in figures.dearest_first({model: sum(parts) for model, parts in costs.items()})
    ]
    return _first_rows("Cost by model", ("model", "runs", "cost"), rows)


def _rates(groups: list[tuple[str, pd.DataFrame]], reports: list[Report], by: str) -> Table:
    rows: list[tuple[str, ...]] = []
    for name, runs in groups:
        counts, own = verdict_counts(runs), [reports[index] for index in runs.index]
        needy = sum(bool(report.attention) for report in own)
        others = counts["unverifiable"], counts["failed"] + counts["incomplete"], needy
        rows.append((name, str(len(runs)), *false_claim_rate(runs), *map(str, others), figures.cost_of(*own)))
    header = (by, "runs", "false claims", "95% interval", "unverifiable", "unfinished", "attention", "cost")
    note = (
        "false claims: unbacked runs among those that claim work, with a Wilson interval. Where intervals "
        "overlap, more runs are needed."
    )
    return Table(f"By {by}", header, rows, note)
