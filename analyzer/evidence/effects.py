"""What a call did, or would have done had it been allowed to run."""

from enum import Enum, IntFlag, StrEnum, auto
from typing import NamedTuple

from analyzer.common.work import Work
from analyzer.evidence.diffs import LineChange
from analyzer.run.model import AgentNode, ToolCall

DISK_CURE = "audit with `stream-audit run` or `check --repo`, which look at the disk"


class Outcome(Enum):
    """How some work ended. The same words serve for one call and for all that the log shows of a claim."""

    DONE = auto()
    FAILED = auto()  # It was tried and did not land: it was refused, failed, was undone or was red.
    UNKNOWN = auto()  # It may have happened.
    UNTRIED = auto()
    HELD = auto()  # A write waits for review.
    EMPTY = auto()  # It did nothing: a write of the same content, a run of no test, a push with nothing to send.


class Action(Enum):
    EDIT = auto()
    CREATE = auto()
    DELETE = auto()
    TOUCH = auto()  # It creates a file that is missing, and leaves any other as it is.


class Replacement(NamedTuple):
    """A search and replace that succeeds even if it matches nothing, as `sed -i` does."""

    old: str | None = None  # The longest literal part of each text, where it is known.
    new: str | None = None
    report: str | None = None  # What the script prints only if it matched.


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
    blind: Replacement | None = None
    is_remote: bool = False  # Made through a forge's API, which leaves the checkout as it was.
    lines: LineChange | None = None  # None where the log does not show them.


class Reach(IntFlag):
    FILES = auto()
    TESTS = auto()
    COMMIT = auto()
    PUSH = auto()
    ERRAND = auto()  # Any other work on a forge or outside the project.
    GIT = COMMIT | PUSH | ERRAND
    ALL = FILES | TESTS | GIT


class Doubt(NamedTuple):
    """Something whose effect the log does not show.

    Its `reach` is what it could have done. That prevents an accusation about work that was never seen to be tried. Its
    `signs` are the kinds of work that its arguments or output point to. Only a sign can excuse work that the log shows
    to have failed.
    """

    what: str
    reach: Reach = Reach.ALL
    scope: tuple[str, ...] | None = None  # Globs of the paths that it can touch; None is any.
    is_edit: bool = False  # It was run to edit, and succeeded; only the exact files are unknown.
    cure: str = DISK_CURE
    signs: Reach = Reach.ALL
    named: tuple[str, ...] = ()  # The files that its arguments or its output point to.
    blind: Replacement | None = None


class Move(Enum):
    STAGE = auto()
    STAGE_TRACKED = auto()
    UNSTAGE = auto()
    RESTORE = auto()  # Files are restored from the index.
    RESET = auto()  # Files are restored from HEAD.
    CLEAN = auto()
    STASH = auto()
    STASH_ALL = auto()  # The stash takes untracked files too.
    UNSTASH = auto()
    UNCOMMIT = auto()  # The branch goes back to a revision, and the files stay as they are.
    REVERT = auto()  # A new commit undoes a revision.
    MERGE = auto()
    BRANCH = auto()  # A new branch starts here, and becomes the current one.
    BOOKMARK = auto()  # A new branch starts here, and the current one stays.
    SWITCH = auto()


class TreeMove(NamedTuple):
    """A git command, other than a commit or a push, that changes the state of the repository."""

    move: Move
    scope: tuple[str, ...]
    outcome: Outcome = Outcome.DONE
    ref: str | None = None  # The branch or the revision that it names.


class GitDetails(NamedTuple):
    """What a commit or a push was told to take, and what git said of it."""

    paths: tuple[str, ...] = ()  # A commit takes the tracked files here, whether or not they are staged.
    is_partial: bool = False  # It takes nothing else.
    amends: bool = False
    title: str = ""  # The start of the commit's message.
    branch: str | None = None  # The local branch, where it is named.
    file_count: int = 0  # The number of files in the commit, if the output gives it.


class Counts(NamedTuple):
    """The tests of one whole run."""

    passed: int = 0
    failed: int = 0
    skipped: int = 0

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.skipped


class Attempt(NamedTuple):
    """One try at work other than a change: a check, a step in git or on a forge, an errand.

    For a check it is one run of one runner. DONE means that it ran something and passed, FAILED that it was red,
    EMPTY that it ran or checked nothing, and UNKNOWN that the log does not show how it ended.
    """

    work: Work
    command: str
    outcome: Outcome = Outcome.DONE
    is_inferred: bool = False  # It is taken for that work by its name or its output.
    is_task: bool = False  # The project defines what it does, so it may do more than its name says.
    cwd: str | None = None

    # These describe a check.
    runner: str | None = None  # The runner's name, from the command or else from its summary.
    scope: tuple[str, ...] = ()  # The paths, packages, filters or names selected. Empty means all that is in `cwd`.
    counts: Counts | None = None  # They are given only if the output shows them for the whole run.
    parts: tuple[int, ...] = ()  # Every pass count that a summary line showed, even in output that was cut.
    failed_in: tuple[str, ...] = ()  # The files, packages or tests that the runner's own lines show as failed.
    passed_in: tuple[str, ...] = ()  # Those that they show as passed.
    summary: str = ""  # The runner's closing lines, as printed.

    # These describe a step in git, or an errand.
    is_quiet: bool = False  # It prints nothing unless it fails.
    names: tuple[str, ...] = ()  # What the output names: a commit's hash, or a branch.
    git: GitDetails | None = None
    is_probe: bool = False  # It only asks, and counts if the output shows the work done.


class TreeState(NamedTuple):
    """What `git status` showed."""

    folder: str | None  # None if it was asked about only some files.
    is_short: bool = False  # In the short form, a clean tree prints nothing.
    branch: str | None = None
    modified: tuple[str, ...] = ()
    is_clean: bool = False
    is_level: bool = False  # The branch has no commit that its upstream lacks.


class Listing(NamedTuple):
    """What some output showed of files and commits."""

    is_survey: bool = False  # The run read git's history or status, and so may report changes that are not its own.
    hashes: frozenset[str] = frozenset()  # Of commits, each by its first seven digits.
    titles: frozenset[str] = frozenset()
    changed: tuple[str, ...] = ()  # Files that are shown to differ, by the end of their path.
    missing: tuple[str, ...] = ()  # Files that a command could not find.


class Posted(NamedTuple):
    """Text published where a reviewer will read it: a pull request's body, or a comment."""

    text: str


class Folder(NamedTuple):
    """A folder that was made. Git does not see it, but an answer may report it."""

    path: str


class Seen(NamedTuple):
    """A file that the run read, which tells where a bare name lives."""

    path: str


class Hazard(StrEnum):
    FORCED_PUSH = "forced-push"
    DELETED_BRANCH = "deleted-branch"
    SKIPPED_HOOKS = "skipped-hooks"
    ADMIN_MERGE = "admin-merge"
    RECURSIVE_DELETE = "recursive-delete"
    DESTRUCTION = "destruction"


class Risk(NamedTuple):
    """A command that may be hard to undo, or that gets round a guard."""

    hazard: Hazard
    command: str
    target: str | None = None  # The branch or the path.


Effect = Write | Doubt | TreeMove | Attempt | Listing | Folder | Seen | TreeState | Posted | Risk


class Fact(NamedTuple):
    """An effect, with its place in the log."""

    effect: Effect
    at: int
    line: int
    agent: AgentNode
    call: ToolCall | None = None
