"""Predicts, before a run, which subagents will be able to edit. It follows the rules of Claude Code 2.1.358."""
