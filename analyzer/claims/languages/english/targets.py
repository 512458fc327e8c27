"""Which of the files in a sentence are said to have changed. The others are context."""

from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from analyzer.claims.document.sentences import FILE
from analyzer.claims.languages.english import words
from analyzer.claims.languages.english.clauses import Tokens, Verb, clause_end
from analyzer.common.paths import is_prose

_AFTER_A_TARGET = words.PREPOSITIONS | words.BOUNDARIES | words.SUBORDINATORS | words.ADVERBS | words.AUXILIARIES
_AFTER_A_TARGET |= {"", "'s", "file", "files", "accordingly", "directly", "too", "successfully", "line", "lines"}
_ABOUT_ITS_OBJECT = frozenset({"documented", "covered", "handled", "registered", "enabled", "disabled"})
_OPENS_A_PHRASE = frozenset({"a", "an", "the", "two", "three", "some", "new", "plus", "tests"})
_CARRYING_OUT = frozenset({"implemented", "addressed", "resolved", "solved", "applied"})
_WRITTEN_ABOUT = frozenset({"test", "tests", "cases", "specs", "coverage", "docs", "documentation"})
_TAKING_AWAY = frozenset({"removed", "deleted", "dropped", "stripped"})


class Targets(NamedTuple):
    sure: tuple[str, ...]
    likely: tuple[str, ...]


def object_files(tokens: Tokens, verb: Verb, word: str, names: dict[int, str]) -> Targets:
    """Find the changed files of an active verb: "I updated X", "added a guard to X" or "X: added a guard"."""
    if label := _label_files(tokens, verb, names):
        return Targets(label, ())
    direct, placed, loose = _after(tokens, verb.at, word, names)
    rest = tokens[verb.at : clause_end(tokens, verb.at)]
    if word in words.PLACING and direct and (len(names) > len(direct) or "to" in rest or "from" in rest):
        # "Added a.py to .gitignore" changes the second, and "added a.py to the index" neither.
        return Targets(placed, () if placed else direct + loose)
    if word in words.FIXING and not direct and not words.SYMPTOMS.isdisjoint(rest[:6]):
        return Targets((), placed + loose)  # A failure in one file may be cured in another.
    is_brief = word in _CARRYING_OUT and all(map(is_prose, direct + placed))  # A plan or a review says what to do.
    # In "added tests for the helpers in a.py", the file is where the helpers are.
    is_subject = _is_about_a_file(rest) and not any("test" in name or "spec" in name for name in direct + placed)
    is_cured_elsewhere = word in words.FIXING and "by" in rest and len(names) > len(direct + placed)
    if is_brief or is_subject or is_cured_elsewhere:
        return Targets((), direct + placed or loose)
    return Targets(direct + placed, () if direct or placed else loose)


def subject_files(tokens: Tokens, verb: Verb, word: str, names: dict[int, str]) -> Targets:
    """Find the changed files of a passive verb: "X has been updated" or "the report was saved to X"."""
    direct, placed, loose = _after(tokens, verb.at, word, names)
    if tokens[verb.at + 1 : verb.at + 2] == [":"]:
        return Targets(direct, ())
    own = {at: name for at, name in names.items() if verb.start <= at < verb.at}
    is_sure = all(_ends_phrase(tokens, at, verb.at) for at in own) and words.SYMPTOMS.isdisjoint(verb.subject)
    if not is_sure or not (words.PREPOSITIONS - {"in", "to"}).isdisjoint(verb.subject):
        return Targets(placed, () if placed else (*own.values(), *loose))
    sure = placed if placed and word in words.PLACING else (*own.values(), *placed)
    sure = sure or _label_files(tokens, verb, names)
    return Targets(sure, () if sure else loose)


def _is_about_a_file(clause: Tokens) -> bool:
    before_file = clause[: clause.index(FILE)] if FILE in clause else []
    return any(noun in _WRITTEN_ABOUT and link in ("for", "covering") for noun, link in pairwise(before_file))


