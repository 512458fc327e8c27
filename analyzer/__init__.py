"""Check what a Claude Code run claims against what its log shows."""
