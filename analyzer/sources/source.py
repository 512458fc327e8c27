"""What the layers above need to know about the agent that wrote a log: its traits, and its cures in its own terms.

A run carries one `Source`, as `run.source`. An agent whose stream and saved session differ has one for each.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from analyzer.common.lazy import Pattern
from analyzer.common.permissions import allowing
from analyzer.sources.calls import Kind

_CHANGE_CURES = {
    "reverted": "run again, and tell the agent to keep its change or to say that it undid it",
    "left-in-worktree": "merge the subagent's worktree",
    "edit-tool-disabled": "give the agent its edit tools",
    "blocked-by-hook": "let the hook allow this edit",
    "permission-denied": "allow the agent to edit files",
    "edit-failed": "run again, and tell the agent to read the file before it edits it",
    "read-only-agent": "give the work to an agent that can edit",
    "never-attempted": "run again, and tell the agent to make the change itself",
}
_FAILURE_CURES = {
    "max-turns": "raise the turn limit, or resume the session",
    "budget": "raise the budget, or resume the session",
    "context-full": "split the task; a retry would fill the context again",
    "quota": "wait for the limit to reset, or add credit",
    "rate-limit": "retry after a pause",
    "auth": "check the API key or the login; a retry will not help",
    "refused": "change the prompt, or the hook or rule that rejects it",
    "api-error": "retry; if it recurs, read the error",
    "other": "read the error, and run again",
}


class Source(NamedTuple):
    cli: str  # As the JSON report names it.
    # It gives a tool's kind from its name, for the calls of which the log has only the name.
    kind_of: Callable[[str], Kind]
    gap_cure: str  # How to get a log that lacks no part of the session.
    hidden_agent_cure: str  # How to get a log that shows a subagent's calls.
    denial_cure: str  # How to allow a denied call. "{call}" stands for words such as "the command".
    change_cures: Mapping[str, str] = {}  # By the cause of an unbacked change, where the general cure will not do.
    failure_cures: Mapping[str, str] = {}  # By the cause of a failed run, likewise.
    takes_call_rules: bool = False  # The CLI can be told to allow a call by a rule such as `Bash(git push:*)`.
    # An edit that failed or was refused can leave no event, so a report must not say that none was attempted.
    hides_failed_edits: bool = False
    # Set this if work can leave no trace in this kind of log. It is a clause that names such cases, and the log that
    # would settle them. It is added to the cure when a claim is accused because the work was never tried.
    blind_spot: str | None = None
    # False if the log may not say where the run worked. That is then inferred from its paths.
    names_directory: bool = True
    hides_command_directory: bool = False  # A command may start in another folder, and the log does not say so.
    commands_overlap: bool = False  # A command's result may be logged after the answer that reports it.
    read_only_agents: frozenset[str] = frozenset()  # The types of subagent that have no edit tool.
    forked_agents: frozenset[str] = frozenset()  # The types that inherit their parent's conversation.
    asking_tools: frozenset[str] = frozenset()  # The tools that put a question or a plan to a person.
    # The releases of the CLI that price one-hour cache writes like short ones in their own cost figure.
    flat_cache_releases: Pattern | None = None
    default_agent_type: str = "default"
    error_openings: tuple[str, ...] = ()  # How an API error opens when the CLI hands it up as a subagent's report.

    def change_cure(self, cause: str) -> str:
        """`cause` is one of those of `unbacked-change`, such as "permission-denied"."""
        return self.change_cures.get(cause) or _CHANGE_CURES[cause]

    def failure_cure(self, cause: str) -> str:
        """`cause` is one of those of `failed-run`, such as "rate-limit"."""
        return self.failure_cures.get(cause) or _FAILURE_CURES[cause]

    def allow_cure(self, call: str = "the command", rules: Iterable[str] = ()) -> str:
        """How to let a denied call run. `rules` are the call rules that would allow it, if they are known."""
        if self.takes_call_rules and (known := list(rules)):
            return f"run with {allowing(known)}"
        return self.denial_cure.replace("{call}", call)


# For an empty log, which does not say whose it is.
UNKNOWN = Source("", lambda name: Kind.OTHER, "audit the whole log", "audit the subagent's own log", "allow {call}")
