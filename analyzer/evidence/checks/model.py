"""The types in which runners are described. CONTRIBUTING.md shows how to write an entry."""

from enum import Enum, auto
from typing import NamedTuple

from analyzer.common.lazy import Pattern
from analyzer.common.work import Work


class Says(Enum):
    """What a line tells about a run."""

    PASSED = auto()  # Something ran and passed.
    FAILED = auto()
    NO_FAULT = auto()  # The run ended well, though the line does not show that anything ran.
    NOTHING_RAN = auto()
    SKIPPED = auto()  # One test was skipped.
    STOPPED = auto()  # The run was interrupted, or it failed for a reason other than its tests.
    NEVER_STARTED = auto()
    PLANNED = auto()  # The line gives the number of tests, each of which then gets a line of its own.
    NEWS = auto()  # The line only shows that the runner was at work.


class Role(Enum):
    """Where a line stands in a run."""

    OPENING = auto()
    DETAIL = auto()  # It is about one test, file or diagnostic.
    SUMMARY = auto()  # It closes the run, or one target of it.
    SUBTOTAL = auto()  # A summary whose tests a later summary counts again.
    TRAILER = auto()  # It follows the summaries.
    STATUS = auto()  # A task runner tells how the whole command ended.


class Form:
    """One kind of line, or a few lines that belong together.

    `pattern` is matched from the start of each line that holds one of the literal `gates`, which "|" separates.
    If `says` is None, the counts decide. These named groups are read:

    - `passed`, `failed`, `errors`, `skipped` and `total` are numbers of tests.
    - `tally` is a list of counts in words, such as "1 failed, 2 passed". `files` is the same for test files.
    - `broken` makes the line red if it matches anything.
    - `name` is the file, package, test or task that the line is about.
    """

    __slots__ = ("gates", "pattern", "role", "says")

    def __init__(self, role: Role, gates: str, pattern: str, says: Says | None) -> None:
        self.role = role
        self.gates = gates.split("|")
        self.pattern = Pattern(pattern)
        self.says = says


def summary(gates: str, pattern: str, says: Says | None = None) -> Form:
    return Form(Role.SUMMARY, gates, pattern, says)


def detail(gates: str, pattern: str, says: Says | None = None) -> Form:
    return Form(Role.DETAIL, gates, pattern, says)


def trailer(gates: str, pattern: str, says: Says) -> Form:
    return Form(Role.TRAILER, gates, pattern, says)


def status(gates: str, pattern: str, says: Says) -> Form:
    return Form(Role.STATUS, gates, pattern, says)


class Runner(NamedTuple):
    name: str
    work: Work | None  # None is for a program that runs the project's own tasks.
    programs: str  # The commands that call it, separated by commas. Each is a program, with or without a subcommand.
    forms: tuple[Form, ...] = ()
    selects: str = ""  # Flags whose value narrows a run, beyond those that all runners share.
    takes_value: str = ""  # Flags whose value selects nothing, even if other runners use them to select.
    runs_nothing: str = ""  # Flags with which it only lists or compiles tests, beyond those that all runners share.
    in_parts: bool = False  # It prints a summary for each target, and none for the whole run.
    red_line: str = ""  # If a failure is not told in the same line as the passes, this is a sample of its line.
    always_prints_red_line: bool = False  # It prints that line even if the code does not compile or load.
    lists_failures_first: bool = False  # That line stands before the passes, where `tail` may cut it off.
    is_silent: bool = False  # It prints nothing when it passes.
    announces_failure: bool = False  # A task runner that always ends a failed task with a line of its own.
