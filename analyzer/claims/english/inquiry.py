"""Verbs of editing that tell of the agent's own search or thinking: "I dropped that hypothesis"."""

from itertools import takewhile

from analyzer.claims.english import words
from analyzer.claims.english.clauses import Tokens, clause_end, noun_phrase
from analyzer.claims.model import FILE

_THOUGHTS = frozenset(
    """hypothesis hypotheses theory theories suspect suspects suspicion reasoning finding findings conclusion
    conclusions diagnosis explanation investigation mind""".split()
)
# A program has these too, so they need "my" or a verb of scope.
_OWN_WORK = frozenset("search review analysis approach plan answer statement query grep strategy".split())
_SCOPING = frozenset("limited restricted widened extended expanded reduced".split())
_IDIOMS = frozenset(
    tuple(idiom.split("-"))
    for idiom in """pinned-down doubled-back rounded-up flipped-through moved-on dropped-into set-aside turned-to
    made-note made-notes saved-you factored-in""".split()
)
_FAULTS = frozenset("bug bugs regression failure failures crash cause problem race flaw".split())
_LOCATING = frozenset("pinned exposed reduced".split())


def tells_of_inquiry(tokens: Tokens, verb: int) -> bool:
    word = tokens[verb]
    before_object = verb + (tokens[verb + 1 : verb + 2] == ["that"])  # Here "that" opens no clause.
    rest = tokens[before_object + 1 : clause_end(tokens, before_object)]
    if not rest:
        return False
    if (word, rest[0]) in _IDIOMS:
        return True
    if word == "switched" and rest[0] == "to":
        return rest[-1] == "branch" or rest[1:2] in (["searching"], ["grepping"], ["reviewing"], ["inspecting"])
    if word in ("eliminated", "dropped") and "as" in rest and rest[-1] in ("cause", "suspect", "culprit"):
        return True
    if word in words.AUTHORING | words.PLACING - {"dropped"} and FILE in rest:
        return False  # Thoughts can be written into a file.
    thing = list(takewhile(lambda token: token not in ("and", "about"), noun_phrase(rest)))
    head = thing[-1] if thing else ""
    if head in _OWN_WORK:
        return "my" in thing or word in _SCOPING
    if word == "made" and head in words.ANSWER_NOUNS:
        return True
    return (head in _THOUGHTS and FILE not in rest) or (head in _FAULTS and word in _LOCATING)
