"""Audits many logs at once: it finds them, shares out the work, and compares the runs."""
