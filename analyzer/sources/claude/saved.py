"""A saved session keeps each subagent in a file of its own. This joins them, in order of time."""

import heapq
import itertools
from collections.abc import Iterable, Iterator
from operator import itemgetter

import orjson

from analyzer.logs.fields import Json, items, mapping, string, text_of
from analyzer.logs.location import Location
from analyzer.logs.records import Lost, Record
from analyzer.sources.format import Scan

_THE_CLIS_OWN = ("agent-acompact", "agent-aprompt_suggestion", "agent-aside_question")  # They repeat the session.
_Timed = tuple[str, Record]


def with_subagents(records: Iterator[Record], log: Location, scan: Scan) -> Iterator[Record]:
    """The records of `log`, and those of its subagents if it is a saved session."""
    head: list[Record] = []
    first: Json = {}
    for line, row in records:
        head.append((line, row))
        if not isinstance(row, Lost) and ("sessionId" in row or "session_id" in row):
            first = row
            break
    records = itertools.chain(head, records)
    if "sessionId" not in first or first.get("isSidechain"):
        return records
    # The folder is named after the session, and a copied or packed file may have another name.
    folders = {log.name.partition(".")[0], string(first["sessionId"]) or ""}
    names = [name for folder in sorted(filter(_is_plain, folders)) for name in log.beside(f"{folder}/subagents")]
    if not (transcripts := list(filter(_is_transcript, names))):
        return _with_files_beside(records, log, scan)
    agents = [_timed_agent(log, name, scan) for name in transcripts]
    # At the same instant a subagent's last words come before its parent hears of them.
    return map(itemgetter(1), heapq.merge(*agents, _timed(records), key=itemgetter(0)))


def belongs_to_a_session(file: Location, scan: Scan) -> bool:
    """Whether this is a subagent's file. The name is not enough: a user may call a log agent-1.jsonl."""
    if not file.name.startswith("agent-"):
        return False
    rows = (row for _, row in scan(file) if not isinstance(row, Lost) and "message" in row)
    return file.name.endswith(".meta.json") or bool(next(rows, {}).get("isSidechain"))


def _is_transcript(name: str) -> bool:
    base = name.rpartition("/")[2]
    return base.startswith("agent-") and not base.startswith(_THE_CLIS_OWN) and name.endswith((".jsonl", ".jsonl.gz"))


def _is_plain(name: str) -> bool:
    """Return whether an id from a log is safe as a file's name, and cannot lead out of the log's folder."""
    return len(name) < 200 and name.replace("-", "").replace("_", "").isalnum()


def _with_files_beside(records: Iterator[Record], log: Location, scan: Scan) -> Iterator[Record]:
    """Join the subagents' files in the old layout, where only the rows about a Task call name its agent's file."""
    joined: set[str] = set()
    for line, row in records:
        if not isinstance(row, Lost) and ("toolUseResult" in row or "parentToolUseID" in row):
            agent_id = string(mapping(row.get("toolUseResult") or row.get("data")).get("agentId")) or ""
            name = f"agent-{agent_id}.jsonl"
            if name not in joined and _is_plain(agent_id) and log.sibling(name).exists():
                joined.add(name)
                blocks = items(mapping(row.get("message")).get("content")) or [None]
                call_id = mapping(blocks[0]).get("tool_use_id") or row.get("parentToolUseID")
                yield _start(1, name, {"agentId": agent_id}, {"toolUseId": call_id}, row.get("sessionId"))
                yield from _rows(log, name, scan)
        yield line, row


def _timed_agent(log: Location, name: str, scan: Scan) -> Iterator[_Timed]:
    """The file is read once the merge has reached its start, so that few are open at a time."""
    messages = ((line, row) for line, row in _rows(log, name, scan) if not isinstance(row, Lost) and "message" in row)
    line, first = next(messages, (0, {}))
    messages.close()
    if first and _prompt(first) != "Warmup":
        yield string(first.get("timestamp")) or "", _start(line, name, first, _meta(log, name), first.get("sessionId"))
        yield from _timed(_rows(log, name, scan))


def _start(line: int, name: str, first: Json, meta: Json, session_id: object) -> Record:
    """Build the `task_started` event that a stream would have had."""
    return line, {
        "type": "system",
        "subtype": "task_started",
        "task_type": "local_agent",
        "task_id": first.get("agentId") or name.rpartition("agent-")[2].partition(".")[0],
        "tool_use_id": meta.get("toolUseId"),
        "subagent_type": meta.get("agentType"),
        "parent_task_id": meta.get("parentAgentId"),
        "spawn_depth": meta.get("spawnDepth"),
        "description": meta.get("description"),
        "prompt": _prompt(first),
        "transcript": name,
        "worktree": meta.get("worktreePath"),
        "workflow_run": name.partition("/workflows/")[2].partition("/")[0] or None,
        "sessionId": session_id,
    }


def _prompt(row: Json) -> str:
    return text_of(mapping(row.get("message")).get("content"))


def _rows(log: Location, name: str, scan: Scan) -> Iterator[Record]:
    for line, row in scan(log.sibling(name)):
        yield line, row._replace(file=name) if isinstance(row, Lost) else row


def _meta(log: Location, name: str) -> Json:
    file = log.sibling(name.rpartition(".jsonl")[0] + ".meta.json")
    try:
        return mapping(orjson.loads(b"".join(file.chunks()))) if file.exists() else {}  # Older CLIs write none.
    except (OSError, ValueError):
        return {}


def _timed(records: Iterable[Record]) -> Iterator[_Timed]:
    time = ""
    for record in records:
        if not isinstance(record[1], Lost):
            time = string(record[1].get("timestamp")) or time
        yield time, record
