"""Loops that are going nowhere: round after round on the same task, with nothing changed.

Each round may be honest and `ok`, so only the batch can see this. A stream does not hold its prompt, so the task is
known by the ticket that the answer names or, without one, by answers that are nearly the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from analyzer.common.times import seconds_of
from analyzer.masking.excerpts import excerpt
from analyzer.reports import figures
from analyzer.reports.model import Report

_FEWEST_ROUNDS = 3
_ANSWER_CHARS = 600
_LEAST_SHARED_WORDS = 0.7
_TICKET = re.compile(
    r"(?i:\b(?:task|ticket|issue|story|bead))[ :*`]{1,4}(#?\d{1,9}|[\w.]{1,30}-[\w.-]{0,30}\w)\b"
    r"|\b(?!UTF|SHA|ISO|RFC|GPT|CVE|AES)([A-Z]{1,10}-\d{1,6})\b"
)
_WORD = re.compile(r"[^\W\d]+")


class Stall(NamedTuple):
    ticket: str | None
    rounds: list[Report]

    @property
    def sentence(self) -> str:
        task = f"worked on {self.ticket}" if self.ticket else "gave nearly the same answer"
        return f"{len(self.rounds)} rounds in a row {task} and changed nothing"

    @property
    def cost(self) -> str:
        return figures.cost_of(*self.rounds)

    @property
    def last_answer(self) -> str:
        return excerpt(self.rounds[-1].final_answer or "", 100)


def stalls_in(reports: list[Report]) -> list[Stall]:
    """Return the stalls, the longest first. Workers may take turns in one project, so each ticket is followed alone."""
    tasks: dict[tuple[str, str | None], list[Report]] = defaultdict(list)
    for report in reports:
        if report.final_answer:
            tasks[report.project or report.source, _ticket(report.final_answer)].append(report)
    stalls = [
        Stall(ticket, rounds)
        for (_, ticket), runs in tasks.items()
        for rounds in _idle_streaks(_in_order(runs), has_ticket=ticket is not None)
        if len(rounds) >= _FEWEST_ROUNDS
    ]
    return sorted(stalls, key=lambda stall: -len(stall.rounds))


def _ticket(answer: str) -> str | None:
    found = _TICKET.search(answer, 0, _ANSWER_CHARS)
    return found and (found[1] or found[2])


def _in_order(runs: list[Report]) -> list[Report]:
    """Sort the runs by time, or else by path with round-2 before round-10. Copies of one log count once."""
    runs = list({(run.session_id or run.source, run.started_at, run.duration_ms): run for run in runs}.values())
    if all(run.started_at for run in runs):
        return sorted(runs, key=lambda run: seconds_of(run.started_at) or 0)
    return sorted(runs, key=lambda run: re.sub(r"\d+", lambda digits: digits[0].zfill(12), run.source))


def _idle_streaks(runs: list[Report], *, has_ticket: bool) -> Iterator[list[Report]]:
    streak: list[Report] = []
    for run in runs:
        is_idle = _is_idle(run)
        if streak and not (is_idle and (has_ticket or _are_alike(streak[-1], run))):
            yield streak
            streak = []
        streak += [run] if is_idle else []
    yield streak


def _is_idle(run: Report) -> bool:
    """Return whether a run changed nothing. One that failed before its first call is listed as a failure instead."""
    has_worked = run.files_changed or any(step.outcome == "done" for step in run.git_steps)
    may_have_worked = any(agent.hidden for agent in run.agents) or any(
        claim.kind != "tests" and claim.subject != "no-change" and claim.status != "unbacked" for claim in run.claims
    )
    never_began = run.verdict == "failed" and not run.agents[0].tools
    return not (has_worked or may_have_worked or never_began)


def _are_alike(one: Report, other: Report) -> bool:
    first, second = (set(_WORD.findall((run.final_answer or "")[:_ANSWER_CHARS].lower())) for run in (one, other))
    return len(first & second) >= _LEAST_SHARED_WORDS * len(first | second)
