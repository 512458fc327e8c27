"""Codex's traits and cures."""

from analyzer.sources.codex.tools import kind_of
from analyzer.sources.source import Source

_ALLOW_EDITS = "run with --sandbox workspace-write"
_ROLLOUT = "the rollout that Codex saved under ~/.codex/sessions"

ROLLOUT = Source(
    cli="codex",
    asking_tools=frozenset({"request_user_input"}),
    kind_of=kind_of,
    gap_cure=f"audit the whole log, or {_ROLLOUT}",
    hidden_agent_cure=f"audit {_ROLLOUT} by its path, with its subagents' files beside it",
    denial_cure="allow {call} with a wider --sandbox, or by a rule in ~/.codex/rules",
    change_cures={"permission-denied": _ALLOW_EDITS, "edit-tool-disabled": _ALLOW_EDITS},
    commands_overlap=True,
)
# The stream drops a patch that did not match or was refused outright, and gives no reason for any other failure.
_IF_REFUSED = f"if the sandbox was read-only, {_ALLOW_EDITS}"
OLD_STREAM = ROLLOUT._replace(
    change_cures={
        **ROLLOUT.change_cures,
        "edit-failed": f"{_IF_REFUSED}; {_ROLLOUT} says why it failed",
        "never-attempted": _IF_REFUSED,
    },
    hides_failed_edits=True,
    blind_spot=f"the stream omits a patch that failed, and the earlier work of a resumed session, so audit {_ROLLOUT}",
    names_directory=False,
)
STREAM = OLD_STREAM._replace(hides_command_directory=True)


def edit_ban(sandbox: object) -> str:
    return "the session ran in a read-only sandbox, which allows no edit" if sandbox == "read-only" else ""
