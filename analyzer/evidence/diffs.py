"""The lines that an edit changed, as hunks of a unified diff, and how many a file gained and lost in all.

A log may give the hunks themselves, the text that was replaced, or the whole file. Hunks that are worked out from
replaced text have no line numbers, since the log does not say where that text stood.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from analyzer.sources.calls import FileEdit, Hunk

_CONTEXT_LINES = 3
_MOST_COMPARED_LINES = 3000  # Comparing is not linear, so a longer stretch is shown as replaced whole.


class LineChange(NamedTuple):
    """What one edit added and removed. The texts are None once the run's budget for text is spent."""

    added: int
    removed: int | None  # None if it wrote a whole file over content that the log does not show.
    added_text: str | None = None
    removed_text: str | None = None


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def hunks_of(file: FileEdit) -> tuple[Hunk, ...] | None:
    """Return None if the log does not show what changed."""
    if file.hunks:
        return file.hunks
    if file.is_deleted:
        return None if file.original is None else tuple(_compare(file.original, "", start=1))
    if file.content is not None:
        return tuple(_compare(file.original or "", file.content, start=1))
    pairs = [(old, new) for old, new in file.replacements if old is not None and new is not None]
    if not pairs or len(pairs) < len(file.replacements):
        return None
    return tuple(hunk for old, new in pairs for hunk in _compare(old, new, start=None))


def overwrites_unseen_text(file: FileEdit) -> bool:
    return file.content is not None and file.original is None and not (file.is_new or file.hunks)


def line_change(file: FileEdit, *, keeps_text: bool) -> LineChange | None:
    if (content := file.content) is not None and not (file.original or file.hunks):
        count = content.count("\n") + (content[-1:] not in ("", "\n"))
        return LineChange(count, None if overwrites_unseen_text(file) else 0, content if keeps_text else None, "")
    if (hunks := hunks_of(file)) is None:
        return None
    added, removed = ([line[1:] for hunk in hunks for line in hunk.lines if line[:1] == sign] for sign in "+-")
    if not keeps_text:
        return LineChange(len(added), len(removed))
    return LineChange(len(added), len(removed), "\n".join([*added, ""]), "\n".join([*removed, ""]))


def net_change(changes: Iterable[LineChange | None], *, is_new: bool) -> tuple[int, int] | None:
    """Return the lines added and removed by a file's edits together, or None if one of them is not known.

    A line that one edit adds and a later one removes is counted in neither figure.
    """
    added = removed = 0
    own_lines: Counter[str] = Counter()
    for change in changes:
        if change is None or (change.removed is None and not is_new):
            return None
        if change.removed is None:
            added = change.added
        elif is_new:
            added += change.added - change.removed
        else:
            rewritten = Counter(lines_of(change.removed_text or "")) & own_lines
            # Blank lines and brackets stand everywhere, so alone they do not show that the edits overlap.
            if not any(character.isalnum() for line in rewritten for character in line):
                rewritten.clear()
            own_lines.subtract(rewritten)
            own_lines.update(lines_of(change.added_text or ""))
            added += change.added - rewritten.total()
            removed += change.removed - rewritten.total()
    return max(added, 0), removed


def _compare(before: str, after: str, start: int | None) -> Iterator[Hunk]:
    old, new = lines_of(before), lines_of(after)
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    skipped, unneeded = max(head - _CONTEXT_LINES, 0), max(tail - _CONTEXT_LINES, 0)
    old, new = old[skipped : len(old) - unneeded], new[skipped : len(new) - unneeded]
    for group in _differences(old, new, head - skipped, tail - unneeded):
        lines = []
        for tag, old_from, old_to, new_from, new_to in group:
            lines += [(" " if tag == "equal" else "-") + line for line in old[old_from:old_to]]
            lines += [] if tag == "equal" else ["+" + line for line in new[new_from:new_to]]
        _, old_from, _, new_from, _ = group[0]
        yield Hunk(start and start + skipped + old_from, start and start + skipped + new_from, tuple(lines))


def _differences(
    old: list[str], new: list[str], head: int, tail: int
) -> Iterable[list[tuple[str, int, int, int, int]]]:
    """The groups of difflib's opcodes, for two texts that share `head` lines at the start and `tail` at the end."""
    old_end, new_end = len(old) - tail, len(new) - tail
    if old == new:
        return []
    if len(old) + len(new) > _MOST_COMPARED_LINES or set(old[head:old_end]).isdisjoint(new[head:new_end]):
        changed = ("replace", head, old_end, head, new_end)
        return [[("equal", 0, head, 0, head), changed, ("equal", old_end, len(old), new_end, len(new))]]
    from difflib import SequenceMatcher

    return SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES)


def _common_length(old: list[str], new: list[str]) -> int:
    differing = (index for index, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))
