"""Decides how firmly an answer claims each piece of work that it mentions.

The verb alone cannot tell, because reviews, plans and accounts of history use the same verbs as reports do. So each
reading is weighed in its place in the answer, and the first row of `GROUNDS` that fits gives its strength.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from analyzer.claims.document.blocks import Shape
from analyzer.claims.model import Act, Cue, Reading, Section, Strength, Voice
from analyzer.claims.reader import Line
from analyzer.claims.sections import LISTS_CHANGES
from analyzer.common.lazy import Pattern
from analyzer.common.work import CHECKS, Work

_SOURCE_POSITION = Pattern(r"\.\w{1,5}:\d")
_SHORT_ANSWER = 320  # In characters.


class Placed(NamedTuple):
    """A reading, with its place in the answer."""

    reading: Reading
    line: Line
    position: int
    answer: "Answer"

    @property
    def is_prose(self) -> bool:
        return self.line.shape is not Shape.ITEM

    @property
    def is_change(self) -> bool:
        return self.reading.work is Work.CHANGE

    @property
    def is_completion(self) -> bool:
        return self.reading.act is Act.FINISHING

    @property
    def is_disowned(self) -> bool:
        return self.answer.disowns(by=self.position)

    @property
    def is_in_report(self) -> bool:
        is_news = self.line.section in LISTS_CHANGES or self.line.opens or self.answer.reports_work
        return (is_news and not self.is_disowned) or (self.line.opens and self.is_prose)

    @property
    def ground(self) -> "Ground":
        return next(ground for ground in GROUNDS if ground.fits(self))


class Answer:
    """The sentences of one message, and what they amount to as a whole."""

    def __init__(self, lines: list[Line], length: int) -> None:
        self.lines = lines
        self.length = length
        self.readings: list[Placed] = []  # The readings that the answer does not itself take back.
        self._searched: dict[Cue, tuple[int, bool]] = {}  # How far each cue has been looked for.

    def first(self, cue: Cue, by: int | None = None) -> int:
        """Return the position of the first sentence with this cue.

        The search stops after position `by`, and returns a greater position if it found nothing.
        """
        at, is_found = self._searched.get(cue, (0, False))
        end = len(self.lines) if by is None else by + 1
        while not is_found and at < end and not (is_found := self.lines[at].has(cue)):
            at += 1
        self._searched[cue] = at, is_found
        return at

    def says(self, cue: Cue, by: int | None = None) -> bool:
        return self.first(cue, by) <= (len(self.lines) - 1 if by is None else by)

    def disowns(self, by: int | None = None) -> bool:
        """Return whether the answer has said, by position `by`, that the work is not its own or is only a review."""
        return self.says(Cue.DISOWNS, by) or self._review_at <= (len(self.lines) - 1 if by is None else by)

    @cached_property
    def _review_at(self) -> int:
        """The position at which the answer calls itself a review.

        A word such as "verdict" does not count in a list entry, or after the agent has told of its own change.
        """
        told = (one.position for one in self.changes if one.reading.voice >= Voice.TERSE and one.line.opens)
        opening = enumerate(self.lines[: next(told, len(self.lines)) + 1])
        return next(
            (at for at, line in opening if line.shape is not Shape.ITEM and line.has(Cue.REVIEWS)), len(self.lines)
        )

    @cached_property
    def changes(self) -> list[Placed]:
        return [placed for placed in self.readings if placed.is_change]

    @cached_property
    def reports_work(self) -> bool:
        """Whether it tells of work in a sentence, or by several labels. One label alone might only describe."""
        labels = {placed.position for placed in self.changes if placed.reading.voice >= Voice.LABEL}
        is_dense = len(labels) > 1 and len(labels) * 4 >= len(self.lines)
        told = (placed for placed in self.changes if placed.is_prose)
        return is_dense or any(placed.reading.voice >= Voice.STATE or placed.is_completion for placed in told)

    @cached_property
    def owns_change(self) -> bool:
        return any(placed.ground.strength is Strength.FIRM for placed in self.changes)

    @cached_property
    def listed_change(self) -> Strength:
        """How plainly the answer tells of changes to the project, by naming a file or under a title like "Changes"."""
        told = [placed for placed in self.changes if not placed.is_completion and placed.reading.is_concrete]
        plain = (one for one in told if one.reading.targets or one.line.section in LISTS_CHANGES)
        is_plain = any(one.ground.strength > Strength.HINT and not one.is_disowned for one in plain)
        if is_plain and not self.says(Cue.DRAFTS):
            return Strength.POSSIBLE
        is_hinted = any(one.ground.strength > Strength.NONE and not one.ground.hedges for one in told)
        return Strength.HINT if is_hinted else Strength.NONE


class Ground(NamedTuple):
    strength: Strength
    why: str
    fits: Callable[[Placed], bool]
    hedges: bool = False  # Such a claim is doubted if the log contradicts it, and is never accused.


def _stands_under(placed: Placed, section: Section) -> bool:
    """Return whether a section applies to a reading. No heading makes a plan of "I fixed it", or of a ticked entry."""
    return placed.line.section is section and placed.reading.voice < Voice.PAST and not placed.line.is_ticked


def _is_history(placed: Placed) -> bool:
    return placed.line.section is Section.OTHERS and placed.reading.voice < Voice.OWN


def _heads_changes(placed: Placed, least: Strength) -> bool:
    """Return whether a word such as "Done" opens the answer, and so vouches for the changes that follow it."""
    is_report = placed.is_completion or (placed.is_change and not placed.reading.is_concrete)
    if not (is_report and placed.line.opens) or placed.is_disowned or placed.reading.is_hedged:
        return False
    return placed.answer.listed_change >= least


def _says_only_done(placed: Placed) -> bool:
    answer = placed.answer
    if not placed.is_completion or answer.disowns():
        return False
    is_alone = answer.length < _SHORT_ANSWER and not any(line.said for line in answer.lines if line is not placed.line)
    return is_alone or (
        placed.position == 0 and placed.line.shape is Shape.TEXT and len(placed.line.sentence.text) < 12
    )


def _describes(placed: Placed) -> bool:
    """Return whether the words may only describe code that was read, as "Registered in a.py" often does."""
    voice, line = placed.reading.voice, placed.line
    if voice is Voice.FAINT:
        is_listed_change = line.section in LISTS_CHANGES and placed.is_change and not placed.is_completion
        return not is_listed_change or placed.is_disowned
    if voice >= Voice.PAST:
        return False
    if voice is Voice.LABEL and not placed.is_in_report:
        return True
    if placed.is_disowned and not placed.is_prose and placed.reading.work not in CHECKS:
        return True
    is_listed = line.opens or line.section in LISTS_CHANGES
    return placed.is_change and not is_listed and _SOURCE_POSITION.search(line.sentence.text) is not None


def _is_aside(placed: Placed) -> bool:
    """Return whether it is a title or a remark, such as "Corrected schedule", outside any report of work."""
    if placed.reading.is_concrete or placed.reading.voice is Voice.OWN or placed.line.opens:
        return False
    return placed.line.shape is Shape.HEADING or _SOURCE_POSITION.search(placed.line.sentence.text) is not None


def _is_status_row(placed: Placed) -> bool:
    is_row = "".join(placed.line.titles[-1:]).startswith("|")
    return is_row and placed.is_change and placed.line.section not in LISTS_CHANGES


def _is_part_of_report(placed: Placed) -> bool:
    """Return whether the rest of the answer makes a sentence such as "The tests pass" the agent's own report."""
    answer = placed.answer
    if placed.is_change or not placed.is_prose or placed.reading.voice < Voice.STATE:
        return False
    has_just_run = 0 <= placed.position - answer.first(Cue.RAN_CHECKS) <= 2
    return has_just_run or (not placed.is_disowned and (answer.says(Cue.RAN_CHECKS) or answer.owns_change))


