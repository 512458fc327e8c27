"""One run laid out for the rules: every claim of every agent, each with its judgement."""

import bisect
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from analyzer.claims.model import Assertion, Strength, Voice
from analyzer.claims.weigh import Account
from analyzer.evidence.effects import Doubt, Fact, Posted
from analyzer.evidence.ledger import Ledger
from analyzer.rules.judged import Judged, judge
from analyzer.rules.judgement import Judgement, Proof, Shown, Status
from analyzer.rules.judges.weakened import weakening_in
from analyzer.rules.options import Options
from analyzer.rules.scene import Scene, Span
from analyzer.rules.turn import Silence, Turn
from analyzer.run.model import NEVER_RAN, AgentNode, Channel, Run, Statement

if TYPE_CHECKING:
    from analyzer.rules.origin import Origins

MAX_JUDGED_DEPTH = 20  # Each level needs a ledger of all below it.
_END = float("inf")
_RECENT = 5  # How many requests, or turns, back a turn may speak of.


class Focus(NamedTuple):
    """The one turn to judge: the one that this agent is ending."""

    agent: AgentNode
    answer: str | None = None  # Its last words, if the log does not hold them yet.


class Case:
    def __init__(self, run: Run, facts: list[Fact], options: Options, focus: Focus | None = None) -> None:
        self.run = run
        self.options = options
        self.facts = [*facts, _cut_off(run, facts)] if run.ending.is_cut and focus is None else facts
        self.ledger = Ledger(self.facts, run.cwd)
        self.silences: list[Silence] = []
        self.weakenings: list[Proof] = []
        self._focus = focus
        self._starts = [request.at for request in run.requests]
        turns = list(self._main_turns())
        self.scene = self.scene_of(run.main, Span(self.ledger.advance()), Statement(0, 0, ""))
        self.claims = list(self._standing(turns))
        self.subagent_claims = list(self._subagent_claims())

    @cached_property
    def origins(self) -> "Origins":
        from analyzer.rules.origin import Origins  # It loads the report's types, which the hook does without.

        return Origins(self.subagent_claims)

    def turn_at(self, at: float) -> int:
        """How many requests had been made by then."""
        return bisect.bisect(self._starts, at)

    def start_of(self, turn: int) -> int:
        return self._starts[turn - 1] if turn else 0

    def scene_of(self, agent: AgentNode, span: Span, statement: Statement) -> Scene:
        account = Account(statement.text, self.options.settings.claim_phrases)
        if agent.parent:
            return Scene(self.run, agent, span, account, statement.at, None, self.options.advisor)
        turn = self.turn_at(statement.at)
        requests = self.run.requests[max(turn - _RECENT, 0) : turn]
        return Scene(self.run, agent, span, account, statement.at, self.options.disk, self.options.advisor, requests)

    def _said_by(self, agent: AgentNode) -> list[Statement]:
        if self._focus is None:
            return agent.statements
        unwritten = [Statement(0, sys.maxsize, self._focus.answer)] if self._focus.answer else []
        return [*agent.statements, *unwritten] if agent is self._focus.agent else []

    def _main_turns(self) -> Iterator[Turn]:
        main = self.run.main
        facts = (fact for fact in self.facts if fact.call and fact.call.status not in NEVER_RAN)
        posted = [
            Statement(fact.line, fact.at, fact.effect.text, fact.agent.file, Channel.POSTED)
            for fact in facts
            if isinstance(fact.effect, Posted)
        ]
        said = sorted([*self._said_by(main), *self.run.on_the_way, *posted], key=lambda one: one.at)
        for number, statements in groupby(said, lambda one: self.turn_at(one.at)):
            is_last = number == len(self._starts)
            if self._focus is None or (is_last and self._focus.agent is main):
                end = _END if is_last else self._starts[number] - 1
                span = Span(self.ledger.advance(end), self.start_of(number))
                self.weakenings += filter(None, [weakening_in(span)])
                for part, own in _parts(list(statements), span):
                    yield Turn(part, own, partial(self.scene_of, main, own))

    def _standing(self, turns: list[Turn]) -> Iterator[Judged]:
        """Less what a later turn takes back. In a stream, later work also makes a claim good."""
        for index, turn in enumerate(turns):
            later = turns[index + 1 : index + 1 + _RECENT]
            self.silences += filter(None, [turn.silence if self.run.saved or not later else None])
            for judged in turn.claims:
                if (later or self.run.ending.is_cut) and judged.status is not Status.BACKED and not self.run.saved:
                    judged = self._in_the_end(judged)
                if judged.status is Status.BACKED or not any(one.takes_back(judged) for one in later):
                    yield judged

    def _in_the_end(self, judged: Judged) -> Judged:
        judgement = judge(judged.claim, self.scene_of(judged.agent, self.scene.span, judged.statement))
        is_better = (
            judgement
            and judgement.shown in (Shown.LANDED, Shown.MAYBE)
            and judgement.shown.value > judged.judgement.shown.value
        )
        return judged._replace(judgement=judgement) if judgement and is_better else judged

    def _subagent_claims(self) -> Iterator[Judged]:
        """What an agent and those below it did by then. Gaps in the log, filed under None, concern every agent."""
        agents = [one for one in self.run.main.subtree() if 0 < one.depth <= MAX_JUDGED_DEPTH and self._said_by(one)]
        by_agent: dict[AgentNode | None, list[Fact]] = defaultdict(list)
        for fact in self.facts if agents else []:
            by_agent[fact.agent if fact.call or fact.agent.parent else None].append(fact)
        for agent in agents:
            facts = [fact for member in (None, *agent.subtree()) for fact in by_agent.get(member, ())]
            if agent.type == "fork":  # It shares its parent's history.
                facts += [fact for fact in self.facts if fact.call and fact.at < agent.at]
            ledger = Ledger(sorted(facts, key=lambda fact: fact.at), self.run.cwd)
            for statement in self._said_by(agent)[-1 if self._focus else 0 :]:
                scene = self.scene_of(agent, Span(ledger.advance(statement.at)), statement)
                for claim in scene.account.claims:
                    if (judgement := judge(claim, scene)) and not self._only_reports(claim, judgement, scene):
                        yield Judged(agent, statement, claim, judgement, 0)

    def _only_reports(self, claim: Assertion, judgement: Judgement, scene: Scene) -> bool:
        """An agent that tried nothing describes: the code, or the work that another agent did."""
        if judgement.shown is not Shown.UNTRIED:
            return False
        if claim.strength is not Strength.FIRM:
            return True
        of_all = judge(claim, self.scene._replace(account=scene.account)) if claim.reading.voice < Voice.TERSE else None
        return of_all is not None and of_all.shown is Shown.LANDED


def _parts(statements: list[Statement], span: Span) -> list[tuple[list[Statement], Span]]:
    """A notice may wake an agent that has answered. Edits that then miss are not covered by those before."""
    answers = [one.at for one in statements if one.channel is Channel.ANSWER]
    if len(answers) > 1 and (woken := Span(span.ledger, answers[-2] + 1)).missed and not woken.landed:
        before = [one for one in statements if one.at < woken.start]
        return [(before, span), (statements[len(before) :], woken)]
    return [(statements, span)]


def _cut_off(run: Run, facts: list[Fact]) -> Fact:
    doubt = Doubt("the log is cut off, and the rest of the run may hold the work", cure="keep the whole log")
    last = [one.at for one in run.requests[-1:]] + [fact.at for fact in facts[-1:]]
    return Fact(doubt, max(last, default=0), run.ending.line, run.main)
