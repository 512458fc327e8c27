"""Short quotations from a log, with tokens and passwords masked. Reports get posted."""

from analyzer.masking import mask


def excerpt(text: str, most: int = 200) -> str:
    """The opening of a text, on one line. It is masked before it is cut, so no half of a secret is left."""
    line = " ".join(mask(text[: most * 3 + 300]).split())
    return line if len(line) <= most and len(text) <= most * 3 + 300 else line[: most - 1].rstrip() + "…"


def listing(names: list[str] | tuple[str, ...], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
