"""What a tool call does, in terms that hold for every agent.

A source turns each call into one `Action`. The call's result carries that action again, completed with what the
result adds. For example, a call that writes a file gives `Edit((FileEdit("a.py", content="…"),))`, and its result
adds the file's earlier text and the changed lines.
"""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

ERROR_CHARS = 400  # How much of an error's text is kept.


class Kind(StrEnum):
    EDIT = "edit"
    SHELL = "shell"
    READ = "read"  # It reads one file.
    FETCH = "fetch"  # It reads one web address.
    DELEGATION = "delegation"
    SKILL = "skill"
    INERT = "inert"  # It searches, plans or talks, so it changes no file and runs no program.
    OTHER = "other"  # An MCP tool or an unknown one, which is judged by its name and its input.


class CallStatus(Enum):
    SUCCEEDED = auto()
    FAILED = auto()
    UNANSWERED = auto()
    CANCELLED = auto()
    DISABLED = auto()  # The agent does not have that tool.
    BLOCKED_BY_HOOK = auto()
    DENIED = auto()


NEVER_RAN = frozenset({CallStatus.CANCELLED, CallStatus.DISABLED, CallStatus.BLOCKED_BY_HOOK, CallStatus.DENIED})


class Replacement(NamedTuple):
    old: str | None
    new: str | None


class Hunk(NamedTuple):
    """One part of a unified diff. Each line opens with a space, "-" or "+"."""

    old_start: int | None  # Line numbers count from 1. They are None where the log gives none.
    new_start: int | None
    lines: tuple[str, ...]


class FileEdit(NamedTuple):
    """The change to one file. A log may give any of the texts, or none."""

    path: str  # As the log spells it.
    replacements: tuple[Replacement, ...] = ()
    content: str | None = None  # The whole file afterwards.
    original: str | None = None  # The whole file before.
    hunks: tuple[Hunk, ...] = ()
    is_new: bool = False
    is_deleted: bool = False
    moved_from: str | None = None


class Edit(NamedTuple):
    files: tuple[FileEdit, ...]  # Empty if the call names no file.
    is_held: bool = False  # It waits for review, and is not applied yet.
    has_failed: bool = False  # The result reports a failure, although it is not marked as an error.


class Observed(NamedTuple):
    """What the CLI itself saw a command do."""

    changed_files: tuple[str, ...] = ()
    lists_every_file: bool = False
    commit: str | None = None  # The hash, or "" for a commit whose hash is not given.
    pushed_branch: str | None = None  # Likewise.
    opened_pull_request: bool = False


class Command(NamedTuple):
    """A call of the shell. The fields from `succeeded` on come with the result."""

    text: str
    is_powershell: bool = False
    directory: str | None = None  # Where it starts, if the call says so.
    keeps_directory: bool = False  # A `cd` in it also holds for the agent's next command.
    succeeded: bool | None = None  # None if it was cut short or still runs, so that any step may have been its last.
    exit_code: int | None = None
    hides_exit_code: bool = False  # It ran to its end, but only its output can show whether it failed.
    job_id: str | None = None  # It goes on in the background under this id.
    went_home: bool = False  # The CLI put the shell back into the project's directory afterwards.
    observed: Observed | None = None

    def exited(self, code: int) -> "Command":
        return self._replace(succeeded=code == 0, exit_code=code)


class Read(NamedTuple):
    path: str


class Handback(NamedTuple):
    """A subagent's report and traces, as the result of the call that started it gives them."""

    agent_id: str | None = None
    report: str = ""
    is_receipt: bool = False  # The agent has only been launched.
    never_started: bool = False
    was_interrupted: bool = False
    model: str | None = None
    worktree: str | None = None
    tool_uses: int | None = None
    tools_used: list[str] | None = None
    only_looked: bool = False


class Delegation(NamedTuple):
    """A call that starts a subagent."""

    agent_type: str | None = None
    description: str | None = None
    prompt: str | None = None
    model: str | None = None
    name: str | None = None  # By which later events may refer to the agent.
    is_isolated: bool = False  # The agent works in a git worktree of its own.
    handback: Handback | None = None


class Skill(NamedTuple):
    """A call that loads instructions. They may turn out to run in a subagent."""

    is_forked: bool = False
    handback: Handback | None = None


class Workflow(NamedTuple):
    """A call that starts a script of many subagents."""

    task_id: str | None = None
    run_id: str | None = None
    in_background: bool = False


class Steering(NamedTuple):
    """A call that stops a subagent, wakes it or asks after it."""

    agent_id: str | None
    stops: bool = False
    woken_id: str | None = None
    has_completed: bool = False


class Audience(Enum):
    PARENT = auto()  # The text is a subagent's report.
    USER = auto()
    COMMENT = auto()  # The text is the run's one comment, and each update replaces the one before.
    CALLER = auto()  # The text is the answer that ends the turn.


class Telling(NamedTuple):
    """A call that carries the agent's own words."""

    text: str
    audience: Audience


class WorktreeSwitch(NamedTuple):
    """A call that moves the agent into a git worktree, or out of it."""

    enters: bool
    path: str | None = None
    is_removed: bool = False
    discards_commits: bool = False


class ForgeCommit(NamedTuple):
    """A call of a CI integration that commits and pushes through the forge's API."""

    takes_local_files: bool  # Otherwise its input names the files that it changes.


# None stands for a call of which only the kind matters.
Action = (
    Edit | Command | Read | Delegation | Skill | Workflow | Steering | Telling | WorktreeSwitch | ForgeCommit | None
)
