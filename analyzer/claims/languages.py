"""Which language's rules read a sentence. A language's module loads only when its script appears."""

import importlib
from functools import cache

from analyzer.claims.model import Language
from analyzer.lazy import Pattern

# The first script that a sentence holds decides. Han alone is Chinese, unless the answer has kana.
_SCRIPTS = {"korean": Pattern("[가-힣]"), "japanese": Pattern("[ぁ-ゖァ-ヺ]"), "chinese": Pattern("[一-鿿]")}


@cache
def _load(name: str) -> Language:
    language: Language = importlib.import_module(f"analyzer.claims.{name}").LANGUAGE
    return language


class Languages:
    """Those of one answer."""

    def __init__(self, answer: str) -> None:
        names = [] if answer.isascii() else [name for name, script in _SCRIPTS.items() if script.search(answer)]
        han = "japanese" if "japanese" in names else "chinese"
        self._by_script = [(_SCRIPTS[name], han if name == "chinese" else name) for name in names]

    def may_claim(self, lowered: str) -> bool:
        return any(_load(name).may_claim(lowered) for name in [*(name for _, name in self._by_script), "english"])

    def of(self, text: str) -> Language:
        for script, name in [] if text.isascii() else self._by_script:
            if script.search(text):
                return _load(name)
        return _load("english")
