"""What a call did, or would have done had it been allowed to run."""

from enum import Enum, IntFlag, auto
from typing import NamedTuple

from analyzer.run.model import AgentNode, ToolCall
from analyzer.work import Work

DISK_CURE = "audit with `stream-audit run` or `check --repo`, which look at the disk"


class Outcome(Enum):
    DONE = auto()
    FAILED = auto()
    UNKNOWN = auto()  # It may have happened.
    HELD = auto()  # A write that waits for review.
    EMPTY = auto()  # A write of the same content, or a test run that found no test.


class Action(Enum):
    EDIT = auto()
    CREATE = auto()
    DELETE = auto()
    TOUCH = auto()  # It creates a file that is missing, and leaves any other as it is.


class Write(NamedTuple):
    """One attempt to change one path."""

    path: str  # Absolute, unless the directory is unknown.
    outcome: Outcome = Outcome.DONE
    action: Action = Action.EDIT
    by_tool: bool = False  # The CLI reported it; otherwise it is inferred from a command.
    swap: tuple[int, int] | None = None  # Hashes of the old and the new text of an Edit.
    before: int | None = None  # Hashes of the whole file, where known.
    after: int | None = None
    copy_of: str | None = None
    text: str | None = None  # What it put there, if that was kept.
    weakens: str | None = None  # How it makes the tests ask less.
    is_remote: bool = False  # Made through a forge's API, which leaves the checkout as it was.


class Reach(IntFlag):
    FILES = auto()
    TESTS = auto()
    GIT = auto()
    ALL = FILES | TESTS | GIT


class Doubt(NamedTuple):
    """Something whose effect the log does not show."""

    what: str
    reach: Reach = Reach.ALL
    scope: tuple[str, ...] | None = None  # Globs of the paths that it can touch; None is any.
    is_edit: bool = False  # It was run to edit, and succeeded; only the exact files are unknown.
    cure: str = DISK_CURE


class Move(Enum):
    STAGE = auto()
    COMMIT = auto()
    RESTORE = auto()  # From the index.
    RESET = auto()  # From HEAD.
    REWIND = auto()  # To a commit that may be older than the run's own.
    CLEAN = auto()
    STASH = auto()
    STASH_ALL = auto()  # Untracked files too.
    UNSTASH = auto()
    UNSTASH_ANY = auto()  # An entry other than the newest.
    MERGE = auto()
    REVERT = auto()  # A new commit that undoes others. Its scope names those, not files.


class TreeMove(NamedTuple):
    """A git command that keeps, undoes or brings back changes in the working tree."""

    move: Move
    scope: tuple[str, ...]
    outcome: Outcome = Outcome.DONE


class Attempt(NamedTuple):
    """One try at work other than a change: a check, a step in git or on a forge, an errand."""

    work: Work
    command: str
    outcome: Outcome = Outcome.DONE
    is_inferred: bool = False  # It is taken for that work by its name or its output.
    is_narrow: bool = False  # It selects some of the tests.
    is_quiet: bool = False  # It prints nothing unless it fails.
    shares_output: bool = False  # With another check in the same command.
    cwd: str | None = None
    unread_output: str | None = None  # Until this has been read, `outcome` is what the exit code says.
    some_passed: bool = False
    names: tuple[str, ...] = ()  # What the output names: the files of failed tests, a commit's hash, a branch.
    total: int | None = None  # Of the tests that ran, or of a commit's files, where the output gives them all.
    is_task: bool = False  # The project defines what it does, so it may do more than its name says.
    is_filtered: bool = False  # A pipe may have dropped part of its output.
    found_nothing: bool = False  # To commit.
    is_probe: bool = False  # It only asks, and counts if the output shows the work done.


class Survey(NamedTuple):
    """The run read git's history or status, and so may report changes that are not its own."""


class TreeState(NamedTuple):
    """What `git status` showed."""

    folder: str | None
    modified: tuple[str, ...]
    is_clean: bool


class Hashes(NamedTuple):
    """The commits that some output named, each by its first seven digits."""

    prefixes: frozenset[str]


class Posted(NamedTuple):
    """Text published where a reviewer will read it: a pull request's body, or a comment."""

    text: str


class Folder(NamedTuple):
    """A folder that was made. Git does not see it, but an answer may report it."""

    path: str


class Seen(NamedTuple):
    """A file that the run read, which tells where a bare name lives."""

    path: str


Effect = Write | Doubt | TreeMove | Attempt | Survey | Folder | Seen | TreeState | Hashes | Posted


class Fact(NamedTuple):
    """An effect, with its place in the log."""

    effect: Effect
    at: int
    line: int
    agent: AgentNode
    call: ToolCall | None = None
