"""Tells whether a file holds a log. A log cannot be made again, so no report or error message may replace one."""

import os

from analyzer.auditing.pipeline import read_path
from analyzer.common.errors import AuditError, OtherAgentError
from analyzer.common.settings import Settings
from analyzer.logs.records import Lost
from analyzer.sources.events import Event


class _FoundEventError(Exception):
    """Ends the reading, since one event settles the question."""


def holds_a_log(path: str) -> bool:
    def stop_at_an_event(event: Event) -> None:
        if type(event) is not Lost:
            raise _FoundEventError

    try:
        return os.path.isfile(path) and bool(read_path(path, Settings(), stop_at_an_event))
    except (_FoundEventError, OtherAgentError):
        return True
    except AuditError:
        return False


def refuse_to_overwrite_a_log(flag: str, path: str) -> None:
    if holds_a_log(path):
        raise AuditError(f"{flag} would overwrite the log {path}", f"give {flag} another name")
