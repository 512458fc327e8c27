"""The disk as a second witness: which files differ from before the run."""

from collections.abc import Callable
from typing import NamedTuple

from analyzer import paths
from analyzer.evidence.places import Place, place_of


class Witness(NamedTuple):
    """Paths are relative to the run's directory, with "/"."""

    changed: frozenset[str]
    ignored: frozenset[str]  # Those of `changed` that git ignores.
    exists: Callable[[str], bool]
    cannot_tell: Callable[[str], bool]  # For a name, or "" for any file: a change may have escaped it.
    saw_start: bool  # It knows the state before the run, so a difference is the run's doing.

    def work(self) -> list[str]:
        """The changed files, less what git ignores, by-products, and logs that a pipe was saving."""
        candidates = sorted(self.changed - self.ignored)
        return [path for path in candidates if place_of(path, None) is Place.PROJECT and not path.endswith(".jsonl")]

    def changes_to(self, name: str, *, is_whole_path: bool = True) -> list[str]:
        """A log from another machine may have run in a subfolder, so a path that is not here is matched by its end."""
        if name in self.changed or (is_whole_path and self.exists(name) and "." in paths.basename(name)):
            return [name] if name in self.changed else []
        return sorted(path for path in self.changed if paths.ends_with(path, name) or paths.is_inside(path, name))
