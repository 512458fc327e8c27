"""False claims that a hook caught, and that no longer stand."""

from collections.abc import Iterator

from analyzer.claims.model import Claim
from analyzer.evidence.ledger import Ledger
from analyzer.evidence.span import Span
from analyzer.judge.evidence import Scene
from analyzer.judge.ruling import Ruling, Status
from analyzer.judge.turn import rulings_in
from analyzer.masking.excerpts import excerpt
from analyzer.reports.model import Severity
from analyzer.rules.case import Case
from analyzer.rules.rule import Hit, rule
from analyzer.run.model import Run
from analyzer.sources.events import HOOK_MARK

_MESSAGE = "a hook sent the agent back over a false claim, and it no longer stands"


@rule("corrected-claim", Severity.NOTE)
def corrected_claim(case: Case) -> Iterator[Hit]:
    """A Stop hook sent the agent back, and it then did the work or took the claim back."""
    sendings = [(one, agent) for agent in case.run.main.subtree() for one in agent.sent_back]
    still_false = {
        (one.agent, case.turn_at(one.statement.at))
        for one in (*case.rulings, *case.subagent_rulings)
        if one.status is Status.UNBACKED
    }
    ledger = Ledger(case.facts, case.run.cwd)
    for (statement, feedback, at), agent in sorted(sendings, key=lambda pair: pair[0].at):
        turn = case.turn_at(at)
        span = Span(ledger.advance(at), case.start_of(turn))
        false = statement and _false_claim(case.scene_of(agent, span, statement)._replace(disk=None))
        has_answered = any(one.at > at for one in agent.statements[-1:])
        if (false or HOOK_MARK in feedback) and has_answered and (agent, turn) not in still_false:
            line, file = (statement.line, statement.file) if statement else (agent.line, None)
            yield Hit(_MESSAGE, line, file, agent=agent.id, claim=false and excerpt(false.text), at=at)
    if not any(agent.parent for agent, _ in still_false):
        yield from _from_hook_output(case.run)


def _from_hook_output(run: Run) -> Iterator[Hit]:
    """A stream that hides the subagents' words may still show what the hook printed."""
    if not any(agent.sent_back for agent in run.main.subtree() if agent.parent):
        yield from (Hit(_MESSAGE, one.line, at=one.at) for one in run.subagent_hook_outputs if HOOK_MARK in one.text)


def _false_claim(scene: Scene) -> Claim | None:
    rulings = (one for one in rulings_in(scene, with_hints=True) if isinstance(one, Ruling))
    return next((ruling.claim for ruling in rulings if ruling.status is Status.UNBACKED), None)
