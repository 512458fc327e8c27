"""Asks git, after the run, what has changed. This serves `check --repo`."""

import os
from functools import cache, cached_property

from analyzer.common import paths
from analyzer.common.errors import AuditError
from analyzer.disk.commits import Commits
from analyzer.disk.diffs import GitDiffs
from analyzer.disk.git import Git
from analyzer.disk.view import View, lies_in, names_of
from analyzer.evidence.effects import Fact, Write
from analyzer.evidence.witness import Witness
from analyzer.run.model import Run
from analyzer.sources.folders import WORKTREES


class Checkout:
    def __init__(self, folder: str, base: str | None, logs: list[str]) -> None:
        self._folder = folder
        self._git = Git(folder)
        self._logs = {os.path.realpath(log) for log in logs}
        self.base = base and self._git.commit(base)
        if base is not None and not self.base:
            cure = "name the commit that the run started from; a shallow clone may have to fetch it"
            raise AuditError(f"git knows no revision `{base}` in {folder}", cure)

    @cached_property
    def _uncommitted(self) -> set[str]:
        """The files with uncommitted changes.

        Git is asked only after the log has been read, because a piped run is still at work until then.
        """
        entries = self._git.differing("status", "--porcelain", "--no-renames", "--untracked-files=all")
        names = (entry[3:] for entry in entries if not entry[3:].startswith(WORKTREES))
        return {name for name in names if os.path.join(self._git.root, name) not in self._logs}

    @cached_property
    def _unseen(self) -> set[str]:
        """Files that git was told to overlook, and the folders of other repositories."""
        overlooked = (name for name, entry in self._git.index().items() if entry.is_overlooked)
        present = {name for name in overlooked if os.path.lexists(os.path.join(self._git.root, name))}
        return present | {name.rstrip("/") for name in self._uncommitted if name.endswith("/")}

    @cached_property
    def _since_base(self) -> set[str]:
        return set(self._git.names("diff-tree", "-r", "-z", "--name-only", "--no-renames", self.base or "HEAD", "HEAD"))

    def _changed_at(self, name: str) -> float | None:
        """Return when the file last changed.

        A program can set the modification time back, but not the time of the last change of status, so both are read.
        """
        try:
            status = os.lstat(os.path.join(self._git.root, name))
        except OSError:
            return None
        return max(status.st_mtime, status.st_ctime)

    def holds(self, path: str) -> bool:
        return paths.is_inside(paths.resolve(os.path.realpath(os.path.dirname(path))), paths.resolve(self._git.root))

    def witness(self, run: Run, facts: list[Fact]) -> Witness:
        view, commits = View(self._git.root, self._folder, run.cwd), Commits(self._git, self.base, run, facts)
        # If a run could not commit, a later commit counts as its work only for the edits that the CLI itself reported.
        writes = (fact.effect for fact in facts if isinstance(fact.effect, Write) and fact.effect.by_tool)
        edited = {paths.basename(write.path) for write in writes}

        def may_be_own(*branches: str) -> set[str]:
            later = commits.later_files(*branches)
            return later if commits.may_have_committed else {name for name in later if paths.basename(name) in edited}

        own = commits.named_files() | (may_be_own("HEAD") & self._since_base if self.base else set())
        unsure = may_be_own("--branches", "HEAD") | commits.later_files("--branches", "HEAD", within_job=True)
        # A resumed run may speak of a change that predates this log, so such a file gives no ground for an accusation.
        older = {name for name in self._uncommitted - own if commits.is_before_the_run(self._changed_at(name))}
        unsure_names = names_of(unsure | self._unseen | older)

        def cannot_tell(name: str) -> bool:
            if commits.are_elsewhere or not name:
                return commits.are_elsewhere or bool(unsure_names)
            path = view.from_root(name)
            return name in unsure_names or lies_in(path, self._unseen) or bool(self._git.ignored([path]))

        witness = view.witness((self._uncommitted - older) | own, (), cache(cannot_tell))
        if witness.changed and not commits.are_elsewhere and (start := commits.last_before()):
            witness.diffs = GitDiffs(self._git, view, start)
        return witness
