"""Who is said to have done what a verb tells of, and how plainly."""

import itertools

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, Verb, is_past, noun_phrase
from analyzer.claims.model import FILE, MASKED_CODE, QUOTE, Voice

_FIXED_STATES = words.FIXING | {"applied", "implemented", "updated", "saved"}
_DELEGATES = frozenset({"it", "they", "one", "other"})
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
    is_delegate = any(
        before in _DELEGATES and (is_past(token) or token == "slept") for before, token in itertools.pairwise(earlier)
    )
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
    if verb.is_passive:
        is_description = following in ("as", "using", "with", "via", "at", "when", "on", "through", "inside")
        is_description = is_description or (following in ("in", "by") and word not in words.FIXING)
        is_work = subject[-1] in words.WORK_NOUNS or (word in words.FIXING and subject[-1] in MASKED_CODE)
        return Voice.STATE if word in _FIXED_STATES and is_work and not is_description else None
    # A headline, such as "Config updated."
    is_noun_phrase = len(subject) <= 5 and subject[-1] not in words.DETERMINERS | words.PREPOSITIONS | {"it", "last"}
    is_noun_phrase = is_noun_phrase and not any(token in words.FINITE or is_past(token) for token in subject[1:])
    is_start = tokens[verb.start - 1] in ("—", ";", ",", ":") if verb.start else True
    if (
        "insertions" in tokens or "insertion" in tokens or (word == "made" and not rest)
    ):  # git's own words, or a heading
        return None
    if not (is_noun_phrase and is_start) or helpers & {"has", "have"} or following not in words.AFTER_HEADLINE:
        return None
    if subject[0] in ("the", "a", "an", "here", "you", "they", "he", "she", QUOTE) or not words.FINITE.isdisjoint(
        rest[:6]
    ):
        return None
    if following == ":" and (rest[-1] in ("none", "0") or subject[0] == "what" or (rest[1:] and rest[1].isalpha())):
        return None
    return Voice.STATE if word in words.EDITING or not words.EDIT_NOUNS.isdisjoint(subject) else None
