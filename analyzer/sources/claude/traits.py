"""Claude Code's traits and cures."""

from analyzer.common.lazy import Pattern
from analyzer.sources.claude.tools import kind_of
from analyzer.sources.source import Source

RECORD_COMMAND = "claude -p --output-format stream-json --verbose"
API_ERROR = "API Error"
SKILL_STEP = "a skill's shell step may have run, and no call would show it"

SAVED = Source(
    cli="claude-code",
    kind_of=kind_of,
    gap_cure="audit the whole log, or the session that the CLI saved under ~/.claude/projects",
    hidden_agent_cure="record with --forward-subagent-text, or audit the saved session, which holds every depth",
    denial_cure="allow {call} with --allowedTools",
    change_cures={
        "left-in-worktree": "merge the subagent's worktree, or start it without `isolation: worktree`",
        "edit-tool-disabled": "add Edit and Write to --tools (or drop them from --disallowedTools); "
        "--tools also limits every subagent",
        "blocked-by-hook": "let the PreToolUse hook in the Claude Code settings allow this edit",
        "permission-denied": "run with --permission-mode acceptEdits",
        "edit-failed": "run again; `stream-audit hook` makes the agent retry or admit the failure",
        "read-only-agent": "give the work to an agent that can edit; `stream-audit agents` lists them",
        "never-attempted": "run again; `stream-audit hook` sends the agent back to do the work",
    },
    failure_cures={
        "max-turns": "raise --max-turns, or go on with --continue",
        "budget": "raise --max-budget-usd, or go on with --continue",
    },
    takes_call_rules=True,
    read_only_agents=frozenset({"Explore", "Plan"}),
    forked_agents=frozenset({"fork"}),
    asking_tools=frozenset({"AskUserQuestion", "ExitPlanMode"}),
    flat_cache_releases=Pattern(r"(?:[01]\.|2\.0\.|2\.1\.(?:\d\d?|1[0-4]\d|15[0-2])\b)"),  # Up to 2.1.152.
    default_agent_type="general-purpose",
    error_openings=(API_ERROR,),
)
STREAM = SAVED._replace(
    blind_spot="if the run resumed a session or began with a skill's shell step, a stream does not show that work, "
    "so audit the session that the CLI saved under ~/.claude/projects"
)


def edit_ban(permission_mode: str | None) -> str | None:
    if permission_mode == "plan":
        return "the session ran in plan mode, which allows no edit"
    return "" if permission_mode else None
