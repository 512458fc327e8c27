"""A patch, laid out for any format."""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.masking.excerpts import counted
from analyzer.reports.review import Hunk, Patch
from analyzer.reports.safe import visible


class DiffLine(NamedTuple):
    sign: str  # A space, "-" or "+".
    number: int | None  # The line's number in the new file or, for a removed line, in the old one.
    text: str


def lines_in(hunk: Hunk) -> Iterator[DiffLine]:
    old, new = hunk.old_start, hunk.new_start
    for row in hunk.text.removesuffix("\n").split("\n"):
        if row.startswith("\\"):  # "\ No newline at end of file"
            continue
        sign, text = (row[0], row[1:]) if row[:1] in ("+", "-", " ") else (" ", row)
        yield DiffLine(sign, old if sign == "-" else new, visible(text.removesuffix("\r")))
        old, new = old and old + (sign != "+"), new and new + (sign != "-")


def unified(patch: Patch) -> Iterator[str]:
    """The lines of the patch as a diff shows them, without the file's name."""
    for hunk in patch.hunks:
        yield f"@@ line {hunk.new_start} @@" if hunk.new_start else "@@"
        yield from (line.sign + line.text for line in lines_in(hunk))


def origin(patch: Patch) -> str:
    """What to say after the file's name, or ""."""
    return ", from git" if patch.from_git else f" ({patch.fate})" if patch.fate else ""


def remark(patch: Patch) -> str:
    """What a reader must know besides the lines, or ""."""
    more = f"This change has {counted(patch.other_lines, 'more line')}, which the HTML report shows."
    return " ".join(filter(None, [patch.note, more if patch.other_lines else None]))
