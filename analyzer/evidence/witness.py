"""The disk as a second witness: which files differ from before the run."""

from collections.abc import Callable
from typing import NamedTuple

from analyzer import paths


class Witness(NamedTuple):
    """Paths are relative to the folder that was watched, with "/"."""

    changed: frozenset[str]
    ignored: frozenset[str]  # Those of `changed` that git ignores.
    cannot_tell: Callable[[str], bool]  # For a name, or "" for any file: a change may have escaped it.
    saw_start: bool  # It knows the state before the run, so a difference is the run's doing.

    def changes_to(self, name: str) -> list[str]:
        """The log may come from another machine or a subfolder, so paths are matched by their ends."""
        return sorted(path for path in self.changed if paths.ends_with(path, name))
