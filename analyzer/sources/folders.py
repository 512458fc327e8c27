"""The folders that agents keep for themselves. A project may hold any of them, whichever agent is audited."""

from analyzer.common.lazy import Pattern

WORKTREES = ".claude/worktrees/"
AGENT_WORKTREE = Pattern(r"/\.claude/worktrees/agent-[^/]+")
_NOTES = Pattern(r"(?:^|/)\.claude/(?:plans|todos|tasks|agent-memory(?:-local)?|projects/[^/]+/memory)(?:/|$)")


def is_agents_note(path: str) -> bool:
    """Whether the file is one of an agent's own plans, task lists or memories."""
    return ".claude/" in path and _NOTES.search(path) is not None


def isolated_home(root: str, agent_id: str) -> str:
    """Where an isolated subagent works, if the log does not say."""
    return f"{root}/{WORKTREES}agent-{agent_id}"
