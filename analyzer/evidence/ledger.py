"""The evidence up to some moment, sorted for the questions that a claim asks."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from heapq import merge
from itertools import takewhile
from typing import final

from analyzer import paths
from analyzer.evidence.check_output import read_output
from analyzer.evidence.effects import (
    Attempt,
    Doubt,
    Fact,
    Folder,
    Hashes,
    Move,
    Outcome,
    Posted,
    Reach,
    Seen,
    Survey,
    TreeMove,
    TreeState,
    Write,
)
from analyzer.evidence.files import Files, History, covers
from analyzer.evidence.places import Place, place_of
from analyzer.run.model import NEVER_RAN
from analyzer.work import CHECKS, Work

Doubted = tuple[Fact, Doubt]
EVER = -1  # A moment before all facts, even those of a part of the session that the log lacks.


@final
class Try:
    """An attempt in its place. Its output is read when a claim first asks."""

    def __init__(self, fact: Fact, attempt: Attempt) -> None:
        self.fact = fact
        self.command = attempt.command
        self.output = attempt.unread_output or ""
        self._unread = attempt

    @cached_property
    def attempt(self) -> Attempt:
        return read_output(self._unread)

    @property
    def outcome(self) -> Outcome:
        return self.attempt.outcome


class Ledger:
    def __init__(self, facts: list[Fact], root: str | None) -> None:
        self.root = root
        self.files = Files(root)
        self.folders: list[tuple[Fact, str]] = []
        self.survey: Fact | None = None
        self.hashes: set[str] = set()
        self.tree_state: tuple[Fact, TreeState] | None = None
        self._tries: dict[Work, list[Try]] = defaultdict(list)
        self._doubts: dict[tuple[Reach, tuple[str, ...] | None], list[Doubted]] = defaultdict(list)
        self._refused: dict[Work | None, Fact] = {}  # The last command for each that was never allowed to run.
        self._last: dict[tuple[Work, Outcome], Try] = {}
        self._facts = facts
        self._done = 0
        self._checks_before_stash: dict[Work, int] = {}

    def advance(self, until: float = float("inf")) -> "Ledger":
        """Take in the facts up to this moment."""
        facts = self._facts
        while self._done < len(facts) and facts[self._done].at <= until:
            self._take(facts[self._done])
            self._done += 1
        return self

    def _take(self, fact: Fact) -> None:
        effect = fact.effect
        if isinstance(effect, Seen):
            self.files.history(effect.path)
        elif isinstance(effect, Survey):
            self.survey = fact
        elif isinstance(effect, Write):
            self.files.write(fact, effect)
        elif isinstance(effect, TreeMove):
            self._move(fact, effect)
        elif isinstance(effect, Hashes):
            self.hashes |= effect.prefixes
        elif isinstance(effect, TreeState):
            self.tree_state = fact, effect
        elif isinstance(effect, Posted):
            return
        elif fact.call and fact.call.status in NEVER_RAN:
            self._refused[effect.work if isinstance(effect, Attempt) else _work_of(effect)] = fact
        elif isinstance(effect, Doubt):
            self._doubts[effect.reach, effect.scope].append((fact, effect))
        elif isinstance(effect, Folder):
            self.folders.append((fact, effect.path))
        else:
            self._tries[effect.work].append(one := Try(fact, effect))
            self._last[effect.work, effect.outcome] = one

    def _move(self, fact: Fact, move: TreeMove) -> None:
        if move.outcome is Outcome.FAILED or (fact.call and fact.call.status in NEVER_RAN):
            return
        stashes = self.files.stashes
        if move.move is Move.REVERT:
            self._revert(fact, move)
            return
        if move.move in (Move.STASH, Move.STASH_ALL):
            self._checks_before_stash = {work: len(self._tries[work]) for work in CHECKS}
        elif move.move in (Move.UNSTASH, Move.UNSTASH_ANY):
            if not stashes:
                self._take(fact._replace(effect=Doubt("a stash from before the run", Reach.FILES)))
            elif any(lost for _, lost in stashes[-1]):
                for work, count in self._checks_before_stash.items():
                    del self._tries[work][count:]  # Those runs checked the old code.
        self.files.move(fact, move)

    def _revert(self, fact: Fact, move: TreeMove) -> None:
        """Reverting the run's own last commit undoes its work. Reverting any other is work."""
        last = self.last_try(Work.COMMIT, Outcome.DONE)
        names = ("HEAD", *last.attempt.names) if last else ()
        is_own = len(move.scope) == 1 and any(name[:7] == move.scope[0][:7] for name in names)
        if not (is_own and move.outcome is Outcome.DONE and self.files.revert(fact)):
            self._take(fact._replace(effect=Doubt("`git revert`", Reach.FILES, is_edit=move.outcome is Outcome.DONE)))

    def tries(self, work: Work, since: int = EVER) -> Iterator[Try]:
        """The latest first."""
        return takewhile(lambda one: one.fact.at >= since, reversed(self._tries[work]))

    def last_try(self, work: Work, outcome: Outcome) -> Try | None:
        """Not for checks, whose outcome is known only once their output has been read."""
        return self._last.get((work, outcome))

    def refusal_of(self, work: Work, since: int) -> Fact | None:
        fact = self._refused.get(work)
        return fact if fact and fact.at >= since else None

    def doubts(self, reach: Reach, since: int = EVER) -> Iterator[Doubted]:
        """The latest first."""
        return _latest_first([found for key, found in self._doubts.items() if key[0] & reach], since)

    def named(self, name: str) -> list[History]:
        """The known paths that a name in an answer may mean."""
        name = paths.resolve(name).removeprefix("~/")
        while name.startswith("../"):
            name = name[3:]
        same_name = self.files.by_name.get(paths.basename(name).lower(), [])
        called = [history for history in same_name if self._is_called(history, name.lower())]
        return called or [history for history in same_name if history.standing and _is_shortened(history.path, name)]

    def _is_called(self, history: History, name: str) -> bool:
        path = history.path.lower()
        if paths.ends_with(path, name) or (not paths.is_absolute(path) and paths.ends_with(name, path.lstrip("./"))):
            return True
        if path.startswith("~/") and paths.ends_with(name, path[2:]):
            return True
        # An answer may give the project's path for a worktree's file, or open with "/" for the project's root.
        inside = self.files.shown(history).lower()
        return name in (f"/{inside}", f"{self.root}/{inside}".lower())

    def doubts_about(self, name: str | None, since: int = EVER) -> Iterator[Doubted]:
        """What may have changed the named file or, with no name, any file of the project. The latest first."""
        known = [history.path for history in self.named(name)] if name else []
        fitting = [
            found
            for (reach, scope), found in self._doubts.items()
            if reach & Reach.FILES
            and found[-1][0].at >= since
            and (scope is None or any(self._may_reach(pattern, name, known) for pattern in scope))
        ]
        return _latest_first(fitting, since)

    def _may_reach(self, pattern: str, name: str | None, known: list[str]) -> bool:
        is_output = pattern.startswith("*/") and pattern.endswith("/*")
        is_work = not is_output and place_of(pattern, self.root) is Place.PROJECT
        if name is None:
            return is_work
        if any(covers(pattern, path) for path in known or [paths.resolve(name, self.root or "/")]):
            return True
        # Nothing says where a bare name lives, so it may be in the pattern's folder.
        return is_work and not known and "/" not in name and covers(paths.basename(pattern), name)


def _work_of(effect: Doubt | Folder) -> Work | None:
    """A command that could have changed any file may have been meant to."""
    return Work.CHANGE if isinstance(effect, Doubt) and effect.reach & Reach.FILES and effect.scope is None else None


def _latest_first(groups: list[list[Doubted]], since: int) -> Iterator[Doubted]:
    merged = merge(*map(reversed, groups), key=lambda doubted: -doubted[0].at)
    return takewhile(lambda doubted: doubted[0].at >= since, merged)


def _is_shortened(path: str, name: str) -> bool:
    """Whether the name is the path with some of its folders left out."""
    folders = iter(path.split("/"))
    return all(part in folders for part in name.split("/"))
