"""Claude Code: `claude -p --output-format stream-json`, its saved sessions, and the Agent SDK's messages."""
