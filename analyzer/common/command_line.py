"""A command line that typer does not parse."""


def spread(arguments: list[str]) -> list[str]:
    """`--flag=value` as two words, the way that `--flag value` comes."""
    return [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
