"""How the files in a checkout differ from a commit, line by line."""

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from analyzer.common import paths
from analyzer.common.lazy import Pattern
from analyzer.disk.git import LARGEST_DIFFED_BYTES, Git
from analyzer.disk.view import View
from analyzer.evidence.diffs import lines_of
from analyzer.sources.calls import Hunk

# A repository may name programs that make its diffs, and none of them may run.
_DIFF = ("diff-index", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
_HUNK_HEADER = Pattern(r"^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@.*\n")


class GitDiffs:
    """Gives the diff of each file in a checkout. File names are relative to the run's directory."""

    def __init__(self, git: Git, view: View, revision: str, differed_before: Collection[str] = ()) -> None:
        """`differed_before` are the files that are known to have differed from the commit before the run."""
        self._git, self._view, self._revision, self._differed_before = git, view, revision, differed_before

    def line_counts(self, name: str) -> tuple[int, int] | None:
        """Return the lines added and removed, or None if git cannot tell, as for a binary or a very large file."""
        path = self._view.from_root(name)
        if path in self._differed_before:
            return None
        if path in self._untracked:
            return None if (text := self._text_of(path)) is None else (len(lines_of(text)), 0)
        return self._counts.get(path)

    def hunks(self, name: str) -> tuple[Hunk, ...]:
        path = self._view.from_root(name)
        if path in self._untracked:
            return (Hunk(1, 1, tuple(f"+{line}" for line in lines_of(self._text_of(path) or ""))),)
        diff = self._git.ask(*_DIFF, "--patch", self._revision, "--", f":(literal){path}", reads_files=True)
        _, *parts = _HUNK_HEADER.split(paths.printable(diff))
        return tuple(
            Hunk(int(old), int(new), tuple(line for line in lines_of(body) if not line.startswith("\\")))
            for old, new, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        )

    @cached_property
    def _counts(self) -> dict[str, tuple[int, int]]:
        listing = self._git.ask(*_DIFF, "--numstat", "-z", self._revision, "--", reads_files=True)
        rows = (row.split("\t", 2) for row in listing.split("\0") if row)
        return {path: (int(added), int(removed)) for added, removed, path in rows if added != "-"}

    @cached_property
    def _untracked(self) -> set[str]:
        return set(self._git.names("ls-files", "--others", "--exclude-standard", "-z"))

    def _text_of(self, path: str) -> str | None:
        """Read a regular file. A link is not followed, because it may lead out of the checkout."""
        place = os.path.join(self._git.root, path)
        with suppress(OSError):
            status = os.lstat(place)
            if stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_DIFFED_BYTES:
                with open(place, "rb") as file:
                    content = file.read(LARGEST_DIFFED_BYTES)
                return None if b"\0" in content else content.decode(errors="replace")
        return None
