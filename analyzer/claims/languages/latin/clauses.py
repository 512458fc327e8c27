"""A sentence as clauses, each with at most one verb that may report work, and the way in which it reports it.

The four languages differ in one thing that matters here. A Romance participle follows its auxiliary at once ("j'ai
corrigé le bug"), and a German one closes the clause ("ich habe den Fehler behoben"). In both, a clause may borrow its
auxiliary from an earlier one: "j'ai lu le code et corrigé le bug".
"""

from dataclasses import dataclass, field
from enum import Enum, auto

from analyzer.claims.languages.latin.vocabulary import Tags, Word
from analyzer.common.lazy import words

DETERMINERS = words("the a all adjectives number")
PREPOSITIONS = words("in to of by prepositions")
NAMES = words("path span quote")
ADVERBS = words("adverbs now")
JOINING = words("and comma")
AUXILIARIES = words("i_have we_have has been was is other_auxiliaries")
_BREAKS = words("stop colon comma open close and but that condition")
_FRESH_STARTS = words("stop colon")
_SUBORDINATING = words("that condition")
_ABILITY = words("managed can unable")
_FINITE = AUXILIARIES | _ABILITY | words("modal we_did it_did future")
_BEFORE_A_VERB = AUXILIARIES | ADVERBS | _ABILITY | words("impersonal pronouns negation myself all")
_NOT_VERBS = words("noun tests build lint types")
_LONGEST_HEADLINE = 6  # The number of words before the participle, as in "Validación de entrada añadida".


class Way(Enum):
    """The grammatical form in which a verb is used."""

    OWN = auto()  # "I fixed it"
    OURS = auto()  # "We fixed it"
    THEIRS = auto()  # "The subagent fixed it"
    HAS_BEEN = auto()  # "It has been fixed"
    WAS = auto()  # "It was fixed"
    IS = auto()  # "It is fixed"
    TERSE = auto()  # "Fixed the bug"
    HEADLINE = auto()  # "Bug fixed"
    UNABLE = auto()  # "I could not fix it"
    NO_NEWS = auto()  # "It gets fixed", "it had been fixed"


# In these forms, even a verb that is in no list may report a change.
_OF_ANY_VERB = (Way.OWN, Way.OURS, Way.HAS_BEEN, Way.WAS)


@dataclass
class Clause:
    lead: Tags  # The tags of the words and punctuation that opened the clause.
    words: list[Word] = field(default_factory=list)
    is_subordinate: bool = False
    is_unreal: bool = False  # A plan, a wish, an order or a condition.
    follows_condition: bool = False
    is_negated: bool = False
    way: Way | None = None
    at: int = 0  # The index of the verb, if `way` is not None.
    lender: "Clause | None" = None  # The clause whose auxiliary it borrows.

    @property
    def verb(self) -> Word:
        return self.words[self.at]

    def has(self, tags: Tags) -> bool:
        return any(word.has(tags) for word in self.words)

    def has_finite_verb(self) -> bool:
        return any(_is_finite(self.words, at) for at in range(len(self.words)))


def tags_of(span: list[Word]) -> Tags:
    return frozenset().union(*(word.tags for word in span))


def clauses_of(sentence: list[Word], *, verb_comes_last: bool) -> list[Clause]:
    clauses = _split(_with_restrictions(sentence))
    lender: Clause | None = None
    for previous, clause in zip([None, *clauses], clauses, strict=False):
        is_announced = previous is not None and previous.is_unreal and "colon" in clause.lead  # "Reste à faire : …"
        if not clause.lead.isdisjoint(_FRESH_STARTS):
            previous = lender = None
        clause.is_subordinate = not clause.lead.isdisjoint(_SUBORDINATING) or _is_relative(clause)
        if previous and "and" in clause.lead and not clause.has_finite_verb():
            clause.is_subordinate = clause.is_subordinate or previous.is_subordinate
        _find_verb(clause, lender, verb_comes_last=verb_comes_last)
        _find_mood(clause, previous, verb_comes_last=verb_comes_last)
        clause.is_unreal |= is_announced and clause.way not in (Way.OWN, Way.HAS_BEEN, Way.WAS)
        # A German main clause goes on after a clause that was put inside it.
        if clause.has_finite_verb() and not (verb_comes_last and clause.is_subordinate) and "open" not in clause.lead:
            lender = clause
    return clauses


def _split(sentence: list[Word]) -> list[Clause]:
    clauses = [Clause(frozenset({"stop"}))]
    has_verb = False
    for at, word in enumerate(sentence):
        if not word.has(_BREAKS) or _joins_names(sentence, at, has_verb=has_verb):
            clauses[-1].words.append(word)
            has_verb = has_verb or word.has(words("participle i_did it_did"))
        elif clauses[-1].words:
            clauses.append(Clause(word.tags))
            has_verb = False
        else:
            clauses[-1].lead |= word.tags
    return [clause for clause in clauses if clause.words]


