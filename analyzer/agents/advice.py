"""Cures that name the file and the field, for an audit that can see the agent definitions."""

from functools import cache

from analyzer.judge.causes import Cause
from analyzer.judge.evidence import Advisor


def advisor_for(folder: str) -> Advisor:
    """Return an advisor for the folder. It reads the definitions only when a finding needs a cure."""

    @cache
    def cures(agent_type: str) -> dict[str, str]:
        from analyzer.agents.ability import own_limit
        from analyzer.agents.definitions import BUILT_IN, load_definitions
        from analyzer.agents.flags import ClaudeFlags
        from analyzer.agents.session import PlannedSession

        definition = load_definitions(PlannedSession(folder, ClaudeFlags())).get(agent_type)
        if definition is None or definition.source == BUILT_IN:
            return {}
        found: dict[str, str] = {}
        if (limit := own_limit(definition, "Edit")) and limit.cure:
            found[Cause.READ_ONLY_AGENT] = limit.cure
        if definition.text("isolation") == "worktree":
            found[Cause.LEFT_IN_WORKTREE] = (
                f"merge the subagent's worktree, or remove `isolation` from {definition.source}"
            )
        if definition.text("permissionMode") != "acceptEdits":
            cure = (
                f"set `permissionMode: acceptEdits` in {definition.source}, or run with --permission-mode acceptEdits"
            )
            found[Cause.PERMISSION_DENIED] = cure
        return found

    return cures
