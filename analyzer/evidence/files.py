"""The history of each file: which writes still stand, and what became of the others."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple, final

from analyzer.common import paths
from analyzer.evidence.effects import Action, Fact, Outcome, Write
from analyzer.evidence.places import Place, is_redacted, place_of, worktree_of
from analyzer.run.model import NEVER_RAN, CallStatus


class Held(NamedTuple):
    """How many of a file's standing writes git holds. Git takes a whole file, so these are always the earliest."""

    surely: int = 0
    possibly: int = 0

    def raised(self, count: int, *, is_sure: bool) -> "Held":
        return Held(max(self.surely, count) if is_sure else self.surely, max(self.possibly, count))

    def capped(self, count: int) -> "Held":
        return Held(min(self.surely, count), min(self.possibly, count))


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
        self.standing: list[Fact] = []
        self.unsure: list[Fact] = []  # Writes that may have landed, or may have been undone.
        self.missed: list[Fact] = []  # Writes that were refused, failed, were held, or had the same content.
        self.undone: list[Undone] = []
        self.staged = Held()  # This includes the committed writes.
        self.committed = Held()
        self.times_stashed = 0
        self.was_created = False
        self.may_be_new = False
        self.original: int | None = None  # A hash of its content before the first write.
        self.last_read: Fact | None = None
        self.shown_unchanged: Fact | None = None  # A clean `git status` that should have listed it.

    @property
    def last(self) -> Fact:
        return self.standing[-1]

    @property
    def was_touched(self) -> bool:
        return bool(self.standing or self.unsure or self.undone)

    @property
    def is_remote(self) -> bool:
        return bool(self.standing) and write_of(self.last).is_remote

    @property
    def is_deleted(self) -> bool:
        return bool(self.standing) and write_of(self.last).action is Action.DELETE

    @property
    def was_read_after_failing(self) -> bool:
        """Whether the agent read the file after its last edit failed. A refused edit has not failed in this sense."""
        fact = self.missed[-1] if self.missed and not self.undone else None
        has_failed = fact and fact.call and fact.call.status is CallStatus.FAILED
        return bool(fact and has_failed and self.last_read and self.last_read.at > fact.at)

    def cut_to(self, count: int) -> list[Fact]:
        """Keep only the first `count` standing writes, and return the others."""
        lost = self.standing[count:]
        del self.standing[count:]
        self.staged, self.committed = self.staged.capped(count), self.committed.capped(count)
        return lost


def write_of(fact: Fact) -> Write:
    assert isinstance(fact.effect, Write)
    return fact.effect


def covers(pattern: str, path: str) -> bool:
    """Return whether a glob, a file or a folder includes a path."""
    if paths.is_inside(path, pattern):
        return True
    if not paths.is_glob(pattern):
        return not paths.is_absolute(pattern) and (pattern == "." or paths.ends_with(path, pattern))
    anchored = pattern if paths.is_absolute(pattern) else "*" + pattern
    return fnmatchcase(path, anchored.replace("[", "[[]"))


class Files:
    def __init__(self, root: str | None) -> None:
        self.root = root
        self.histories: dict[str, History] = {}
        self.by_name: dict[str, list[History]] = {}
        self.redacted: list[History] = []  # The files whose names were redacted in the log.
        self.merged_at = -1
        self.touched: list[tuple[int, History]] = []  # When each write or undoing was tried.
        # For each copy of a file: its source, and how many standing and unsure writes the source had.
        self._backups: dict[str, tuple[str, int, int]] = {}

    def history(self, path: str, worktree: str | None = None) -> History:
        key = path.lower() if path[1:2] == ":" else path
        if (history := self.histories.get(key)) is None:
            given = worktree if worktree and paths.is_inside(path, worktree) else None
            worktree = worktree_of(path, self.root) or given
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

    def write(self, fact: Fact, write: Write) -> History:
        known = len(self.histories)
        history = self.history(write.path, fact.agent.worktree)
        is_first_met = len(self.histories) > known
        if write.action is Action.TOUCH and not is_first_met:
            return history
        self.touched.append((fact.at, history))
        # The shell does not say whether a file was there. One that the run had never met may not have been.
        could_create = not (write.by_tool or write.blind or write.action is Action.DELETE)
        history.may_be_new |= write.action is Action.CREATE or (is_first_met and could_create)
        if (fact.call and fact.call.status in NEVER_RAN) or write.outcome not in (Outcome.DONE, Outcome.UNKNOWN):
            history.missed.append(fact)
        elif write.outcome is Outcome.UNKNOWN:
            history.unsure.append(fact)
        elif (kept := self._writes_left(history, write)) is not None:
            standing, unsure = kept
            self.undo(history, [*history.unsure[unsure:], *history.cut_to(standing)], fact)
            del history.unsure[unsure:]
        else:
            self._add(history, fact, write)
        return history

    def undo(self, history: History, lost: list[Fact], by: Fact) -> None:
        if lost:
            history.undone += [Undone(write, by) for write in lost]
            self.touched.append((by.at, history))

    def _add(self, history: History, fact: Fact, write: Write) -> None:
        if not history.standing and not history.undone:
            history.was_created, history.original = write.action is Action.CREATE, write.before
        history.standing.append(fact)
        history.shown_unchanged = None
        if write.copy_of:
            source = self.history(write.copy_of)
            self._backups[write.path] = source.path, len(source.standing), len(source.unsure)
            history.was_created = history.was_created or history.place is not Place.PROJECT

    def _writes_left(self, history: History, write: Write) -> tuple[int, int] | None:
        """If this write only undoes earlier ones, return how many standing and unsure writes it leaves."""
        if history.standing and history.committed.possibly == len(history.standing):
            return None
        source, standing, unsure = self._backups.get(write.copy_of or "", ("", 0, 0))
        if source == write.path:
            return standing, unsure
        if not history.standing:
            return None
        is_removal = write.action is Action.DELETE and history.may_be_new and not history.committed.possibly
        if is_removal or (write.after is not None and write.after == history.original):
            return 0, 0
        is_inverse = write.swap and write_of(history.last).swap == write.swap[::-1]
        return (len(history.standing) - 1, len(history.unsure)) if is_inverse else None
