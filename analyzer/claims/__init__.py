"""Finds what an answer claims. Nothing here reads calls. Start at `message.py`."""