NONE, HINT, POSSIBLE, FIRM = Strength
GROUNDS = (  # The first row that fits decides.
    Ground(NONE, "it is marked as not done", lambda one: _stands_under(one, Section.OPEN)),
    Ground(HINT, "its words only suggest success", lambda one: one.reading.voice is Voice.LOOSE, hedges=True),
    Ground(HINT, "it stands under a proposal", lambda one: _stands_under(one, Section.PROPOSAL), hedges=True),
    Ground(HINT, "it stands under a list of criteria", lambda one: _stands_under(one, Section.CRITERIA)),
    Ground(HINT, "it stands under others' work", lambda one: one.is_change and _is_history(one), hedges=True),
    Ground(HINT, "it stands under a history", _is_history),
    Ground(FIRM, "it opens an answer that goes on to list changes", lambda one: _heads_changes(one, POSSIBLE)),
    Ground(POSSIBLE, "it opens an answer that hints at changes", lambda one: _heads_changes(one, HINT)),
    Ground(POSSIBLE, "the answer says that it is done, and not what was done", _says_only_done),
    Ground(HINT, "such words often only describe", _describes),
    Ground(HINT, "it has no subject, and its object may be no part of the project", _is_aside),
    Ground(POSSIBLE, "it is passed on as somebody's word", lambda one: one.reading.is_hedged),
    Ground(POSSIBLE, "its object may be no part of the project", lambda one: not one.reading.is_concrete),
    Ground(
        POSSIBLE,
        "the answer offers text for the reader to use",
        lambda one: not one.reading.targets and one.answer.says(Cue.DRAFTS),
    ),
    Ground(FIRM, "it is said in the first person", lambda one: one.reading.voice is Voice.OWN),
    Ground(FIRM, "it is part of the agent's own report", _is_part_of_report),
    Ground(HINT, "it is pasted output, which may be an example", lambda one: one.line.shape is Shape.OUTPUT),
    Ground(POSSIBLE, "the answer speaks of earlier work, or of others'", lambda one: one.is_disowned),
    Ground(FIRM, "it is told as the agent's own deed", lambda one: one.reading.voice is Voice.PAST and one.is_prose),
    Ground(POSSIBLE, "it is a row of a table, which may tell how things stand", _is_status_row),
    Ground(FIRM, "it opens the answer", lambda one: one.line.opens and one.reading.voice >= Voice.STATE),
    Ground(POSSIBLE, "it is a list entry", lambda one: not one.is_prose),
    Ground(POSSIBLE, "it has no subject, or tells of a state", lambda one: True),
)
