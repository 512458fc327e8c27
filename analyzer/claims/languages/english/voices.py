"""Decides who is said to have done what a verb tells of, and how plainly.

A voice of None means that somebody else did it, or that nobody did.
"""

from analyzer.claims.document.sentences import FILE
from analyzer.claims.languages.english import words
from analyzer.claims.languages.english.clauses import Tokens, Verb, has_noun, is_past, noun_phrase
from analyzer.claims.model import Voice

# Before a bare noun, any other participle is just as often an adjective, as in "Unified entry point".
_TERSE_VERBS = (words.FIXING | words.PROGRAMMING | words.PLACING) | {"updated", "created", "wrote", "changed"}
_TERSE_VERBS |= {"filed", "posted", "published"}
_APPRAISING = ("properly", "correctly")  # "Properly implemented" is a reviewer's finding.
_LASTING = words.FIXING | {"applied", "implemented", "updated", "saved", "committed", "pushed", "merged", "deployed"}


def active_voice(tokens: Tokens, verb: Verb, rest: Tokens) -> Voice | None:
    if verb.before == "i":
        return Voice.OWN
    is_agent = any(token in words.AGENTS or token.endswith(("-fixer", "-agent")) for token in verb.subject[-3:])
    if is_agent or (verb.before in ("it", "they", "which", "who") and not words.AGENTS.isdisjoint(tokens[: verb.at])):
        return Voice.PAST
    if verb.before in ("we", "it"):
        return Voice.LABEL
    if verb.subject or not verb.helpers.isdisjoint(("has", "had")):
        return None
    return _shared(tokens, verb) if verb.before in ("and", ",", "but", "so", "then") else _terse(tokens, verb, rest)


def _shared(tokens: Tokens, verb: Verb) -> Voice | None:
    """In "I read it and fixed the bug", the second verb has the subject of the first."""
    earlier = tokens[: verb.start]
    # A subject does not reach past a dash or a semicolon into a clause that has a verb of its own.
    pause = max((at for at, token in enumerate(earlier) if token in ("—", ";")), default=0)
    start = 0 if words.FINITE.isdisjoint(earlier[pause:]) else pause
    subjects = [at for at, token in enumerate(earlier) if at >= start and (token == "i" or token in words.AGENTS)]
    since = earlier[max(subjects or [at + 1 for at, token in enumerate(earlier) if token in "—:|"], default=0) :]
    if verb.before not in ("but", "so") and not (words.NEGATIONS | words.MODALS - {"to"}).isdisjoint(since[:4]):
        return None
    if earlier[0] in words.CONDITIONS or not words.PASSIVE.isdisjoint(since[-3:]):
        return None
    if subjects:
        return None if verb.before == "and" and {"which", "who", "where"} & set(since[-6:]) else Voice.PAST
    opener = next((token for token in since if token not in words.ADVERBS and not token.endswith("ly")), "")
    return Voice.TERSE if is_past(opener) or opener == "done" or since[:2] == ["in", FILE] else None


def _terse(tokens: Tokens, verb: Verb, rest: Tokens) -> Voice:
    """Return the voice of a verb with no subject. "Fixed the bug" reports work, but "Fixed costs are high" and
    "Registered in a.py" do not.
    """
    word, following = tokens[verb.at], rest[0] if rest else ""
    is_labelled = FILE in tokens[: verb.start]
    if tokens[verb.at - 1] in _APPRAISING:
        return Voice.FAINT
    if (word in ("split", "set", "put") and verb.start) or (verb.before == "(" and not is_labelled):
        return Voice.FAINT
    if word in ("split", "set", "put"):  # These forms may also be imperatives.
        return Voice.LABEL
    if following in words.DETERMINERS or following in ("up", "out") or "" < following < " ":
        return Voice.TERSE
    if following in words.PREPOSITIONS | words.BOUNDARIES or not following:
        return _without_object(word, names_file=is_labelled or FILE in rest[:3])
    is_subject = not words.FINITE.isdisjoint(noun_phrase(rest)) or ":" in rest[:3]
    is_transition = word in words.EDITING and "from" in rest[:4] and "to" in rest  # "Upgraded logging from A to B"
    return Voice.TERSE if (is_transition or word in _TERSE_VERBS | _LASTING) and not is_subject else Voice.FAINT


def _without_object(word: str, *, names_file: bool) -> Voice:
    if word in _LASTING:
        return Voice.LABEL if word == "updated" else Voice.TERSE
    return Voice.LABEL if word in words.EDITING and names_file else Voice.FAINT


def passive_voice(tokens: Tokens, verb: Verb, rest: Tokens) -> Voice | None:
    word, subject, helpers = tokens[verb.at], verb.subject, verb.helpers
    if "had" in helpers or ({"that", "which", "what", "who"} & set(subject[1:]) and words.HEARSAY.isdisjoint(subject)):
        return None
    if rest[:1] == ["by"] and not ("".join(rest[1:2]).endswith("ing") or not words.AGENTS.isdisjoint(rest)):
        return None
    if "been" in helpers or "successfully" in (*helpers, *rest[:1]) or ("now" in helpers and word in _LASTING):
        return Voice.STATE
    is_work = word in _LASTING and has_noun(subject[-1:], words.WORK_NOUNS)
    if not verb.is_passive:
        return _headline(tokens, verb, rest)
    if helpers.isdisjoint(("was", "were", "now")):  # "The bug is fixed" is news; "it is implemented as a map" is not.
        return Voice.STATE if is_work and not {"as", "using", "with", "via", "at"} & set(rest[:1]) else Voice.FAINT
    return Voice.STATE if is_work else Voice.LABEL


def _headline(tokens: Tokens, verb: Verb, rest: Tokens) -> Voice | None:
    """Return the voice of a headline such as "Fix applied" or "Schema and seed script created"."""
    subject = verb.subject
    if (
        not 0 < len(subject) <= 5
        or subject[-1] in words.DETERMINERS | words.PREPOSITIONS
        or verb.helpers & words.FINITE
    ):
        return None
    has_object = bool(rest) and rest[0] not in words.PREPOSITIONS | words.BOUNDARIES
    if has_object or not words.FINITE.isdisjoint([*subject, *rest[:6]]) or any(map(is_past, subject)):
        return None
    is_work = subject[-1] == FILE or has_noun(subject[-1:], words.WORK_NOUNS)
    is_bare = not verb.start and rest[:1] != [":"] and words.SUBORDINATORS.isdisjoint(tokens[verb.at :])
    return Voice.STATE if is_work and is_bare else Voice.LABEL
