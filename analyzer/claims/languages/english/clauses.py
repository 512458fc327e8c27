"""The little syntax that the English rules need: tokens, clauses, and what stands before a verb."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from analyzer.claims.document.sentences import FILE
from analyzer.claims.languages.english import words
from analyzer.common.lazy import Pattern

_TOKEN = re.compile(r"[a-z][\w-]*+(?:\.\w++)*+|#?\d[\w./-]*+|[\x01-\x07,;:()|→]|'s\b|[—–]| -++ ")
_CONTRACTION = Pattern(
    r"can'?no?t|can't|won't|n't|'ve|'ll|'d\b|'re|'m\b|'s(?= been)|(?:(?<=\bit)|(?<=everything))'s|none of| & ",
    needs="'|cann|none of| & ",
)
_IN_FULL = {"n't": " not", "'ve": " have", "'re": " are", "'m": " am", "'s": " is", "none of": "no", " & ": " and "}
_COMMIT = re.compile(r"(?=.*\d)[0-9a-f]{7,40}|v\d+(?:\.\w+)+|(?:19|20)\d\d(?:-[\d-]+)?")
_PAST_UNITS = frozenset("session sessions run commit release week month year version phase pr turn sprint".split())
_EARLIER = ("last", "previous", "prior", "earlier")

Tokens = list[str]


def tokens_of(masked: str) -> Tokens:
    """Split a sentence into tokens.

    Every contracted modal verb becomes "would", because the rules only ask whether there is one.
    """
    if _CONTRACTION.may_match(masked := masked.replace("’", "'")):
        masked = _CONTRACTION.sub(lambda found: _IN_FULL.get(found[0], " would"), masked)
    return ["—" if token[0] in " –" else token for token in _TOKEN.findall(masked.removeprefix("[x]"))]


def has_noun(tokens: Tokens, nouns: frozenset[str]) -> bool:
    return any(
        token in nouns or token.removesuffix("s") in nouns or token.removesuffix("es") in nouns for token in tokens
    )


class Verb(NamedTuple):
    """A verb, with the auxiliaries and the subject before it."""

    at: int
    helpers: frozenset[str]  # Auxiliaries and adverbs.
    before: str  # The token before those; "" at the start of the sentence.
    start: int  # The index at which the clause starts.
    subject: Tokens

    @property
    def is_negated(self) -> bool:
        return not words.NEGATIONS.isdisjoint(self.helpers) or not words.NEGATIONS.isdisjoint(self.subject)

    @property
    def is_unreal(self) -> bool:
        """Whether the verb states a plan, a wish or a condition."""
        is_modal = self.before in words.MODALS or not self.helpers.isdisjoint(("be", "being", "get", "gets"))
        return is_modal or not words.CONDITIONS.isdisjoint(self.subject)

    @property
    def is_passive(self) -> bool:
        return not words.PASSIVE.isdisjoint(self.helpers)


def verb_at(tokens: Tokens, at: int) -> Verb:
    first = at
    while first and _is_helper(tokens[first - 1]):
        first -= 1
    helpers = frozenset(tokens[first:at])
    if helpers and tokens[first - 1] == ")" and "(" in tokens[1:first]:  # "The cap (LIB-2) has been added"
        first = max(index for index in range(first) if tokens[index] == "(")
    start = first
    while start and (tokens[start - 1] not in words.BOUNDARIES or _joins_nouns(tokens, start - 1, first)):
        start -= 1
    return Verb(at, helpers, tokens[first - 1] if first else "", start, tokens[start:first])


def _is_helper(token: str) -> bool:
    return token in words.ADVERBS or token in words.AUXILIARIES or (token.endswith("ly") and token != "apply")


def _joins_nouns(tokens: Tokens, at: int, verb: int) -> bool:
    """Return whether a comma or "and" only joins two files, as in "`a.py` and `b.py` were updated"."""
    is_list = 0 < at < verb - 1 and tokens[at - 1] in (FILE, ",") and tokens[at + 1] in (FILE, "and")
    return is_list and tokens[at] in (",", "and")


def clause_end(tokens: Tokens, at: int) -> int:
    for index in range(at + 1, len(tokens)):
        token = tokens[index]
        if token in words.HARD_BOUNDARIES or token in words.SUBORDINATORS:
            return index
        following = tokens[index + 1] if index + 1 < len(tokens) else ""
        opens_clause = is_past(following) or following in ("i", "it", "then", "not", "leaving")
        if token in (",", "and") and index > at + 1 and opens_clause:
            return index
    return len(tokens)


def is_past(token: str) -> bool:
    return (token.endswith("ed") and not token.endswith("eed")) or token in words.IRREGULAR_PAST


def is_history(tokens: Tokens, verb: Verb, rest: Tokens) -> bool:
    """Whether the clause puts the work in another time."""
    opening = tokens[: min(verb.start, 4)]  # "Yesterday, …", "In v2.1, …", "abc1234: …"
    if not words.HISTORY.isdisjoint([*verb.subject, *verb.helpers, *opening]) or any(map(_COMMIT.fullmatch, opening)):
        return True
    # In "Fixed the bug introduced last week", the time belongs to the nearer participle.
    for before, token in pairwise(takewhile(lambda token: not is_past(token) and token != "from", ["", *rest])):
        if token in ("yesterday", "ago", "upstream") or (token in _PAST_UNITS and before in _EARLIER):
            return True
        is_version = _COMMIT.fullmatch(token) and not (tokens[verb.at] == "committed" and token.isalnum())
        if before in ("in", "since") and verb.before != "i" and (is_version or token in _PAST_UNITS):
            return True
    return False


def noun_phrase(rest: Tokens) -> Tokens:
    """The noun phrase right after the verb."""
    rest = rest[1:] if rest[:1] in (["up"], ["out"], ["together"]) else rest
    ends = (index for index, token in enumerate(rest) if token in words.PREPOSITIONS or token in words.BOUNDARIES)
    return rest[: min(next(ends, len(rest)), 6)]
