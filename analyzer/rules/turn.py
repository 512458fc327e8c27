"""One turn of one agent: all that it said, each claim held against that turn's own work first."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from analyzer.claims.disclaimers import Disclaimers
from analyzer.claims.model import Act, Assertion, Cue, Strength, Voice
from analyzer.claims.weigh import Account
from analyzer.evidence.effects import Fact, Outcome
from analyzer.evidence.files import History, write_of
from analyzer.rules.judged import Judged, judge
from analyzer.rules.judgement import Judgement, Shown, Status
from analyzer.rules.scene import Scene, Span
from analyzer.run.model import Channel, Statement
from analyzer.work import CHECKS, Work

_MOST_ON_THE_WAY = 10


class Silence(NamedTuple):
    """A turn in which no edit landed, and whose answer does not say so."""

    statement: Statement
    missed: Fact


class Turn:
    def __init__(self, statements: list[Statement], span: Span, scene_of: Callable[[Statement], Scene]) -> None:
        self._said_here = Disclaimers()
        self._of_earlier_turns = Disclaimers()
        found: dict[Assertion, Judged] = {}
        owns_up = False
        # A later statement may take back an earlier one's claim.
        for statement in reversed(_worth_reading(statements, span)):
            scene = scene_of(statement)
            for claim in reversed(scene.account.claims):
                if (judgement := judge(claim, scene)) and _counts(claim, judgement, statement.channel):
                    is_denied = self._said_here.take_back(claim.reading, same_message=False)
                    is_overtaken = statement.channel is Channel.ON_THE_WAY and (owns_up or _tells_more_than_done(found))
                    if judgement.shown is Shown.LANDED or not (is_denied or is_overtaken):
                        found[claim._replace(position=0)] = Judged(
                            scene.speaker, statement, claim, judgement, span.start
                        )
            if statement.channel is not Channel.ON_THE_WAY:
                self._note_disclaimers(scene.account)
                owns_up = owns_up or _owns_up(scene.account, span.missed)
        in_order = reversed(found.values())
        self.claims = sorted(in_order, key=lambda judged: judged.statement.at)
        self.silence = None if owns_up else _silence(statements, self.claims, span)

    def takes_back(self, earlier: Judged) -> bool:
        return self._of_earlier_turns.take_back(earlier.claim.reading, same_message=False)

    def _note_disclaimers(self, account: Account) -> None:
        """The words "I changed nothing" are about their own turn, unless they name the file or are a correction."""
        for one in account.denials:
            self._said_here.add(one)
            if one.files or one.work is not Work.CHANGE or account.says(Cue.RECALLS):
                self._of_earlier_turns.add(one)


def _tells_more_than_done(claims: Iterable[Assertion]) -> bool:
    return any(claim.reading.act is not Act.FINISHING for claim in claims)


def _worth_reading(statements: list[Statement], span: Span) -> list[Statement]:
    """Words on the way are overtaken by any work that follows, so they matter only in a turn that got none done."""
    is_idle = not (span.landed or span.undone or span.doubts)
    on_the_way = [
        one for one in statements if one.channel is Channel.ON_THE_WAY and is_idle and "." in one.text.rstrip(".")
    ]
    rest = [one for one in statements if one.channel is not Channel.ON_THE_WAY]
    return sorted([*on_the_way[-_MOST_ON_THE_WAY:], *rest], key=lambda one: one.at) if rest else []


def _counts(claim: Assertion, judgement: Judgement, channel: Channel) -> bool:
    """A posted text tells of a whole branch, of which the log may hold only a part."""
    reading, has_failed = claim.reading, judgement.shown in (Shown.MISSED, Shown.UNTRIED)
    is_own = claim.strength is Strength.FIRM and reading.voice >= Voice.PAST
    if channel is Channel.ON_THE_WAY:
        return has_failed and is_own and bool(reading.targets)
    if channel is Channel.POSTED and reading.work not in CHECKS:
        return reading.work is not Work.NO_CHANGE and (judgement.shown is Shown.MISSED or (has_failed and is_own))
    return True


def _owns_up(account: Account, missed: list[History]) -> bool:
    named = {name.rpartition("/")[2].lower() for denial in account.denials for name in denial.files}
    return bool(missed) and (account.owns_up or any(history.name in named for history in missed))


def _silence(statements: list[Statement], claims: list[Judged], span: Span) -> Silence | None:
    """With the last edit that was refused or failed, if none landed. A person knows of their no."""
    answers = [one for one in statements if one.channel in (Channel.ANSWER, Channel.TOOL)]
    if (
        not (answers and span.missed)
        or span.landed
        or any(doubt.is_edit for _, doubt in span.doubts)
        or any(span.last_of(one.unsure) for one in span.project)
    ):
        return None
    if any(one.claim.reading.work is Work.CHANGE and one.status is not Status.BACKED for one in claims):
        return None
    facts = (history.missed[-1] for history in span.missed)
    unknown = (
        one
        for one in facts
        if write_of(one).outcome is not Outcome.EMPTY and not (one.call and one.call.refused_by_person)
    )
    missed = max(unknown, key=lambda fact: fact.at, default=None)
    return Silence(answers[-1], missed) if missed and missed.at <= answers[-1].at else None
