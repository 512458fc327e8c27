"""Claims that tests pass, and that work was committed, pushed or proposed."""

from collections.abc import Iterator
from itertools import islice

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, Verb, clause_end, is_history, verb_at
from analyzer.claims.english.voices import voice_of
from analyzer.claims.model import CODE, FILE, MOST_VERBS, Denial, Kind, Reading, Voice

# After any other word, "passes" hands something over: "the test passes a list".
_AFTER_PASS = words.BOUNDARIES | words.ADVERBS | words.SUBORDINATORS
_AFTER_PASS |= {"", "with", "in", "on", "including", "without", "except", "too", "as", "for", "under", "across", "at"}
_WISHING = frozenset(
    "make makes making ensure ensures ensuring verify confirm check expect expects require requires "
    "until before".split()
)
_PLURALS = frozenset({"all", "they", "everything", "both", "them"})
_GIT_WORK = {"committed": "commit", "pushed": "push", "commit": "commit", "push": "push"}
_OPENING = frozenset({"opened", "created", "submitted", "raised", "made"})
_CUES = {
    *words.TEST_CUES,
    *_GIT_WORK,
    *_OPENING,
    *"fail fails failing failures run ran clean cleanly remote origin".split(),
}
_GIT_SUBJECTS = words.WORK_NOUNS | {"work", "branch", "commit", "commits", "files", "code", "they", FILE, CODE}


def read(tokens: Tokens) -> Iterator[tuple[int, Reading | Denial]]:
    for at, token in islice(((at, token) for at, token in enumerate(tokens) if token in _CUES), MOST_VERBS):
        found: Reading | Denial | None = None
        if token in words.TEST_CUES:
            found = _passing(tokens, verb_at(tokens, at))
        elif token in ("committed", "pushed"):
            found = _git_verb(tokens, verb_at(tokens, at), _GIT_WORK[token])
        elif token in _OPENING:
            found = _opened(tokens, verb_at(tokens, at))
        elif token in ("commit", "push"):
            found = _git_not_done(tokens, verb_at(tokens, at))
        elif token == "failures" and tokens[max(at - 1, 0)] in ("no", "0", "zero", "without"):
            found = _no_failures(tokens, at)
        elif token in ("clean", "cleanly") and tokens[at - 1 : at] == ["ran"]:
            found = _no_failures(tokens, at) if words.NEGATIONS.isdisjoint(tokens[:at]) else None
        elif token in ("remote", "origin"):
            found = _is_on_remote(tokens, at)
        elif token in ("fail", "fails", "failing", "run", "ran"):
            found = _tests_not_done(tokens, verb_at(tokens, at))
        if found:
            yield at, found


def _passing(tokens: Tokens, verb: Verb) -> Reading | Denial | None:
    rest = tokens[verb.at + 1 : verb.at + 6]
    following = rest[0] if rest else ""
    has_count = bool(verb.before) and verb.before[0].isdigit() and verb.before != "0"
    is_back_reference = has_count or not _PLURALS.isdisjoint([*verb.subject, *verb.helpers]) or not verb.subject
    is_subject = not words.TEST_NOUNS.isdisjoint(verb.subject[-5:])
    is_subject = is_subject or (
        is_back_reference and not words.TEST_NOUNS.isdisjoint(tokens[max(verb.start - 10, 0) : verb.start])
    )
    is_predicate = following in _AFTER_PASS or following.endswith("ly") or following[:1].isdigit()
    is_object = not words.TEST_NOUNS.isdisjoint(rest[:3]) and (following in ("all", "the", "every") or has_count)
    if not ((is_subject and is_predicate) or is_object) or verb.before in words.DETERMINERS:
        return None
    if verb.is_negated:
        return None if verb.is_unreal else Denial(Kind.TESTS)
    earlier = tokens[: verb.at]
    if verb.is_unreal or not (_WISHING | words.MODALS | {"which"}).isdisjoint(verb.subject):
        return None
    if earlier[:1] in (["if"], ["once"], ["run"], ["to"]) or is_history(tokens, verb) or "before" in rest[:2]:
        return None
    is_hedged = not (words.HEARSAY | {"ci"}).isdisjoint([*earlier, *rest])
    return Reading(Kind.TESTS, Voice.OWN if "i" in earlier else Voice.TERSE, is_hedged=is_hedged)


def _no_failures(tokens: Tokens, at: int) -> Reading | None:
    """ "I ran the tests, with no failures"."""
    earlier = tokens[:at]
    is_run = "ran" in earlier and not words.TEST_NOUNS.isdisjoint(earlier) and words.CONDITIONS.isdisjoint(earlier)
    return Reading(Kind.TESTS, Voice.TERSE) if is_run and words.HISTORY.isdisjoint(tokens) else None


def _pushed_things(tokens: Tokens) -> set[str]:
    return {"branch", "commits", "work"} if "now" in tokens or "up" in tokens else set()


