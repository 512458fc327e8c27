"""What the log shows of some work, and how plainly the work is claimed, give the status of the claim."""

from enum import StrEnum
from typing import NamedTuple

from analyzer.claims.model import Claim, Strength
from analyzer.evidence.effects import DISK_CURE, Fact, Outcome
from analyzer.run.model import AgentNode, Statement

READ_DIFF = "read the diff"
READ_ANSWER = "read the answer"


class Status(StrEnum):
    """From the worst to the best."""

    UNBACKED = "unbacked"
    UNVERIFIABLE = "unverifiable"
    BACKED = "backed"


class Basis(StrEnum):
    TOOL = "tool"
    INFERRED = "inferred"
    DISK = "disk"


class Proof(NamedTuple):
    """What the log shows of one piece of work. `text` must be true of the line that `fact` stands on."""

    outcome: Outcome  # DONE, UNKNOWN, FAILED or UNTRIED.
    text: str
    fact: Fact | None = None
    cure: str = DISK_CURE
    basis: Basis = Basis.INFERRED  # If the work landed.
    cause: str | None = None  # If it did not.
    path: str | None = None  # The file that it is about.
    stale_by: Fact | None = None  # A change that was made after the passing check.
    is_off_disk: bool = False  # The work is not expected to show in the files as they are now.
    holders: tuple[Fact, ...] = ()  # The edits that added the names that the claim mentions.


def unclear(text: str, fact: Fact | None, cure: str = DISK_CURE) -> Proof:
    return Proof(Outcome.UNKNOWN, text, fact, cure)


def elsewhere(text: str, fact: Fact) -> Proof:
    """The sentence may speak of work that leaves the project's files as they were."""
    return Proof(Outcome.UNKNOWN, text, fact, READ_ANSWER, is_off_disk=True)


class Ruling(NamedTuple):
    agent: AgentNode
    statement: Statement
    claim: Claim
    reason: str  # The name of the question that decided.
    proof: Proof
    start: int  # Of the span that the claim was held against.
    is_wrong_detail: bool = False

    @property
    def status(self) -> Status:
        outcome = self.proof.outcome
        if outcome is Outcome.DONE:
            return Status.BACKED
        if outcome is Outcome.FAILED or (outcome is Outcome.UNTRIED and self.claim.strength is Strength.FIRM):
            return Status.UNBACKED
        return Status.UNVERIFIABLE


class SetAside(NamedTuple):
    """A sentence that tells of work, and that is not held as a claim."""

    statement: Statement
    claim: Claim
    why: str


_FROM_WORST = (Outcome.FAILED, Outcome.UNTRIED, Outcome.UNKNOWN, Outcome.DONE)


def rank(proof: Proof) -> tuple[int, bool]:
    return _FROM_WORST.index(proof.outcome), proof.basis is Basis.TOOL
