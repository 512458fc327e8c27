"""Which sentences of an answer are in neither English nor Korean, Japanese or Chinese.

This module is the cheap half of that question, which every answer pays for. It knows only English words, and picks
out the sentences that have too few of them. Most answers have none, and only the others load `identify`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from analyzer.claims.document.sentences import Sentence
from analyzer.claims.languages.lexicon import FUNCTION_WORDS, is_english, is_shared, looks_foreign
from analyzer.common.lazy import Pattern

# A word of prose. One that touches a digit, a slash or the like is part of a name in the code.
_WORD = Pattern(r"(?<![^\s(¿¡\[])[^\s\d!-@\[-`{-~\x01-\x07]++(?:['-][^\W\d_]++)*+(?![\w/=@<(\\]|[.:]\w)")
_WORDS_PER_FUNCTION_WORD = 5  # English prose has one at least this often.
_SHORT_ANSWER = 8  # Words besides the suspects, such as an English heading or two.
_FEWEST_IN_A_SENTENCE = 2
_FEWEST_IN_A_FRAGMENT = 4
_UNSPACED = 15  # In a script without spaces, such as Thai, a "word" of this many letters is a whole sentence.


class Suspect(NamedTuple):
    """A sentence in which fewer words are English than are not."""

    sentence: Sentence
    strange: list[str]  # The words that are neither English nor shared, without the names.
    english: int  # How many words are English.
    foreign_looking: int  # How many of the strange ones have a shape that is rare in English.

    @property
    def is_sentence(self) -> bool:
        return self.sentence.masked.endswith((".", "!", "।", "۔"))

    @property
    def is_unspaced(self) -> bool:
        return any(len(word) >= _UNSPACED and word[0] >= "\u0e00" for word in self.strange)

    @property
    def is_dense(self) -> bool:
        """Whether most of its words are strange. In "Redis via ioredis", a few names sit among shared words."""
        return len(self.strange) * 2 > len(_WORD.findall(self.sentence.masked))

    @property
    def is_listing(self) -> bool:
        """Whether it is a row of a table, or names separated by commas."""
        return " | " in self.sentence.masked or self.sentence.masked.count(",") >= len(self.strange) - 1

    @property
    def is_foreign_prose(self) -> bool:
        """Whether it is more than a term, a value or a list, which an English answer may give in any language."""
        masked, size = self.sentence.masked, len(self.strange)
        is_long = size >= (_FEWEST_IN_A_SENTENCE if self.is_sentence and ":" not in masked else _FEWEST_IN_A_FRAGMENT)
        looks_so = self.foreign_looking > 1 and self.foreign_looking * 3 >= size
        return self.is_unspaced or (is_long and looks_so and not self.is_listing)


class Survey(NamedTuple):
    suspects: list[Suspect]
    is_mostly_strange: bool  # The suspects are a large part of the answer, or there is little else in it.


def survey(sentences: Iterable[Sentence], read_elsewhere: int) -> Survey:
    """`read_elsewhere` is about how many words the answer has in Korean, Japanese or Chinese."""
    familiar, suspects = read_elsewhere, []
    for sentence in sentences:
        tokens = sentence.masked.split()
        function_words = sum(map(FUNCTION_WORDS.__contains__, tokens))
        is_plain = function_words > 1 and function_words * _WORDS_PER_FUNCTION_WORD >= len(tokens)
        if not (is_plain and sentence.masked.isascii()) and (suspect := _suspect(sentence)):
            suspects.append(suspect)
        else:
            familiar += sum(map(str.isalpha, tokens))
    foreign_looking = sum(suspect.foreign_looking for suspect in suspects)
    strange = sum(len(suspect.strange) for suspect in suspects)
    if familiar <= _SHORT_ANSWER or (foreign_looking * 5 >= strange and foreign_looking * 4 >= familiar):
        return Survey(suspects, True)
    return Survey([suspect for suspect in suspects if suspect.is_foreign_prose], False)


def leans_english(masked: str) -> bool:
    """Return whether a sentence in a foreign answer is English all the same, as a heading may be."""
    prose = _prose(masked)
    english = sum(map(is_english, prose))
    return english > 0 and english * 2 >= len(prose)


def _prose(masked: str) -> list[str]:
    """Return a sentence's words, without those that are evidence of no language."""
    found = (word.strip("—–…“”„«»。।۔،") for word in _WORD.findall(masked.replace("’", "'")))
    return [word for word in found if word[:1].isalpha() and not is_shared(word)]


def _suspect(sentence: Sentence) -> Suspect | None:
    prose = _prose(sentence.masked)
    strange = [word for word in prose if not is_english(word)]
    if len(strange) * 2 <= len(prose):
        return None
    names = _names(sentence.text)
    english = sum(word not in names and is_english(word) for word in prose)
    # A hyphen joins English terms, names of packages and ids far more often than it joins foreign words.
    strange = [word for word in strange if word not in names and not ("-" in word and word.isascii())]
    return Suspect(sentence, strange, english, sum(map(looks_foreign, strange))) if len(strange) > english else None


def _names(text: str) -> set[str]:
    """Return the words that are capitalised inside a sentence. A text that is all capitals has no such names."""
    first, *rest = _WORD.findall(text.replace("’", "'")) or [""]
    capitalised = [word for word in rest if word != word.lower() and word.partition("'")[0] != "I"]
    is_all_names = len(capitalised) == len(rest) > 0 and not text.endswith((".", "!"))  # "São Paulo"
    if is_all_names or first[1:] != first[1:].lower():
        capitalised.append(first)
    return set() if text.isupper() else {word.lower() for word in capitalised}
