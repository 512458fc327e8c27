"""Turns calls into facts about files, checks and git. Nothing here reads the agent's prose.

`collector.py` makes the facts as the log is read, and `effects.py` defines them. `ledger.py` replays them up to some
moment, and `span.py` selects the part that one message speaks of.
"""
