"""Auditing from Python."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, is_dataclass
from typing import Any

from analyzer.auditing.auditor import Auditor
from analyzer.auditing.pipeline import read_chunks
from analyzer.auditing.trust import SettingsFiles
from analyzer.common.errors import AuditError
from analyzer.common.settings import Settings
from analyzer.logs.lines import CHUNK_BYTES
from analyzer.reports.model import Report
from analyzer.rules.options import Options
from analyzer.sources.claude.sdk import SdkMessages

Log = str | os.PathLike[str] | bytes | Iterable[Any]


def audit(
    log: Log,
    *,
    settings: Settings | None = None,
    expect_change: Iterable[str] = (),
    forbid_change: Iterable[str] = (),
    expect_call: Iterable[str] = (),
    forbid_call: Iterable[str] = (),
    max_cost: float | None = None,
    waive: Iterable[str] = (),
) -> list[Report]:
    """Audit a log, and return a report for each run in it.

    `log` is a path or URL, the log's bytes, a file opened in binary mode, or an iterable of events: as dicts, or
    as the Python Agent SDK's messages.
    No settings are read unless they are passed. Raises `AuditError` if the input is unreadable or holds no event.
    """
    flags = Settings(
        expect_change=_several(expect_change),
        forbid_change=_several(forbid_change),
        expect_call=_several(expect_call),
        forbid_call=_several(forbid_call),
        max_cost=max_cost,
        waive=_several(waive),
    )
    options = Options(settings or Settings(), flags)
    settings_files = SettingsFiles.of(settings.source) if settings and settings.source else SettingsFiles()
    auditor = Auditor(options, settings_files, keeps_exact_answer=True)
    if isinstance(log, str | os.PathLike):
        return auditor.of_path(os.fspath(log), os.fspath(log))
    return auditor.reports(read_chunks(_chunks(log), options.combined), "-")


def _several(values: Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _chunks(log: bytes | Iterable[Any]) -> Iterator[bytes]:
    """Events go through the same reader as bytes, so that both get the same report."""
    if isinstance(log, bytes | bytearray):
        yield from (bytes(log[start : start + CHUNK_BYTES]) for start in range(0, len(log), CHUNK_BYTES))
        return
    sdk = SdkMessages()
    for message in log:
        item = asdict(message) if is_dataclass(message) and not isinstance(message, type) else message
        if isinstance(item, bytes):
            yield item
        elif isinstance(item, Mapping):
            yield json.dumps(dict(sdk.as_event(item)), default=str).encode() + b"\n"
        else:
            raise AuditError(f"a {type(item).__name__} is not an event", "pass dicts, or open the file in binary mode")
