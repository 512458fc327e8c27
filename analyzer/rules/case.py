"""What a rule may look at: one run, the judge's rulings on it, and what the job asked for."""

from functools import cached_property

from analyzer.evidence.effects import Fact
from analyzer.judge.hearing import Hearing
from analyzer.rules.options import Options
from analyzer.rules.origin import Origins
from analyzer.run.model import Run
from analyzer.run.names import AgentNames


class Case(Hearing):
    def __init__(self, run: Run, facts: list[Fact], options: Options) -> None:
        super().__init__(run, facts, phrases=options.settings.claim_phrases, disk=options.disk, advisor=options.advisor)
        self.options = options
        self.names = AgentNames(run)

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.subagent_rulings)
