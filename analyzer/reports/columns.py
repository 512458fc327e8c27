"""Text fitted to a terminal's columns. A Korean letter takes two."""

from wcwidth import wcswidth, wcwidth

from analyzer.reports.safe import line


def width_of(text: str) -> int:
    return len(text) if text.isascii() else max(wcswidth(text), 0)


def fitted(text: str, width: int) -> str:
    """Return the text on one line, with its control codes made harmless, and cut to the width."""
    text = line(text)
    if width_of(text) <= width:
        return text
    room, kept = width - 1, 0
    while kept < len(text) and (room := room - max(wcwidth(text[kept]), 0)) >= 0:
        kept += 1
    return text[:kept].rstrip() + "…"


def padded(text: str, width: int) -> str:
    text = fitted(text, width)
    return text + " " * (width - width_of(text))