def _with_restrictions(sentence: list[Word]) -> list[Word]:
    """Mark the two halves of "only" in "je n'ai changé qu'un mot", which neither deny nor open a clause."""
    found, half = list(sentence), None
    for at, word in enumerate(sentence):
        if (
            half is not None
            and "that" in word.tags
            and at + 1 < len(sentence)
            and sentence[at + 1].has(DETERMINERS | NAMES)
        ):
            found[half], found[at] = (found[index]._replace(tags=words("adverbs only")) for index in (half, at))
        if word.has(_BREAKS | words("negation")):
            half = at if "half_negation" in word.tags else None
    return found


def _joins_names(sentence: list[Word], at: int, *, has_verb: bool) -> bool:
    """Return whether a word joins two names, as in "a.py y b.py", and does not start a new clause."""
    if not (sentence[at].has(JOINING) and 0 < at < len(sentence) - 1):
        return False
    goes_on = at + 2 < len(sentence) and (
        _is_finite(sentence, at + 2) or sentence[at + 2].has(words("negation unchanged"))
    )
    return sentence[at - 1].has(NAMES) and sentence[at + 1].has(NAMES) and not (has_verb and goes_on)


def _is_finite(span: list[Word], at: int) -> bool:
    word = span[at]
    is_after_article = at > 0 and span[at - 1].has(PREPOSITIONS | words("the a"))
    is_plainly_finite = word.has(_FINITE) or ("i_did" in word.tags and not is_after_article)
    if is_plainly_finite and not word.has(words("doubtful unlisted")):
        return True
    is_noun = word.has(_NOT_VERBS | PREPOSITIONS | DETERMINERS) or is_after_article
    is_closing_participle = "participle" in word.tags and (at + 1 == len(span) or span[at + 1].has(PREPOSITIONS))
    return "present" in word.tags and not is_noun and not is_closing_participle


def _is_relative(clause: Clause) -> bool:
    """German "die" opens a relative clause if a finite verb closes it: ", die Duplikate entfernt"."""
    first, last = clause.words[0], clause.words[-1]
    opens = "comma" in clause.lead and "and" not in clause.lead and "which" in first.tags
    return (
        opens and ("participle" not in last.tags or last.has(words("present unlisted"))) and not _is_verb_second(clause)
    )


def _is_verb_second(clause: Clause) -> bool:
    return any(word.has(AUXILIARIES) for word in clause.words[1:-2]) or "passing" in clause.words[-1].tags


def _find_verb(clause: Clause, lender: Clause | None, *, verb_comes_last: bool) -> None:
    span = clause.words
    _guess_irregular_participle(span, verb_comes_last=verb_comes_last)
    everywhere = tags_of(span)
    for at in reversed(range(len(span))) if verb_comes_last else range(len(span)):
        if span[at].has(words("participle infinitive i_did we_did it_did")):
            helpers = everywhere if verb_comes_last else _helpers_before(span, at)
            ruling = everywhere if verb_comes_last else _ruling_before(span, at)
            if way := _way_of(span, at, helpers, ruling, verb_comes_last=verb_comes_last):
                clause.way, clause.at = way, at
                # In "lo que leí lo corregí", the search goes on past a verb that changes nothing.
                if verb_comes_last or not (way in (Way.OWN, Way.THEIRS) and "looking" in span[at].tags):
                    return
    if clause.way:
        return
    listed = [at for at, word in enumerate(span) if "participle" in word.tags]
    listed = [at for at in listed if "unlisted" not in span[at].tags] or listed
    if listed and not clause.has_finite_verb():
        clause.at = listed[-1 if verb_comes_last else 0]
        clause.way = _without_auxiliary(clause, lender, verb_comes_last=verb_comes_last)


def _guess_irregular_participle(span: list[Word], *, verb_comes_last: bool) -> None:
    """After "I have", an unknown word is a participle if it stands where one would: "j'ai repeint la barre"."""
    if verb_comes_last:
        has_auxiliary = any("i_have" in word.tags for word in span[:-1])
        places = (
            [len(span) - 1] if has_auxiliary and "unlisted" in span[-1].tags and not span[-2].has(DETERMINERS) else []
        )
    else:
        places = [at for at in range(1, len(span)) if "unknown" in span[at].tags and "i_have" in span[at - 1].tags]
    for at in places:
        span[at] = span[at]._replace(tags=words("unlisted participle"))


def _ruling_before(span: list[Word], at: int) -> Tags:
    """Return the tags of the auxiliaries before an infinitive.

    A pronoun that looks like an article may stand between them, as in "viens de le faire".
    """
    return _helpers_before(span, at - 1 if at and "the" in span[at - 1].tags else at)


def _helpers_before(span: list[Word], at: int) -> Tags:
    start = at
    while start and span[start - 1].has(_BEFORE_A_VERB):
        start -= 1
    return tags_of(span[start:at])


