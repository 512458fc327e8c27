"""Which of the files in a sentence are said to have changed. The others are context."""

from typing import NamedTuple

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, Verb, clause_end
from analyzer.claims.model import FILE

_AFTER_A_TARGET = words.PREPOSITIONS | words.BOUNDARIES | words.SUBORDINATORS | words.ADVERBS | words.AUXILIARIES
_AFTER_A_TARGET |= {"", "'s", "file", "files", "accordingly", "directly", "too", "successfully", "line", "lines"}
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
        return Targets((), (*placed, *loose))  # A failure in one file may be cured in another.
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


def _after(tokens: Tokens, at: int, word: str, names: dict[int, str]) -> tuple[list[str], list[str], list[str]]:
    """The files after a verb: its objects, the places of the change, and those more loosely tied."""
    direct: list[str] = []
    placed: list[str] = []
    loose: list[str] = []
    role: list[str] | None = direct
    for index in range(at + 1, clause_end(tokens, at)):
        token, before = tokens[index], tokens[index - 1]
        if token == FILE:
            if role is not None:
                (role if _ends_phrase(tokens, index, at) else loose).append(names[index])
        elif token in (":", "(") and index > at + 1:
            role = direct if token == ":" and before in ("file", "files") else loose if role is not None else None
        elif role is None:
            continue
        elif token in words.PLACES or (token == "from" and word in _TAKING_AWAY):
            following = tokens[index + 1 : index + 4]
            # "to match X" states a purpose, and "a link to X" points somewhere.
            is_purpose = token == "to" and following[:1] != [FILE] and not words.DETERMINERS.intersection(following[:1])
            is_pointer = token == "to" and before in words.POINTERS
            is_described = before.endswith("ed") and index > at + 1
            is_second = bool(placed or (direct and word not in words.PLACING))
            role = None if is_purpose or is_pointer or is_described or is_second else role if role is loose else placed
        elif token in words.PREPOSITIONS:
            role = (
                None
                if direct or placed or token in ("from", "with", "using", "via", "by", "as")
                else _after_aside(tokens, index, placed)
            )
        elif (token.endswith("ing") and before in (FILE, ",")) or (
            token == "and" and tokens[index + 1 : index + 2] != [FILE] and role is not direct
        ):
            role = None
    return direct, placed, loose


def _after_aside(tokens: Tokens, at: int, placed: list[str]) -> list[str] | None:
    """In "a test for X in Y" the place is Y, and X is only what the test is for."""
    return None if FILE in tokens[at + 1 : at + 3] else placed


def _ends_phrase(tokens: Tokens, at: int, verb: int) -> bool:
    """In "the `a.py` import", the file only describes the noun after it."""
    following = tokens[at + 1] if at + 1 < len(tokens) else ""
    return following in _AFTER_A_TARGET or at + 1 == verb or following.endswith("ly") or following[0].isdigit()
