"""Records of a kind that a source does not know. They are skipped, but one may have done the work that is claimed."""

from analyzer.common.lazy import Pattern, words
from analyzer.logs.fields import Json
from analyzer.sources.events import Unseen

_WORKING_NAME = Pattern(r"(?i)tool|call|exec|command|shell|patch|file|edit|write|commit|subagent|subtask")
_WORKING_KEYS = words("command cmd changes patch diff file_path filePath tool_name tool_input arguments parameters")


def unseen_work(line: int, kind: object) -> Unseen:
    return Unseen(line, f"an event of the unknown type `{str(kind)[:60]}`, which may have done work")


def has_working_fields(record: Json) -> bool:
    return not _WORKING_KEYS.isdisjoint(record)


def unknown_event(line: int, record: Json) -> list[Unseen]:
    """Return an `Unseen` if the record's name or fields suggest work, which prevents an accusation."""
    kind = str(record.get("type"))[:200]
    return [unseen_work(line, kind)] if _WORKING_NAME.search(kind) or has_working_fields(record) else []
