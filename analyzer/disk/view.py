"""A watched folder, seen from the directory that the run worked in."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from analyzer.common import paths
from analyzer.evidence.witness import Witness

_LOG_HEAD_BYTES = 16_384


class View:
    def __init__(self, root: str, folder: str, log_cwd: str | None) -> None:
        """Use the log's working directory if it exists under `root`.

        Otherwise assume that the run worked in `folder`.
        """
        self._root = root
        own = os.path.realpath(log_cwd) if log_cwd and "\0" not in log_cwd and os.path.isdir(log_cwd) else None
        is_here = own is not None and paths.is_inside(paths.resolve(own), paths.resolve(root))
        self._cwd = own if own and is_here else os.path.realpath(folder)

    def from_root(self, name: str) -> str:
        return paths.resolve(os.path.relpath(os.path.join(self._cwd, name), self._root))

    def witness(self, changed: Iterable[str], ignored: Iterable[str], cannot_tell: Callable[[str], bool]) -> Witness:
        """The paths given are relative to the root."""
        return Witness(
            frozenset(map(self._from_cwd, changed)),
            frozenset(map(self._from_cwd, ignored)),
            exists=lambda name: os.path.lexists(os.path.join(self._cwd, name)),
            cannot_tell=lambda name: "\0" in name or self._is_linked(name) or cannot_tell(name),
            is_log=cache(self._is_log),
        )

    def _from_cwd(self, name: str) -> str:
        name = (
            name
            if self._cwd == self._root
            else paths.resolve(os.path.relpath(os.path.join(self._root, name), self._cwd))
        )
        return paths.composed(paths.printable(name))

    def _is_log(self, name: str) -> bool:
        """Return whether a file is an agent's log. Its start is read, because a data set has the same suffix."""
        path = os.path.join(self._cwd, name)
        if not (name.endswith(".jsonl") and os.path.isfile(path)):
            return False
        with suppress(OSError), open(path, "rb") as file:
            return b'"session_id"' in file.read(_LOG_HEAD_BYTES)
        return False

    def _is_linked(self, name: str) -> bool:
        """Return whether the path goes through a link, in which case a write changes some other path."""
        path = os.path.normpath(os.path.join(self._cwd, name))
        return os.path.realpath(path) != path


def names_of(files: Iterable[str]) -> set[str]:
    """Return each name by which a log may refer to one of these files."""
    return {tail for path in files for tail in paths.tails(path)}


def lies_in(path: str, folders: set[str]) -> bool:
    return path in folders or not folders.isdisjoint(paths.folders_above(path))
