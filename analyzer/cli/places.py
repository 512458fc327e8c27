"""Reads an argument of the form `PATH:LINE`, as reports print it."""

import os
from typing import NamedTuple

from analyzer.common.errors import AuditError
from analyzer.run.model import Run


class Place(NamedTuple):
    path: str
    line: int | None = None


def place_of(argument: str) -> Place:
    """Split an argument into a path and a line, unless a file has that whole name.

    A trailing colon is allowed, because a report may print one after the line.
    """
    path, _, line = argument.removesuffix(":").rpartition(":")
    is_place = line.isascii() and line.isdecimal() and len(line) < 19 and os.path.isfile(path)
    return Place(path, int(line)) if is_place and not os.path.lexists(argument) else Place(argument)


def index_of_run(runs: list[Run], line: int) -> int:
    """Return which run a line belongs to. Runs may be interleaved, so one with an event at that line is preferred."""
    if line < 1:
        raise AuditError("it has no line 0", "count lines from 1")
    begun = [index for index, run in enumerate(runs) if run.main.line <= line] or [0]
    return max(begun, key=lambda index: (line in _lines_of(runs[index]), runs[index].ending.line >= line, index))


def _lines_of(run: Run) -> set[int]:
    agents = list(run.main.subtree())
    said = (statement.line for agent in agents for statement in agent.statements if statement.file is None)
    return {run.main.line, run.ending.line, *said, *(call.line for call in run.calls if call.agent.file is None)}
