"""Regular expressions that are compiled on first use. Compiling them all would take longer than a small audit."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any


class Pattern:
    """Stands in for `re.compile(source, re.MULTILINE)`.

    `needs` lists words, separated by "|", of which every match holds at least one. `find` and `find_all` do not search
    a text that has none of them, and do not compile the pattern for it. tests/test_speed_shortcuts.py proves from each
    pattern's syntax that its list is complete.
    """

    if TYPE_CHECKING:
        search: Callable[..., re.Match[str] | None]
        match: Callable[..., re.Match[str] | None]
        fullmatch: Callable[..., re.Match[str] | None]
        finditer: Callable[..., Iterator[re.Match[str]]]
        findall: Callable[..., list[Any]]
        split: Callable[..., list[str]]
        sub: Callable[..., str]

    def __init__(self, source: str, *, needs: str = "") -> None:
        self.source = source
        self.needs = [needs.split("|")] if needs else []  # A match holds a word of each list.

    @property
    def words(self) -> list[str]:
        """The words of the first list. If there is none, this is the empty word, which every text holds."""
        return self.needs[0] if self.needs else [""]

    def may_match(self, text: str) -> bool:
        for needed in self.needs:  # A generator would cost more than the tests do.
            for word in needed:
                if word in text:
                    break
            else:
                return False
        return True

    def find(self, text: str) -> re.Match[str] | None:
        return self.search(text) if self.may_match(text) else None

    def find_all(self, text: str) -> Iterable[re.Match[str]]:
        return self.finditer(text) if self.may_match(text) else ()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(name)
            method = getattr(re.compile(self.source, re.MULTILINE), name)
            setattr(self, name, method)
            return method


class Terms(Pattern):
    """A pattern for one of several words, which "|" separates, with a pattern before it and another after it.

    It needs one of those words. If they are common, `needs` can list rarer ones, of which it must have one as well.
    """

    def __init__(self, words: str, before: str = "", after: str = "", *, needs: str = "") -> None:
        choice = "|".join([word if word.isalnum() else re.escape(word) for word in words.split("|")])
        super().__init__(f"(?:{before})(?P<word>{choice})(?:{after})", needs=words)
        self.needs += [needs.split("|")] if needs else []


class Sieve:
    """Finds which of many patterns may match a text, in one pass over the words that the patterns need."""

    def __init__(self, needs: Iterable[list[str]]) -> None:
        """`needs` gives the words of each pattern."""
        self._by_word: dict[str, list[int]] = {}
        for index, needed in enumerate(needs):
            for word in needed:
                self._by_word.setdefault(word, []).append(index)

    def passing(self, text: str) -> list[int]:
        """Return the indexes of the patterns that may match, in order."""
        by_word = self._by_word
        return sorted({index for word in by_word if word in text for index in by_word[word]})


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