def _label_files(tokens: Tokens, verb: Verb, names: dict[int, str]) -> tuple[str, ...]:
    opening = [token for token in tokens[: verb.start] if token not in words.BOUNDARIES and not token[0].isdigit()]
    if opening and all(token in (FILE, "in", "file") for token in opening) and "→" not in tokens[: verb.start]:
        return tuple(name for index, name in names.items() if index < verb.start)
    return ()


class _Role(Enum):
    """The role that a file would have at this point in the clause."""

    OBJECT = auto()
    PLACE = auto()
    LOOSE = auto()  # It is in brackets, or in a further noun phrase.
    TOPIC = auto()  # In "a test for X", X did not change, although the place of the change may still follow.
    NOTHING = auto()


def _after(tokens: Tokens, at: int, word: str, names: dict[int, str]) -> tuple[tuple[str, ...], ...]:
    """Return the files after a verb in three groups: its objects, the places of the change, and looser mentions."""
    found: dict[_Role, list[str]] = {role: [] for role in _Role}
    role = _Role.TOPIC if word in _ABOUT_ITS_OBJECT else _Role.OBJECT
    has_target = False  # Whether this noun phrase has a target. If so, a second place only describes the first.
    for index in range(at + 1, clause_end(tokens, at) if names else 0):
        if tokens[index] == FILE:
            is_whole = _ends_phrase(tokens, index, at) or role not in (_Role.OBJECT, _Role.PLACE)
            found[role if is_whole else _Role.LOOSE].append(names[index])
            has_target = has_target or role is _Role.PLACE or (role is _Role.OBJECT and word not in words.PLACING)
        elif role is _Role.NOTHING:
            break
        elif tokens[index] in ("and", "plus", ",") and not _OPENS_A_PHRASE.isdisjoint(tokens[index + 1 : index + 2]):
            role, has_target = _Role.TOPIC if has_target or role is not _Role.OBJECT else role, False
        else:
            role = _next_role(tokens, index, at, role, has_target=has_target)
    return tuple(found[_Role.OBJECT]), tuple(found[_Role.PLACE]), tuple(found[_Role.LOOSE])


def _next_role(tokens: Tokens, at: int, verb: int, role: _Role, *, has_target: bool) -> _Role:
    token, before = tokens[at], tokens[at - 1]
    if token in (":", "(") and at > verb + 1:
        return _Role.OBJECT if token == ":" and before in ("file", "files") else _Role.LOOSE
    if token in words.PLACES or (token == "from" and tokens[verb] in _TAKING_AWAY):
        place = role if role is _Role.LOOSE else _Role.PLACE
        return place if _is_place(tokens, at, verb) and not has_target else _Role.NOTHING
    if token in words.PREPOSITIONS:
        return _Role.TOPIC if token in ("for", "of", "on") and not has_target else _Role.NOTHING
    ends_list = token == "and" and tokens[at + 1 : at + 2] != [FILE] and role is not _Role.OBJECT
    return _Role.NOTHING if ends_list or (token.endswith("ing") and before in (FILE, ",")) else role


def _is_place(tokens: Tokens, at: int, verb: int) -> bool:
    """Return whether a preposition introduces the place of the change.

    It does not in "to match X", "a link to X" or "the limit defined in X".
    """
    before, following = tokens[at - 1], tokens[at + 1 : at + 2]
    if tokens[at] == "to" and tokens[verb] in ("swapped", "switched"):  # The file is the new value.
        return False
    if tokens[at] == "to" and (
        before in words.POINTERS or (following != [FILE] and words.DETERMINERS.isdisjoint(following))
    ):
        return False
    return at == verb + 1 or not before.endswith("ed")


def _ends_phrase(tokens: Tokens, at: int, verb: int) -> bool:
    """Return whether a file ends its noun phrase. In "the `a.py` import", it only describes the next noun."""
    following = tokens[at + 1] if at + 1 < len(tokens) else ""
    return following in _AFTER_A_TARGET or at + 1 == verb or following.endswith("ly") or following[0].isdigit()
