"""Reports as pandas tables. Columns have the names of the JSON fields."""

import os
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, NamedTuple

import pandas as pd

from analyzer.common.permissions import rules_in
from analyzer.common.times import day_of
from analyzer.masking.excerpts import excerpt
from analyzer.reports.model import Agent, Claim, Finding, Report, Tokens

_TOKEN_COLUMNS = {f"tokens_{field.name}": field.name for field in fields(Tokens)}
_RUN_COLUMNS = {
    **dict.fromkeys(["source", "session_id", "cli", "cli_version", "model", "verdict", "final_answer"], "string"),
    "result_count": "Int64",
    "cost_usd": "Float64",
    "duration_ms": "Int64",
    "files_changed": "object",
    **dict.fromkeys(["started_at", "settings", "folder", "day"], "string"),
    "depth": "Int64",
    "subagent_type": "object",
    "claim_count": "Int64",
    "rules": "object",
    "causes": "object",
    **dict.fromkeys([*_TOKEN_COLUMNS, "num_turns", "wall_ms"], "Int64"),
    "cost_by_model": "object",
    "denied_calls": "Int64",
    "denied_rules": "object",
    "corrected_claims": "Int64",
    "fails_gate": "boolean",
    "project": "string",
    "estimated_cost_usd": "Float64",
    "tokens_partial": "boolean",
    "attention": "object",
}


class Frames(NamedTuple):
    """Four tables of a batch. In `agents`, `claims` and `findings`, the column `run` is an index into `runs`."""

    runs: pd.DataFrame
    agents: pd.DataFrame
    claims: pd.DataFrame
    findings: pd.DataFrame


def to_frames(reports: Iterable[Report]) -> Frames:
    """Turn reports into tables of runs, agents, claims and findings."""
    reports = list(reports)
    return Frames(
        runs_frame(reports),
        _with_token_columns(_parts(reports, "agents", Agent)),
        _parts(reports, "claims", Claim),
        _parts(reports, "findings", Finding),
    )


def runs_frame(reports: list[Report]) -> pd.DataFrame:
    frame = pd.DataFrame([_run_row(report) for report in reports], columns=list(_RUN_COLUMNS))
    return frame.astype(_RUN_COLUMNS).rename_axis("run")


def _run_row(report: Report) -> dict[str, Any]:
    return {
        **vars(report),
        "verdict": report.verdict.value,
        "final_answer": report.final_answer and excerpt(report.final_answer),
        "files_changed": list(report.files_changed),
        "attention": list(report.attention),
        "folder": os.path.dirname(report.source) or ".",
        "day": day_of(report.started_at),
        "depth": max(agent.depth for agent in report.agents),
        "subagent_type": sorted({agent.type for agent in report.agents[1:]}),
        "claim_count": sum(claim.agent == report.agents[0].id for claim in report.claims),
        "rules": sorted({finding.rule for finding in report.findings}),
        "causes": sorted({finding.cause for finding in report.findings if finding.cause}),
        **_token_cells(report.tokens),
        "denied_calls": report.denied_calls,
        "denied_rules": sorted({rule for denial in report.denials for rule in rules_in(denial.allow)}),
        "corrected_claims": sum(finding.rule == "corrected-claim" for finding in report.findings),
    }


def _token_cells(tokens: Tokens | None) -> dict[str, int | None]:
    return {column: getattr(tokens, name, None) for column, name in _TOKEN_COLUMNS.items()}


def _with_token_columns(agents: pd.DataFrame) -> pd.DataFrame:
    cells = pd.DataFrame(map(_token_cells, agents.pop("tokens")), columns=list(_TOKEN_COLUMNS), dtype="Int64")
    return agents.astype({"offset_ms": "Int64", "duration_ms": "Int64"}).join(cells)


def _parts(reports: list[Report], name: str, kind: type[Agent | Claim | Finding]) -> pd.DataFrame:
    rows = [
        {"run": index, "source": report.source, **vars(part)}
        for index, report in enumerate(reports)
        for part in getattr(report, name)
    ]
    frame = pd.DataFrame(rows, columns=["run", "source", *(field.name for field in fields(kind))])
    return frame.assign(severity=frame["severity"].map(str)).drop(columns="chain") if kind is Finding else frame
