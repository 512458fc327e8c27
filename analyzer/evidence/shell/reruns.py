"""Lets a task's next run supersede a failure that only its output showed.

`npm test` may print a linter's errors once, and print nothing from the linter after they are fixed. Without this
module, the failed lint run would remain the latest one for ever.
"""

from analyzer.common.work import CHECKS, Work
from analyzer.evidence.effects import Attempt, Effect, Outcome
from analyzer.evidence.shell.checks import HOOK


class Reruns:
    def __init__(self) -> None:
        self._red: dict[str, dict[Work, Attempt]] = {}  # By command.

    def implied_by(self, effects: list[Effect]) -> list[Effect]:
        """Return an unknown run for each such failure whose command these effects run again without showing it."""
        attempts = [one for one in effects if isinstance(one, Attempt)]
        shown = {(one.command, one.work) for one in attempts}
        implied: list[Effect] = []
        for attempt in attempts:
            command = HOOK if attempt.work in (Work.COMMIT, Work.PUSH) else attempt.command
            if attempt.outcome is not Outcome.FAILED:
                implied += [run for work, run in self._red.pop(command, {}).items() if (command, work) not in shown]
        for one in attempts:
            if one.work in CHECKS and one.is_inferred and one.outcome is Outcome.FAILED:
                unknown = one._replace(
                    outcome=Outcome.UNKNOWN, counts=None, parts=(), failed_in=(), passed_in=(), summary=""
                )
                self._red.setdefault(one.command, {})[one.work] = unknown
        return implied
