"""Before a run: which subagents will be able to edit. The rules are those of Claude Code 2.1.358."""
