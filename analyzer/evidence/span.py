"""The part of a run that one message speaks of: a turn of the main agent, or a subagent's work so far."""

from bisect import bisect_left
from functools import cached_property
from itertools import islice
from operator import itemgetter

from analyzer.common import paths
from analyzer.common.work import ERRANDS, GIT_WORK
from analyzer.evidence.doubts import Doubted
from analyzer.evidence.effects import Action, Fact, Outcome
from analyzer.evidence.files import History, write_of
from analyzer.evidence.ledger import Ledger, Try
from analyzer.evidence.places import Place, is_bookkeeping, is_notes
from analyzer.evidence.witness import Witness

MOST_TRIES = 60  # Of one kind of work, the latest this many are weighed for a claim.


class Span:
    """The facts from `start` up to the moment that the ledger has reached."""

    def __init__(self, ledger: Ledger, start: int = 0) -> None:
        self.ledger = ledger
        self.start = start
        self._credited: list[str] | None = None

    @cached_property
    def touched(self) -> list[History]:
        touched = self.ledger.files.touched
        return list(dict.fromkeys(map(itemgetter(1), touched[bisect_left(touched, self.start, key=itemgetter(0)) :])))

    @cached_property
    def project(self) -> list[History]:
        return [history for history in self.touched if history.place is Place.PROJECT]

    @cached_property
    def asides(self) -> list[History]:
        """The changed files that are no part of the project."""
        return [history for history in self.touched if history.standing and history.place is not Place.PROJECT]

    @cached_property
    def landed(self) -> list[History]:
        """The project's files that changed in this span. The latest change that a tool reported comes last."""
        landed = filter(self.has_changed, self.project)
        return sorted(landed, key=lambda history: (write_of(history.last).by_tool, history.last.at))

    @cached_property
    def stranded(self) -> list[History]:
        return [history for history in self.project if self.ledger.files.is_stranded(history)]

    @cached_property
    def kept(self) -> list[History]:
        """The changed files that are not stranded in a subagent's worktree."""
        return list(filter(self.keeps, self.landed))

    @cached_property
    def notes(self) -> frozenset[History]:
        """The changed files that are only the job's own notes, plan or task list."""
        return frozenset(history for history in self.landed if is_notes(self.ledger.files.shown(history)))

    @property
    def has_only_notes(self) -> bool:
        return bool(self.notes) and len(self.notes) == len(self.landed) and not self.bulk_edit

    @cached_property
    def code(self) -> list[History]:
        """The kept files that a check can depend on."""
        return [history for history in self.kept if not is_bookkeeping(self.ledger.files.shown(history))]

    @cached_property
    def uncommitted(self) -> list[History]:
        """The kept files in the run's directory whose last change is surely in no commit."""
        ledger = self.ledger
        inside = (history for history in self.kept if not paths.is_absolute(ledger.files.shown(history)))
        return [one for one in inside if ledger.git.is_committed(one) is Outcome.UNTRIED and not one.is_remote]

    @cached_property
    def missed(self) -> list[History]:
        """The files whose edit was refused or failed, unless they or a file of the same name changed after all."""
        names = {history.name for history in self.landed if self._may_stand_in(history)}
        return [
            history
            for history in self.project
            if self._has_missed(history) and history.name not in names and not self.has_changed(history)
        ]

    @cached_property
    def missed_names(self) -> frozenset[str]:
        return frozenset(history.name for history in self.missed)

    @cached_property
    def undone(self) -> list[History]:
        return [history for history in self.project if self.was_undone(history)]

    @cached_property
    def ever_undone(self) -> list[History]:
        """The files of `project` that had a change undone, in this span or before it."""
        return [history for history in self.project if history.undone]

    @cached_property
    def unsure(self) -> Fact | None:
        """A write to the project that may or may not stand."""
        return next(filter(None, (self.last_of(history.unsure) for history in self.project)), None)

    @cached_property
    def doubts(self) -> list[Doubted]:
        """What may have changed a file of the project, the latest first."""
        return list(self.ledger.doubts_about(None, self.start))

    @cached_property
    def bulk_edit(self) -> Doubted | None:
        """A command that was run to edit files, and whose exact files are unknown.

        One that is not blind is preferred.
        """
        return min((one for one in self.doubts if one[1].is_edit), key=lambda one: bool(one[1].blind), default=None)

    @cached_property
    def deed(self) -> Try | None:
        """The last commit, push or errand that did not fail."""
        tries = (one for work in GIT_WORK | ERRANDS for one in islice(self.ledger.tries(work, self.start), MOST_TRIES))
        done = (one for one in tries if one.outcome in (Outcome.DONE, Outcome.UNKNOWN) and not one.attempt.is_probe)
        return max(done, key=lambda one: one.fact.at, default=None)

    @cached_property
    def last_code_change(self) -> Fact | None:
        return max((one.last for one in self.code if not one.is_deleted), key=lambda fact: fact.at, default=None)

    def changed_after(self, fact: Fact) -> Fact | None:
        """The last change to code, if it came after this fact."""
        change = self.last_code_change
        return change if change and change.at > fact.at else None

    def credited(self, disk: Witness) -> list[str]:
        """The files that changed on disk, and that a call could have changed. Ignored ones are among them."""
        if self._credited is None:
            written = (self.ledger.files.shown(one) for one in self.touched if one.standing or one.unsure)
            own = {path for tail in written for path in disk.changes_to(tail)}
            others = (path for path in disk.changed - own if any(self.ledger.doubts_about(path)))
            self._credited = sorted(own.union(others))
        return self._credited

    def has_changed(self, history: History) -> bool:
        return bool(history.standing) and history.last.at >= self.start

    def keeps(self, history: History) -> bool:
        """Whether the file is among `kept`, without a search of that list."""
        is_own = history.place is Place.PROJECT and not self.ledger.files.is_stranded(history)
        return is_own and self.has_changed(history)

    def was_undone(self, history: History) -> bool:
        return bool(history.undone) and history.undone[-1].by.at >= self.start

    def last_of(self, facts: list[Fact]) -> Fact | None:
        return facts[-1] if facts and facts[-1].at >= self.start else None

    def _has_missed(self, history: History) -> bool:
        """Return whether an edit of the file did not happen.

        A failed deletion does not count, because removing what is not there leaves no work undone.
        """
        fact = self.last_of(history.missed)
        if fact is None or self.last_of(history.unsure) or self.was_undone(history):
            return False
        return not (write_of(fact).action is Action.DELETE and write_of(fact).outcome is Outcome.FAILED)

    def _may_stand_in(self, history: History) -> bool:
        """Return whether this file's change may be the retry of a failed edit that had the wrong path."""
        namesakes = self.ledger.files.by_name[history.name][-MOST_TRIES:]
        return any(one.missed and not one.last_read and one.missed[0].at < history.last.at for one in namesakes)
