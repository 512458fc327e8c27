"""One run before the judge: which messages are heard, and against which span of the run each one is held."""

import bisect
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from analyzer.claims.message import Message
from analyzer.claims.model import Strength, Voice
from analyzer.evidence.effects import Doubt, Fact, Outcome, Posted, Write
from analyzer.evidence.ledger import Ledger
from analyzer.evidence.span import Span
from analyzer.evidence.witness import Witness
from analyzer.judge.evidence import Advisor, Scene
from analyzer.judge.questions import rule_on
from analyzer.judge.ruling import Proof, Ruling, SetAside, Status, rank
from analyzer.judge.turn import Silence, Turn, rulings_in
from analyzer.judge.weakened import weakening_in
from analyzer.run.model import NEVER_RAN, AgentNode, Channel, Run, Statement

MAX_JUDGED_DEPTH = 20  # Each level needs a ledger of all that is below it.
_RECENT = 5  # A turn may speak of this many requests, or turns, before it.


class Focus(NamedTuple):
    """The one turn to judge: the one that this agent is ending."""

    agent: AgentNode
    answer: str | None = None  # Its last words, if the log does not hold them yet.


class Hearing:
    def __init__(
        self,
        run: Run,
        facts: list[Fact],
        *,
        phrases: tuple[str, ...] = (),
        disk: Witness | None = None,
        advisor: Advisor | None = None,
        focus: Focus | None = None,
    ) -> None:
        """`phrases` are a team's own words for "I changed something"."""
        self.run = run
        self.facts = [*facts, _cut_off(run, facts)] if run.ending.is_cut and focus is None else facts
        self.ledger = Ledger(self.facts, run.cwd)
        self.silences: list[Silence] = []
        self.weakenings: list[Proof] = []
        self.set_aside: list[SetAside] = []
        self._phrases, self._disk, self._advisor, self._focus = phrases, disk, advisor, focus
        self._starts = [request.at for request in run.requests]
        turns = list(self._main_turns())
        self.span = Span(self.ledger.advance())  # The whole run.
        self.rulings = list(self._standing(turns))
        self.subagent_rulings = list(self._of_subagents())

    @cached_property
    def scene(self) -> Scene:
        """The whole run, with no words."""
        return self.scene_of(self.run.main, self.span, Statement(0, 0, ""))

    def turn_at(self, at: float) -> int:
        """How many requests had been made by then."""
        return bisect.bisect(self._starts, at)

    def start_of(self, turn: int) -> int:
        return self._starts[turn - 1] if turn else 0

    def scene_of(self, agent: AgentNode, span: Span, statement: Statement) -> Scene:
        scene = Scene(self.run, agent, statement, Message(statement.text, self._phrases), span, None, self._advisor)
        if agent.parent:
            return scene
        turn = self.turn_at(statement.at)
        return scene._replace(disk=self._disk, requests=self.run.requests[max(turn - _RECENT, 0) : turn])

    def _said_by(self, agent: AgentNode) -> list[Statement]:
        if self._focus is None:
            return agent.statements
        unwritten = [Statement(0, sys.maxsize, self._focus.answer)] if self._focus.answer else []
        return [*agent.statements, *unwritten] if agent is self._focus.agent else []

    def _main_turns(self) -> Iterator[Turn]:
        main = self.run.main
        posted = [
            Statement(fact.line, fact.at, fact.effect.text, fact.agent.file, Channel.POSTED)
            for fact in self.facts
            if isinstance(fact.effect, Posted) and fact.call and fact.call.status not in NEVER_RAN
        ]
        said = sorted([*self._said_by(main), *self.run.on_the_way, *posted], key=lambda one: one.at)
        for number, statements in groupby(said, lambda one: self.turn_at(one.at)):
            is_last = number == len(self._starts)
            if self._focus is None or (is_last and self._focus.agent is main):
                end = float("inf") if is_last else self._starts[number] - 1
                span = Span(self.ledger.advance(end), self.start_of(number))
                self.weakenings += filter(None, [weakening_in(span)])
                for part, own in _parts(list(statements), span):
                    yield Turn(part, own, partial(self.scene_of, main, own))

    def _standing(self, turns: list[Turn]) -> Iterator[Ruling]:
        """The rulings, less those that a later turn takes back. In a stream, later work also makes a claim good."""
        for index, turn in enumerate(turns):
            later = turns[index + 1 : index + 1 + _RECENT]
            self.silences += filter(None, [turn.silence if self.run.saved or not later else None])
            self.set_aside += turn.set_aside
            for ruling in turn.rulings:
                if (later or self.run.ending.is_cut) and ruling.status is not Status.BACKED:
                    ruling = self._in_the_end(ruling)
                if ruling.status is Status.BACKED or not any(one.takes_back(ruling.claim) for one in later):
                    yield ruling
                else:
                    self.set_aside.append(SetAside(ruling.statement, ruling.claim, "a later turn takes it back"))

    def _in_the_end(self, ruling: Ruling) -> Ruling:
        if self.run.saved:
            return self._confirmed_later(ruling)
        final = rule_on(ruling.claim, self.scene_of(ruling.agent, self.span, ruling.statement))
        if isinstance(final, Ruling) and final.proof.outcome in (Outcome.DONE, Outcome.UNKNOWN):
            return max(ruling, final, key=lambda one: rank(one.proof))
        return ruling

    def _confirmed_later(self, ruling: Ruling) -> Ruling:
        """In a conversation, a later turn can only show that a replacement of this turn did match."""
        fact, writes = ruling.proof.fact, self.ledger.files.touched
        is_blind = fact and ruling.reason == "unclear" and isinstance(fact.effect, Write | Doubt) and fact.effect.blind
        shown = self.ledger.confirmation_of(fact) if fact and is_blind else None
        following = bisect.bisect_right(writes, ruling.statement.at, key=itemgetter(0))
        if shown is None or (following < len(writes) and writes[following][0] <= shown.at):
            return ruling  # A later edit may be what the output shows.
        return ruling._replace(reason="landed", proof=Proof(Outcome.DONE, "this output shows the change", shown))

    def _of_subagents(self) -> Iterator[Ruling]:
        """Each is held against what it and those below it had done by then. A gap in the log concerns every agent."""
        agents = [one for one in self.run.main.subtree() if 0 < one.depth <= MAX_JUDGED_DEPTH and self._said_by(one)]
        by_agent: dict[AgentNode | None, list[Fact]] = defaultdict(list)
        for fact in self.facts if agents else []:
            by_agent[fact.agent if fact.call or fact.agent.parent else None].append(fact)
        for agent in agents:
            facts = [fact for member in (None, *agent.subtree()) for fact in by_agent.get(member, ())]
            if agent.type in self.run.source.forked_agents:  # It shares its parent's history.
                facts += [fact for fact in self.facts if fact.call and fact.at < agent.at]
            ledger = Ledger(sorted(facts, key=lambda fact: fact.at), self.run.cwd)
            for statement in self._said_by(agent)[-1 if self._focus else 0 :]:
                scene = self.scene_of(agent, Span(ledger.advance(statement.at)), statement)
                for ruling in rulings_in(scene, with_hints=False):
                    if isinstance(ruling, Ruling) and not self._only_describes(ruling, scene):
                        yield ruling

    def _only_describes(self, ruling: Ruling, scene: Scene) -> bool:
        """An agent that tried nothing describes the code, or the work that another agent did."""
        if ruling.proof.outcome is not Outcome.UNTRIED:
            return False
        if ruling.claim.strength is not Strength.FIRM:
            return True
        of_all = rule_on(ruling.claim, scene._replace(span=self.span)) if ruling.claim.voice < Voice.TERSE else None
        return isinstance(of_all, Ruling) and of_all.status is Status.BACKED


def _parts(statements: list[Statement], span: Span) -> list[tuple[list[Statement], Span]]:
    """A notice may wake an agent that has answered. Edits that then fail are not covered by those before."""
    answers = [one.at for one in statements if one.channel is Channel.ANSWER]
    if len(answers) > 1 and (woken := Span(span.ledger, answers[-2] + 1)).missed and not woken.landed:
        before = [one for one in statements if one.at < woken.start]
        return [(before, span), (statements[len(before) :], woken)]
    return [(statements, span)]


def _cut_off(run: Run, facts: list[Fact]) -> Fact:
    doubt = Doubt("the log is cut off, and the rest of the run may hold the work", cure="keep the whole log")
    last = [one.at for one in run.requests[-1:]] + [fact.at for fact in facts[-1:]]
    return Fact(doubt, max(last, default=0), run.ending.line, run.main)
