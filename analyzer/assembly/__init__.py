"""Puts a judged run into a report: what it did, what it claimed, and why it may need attention."""
