"""The Stop and SubagentStop hook."""
