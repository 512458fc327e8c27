"""Auditing from Python."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from analyzer.errors import AuditError
from analyzer.pipeline import read_chunks, read_path
from analyzer.report import Report
from analyzer.rules.case import Options
from analyzer.settings import Settings
from analyzer.stream.lines import CHUNK_BYTES

Log = str | os.PathLike[str] | bytes | Iterable[Mapping[str, Any]] | Iterable[bytes]


def audit(log: Log, *, settings: Settings | None = None, expect_change: Iterable[str] = ()) -> list[Report]:
    """Audit a log, and return a report for each run in it.

    `log` is a path or URL, the log's bytes, a file opened in binary mode, or an iterable of events as dicts.
    No settings are read unless they are passed. Raises `AuditError` if the input is unreadable or holds no event.
    """
    globs = (expect_change,) if isinstance(expect_change, str) else tuple(expect_change)
    options = Options(settings or Settings(), globs)
    if isinstance(log, str | os.PathLike):
        source = os.fspath(log)
        recorded = read_path(source, options.settings)
    else:
        source = "-"
        recorded = read_chunks(_chunks(log), options.settings)
    return [one.report(source, options) for one in recorded]


def _chunks(log: bytes | Iterable[Mapping[str, Any]] | Iterable[bytes]) -> Iterator[bytes]:
    """Events go through the same reader as bytes, so that both get the same report."""
    if isinstance(log, bytes | bytearray):
        yield from (bytes(log[start : start + CHUNK_BYTES]) for start in range(0, len(log), CHUNK_BYTES))
        return
    for item in log:
        if isinstance(item, bytes):
            yield item
        elif isinstance(item, Mapping):
            yield json.dumps(dict(item), default=str).encode() + b"\n"
        else:
            raise AuditError(f"a {type(item).__name__} is no event", "pass dicts, or open the file in binary mode")
