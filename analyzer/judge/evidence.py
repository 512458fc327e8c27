"""The facts about one claim's object. Each kind of work answers the same few questions in its own way."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from analyzer.claims.message import Message
from analyzer.claims.model import Claim
from analyzer.common.work import Work
from analyzer.evidence.doubts import EVER, Doubted
from analyzer.evidence.effects import DISK_CURE, Attempt, Fact, Outcome, Reach
from analyzer.evidence.span import MOST_TRIES, Span
from analyzer.evidence.witness import Witness
from analyzer.judge.ruling import Proof
from analyzer.run.model import AgentNode, Request, Run, Statement

# For a type of agent: the cure that its definition offers for each cause.
Advisor = Callable[[str], Mapping[str, str]]


class Scene(NamedTuple):
    """Who said what, and the span of the run that they speak of."""

    run: Run
    speaker: AgentNode
    statement: Statement
    message: Message
    span: Span
    disk: Witness | None = None
    advisor: Advisor | None = None
    requests: Sequence[Request] = ()  # The latest few, up to this turn's.


class Evidence(ABC):
    reach: Reach  # What a doubt must reach to bear on this work.
    cure = DISK_CURE  # How to settle a doubt about it.

    def __init__(self, claim: Claim, scene: Scene) -> None:
        self.claim = claim
        self.scene = scene
        self.message = scene.message
        self.span = scene.span
        self.ledger = scene.span.ledger

    @cached_property
    def own(self) -> Proof | None:
        return self.this_turn()

    @abstractmethod
    def this_turn(self) -> Proof | None:
        """How the turn's own tries at this work ended: DONE, UNKNOWN or FAILED. None if it made none."""

    @abstractmethod
    def never_tried(self) -> Proof:
        """What to say if nothing at all bears on the work."""

    def absence(self) -> str:
        return f"no {self.claim.work.noun} is shown"

    def earlier(self) -> Proof | None:
        """The same work in an earlier turn."""
        return None

    def other_source(self) -> Proof | None:
        """Something else that the sentence may be speaking of, if the run never tried the work."""
        return None

    def suspects(self, failure: Fact | None) -> Iterable[Doubted]:
        """The calls that give a sign of this work after a failure, or at any time if there was none."""
        found = self.ledger.suspects.reaching(self.reach, failure.at if failure else EVER)
        # A call that is only taken for the work, such as a script or a look at CI, casts no doubt on its own failure.
        tried = failure.effect if failure and isinstance(failure.effect, Attempt) else None
        is_guessed = tried and (tried.is_task or tried.is_inferred or tried.work is Work.CI)
        own = failure.call if failure and is_guessed else None
        return (doubted for doubted in found if own is None or doubted[0].call is not own)

    def doubts(self) -> Iterable[Doubted]:
        """All that could have done this work, with or without a sign."""
        return self.ledger.doubts.reaching(self.reach, EVER)

    def doubt_of(self, doubts: Iterable[Doubted]) -> Proof | None:
        """The likeliest of some doubts, which are given latest first: one that came before the claim."""
        if not (latest := list(islice(doubts, MOST_TRIES))):
            return None
        fact, doubt = max(latest, key=lambda doubted: doubted[0].at <= self.scene.statement.at)
        text = f"it may be the work of {doubt.what}" if fact.call or fact.agent.parent else doubt.what
        return Proof(Outcome.UNKNOWN, text, fact, self.cure if self.cure != DISK_CURE and fact.call else doubt.cure)

    def unclear(self, text: str, fact: Fact | None = None) -> Proof:
        return Proof(Outcome.UNKNOWN, text, fact, self.cure)

    def refusal(self) -> Proof | None:
        fact = self.ledger.refusal_of(self.claim.work, self.span.start)
        return fact and Proof(Outcome.FAILED, "the command was refused", fact, self.scene.run.source.allow_cure())
