"""What git's commands do to the run's changes: stage them, stash them, throw them away or bring them back.

The log does not always say which files a command reached. So each file has a sure and a possible count of
its staged writes, and a write that may or may not have been thrown away becomes unsure.
"""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.common import paths
from analyzer.evidence.effects import Fact, Move, Outcome, TreeMove, Write
from analyzer.evidence.files import Files, History, covers

_MOST_STASHES = 20  # A file is followed through this many stashes. After that, its changes become unsure.


class _Shelved(NamedTuple):
    """One file's part of a stash."""

    history: History
    writes: list[Fact]


class Worktree:
    def __init__(self, files: Files) -> None:
        self.restores: dict[str, Fact] = {}  # By pattern. Each may have undone changes from before the run.
        self._files = files
        self._altered: list[History] = []  # A file is added whenever its state changes.
        self._visited: dict[object, int] = {}  # How much of that list each kind of command has seen.
        self._uncommitted: dict[History, None] = {}
        self._stashes: list[list[_Shelved]] = []
        self._waiting: tuple[Fact, TreeMove] | None = None

    @property
    def has_stash(self) -> bool:
        return bool(self._waiting or self._stashes)

    @property
    def has_changes(self) -> bool:
        return bool(self._uncommitted)

    def note(self, history: History) -> None:
        """The state of this file has changed."""
        self._altered.append(history)
        if len(history.standing) > history.committed.surely:
            self._uncommitted[history] = None
        else:
            self._uncommitted.pop(history, None)

    def reached_by(self, command: object, scope: tuple[str, ...]) -> Iterator[History]:
        """The uncommitted files in a scope, less those that the same command has already dealt with.

        Running a command twice does nothing more to an unaltered file. Skipping those keeps the time linear.
        """
        histories = self._files.histories
        if all(path in histories and "." in paths.basename(path) for path in scope):
            yield from [histories[path] for path in dict.fromkeys(scope) if histories[path] in self._uncommitted]
            return
        start = self._visited.get((command, scope), 0)
        pool = self._altered[start:] if len(self._altered) - start < len(self._uncommitted) else self._uncommitted
        for history in dict.fromkeys(pool):
            if history in self._uncommitted and any(covers(pattern, history.path) for pattern in scope):
                yield history
        self._visited[command, scope] = len(self._altered)

    def apply(self, fact: Fact, move: TreeMove) -> None:
        is_sure = move.outcome is Outcome.DONE
        if move.move is Move.UNSTASH and is_sure and self._waiting and not self._stashes:
            self._unstage(self._waiting[1].scope, is_sure=False)  # That is all that a stash and its pop do.
            self._waiting = None
            return
        self.settle()
        if move.move in (Move.STASH, Move.STASH_ALL):
            self._waiting = fact, move  # Most stashes are popped at once, so the files are moved only when needed.
        elif move.move is Move.UNSTASH:
            self._unstash(is_sure=is_sure)
        elif move.move is Move.STAGE:
            self.stage(move.scope, is_sure=is_sure)
        elif move.move is Move.STAGE_TRACKED:
            self.stage(move.scope, is_sure=is_sure, only_tracked=True)
        elif move.move is Move.UNSTAGE:
            self._unstage(move.scope, is_sure=is_sure)
        else:
            self._discard(fact, move)

    def write(self, fact: Fact, write: Write) -> None:
        self.settle()
        self.note(self._files.write(fact, write))

    def settle(self) -> None:
        """Carry out a stash that is still waiting."""
        if self._waiting:
            (fact, move), self._waiting = self._waiting, None
            self._stashes.append(self._discard(fact, move))

    def stage(self, scope: tuple[str, ...], *, is_sure: bool, only_tracked: bool = False) -> None:
        for history in self.reached_by(("stage", is_sure, only_tracked), scope):
            is_taken = is_tracked(history, scope) if only_tracked else True
            staged = history.staged.raised(len(history.standing), is_sure=is_sure and bool(is_taken))
            if is_taken is not False and staged != history.staged:
                history.staged = staged
                self.note(history)

    def _unstage(self, scope: tuple[str, ...], *, is_sure: bool) -> None:
        for history in self.reached_by(("unstage", is_sure), scope):
            staged = history.committed if is_sure else history.staged._replace(surely=history.committed.surely)
            if staged != history.staged:
                history.staged = staged
                self.note(history)

    def _discard(self, fact: Fact, move: TreeMove) -> list[_Shelved]:
        shelved = []
        for history in self.reached_by((move.move, move.outcome), move.scope):
            if history.worktree and not any(paths.is_inside(pattern, history.worktree) for pattern in move.scope):
                continue
            is_reached = _is_reached(move, history)
            if is_reached is False:
                continue
            kept = history.staged if move.move is Move.RESTORE else history.committed
            is_sure = is_reached and move.outcome is Outcome.DONE
            lost = history.cut_to(kept.surely)
            doubtful = lost[: kept.possibly - kept.surely] if is_sure else lost
            history.unsure += doubtful
            self._files.undo(history, lost, fact)
            shelved.append(_Shelved(history, lost))
            self.note(history)
        if move.move in (Move.RESTORE, Move.RESET):
            self.restores |= dict.fromkeys(move.scope, fact)
        return shelved

    def _unstash(self, *, is_sure: bool) -> None:
        entry = self._stashes.pop() if self._stashes else []
        if not (entry and is_sure):  # It is not known which entry came back, so any may have.
            for history, writes in [*entry, *(shelved for older in self._stashes for shelved in older)]:
                history.unsure += writes
            self._stashes = [[] for _ in self._stashes]
            return
        for history, writes in entry:
            history.times_stashed += 1
            if history.times_stashed > _MOST_STASHES:
                history.unsure += writes
                continue
            back = set(map(id, writes))
            history.standing += writes
            history.undone = [undone for undone in history.undone if id(undone.write) not in back]
            history.unsure = [write for write in history.unsure if id(write) not in back]
            history.staged = history.staged.raised(len(history.standing), is_sure=False)
            self.note(history)


def is_tracked(history: History, scope: tuple[str, ...]) -> bool | None:
    """Return whether git tracks a file, or None if the log cannot tell.

    A command that names an untracked file fails, so a named file is tracked.
    """
    if history.staged.surely or not history.may_be_new or history.path in scope:
        return True
    return False if history.was_created and not history.staged.possibly else None


def _is_reached(move: TreeMove, history: History) -> bool | None:
    """`git clean` reaches only untracked files, a stash with `-u` all files, and the rest only tracked ones."""
    if move.move is Move.STASH_ALL:
        return True
    if move.move is not Move.CLEAN:
        return is_tracked(history, move.scope)
    tracked = is_tracked(history, ())
    return None if tracked is None else not tracked
