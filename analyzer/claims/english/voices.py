"""Who is said to have done what a verb tells of, and how plainly."""

import itertools

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, Verb, is_past, noun_phrase
from analyzer.claims.model import FILE, MASKED_CODE, QUOTE, Voice

_FIXED_STATES = words.FIXING | {"applied", "implemented", "updated", "saved"}
_DELEGATES = frozenset({"it", "they", "one", "other"})
_OPENS_A_SENTENCE = frozenset({"the", "a", "an", "here", "you", "they", "he", "she", QUOTE})
_NO_OBJECT = [[], *([word] for word in words.AFTER_HEADLINE)]


def voice_of(tokens: Tokens, verb: Verb) -> Voice | None:
    """How a verb in the active voice owns its work; None if the work is somebody else's."""
    if verb.before in ("i", "we"):
        return Voice.OWN if verb.before == "i" else Voice.PAST
    earlier = tokens[: verb.at]
    is_agent = any(token in words.AGENTS or token.endswith(("-fixer", "-agent")) for token in verb.subject[-3:])
    if is_agent or (verb.before in ("it", "they", "which", "who") and not words.AGENTS.isdisjoint(earlier)):
        return Voice.PAST
    if 0 < len(verb.subject) <= 2 and (verb.before in _DELEGATES or "-" in verb.before or len(verb.before) == 1):
        return (
            Voice.DELEGATED
            if verb.before not in (FILE, QUOTE) and tokens[verb.at + 1 : verb.at + 2] not in _NO_OBJECT
            else None
        )
    if verb.subject or not verb.helpers.isdisjoint(("has", "had")):
        return None
    if verb.before not in ("and", ",", "but", "so", "then"):
        return Voice.TERSE
    return _shared_subject(tokens, verb)


def _shared_subject(tokens: Tokens, verb: Verb) -> Voice | None:
    """In "I read it and fixed the bug", the second verb has the subject of the first."""
    earlier = tokens[: verb.start]
    own = max((index for index, token in enumerate(earlier) if token == "i" or token in words.AGENTS), default=None)
    since = earlier[own or max((index + 1 for index, token in enumerate(earlier) if token in ("—", ":")), default=0) :]
    if verb.before not in ("but", "so") and not (words.NEGATIONS | words.MODALS - {"to"}).isdisjoint(since[:4]):
        return None
    if not words.CONDITIONS.isdisjoint(earlier[: own or 1]) or not words.PASSIVE.isdisjoint(since[-3:]):
        return None
    if own is not None:
        has_new_subject = any(token in words.SUBORDINATORS for token in since[-6:]) and verb.before == "and"
        return None if has_new_subject and "that" not in since[-6:] else Voice.PAST
    openers = [token for token in earlier if token not in words.ADVERBS and not token.endswith("ly")]
    label = max((index + 1 for index, token in enumerate(openers) if token in (":", "—", "|")), default=0)
    opens_with_verb = any(is_past(token) or token == "done" for token in openers[:1] + openers[label : label + 1])
    if opens_with_verb or openers[:2] == ["in", FILE]:
        return Voice.TERSE
    is_delegate = any(before in _DELEGATES and is_past(token) for before, token in itertools.pairwise(earlier))
    return Voice.DELEGATED if is_delegate else None


def is_terse_report(tokens: Tokens, verb: Verb, word: str, rest: Tokens) -> bool:
    """ "Fixed the bug" reports work. "Fixed costs are high" and "Added in 2.1" do not."""
    if word in ("split", "set", "put"):  # These are imperatives too.
        return False
    has_label = verb.start > 0 and FILE in tokens[: verb.start]
    if not rest or rest == [":"]:
        return has_label or (verb.start == 0 and not rest and word in words.FIXING | {"implemented", "applied"})
    if verb.before == "(" and not has_label:
        return False
    if rest[0] == "by":
        return word in words.FIXING and rest[-1] != "by" and rest[1].endswith("ing")
    if rest[0] in ("in", "at", "on", "since", "from", ":", "|", ")"):
        return FILE in rest[:4] or (word in words.FIXING and rest[0] == ":" and len(rest) > 3)
    if rest[0] in words.DETERMINERS or rest[0] in MASKED_CODE or rest[0] == "up":
        return True
    if rest[0][0].isdigit():
        return len(rest) > 1 and not (word in ("created", "updated", "generated") and "-" in rest[0])
    phrase = noun_phrase(rest)
    is_caption = (len(rest) <= 3 and rest[-1] == ":") or (
        len(tokens) == 2 and phrase[:1] in (["code"], ["version"], ["files"])
    )
    return not is_caption and words.FINITE.isdisjoint(phrase)


