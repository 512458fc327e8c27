"""The two forms in which agents log a change: a unified diff, and the patch that `apply_patch` takes."""

from analyzer.common.lazy import Pattern
from analyzer.sources.calls import FileEdit, Hunk

_HUNK_HEADER = Pattern(r"^@@(?: -(\d{1,9})(?:,\d+)? \+(\d{1,9}))?.*\n?")
_FILE_HEADER = Pattern(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?")
_MOVE = Pattern(r"\*\*\* Move to: (.+)")


def hunks_of(diff: str) -> tuple[Hunk, ...]:
    """From the unified diff of one file."""
    parts = _HUNK_HEADER.split(diff)
    return tuple(
        Hunk(int(old) if old else None, int(new) if new else None, lines)
        for old, new, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
        if (lines := tuple(line for line in body.split("\n") if line.startswith((" ", "-", "+"))))
    )


def files_of_patch(patch: str) -> tuple[FileEdit, ...]:
    """From the text between "*** Begin Patch" and "*** End Patch". It has no line numbers."""
    parts = _FILE_HEADER.split(patch.partition("\n*** End Patch")[0])
    return tuple(map(_patched_file, parts[1::3], map(str.strip, parts[2::3]), parts[3::3]))


def _patched_file(verb: str, path: str, body: str) -> FileEdit:
    if verb == "Delete":
        return FileEdit(path, is_deleted=True)
    if verb == "Add":
        content = "".join(f"{line[1:]}\n" for line in body.split("\n") if line.startswith("+"))
        return FileEdit(path, content=content, is_new=True)
    hunks = hunks_of(f"@@\n{body}")  # The first hunk needs no header.
    move = _MOVE.match(body)
    return FileEdit(move[1].strip(), hunks=hunks, moved_from=path) if move else FileEdit(path, hunks=hunks)
