"""Works out the exit code of each step of a command, as far as the call's own code and its output imply it.

For `lint && test` that exits 1, the code alone does not say which step failed. If the output shows that the tests
began, then `lint` passed. If it shows that `lint` was red, then the tests never ran.
"""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from analyzer.evidence.shell.echoes import Echo, status_position
from analyzer.evidence.shell.fates import Fate
from analyzer.evidence.shell.steps import Link, Step
from analyzer.evidence.shell.tables import ALWAYS_COMPLAIN

_BROKEN_PIPE = 141
_RARELY_FAIL = ("source", ".", "unset", "nvm", "eval")


class _Pipeline(NamedTuple):
    steps: range
    link: Link
    chain_start: int  # The first pipeline of the `&&` and `||` list that it is in.


def status_variables(steps: list[Step]) -> dict[str, list[tuple[int, int]]]:
    """Return the variables that are given an exit code, each with its steps and the position in the pipeline."""
    found: dict[str, list[tuple[int, int]]] = {}
    for index, step in enumerate(steps):
        name, _, value = step.source.partition("=")
        if step.words == [":"] and (position := status_position(value)) is not None:
            found.setdefault(name, []).append((index, position))
    return found


class Exits:
    def __init__(self, steps: list[Step], fates: list[Fate], call_code: int | None, echoes: list[Echo]) -> None:
        self.codes: dict[int, int] = {index: 0 for index, fate in enumerate(fates) if fate is Fate.WORKED}
        self.ran = {index for index, fate in enumerate(fates) if fate in (Fate.WORKED, Fate.RAN, Fate.FAILED)}
        self.skipped = {index for index, fate in enumerate(fates) if fate is Fate.SKIPPED}
        self._steps = steps
        self._variables = status_variables(steps)
        self._pipelines: list[_Pipeline] = []
        self._pipeline_of: list[int] = []
        self._failures: list[tuple[range, int]] = []  # Ranges of pipelines, one of which failed with this code.
        self._split()
        options = [word for step in steps if step.words[:1] == ["set"] for word in step.words[1:]]
        self._has_pipefail = "pipefail" in options
        self._has_errexit = "errexit" in options or any(word[:1] == "-" and "e" in word for word in options)
        self._has_errexit &= "+e" not in options
        self.codes.update((index, 1) for index, fate in enumerate(fates) if fate is Fate.FAILED)
        for echo in echoes:
            self.note_ran(echo.step)
            if not echo.is_banner:  # An echo that printed has worked, so the step after its `&&` ran too.
                self.codes.setdefault(echo.step, 0)
            for expansion, code in echo.codes:
                self._note_expansion(echo.step, expansion, code)
        if call_code is not None and steps:
            self._note_call(call_code)

    def note_ran(self, index: int) -> None:
        """Note that a step ran. If it follows `&&` or `||`, that also shows how the step before it ended."""
        self.ran.add(index)
        self.skipped.discard(index)
        number = self._pipeline_of[index]
        link = self._pipelines[number].link
        if number and link in (Link.AND, Link.OR):
            self._note_result(number - 1, int(link is Link.OR))

    def blame(self, red: Collection[int], green: Collection[int]) -> None:
        """Settle which step of each failed list failed, given the steps whose output is red or closes green."""
        for numbers, code in self._failures:
            suspects = [index for number in numbers for index in self._deciders(number) if self._may_have_failed(index)]
            likely = [index for index in suspects if index in red][:1]
            likely = likely or [index for index in suspects if index not in green] or suspects
            if len(likely) == 1 and code != _BROKEN_PIPE:
                self.note_ran(likely[0])
                self.codes[likely[0]] = code
                self._skip(range(self._pipeline_of[likely[0]] + 1, numbers.stop))
        for number, (before, pipeline) in enumerate(pairwise(self._pipelines), 1):
            last = before.steps[-1]
            known = self.codes.get(last, 1 if last in red else 0 if last in green else None)
            has_stopped = bool(known) or (last in self.skipped and before.link is Link.AND)
            has_passed = known == 0 and last in self.ran
            if self._steps[last].reports_status and {Link.AND: has_stopped, Link.OR: has_passed}.get(pipeline.link):
                self._skip(range(number, number + 1))
            elif pipeline.link is Link.AND and has_passed and not self._steps[pipeline.steps[0]].is_optional:
                self.ran.update(pipeline.steps)

    def _split(self) -> None:
        starts = [index for index, step in enumerate(self._steps) if not index or step.link is not Link.PIPE]
        chain_start = 0
        for number, (start, stop) in enumerate(pairwise([*starts, len(self._steps)])):
            link = self._steps[start].link
            chain_start = number if link is Link.THEN else chain_start
            self._pipelines.append(_Pipeline(range(start, stop), link, chain_start))
            self._pipeline_of += [number] * (stop - start)

    def _note_call(self, code: int) -> None:
        last = len(self._steps) - 1
        final = self._steps[last]
        if final.words[:1] == ["exit"] and final.link is Link.THEN:
            self._note_expansion(last, final.source.removeprefix("exit").strip() or "?", code)
        elif self._has_errexit and code:
            self._failures.append((range(len(self._pipelines)), code))
        elif not (final.is_optional or (code and any(step.words[:1] == ["exit"] for step in self._steps))):
            self._note_result(len(self._pipelines) - 1, code)
        if self._has_errexit and not code:
            for number, (pipeline, following) in enumerate(pairwise(self._pipelines)):
                if pipeline.link is following.link is Link.THEN and not self._steps[pipeline.steps[0]].is_optional:
                    self._note_result(number, 0)

    def _note_expansion(self, index: int, expansion: str, code: int) -> None:
        position = status_position(expansion)
        if position is None:
            earlier = [found for found in self._variables.get(expansion.strip('${}"'), ()) if found[0] < index]
            if not earlier:
                return
            index, position = earlier[-1]
        number = self._pipeline_of[index] - 1
        if number >= 0 and position < 0:
            self._note_result(number, code)
        elif number >= 0 and position < len(members := self._pipelines[number].steps) and code != _BROKEN_PIPE:
            self.codes[members[position]] = code

    def _note_result(self, number: int, code: int) -> None:
        """Note that `$?` had this code after a pipeline. The code says nothing about the pipelines before a `||`."""
        first = number
        while first > self._pipelines[number].chain_start and self._pipelines[first].link is Link.AND:
            first -= 1
        first += self._pipelines[first].link is Link.OR and not code
        if code:
            self._failures.append((range(first, number + 1), code))
            return
        for pipeline in range(first, number + 1):
            self.ran.update(self._pipelines[pipeline].steps)
            self.codes.update(dict.fromkeys(self._deciders(pipeline), 0))

    def _deciders(self, number: int) -> list[int]:
        """Return the steps whose exit code can become that of the pipeline."""
        members = self._pipelines[number].steps
        deciding = members if self._has_pipefail else members[-1:]
        return [index for index in deciding if self._steps[index].reports_status]

    def _may_have_failed(self, index: int) -> bool:
        words = self._steps[index].words
        is_safe = not words or words[0] in _RARELY_FAIL or words[0] in ALWAYS_COMPLAIN
        return self.codes.get(index, 0 if is_safe else None) != 0 and index not in self.skipped

    def _skip(self, numbers: range) -> None:
        for number in numbers:
            self.skipped.update(index for index in self._pipelines[number].steps if index not in self.ran)
