"""The audit of one file, as a worker does it. A bad file is a record, never an exception."""

import os
from enum import Enum, auto
from typing import NamedTuple

from analyzer.errors import AuditError, EmptyLogError, NoEventsError
from analyzer.paths import printable
from analyzer.pipeline import read_path
from analyzer.report import Agent, Finding, Report, Severity, Verdict
from analyzer.rules.case import Options
from analyzer.run.model import MAIN
from analyzer.stream.location import Location, is_url
from analyzer.stream.saved import belongs_to_a_session


class Skip(Enum):
    SUBAGENT_FILE = auto()
    NO_LOG = auto()
    UNREADABLE = auto()
    INTERNAL_ERROR = auto()


class Audited(NamedTuple):
    path: str
    reports: tuple[Report, ...] = ()
    skip: Skip | None = None
    reason: str = ""


def audit_files(paths: list[str], cwd: str, options: Options) -> list[Audited]:
    """`cwd` is the caller's: a worker on a cluster has one of its own."""
    return [_audit_file(printable(path), path if is_url(path) else os.path.join(cwd, path), options) for path in paths]


def _audit_file(source: str, path: str, options: Options) -> Audited:
    try:
        if belongs_to_a_session(Location(path)):
            return Audited(source, skip=Skip.SUBAGENT_FILE)
        return Audited(source, tuple(one.report(source, options) for one in read_path(path, options.settings)))
    except EmptyLogError as error:
        if Location(path).name.startswith("."):  # .gitkeep
            return Audited(source, skip=Skip.NO_LOG, reason=error.message)
        return Audited(source, (_never_began(source, error),))
    except NoEventsError as error:
        return Audited(source, skip=Skip.NO_LOG, reason=error.message)
    except (AuditError, OSError) as error:
        return Audited(source, skip=Skip.UNREADABLE, reason=str(error))
    except Exception as error:
        return Audited(source, skip=Skip.INTERNAL_ERROR, reason=f"{type(error).__name__}: {error}")


def _never_began(source: str, error: EmptyLogError) -> Report:
    message = f"the run is not finished: {error.message}"
    finding = Finding(rule="incomplete-run", severity=Severity.ERROR, message=message, line=1, cure=error.cure)
    main = Agent(id=MAIN, parent=None, depth=0, type=MAIN, status="stopped", line=1)
    return Report(source=source, verdict=Verdict.INCOMPLETE, agents=(main,), findings=(finding,))
