"""Helps to read a command line that typer does not parse."""


def spread(arguments: list[str]) -> list[str]:
    """Split each `--flag=value` into two words, so that it looks like `--flag value`."""
    return [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
