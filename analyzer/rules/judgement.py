"""The status of one claim, and what it rests on."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from analyzer.claims.extract import Account
from analyzer.evidence.effects import Doubt, Fact
from analyzer.evidence.ledger import Ledger
from analyzer.evidence.witness import Witness
from analyzer.run.model import Agent, Run

# For an agent type: the cure that its definition offers, by cause.
Advisor = Callable[[str], Mapping[str, str]]
DISK_CURE = Doubt("").cure
_MOST_DOUBTS_COMPARED = 200


class Status(StrEnum):
    """From the worst to the best."""

    UNBACKED = "unbacked"
    UNVERIFIABLE = "unverifiable"
    BACKED = "backed"


class Basis(StrEnum):
    TOOL = "tool"
    INFERRED = "inferred"
    DISK = "disk"


class Judgement(NamedTuple):
    status: Status
    proof: str
    fact: Fact | None = None
    basis: Basis | None = None
    subject: str | None = None  # The file that it is about.
    cause: str | None = None
    cure: str | None = None
    stale_by: Fact | None = None  # A change made after the passing tests.


class Scene(NamedTuple):
    """All that a claim is judged by."""

    run: Run
    speaker: Agent
    ledger: Ledger
    account: Account
    turn_start: int = 0  # When a person last spoke.
    disk: Witness | None = None
    advisor: Advisor | None = None
    said_at: float = float("inf")


def backed(proof: str, fact: Fact | None, basis: Basis) -> Judgement:
    return Judgement(Status.BACKED, proof, fact, basis)


def unverifiable(proof: str, fact: Fact | None = None, cure: str = DISK_CURE) -> Judgement:
    return Judgement(Status.UNVERIFIABLE, proof, fact, cure=cure)


def likeliest(doubts: Iterable[tuple[Fact, Doubt]], scene: Scene, hint: str) -> tuple[Fact, Doubt] | None:
    """Which doubt to show, of those given latest first: one that came before the claim and mentions its subject."""
    ranked = list(islice(doubts, _MOST_DOUBTS_COMPARED))
    if not ranked:
        return None
    fact, doubt = max(ranked, key=lambda pair: (pair[0].at <= scene.said_at, hint.lower() in pair[1].what.lower()))
    return fact, doubt._replace(what=f"{doubt.what}, among others") if len(ranked) > 1 and fact.call else doubt


def doubted(fact: Fact, doubt: Doubt) -> Judgement:
    proof = f"it may be the work of {doubt.what}" if fact.call or fact.agent.parent else doubt.what
    return unverifiable(proof, fact, doubt.cure)


def worst(judgements: list[Judgement]) -> Judgement:
    order = list(Status)
    return min(judgements, key=lambda judgement: (order.index(judgement.status), judgement.basis is Basis.TOOL))