def _way_of(span: list[Word], at: int, helpers: Tags, before: Tags, *, verb_comes_last: bool) -> Way | None:
    """Return the form in which a verb is used.

    In German the pronoun must be there, because a word such as "aktualisierte" is an adjective as well as a verb.
    """
    tags = span[at].tags
    if not before.isdisjoint(_ABILITY) and not tags.isdisjoint(("infinitive", "participle")):
        if "unable" in before or "negation" in before:
            return Way.UNABLE
        if "managed" not in before:
            return Way.NO_NEWS
        return Way.OWN if "infinitive" in tags and "impersonal" not in before else Way.HAS_BEEN
    if "participle" in tags and (way := _by_auxiliary(helpers)):
        # In German, only its place at the end tells an unlisted verb from a noun.
        is_plain = "unlisted" not in tags or (way in _OF_ANY_VERB and (not verb_comes_last or at + 1 == len(span)))
        return way if is_plain else None
    if not tags.isdisjoint(("doubtful", "unlisted")) and at > 0 and span[at - 1].has(PREPOSITIONS | words("the a")):
        return None  # A noun, such as "el ajuste".
    if "i_did" in tags and (not verb_comes_last or "myself" in tags_of(span[max(at - 1, 0) : at + 2])):
        return Way.OWN
    if "it_did" in tags:
        is_passive = "impersonal" in helpers or (at + 1 < len(span) and "impersonal" in span[at + 1].tags)
        return Way.HAS_BEEN if is_passive else None if "doubtful" in tags else Way.THEIRS
    return Way.OURS if "we_did" in tags else None


def _by_auxiliary(helpers: Tags) -> Way | None:
    if "other_auxiliaries" in helpers:
        return Way.NO_NEWS
    if "i_have" in helpers:
        return Way.OWN
    if "been" in helpers or {"impersonal", "has"} <= helpers:
        return Way.HAS_BEEN
    ways = (("we_have", Way.OURS), ("was", Way.WAS), ("has", Way.THEIRS), ("is", Way.IS))
    return next((way for tag, way in ways if tag in helpers), None)


def _without_auxiliary(clause: Clause, lender: Clause | None, *, verb_comes_last: bool) -> Way | None:
    """Read a participle that has no auxiliary.

    It may borrow one from an earlier clause, report work in the style of a note, or only describe a noun.
    """
    verb, before, after = clause.verb, clause.words[: clause.at], clause.words[clause.at + 1 :]
    has_object = bool(after) and not after[0].has(PREPOSITIONS | ADVERBS | words("success"))
    opens = all(word.has(ADVERBS | words("negation all")) for word in before)
    if not clause.lead.isdisjoint(_SUBORDINATING) or _is_relative(clause) or (verb_comes_last and has_object):
        return None
    if lender and "open" not in clause.lead:
        if verb_comes_last:
            way = lender.way or _by_auxiliary(tags_of(lender.words))
        else:
            can_borrow = opens and lender.way and "participle" in lender.verb.tags
            way = lender.way if can_borrow and (has_object or "and" in clause.lead) else None
        if way and not (way is Way.NO_NEWS and opens and "fixing" in verb.tags and "and" not in clause.lead):
            clause.lender = lender
            return way if "unlisted" not in verb.tags or way in _OF_ANY_VERB else None
    if clause.is_subordinate or ("unlisted" in verb.tags and (lender or len(clause.words) == 1)):
        return None
    if opens and not (verb_comes_last and "unlisted" in verb.tags):
        return Way.TERSE if not lender or has_object or "fixing" in verb.tags else None
    if verb_comes_last:
        may_be_finite = "unlisted" in verb.tags and (after or opens or before[0].has(words("the myself my pronouns")))
        return None if may_be_finite or (lender and "present" in verb.tags) else Way.HEADLINE
    # A headline drops its articles. "El archivo generado" is only the start of a sentence.
    pairs = zip([None, *before], before, strict=False)
    has_article = any("the" in word.tags and not (left and left.has(PREPOSITIONS)) for left, word in pairs)
    is_short = len(before) <= _LONGEST_HEADLINE and not before[0].has(PREPOSITIONS) and not before[-1].has(PREPOSITIONS)
    has_infinitive = any("infinitive" in word.tags and "unlisted" not in word.tags for word in before)
    is_order = has_infinitive or ("doubtful" in verb.tags and after and "fixing" not in verb.tags)
    return Way.HEADLINE if is_short and not (has_object or has_article or is_order or lender) else None


def _find_mood(clause: Clause, previous: Clause | None, *, verb_comes_last: bool) -> None:
    ruling = tags_of(clause.words if verb_comes_last or not clause.way else clause.words[: clause.at])
    clause.is_negated = "negation" in ruling
    clause.is_unreal = "condition" in clause.lead or "modal" in ruling
    if clause.lender:
        clause.is_unreal |= clause.lender.is_unreal
        if clause.lender.is_negated and "but" not in clause.lead:
            clause.is_negated |= not verb_comes_last or clause.lender.way is None
    if previous:
        clause.follows_condition = previous.follows_condition or "condition" in previous.lead
        is_supposed = len(previous.words) == 1 and previous.has(words("modal"))  # "Supongamos que …"
        is_plainly_own = clause.way is Way.OWN and "doubtful" not in clause.verb.tags and not is_supposed
        if not is_plainly_own and not clause.lead.isdisjoint(("and", "that")):
            # "No creo que esté corregido" asserts as little as "comprueba que esté corregido".
            clause.is_unreal |= previous.is_unreal or ("that" in clause.lead and previous.is_negated)
