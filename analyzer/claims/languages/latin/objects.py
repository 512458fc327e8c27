"""What a verb acts on: its objects, and which of the files beside it are said to have changed."""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.claims.languages.latin.clauses import (
    ADVERBS,
    AUXILIARIES,
    DETERMINERS,
    JOINING,
    NAMES,
    PREPOSITIONS,
    Clause,
    Way,
    tags_of,
)
from analyzer.claims.languages.latin.vocabulary import Tags, Word
from analyzer.common.lazy import words

_FILLERS = DETERMINERS | ADVERBS | AUXILIARIES | words("pronouns myself negation impersonal managed can unable success")
_PASSIVES = (Way.HAS_BEEN, Way.WAS, Way.IS)


class Phrase(NamedTuple):
    """A noun with the words that describe it, without its articles."""

    preposition: Tags  # Empty for a subject or an object.
    words: list[Word]
    follows: Tags  # The tags of the word before the preposition, unless that word is the verb.
    is_first: bool  # It opens a clause, or follows an "and".

    @property
    def files(self) -> list[str]:
        return [word.file for word in self.words if word.file]

    @property
    def is_only_files(self) -> bool:
        """Whether the phrase only names files. "El archivo a.py" does, and "el import `a.py`" does not."""
        return all(word.has(JOINING | words("path file")) for word in self.words)


def phrases_of(span: list[Word], verb: Word | None = None) -> list[Phrase]:
    phrases = [Phrase(frozenset(), [], frozenset(), True)]
    for word in span:
        last = phrases[-1]
        if word is verb:
            phrases.append(Phrase(frozenset(), [], frozenset(), False))
        elif word.has(PREPOSITIONS):
            phrases.append(
                Phrase(
                    word.tags, [], last.words[-1].tags if last.words else frozenset(), last.is_first and not last.words
                )
            )
        elif word.has(DETERMINERS - {"number", "adjectives"} | AUXILIARIES) and last.words:
            phrases.append(Phrase(frozenset(), [], last.words[-1].tags, False))
        elif not word.has(_FILLERS):
            last.words.append(word)
    return [phrase for phrase in phrases if phrase.words]


class Objects:
    """The objects of one verb, from its own clause and from the verbless clauses that belong to it."""

    def __init__(self, clauses: list[Clause], index: int, *, verb_comes_last: bool) -> None:
        clause = clauses[index]
        self._clause = clause
        self.own_phrases = phrases_of(clause.words, clause.verb)
        self.phrases = list(self.own_phrases)
        self.tags = tags_of([word for word in clause.words if word is not clause.verb])
        for other in _belonging(clauses, index, verb_comes_last=verb_comes_last):
            self.phrases += phrases_of(other.words, other.verb if other.way else None)
            self.tags |= tags_of(other.words)
        direct = [phrase for phrase in self.phrases if not phrase.preposition]
        if not verb_comes_last:  # In "la liste des commits", an article does the work of "of".
            direct = [phrase for phrase in direct if not phrase.follows or phrase.follows & NAMES]
        # The noun comes after its adjectives where the verb comes last, and before them elsewhere.
        self.heads = [phrase.words[-1 if verb_comes_last else 0] for phrase in direct]
        self.head_tags = tags_of(self.heads)
        self.label = _label(clauses[0]) if index else ()

    @property
    def direct_files(self) -> tuple[str, ...]:
        return tuple(name for one in self.phrases if not one.preposition and one.is_only_files for name in one.files)

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(name for phrase in self.phrases for name in phrase.files) or self.label

    def targets(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return the files that are surely said to have changed, and those of which one probably is."""
        if self.label:
            return self.label, ()
        verb, direct = self._clause.verb, self.direct_files
        places = self._places()
        related = [one for one in self.phrases if one.preposition.isdisjoint(("prepositions", "by"))]
        likely = tuple(name for phrase in related for name in phrase.files)
        if verb.has(words("adding removing")) and direct and len(self.files) > len(direct):
            sure = places  # To add a.py to .gitignore changes only the second.
        elif "fixing" in verb.tags and not direct and "symptom" in self.head_tags:
            sure = ()
        else:
            sure = direct + places
        return sure, () if sure else likely

    def _places(self) -> tuple[str, ...]:
        verb = self._clause.verb
        leading = {
            "in",
            *(["to"] if verb.has(words("adding removing")) else []),
            *(["of"] if "removing" in verb.tags else []),
        }
        places: list[str] = []
        has_target = False  # A second place only describes the first.
        for phrase in self.phrases:
            has_target = has_target and not phrase.is_first
            is_described = "participle" in phrase.follows or (
                "pointer" in phrase.follows and "in" not in phrase.preposition
            )
            if phrase.preposition & leading and phrase.is_only_files and not (has_target or is_described):
                places += phrase.files
                has_target = True
            elif phrase.files and not phrase.preposition:
                has_target = not verb.has(words("adding removing"))
        return tuple(places)


def _belonging(clauses: list[Clause], index: int, *, verb_comes_last: bool) -> Iterator[Clause]:
    """Yield the neighbouring clauses that hold more of the verb's objects, or its subject."""
    clause = clauses[index]
    is_bare = all(word is clause.verb or word.has(_FILLERS) for word in clause.words)
    if (lender := clause.lender) and (lender.way is None or (is_bare and (verb_comes_last or lender.way in _PASSIVES))):
        yield lender
    for at in range(index + 1, len(clauses)):
        following = clauses[at]
        if following.way or following.has_finite_verb() or following.is_negated:
            return
        if "path" in following.words[0].tags:  # With more words after it, it is the subject of an unlisted verb.
            is_announced = "colon" in following.lead and clause.at == len(clause.words) - 1
            belongs = (is_announced or following.lead <= JOINING) and all(
                word.has(JOINING | NAMES) for word in following.words
            )
        else:
            belongs = following.lead <= JOINING and not verb_comes_last and _is_further_object(following.words)
        if not belongs:
            return
        yield following


def _is_further_object(span: list[Word]) -> bool:
    """Return whether these words are one more object, as in "… y un test en b.py" and "… e o push".

    A definite article followed by a file does not count, because it may just as well start a new clause.
    """
    has_noun = any("noun" in word.tags for word in span[:2])
    return "a" in span[0].tags or (has_noun and not any(word.file for word in span))


def _label(first: Clause) -> tuple[str, ...]:
    """Return the files that label a sentence, as in "a.py: añadí una guarda" and "En a.py, añadí una guarda"."""
    is_label = all(word.has(JOINING | words("path in file the number")) for word in first.words)
    return tuple(word.file for word in first.words if word.file) if is_label else ()
