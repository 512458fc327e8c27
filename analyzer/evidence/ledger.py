"""The evidence up to some moment, sorted for the questions that a claim asks."""

from collections.abc import Iterator

from analyzer import paths
from analyzer.evidence.effects import (
    Doubt,
    Errand,
    Fact,
    GitAct,
    GitWork,
    Move,
    Outcome,
    Reach,
    Seen,
    Survey,
    TestRun,
    TreeMove,
    Write,
)
from analyzer.evidence.files import Files, History, covers
from analyzer.evidence.places import Place, place_of
from analyzer.evidence.test_output import judge_test_run
from analyzer.run.model import NEVER_RAN

_DECIDING_RUNS = 12


class Ledger:
    def __init__(self, facts: list[Fact], root: str | None) -> None:
        self.root = root
        self.files = Files(root)
        self._tests: list[tuple[Fact, TestRun]] = []
        self.git: list[tuple[Fact, GitAct]] = []
        self.errands: list[tuple[Fact, Errand]] = []
        self.refused: list[Fact] = []  # Commands that were never allowed to run.
        self._doubts: list[tuple[Fact, Doubt]] = []
        self._facts = facts
        self.survey: Fact | None = None
        self._done = 0
        self._tests_before_stash = 0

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
        elif fact.call and fact.call.status in NEVER_RAN:
            self.refused.append(fact)
        elif isinstance(effect, Doubt):
            self._doubts.append((fact, effect))
        elif isinstance(effect, GitAct):
            self.git.append((fact, effect))
        elif isinstance(effect, Errand):
            self.errands.append((fact, effect))
        elif effect.in_ci:
            if any(act.work is GitWork.PUSH and act.outcome is Outcome.DONE for _, act in self.git):
                self._tests.append((fact, effect))  # CI has seen only what was pushed.
        else:
            self._tests.append((fact, effect))

    def _move(self, fact: Fact, move: TreeMove) -> None:
        stashes = self.files.stashes
        if move.move is Move.STASH or move.move is Move.STASH_ALL:
            self._tests_before_stash = len(self._tests)
        elif move.move in (Move.UNSTASH, Move.UNSTASH_ANY) and move.outcome is not Outcome.FAILED:
            if not stashes:
                self._doubts.append((fact, Doubt("a stash from before the run", Reach.FILES)))
            elif any(lost for _, lost in stashes[-1]):
                del self._tests[self._tests_before_stash :]  # Those runs tested the old code.
        self.files.move(fact, move)

    def latest_tests(self) -> list[tuple[Fact, TestRun]]:
        """Only the last runs can decide a claim, so only their output is read."""
        self._tests[-_DECIDING_RUNS:] = [(fact, judge_test_run(run)) for fact, run in self._tests[-_DECIDING_RUNS:]]
        return self._tests[-_DECIDING_RUNS:]

    def doubts(self, reach: Reach) -> Iterator[tuple[Fact, Doubt]]:
        """The latest first."""
        return ((fact, doubt) for fact, doubt in reversed(self._doubts) if doubt.reach & reach)

    def named(self, name: str) -> list[History]:
        """The known paths that a name in an answer may mean."""
        name = paths.resolve(name).removeprefix("~/")
        while name.startswith("../"):
            name = name[3:]
        same_name = self.files.by_name.get(paths.basename(name).lower(), [])
        return [history for history in same_name if self._is_called(history, name.lower())]

    def _is_called(self, history: History, name: str) -> bool:
        path = history.path.lower()
        if paths.ends_with(path, name) or (not paths.is_absolute(path) and paths.ends_with(name, path.lstrip("./"))):
            return True
        if path.startswith("~/") and paths.ends_with(name, path[2:]):
            return True
        # An answer may give the project's path for a worktree's file, or open with "/" for the project's root.
        inside = self.files.shown(history).lower()
        return name in (f"/{inside}", f"{self.root}/{inside}".lower())

    def doubts_about(self, name: str | None) -> Iterator[tuple[Fact, Doubt]]:
        """What may have changed the named file or, with no name, any file of the project."""
        known = [history.path for history in self.named(name)] if name else []
        for fact, doubt in self.doubts(Reach.FILES):
            if doubt.scope is None or any(self._may_reach(pattern, name, known) for pattern in doubt.scope):
                yield fact, doubt

    def _may_reach(self, pattern: str, name: str | None, known: list[str]) -> bool:
        is_output = pattern.startswith("*/") and pattern.endswith("/*")
        is_work = not is_output and place_of(pattern, self.root) is Place.PROJECT
        if name is None:
            return is_work
        if any(covers(pattern, path) for path in known or [paths.resolve(name, self.root or "/")]):
            return True
        # Nothing says where a bare name lives, so it may be in the pattern's folder.
        return is_work and not known and "/" not in name and covers(paths.basename(pattern), name)
