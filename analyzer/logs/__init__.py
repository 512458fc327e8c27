"""Bytes to JSON records that know their line: containers, damage and limits. This layer knows no agent."""
