"""The audit of one file, as a worker does it. A bad file is a record, never an exception."""

import codecs
import os
from enum import Enum, auto
from typing import NamedTuple

from analyzer.auditor import Auditor
from analyzer.errors import AuditError, EmptyLogError, NoEventsError, OtherAgentError
from analyzer.logs.location import Location, is_url
from analyzer.paths import printable
from analyzer.pipeline import Recorded
from analyzer.report import Report
from analyzer.run.model import AgentStatus, Ending, Run, State
from analyzer.sources.reader import belongs_to_a_session
from analyzer.sources.source import UNKNOWN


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


def audit_files(paths: list[str], cwd: str, auditor: Auditor) -> list[Audited]:
    """`cwd` is the caller's: a worker on a cluster has one of its own."""
    return [_audit_file(printable(path), path if is_url(path) else os.path.join(cwd, path), auditor) for path in paths]


def audit_sound_files(paths: list[str], auditor: Auditor) -> list[Audited]:
    """A file that gives any trouble comes back with no reports, for the caller to read and to explain."""
    audited = []
    for path in paths:
        try:
            audited.append(Audited(path, tuple(auditor.of_path(path, printable(path)))))
        except Exception:
            audited.append(Audited(path))
    return audited


def _audit_file(source: str, path: str, auditor: Auditor) -> Audited:
    try:
        if belongs_to_a_session(Location(path)):
            return Audited(source, skip=Skip.SUBAGENT_FILE)
        return Audited(source, tuple(auditor.of_path(path, source)))
    except EmptyLogError as error:
        if Location(path).name.startswith("."):  # .gitkeep
            return Audited(source, skip=Skip.NO_LOG, reason=error.message)
        return Audited(source, (_never_began(source, error, auditor),))
    except OtherAgentError as error:
        return Audited(source, skip=Skip.OTHER_AGENT, reason=error.agent)
    except NoEventsError as error:
        if _is_a_failed_job(Location(path)):
            return Audited(source, (_never_began(source, error, auditor),))
        return Audited(source, skip=Skip.NO_LOG, reason=error.message)
    except (AuditError, OSError) as error:
        return Audited(source, skip=Skip.UNREADABLE, reason=str(error))
    except Exception as error:
        return Audited(source, skip=Skip.INTERNAL_ERROR, reason=f"{type(error).__name__}: {error}")


def _is_a_failed_job(location: Location) -> bool:
    """A file that is named as a log and does not open with JSON holds what a job printed in place of its events."""
    if not location.name.lower().endswith((".jsonl", ".ndjson")):
        return False
    opening = next(location.chunks(), b"").removeprefix(codecs.BOM_UTF8).lstrip()
    return not opening.startswith((b"{", b"["))


def _never_began(source: str, error: NoEventsError, auditor: Auditor) -> Report:
    run = Run(None, 1, UNKNOWN, saved=False)
    run.ending, run.main.status = Ending(State.INCOMPLETE, 1, error.message), AgentStatus.STOPPED
    return auditor.reports([Recorded(run, [], [])], source)[0]
