"""What the log shows of some work, times the strength of the claim to it, gives the claim's status."""

from collections.abc import Callable, Iterable
from enum import Enum, StrEnum, auto
from typing import Generic, NamedTuple, TypeVar

from analyzer.claims.model import Assertion, Strength
from analyzer.evidence.effects import DISK_CURE, Fact

Question = TypeVar("Question")


class Shown(Enum):
    """From the worst to the best."""

    MISSED = auto()  # It was tried and did not land: refused, failed, undone, red.
    UNTRIED = auto()
    MAYBE = auto()
    LANDED = auto()


class Status(StrEnum):
    UNBACKED = "unbacked"
    UNVERIFIABLE = "unverifiable"
    BACKED = "backed"


_STATUS = {  # Of a firm claim, and of a possible one.
    Shown.LANDED: (Status.BACKED, Status.BACKED),
    Shown.MAYBE: (Status.UNVERIFIABLE, Status.UNVERIFIABLE),
    Shown.MISSED: (Status.UNBACKED, Status.UNBACKED),
    Shown.UNTRIED: (Status.UNBACKED, Status.UNVERIFIABLE),
}


class Basis(StrEnum):
    TOOL = "tool"
    INFERRED = "inferred"
    DISK = "disk"


class Proof(NamedTuple):
    """What a reason found in the log."""

    text: str
    fact: Fact | None = None
    cure: str = DISK_CURE
    basis: Basis = Basis.INFERRED  # If the work landed.
    cause: str | None = None  # If it did not.
    path: str | None = None  # The file that it is about.
    stale_by: Fact | None = None  # A change made after the passing check.
    is_wrong_detail: bool = False


class Reason(NamedTuple, Generic[Question]):
    name: str
    shown: Shown
    find: Callable[[Question], Proof | None]


class Judgement(NamedTuple):
    reason: str
    shown: Shown
    proof: Proof


def decide(reasons: Iterable[Reason[Question]], question: Question) -> Judgement:
    """The first reason that fits. The last of each table always does."""
    return next(Judgement(name, shown, proof) for name, shown, find in reasons if (proof := find(question)))


def status_of(claim: Assertion, judgement: Judgement) -> Status:
    return _STATUS[judgement.shown][claim.strength is not Strength.FIRM]


def rank(judgement: Judgement) -> tuple[int, bool]:
    return judgement.shown.value, judgement.proof.basis is Basis.TOOL
