"""The evidence up to some moment, sorted for the questions that a claim asks."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from analyzer.evidence.doubts import EVER, Doubted, Doubts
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
from analyzer.evidence.files import Files, History
from analyzer.evidence.names import Names
from analyzer.run.model import NEVER_RAN
from analyzer.work import CHECKS, Work


class Try(NamedTuple):
    """An attempt, with its place in the log."""

    fact: Fact
    attempt: Attempt

    @property
    def command(self) -> str:
        return self.attempt.command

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
        self._doubts = Doubts(root)
        self._names = Names(self.files)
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
            self._doubts.add(fact, effect)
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
        return self._last.get((work, outcome))

    def refusal_of(self, work: Work, since: int) -> Fact | None:
        fact = self._refused.get(work)
        return fact if fact and fact.at >= since else None

    def doubts(self, reach: Reach, since: int = EVER) -> Iterator[Doubted]:
        """The latest first."""
        return self._doubts.reaching(reach, since)

    def named(self, name: str) -> list[History]:
        """The known paths that a name in an answer may mean."""
        return self._names.meant_by(name)

    def doubts_about(self, name: str | None, since: int = EVER) -> Iterator[Doubted]:
        """What may have changed the named file or, with no name, any file of the project. The latest first."""
        if name is None:
            return self._doubts.about_the_project(since)
        return self._doubts.about(name, [history.path for history in self.named(name)], since)


def _work_of(effect: Doubt | Folder) -> Work | None:
    """A command that could have changed any file may have been meant to."""
    return Work.CHANGE if isinstance(effect, Doubt) and effect.reach & Reach.FILES and effect.scope is None else None
