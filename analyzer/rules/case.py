"""One run laid out for the rules: every claim of every agent, each with its judgement."""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from analyzer.claims.extract import Account, Claim, Retractions, read_account
from analyzer.claims.model import Kind, Voice
from analyzer.evidence.effects import Doubt, Fact
from analyzer.evidence.ledger import Ledger
from analyzer.evidence.witness import Witness
from analyzer.rules.change import judge_change
from analyzer.rules.git_work import judge_git
from analyzer.rules.judgement import Advisor, Judgement, Scene, Status, unverifiable
from analyzer.rules.passing import judge_tests
from analyzer.run.model import Agent, Run, Statement
from analyzer.settings import Settings

_JUDGES = {Kind.CHANGE: judge_change, Kind.TESTS: judge_tests, Kind.GIT: judge_git}
MAX_JUDGED_DEPTH = 20  # Each level needs a ledger of all below it.
_END = float("inf")


class Options(NamedTuple):
    """What an audit knows besides the log."""

    settings: Settings = Settings()
    expect_change: tuple[str, ...] = ()
    disk: Witness | None = None
    advisor: Advisor | None = None
    command_failure: str | None = None  # How the command that `run` started ended, if badly.


class Judged(NamedTuple):
    agent: Agent
    statement: Statement
    claim: Claim
    judgement: Judgement


def judge(claim: Claim, scene: Scene) -> Judgement:
    judgement = _JUDGES[claim.reading.kind](claim, scene)
    if judgement.status is Status.UNBACKED and claim.reading.is_hedged:
        proof = f"{judgement.proof}; but the answer may be speaking of something else"
        return unverifiable(proof, judgement.fact, judgement.cure or "")
    return judgement


class Case:
    def __init__(self, run: Run, facts: list[Fact], options: Options) -> None:
        self.run = run
        self.options = options
        if run.ending.is_cut:
            doubt = Doubt("the log is cut off, and the rest of the run may hold the work", cure="keep the whole log")
            facts = [
                *facts,
                Fact(
                    doubt,
                    max(run.prompts[-1:] + [fact.at for fact in facts[-1:]], default=0),
                    run.ending.line,
                    run.main,
                ),
            ]
        self.ledger = Ledger(facts, run.cwd)
        self.claims = list(self._main_claims())
        self.scene = Scene(run, run.main, self.ledger.advance(), Account(), 0, options.disk, options.advisor)
        self.subagent_claims = list(self._subagent_claims(facts))

    def _main_claims(self) -> Iterator[Judged]:
        """Claims meet the run's final state or, in a conversation, the state when the person next spoke."""
        run, options = self.run, self.options
        said = [
            (statement, read_account(statement.text, options.settings.claim_phrases))
            for statement in run.main.statements
        ]
        retractions = Retractions()
        for index, (_, account) in enumerate(said):
            for denial in account.denials:
                retractions.add(denial, index)
        seen = set()
        for index, (statement, account) in enumerate(said):
            turn = bisect.bisect(run.prompts, statement.at)
            self.ledger.advance(run.prompts[turn] if turn < len(run.prompts) else _END)
            turn_start = run.prompts[turn - 1] if turn else 0
            scene = Scene(run, run.main, self.ledger, account, turn_start, options.disk, options.advisor, statement.at)
            for claim in account.claims:
                if (turn, claim) in seen:
                    continue
                seen.add((turn, claim))
                judgement = judge(claim, scene)
                if judgement.status is Status.BACKED or not retractions.take_back(
                    claim.reading, index, same_message=False
                ):
                    yield Judged(run.main, statement, claim, judgement)

    def _subagent_claims(self, facts: list[Fact]) -> Iterator[Judged]:
        by_agent: dict[Agent | None, list[Fact]] = defaultdict(list)
        for fact in facts if self.run.main.children else []:
            by_agent[fact.agent if fact.call or fact.agent.parent else None].append(fact)
        for agent in [agent for agent in self.run.main.subtree() if 0 < agent.depth <= MAX_JUDGED_DEPTH]:
            ledger = None
            for statement in agent.statements:
                account = read_account(statement.text, self.options.settings.claim_phrases)
                for claim in account.claims:
                    ledger = ledger or subtree_ledger(agent, by_agent, self.run)
                    scene = Scene(self.run, agent, ledger.advance(statement.at), account, advisor=self.options.advisor)
                    judgement = judge(claim, scene)
                    if judgement.status is Status.BACKED or not self._reports_others(claim, account):
                        yield Judged(agent, statement, claim, judgement)

    def _reports_others(self, claim: Claim, account: Account) -> bool:
        """A checker's "X has been added" is no lie if another agent did add it."""
        is_ownerless = claim.reading.voice < Voice.PAST and not claim.is_bare
        return (
            is_ownerless
            and account.only_looked
            and judge(claim, self.scene._replace(account=account)).status is Status.BACKED
        )


def subtree_ledger(agent: Agent, by_agent: dict[Agent | None, list[Fact]], run: Run) -> Ledger:
    """What an agent and those below it did. Gaps in the log, filed under None, concern every agent."""
    facts = [fact for member in (None, *agent.subtree()) for fact in by_agent.get(member, ())]
    return Ledger(sorted(facts, key=lambda fact: fact.at), run.cwd)
