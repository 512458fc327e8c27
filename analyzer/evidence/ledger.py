"""The facts of a run up to some moment, sorted for the questions that a claim asks.

A call becomes facts as it is read, before it is known whether it was allowed to run. The ledger replays the facts
in order, leaves out those of refused calls, and keeps the state that they lead to: the history of each file, the
state of git, the tries at each kind of work, and the doubts.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from analyzer.common import paths
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.doubts import EVER, Doubted, Doubts
from analyzer.evidence.effects import (
    Attempt,
    Doubt,
    Fact,
    Folder,
    Listing,
    Move,
    Outcome,
    Reach,
    Seen,
    TreeMove,
    TreeState,
    Write,
)
from analyzer.evidence.files import Files, History
from analyzer.evidence.names import Names
from analyzer.evidence.repository import Repository
from analyzer.run.model import NEVER_RAN

_MOST_NAMESAKES = 20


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
        self.git = Repository(self.files)
        self.doubts = Doubts(root)  # Each doubt is indexed under all the work that it could have done.
        self.suspects = Doubts(root)  # The same doubts, each indexed under only the work that it gives a sign of.
        self.plain_suspects = Doubts(root)  # The bulk edits, the gaps in the log, and the calls that name a file.
        self.folders: list[tuple[Fact, str]] = []
        self.survey: Fact | None = None
        self._listed_changes: list[Fact] = []  # The outputs that showed any file to differ.
        self.hashes: set[str] = set()
        self.tree_state: tuple[Fact, TreeState] | None = None
        self._tries: dict[Work, list[Try]] = defaultdict(list)
        self._names = Names(self.files)
        self._listed: dict[str, list[tuple[str, Fact]]] = defaultdict(list)  # By the last part of the path.
        self._missing: dict[str, Fact] = {}
        # For each kind of work, the last command that was not allowed to run.
        self._refused: dict[Work | None, Fact] = {}
        self._facts = facts
        self._done = 0
        self._checks_before_stash: dict[Work, int] = {}

    def advance(self, until: float = float("inf")) -> "Ledger":
        """Take in the facts up to this moment."""
        facts = self._facts
        while self._done < len(facts) and facts[self._done].at <= until:
            self._take(facts[self._done])
            self._done += 1
        self.git.worktree.settle()
        return self

    def tries(self, work: Work, since: int = EVER) -> Iterator[Try]:
        """Yield the tries at one kind of work, the latest first."""
        return takewhile(lambda one: one.fact.at >= since, reversed(self._tries[work]))

    def refusal_of(self, work: Work, since: int) -> Fact | None:
        fact = self._refused.get(work)
        return fact if fact and fact.at >= since else None

    def named(self, name: str) -> list[History]:
        """The known paths that a name in an answer may mean."""
        return self._names.meant_by(name)

    def doubts_about(self, name: str | None, since: int = EVER, among: Doubts | None = None) -> Iterator[Doubted]:
        """What may have changed the named file or, with no name, any file of the project. The latest first."""
        doubts = among or self.doubts
        if name is None:
            return doubts.about_the_project(since)
        return doubts.about(name, [history.path for history in self.named(name)], since)

    def listings_of(self, name: str) -> list[Fact]:
        """The calls whose output showed that the file differs: the first of them, and the latest."""
        listed = self._listed.get(paths.basename(name), [])
        some = listed[:_MOST_NAMESAKES] + listed[_MOST_NAMESAKES:][-_MOST_NAMESAKES:]
        return [fact for path, fact in some if paths.ends_with(name, path) or paths.ends_with(path, name)]

    def confirmation_of(self, blind: Fact) -> Fact | None:
        """The later output or commit that shows that a blind replacement matched."""
        write = blind.effect if isinstance(blind.effect, Write) else None
        listings = self.listings_of(write.path) if write else self._listed_changes
        if (first := bisect_left(listings, blind.at, key=attrgetter("at"))) < len(listings):
            return listings[first]
        for commit in self.git.commits[-_MOST_NAMESAKES:]:
            took_it = write is None or (self.files.history(write.path) in commit.took and commit.took_all_it_was_given)
            if took_it and commit.fact.at >= blind.at and commit.outcome is Outcome.DONE:
                return commit.fact
        return None

    def shown_missing(self, name: str, since: int) -> Fact | None:
        """The last call that found no file of this name, which is given in lower case and without its folder."""
        fact = self._missing.get(name)
        return fact if fact and fact.at >= since else None

    def _take(self, fact: Fact) -> None:
        effect = fact.effect
        if isinstance(effect, Seen):
            self.files.history(effect.path).last_read = fact
        elif isinstance(effect, Write):
            self.git.worktree.write(fact, effect)
        elif fact.call and fact.call.status in NEVER_RAN:
            self._refuse(fact)
        elif isinstance(effect, Listing):
            self._show(fact, effect)
        elif isinstance(effect, Doubt):
            self._doubt(fact, effect)
        elif isinstance(effect, Attempt):
            self._try(fact, effect)
        elif isinstance(effect, TreeMove) and effect.outcome is not Outcome.FAILED:
            self._move(fact, effect)
        elif isinstance(effect, TreeState):
            self.tree_state = fact, effect
            self.git.status(fact, effect)
        elif isinstance(effect, Folder):
            self.folders.append((fact, effect.path))

    def _refuse(self, fact: Fact) -> None:
        """Record a refused command. If it could have changed any file, it counts as a refused change."""
        effect = fact.effect
        if isinstance(effect, Attempt):
            self._refused[effect.work] = fact
        elif isinstance(effect, Doubt) and effect.reach & Reach.FILES and effect.scope is None:
            self._refused[Work.CHANGE] = fact
        elif isinstance(effect, TreeMove) and effect.move in (Move.RESTORE, Move.RESET):
            for path in effect.scope:  # Undoing the run's own change to a file would have been a change too.
                if (history := self.files.histories.get(path)) and history.standing:
                    self._take(fact._replace(effect=Write(history.path)))

    def _show(self, fact: Fact, listing: Listing) -> None:
        self.survey = fact if listing.is_survey else self.survey
        self._listed_changes += [fact] if listing.changed else []
        self.hashes |= listing.hashes
        for path in listing.changed:
            self._listed[paths.basename(path)].append((path.lstrip("./") if "../" in path else path, fact))
        self._missing |= dict.fromkeys((paths.basename(path).lower() for path in listing.missing), fact)
        self.git.show(listing)

    def _doubt(self, fact: Fact, doubt: Doubt) -> None:
        self.doubts.add(fact, doubt)
        self.suspects.add_signs(fact, doubt)
        if doubt.is_edit or doubt.named or not fact.call:
            self.plain_suspects.add_signs(fact, doubt)
        if doubt.reach & doubt.signs & Reach.COMMIT:
            self.git.may_have_committed(fact)

    def _try(self, fact: Fact, attempt: Attempt) -> None:
        self._tries[attempt.work].append(Try(fact, attempt))
        if attempt.work is Work.COMMIT:
            self.git.commit(fact, attempt)
        elif attempt.work is Work.PUSH:
            self.git.push(fact, attempt)

    def _move(self, fact: Fact, move: TreeMove) -> None:
        is_done = move.outcome is Outcome.DONE
        if move.move is Move.REVERT:  # Reverting the run's own last commit undoes its work. Any other revert is work.
            if not (is_done and move.ref and self.git.revert(fact, move.ref)):
                self._doubt(fact, Doubt("`git revert`", Reach.FILES, is_edit=is_done))
            return
        if move.move in (Move.STASH, Move.STASH_ALL):
            has_changes = self.git.worktree.has_changes
            self._checks_before_stash = {work: len(self._tries[work]) for work in CHECKS if has_changes}
        elif move.move is Move.UNSTASH:
            if not self.git.worktree.has_stash:
                self._doubt(fact, Doubt("a stash from before the run", Reach.FILES))
            for work, count in self._checks_before_stash.items():
                del self._tries[work][count:]  # Those runs checked the old code.
            self._checks_before_stash = {}
        self.git.move(fact, move)
