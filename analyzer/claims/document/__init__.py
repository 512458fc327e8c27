"""Splits an answer into passages and sentences. Nothing here depends on its language."""
