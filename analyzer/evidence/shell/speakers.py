"""Decides which step of a command printed each known line, or mark. A call has one output for all its steps."""

from collections import defaultdict
from typing import NamedTuple

from analyzer.common.work import Work
from analyzer.evidence.checks.catalogue import works_of
from analyzer.evidence.checks.marks import Mark
from analyzer.evidence.checks.model import Role, Says
from analyzer.evidence.checks.result import runner_of, task_runner_of
from analyzer.evidence.checks.testers import OWN_SCRIPT
from analyzer.evidence.checks.view import View
from analyzer.evidence.effects import Attempt
from analyzer.evidence.shell.steps import Step


class Speaker(NamedTuple):
    """A command that is a check, or that may run one."""

    position: int  # The index of its step.
    step: Step
    command: Attempt
    works: list[Work]  # The checks that it names. It is empty for a script whose purpose only its output can show.
    is_one_of_many: bool = False  # Its step runs other checks too, and has one exit code for them all.
    is_foreign: bool = False  # It is an installed program that we do not know, and not the project's own code.


class Heard:
    """The marks that are given to one speaker."""

    def __init__(self, speaker: Speaker, view: View, code: int | None) -> None:
        self.speaker = speaker
        self.runner = runner_of(speaker.command) if speaker.works else None
        self.view = view
        self.code = code
        self.marks: list[Mark] = []
        self.closed: set[Work | None] = set()
        self.is_red = False
        self.is_open = False  # Its runner's opening line has been seen.
        self.is_missing = False  # It never started.
        self.is_shared = False

    def take(self, mark: Mark) -> None:
        self.marks.append(mark)
        self.is_red |= mark.says is Says.FAILED
        self.is_open |= mark.form.role is Role.OPENING
        self.is_missing |= mark.says is Says.NEVER_STARTED
        if mark.closes:
            self.closed |= {None, *works_of(mark.form)}


def hand_out(marks: list[Mark], listeners: list[Heard]) -> None:
    """Give each mark to the first speaker that could have printed it and has not yet printed its summary."""
    openings = sum(mark.form.role is Role.OPENING for mark in marks)
    forms = {mark.form for mark in marks if mark.closes}
    answered = [one for one in listeners if one.runner and not forms.isdisjoint(one.runner.forms)]
    contested: dict[tuple[Heard, ...], list[Mark]] = defaultdict(list)
    for mark in marks:
        owners = _owners(mark, listeners, answered)
        if len(owners) > 1 and openings == len(owners) and mark.form.role is not Role.OPENING:
            owners = [one for one in owners if one.is_open][-1:] or owners[:1]
        if len(owners) > 1 and mark.closes and mark.runner.work is Work.TESTS:
            contested[tuple(owners)].append(mark)
        if owners:
            _likeliest(mark, owners).take(mark)
    for rivals, summaries in contested.items():
        if len(summaries) > len(rivals):
            _share(rivals)


def _owners(mark: Mark, listeners: list[Heard], answered: list[Heard]) -> list[Heard]:
    """Return the speakers that could have printed the mark, from the first of these groups that has any."""
    present = [one for one in listeners if not one.is_missing]
    tasks = [one for one in present if not (one.runner and one.runner.forms)]
    if mark.form.role is Role.STATUS:
        named = [one for one in present if _is_called(one.speaker, mark.name)]
        by_program = [one for one in tasks if task_runner_of(one.speaker.command) is mark.runner]
        return named or by_program or tasks
    if mark.runner is OWN_SCRIPT:
        present = [one for one in present if not one.speaker.is_foreign]
        tasks = [one for one in tasks if not one.speaker.is_foreign]
    unanswered = [one for one in present if one not in answered]
    is_test = works_of(mark.form) == (Work.TESTS,)
    return (
        [one for one in present if one.runner and mark.form in one.runner.forms]
        or [one for one in tasks if any(work in one.speaker.works for work in works_of(mark.form))]
        or [one for one in unanswered if is_test and Work.TESTS in one.speaker.works]
        or [one for one in tasks if not is_test and one.speaker.works and Work.TESTS not in one.speaker.works]
        or tasks
        or [one for one in unanswered if len(listeners) == 1 and not is_test and mark.says is Says.FAILED]
    )


def _is_called(speaker: Speaker, name: str | None) -> bool:
    words = speaker.step.words
    return name is not None and (name in words[:4] or name in speaker.command.command.split()[:4])


def _likeliest(mark: Mark, owners: list[Heard]) -> Heard:
    if len(owners) == 1:
        return owners[0]
    if mark.says in (Says.FAILED, Says.NEVER_STARTED):
        owners = [one for one in owners if one.code != 0] or owners
    owners = [one for one in owners if one.view.lets_through(mark.text)] or owners
    role = mark.form.role
    if role in (Role.TRAILER, Role.STATUS):
        begun = [one for one in owners if (one.is_red if mark.says is Says.FAILED else one.marks)]
        if begun and mark.says is not Says.NEVER_STARTED:
            return begun[-1]
    if role is Role.OPENING:
        return next((one for one in owners if not one.marks), owners[-1])
    works = (None,) if role is Role.STATUS else works_of(mark.form)
    return next((one for one in owners if one.closed.isdisjoint(works)), owners[-1])


def _share(rivals: tuple[Heard, ...]) -> None:
    """Share the marks among commands when there are more summaries than commands.

    Their order then does not show where one run ends and the next begins.
    """
    marks = sorted((mark for one in rivals for mark in one.marks), key=lambda mark: mark.start)
    failed = " ".join(mark.name for mark in marks if mark.says is Says.FAILED and mark.name)
    named = [one for one in rivals if any(part in failed for part in one.speaker.command.scope)]
    others = [one for one in rivals if one not in named]
    is_settled = len(named) == 1 and all(one.speaker.command.scope for one in others)
    for one in rivals:
        one.is_shared = not (is_settled and one in named)
        one.marks = marks
        if is_settled:
            one.marks = [mark for mark in marks if (mark.says is Says.FAILED) is (one in named)]
        one.is_red = is_settled and one in named