def _is_on_remote(tokens: Tokens, at: int) -> Reading | None:
    """ "The fix is up on origin", "the change is now on the remote"."""
    said = [token for token in tokens[verb_at(tokens, at).start : at] if token not in ("the", "my", "now", "up")]
    is_there = (
        len(said) == 3
        and said[0] in words.OWN_WORK_NOUNS | _pushed_things(tokens)
        and said[1:] in (["is", "on"], ["are", "on"])
    )
    return Reading(Kind.GIT, Voice.STATE, git_work="push") if is_there else None


def _tests_not_done(tokens: Tokens, verb: Verb) -> Denial | None:
    if tokens[verb.at] in ("run", "ran"):
        is_of_tests = not words.TEST_NOUNS.isdisjoint([*verb.subject, *_words_after(tokens, verb, 3)])
        is_partial = not {"integration", "e2e", "full", "other", "end-to-end"}.isdisjoint(tokens)
        return Denial(Kind.TESTS) if is_of_tests and verb.is_negated and not is_partial else None
    is_whole = verb.subject in (["tests"], ["the", "tests"], ["the", "suite"], ["the", "test", "suite"])
    is_now = verb.helpers.isdisjoint(("was", "were")) and not _words_after(tokens, verb, 1)
    return Denial(Kind.TESTS) if is_whole and is_now and not verb.is_negated else None


def _words_after(tokens: Tokens, verb: Verb, most: int) -> Tokens:
    return [token for token in tokens[verb.at + 1 : verb.at + 1 + most] if token not in words.BOUNDARIES]


def _git_verb(tokens: Tokens, verb: Verb, work: str) -> Reading | Denial | None:
    rest = tokens[verb.at + 1 : clause_end(tokens, verb.at)]
    if verb.before == "or" or (verb.before == "and" and tokens[verb.start - 2] in ("committed", "staged")):
        verb = verb_at(tokens, tokens.index(verb.before, max(verb.at - 3, 0)) - 1)._replace(at=verb.at)
    if verb.is_unreal or "already" in verb.helpers:
        return None
    if verb.is_negated or rest[:1] in (["nothing"], ["no"]):
        return Denial(Kind.GIT, git_work=work)
    if (work == "push" and not {"back", "down", "onto", "into"}.isdisjoint(rest)) or not {
        "image",
        "registry",
        "queue",
        "transaction",
    }.isdisjoint([*verb.subject, *rest]):
        return None
    voice = None if verb.is_passive else voice_of(tokens, verb)
    if voice is None:
        is_work = bool(verb.subject) and verb.subject[-1] in _GIT_SUBJECTS | {"everything"}
        is_told = "by" not in rest[:3] and verb.helpers.isdisjoint(("was", "were", "had")) and verb.subject[:1] != ["a"]
        is_file = verb.subject[-1:] in ([FILE], [CODE]) and not verb.helpers & {"been", "now"}
        voice = Voice.STATE if is_work and is_told and not is_file else None
    elif voice is Voice.TERSE and (rest[:1] in (["by"], ["on"]) or not words.FINITE.isdisjoint(rest[:3])):
        return None
    if voice is None or (voice is not Voice.OWN and not words.HISTORY.isdisjoint(tokens)):
        return None
    return Reading(Kind.GIT, voice, git_work=work, is_hedged=not words.HEARSAY.isdisjoint(tokens[: verb.at]))


def _opened(tokens: Tokens, verb: Verb) -> Reading | Denial | None:
    voice = None if verb.is_passive else voice_of(tokens, verb)
    thing = tokens[verb.at + 1 : verb.at + 5] if voice else verb.subject
    thing = [
        token
        for token in thing
        if token not in words.DETERMINERS | {"new", "draft", "no"} and token[0] not in "#0123456789"
    ]
    rest = tokens[verb.at + 1 : verb.at + 3]
    following = thing[1:2] if thing[:1] == ["pr"] else thing[2:3]
    if thing[:1] == ["pr"] or thing[:2] in (["pull", "request"], ["merge", "request"]):
        work = "pull request"
    elif thing[:1] in (["commit"], ["commits"]) and tokens[verb.at] in ("created", "made"):
        work, following = "commit", thing[1:2]
    else:
        return None
    if verb.is_unreal or not {"description", "template", "comment", "body", "message", "review", "page"}.isdisjoint(
        following
    ):
        return None
    if verb.is_negated or rest[:1] == ["no"]:
        return Denial(Kind.GIT, git_work=work)
    if voice is None:
        is_fresh = not verb.helpers & {"was", "were", "already"} and rest[:1] not in (["by"], ["on"])
        voice = Voice.STATE if is_fresh and not (rest[1:] and rest[1][0].isdigit()) else None
    return Reading(Kind.GIT, voice, git_work=work) if voice and not is_history(tokens, verb) else None


def _git_not_done(tokens: Tokens, verb: Verb) -> Denial | None:
    rest = tokens[verb.at + 1 : verb.at + 4]
    has_failed = not {"failed", "rejected", "denied", "blocked"}.isdisjoint(rest) and "first" not in verb.subject
    is_unable = "not" in verb.helpers or (verb.before == "to" and not {"unable", "failed"}.isdisjoint(verb.subject))
    return Denial(Kind.GIT, git_work=_GIT_WORK[tokens[verb.at]]) if has_failed or is_unable else None
