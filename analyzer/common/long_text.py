"""Bounds a long text that is kept to be searched. To shorten a text for display, use `masking.excerpts`."""


def both_ends(text: str, each: int, gap: str = "\n") -> str:
    """Return the first and the last `each` characters with `gap` between them, or all of a text that is short."""
    return text if len(text) <= 2 * each else f"{text[:each]}{gap}{text[-each:]}"
