"""Turns the judge's rulings, and other things that happened in a run, into findings."""
