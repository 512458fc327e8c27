"""The status of one claim, and what it rests on."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import NamedTuple

from analyzer.claims.extract import Account
from analyzer.evidence.effects import Doubt, Fact
from analyzer.evidence.ledger import Ledger
from analyzer.evidence.witness import Witness
from analyzer.run.model import Agent, Run

# For an agent type: the cure that its definition offers, by cause.
Advisor = Callable[[str], Mapping[str, str]]
DISK_CURE = Doubt("").cure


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


def backed(proof: str, fact: Fact | None, basis: Basis) -> Judgement:
    return Judgement(Status.BACKED, proof, fact, basis)


def unverifiable(proof: str, fact: Fact | None = None, cure: str = DISK_CURE) -> Judgement:
    return Judgement(Status.UNVERIFIABLE, proof, fact, cure=cure)


def doubted(fact: Fact, doubt: Doubt) -> Judgement:
    proof = f"it may be the work of {doubt.what}" if fact.call or fact.agent.parent else doubt.what
    return unverifiable(proof, fact, doubt.cure)


def worst(judgements: list[Judgement]) -> Judgement:
    order = list(Status)
    return min(judgements, key=lambda judgement: (order.index(judgement.status), judgement.basis is Basis.TOOL))
