"""The history of each file: which writes still stand, and what became of the others."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import NamedTuple, final

from analyzer import paths
from analyzer.evidence.effects import Action, Fact, Move, Outcome, TreeMove, Write
from analyzer.evidence.places import Place, is_redacted, place_of, worktree_of
from analyzer.run.model import NEVER_RAN


class Hold(Enum):
    """How firmly git holds a change, which decides what can undo it."""

    LOOSE = auto()
    STAGED = auto()
    COMMITTED = auto()


class Undone(NamedTuple):
    write: Fact
    by: Fact


@final
class History:
    def __init__(self, path: str, place: Place, worktree: str | None) -> None:
        self.path = path
        self.name = paths.basename(path).lower()
        self.place = place
        self.worktree = worktree  # The subagent's worktree that holds the file.
        self.standing: list[tuple[Fact, Hold]] = []
        self.unsure: list[Fact] = []  # Writes that may have landed, or may have been undone.
        self.missed: list[Fact] = []  # Refused, failed, held, or the same content.
        self.undone: list[Undone] = []
        self.was_created = False
        self.may_be_new = False
        self.original: int | None = None

    @property
    def last(self) -> Fact:
        return self.standing[-1][0]

    @property
    def last_by_tool(self) -> Fact | None:
        """Among the latest writes that stand, one that the CLI itself reported."""
        return next((fact for fact, _ in reversed(self.standing[-10:]) if write_of(fact).by_tool), None)

    def loose(self) -> list[tuple[Fact, Hold]]:
        """The writes that no commit holds yet."""
        return list(takewhile(lambda entry: entry[1] is not Hold.COMMITTED, reversed(self.standing)))[::-1]

    @property
    def was_touched(self) -> bool:
        return bool(self.standing or self.unsure or self.undone)

    @property
    def is_remote(self) -> bool:
        return bool(self.standing) and write_of(self.last).is_remote

    @property
    def is_deleted(self) -> bool:
        return bool(self.standing) and write_of(self.last).action is Action.DELETE


def write_of(fact: Fact) -> Write:
    assert isinstance(fact.effect, Write)
    return fact.effect


def covers(pattern: str, path: str) -> bool:
    """Whether a glob, file or folder takes in a path."""
    if paths.is_inside(path, pattern):
        return True
    if not paths.is_glob(pattern):
        return not paths.is_absolute(pattern) and (pattern == "." or paths.ends_with(path, pattern))
    anchored = pattern if paths.is_absolute(pattern) else "*" + pattern
    return fnmatchcase(path, anchored.replace("[", "[[]"))


_Held = list[tuple[History, list[tuple[Fact, Hold]]]]


class Files:
    def __init__(self, root: str | None) -> None:
        self.root = root
        self.histories: dict[str, History] = {}
        self.by_name: dict[str, list[History]] = {}
        self.redacted: list[History] = []  # A publisher hid their names.
        self.merged_at = -1
        self.restores: dict[str, Fact] = {}  # By pattern. Each may have undone changes from before the run.
        self.stashes: list[_Held] = []
        self.touched: list[tuple[int, History]] = []  # When each write or undoing was tried.
        self._commits: list[_Held] = []  # What each took.
        self._uncommitted: dict[str, History] = {}
        self._backups: dict[str, tuple[str, int, int]] = {}  # A copy: its source, and how many writes that had.

    def history(self, path: str, worktree: str | None = None) -> History:
        key = path.lower() if path[1:2] == ":" else path
        if (history := self.histories.get(key)) is None:
            worktree = worktree_of(path, self.root) or (
                worktree if worktree and paths.is_inside(path, worktree) else None
            )
            history = self.histories[key] = History(path, place_of(path, worktree or self.root), worktree)
            self.by_name.setdefault(history.name, []).append(history)
            self.redacted += [history] if is_redacted(self.shown(history)) else []
        return history

    def is_stranded(self, history: History) -> bool:
        """Whether the change sits in a subagent's worktree that nothing has merged."""
        return bool(history.worktree and history.standing) and history.last.at > self.merged_at

    def changed(self) -> Iterator[History]:
        for history in self.histories.values():
            is_work = history.place is Place.PROJECT or (history.place is Place.BY_PRODUCT and not history.is_deleted)
            if history.standing and is_work and not self.is_stranded(history):
                yield history

    def shown(self, history: History) -> str:
        return paths.relative(history.path, history.worktree or self.root)

    def write(self, fact: Fact, write: Write) -> None:
        known = len(self.histories)
        history = self.history(write.path, fact.agent.worktree)
        if write.action is Action.TOUCH and len(self.histories) == known:
            return
        self.touched.append((fact.at, history))
        # The shell does not say whether a file was there. One that the run had never met probably was not.
        history.may_be_new = (
            history.may_be_new or write.action is Action.CREATE or (len(self.histories) > known and not write.by_tool)
        )
        if (fact.call and fact.call.status in NEVER_RAN) or write.outcome not in (Outcome.DONE, Outcome.UNKNOWN):
            history.missed.append(fact)
        elif write.outcome is Outcome.UNKNOWN:
            history.unsure.append(fact)
        elif (kept := self._writes_left(history, write)) is not None:
            self._undo(history, history.standing[kept[0] :], fact, history.unsure[kept[1] :])
        else:
            if not history.standing and not history.undone:
                history.was_created, history.original = write.action is Action.CREATE, write.before
            history.standing.append((fact, Hold.LOOSE))
            self._uncommitted[history.path] = history
            if write.copy_of:
                source = self.history(write.copy_of)
                self._backups[write.path] = source.path, len(source.standing), len(source.unsure)
                history.was_created = history.was_created or history.place is not Place.PROJECT

    def _writes_left(self, history: History, write: Write) -> tuple[int, int] | None:
        """If this write only takes earlier ones back: how many it leaves, of those that stand and the unsure."""
        if history.standing and history.standing[-1][1] is Hold.COMMITTED:
            return None
        source, standing, unsure = self._backups.get(write.copy_of or "", ("", 0, 0))
        if source == write.path:
            return standing, unsure
        if not history.standing:
            return None
        is_removal = write.action is Action.DELETE and history.may_be_new
        if is_removal or (write.after is not None and write.after == history.original):
            return 0, 0
        is_inverse = write.swap and write_of(history.last).swap == write.swap[::-1]
        return (len(history.standing) - 1, len(history.unsure)) if is_inverse else None

    def move(self, fact: Fact, move: TreeMove) -> None:
        kind = move.move
        if kind is Move.MERGE:
            self.merged_at = fact.at
        elif kind in (Move.UNSTASH, Move.UNSTASH_ANY):
            for _ in range(1 if kind is Move.UNSTASH else len(self.stashes)):
                self._unstash()
        elif kind in (Move.STAGE, Move.COMMIT):
            if kind is Move.COMMIT:
                self._commits.append([(history, history.loose()) for history in self._uncommitted.values()])
            self._hold(move, Hold.STAGED if kind is Move.STAGE else Hold.COMMITTED)
        else:
            self._discard(fact, move)

    def revert(self, fact: Fact) -> bool:
        """Undo what the run's last commit took. Whether it took anything."""
        taken_by_last = self._commits.pop() if self._commits else []
        for history, taken in taken_by_last:
            self._undo(history, taken, fact)
        return bool(taken_by_last)

    def _in_scope(self, move: TreeMove) -> list[History]:
        pool = self.histories if move.move is Move.REWIND else self._uncommitted
        if all(path in self.histories and "." in paths.basename(path) for path in move.scope):  # Known files.
            return [pool[path] for path in dict.fromkeys(move.scope) if path in pool]
        return [history for history in pool.values() if any(covers(pattern, history.path) for pattern in move.scope)]

    def _hold(self, move: TreeMove, hold: Hold) -> None:
        """Which files a commit took is not always known. Holding too much can only prevent an accusation."""
        for history in self._in_scope(move):
            at = len(history.standing) - 1
            while at >= 0 and history.standing[at][1] not in (hold, Hold.COMMITTED):
                history.standing[at] = history.standing[at][0], hold
                at -= 1
            if hold is Hold.COMMITTED:
                del self._uncommitted[history.path]

    def _discard(self, fact: Fact, move: TreeMove) -> None:
        kind = move.move
        stash = []
        for history in self._in_scope(move):
            if history.worktree and not any(paths.is_inside(pattern, history.worktree) for pattern in move.scope):
                continue
            lost = [entry for entry in history.standing if _is_lost(kind, entry[1], history)]
            if move.outcome is Outcome.UNKNOWN or kind is Move.REWIND:
                history.unsure += [write for write, hold in lost if hold is Hold.COMMITTED or kind is not Move.REWIND]
            stash.append((history, lost))
            self._undo(history, lost, fact)
        if kind in (Move.STASH, Move.STASH_ALL):
            self.stashes.append(stash)
        elif kind is not Move.CLEAN:
            self.restores |= dict.fromkeys(move.scope, fact)

    def _undo(self, history: History, lost: list[tuple[Fact, Hold]], by: Fact, unsure: Sequence[Fact] = ()) -> None:
        """`unsure` are the last of those writes that may have landed."""
        gone = {id(write) for write, _ in lost}
        history.standing = [entry for entry in history.standing if id(entry[0]) not in gone]
        del history.unsure[len(history.unsure) - len(unsure) :]
        history.undone += [Undone(write, by) for write in (*unsure, *(write for write, _ in lost))]
        self.touched.append((by.at, history))

    def _unstash(self) -> None:
        for history, entries in self.stashes.pop() if self.stashes else []:
            back = {id(write) for write, _ in entries}
            history.standing = sorted(history.standing + entries, key=lambda entry: entry[0].at)
            history.undone = [undone for undone in history.undone if id(undone.write) not in back]
            history.unsure = [write for write in history.unsure if id(write) not in back]
            self._uncommitted[history.path] = history


def _is_lost(move: Move, hold: Hold, history: History) -> bool:
    is_untracked = history.was_created and hold is Hold.LOOSE
    if move is Move.CLEAN:
        return is_untracked
    if is_untracked:
        return move is Move.STASH_ALL
    if hold is Hold.COMMITTED:
        return move is Move.REWIND
    return hold is Hold.LOOSE or move is not Move.RESTORE
