"""Turns bytes into JSON records that know their line.

It handles containers, damage and limits, and knows nothing about any agent.
"""
