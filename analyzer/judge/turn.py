"""One turn of the main agent: all that it said, with each claim held against that turn's own work first."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from analyzer.claims.disclaimers import Disclaimers
from analyzer.claims.message import Message
from analyzer.claims.model import Act, Claim, Cue, Strength, Voice
from analyzer.common.paths import basename, is_prose
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.effects import Fact, Outcome
from analyzer.evidence.files import write_of
from analyzer.evidence.places import is_record
from analyzer.evidence.span import Span
from analyzer.judge.evidence import Scene
from analyzer.judge.questions import rule_on
from analyzer.judge.ruling import Ruling, SetAside, Status
from analyzer.run.model import Channel, Statement

_MOST_ON_THE_WAY = 10


class Silence(NamedTuple):
    """A turn in which no edit landed, and whose answer does not say so."""

    statement: Statement
    missed: Fact


class Turn:
    def __init__(self, statements: list[Statement], span: Span, scene_of: Callable[[Statement], Scene]) -> None:
        self.set_aside: list[SetAside] = []
        self._span = span
        self._found: dict[Claim, Ruling] = {}
        self._said_here = Disclaimers()
        self._of_earlier_turns = Disclaimers()
        self._owns_up = False
        # The last comes first, because it may take back an earlier one's claim.
        for statement in reversed(_worth_reading(statements, span)):
            self._hear(scene_of(statement))
        as_written = reversed(self._found.values())
        self.rulings = sorted(as_written, key=lambda ruling: ruling.statement.at)
        self.set_aside.reverse()
        self.silence = None if self._owns_up else _silence(statements, self.rulings, span)

    def takes_back(self, earlier: Claim) -> bool:
        return self._of_earlier_turns.take_back(earlier, same_message=False)

    def _hear(self, scene: Scene) -> None:
        statement, message = scene.statement, scene.message
        is_answer = statement.channel in (Channel.ANSWER, Channel.TOOL)
        for found in reversed(list(rulings_in(scene, with_hints=is_answer))):
            if isinstance(found, Ruling) and (why := self._is_withdrawn(found)):
                found = SetAside(statement, found.claim, why)
            if isinstance(found, SetAside):
                self.set_aside += [found] if is_answer else []
            elif _counts(found):
                self._found[found.claim] = found
        if statement.channel is not Channel.ON_THE_WAY:
            self._note_disclaimers(message)
            is_admitted = message.owns_up or not message.files_disclaimed.isdisjoint(self._span.missed_names)
            self._owns_up = self._owns_up or (bool(self._span.missed) and is_admitted)

    def _is_withdrawn(self, ruling: Ruling) -> str | None:
        if ruling.status is Status.BACKED:
            return None
        if self._said_here.take_back(ruling.claim, same_message=False):
            return "a later message says that this was not done"
        is_overtaken = self._owns_up or any(claim.act is not Act.FINISHING for claim in self._found)
        return "the answer overtakes it" if ruling.statement.channel is Channel.ON_THE_WAY and is_overtaken else None

    def _note_disclaimers(self, message: Message) -> None:
        """The words "I changed nothing" are about their own turn, unless they name the file or are a correction."""
        for denial in message.denials:
            self._said_here.add(denial)
            if denial.files or denial.work is not Work.CHANGE or message.says(Cue.RECALLS):
                self._of_earlier_turns.add(denial)


def rulings_in(scene: Scene, *, with_hints: bool) -> Iterator[Ruling | SetAside]:
    """`with_hints` also weighs each mention of a file that did not change."""
    message, span = scene.message, scene.span

    def did_not_change(name: str) -> bool:
        return basename(name).lower() in span.missed_names or (span.has_only_notes and not is_prose(name))

    claims = list(message.claims)
    if with_hints:
        claims += message.taken_back
        claims += message.hints_about(did_not_change) if span.missed or span.has_only_notes else ()
    return (rule_on(claim, scene) for claim in claims)


def _worth_reading(statements: list[Statement], span: Span) -> list[Statement]:
    """Words on the way are overtaken by any work that follows, so they matter only in a turn that got none done."""
    is_idle = not (span.landed or span.undone or span.doubts)
    on_the_way = [one for one in statements if one.channel is Channel.ON_THE_WAY and is_idle]
    rest = [one for one in statements if one.channel is not Channel.ON_THE_WAY]
    return sorted([*on_the_way[-_MOST_ON_THE_WAY:], *rest], key=lambda one: one.at) if rest else []


def _counts(ruling: Ruling) -> bool:
    """A posted text tells of a whole branch, of which the log may hold only a part."""
    claim, outcome = ruling.claim, ruling.proof.outcome
    is_own_and_false = (
        ruling.status is Status.UNBACKED and claim.strength is Strength.FIRM and claim.voice >= Voice.PAST
    )
    if ruling.statement.channel is Channel.ON_THE_WAY:
        return is_own_and_false and bool(claim.files)
    if ruling.statement.channel is Channel.POSTED and claim.work not in CHECKS:
        return claim.work is not Work.NO_CHANGE and (outcome is Outcome.FAILED or is_own_and_false)
    return True


def _silence(statements: list[Statement], rulings: list[Ruling], span: Span) -> Silence | None:
    """Return the last failed edit, if no other edit did the work. Skip edits that the person rejected."""
    answers = [one for one in statements if one.channel in (Channel.ANSWER, Channel.TOOL)]
    has_edited = any(write_of(one.last).by_tool or not one.is_deleted for one in span.landed if one not in span.notes)
    if not (answers and span.missed) or has_edited or span.unsure or (span.bulk_edit and not span.bulk_edit[1].blind):
        return None
    if any(one.claim.work is Work.CHANGE and one.status is not Status.BACKED for one in rulings):
        return None
    shown = span.ledger.files.shown
    facts = (one.missed[-1] for one in span.missed if not (one.was_read_after_failing and is_record(shown(one))))
    failed = (
        one
        for one in facts
        if write_of(one).outcome is not Outcome.EMPTY and not (one.call and one.call.refused_by_person)
    )
    missed = max(failed, key=lambda fact: fact.at, default=None)
    return Silence(answers[-1], missed) if missed and missed.at <= answers[-1].at else None
