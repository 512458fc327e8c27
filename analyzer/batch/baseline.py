"""Compares a batch with the rows of an earlier one, to find the runs that are new or worse."""

import os
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import orjson

from analyzer.batch.selection import VERDICT_RANKS
from analyzer.common.errors import AuditError
from analyzer.common.times import seconds_of
from analyzer.logs.fields import items, mapping, string
from analyzer.masking import mask, masked
from analyzer.reports.json_lines import dump
from analyzer.reports.model import SCHEMA_VERSION, Report

_CURE = "give the .jsonl file of an earlier batch --out"
_ROUNDING_SECONDS = 0.001
_MOST_SECONDS_EARLIER = 10


@dataclass(frozen=True, eq=False)
class Row:
    """One run of the baseline. Earlier releases stored its source and session unmasked, so they are masked here to
    match those of current reports.
    """

    text: str
    source: str
    session: str | None
    start: float | None
    duration_ms: object
    verdict: str
    rules: Counter[str | None]


class Compared(NamedTuple):
    report: Report  # The report fails the gate only if the run is new or worse.
    change: str | None  # "new" or "worse".
    earlier: Row | None = None


class Baseline:
    def __init__(self, path: str, *, may_be_missing: bool = False) -> None:
        """Load the rows. If the file may be missing, as on the first night, and it is, then every run is new."""
        self._rows: list[Row] = []
        if may_be_missing and not os.path.exists(path):
            return
        try:
            with open(path, encoding="utf-8-sig") as file:
                self._rows = [_row(text, number, path) for number, text in enumerate(file, 1) if text.strip()]
        except OSError as error:
            raise AuditError(f"--baseline {path} cannot be read: {error.strerror}", _CURE) from error
        except UnicodeDecodeError as error:
            raise AuditError(f"--baseline {path} is not UTF-8 text", _CURE) from error

    def compare(self, reports: list[Report]) -> Iterator[Compared]:
        """Match each run to its row by its path and session or, if its log has moved, by its session and start."""
        in_place: dict[tuple[str, str | None], list[Row]] = defaultdict(list)
        for row in reversed(self._rows):
            in_place[row.source, row.session].append(row)
        found = [rows.pop() if (rows := in_place[one.source, one.session_id]) else None for one in reports]
        # Copies of one log share their session and start, so a row with the same file name is matched first.
        for by_name in (True, False):
            taken = set(found)
            moved = _MovedRows((row for row in self._rows if row not in taken), by_name=by_name)
            found = [row or moved.take(report) for report, row in zip(reports, found, strict=True)]
        for report, earlier in zip(reports, found, strict=True):
            change = "new" if earlier is None else "worse" if _is_worse(report, earlier) else None
            yield Compared(report if change else replace(report, fails_gate=False), change, earlier)

    def lines_not_in(self, compared: list[Compared]) -> Iterator[str]:
        """The rows of the runs that this batch left out. A baseline that is written anew must keep them."""
        replaced = {one.earlier for one in compared}
        return (dump(masked(orjson.loads(row.text))) for row in self._rows if row not in replaced)


class _MovedRows:
    """The rows whose log is no longer at their path. Several may share a session, since a resumed run keeps its id.

    Releases differ in which of a log's first time stamps they take for its start. So a row belongs to a run if its
    start lies within that run, or if it lies just before and the row gives the same duration.
    """

    def __init__(self, rows: Iterable[Row], *, by_name: bool) -> None:
        self._by_name = by_name
        self._dated: dict[object, list[Row]] = defaultdict(list)
        self._undated: dict[object, deque[Row]] = defaultdict(deque)
        for row in sorted((row for row in rows if row.session), key=_start_of):
            key = self._key(row.session, row.source)
            if row.start is None:
                self._undated[key, str(row.duration_ms)].append(row)
            else:
                self._dated[key].append(row)

    def take(self, report: Report) -> Row | None:
        key = self._key(report.session_id, report.source)
        if (start := seconds_of(report.started_at)) is not None:
            rows, end = self._dated[key], start + (report.wall_ms or 0) / 1000
            index = bisect_left(rows, start - _ROUNDING_SECONDS, key=_start_of)
            if index < len(rows) and _start_of(rows[index]) <= end + _ROUNDING_SECONDS:
                return rows.pop(index)
            is_just_before = index > 0 and _start_of(rows[index - 1]) >= start - _MOST_SECONDS_EARLIER
            if is_just_before and rows[index - 1].duration_ms == report.duration_ms:
                return rows.pop(index - 1)
        undated = self._undated[key, str(report.duration_ms)]
        return undated.popleft() if undated else None

    def _key(self, session: str | None, source: str) -> object:
        return session, os.path.basename(source) if self._by_name else None


def _start_of(row: Row) -> float:
    return row.start or 0


def _is_worse(report: Report, earlier: Row) -> bool:
    failing = Counter[str | None](finding.rule for finding in report.findings if finding.fails_gate)
    return VERDICT_RANKS[report.verdict] > VERDICT_RANKS[earlier.verdict] or bool(failing - earlier.rules)


def _row(text: str, number: int, path: str) -> Row:
    try:
        row = mapping(orjson.loads(text))
    except orjson.JSONDecodeError:
        row = {}
    source, verdict = string(row.get("source")), string(row.get("verdict"))
    if source is None or verdict is None or verdict not in VERDICT_RANKS or "schema_version" not in row:
        raise AuditError(f"line {number} of --baseline {path} is not a report", _CURE)
    if row["schema_version"] != SCHEMA_VERSION:
        raise AuditError(
            f"--baseline {path} has a schema_version that this release does not know", "upgrade stream-audit"
        )
    session = string(row.get("session_id"))
    return Row(
        text=text,
        source=mask(source),
        session=session and mask(session),
        start=seconds_of(string(row.get("started_at"))),
        duration_ms=row.get("duration_ms"),
        verdict=verdict,
        rules=Counter(string(mapping(finding).get("rule")) for finding in items(row.get("findings"))),
    )
