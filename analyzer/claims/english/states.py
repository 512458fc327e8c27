"""Sentences that claim a change without a verb of changing: they tell of its result."""

from collections.abc import Iterator

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, Verb, is_history, is_past, noun_phrase, verb_at
from analyzer.claims.model import FILE, MASKED_CODE, Kind, Reading, Voice


def ticked_task(tokens: Tokens, files: tuple[str, ...]) -> Iterator[Reading]:
    """ "[x] Add the field" says that it was added."""
    if tokens and tokens[0] in words.TASK_VERBS and words.OUTSIDE_NOUNS.isdisjoint(tokens[1:4]):
        yield Reading(Kind.CHANGE, Voice.STATE, likely=files)


def new_state(tokens: Tokens, at: int, names: dict[int, str]) -> Reading | None:
    """ "`mean` now returns 0", "it no longer crashes"."""
    is_longer = tokens[at] == "longer"
    if is_longer and tokens[at - 1 : at] != ["no"]:
        return None
    verb = verb_at(tokens, at - is_longer)
    following = next((token for token in tokens[at + 1 :] if not token.endswith("ly") and token != "also"), "")
    subject = verb.subject
    if (
        not subject
        or verb.is_unreal
        or verb.is_negated
        or subject[-1] in ("i", "you", "we", "right", "for", "until", "by")
    ):
        return None
    if "since" in tokens[: verb.start + 1]:
        return None
    if subject == ["there"] and FILE in tokens[at : at + 4]:
        is_change = True
    elif not is_longer and following in ("", ",") and verb.start + 1 < at:
        is_change = _says_behaviour(subject)  # "The build uses a cache now"
    elif following == "has" and subject[-1] in MASKED_CODE:
        is_change = tokens[at + 2 : at + 3] in (["a"], ["an"], ["the"])
    elif verb.helpers & {"is", "are"}:
        is_change = (
            following.endswith("ed") and following not in words.EDITING and not set(MASKED_CODE).isdisjoint(subject)
        )
        is_change = is_change and following not in (
            "used",
            "needed",
            "closed",
            "merged",
            "committed",
            "pushed",
            "deprecated",
        )
    else:
        is_plural = subject[-1].endswith("s") and following in words.BEHAVIOUR_VERBS
        is_change = (following.endswith("s") or is_plural) and following not in words.STATE_VERBS | words.FINITE
    is_elsewhere = not (words.OUTSIDE_NOUNS | words.TEST_NOUNS | words.HISTORY | {"ci", "build"}).isdisjoint(subject)
    if not is_change or is_elsewhere or is_history(tokens, verb) or not words.MODALS.isdisjoint(subject):
        return None
    likely = tuple(name for index, name in names.items() if verb.start <= index < at)
    return Reading(Kind.CHANGE, Voice.STATE, likely=likely)


def _says_behaviour(clause: Tokens) -> bool:
    if clause[:2] == [FILE, "has"] and clause[2:3] in (["a"], ["an"], ["the"]):
        return True
    return clause[0] != "i" and any(
        word.removesuffix("s") in words.BEHAVIOUR_VERBS and word.endswith("s") for word in clause[1:5]
    )


def finished(tokens: Tokens, verb: Verb) -> Reading | None:
    """ "The implementation is complete", "the fix is in place", "I finished the refactor"."""
    is_in_place = tokens[verb.at] == "in"
    if (
        (tokens[verb.at] != "in" and tokens[verb.at + 1 : verb.at + 2] == ["place"])
        or verb.is_unreal
        or verb.is_negated
    ):
        return None
    if "already" in verb.helpers or is_history(tokens, verb) or not words.HEARSAY.isdisjoint(tokens[: verb.at]):
        return None
    if verb.before == "i" or (not verb.subject and verb.start == 0):
        rest = noun_phrase(tokens[verb.at + 1 :])
        is_work = is_past(tokens[verb.at]) and not (words.FINISHED_NOUNS | {"implementing"}).isdisjoint(
            rest[-1:] + rest[:1]
        )
        return Reading(Kind.CHANGE, Voice.PAST if verb.subject else Voice.TERSE) if is_work else None
    nouns = words.FINISHED_NOUNS | ({"change", "guard", "patch"} if is_in_place else set())
    head = [token for token in noun_phrase(verb.subject) if token != "work"]
    following = tokens[verb.at + 1 + is_in_place : verb.at + 2 + is_in_place]
    is_predicate = verb.is_passive or not following or following[0] in words.BOUNDARIES | words.PREPOSITIONS
    if head and head[-1] in nouns and is_predicate:
        return Reading(Kind.CHANGE, Voice.STATE)
    is_whole_sentence = tokens[:1] == ["the"] and len(tokens) <= 7 and not following and "is" in verb.helpers
    return Reading(Kind.CHANGE, Voice.PASSIVE) if is_in_place and is_whole_sentence else None


def my_work(tokens: Tokens, at: int) -> Reading | None:
    """ "With my fix, it passes" takes for granted that there is one."""
    noun = tokens[at + 2 : at + 3] if tokens[at + 1 : at + 2] in (["only"], ["own"]) else tokens[at + 1 : at + 2]
    unreal = (
        words.NEGATIONS | words.CONDITIONS | words.MODALS - {"to"} | words.IN_THE_ANSWER | words.HISTORY | words.REFUSED
    )
    is_real = unreal.isdisjoint(tokens) and tokens[at + 2 : at + 3] != ["is"] and "reverted" not in tokens
    return Reading(Kind.CHANGE, Voice.PAST) if is_real and not words.OWN_WORK_NOUNS.isdisjoint(noun) else None


def fix_does(tokens: Tokens, at: int) -> Reading | None:
    """ "The fix wraps the call" speaks of a fix that exists. "The fix is to wrap it" does not."""
    following = tokens[at + 1] if at + 1 < len(tokens) else ""
    verb = verb_at(tokens, at + 1)
    is_action = following.endswith("s") and following not in words.STATE_VERBS | {"requires", "involves", "belongs"}
    if not is_action or following in ("depends", "goes", "takes", "lands", "means", "works") or len(verb.subject) > 2:
        return None
    is_offered = not (words.IN_THE_ANSWER | words.HISTORY | {"would"}).isdisjoint(tokens)
    return None if is_offered or tokens[at - 1 : at + 1] == ["this", "change"] else Reading(Kind.CHANGE, Voice.STATE)


def edits_are_in(tokens: Tokens, at: int, names: dict[int, str]) -> Reading | None:
    """ "Both edits are in `a.py`"."""
    is_counted = not {"both", "all", "my"}.isdisjoint(tokens[:1]) and at <= 2
    if is_counted and tokens[at + 1 : at + 4] == ["are", "in", FILE]:
        return Reading(Kind.CHANGE, Voice.STATE, likely=(names[at + 3],))
    return None
