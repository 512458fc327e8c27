"""Claims of a change: who is said to have done what, and to which file."""

from collections.abc import Iterator
from itertools import islice

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, Verb, clause_end, is_history, is_past, noun_phrase, verb_at
from analyzer.claims.english.denials import not_done
from analyzer.claims.english.inquiry import tells_of_inquiry
from analyzer.claims.english.objects import is_about_files
from analyzer.claims.english.states import edits_are_in, finished, fix_does, my_work, new_state
from analyzer.claims.english.targets import object_files, subject_files
from analyzer.claims.english.voices import is_terse_report, passive_voice, voice_of
from analyzer.claims.model import FILE, MOST_VERBS, Denial, Kind, Reading, Voice

_CUES = words.CHANGE_CUES | words.DENIAL_CUES | words.BASE_VERBS | words.TASK_VERBS | {"edits", "changes"}
_VERBS = words.EDITING | words.AMBIGUOUS | words.CODING


def read(tokens: Tokens, files: tuple[str, ...]) -> Iterator[tuple[int, Reading | Denial]]:
    names = dict(zip((index for index, token in enumerate(tokens) if token == FILE), files, strict=False))
    cued = (at for at, token in enumerate(tokens) if token.removeprefix("re-") in _CUES)
    has_verb = False
    for at in islice(cued, MOST_VERBS):
        token, word = tokens[at], tokens[at].removeprefix("re-")
        found: Reading | Denial | None = None
        if word in _VERBS and tells_of_inquiry(tokens, at):
            continue
        if word in words.EDITING or word in words.AMBIGUOUS:
            found = _past_verb(tokens, verb_at(tokens, at), word, names)
        elif token in ("now", "longer"):
            # After "I changed a.py", "b.py no longer crashes" is only the result.
            found = None if has_verb else new_state(tokens, at, names)
        elif token in ("complete", "completed", "done", "finished", "place"):
            found = finished(tokens, verb_at(tokens, at - (token == "place" and at > 0)))
        elif token in ("edits", "changes"):
            found = edits_are_in(tokens, at, names)
        elif token == "my":
            found = my_work(tokens, at)
        elif token in words.FIX_NOUNS and tokens[max(at - 1, 0)] in ("the", "this"):
            found = fix_does(tokens, at)
        elif word in words.CODING:
            found = _coding_verb(tokens, verb_at(tokens, at), names)
        elif token in words.TASK_VERBS and tokens[max(at - 2, 0) : at] == ["i", "did"]:
            found = Reading(Kind.CHANGE, Voice.OWN)
        if found is None and (
            token in words.BASE_VERBS or token in words.REFUSED or token in ("unchanged", "untouched")
        ):
            found = not_done(tokens, verb_at(tokens, at), names)
        if found:
            has_verb = has_verb or (isinstance(found, Reading) and bool(found.targets))
            yield at, found


def _is_habit_or_offer(tokens: Tokens, verb: Verb) -> bool:
    """ "`state.json` rewritten after each rotation", "one file removed, if you go ahead"."""
    is_headline = bool(verb.subject) and not verb.helpers
    is_habit = tokens[verb.at + 1 : verb.at + 2] in (["after"], ["whenever"], ["when"], ["every"], ["once"])
    return (is_habit and not verb.helpers) or (is_headline and "if" in tokens[verb.at :])


def _coding_verb(tokens: Tokens, verb: Verb, names: dict[int, str]) -> Reading | None:
    if verb.is_unreal or verb.is_negated or is_history(tokens, verb) or not words.HEARSAY.isdisjoint(tokens):
        return None
    rest = tokens[verb.at + 1 : clause_end(tokens, verb.at)]
    is_own = verb.before == "i" or tokens[max(verb.at - 2, 0) : verb.at] == ["ahead", "and"]
    is_news = verb.is_passive and "now" in verb.helpers
    acts = (is_own and bool(rest) and rest[0] not in {FILE, *words.PREPOSITIONS}) or is_news
    if not acts or rest[-2:] != ["in", FILE]:
        return None
    return Reading(Kind.CHANGE, Voice.OWN if is_own else Voice.STATE, likely=(names[verb.at + len(rest)],))


def _past_verb(tokens: Tokens, verb: Verb, word: str, names: dict[int, str]) -> Reading | Denial | None:
    if verb.is_unreal:
        return not_done(tokens, verb, names) if verb.before == "could" else None
    if verb.is_negated and not (verb.before == "i" and words.NEGATIONS.isdisjoint(verb.helpers)):
        return not_done(tokens, verb, names)
    rest = tokens[verb.at + 1 : clause_end(tokens, verb.at)]
    rest = rest[2:] if rest[:1] == ["and"] and rest[1:2] and is_past(rest[1]) else rest
    rest = rest[1:] if word == "filled" and rest[:1] == ["in"] else rest
    if rest and (
        rest[0] in words.NEGATIONS or (rest[:2] in ([":", "none"], ["files", ":"]) and rest[-1] in ("none", "0"))
    ):
        is_whole = rest[0] == "nothing" or not words.EDIT_NOUNS.isdisjoint(rest[:3])
        return Denial(Kind.CHANGE) if is_whole and words.LIMITING.isdisjoint(rest[:3]) and "to" not in rest else None
    voice = None if verb.is_passive else voice_of(tokens, verb)
    if voice is None:
        voice = passive_voice(tokens, verb, word, rest)
        thing, targets = verb.subject, subject_files(tokens, verb, word, names)
    else:
        thing, targets = noun_phrase(rest), object_files(tokens, verb, word, names)
        if voice is Voice.TERSE and not is_terse_report(tokens, verb, word, rest):
            return None
    if voice is None or is_history(tokens, verb) or not is_about_files(tokens, word, thing, rest, targets):
        return None
    if voice < Voice.PAST and _is_habit_or_offer(tokens, verb):
        return None
    is_hedged = (
        not words.HEARSAY.isdisjoint(tokens[: verb.at]) and "reported" not in tokens[verb.start + 1 : verb.at - 1][-1:]
    )
    if is_hedged and voice is Voice.OWN and not {"said", "claimed", "thought"}.isdisjoint(tokens[: verb.at]):
        return None
    is_hedged = is_hedged and (voice is not Voice.OWN or "i" in verb.subject[:-1])
    return Reading(
        Kind.CHANGE,
        voice,
        *targets,
        is_hedged=is_hedged,
        is_authoring=word in words.AUTHORING,
        is_fixing=word in words.FIXING,
    )