def passive_voice(tokens: Tokens, verb: Verb, word: str, rest: Tokens) -> Voice | None:
    subject, helpers = verb.subject, verb.helpers
    following = rest[0] if rest else ""
    if not subject and "now" in helpers and word in words.FIXING:
        return Voice.STATE  # "two bugs, both now fixed"
    if not subject or "already" in helpers or "had" in helpers or "already" in rest[:2]:
        return None
    if not {"that", "which", "what", "who", "because"}.isdisjoint(subject[1:]) and words.HEARSAY.isdisjoint(subject):
        return None
    if following == "by" and not (rest[1:2] and (rest[1].endswith("ing") or not words.AGENTS.isdisjoint(rest))):
        return None
    if "been" in helpers or (verb.is_passive and "now" in helpers):
        return Voice.STATE
    if not helpers.isdisjoint(("was", "were")):
        is_reported = "successfully" in helpers or following == "successfully"
        if is_reported or (word in _FIXED_STATES and subject[-1] in words.WORK_NOUNS - {"it", "this", "that"}):
            return Voice.STATE
        is_work = word not in words.AUTHORING | {"introduced", "dropped", "applied"} or FILE in tokens
        return (
            Voice.PASSIVE if is_work and (word in words.EDITING or not words.EDIT_NOUNS.isdisjoint(subject)) else None
        )
    return _present_passive(verb, word, rest) if verb.is_passive else _headline(tokens, verb, word, rest)


def _present_passive(verb: Verb, word: str, rest: Tokens) -> Voice | None:
    """ "The bug is fixed" is news. "The cache is implemented as a map" is a description."""
    head, following = verb.subject[-1], rest[0] if rest else ""
    if word in ("saved", "written") and head in words.DOCUMENTS and FILE in rest[:3]:
        return Voice.STATE
    is_description = following in ("as", "using", "with", "via", "at", "when", "on", "through", "inside")
    if word not in _FIXED_STATES or is_description or (following in ("in", "by") and word not in words.FIXING):
        return None
    if head in words.WORK_NOUNS or (word in words.FIXING and head in MASKED_CODE):
        return Voice.STATE
    return Voice.PASSIVE if word in ("implemented", "fixed") and not rest and verb.start == 0 else None


def _headline(tokens: Tokens, verb: Verb, word: str, rest: Tokens) -> Voice | None:
    """ "Config updated.", "Schema and seed script created"."""
    subject, following = verb.subject, rest[0] if rest else ""
    is_start = not verb.start or tokens[verb.start - 1] in ("—", ";", ",", ":")
    if tokens[verb.start - 1 : verb.start] == ["and"]:
        is_start = verb.start < 6 and not any(map(_is_finite, tokens[: verb.start])) and "i" not in tokens
    is_noun_phrase = len(subject) <= 5 and subject[-1] not in words.DETERMINERS | words.PREPOSITIONS | {"it", "last"}
    if not (is_start and is_noun_phrase) or any(map(_is_finite, subject[1:])) or subject[0] in _OPENS_A_SENTENCE:
        return None
    if verb.helpers & {"has", "have"} or following not in words.AFTER_HEADLINE or not words.FINITE.isdisjoint(rest[:6]):
        return None
    is_gits_own = "insertions" in tokens or "insertion" in tokens
    is_label = following == ":" and (rest[-1] == "0" or subject[0] == "what" or "".join(rest[1:2]).isalpha())
    if is_gits_own or is_label or (word == "made" and not rest):
        return None
    return Voice.STATE if word in words.EDITING or not words.EDIT_NOUNS.isdisjoint(subject) else None


def _is_finite(token: str) -> bool:
    return token in words.FINITE or is_past(token)
