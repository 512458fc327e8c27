"""Reads the session's transcript while the CLI is still writing it."""

import mmap
import os
import time

import orjson

from analyzer.common.errors import AuditError
from analyzer.logs.fields import mapping
from analyzer.sources.claude.messages import user_events
from analyzer.sources.events import Prompt, Sender

LONGEST_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.02
_FLUSH_SECONDS = 0.2  # The CLI writes its rows in batches, about ten times a second.
_TAIL_BYTES = 256 * 1024


def wait_for(answer: str | None, path: str) -> None:
    """Wait until the answer is in the transcript. Every call before the answer is then there too."""
    if answer is None:
        time.sleep(_FLUSH_SECONDS)
        return
    ending = orjson.dumps(answer.strip().rpartition("\n")[2][-40:])[1:-1]
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while time.monotonic() < deadline:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
                tail = file.read()
            if tail.rfind(ending) > tail.rfind(b'"tool_result"'):
                return
        time.sleep(_POLL_SECONDS)


def require(path: str) -> None:
    if not os.path.isfile(path):
        raise AuditError(f"the transcript {path} is not there", "keep session persistence on")


def last_turn(path: str) -> bytes | None:
    """Return the rows from the person's last prompt on, or None if there is no prompt in the file's second half."""
    with open(path, "rb") as file:
        if not os.fstat(file.fileno()).st_size:
            return None
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            end = len(data)
            while (start := data.rfind(b"\n", 0, end - 1) + 1) > len(data) // 2:
                if _is_request(data[start:end]):
                    return data[start:]
                end = start
    return None


def _is_request(line: bytes) -> bool:
    if b'"user"' not in line or b'"tool_use_id"' in line:
        return False
    try:
        row = mapping(orjson.loads(line))
    except orjson.JSONDecodeError:
        return False
    events = user_events(0, row, None) if row.get("type") == "user" and not row.get("isSidechain") else []
    return any(type(event) is Prompt and event.sender is Sender.PERSON for event in events)
