"""The disk as a second witness: which files differ from before the run."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Protocol

from analyzer.common import paths
from analyzer.evidence.places import Place, place_of
from analyzer.sources.calls import Hunk


class Diffs(Protocol):
    """How a file differs from before the run, line by line."""

    def line_counts(self, name: str) -> tuple[int, int] | None: ...

    def hunks(self, name: str) -> tuple[Hunk, ...]: ...


class Witness:
    """What the disk shows. Paths are relative to the run's directory, and use forward slashes."""

    def __init__(
        self,
        changed: Iterable[str],
        ignored: Iterable[str],
        exists: Callable[[str], bool],
        cannot_tell: Callable[[str], bool],
        is_log: Callable[[str], bool],
    ) -> None:
        self.changed = frozenset(changed)
        self.ignored = frozenset(ignored)  # Those of `changed` that git ignores.
        self.exists = exists
        self._is_log = is_log
        # It says whether a change to this file, or to any file for "", may have gone unseen.
        self.cannot_tell = cannot_tell
        self.diffs: Diffs | None = None  # Only git can give them.
        self.spans_the_run = False  # It compared the files before the run and after it, so each change is the run's.
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self.changed):
            for name in {*paths.tails(path), *paths.folders_above(path)}:
                self._by_name[name].append(path)

    def is_work(self, path: str) -> bool:
        """Return whether a changed file is work: not ignored by git, not a by-product, and not a saved log."""
        return path not in self.ignored and place_of(path, None) is Place.PROJECT and not self._is_log(path)

    def is_beyond(self, name: str) -> bool:
        return paths.is_absolute(name) or name.startswith("..") or self.cannot_tell(name)

    def changes_to(self, name: str, *, is_whole_path: bool = True) -> list[str]:
        """Return the changed paths that a name may mean.

        A log from another machine may have run in a subfolder, so a path that does not exist here is matched by its
        end.
        """
        if name in self.changed or (is_whole_path and self.exists(name) and "." in paths.basename(name)):
            return [name] if name in self.changed else []
        return self._by_name.get(name, [])
