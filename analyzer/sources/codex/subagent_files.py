"""Codex saves each subagent as a rollout of its own. This joins them to their parent's, in order of time."""

import heapq
import itertools
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from analyzer.common.lazy import Pattern
from analyzer.logs.fields import Json, count, items, mapping, string
from analyzer.logs.location import Location
from analyzer.logs.records import Lost, Record
from analyzer.sources.format import Scan

# Keys that are added to a subagent's rows: its id to each of them, and its file's name to the first.
AGENT_KEY, FILE_KEY = "stream-audit agent", "stream-audit file"
_FILE_NAME = Pattern(r"rollout-.*([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl(?:\.gz)?")
_SPAWN_OUTPUT = Pattern(r'\{"agent_id": ?"([\w-]{1,100})"')
_DATED_FOLDER = Pattern(r"\d{4}[/\\]\d\d[/\\]\d\d$")


def with_subagents(records: Iterator[Record], log: Location, scan: Scan) -> Iterator[Record]:
    """A file is opened once a row names its agent, at any depth."""
    files = _Files(log)
    joined: set[str] = set()
    order = itertools.count(0, -1)  # At the same instant, a subagent's row comes before its parent's.
    heads: list[tuple[str, int, Record, Iterator[Record]]] = []

    def advance(rows: Iterator[Record], time: str, rank: int) -> None:
        if record := next(rows, None):
            time = time if isinstance(record[1], Lost) else string(record[1].get("timestamp")) or time
            heapq.heappush(heads, (time, rank, record, rows))

    advance(records, "", next(order))
    while heads:
        time, rank, record, rows = heapq.heappop(heads)
        yield record
        agent_id = None if isinstance(record[1], Lost) else _spawned(mapping(record[1].get("payload")))
        if agent_id and agent_id not in joined and (name := files.of(agent_id, time)):
            joined.add(agent_id)
            advance(_own_rows(scan(log.sibling(name)), agent_id, name), time, next(order))
        advance(rows, time, rank)


def _spawned(payload: Json) -> str | None:
    event = mapping(payload.get("item")) or payload
    if event.get("kind") == "started":
        return string(event.get("agent_thread_id"))
    if event.get("tool") == "spawn_agent":
        return next(filter(string, items(event.get("receiver_thread_ids"))), None)
    found = _SPAWN_OUTPUT.match(string(event.get("output")) or "")
    return found[1] if found else None


def _own_rows(records: Iterator[Record], agent_id: str, name: str) -> Iterator[Record]:
    """A forked agent's file opens with a copy of its parent's rows, and newer CLIs say where that ends."""
    own_from: int | None = None
    for line, row in records:
        if isinstance(row, Lost):
            yield line, row._replace(file=name)
        elif own_from is None:
            own_from = count(mapping(row.get("payload")).get("subagent_history_start_ordinal")) or 0
            yield line, {**row, AGENT_KEY: agent_id, FILE_KEY: name}
        elif (ordinal := count(row.get("ordinal"))) is None or ordinal >= own_from:
            yield line, {**row, AGENT_KEY: agent_id}


class _Files:
    """The rollouts beside a log, and those in the folders of other days. Each folder is listed once."""

    def __init__(self, log: Location) -> None:
        self._log = log
        self._by_folder: dict[str, dict[str, str]] = {}

    def of(self, agent_id: str, time: str) -> str | None:
        for folder in self._folders(time):
            if folder not in self._by_folder:
                found = filter(None, map(_FILE_NAME.fullmatch, self._log.names_in(folder)))
                self._by_folder[folder] = {name[1]: folder + name[0] for name in found}
            name = self._by_folder[folder].get(agent_id)
            if name and name != self._log.name and self._log.sibling(name).exists():
                return name
        return None

    def _folders(self, time: str) -> Iterator[str]:
        yield ""
        if _DATED_FOLDER.search(self._log.folder):
            with suppress(ValueError, OverflowError):
                day = date.fromisoformat(time[:10])  # Rows are stamped in UTC, and folders are named in local time.
                yield from (f"../../../{day + timedelta(days):%Y/%m/%d}/" for days in (0, 1, -1))
