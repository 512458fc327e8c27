"""What a sentence says of tests, a build, a linter, a type check or CI."""

from collections.abc import Iterator

from analyzer.claims.languages.language import Said
from analyzer.claims.languages.latin.clauses import (
    ADVERBS,
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    Clause,
    Way,
    tags_of,
)
from analyzer.claims.languages.latin.objects import phrases_of
from analyzer.claims.languages.latin.verbs import CHANGING, is_conditional, is_history
from analyzer.claims.model import Disclaimer, Lack, Reading, Voice
from analyzer.common.lazy import words
from analyzer.common.work import CHECKS, Work

_GOOD_NEWS = words("passing success compiles")
_OF_CHECKS = words("running compiles passing")
_MAY_FOLLOW = ADVERBS | PREPOSITIONS | AUXILIARIES | _GOOD_NEWS | words("all number negation participle tests")
_NO_SUBJECT = DETERMINERS | ADVERBS | AUXILIARIES | _GOOD_NEWS | words("pronouns of")


def read_checks(clauses: list[Clause]) -> Iterator[tuple[int, Said]]:
    """Yield what each clause says of checks, with the clause's index.

    A clause with no subject speaks of the checks that were named before it.
    """
    named: list[Work] = []
    listed: list[Work] = []  # The checks in the verbless clauses just before, as in "tests y lint en verde".
    for index, clause in enumerate(clauses):
        own = _subjects(clause)
        if not clause.lead.isdisjoint(("stop", "but")):
            listed = []
        if clause.is_unreal:
            named = listed = []
        elif _was_not_run(clause):
            yield from ((index, Disclaimer(work, Lack.NOT_DONE)) for work in own)
            named = listed = []
        elif (at := _good_news(clause)) is not None:
            has_no_subject = all(word.has(_NO_SUBJECT) for word in clause.words)
            works = dict.fromkeys([*listed, *own] if own else listed or named if has_no_subject else ())
            if _is_asserted(clauses, index, at):
                yield from ((index, Reading(work, Voice.TERSE)) for work in works)
            elif clause.is_negated and not clause.is_subordinate:
                yield from ((index, Disclaimer(work, Lack.NOT_DONE)) for work in works)
            named = listed = []
        elif clause.has(words("failing")):
            named = listed = []
        elif own:
            is_verbless = not clause.way and not clause.has_finite_verb()
            named, listed = own, list(dict.fromkeys([*listed, *own])) if is_verbless else []
            if clause.way and clause.verb.has(CHANGING) and "running" not in clause.verb.tags:
                named = [work for work in own if work is Work.TESTS]


def _subjects(clause: Clause) -> list[Work]:
    """Return the checks that a clause speaks of. One after a preposition, as in "en CI", only says where."""
    phrases = phrases_of(clause.words, clause.verb if clause.way else None)
    tags = tags_of([word for phrase in phrases if not phrase.preposition for word in phrase.words])
    of_a_run = [phrase for phrase in phrases[1:2] if "of" in phrase.preposition]
    tags = tags if not tags.isdisjoint(CHECKS) else tags_of([word for phrase in of_a_run for word in phrase.words])
    works = [work for work in Work if work in CHECKS and work in tags]
    is_compiled = clause.has(words("compiles")) and not clause.is_subordinate
    return [*works, Work.BUILD] if is_compiled and Work.BUILD not in works else works


def _was_not_run(clause: Clause) -> bool:
    is_denied = clause.way is Way.UNABLE or (clause.way not in (None, Way.NO_NEWS) and clause.is_negated)
    return is_denied and "running" in clause.verb.tags


def _good_news(clause: Clause) -> int | None:
    """Return the index of the word that says that something passed."""
    return next((at for at, word in enumerate(clause.words) if word.has(_GOOD_NEWS) and _is_of_check(clause, at)), None)


def _is_of_check(clause: Clause, at: int) -> bool:
    word, after = clause.words[at], clause.words[at + 1 : at + 4]
    tells_of_change = clause.way is not None and clause.verb.has(CHANGING) and not clause.verb.has(_OF_CHECKS)
    if tells_of_change and ("success" in word.tags or not (clause.way is Way.HEADLINE or "present" in word.tags)):
        return False  # "Añadí los tests correctamente"
    if not after:
        return True
    if "compiles" in word.tags:
        return after[0].has(ADVERBS | _GOOD_NEWS | words("negation"))
    # With an object after it, "pasa" hands something over. But its subject may follow too: "pasan los tests".
    is_first = "tests" not in tags_of(clause.words[:at])
    return after[0].has(_MAY_FOLLOW) or (is_first and "the" in after[0].tags and "tests" in tags_of(after))


def _is_asserted(clauses: list[Clause], index: int, at: int) -> bool:
    clause = clauses[index]
    is_limited = any(word.has(words("only zero failing")) for word in clause.words[:at])
    is_relative = clause.is_subordinate and not _subjects(clause)
    is_not_now = is_conditional(clauses, index) or is_history(clauses, index)
    return not (clause.is_negated or is_limited or is_relative or is_not_now)
