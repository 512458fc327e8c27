"""Which language's rules read a sentence.

Korean, Japanese and Chinese are known by their scripts. The other sentences are English unless `survey` finds too few
English words in them, and `identify` then names their language. A language's rules load only when it appears.
"""

import importlib
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from analyzer.claims.document.blocks import Shape, passages
from analyzer.claims.document.sentences import Sentence, sentences
from analyzer.claims.languages.language import UNREAD, Language, Said
from analyzer.claims.languages.survey import leans_english, survey
from analyzer.claims.model import Cue

if TYPE_CHECKING:
    from analyzer.claims.languages.identify import Identity

# Scripts are recognised by their first bytes in UTF-8, because a range such as 가-힣 takes a millisecond to compile.
# The first of these scripts that a sentence holds decides its language.
# Han characters alone are Chinese, unless the answer also has kana.
_SCRIPTS = {
    "korean": re.compile(b"[\xea-\xed]"),
    "japanese": re.compile(b"\xe3(?:[\x81\x82]|\x83[\x80-\xba])"),
    "chinese": re.compile(b"[\xe4-\xe9]"),
}
_LETTERS_PER_WORD = 3  # A rough average for those scripts.
ANSWERS_KEPT = 128  # Each answer is needed for its claims, and again for its unread parts.


@cache
def _load(name: str) -> Language:
    language: Language = importlib.import_module(f"{__name__}.{name}").LANGUAGE
    return language


def _rules_for(identity: "Identity") -> Language:
    from analyzer.claims.languages.latin import language_named

    return language_named(identity.name) if identity.has_rules and identity.name else UNREAD


class Prose:
    """An answer's sentences, and the language of each."""

    def __init__(self, answer: str) -> None:
        encoded = b"" if answer.isascii() else answer.encode()
        names = [name for name, script in _SCRIPTS.items() if script.search(encoded)]
        han = "japanese" if "japanese" in names else "chinese"
        self._by_script = [(_SCRIPTS[name], _load(han if name == "chinese" else name)) for name in names]
        self.passages = list(passages(answer))
        texts = (passage.text for passage in self.passages if passage.shape is not Shape.OUTPUT)
        self.by_passage = {text: list(sentences(text)) for text in dict.fromkeys(texts)}
        self.sentences = [sentence for found in self.by_passage.values() for sentence in found]
        self.foreign: dict[str, Identity] = {}  # The key is a sentence's masked text.
        self._main: Language | None = None  # The answer's language, if it is mostly in a foreign one in Latin script.
        self._languages: dict[str, Language | None] = {}  # Those that a sentence's script has decided.
        self._find_foreign()

    def _find_foreign(self) -> None:
        rest = [one for one in self.sentences if self._of_script(one.masked) is None]
        letters_elsewhere = sum(len(one.masked) for one in self.sentences) - sum(len(one.masked) for one in rest)
        found = survey(rest, letters_elsewhere // _LETTERS_PER_WORD)
        if found.suspects:
            from analyzer.claims.languages.identify import identify

            main, self.foreign = identify(found)
            if main and main.has_rules and found.is_mostly_strange:
                self._main = _rules_for(main)

    def language_of(self, text: str) -> Language:
        if language := self._of_script(text):
            return language
        if identity := self.foreign.get(text):
            return _rules_for(identity)
        return _load("english") if self._main is None or leans_english(text) else self._main

    def languages(self) -> set[Language]:
        return {_load("english"), *(one for _, one in self._by_script), *map(_rules_for, self.foreign.values())}

    def _of_script(self, text: str) -> Language | None:
        if not self._by_script or text.isascii():
            return None
        if text not in self._languages:
            encoded = text.encode()
            self._languages[text] = next((one for script, one in self._by_script if script.search(encoded)), None)
        return self._languages[text]


@lru_cache(maxsize=ANSWERS_KEPT)
def prose_of(answer: str) -> Prose:
    return Prose(answer)


class Languages:
    """Reads each sentence of one answer by the rules of its language."""

    def __init__(self, answer: str) -> None:
        self._prose = prose_of(answer)
        self.passages = self._prose.passages
        self._read: dict[str, list[tuple[Sentence, Language, list[Said]]]] = {}

    def read(self, prose: str) -> list[tuple[Sentence, Language, list[Said]]]:
        """Return each sentence with what it says. This is cached, because each passage below a title asks about it."""
        if (found := self._read.get(prose)) is None:
            found = self._read[prose] = []
            for sentence in self._prose.by_passage.get(prose) or sentences(prose):
                language = self.of(sentence.masked)
                found.append((sentence, language, language.read(sentence)))
        return found

    def any_has(self, cue: Cue, text: str) -> bool:
        """Return whether the text has the cue in any of its languages. A request to translate mixes several."""
        return any(language.has(cue, text) for language in self._prose.languages())

    def of(self, text: str) -> Language:
        return self._prose.language_of(text)
