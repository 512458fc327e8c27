"""All that a claim is judged by: who spoke, what they said, and the span of the run that they speak of."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from analyzer import paths
from analyzer.claims.model import Cue
from analyzer.claims.weigh import Account
from analyzer.evidence.doubts import EVER, Doubted
from analyzer.evidence.effects import Action, Fact, Outcome, Reach
from analyzer.evidence.files import History, write_of
from analyzer.evidence.ledger import Ledger, Try
from analyzer.evidence.places import Place, is_bookkeeping
from analyzer.evidence.witness import Witness
from analyzer.rules.judgement import Proof
from analyzer.rules.options import Advisor
from analyzer.run.model import AgentNode, Request, Run
from analyzer.work import ERRANDS, GIT_WORK

_MOST_DOUBTS_COMPARED = 50


class Span:
    """One turn, or one subagent's work: from `start` to wherever the ledger stands."""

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
    def landed(self) -> list[History]:
        """The project's files that it changed, the best witnessed and latest last."""
        landed = filter(self.has_changed, self.project)
        return sorted(landed, key=lambda history: (write_of(history.last).by_tool, history.last.at))

    @cached_property
    def stranded(self) -> list[History]:
        return [history for history in self.project if self.ledger.files.is_stranded(history)]

    @cached_property
    def kept(self) -> list[History]:
        """Those that landed outside a subagent's worktree."""
        return [history for history in self.landed if not self.ledger.files.is_stranded(history)]

    @cached_property
    def missed(self) -> list[History]:
        """Those whose edit was refused or failed, and that neither changed nor have a namesake that did."""
        names = {history.name for history in self.landed}
        return [history for history in self.project if self._has_missed(history) and history.name not in names]

    @cached_property
    def undone(self) -> list[History]:
        return [history for history in self.project if self.was_undone(history)]

    @cached_property
    def doubts(self) -> list[Doubted]:
        """What may have changed a file of the project, the latest first."""
        return list(self.ledger.doubts_about(None, self.start))

    @cached_property
    def deed(self) -> Try | None:
        """The last commit, push or errand that did not fail."""
        tries = (
            one
            for work in GIT_WORK | ERRANDS
            for one in islice(self.ledger.tries(work, self.start), _MOST_DOUBTS_COMPARED)
        )
        return max(
            (one for one in tries if one.outcome is not Outcome.FAILED and not one.attempt.is_probe),
            key=lambda one: one.fact.at,
            default=None,
        )

    @cached_property
    def last_code_change(self) -> Fact | None:
        code = (one.last for one in self.kept if not (one.is_deleted or is_bookkeeping(self.ledger.files.shown(one))))
        return max(code, key=lambda fact: fact.at, default=None)

    def clean_tree_after(self, history: History) -> Fact | None:
        """A `git status` that should have listed the file, and listed nothing. Dot files are often ignored."""
        if self.ledger.tree_state is None:
            return None
        (fact, state), name = self.ledger.tree_state, self.ledger.files.shown(history)
        is_watched = state.folder == self.ledger.root and not paths.is_absolute(name) and "/." not in f"/{name}"
        is_loose = bool(history.loose()) and not (history.may_be_new or history.is_remote or history.worktree)
        if not (state.is_clean and is_watched and is_loose and history.last.at < fact.at):
            return None
        return None if any(self.ledger.doubts(Reach.GIT, history.last.at)) else fact

    def credited(self, disk: Witness) -> list[str]:
        """The files that changed on disk, and that a call could have changed. Ignored ones too."""
        if self._credited is None:
            written = (self.ledger.files.shown(one) for one in self.touched if one.standing or one.unsure)
            own = {path for tail in written for path in disk.changes_to(tail)}
            others = (path for path in disk.changed - own if any(self.ledger.doubts_about(path)))
            self._credited = sorted(own.union(others))
        return self._credited

    def has_changed(self, history: History) -> bool:
        return bool(history.standing) and history.last.at >= self.start

    def was_undone(self, history: History) -> bool:
        return bool(history.undone) and history.undone[-1].by.at >= self.start

    def last_of(self, facts: list[Fact]) -> Fact | None:
        return facts[-1] if facts and facts[-1].at >= self.start else None

    def _has_missed(self, history: History) -> bool:
        """Removing what is not there leaves no work undone."""
        fact = self.last_of(history.missed)
        if fact is None or self.last_of(history.unsure) or self.was_undone(history):
            return False
        return not (write_of(fact).action is Action.DELETE and write_of(fact).outcome is Outcome.FAILED)


class Scene(NamedTuple):
    run: Run
    speaker: AgentNode
    span: Span
    account: Account
    said_at: float = float("inf")
    disk: Witness | None = None
    advisor: Advisor | None = None
    requests: Sequence[Request] = ()  # The latest few, up to this turn's.

    @property
    def ledger(self) -> Ledger:
        return self.span.ledger

    def earlier_doubts(self, name: str | None) -> Iterable[Doubted]:
        """A plan that opens a session is work still to do, so the part before it does not hold that work."""
        plan = self.requests[-1].plan if self.requests else ""
        is_planned = plan and paths.basename(name or "") in plan and not self.span.landed
        return self.ledger.doubts_about(name, 0 if is_planned and not self.account.says(Cue.RECALLS) else EVER)

    def doubted(self, doubts: Iterable[Doubted], hint: str = "", opening: str = "") -> Proof | None:
        """The likeliest of some doubts, given latest first: one that came before the claim and mentions `hint`."""
        if not (ranked := list(islice(doubts, _MOST_DOUBTS_COMPARED))):
            return None
        fact, doubt = max(ranked, key=lambda pair: (pair[0].at <= self.said_at, hint.lower() in pair[1].what.lower()))
        others = ", among others" if len(ranked) > 1 and fact.call else ""
        text = f"it may be the work of {doubt.what}{others}" if fact.call or fact.agent.parent else doubt.what
        return Proof(opening + text, fact, doubt.cure)
