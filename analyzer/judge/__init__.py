"""Holds each claim against the facts about its object. Nothing here reads prose; start at `questions.py`."""
