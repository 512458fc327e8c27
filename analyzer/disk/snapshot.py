"""Compares the files before a command with the files after it. This serves `stream-audit run`."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable

from analyzer.common.errors import AuditError
from analyzer.disk.diffs import GitDiffs
from analyzer.disk.git import Git
from analyzer.disk.listing import Stamp, list_files
from analyzer.disk.view import View, lies_in, names_of
from analyzer.evidence.witness import Witness

MAX_HASHED_FILE_BYTES = 32 * 1024 * 1024
MAX_HASHED_BYTES = 512 * 1024 * 1024
MAX_HASHED_IGNORED_FILES = 2000


class Snapshot:
    """The files of a folder before the run.

    A change is told by content and not by times, because `sed -i` rewrites a file even if it alters nothing.
    """

    def __init__(self, folder: str) -> None:
        self._folder = folder
        try:
            self._git: Git | None = Git(folder)
        except AuditError:
            self._git = None
        self._root = self._git.root if self._git else os.path.realpath(folder)
        self._before = list_files(self._root)
        self._blobs: dict[str, str] = {}  # Git's name for each file's content.
        self._tips: list[str] = []
        self._head: str | None = None
        # The files that already differed from HEAD. Git's diff of them shows more than the run's work.
        self._differed: set[str] = set()
        self._hash(self._take_from_git(self._git) if self._git else self._before.files)

    def _take_from_git(self, git: Git) -> list[str]:
        """Take the hash of every clean file from git's index, and return the other files."""
        index = git.index()
        self._blobs = {name: entry.blob for name, entry in index.items()}
        own = git.differing("diff-files", "--name-only") + git.names("ls-files", "--others", "--exclude-standard", "-z")
        own += [name for name, entry in index.items() if entry.is_overlooked]
        for name in own:
            self._blobs.pop(name, None)
        self._head = git.commit("HEAD")
        self._tips = git.ask("rev-parse", "--branches", "--remotes").split() + list(filter(None, [self._head]))
        staged = git.differing("diff-index", "--cached", "--name-only", self._head) if self._head else []
        self._differed = {*own, *staged}
        rest = self._before.files.keys() - self._blobs.keys() - set(own)
        return own + sorted(rest, key=lambda name: (name.count("/"), name))[:MAX_HASHED_IGNORED_FILES]

    def _hash(self, names: Iterable[str]) -> None:
        budget = MAX_HASHED_BYTES
        for name in names:
            stamp = self._before.files.get(name)
            if stamp and stamp[0] <= budget and (content := self._content(name, stamp)) is not None:
                budget -= stamp[0]
                self._blobs[name] = _blob(content, "sha1")

    def _content(self, name: str, stamp: Stamp) -> bytes | None:
        path = os.path.join(self._root, name)
        try:
            if stat.S_ISLNK(stamp[1]):
                return os.fsencode(os.readlink(path))
            if stat.S_ISREG(stamp[1]) and stamp[0] <= MAX_HASHED_FILE_BYTES:
                with open(path, "rb", buffering=0) as file:
                    return file.read()
        except OSError:
            pass
        return None

    def compare(self, own_files: Iterable[os.stat_result]) -> "Difference":
        """`own_files` are those that the audit itself writes to, such as the saved log."""
        before, after = self._before.files, list_files(self._root)
        unwatched = {*self._before.unwatched, *after.unwatched}
        own = {status.st_ino for status in own_files}
        changed, unsure = set(), set()
        for name, _ in before.items() ^ after.files.items():
            old, new = before.get(name), after.files.get(name)
            if (new and new[2] in own) or (not (old and new) and lies_in(name, unwatched)):
                continue
            is_same = old is not None and new is not None and old[:2] == new[:2] and self._is_same(name, new)
            if is_same is None:
                unsure.add(name)
            elif not is_same:
                changed.add(name)
        ignored: set[str] = set()
        if self._git:
            ignored = self._git.ignored(sorted(changed | unsure))
            # A change that was committed on a branch and left there is not in the working tree.
            unsure |= self._git.files_in("--branches", "HEAD", "--not", *self._tips)
        return Difference(self._root, self._folder, changed, ignored, unsure, unwatched, self._diffs)

    def _diffs(self, view: View) -> GitDiffs | None:
        return GitDiffs(self._git, view, self._head, self._differed) if self._git and self._head else None

    def _is_same(self, name: str, stamp: Stamp) -> bool | None:
        blob, content = self._blobs.get(name), self._content(name, stamp)
        if blob is None or content is None:
            return None
        algorithm = "sha1" if len(blob) == 40 else "sha256"
        # Git may have converted the line endings (autocrlf).
        return blob in (_blob(content, algorithm), _blob(content.replace(b"\r\n", b"\n"), algorithm))


class Difference:
    def __init__(
        self,
        root: str,
        folder: str,
        changed: set[str],
        ignored: set[str],
        unsure: set[str],
        unwatched: set[str],
        diffs: Callable[[View], GitDiffs | None],
    ) -> None:
        self._root, self._folder, self._diffs = root, folder, diffs
        self._changed, self._ignored, self._unsure, self._unwatched = changed, ignored, unsure, unwatched

    def witness(self, log_cwd: str | None) -> Witness:
        view, unsure = View(self._root, self._folder, log_cwd), names_of(self._unsure)

        def cannot_tell(name: str) -> bool:
            if not name:
                return bool(self._unsure - self._ignored)
            return name in unsure or lies_in(view.from_root(name), self._unwatched)

        witness = view.witness(self._changed, self._changed & self._ignored, cannot_tell)
        witness.spans_the_run = True
        witness.diffs = self._diffs(view)
        return witness


def _blob(content: bytes, algorithm: str) -> str:
    return hashlib.new(algorithm, b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
