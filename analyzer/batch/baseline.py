"""An earlier batch's rows, and which of today's runs are new or worse than there."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import orjson

from analyzer.batch.selection import VERDICT_RANKS
from analyzer.errors import AuditError
from analyzer.logs.fields import items, mapping, string
from analyzer.report import SCHEMA_VERSION, Report

_CURE = "give the .jsonl file of an earlier batch --out"


class Compared(NamedTuple):
    report: Report  # It fails the gate only if it has changed.
    change: str | None  # "new" or "worse".


class _Row(NamedTuple):
    source: str
    session: str | None
    started_at: str | None
    verdict: str
    rules: Counter[str | None]


class Baseline:
    def __init__(self, path: str) -> None:
        try:
            with open(path, encoding="utf-8-sig") as file:
                self._rows = [_row(text, number, path) for number, text in enumerate(file, 1) if text.strip()]
        except OSError as error:
            raise AuditError(f"--baseline {path} cannot be read: {error.strerror}", _CURE) from error
        except UnicodeDecodeError as error:
            raise AuditError(f"--baseline {path} is not UTF-8 text", _CURE) from error

    def compare(self, reports: list[Report]) -> Iterator[Compared]:
        """A run is known by its path and session or, if its log has moved, by its session and start."""
        in_place = {(row.source, row.session): row for row in self._rows}
        today = {(report.source, report.session_id) for report in reports}
        moved: dict[tuple[str | None, str | None], list[_Row]] = defaultdict(list)
        for row in reversed(self._rows):
            if row.session and (row.source, row.session) not in today:
                moved[row.session, row.started_at].append(row)
        for report in reports:
            earlier = in_place.get((report.source, report.session_id))
            if earlier is None and (candidates := moved[report.session_id, report.started_at]):
                earlier = candidates.pop()
            change = "new" if earlier is None else "worse" if _is_worse(report, earlier) else None
            yield Compared(report if change else replace(report, fails_gate=False), change)


def _is_worse(report: Report, earlier: _Row) -> bool:
    failing = Counter[str | None](finding.rule for finding in report.findings if finding.fails_gate)
    return VERDICT_RANKS[report.verdict] > VERDICT_RANKS[earlier.verdict] or bool(failing - earlier.rules)


def _row(text: str, number: int, path: str) -> _Row:
    try:
        row = mapping(orjson.loads(text))
    except orjson.JSONDecodeError:
        row = {}
    source, verdict = string(row.get("source")), string(row.get("verdict"))
    if source is None or verdict is None or verdict not in VERDICT_RANKS or "schema_version" not in row:
        raise AuditError(f"line {number} of --baseline {path} is no report", _CURE)
    if row["schema_version"] != SCHEMA_VERSION:
        raise AuditError(f"--baseline {path} has a schema_version that this release does not know", "upgrade")
    rules = Counter(string(mapping(finding).get("rule")) for finding in items(row.get("findings")))
    return _Row(source, string(row.get("session_id")), string(row.get("started_at")), verdict, rules)
