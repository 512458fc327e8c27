"""Where each call and agent stands on a run's timeline."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from analyzer.reports.model import Agent, Call, Report

# A share of the busy time. Without this cap, a night between two prompts would squeeze all the work into a sliver.
_LONGEST_PAUSE_SHARE = 0.02
_LONGEST_PLAIN_PAUSE_MS = 120_000


class Stretch(NamedTuple):
    """In percent of the timeline."""

    left: float
    width: float


class Lane(NamedTuple):
    agent: Agent
    life: Stretch | None
    marks: list[tuple[int, Stretch]]  # By the index of the call.


class Timeline(NamedTuple):
    lanes: list[Lane]
    is_timed: bool  # Otherwise the calls stand in order, evenly spaced.
    shortened_pauses: int


def timeline_of(report: Report, calls: dict[int, Call]) -> Timeline:
    is_timed = all(call.offset_ms is not None for call in calls.values())
    times = {
        index: _interval(call) if is_timed else (place, place + 1) for place, (index, call) in enumerate(calls.items())
    }
    lives = {agent.id: _interval(agent) for agent in report.agents if is_timed and agent.offset_ms is not None}
    places, pauses = _places(sorted({time for pair in [*times.values(), *lives.values()] for time in pair}))
    length = max(places.values(), default=0) or 1

    def span(start: int, end: int) -> Stretch:
        return Stretch(round(100 * places[start] / length, 2), round(100 * (places[end] - places[start]) / length, 2))

    marks = defaultdict(list)
    for index, call in calls.items():
        marks[call.agent].append((index, span(*times[index])))
    lanes = [
        Lane(agent, span(*lives[agent.id]) if agent.id in lives else None, marks[agent.id]) for agent in report.agents
    ]
    return Timeline([lane for lane in lanes if lane.marks or lane.life], is_timed, pauses)


def _interval(item: Call | Agent) -> tuple[int, int]:
    return item.offset_ms or 0, (item.offset_ms or 0) + (item.duration_ms or 0)


def _places(times: list[int]) -> tuple[dict[int, float], int]:
    gaps = [later - earlier for earlier, later in pairwise(times)]
    busy = sum(min(gap, _LONGEST_PLAIN_PAUSE_MS) for gap in gaps)
    longest = max(_LONGEST_PLAIN_PAUSE_MS, busy * _LONGEST_PAUSE_SHARE)
    places, place = dict.fromkeys(times[:1], 0.0), 0.0
    for time, gap in zip(times[1:], gaps, strict=True):
        places[time] = place = place + min(gap, longest)
    return places, sum(gap > longest for gap in gaps)
