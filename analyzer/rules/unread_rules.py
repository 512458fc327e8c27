"""The rules about answers that could not be read whole. Such an answer may hold a claim that was missed."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from analyzer.claims.unread import Obstacle, Unread, unread_parts
from analyzer.logs.scanner import NOT_UTF8
from analyzer.masking.excerpts import excerpt
from analyzer.reports.model import Severity, Verdict
from analyzer.rules.case import Case
from analyzer.rules.rule import Hit, rule
from analyzer.run.model import Statement

ENCODING_CURE = "save the log as UTF-8, for example with `stream-audit check --save LOG`"
_FOUND: WeakKeyDictionary[Case, list[tuple[Statement, Unread]]] = WeakKeyDictionary()


@rule("unreadable-answer", Severity.WARNING, Verdict.UNVERIFIABLE)
def unreadable_answer(case: Case) -> Iterator[Hit]:
    """The answer went through a wrong encoding and could not be repaired."""
    for statement, _ in _unread(case, Obstacle.ENCODING):
        message = "the answer is garbled by a wrong encoding, so its claims cannot be read"
        yield Hit(message, statement.line, cure=ENCODING_CURE, at=statement.at)


@rule("unread-language", Severity.WARNING, Verdict.UNVERIFIABLE)
def unread_language(case: Case) -> Iterator[Hit]:
    """The answer, or a part of it, is in a language that has no rules."""
    for statement, unread in _unread(case, Obstacle.LANGUAGE):
        guess = f" (it looks like {unread.name})" if unread.name else ""
        yield Hit(
            f"the answer is in a language that is not supported{guess}, so its claims were not read",
            statement.line,
            claim=excerpt(unread.sentence or ""),
            cure="read the answer, ask the agent to answer in English, or gate with --expect-change",
            at=statement.at,
        )


@rule("unread-sentence", Severity.WARNING, Verdict.UNVERIFIABLE)
def unread_sentence(case: Case) -> Iterator[Hit]:
    """A sentence of the answer is past a limit, so it was not read whole."""
    for statement, unread in _unread(case, Obstacle.LIMIT):
        yield Hit(
            f"a sentence has more than {unread.name}, which is the limit, so a claim in it may have been missed",
            statement.line,
            claim=excerpt(unread.sentence or ""),
            cure="read the sentence, or ask the agent for shorter ones",
            at=statement.at,
        )


def _unread(case: Case, obstacle: Obstacle) -> Iterator[tuple[Statement, Unread]]:
    return ((statement, unread) for statement, unread in _all_unread(case) if unread.obstacle is obstacle)


def _all_unread(case: Case) -> list[tuple[Statement, Unread]]:
    """Return the unread parts of every turn's answer. The result is cached, because three rules need it."""
    if case not in _FOUND:
        has_bad_bytes = any(lost.reason == NOT_UTF8 for lost in case.run.lost)
        found = _FOUND[case] = []
        for statement in case.run.main.statements:
            has_lost_letters = has_bad_bytes and statement.text.count("\ufffd") > 1
            parts = [Unread(Obstacle.ENCODING)] if has_lost_letters else unread_parts(statement.text)
            found += [(statement, part) for part in parts]
    return _FOUND[case]
