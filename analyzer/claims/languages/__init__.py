"""Which language's rules read a sentence. A language's module loads only when its script appears."""

import importlib
import re
from functools import cache

from analyzer.claims.document.sentences import Sentence, sentences
from analyzer.claims.languages.language import Language, Said
from analyzer.claims.model import Cue

# Scripts by their first bytes in UTF-8: a range such as 가-힣 takes a millisecond to compile.
# The first script that a sentence holds decides. Han alone is Chinese, unless the answer has kana.
_SCRIPTS = {
    "korean": re.compile(b"[\xea-\xed]"),
    "japanese": re.compile(b"\xe3(?:[\x81\x82]|\x83[\x80-\xba])"),
    "chinese": re.compile(b"[\xe4-\xe9]"),
}


@cache
def _load(name: str) -> Language:
    language: Language = importlib.import_module(f"{__name__}.{name}").LANGUAGE
    return language


class Languages:
    """Those of one answer."""

    def __init__(self, answer: str) -> None:
        encoded = b"" if answer.isascii() else answer.encode()
        names = [name for name, script in _SCRIPTS.items() if script.search(encoded)]
        han = "japanese" if "japanese" in names else "chinese"
        self._by_script = [(_SCRIPTS[name], _load(han if name == "chinese" else name)) for name in names]
        self._english = _load("english")
        self._read: dict[str, list[tuple[Sentence, Language, list[Said]]]] = {}

    def read(self, prose: str) -> list[tuple[Sentence, Language, list[Said]]]:
        """Each sentence, with what it says. A title is asked for again by all that stands below it."""
        if (found := self._read.get(prose)) is None:
            found = self._read[prose] = []
            for sentence in sentences(prose):
                language = self.of(sentence.masked)
                found.append((sentence, language, language.read(sentence)))
        return found

    def any_has(self, cue: Cue, text: str) -> bool:
        """For a text that mixes them, as a request to translate does."""
        return any(one.has(cue, text) for one in (self._english, *(language for _, language in self._by_script)))

    def of(self, text: str) -> Language:
        if self._by_script and not text.isascii():
            encoded = text.encode()
            for script, language in self._by_script:
                if script.search(encoded):
                    return language
        return self._english
