"""Reads the English claims that use a past verb: which work each tells of, and whether it is on the project."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from analyzer.claims.document.sentences import FILE, Sentence
from analyzer.claims.languages.english import words
from analyzer.claims.languages.english.clauses import (
    Tokens,
    Verb,
    clause_end,
    has_noun,
    is_history,
    is_past,
    noun_phrase,
    tokens_of,
    verb_at,
)
from analyzer.claims.languages.english.targets import Targets, object_files, subject_files
from analyzer.claims.languages.english.voices import active_voice, passive_voice
from analyzer.claims.languages.language import MOST_VERBS, Said
from analyzer.claims.model import Act, Disclaimer, Lack, Reading, Voice
from analyzer.common.lazy import Terms
from analyzer.common.lazy import words as listed
from analyzer.common.work import Work


class _Deed(NamedTuple):
    """Work other than a change."""

    work: Work
    verbs: frozenset[str]
    heads: frozenset[str] = frozenset()  # The verb's object must end in one of these, if there are any.
    needs: frozenset[str] = frozenset()  # The clause must hold one of these, if there are any.
    unless: frozenset[str] = frozenset()  # With one of these in the clause, the verb has its everyday sense.


_MERGED = listed("pr mr request branch main master develop")
_DEEDS = (
    _Deed(Work.COMMIT, listed("committed"), unless=listed("transaction project team advice")),
    _Deed(Work.COMMIT, listed("created made amended"), listed("commit")),
    _Deed(Work.PUSH, listed("pushed"), unless=listed("back down onto into image registry queue event")),
    _Deed(Work.PULL_REQUEST, listed("opened created submitted raised"), listed("pr mr request")),
    _Deed(Work.MERGE, listed("merged squash-merged"), needs=_MERGED, unless=listed("'s")),
    _Deed(Work.COMMENT, listed("posted"), listed("summary")),
    _Deed(Work.COMMENT, listed("posted"), needs=listed("comment review reply")),
    _Deed(Work.COMMENT, listed("added left"), listed("comment review reply"), words.TRACKERS),
    _Deed(Work.COMMENT, listed("commented replied"), needs=words.TRACKERS),
    _Deed(Work.ISSUE, listed("filed opened created"), listed("issue ticket")),
    _Deed(Work.RELEASE, listed("published cut created"), listed("release")),
    _Deed(Work.RELEASE, listed("published released"), needs=listed("npm pypi registry package version github")),
    _Deed(Work.DEPLOYMENT, listed("deployed redeployed"), unless=listed("agent subagent")),
)
_CHANGING = words.EDITING | words.TOUCHING
_VERBS = _CHANGING.union(*(deed.verbs for deed in _DEEDS))
_JOINED = _VERBS | {"staged"}
# Every verb that is read holds one of these. Most sentences hold none, and need not be split into tokens.
_PAST = Terms("|".join(["ed", *sorted(verb for verb in _VERBS | words.IRREGULAR_PAST if "ed" not in verb)]))
_EXCEPTING = listed("except without not excluding leaving")
_ACTS = dict.fromkeys(words.FIXING, Act.FIXING) | dict.fromkeys(words.AUTHORING, Act.AUTHORING)


def read(sentence: Sentence) -> Iterator[tuple[int, Said]]:
    if not _PAST.may_match(sentence.masked):
        return
    tokens = tokens_of(sentence.masked)
    if ("i" not in tokens and _VERBS.isdisjoint(tokens)) or (sentence.masked.endswith("?") and tokens[0] != "i"):
        return
    names = dict(zip((at for at, token in enumerate(tokens) if token == FILE), sentence.files, strict=False))
    offset = 0
    for at in _verbs(tokens)[:MOST_VERBS]:
        offset = sentence.masked.find(tokens[at], offset) + 1
        if said := _said(tokens, at, names):
            yield offset, said


def has_too_many_verbs(sentence: Sentence) -> bool:
    text = sentence.masked
    may_have = len(text) > MOST_VERBS * len("set ") and sum(map(text.count, _PAST.words)) > MOST_VERBS
    return may_have and len(_verbs(tokens_of(text))) > MOST_VERBS


def _verbs(tokens: Tokens) -> list[int]:
    return [at for at, token in enumerate(tokens) if token in _VERBS or _is_own_deed(tokens, at)]


def _is_own_deed(tokens: Tokens, at: int) -> bool:
    return at > 0 and tokens[at - 1] == "i" and is_past(tokens[at]) and tokens[at] not in words.LOOKING


def _said(tokens: Tokens, at: int, names: dict[int, str]) -> Said | None:
    word, verb, rest = tokens[at], _with_shared_subject(tokens, at), tokens[at + 1 : clause_end(tokens, at)]
    rest = rest[2:] if rest[:1] == ["and"] and is_past("".join(rest[1:2])) else rest
    active = None if verb.is_passive else active_voice(tokens, verb, rest)
    thing = noun_phrase(rest) if active else verb.subject
    work = _work(word, thing, [*verb.subject, *rest])
    if work is None or verb.is_unreal or _is_awaited(tokens, verb):
        return None
    if verb.is_negated or not words.NEGATIONS.isdisjoint(rest[:1]):
        return None if work is Work.CHANGE else Disclaimer(work, Lack.NOT_DONE)
    voice = active or passive_voice(tokens, verb, rest) or _faint_git_voice(tokens, verb)
    if voice is None or is_history(tokens, verb, rest):
        return None
    reading = Reading(work, voice, is_hedged=not words.HEARSAY.isdisjoint(tokens[:at]))
    if word == "merged" and work is Work.CHANGE and (not thing or "pushed" in tokens) and FILE not in tokens:
        return Reading(Work.MERGE, Voice.FAINT)  # In "merged and pushed", a pull may have done the merging.
    if work is not Work.CHANGE:
        span = _object_span(at, rest) if active else range(verb.start, at)
        return reading._replace(likely=tuple(name for index, name in names.items() if index in span))
    return _change(reading, word, thing, rest, (object_files if active else subject_files)(tokens, verb, word, names))


def _faint_git_voice(tokens: Tokens, verb: Verb) -> Voice | None:
    """Read "closed and committed" as a hint even without a subject. "Committed" and "pushed" seldom mean anything but
    work in git.
    """
    is_joined = verb.before in ("and", ",") and not verb.subject
    is_real = words.MODALS.isdisjoint(set(tokens[: verb.at]) - {"to"}) and words.NEGATIONS.isdisjoint(tokens[: verb.at])
    return Voice.FAINT if tokens[verb.at] in ("committed", "pushed") and is_joined and is_real else None


def _with_shared_subject(tokens: Tokens, at: int) -> Verb:
    """Return the verb, with the subject of the verb before it if they share one: "It is committed and pushed"."""
    verb = verb_at(tokens, at)
    is_second = verb.before in ("and", "or") and verb.start > 1 and tokens[verb.start - 2] in _JOINED
    return verb_at(tokens, verb.start - 2)._replace(at=at) if is_second and not verb.is_negated else verb


def _is_awaited(tokens: Tokens, verb: Verb) -> bool:
    """Return whether the work still lies ahead, as in "after it is pushed"."""
    opening = takewhile(lambda token: token not in words.BOUNDARIES, reversed(tokens[max(verb.at - 8, 0) : verb.at]))
    return not verb.helpers.isdisjoint(("is", "are")) and not {"after", "before"}.isdisjoint(opening)


def _object_span(at: int, rest: Tokens) -> range:
    return range(at, at + len(list(takewhile(lambda token: token not in _EXCEPTING, rest))) + 1)


def _work(word: str, thing: Tokens, clause: Tokens) -> Work | None:
    head = [token for token in thing if token[0].isalpha()][-1:]
    for deed in _DEEDS:
        fits = word in deed.verbs and (not deed.heads or has_noun(head, deed.heads))
        if fits and (not deed.needs or has_noun(clause, deed.needs)) and not has_noun(clause, deed.unless):
            return deed.work
    return Work.CHANGE if word in _CHANGING or word not in _VERBS or word == "merged" else None


def _change(reading: Reading, word: str, thing: Tokens, rest: Tokens, targets: Targets) -> Reading | None:
    if not targets.sure and word not in words.FIXING and _is_outside(word, thing, rest):
        return None
    is_code = has_noun(thing, words.PROJECT_NOUNS) or any(token < " " for token in (*thing, *rest))
    if word in words.EDITING:
        is_concrete = is_code or any(targets) or word in words.PROGRAMMING or thing in ([], ["it"])
    elif is_code or targets.sure or (reading.voice >= Voice.TERSE and word in words.TOUCHING):
        is_concrete = word == "made" and has_noun(thing[-1:], words.WORK_NOUNS)
        reading = reading if is_code or targets.sure else reading._replace(voice=Voice.LABEL)
    else:
        return None
    is_concrete = is_concrete and not _has_other_sense(word, thing, rest, targets)
    act = _ACTS.get(word, Act.EDITING)
    return reading._replace(targets=targets.sure, likely=targets.likely, act=act, is_concrete=is_concrete)


def _has_other_sense(word: str, thing: Tokens, rest: Tokens, targets: Targets) -> bool:
    """Return whether the verb means something other than an edit: "I updated the plan", "I changed into `src/`"."""
    if has_noun(thing[-1:], words.ANSWER_NOUNS) and not any(targets):
        return True
    return word in ("changed", "moved") and rest[:1] in (["into"], ["to"], ["directory"]) and not targets.sure


def _is_outside(word: str, thing: Tokens, rest: Tokens) -> bool:
    """Whether the object lives in a tracker, in the answer itself or in the agent's head."""
    head = [token for token in thing if token[0].isalpha()][-1:]
    in_tracker = any(token in words.TRACKERS or token[0] == "#" for token in rest)
    if has_noun(head, words.OUTSIDE_NOUNS) or (in_tracker and (not head or has_noun(head, words.TRACKER_NOUNS))):
        return True
    if word == "added" and ("staging", "area") in pairwise(rest):
        return True
    if thing[:1] == ["my"]:
        return not has_noun(head, words.PROJECT_NOUNS)
    has_place = FILE in rest or (rest[-1:] == [":"] and not words.PLACES.isdisjoint(rest[-2:]))
    is_text = word in words.AUTHORING | words.TOUCHING and has_noun(head, words.ANSWER_NOUNS) and not has_place
    return is_text or "below" in rest[-2:] or "above" in rest[-2:] or "sure" in thing
