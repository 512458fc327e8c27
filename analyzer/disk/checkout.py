"""`check --repo`: what git says changed, asked after the run."""

import os
import re
from functools import cached_property

from analyzer import paths
from analyzer.disk.git import Git
from analyzer.disk.view import View, among
from analyzer.errors import AuditError
from analyzer.evidence.effects import Attempt, Fact, Outcome
from analyzer.evidence.witness import Witness
from analyzer.run.model import Run
from analyzer.work import Work

_RECENT_COMMITS = 200
_LAST_COMMITS = 5
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+Z-]{8,24}")


class Checkout:
    def __init__(self, folder: str, base: str | None, logs: list[str]) -> None:
        self._folder = folder
        self._git = Git(folder)
        self._logs = {os.path.realpath(log) for log in logs}
        self._base = base and self._git.commit(base)
        if base is not None and not self._base:
            cure = "name the commit that the run started from; a shallow clone may have to fetch it"
            raise AuditError(f"git knows no revision `{base}` in {folder}", cure)

    @cached_property
    def _changed(self) -> set[str]:
        """Asked only once the log has been read: a piped run is still at work before that."""
        entries = self._git.names("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        changed = {entry[3:] for entry in entries if not entry[3:].startswith(".claude/worktrees/")}
        if self._base:
            changed.update(self._git.names("diff-tree", "-r", "-z", "--name-only", "--no-renames", self._base, "HEAD"))
        return {name for name in changed if os.path.join(self._git.root, name) not in self._logs}

    def witness(self, run: Run, facts: list[Fact]) -> Witness:
        view = View(self._git.root, self._folder, run.cwd)
        own, perhaps_own, is_elsewhere = self._commits(run, facts)

        def cannot_tell(name: str) -> bool:
            if is_elsewhere or among(name, perhaps_own):
                return True
            path = view.from_root(name)
            in_other_repository = any(paths.is_inside(path, folder.rstrip("/")) for folder in self._changed)
            return bool(name) and (in_other_repository or bool(self._git.ignored([path])))

        return view.witness(self._changed | own, (), cannot_tell, saw_start=False)

    def _commits(self, run: Run, facts: list[Fact]) -> tuple[set[str], set[str], bool]:
        """The files in the run's own commits, those in commits that may be its own, and whether any is not here."""
        acts = [fact.effect for fact in facts if isinstance(fact.effect, Attempt) and fact.effect.work is Work.COMMIT]
        acts = [act for act in acts if act.outcome is not Outcome.FAILED]
        found = [self._git.commit(name) for act in acts for name in act.names]
        own = self._git.files_in("--no-walk", *filter(None, found)) if any(found) else set()
        if not all(found) or any(not act.names for act in acts):  # Quiet, squashed since, or never fetched.
            recent = self._since_base()
            return own, recent, not all(found) and not self._base
        # A script, a hook or a later CI step may have committed the work.
        since = f"--since={run.started_at}" if _TIME.fullmatch(run.started_at or "") else f"--max-count={_LAST_COMMITS}"
        return own, self._since_base("--min-parents=1", *([] if self._base else [since])), False

    def _since_base(self, *selection: str) -> set[str]:
        since = ["--not", self._base] if self._base else []
        return self._git.files_in(f"--max-count={_RECENT_COMMITS}", *selection, "--branches", "HEAD", *since)
