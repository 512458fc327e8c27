"""Audits files in a worker. A bad file gives a record of what is wrong with it, and never an exception."""

import codecs
import os
import zlib
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from analyzer.auditing.auditor import Auditor
from analyzer.auditing.pipeline import Recorded
from analyzer.batch.traces import Trace, Tracer
from analyzer.common.errors import AuditError, EmptyLogError, NoEventsError, OtherAgentError
from analyzer.common.paths import printable
from analyzer.logs.location import Location, is_url
from analyzer.reports.model import Report
from analyzer.reports.style import Style
from analyzer.run.model import AgentStatus, Ending, Run, State
from analyzer.sources.reader import belongs_to_a_session
from analyzer.sources.source import UNKNOWN

_BACK_TO_INDEX = "../index.html#back"  # The overview then restores its filters.


class Skip(Enum):
    SUBAGENT_FILE = auto()
    NO_LOG = auto()
    OTHER_AGENT = auto()
    UNREADABLE = auto()
    INTERNAL_ERROR = auto()


class Audited(NamedTuple):
    path: str
    reports: tuple[Report, ...] = ()
    skip: Skip | None = None
    reason: str = ""  # For another agent's log, the name of that agent.
    pages: tuple[bytes, ...] = ()  # For a site: the HTML of each report, compressed.
    trace: Trace | None = None  # For the cache.


def audit_files(paths: list[str], cwd: str, auditor: Auditor, *, traces: bool = False) -> list[Audited]:
    """`cwd` is the caller's: a worker on a cluster has one of its own.

    If the auditor lists calls, each report is made into a page here, so that a batch never holds every run's calls.
    """
    return [
        _audit_file(printable(path), path if is_url(path) else os.path.join(cwd, path), auditor, traces=traces)
        for path in paths
    ]


def audit_sound_files(paths: list[str], auditor: Auditor) -> list[Audited]:
    """Audit the files that give no trouble.

    Any other comes back with no reports, for the caller to read and explain.
    """
    audited = []
    for path in paths:
        try:
            audited.append(Audited(path, tuple(auditor.of_path(path, printable(path)))))
        except Exception:
            audited.append(Audited(path))
    return audited


def _audit_file(source: str, path: str, auditor: Auditor, *, traces: bool) -> Audited:
    try:
        if traces:
            tracer = Tracer()
            watched = auditor._replace(settings_files=tracer.settings_files(auditor.settings_files))
            audited = _audit_log(source, tracer.location(path), watched)._replace(trace=tracer.trace())
        else:
            audited = _audit_log(source, Location(path), auditor)
        return _with_pages(audited) if auditor.options.lists_calls else audited
    except (AuditError, OSError) as error:
        return Audited(source, skip=Skip.UNREADABLE, reason=str(error))
    except Exception as error:
        return Audited(source, skip=Skip.INTERNAL_ERROR, reason=f"{type(error).__name__}: {error}")


def _audit_log(source: str, location: Location, auditor: Auditor) -> Audited:
    try:
        if belongs_to_a_session(location):
            return Audited(source, skip=Skip.SUBAGENT_FILE)
        return Audited(source, tuple(auditor.of_path(location, source)))
    except EmptyLogError as error:
        if location.name.startswith("."):  # A hidden file, such as .gitkeep, is not a log.
            return Audited(source, skip=Skip.NO_LOG, reason=error.message)
        return Audited(source, (_never_began(source, error, auditor),))
    except OtherAgentError as error:
        return Audited(source, skip=Skip.OTHER_AGENT, reason=error.agent)
    except NoEventsError as error:
        if _is_a_failed_job(location):
            return Audited(source, (_never_began(source, error, auditor),))
        return Audited(source, skip=Skip.NO_LOG, reason=error.message)


def _with_pages(audited: Audited) -> Audited:
    from analyzer.reports import html

    pages = ("".join(html.render([report], Style(index_link=_BACK_TO_INDEX))) for report in audited.reports)
    reports = tuple(replace(report, calls=(), review=None) for report in audited.reports)
    return audited._replace(reports=reports, pages=tuple(zlib.compress(page.encode(), 1) for page in pages))


def _is_a_failed_job(location: Location) -> bool:
    """Return whether a file is named like a log but does not start with JSON, as when a job printed an error."""
    if not location.name.lower().endswith((".jsonl", ".ndjson")):
        return False
    opening = next(location.chunks(), b"").removeprefix(codecs.BOM_UTF8).lstrip()
    return not opening.startswith((b"{", b"["))


def _never_began(source: str, error: NoEventsError, auditor: Auditor) -> Report:
    run = Run(None, 1, UNKNOWN, saved=False)
    run.ending, run.main.status = Ending(State.INCOMPLETE, 1, error.message), AgentStatus.STOPPED
    return auditor.reports([Recorded(run, [], [])], source)[0]
