"""Names the language of the sentences that do not look English.

A language with rules is chosen by how many of the words its vocabulary holds. It must hold a fair share of them, and
few of the rest may be the words or letters of a language without rules: Catalan is full of words that Spanish has too.
The sentences are weighed together, since a heading of one word tells little by itself.
"""

import tomllib
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from analyzer.claims.languages.latin.vocabulary import vocabularies
from analyzer.claims.languages.lexicon import looks_foreign
from analyzer.claims.languages.survey import Survey, Suspect

_LEAST_SHARE = 0.35  # A language's vocabulary must hold at least this share of the words.
_KNOWN_PER_MISFIT = 7  # A language needs more than this many of its own words for each that tells against it.
_KNOWN_PER_GAP = 2
_SHORT_WORD = 3
_ENDING_SIZES = range(2, 7)
_FEWEST_UNKNOWN = 3  # This many words with no English among them count as foreign, even if no list has them.
_CLEAR_LEAD = 2  # A sentence needs a lead of this many words to count as another language than the rest.


class Identity(NamedTuple):
    has_rules: bool
    name: str | None  # Such as "Italian" or "Cyrillic script". None if no list knows it.


@cache
def _languages_without_rules() -> dict[str, list[str]]:
    """Map each common word of the languages without rules to the names of the languages that have it."""
    by_word: dict[str, list[str]] = {}
    for name, listed in tomllib.loads(Path(__file__).with_name("unread.toml").read_text("utf-8")).items():
        for word in listed.split():
            by_word.setdefault(word, []).append(name)
    return by_word


def _languages_by_ending(word: str) -> list[str]:
    listed = _languages_without_rules()
    return next((listed[key] for size in _ENDING_SIZES if (key := f"*{word[-size:]}") in listed), [])


class _Clues:
    """Counts the evidence that some words give about their language."""

    def __init__(self, words: list[str]) -> None:
        self.size = len(words)
        self.known: Counter[str] = Counter()  # For each language with rules, how many of the words it has.
        # How many of those it has only by conjugation. They cannot settle a tie.
        self.by_rule: Counter[str] = Counter()
        self.misfits: Counter[str] = Counter()  # How many of the words the language cannot have.
        # How many are short words that it lacks, or have another language's endings.
        self.gaps: Counter[str] = Counter()
        self.unread: Counter[str] = Counter()  # The words of each script, and of each language without rules.
        self.telling = 0  # How many words are of any language but English.
        for word, count in Counter(words).items():
            self._add(word, count)

    def _add(self, word: str, count: int) -> None:
        letters = {letter for letter in word if not letter.isascii() and letter.isalpha()}
        scripts = {unicodedata.name(letter, "LATIN").split()[0] for letter in letters} - {"LATIN"}
        unread = [f"{min(scripts).title()} script"] if scripts else _languages_without_rules().get(word, [])
        # "L'erreur" is known by its parts, unless a list has it whole.
        parts = [word] if unread else word.replace("'", "' ").replace("-", " ").split()
        knowing = [name for name, one in vocabularies().items() if one.knows(parts[-1])]
        by_ending = [] if knowing or unread else _languages_by_ending(word)
        if not (knowing or unread or by_ending):
            knowing = [name for name, one in vocabularies().items() if one.knows_shape(parts[-1])]
        for name, vocabulary in vocabularies().items():
            if name in knowing:
                self.known[name] += count
                self.by_rule[name] += count * vocabulary.has_only_by_rule(word)
            elif unread or not letters.issubset(vocabulary.source["letters"]):
                self.misfits[name] += count
            elif by_ending or (len(word) <= _SHORT_WORD and looks_foreign(word)):
                self.gaps[name] += count
        self.unread.update(dict.fromkeys(unread or by_ending, count))
        is_symbol = len(word) == 1 and not word.isascii() and not knowing  # Such as κ or µ.
        self.telling += count * bool((knowing or unread or letters) and not is_symbol)

    def lead(self, name: str | None) -> int:
        return self.known[name] - self.misfits[name] - self.gaps[name] if name else 0

    def identity(self) -> Identity:
        best = max(vocabularies(), key=lambda name: (self.lead(name), -self.by_rule[name]))
        against = self.misfits[best] * _KNOWN_PER_MISFIT + self.gaps[best] * _KNOWN_PER_GAP
        if self.known[best] >= self.size * _LEAST_SHARE and self.known[best] > against:
            return Identity(True, best)
        (first, most), (_, second) = [*self.unread.most_common(2), (None, 0), (None, 0)][:2]
        return Identity(False, first if most > second and most * 5 >= self.size else None)


def identify(survey: Survey) -> tuple[Identity | None, dict[str, Identity]]:
    """Return the language of most foreign sentences, and a map from each one's masked text to its own language."""
    weighed = [(suspect, _Clues(suspect.strange)) for suspect in survey.suspects]
    foreign = [
        suspect for suspect, clues in weighed if _is_foreign(suspect, clues, is_mostly_strange=survey.is_mostly_strange)
    ]
    if not foreign:
        return None, {}
    if survey.is_mostly_strange:
        # Only a sentence of several words that give no sign of another language may still be English.
        foreign = [one for one, clues in weighed if clues.telling or one.foreign_looking or clues.size < _CLEAR_LEAD]
    main = _Clues([word for suspect in foreign for word in suspect.strange]).identity()
    chosen = {suspect.sentence.masked for suspect in foreign}
    return main, {one.sentence.masked: _own(clues, main) for one, clues in weighed if one.sentence.masked in chosen}


def _is_foreign(suspect: Suspect, clues: _Clues, *, is_mostly_strange: bool) -> bool:
    if clues.size == 1 and not suspect.is_unspaced:
        # A lone accented word that has no full stop and is in no list is as likely to be a name as a report.
        return is_mostly_strange and clues.telling > 0 and bool(clues.known or clues.unread or suspect.is_sentence)
    if clues.telling > suspect.english and clues.telling * 2 >= clues.size:
        return suspect.foreign_looking > 0 or clues.telling > 1
    # The lists know few of its words, so the decision rests on their shape and on the lack of English words.
    signs = clues.telling + suspect.foreign_looking
    if not suspect.is_dense or suspect.is_listing:
        return False
    if is_mostly_strange:
        needed = suspect.english + (1 if suspect.is_sentence else 2)
        return clues.size >= _FEWEST_UNKNOWN + suspect.english * 2 and signs >= needed
    return suspect.is_sentence and not suspect.english and clues.size > _FEWEST_UNKNOWN and signs * 2 >= clues.size


def _own(clues: _Clues, main: Identity) -> Identity:
    """Return one sentence's language. It is that of the other sentences, unless its words plainly differ."""
    own = clues.identity()
    if not main.has_rules:
        return main
    if own.has_rules:
        return own if clues.lead(own.name) >= clues.lead(main.name) + _CLEAR_LEAD else main
    return own if clues.lead(main.name) <= -_CLEAR_LEAD else main
