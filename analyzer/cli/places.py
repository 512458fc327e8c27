"""`PATH:LINE`, as reports print it, given back as an argument."""

import os
from typing import NamedTuple

from analyzer.common.errors import AuditError
from analyzer.run.model import Run


class Place(NamedTuple):
    path: str
    line: int | None = None


def place_of(argument: str) -> Place:
    """A file whose own name ends in a colon and a number is that file. A report may print a colon after the line."""
    path, _, line = argument.removesuffix(":").rpartition(":")
    is_place = line.isascii() and line.isdecimal() and len(line) < 19 and os.path.isfile(path)
    return Place(path, int(line)) if is_place and not os.path.lexists(argument) else Place(argument)


def index_of_run(runs: list[Run], line: int) -> int:
    """Runs may take turns in one file, so one with an event at that very line comes first."""
    if line < 1:
        raise AuditError("it has no line 0", "count lines from 1")
    begun = [index for index, run in enumerate(runs) if run.main.line <= line] or [0]
    return max(begun, key=lambda index: (line in _lines_of(runs[index]), runs[index].ending.line >= line, index))


def _lines_of(run: Run) -> set[int]:
    agents = list(run.main.subtree())
    said = (statement.line for agent in agents for statement in agent.statements if statement.file is None)
    return {run.main.line, run.ending.line, *said, *(call.line for call in run.calls if call.agent.file is None)}
