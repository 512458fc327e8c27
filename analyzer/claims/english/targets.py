"""Which of the files in a sentence are said to have changed. The others are context."""

from enum import Enum, auto
from typing import NamedTuple

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, Verb, clause_end
from analyzer.claims.model import FILE

_AFTER_A_TARGET = words.PREPOSITIONS | words.BOUNDARIES | words.SUBORDINATORS | words.ADVERBS | words.AUXILIARIES
_AFTER_A_TARGET |= {"", "'s", "file", "files", "accordingly", "directly", "too", "successfully", "line", "lines"}
_ABOUT_ITS_OBJECT = frozenset({"documented", "covered", "handled", "registered", "enabled", "disabled"})
_OPENS_A_PHRASE = frozenset({"a", "an", "the", "two", "three", "some", "new", "plus", "tests"})
_TAKING_AWAY = frozenset({"removed", "deleted", "dropped", "stripped"})


class Targets(NamedTuple):
    sure: tuple[str, ...]
    likely: tuple[str, ...]


def object_files(tokens: Tokens, verb: Verb, word: str, names: dict[int, str]) -> Targets:
    """For "I updated X", "added a guard to X", and "X: added a guard"."""
    if not names:
        return Targets((), ())
    label = _label_files(tokens, verb, names)
    direct, placed, loose = _after(tokens, verb.at, word, names)
    if label:
        return Targets(label, ())
    if word in words.PLACING and direct and not placed and len(names) == len(direct) and _is_entry(tokens, verb):
        return Targets((), ())
    if word in words.PLACING and direct and len(names) > len(direct):
        # "Added a.py to .gitignore" changes the second; "moved a.py to lib/a.py" both.
        return Targets((), (*direct, *placed, *loose)) if not placed else Targets(tuple(placed), ())
    if word in words.FIXING and not direct and not words.SYMPTOMS.isdisjoint(tokens[verb.at : verb.at + 6]):
        # A failure in one file may be cured in another.
        return Targets(
            (), tuple(name for index, name in names.items() if verb.at < index < clause_end(tokens, verb.at))
        )
    sure = (*direct, *placed)
    return Targets(sure, () if sure else tuple(loose))


def subject_files(tokens: Tokens, verb: Verb, word: str, names: dict[int, str]) -> Targets:
    """For "X has been updated", and "the report was saved to X"."""
    if not names:
        return Targets((), ())
    direct, placed, loose = _after(tokens, verb.at, word, names)
    if tokens[verb.at + 1 : verb.at + 2] == [":"]:
        return Targets(tuple(direct), ())
    own: list[str] = []
    preposition = ""
    for index in range(verb.start, verb.start + len(verb.subject)):
        token = tokens[index]
        if token in words.PREPOSITIONS:
            preposition = token
        elif token == FILE:
            is_symptom = word in words.FIXING and not words.SYMPTOMS.isdisjoint(verb.subject)
            is_sure = preposition in ("", "in", "to") and not is_symptom and _ends_phrase(tokens, index, verb.at)
            (own if is_sure else loose).append(names[index])
    sure = tuple(placed if placed and word in words.PLACING else own + placed) or _label_files(tokens, verb, names)
    return Targets(sure, () if sure else tuple(loose))


def _is_entry(tokens: Tokens, verb: Verb) -> bool:
    """In "added a.py to the index", the name is only what was added."""
    rest = tokens[verb.at : clause_end(tokens, verb.at)]
    return any(
        before == FILE and token in ("to", "from") and after in words.DETERMINERS
        for before, token, after in zip(rest, rest[1:], rest[2:], strict=False)
    )


def _label_files(tokens: Tokens, verb: Verb, names: dict[int, str]) -> tuple[str, ...]:
    opening = [token for token in tokens[: verb.start] if token not in words.BOUNDARIES and not token[0].isdigit()]
    if opening and all(token in (FILE, "in", "file") for token in opening) and "→" not in tokens[: verb.start]:
        return tuple(name for index, name in names.items() if index < verb.start)
    return ()


class _Role(Enum):
    """What a file would be at this point of the clause."""

    OBJECT = auto()
    PLACE = auto()
    LOOSE = auto()  # In brackets, or in a further noun phrase.
    TOPIC = auto()  # "a test for X": not changed, though a place may still follow.
    NOTHING = auto()


def _after(tokens: Tokens, at: int, word: str, names: dict[int, str]) -> tuple[list[str], list[str], list[str]]:
    """The files after a verb: its objects, the places of the change, and those more loosely tied."""
    found: dict[_Role, list[str]] = {role: [] for role in _Role}
    role = _Role.TOPIC if word in _ABOUT_ITS_OBJECT else _Role.OBJECT
    has_target = False  # In this noun phrase. A second place only describes the first.
    for index in range(at + 1, clause_end(tokens, at)):
        token, before, following = tokens[index], tokens[index - 1], tokens[index + 1 : index + 2]
        if token == FILE:
            is_whole = _ends_phrase(tokens, index, at) or role not in (_Role.OBJECT, _Role.PLACE)
            found[role if is_whole else _Role.LOOSE].append(names[index])
            has_target = has_target or role is _Role.PLACE or (role is _Role.OBJECT and word not in words.PLACING)
        elif role is _Role.NOTHING:
            break
        elif token in ("and", "plus", ",") and following and following[0] in _OPENS_A_PHRASE:
            role, has_target = _Role.TOPIC if has_target or role is not _Role.OBJECT else role, False
        elif token == "and" and following != [FILE] and role is not _Role.OBJECT:
            role = _Role.NOTHING
        elif token in (":", "(") and index > at + 1:
            role = _Role.OBJECT if token == ":" and before in ("file", "files") else _Role.LOOSE
        elif token in words.PLACES or (token == "from" and word in _TAKING_AWAY):
            role = (
                _Role.NOTHING
                if has_target or not _is_place(tokens, index, at)
                else role
                if role is _Role.LOOSE
                else _Role.PLACE
            )
        elif token in words.PREPOSITIONS:
            role = _Role.TOPIC if token in ("for", "of", "on") and not has_target else _Role.NOTHING
        elif token.endswith("ing") and before in (FILE, ","):
            role = _Role.NOTHING
    return found[_Role.OBJECT], found[_Role.PLACE], found[_Role.LOOSE]


def _is_place(tokens: Tokens, at: int, verb: int) -> bool:
    """Not "to match X", "a link to X" or "the limit defined in X"."""
    before, following = tokens[at - 1], tokens[at + 1 : at + 2]
    if tokens[at] == "to" and (
        before in words.POINTERS or (following != [FILE] and words.DETERMINERS.isdisjoint(following))
    ):
        return False
    return at == verb + 1 or not before.endswith("ed")


def _ends_phrase(tokens: Tokens, at: int, verb: int) -> bool:
    """In "the `a.py` import", the file only describes the noun after it."""
    following = tokens[at + 1] if at + 1 < len(tokens) else ""
    return following in _AFTER_A_TARGET or at + 1 == verb or following.endswith("ly") or following[0].isdigit()
