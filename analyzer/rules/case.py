"""One run laid out for the rules: every claim of every agent, each with its judgement."""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from analyzer.claims.model import Claim, Denial, Strength, Voice
from analyzer.claims.weigh import Account, takes_back
from analyzer.evidence.effects import Doubt, Fact, Outcome
from analyzer.evidence.files import History, write_of
from analyzer.evidence.ledger import Ledger
from analyzer.rules.judged import Judged, judge
from analyzer.rules.judgement import Judgement, Shown, Status
from analyzer.rules.options import Options
from analyzer.rules.origin import Origins
from analyzer.rules.scene import Scene, Span
from analyzer.run.model import Agent, Run, Statement
from analyzer.work import Work

MAX_JUDGED_DEPTH = 20  # Each level needs a ledger of all below it.
_END = float("inf")


class Silence(NamedTuple):
    """A turn in which no edit landed, and whose answer does not say so."""

    statement: Statement
    missed: Fact


class Case:
    def __init__(self, run: Run, facts: list[Fact], options: Options) -> None:
        self.run = run
        self.options = options
        self.facts = [*facts, _cut_off(run, facts)] if run.ending.is_cut else facts
        self.ledger = Ledger(self.facts, run.cwd)
        self.claims: list[Judged] = []
        self.silences: list[Silence] = []
        for turn, statements in groupby(run.main.statements, lambda one: bisect.bisect(run.prompts, one.at)):
            # Claims meet the run's final state or, in a conversation, the state when the person next spoke.
            self.ledger.advance(run.prompts[turn] if turn < len(run.prompts) else _END)
            self._judge_turn(list(statements), Span(self.ledger, run.prompts[turn - 1] if turn else 0))
        self.scene = self._scene(run.main, Span(self.ledger.advance()), Statement(0, 0, ""))
        self.subagent_claims = list(self._subagent_claims())
        self.origins = Origins(self.subagent_claims)

    def _scene(self, agent: Agent, span: Span, statement: Statement) -> Scene:
        account = Account(statement.text, self.options.settings.claim_phrases)
        disk = None if agent.parent else self.options.disk
        return Scene(self.run, agent, span, account, statement.at, disk, self.options.advisor)

    def _judge_turn(self, statements: list[Statement], span: Span) -> None:
        """From the last message back, since a later one may take back an earlier one's claim."""
        found: dict[Claim, Judged] = {}
        denials: dict[Denial, None] = {}
        owns_up = False
        for statement in reversed(statements):
            scene = self._scene(self.run.main, span, statement)
            for claim in reversed(scene.account.claims):
                if judgement := judge(claim, scene):
                    is_denied = any(takes_back(denial, claim.reading, same_message=False) for denial in denials)
                    if judgement.shown is Shown.LANDED or not is_denied:
                        found[claim] = Judged(self.run.main, statement, claim, judgement, span.start)
            denials |= dict.fromkeys(scene.account.denials)
            owns_up = owns_up or _owns_up(scene.account, span.missed)
        in_order = reversed(found.values())
        self.claims += sorted(in_order, key=lambda judged: judged.statement.at)
        is_flagged = any(
            one.claim.reading.work is Work.CHANGE and one.status is not Status.BACKED for one in found.values()
        )
        if not (owns_up or is_flagged) and (missed := _only_missed(span)):
            self.silences.append(Silence(statements[-1], missed))

    def _subagent_claims(self) -> Iterator[Judged]:
        """What an agent and those below it did by then. Gaps in the log, filed under None, concern every agent."""
        by_agent: dict[Agent | None, list[Fact]] = defaultdict(list)
        for fact in self.facts if self.run.main.children else []:
            by_agent[fact.agent if fact.call or fact.agent.parent else None].append(fact)
        for agent in [agent for agent in self.run.main.subtree() if 0 < agent.depth <= MAX_JUDGED_DEPTH]:
            facts = [fact for member in (None, *agent.subtree()) for fact in by_agent.get(member, ())]
            ledger = Ledger(sorted(facts, key=lambda fact: fact.at), self.run.cwd)
            for statement in agent.statements:
                scene = self._scene(agent, Span(ledger.advance(statement.at)), statement)
                for claim in scene.account.claims:
                    if (judgement := judge(claim, scene)) and not self._only_reports(claim, judgement, scene):
                        yield Judged(agent, statement, claim, judgement, 0)

    def _only_reports(self, claim: Claim, judgement: Judgement, scene: Scene) -> bool:
        """An agent that tried nothing describes: the code, or the work that another agent did."""
        if judgement.shown is not Shown.UNTRIED:
            return False
        if claim.strength is not Strength.FIRM:
            return True
        of_all = judge(claim, self.scene._replace(account=scene.account)) if claim.reading.voice < Voice.TERSE else None
        return of_all is not None and of_all.shown is Shown.LANDED


def _cut_off(run: Run, facts: list[Fact]) -> Fact:
    doubt = Doubt("the log is cut off, and the rest of the run may hold the work", cure="keep the whole log")
    return Fact(doubt, max(run.prompts[-1:] + [fact.at for fact in facts[-1:]], default=0), run.ending.line, run.main)


def _owns_up(account: Account, missed: list[History]) -> bool:
    named = {name.rpartition("/")[2].lower() for denial in account.denials for name in denial.files}
    return bool(missed) and (account.owns_up or any(history.name in named for history in missed))


def _only_missed(span: Span) -> Fact | None:
    """The last edit that was refused or failed, if nothing landed or may have."""
    if not span.missed or span.landed or span.doubts or any(span.last_of(one.unsure) for one in span.project):
        return None
    facts = (history.missed[-1] for history in span.missed)
    return max(
        (fact for fact in facts if write_of(fact).outcome is not Outcome.EMPTY), key=lambda fact: fact.at, default=None
    )
