"""What a rule is: a pure function from a case to its hits."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from analyzer.evidence.effects import Fact
from analyzer.reports.model import Relay, Severity, Verdict
from analyzer.rules.case import Case
from analyzer.run.model import ToolCall


class Hit(NamedTuple):
    """What a rule yields. It becomes a finding when the rule's name and severity are added."""

    message: str
    line: int | None = None  # None is the line that ends the run.
    file: str | None = None
    cause: str | None = None
    origin: str | None = None
    agent: str | None = None
    claim: str | None = None
    proof: str | None = None
    cure: str | None = None
    chain: tuple[Relay, ...] = ()
    path: str | None = None
    at: int | None = None  # The moment that it is about, if not the end of the run.
    evidence: Fact | None = None
    times: int | None = None  # How often it happened, where that decides whether the run needs attention.

    def of(self, fact: Fact) -> "Hit":
        """The same hit, placed at the call that made this fact."""
        return self._replace(line=fact.line, file=file_of(fact), agent=fact.agent.id, at=fact.at)

    def of_call(self, call: ToolCall) -> "Hit":
        return self._replace(line=call.line, file=call.agent.file, agent=call.agent.id, at=call.at)


class Rule(NamedTuple):
    name: str
    severity: Severity
    check: Callable[[Case], Iterator[Hit]]
    verdict: Verdict | None = None  # The verdict that a hit gives the run.


def located(proof: str, fact: Fact | None) -> str:
    if fact is None:
        return proof
    return f"{file}:{fact.line}, {proof}" if (file := file_of(fact)) else f"line {fact.line}, {proof}"


def file_of(fact: Fact) -> str | None:
    return fact.agent.file if fact.call else None


def rule(
    name: str, severity: Severity, verdict: Verdict | None = None
) -> Callable[[Callable[[Case], Iterator[Hit]]], Rule]:
    """Makes a function a rule, which the catalogue then finds in its module."""
    return lambda find: Rule(name, severity, find, verdict)
