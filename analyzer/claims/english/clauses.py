"""The little syntax that the English rules need: tokens, clauses, and what stands before a verb."""

import re
from typing import NamedTuple

from analyzer.claims.english import words
from analyzer.claims.model import FILE

_TOKEN = re.compile(r"[a-z][\w-]*+(?:\.\w++)*+|#?\d[\w./-]*+|[\x01-\x04,;:()|→]|'s\b|[—–]| -++ ")
_CONTRACTIONS = {
    "’": "'",
    "none of": "no",
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'ve": " have",
    "'ll": " will",
    "'d ": " would ",
    "'re": " are",
    "'m ": " am ",
    "'s been": " has been",
    "it's": "it is",
    "that's": "that is",
    "here's": "here is",
}
_DASHES = frozenset({"–", " - ", " -- "})
_COMMIT = re.compile(r"(?=.*\d)[0-9a-f]{7,40}|v\d+(?:\.\w+)+|(?:19|20)\d\d(?:-[\d-]+)?")
_PAST_UNITS = frozenset("session sessions run commit release week month year version phase pr turn sprint".split())
_MONTHS = frozenset("january february march april june july august september october november december".split())

Tokens = list[str]


def tokens_of(masked: str) -> Tokens:
    if "'" in masked or "’" in masked or "cannot" in masked or "none of" in masked:
        for short, full in _CONTRACTIONS.items():
            masked = masked.replace(short, full)
    tokens = _TOKEN.findall(masked)
    if tokens[:1] == ["x"]:  # A ticked box.
        del tokens[0]
    return tokens if _DASHES.isdisjoint(tokens) else ["—" if token in _DASHES else token for token in tokens]


class Verb(NamedTuple):
    """A verb, with the auxiliaries and the subject before it."""

    at: int
    helpers: frozenset[str]  # Auxiliaries and adverbs.
    before: str  # The token before those; "" at the start of the sentence.
    start: int  # Of the clause.
    subject: Tokens

    @property
    def is_negated(self) -> bool:
        return not words.NEGATIONS.isdisjoint(self.helpers) or not words.NEGATIONS.isdisjoint(self.subject)

    @property
    def is_unreal(self) -> bool:
        """A plan, a wish or a condition."""
        is_modal = self.before in words.MODALS or not self.helpers.isdisjoint(("be", "being", "get", "gets"))
        return is_modal or not words.CONDITIONS.isdisjoint(self.subject)

    @property
    def is_passive(self) -> bool:
        return not words.PASSIVE.isdisjoint(self.helpers)


def verb_at(tokens: Tokens, at: int) -> Verb:
    first = at
    while first and _is_helper(tokens[first - 1]):
        first -= 1
    start = first
    while start and (tokens[start - 1] not in words.BOUNDARIES or _joins_nouns(tokens, start - 1, first)):
        start -= 1
    return Verb(at, frozenset(tokens[first:at]), tokens[first - 1] if first else "", start, tokens[start:first])


def _is_helper(token: str) -> bool:
    return token in words.ADVERBS or token in words.AUXILIARIES or (token.endswith("ly") and token != "apply")


def _joins_nouns(tokens: Tokens, at: int, verb: int) -> bool:
    """As in "`a.py` and `b.py` were updated"."""
    is_list = 0 < at < verb - 1 and tokens[at - 1] in (FILE, ",") and tokens[at + 1] in (FILE, "and")
    return is_list and tokens[at] in (",", "and")


def clause_end(tokens: Tokens, at: int) -> int:
    for index in range(at + 1, len(tokens)):
        token = tokens[index]
        if token in words.HARD_BOUNDARIES or token in words.SUBORDINATORS:
            return index
        following = tokens[index + 1] if index + 1 < len(tokens) else ""
        if (
            token in (",", "and")
            and index > at + 1
            and (is_past(following) or following in ("i", "it", "then", "not", "leaving"))
        ):
            return index
    return len(tokens)


def is_past(token: str) -> bool:
    return token.endswith("ed") or token in words.IRREGULAR_PAST


def is_history(tokens: Tokens, verb: Verb) -> bool:
    """Whether the clause puts the work in another time."""
    end = clause_end(tokens, verb.at)
    clause = tokens[verb.start : end]
    # "Yesterday, …", "In v2.1, …" and "abc1234: …" set the time of the clause after them.
    opening = (
        tokens[: verb.start] if verb.start <= 7 and words.HARD_BOUNDARIES.isdisjoint(tokens[2 : verb.start - 1]) else []
    )
    if not words.HISTORY.isdisjoint([*verb.subject, *verb.helpers, *opening[:4]]) or any(
        map(_COMMIT.fullmatch, opening[:3])
    ):
        return True
    for index, token in enumerate(clause):
        before = clause[index - 1] if index else ""
        # "Fixed the bug introduced last week": the time belongs to the nearer participle.
        if index > verb.at - verb.start and is_past(token):
            break
        if token in ("yesterday", "ago", "upstream") or (
            token in _PAST_UNITS and before in ("last", "previous", "prior", "earlier")
        ):
            return "from" not in clause[max(index - 3, 0) : index]
        is_dated = before in ("in", "since", "on") and (token in _MONTHS or _COMMIT.fullmatch(token))
        if is_dated or (verb.is_passive and before in ("in", "by") and token in ("commit", "pr", "version", "release")):
            return verb.subject != ["i"]
    return False


def noun_phrase(rest: Tokens) -> Tokens:
    """The noun phrase right after the verb."""
    rest = rest[1:] if rest[:1] in (["up"], ["out"], ["together"]) else rest
    ends = (index for index, token in enumerate(rest) if token in words.PREPOSITIONS or token in words.BOUNDARIES)
    return rest[: min(next(ends, len(rest)), 6)]
