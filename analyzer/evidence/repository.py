"""Git as a small state: which changes are committed, and which commits went to which branch.

    edit calc.py            calc.py is changed
    git commit -am "Fix"    a commit holds calc.py
    git push                that commit is on the remote
    edit calc.py            calc.py is changed again, and no commit holds that

Only the run's own changes and commits are known. Every answer is an Outcome, and is UNKNOWN where the log
leaves room for both.
"""

from typing import final

from analyzer.common import paths
from analyzer.evidence.effects import Attempt, Fact, GitDetails, Listing, Move, Outcome, TreeMove, TreeState
from analyzer.evidence.files import Files, Held, History, write_of
from analyzer.evidence.worktree import Worktree, is_tracked

EVERYTHING = ("*",)
_MOST_UNSETTLED = 5  # Later output is compared with this many of the latest commits and pushes.


@final
class Commit:
    """A try at a commit. `outcome` is what is known by now, which later output may have improved."""

    def __init__(self, fact: Fact, attempt: Attempt | None, parents: list["Commit"]) -> None:
        self.fact = fact
        self.attempt = attempt  # None for a merge or a pull, which may or may not have made a commit.
        self.outcome = attempt.outcome if attempt else Outcome.UNKNOWN
        self.parents = parents
        # For each file, how many of its writes were committed before this commit, and how many with it.
        self.took: dict[History, tuple[Held, Held]] = {}
        self.pushed = Outcome.UNTRIED
        self.pushed_by: Fact | None = None
        self.undone_by: Fact | None = None

    @property
    def is_alive(self) -> bool:
        """Whether it was, or may have been, made and kept."""
        return self.outcome in (Outcome.DONE, Outcome.UNKNOWN) and not self.undone_by

    @property
    def took_all_it_was_given(self) -> bool:
        """Whether every file that was staged for it surely differed. Git counts only those that do."""
        count = self.attempt.git.file_count if self.attempt and self.attempt.git else 0
        return self.outcome is Outcome.DONE and max(count, 1) >= len(self.took)

    @property
    def title(self) -> str:
        return self.attempt.git.title if self.attempt and self.attempt.git else ""


