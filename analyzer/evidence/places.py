"""Which paths are the project's own, and which are scratch, by-products or a subagent's worktree."""

import re
from enum import Enum, auto
from functools import lru_cache

from analyzer.common import paths
from analyzer.common.lazy import Pattern
from analyzer.sources.folders import AGENT_WORKTREE, WORKTREES, is_agents_note

_TEMPORARY = re.compile(
    r"(?:/private)?/(?:tmp|var/tmp|var/folders|dev|proc|run)(?:/|$)|.:/(?:.{0,80}/)?(?:Temp|TEMP|tmp)(?:/|$)"
)
_BY_PRODUCT = re.compile(
    r"(?:^|/)(?:node_modules|__pycache__|\.venv|venv|\.(?:pytest|mypy|ruff)_cache|\.tox|htmlcov)(?:/|$)"
    r"|(?:^|/)\.git(?:/[^/]+|/(?:objects|refs|logs|info|modules|worktrees|rebase-\w+)/.*)?$"  # Not its hooks.
    r"|^(?:build|dist|target|coverage|\.next)(?:/\*)?$|(?:\.(?:pyc|log|bak|orig|rej|tmp|swp|pid)|nohup\.out|\.coverage|~)$"
)
_BOOKKEEPING = Pattern(
    r"(?i)(?:\A|/)(?:\.(?!env|\w+rc|github|cargo)[\w-]+(?:/|\Z)|licen[sc]e|codeowners|notice\Z"
    r"|[\w.-]*(?:prd|progress|status|state|tasks?|todos?|plan|backlog|report|issues)\.(?:jsonl?|ya?ml)\Z)"
)
# A job's own record of its work, kept in the project: progress.md, IMPLEMENTATION_PLAN.md, prd.json, notes/….
_JOB_NOTES = Pattern(
    r"(?i)(?:\A|/)(?:[^/]*(?<![a-z])(?:progress|plan(?:ning)?|to-?dos?|prd|tasks?|notes?|status|activity|backlog|scratchpad"
    r"|journal|worklog|learnings|handoff)(?![a-z])[^/]*\.(?:md|txt)|(?:prd|progress|status|plan|tasks?|todos?)\.(?:json|ya?ml)"
    r"|(?:notes|plans|tasks|\.planning)/.*\.(?:md|txt)|\.beads/.*)\Z"
)
_SOURCE = Pattern(
    r"\.(?:py|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|swift|c|cc|cpp|h|hpp|cs|rb|php|exs?|dart|lua)\Z"
)
_PATHS_KEPT = 1024  # A run asks about the same few paths again and again.


class Place(Enum):
    PROJECT = auto()
    BY_PRODUCT = auto()  # In the project, but no part of the work.
    SCRATCH = auto()
    NOTES = auto()  # The agent's plans and memory.


@lru_cache(maxsize=_PATHS_KEPT)
def place_of(path: str, root: str | None) -> Place:
    inside = paths.relative(path, root)
    if is_agents_note(inside):
        return Place.NOTES
    if inside == path and _TEMPORARY.match(path):
        return Place.SCRATCH
    return Place.BY_PRODUCT if _BY_PRODUCT.search(inside) else Place.PROJECT


def worktree_of(path: str, root: str | None) -> str | None:
    """Return the subagent's worktree that holds the path. The run's own directory does not count as one."""
    start = len(root) if root and paths.is_inside(path, root) else 0
    found = AGENT_WORKTREE.search(path, start)
    return path[: found.end()] if found else None


def without_worktree(path: str) -> str:
    """A relative path in any of the CLI's worktrees, as the project names it."""
    return path.split("/", 3)[-1] if path.startswith(WORKTREES) else path


def is_redacted(path: str) -> bool:
    return "redacted" in path.lower()


@lru_cache(maxsize=_PATHS_KEPT)
def is_notes(path: str) -> bool:
    """Whether the file is a plan, a task list or a record of progress. `path` is relative."""
    return _JOB_NOTES.search(path[-300:]) is not None


def is_source(path: str) -> bool:
    """Whether the file is surely program code, and not configuration or data."""
    return _SOURCE.search(path[-10:]) is not None and "config" not in paths.basename(path)


def is_record(path: str) -> bool:
    """Whether the file only records the work: the job's notes, or a tool's own state. `path` is relative."""
    return is_notes(path) or _BOOKKEEPING.search(path) is not None


def is_bookkeeping(path: str) -> bool:
    """Whether no check can depend on the file: prose, a tracker's records, a licence. `path` is relative."""
    return paths.is_prose(path) or _BOOKKEEPING.search(path) is not None