class Repository:
    def __init__(self, files: Files) -> None:
        self.worktree = Worktree(files)
        self.commits: list[Commit] = []
        self.merge_undone_by: Fact | None = None
        self.switched_at = -1  # When the run last went to another branch.
        self._files = files
        self._branch: str | None = None  # None until the log names the branch that the run is on.
        self._heads: dict[str | None, Commit | None] = {None: None}
        self._may_have_committed_at = -1

    def is_committed(self, history: History) -> Outcome:
        """Whether a commit holds the file as it is now."""
        count = len(history.standing)
        if history.unsure or history.committed.surely < count <= history.committed.possibly:
            return Outcome.UNKNOWN
        return Outcome.DONE if history.committed.surely == count else Outcome.UNTRIED

    def commit(self, fact: Fact, attempt: Attempt) -> None:
        details = attempt.git or GitDetails(paths=EVERYTHING)
        self._on_branch(details.branch)
        head = self._head
        if details.amends and head:
            commit = Commit(fact, attempt, head.parents)
            commit.took = dict(head.took)
        else:
            commit = Commit(fact, attempt, [head] if head else [])
        self.commits.append(commit)
        if attempt.outcome in (Outcome.DONE, Outcome.UNKNOWN):
            self._take(commit, details, attempt)
            self._heads[self._branch] = commit
            if details.amends and head and attempt.outcome is Outcome.DONE:
                head.undone_by = fact

    def push(self, fact: Fact, attempt: Attempt) -> None:
        branch = attempt.git.branch if attempt.git else None
        is_current = branch is None or branch == self._branch
        outcome = attempt.outcome
        if outcome is Outcome.EMPTY:  # The remote has all that the pushed branch has.
            outcome = Outcome.DONE if is_current or branch in self._heads else Outcome.FAILED
        if outcome is Outcome.FAILED:
            return
        if is_current or branch in self._heads:
            head = self._head if is_current else self._heads[branch]
        else:  # A branch that the run never named is the one that it started on.
            head = self._heads.get(None)
        if attempt.outcome is Outcome.DONE and attempt.names and head and head.outcome is Outcome.UNKNOWN:
            self._confirm(head)
        self._mark_pushed(head, outcome, fact)

    def move(self, fact: Fact, move: TreeMove) -> None:
        if move.move is Move.BOOKMARK:
            self._heads[move.ref] = self._head
        elif move.move is Move.BRANCH:
            self._heads[move.ref] = self._head
            self._branch = move.ref
        elif move.move is Move.SWITCH:
            if move.ref not in self._heads and self._branch is not None and None in self._heads:
                self._heads[move.ref] = self._heads.pop(None)
            self._branch, self.switched_at = move.ref, fact.at
        elif move.move is Move.MERGE:
            self._files.merged_at = self._may_have_committed_at = fact.at
            parents = [one for one in (self._head, self._heads.get(move.ref or "")) if one]
            self._heads[self._branch] = Commit(fact, None, parents)
        elif move.move is Move.UNCOMMIT:
            self.worktree.settle()
            self._uncommit(fact, move)
        else:
            self.worktree.apply(fact, move)

    def revert(self, fact: Fact, revision: str) -> bool:
        """Undo the run's own last commit, if that is the one named. Return whether it was."""
        head = self._head
        if not (head and head.attempt and head.took and head.outcome is Outcome.DONE):
            return False
        if revision != "HEAD" and not any(name[:7] == revision[:7] for name in head.attempt.names):
            return False
        for history, (before, _) in head.took.items():
            self._files.undo(history, history.cut_to(before.surely), fact)
            self.worktree.note(history)
        return True

    def may_have_committed(self, fact: Fact) -> None:
        """Something that the log does not show may have committed any change."""
        self._may_have_committed_at = fact.at
        for history in self.worktree.reached_by("opaque", EVERYTHING):
            history.staged = history.staged.raised(len(history.standing), is_sure=False)
            history.committed = history.committed.raised(len(history.standing), is_sure=False)

    def show(self, listing: Listing) -> None:
        """Confirm a commit whose outcome was hidden, if a listing of git's history shows its title."""
        for commit in self.commits[-_MOST_UNSETTLED:] if listing.titles else ():
            if commit.outcome is Outcome.UNKNOWN and commit.title in listing.titles:
                self._confirm(commit)

    def status(self, fact: Fact, state: TreeState) -> None:
        self.worktree.settle()
        self._on_branch(state.branch)
        head = self._head
        if state.is_clean and head and head.outcome is Outcome.UNKNOWN and head.took and not self.worktree.has_stash:
            self._confirm(head)
        if state.is_level and head and head.outcome is Outcome.DONE:
            self._mark_pushed(head, Outcome.DONE, fact)
        root = self._files.root
        if state.is_clean and root and state.folder == root:
            for history in self.worktree.reached_by("clean", (root,)):
                self._on_clean(history, fact)

    @property
    def _head(self) -> Commit | None:
        return self._heads.get(self._branch)

    def _on_branch(self, name: str | None) -> None:
        """Git's output says which branch the run is on."""
        if name and name != self._branch:
            if self._branch is None:
                self._heads[name] = self._heads.pop(None, None)
            self._branch = name

    def _take(self, commit: Commit, details: GitDetails, attempt: Attempt) -> None:
        is_sure = attempt.outcome is Outcome.DONE
        self.worktree.settle()
        self._may_have_committed_at = commit.fact.at
        taken: dict[History, Held] = {}
        if details.paths:
            # A commit that may have failed stages nothing for sure, but takes these files if it worked.
            for history in self.worktree.reached_by(("commit", is_sure), details.paths):
                is_taken = True if attempt.git is None else is_tracked(history, details.paths)
                if is_taken is not False:
                    taken[history] = history.staged.raised(len(history.standing), is_sure=bool(is_taken))
        if not details.is_partial:
            for history in self.worktree.reached_by(("index", is_sure), EVERYTHING):
                if history not in taken and history.staged != history.committed:
                    taken[history] = history.staged
        for history, held in taken.items():
            before = commit.took.get(history, (history.committed,))[0]
            commit.took[history] = before, held
            self._hold(history, held, is_sure=is_sure)
        if details.file_count > len(taken):  # Git took more than is known to have been staged, so a hook added files.
            self.may_have_committed(commit.fact)

    def _hold(self, history: History, held: Held, *, is_sure: bool) -> None:
        held, before = held.capped(len(history.standing)), (history.committed, history.staged)
        history.committed = history.committed.raised(held.possibly, is_sure=False).raised(held.surely, is_sure=is_sure)
        history.staged = history.staged.raised(held.possibly, is_sure=False).raised(held.surely, is_sure=is_sure)
        if (history.committed, history.staged) != before:
            self.worktree.note(history)

    def _confirm(self, commit: Commit) -> None:
        if commit.attempt and not commit.undone_by:
            commit.outcome = Outcome.DONE
            for history, (_, held) in commit.took.items():
                self._hold(history, held, is_sure=True)

    def _mark_pushed(self, head: Commit | None, outcome: Outcome, fact: Fact) -> None:
        waiting = [head] if head else []
        while waiting:
            commit = waiting.pop()
            if commit.pushed not in (Outcome.DONE, outcome):
                commit.pushed, commit.pushed_by = outcome, fact
                waiting += commit.parents

    def _uncommit(self, fact: Fact, move: TreeMove) -> None:
        """Undo commits. `HEAD~2` says how many, but any other revision may be older than all of the run's commits."""
        steps = _steps_back(move.ref or "")
        is_sure = move.outcome is Outcome.DONE and steps is not None
        is_sure = is_sure and list(self._heads.values()).count(self._head) <= 1  # Another branch keeps the commits.
        commit, new_head = self._head, self._head
        while commit and not (is_sure and steps == 0) and not _is_target(commit, move.ref or ""):
            is_sure = is_sure and commit.outcome is Outcome.DONE
            self.merge_undone_by = self.merge_undone_by if commit.attempt else fact
            for history, (before, _) in commit.took.items():
                lowered = history.committed.capped(before.possibly) if is_sure else history.committed
                history.committed = lowered._replace(surely=min(lowered.surely, before.surely))
                self.worktree.note(history)
            commit.outcome, commit.undone_by = (Outcome.FAILED, fact) if is_sure else (Outcome.UNKNOWN, fact)
            commit = commit.parents[0] if commit.parents else None
            new_head, steps = commit if is_sure else new_head, (steps or 0) - 1
        self._heads[self._branch] = new_head

    def _on_clean(self, history: History, fact: Fact) -> None:
        """Git lists no change of this file, so a commit holds it, or git ignores it, or it never changed."""
        name = self._files.shown(history)
        if self._may_have_committed_at >= history.last.at:
            self._hold(history, Held(len(history.standing), len(history.standing)), is_sure=True)
        elif not (history.may_be_new or history.is_remote or history.worktree or "/." in f"/{name}"):
            history.shown_unchanged = fact
            if not paths.is_absolute(name) and all(write_of(write).blind for write in history.standing):
                history.unsure += history.cut_to(0)
                self.worktree.note(history)


def _steps_back(revision: str) -> int | None:
    """How many commits a revision such as `HEAD~2` or `HEAD^` goes back."""
    rest = revision.removeprefix("HEAD").removeprefix("@")
    if rest == revision or len(rest) > 9:
        return None
    if not rest.strip("^~"):
        return len(rest)
    return int(rest[1:]) if rest[0] == "~" and rest[1:].isdecimal() else None


def _is_target(commit: Commit, revision: str) -> bool:
    if revision.startswith(("origin/", "@{u")):
        return commit.pushed is Outcome.DONE
    return commit.attempt is not None and any(name[:7] == revision[:7] for name in commit.attempt.names)
