"""Patterns that cost nothing until used: compiling them all would take longer than a small audit."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any


class Pattern:
    """Stands in for `re.compile(source, re.MULTILINE)`.

    `signs` are words of which every match holds one, parted by "|". Looking for those is far
    quicker than a search, and spares the compiling where they never occur.
    """

    if TYPE_CHECKING:
        search: Callable[..., re.Match[str] | None]
        match: Callable[..., re.Match[str] | None]
        fullmatch: Callable[..., re.Match[str] | None]
        finditer: Callable[..., Iterator[re.Match[str]]]
        findall: Callable[..., list[Any]]
        split: Callable[..., list[str]]
        sub: Callable[..., str]

    def __init__(self, source: str, signs: str = "") -> None:
        self.source = source
        self._signs = signs.split("|")

    def may_match(self, text: str) -> bool:
        for sign in self._signs:  # noqa: SIM110 (a generator costs more than these tests)
            if sign in text:
                return True
        return False

    def find(self, text: str) -> re.Match[str] | None:
        return self.search(text) if self.may_match(text) else None

    def is_in_a_line_of(self, text: str) -> bool:
        """For long texts in which few lines have a sign."""
        if self._signs == [""]:
            return self.search(text) is not None
        for sign in self._signs:
            at = text.find(sign)
            while at >= 0:
                end = text.find("\n", at) % (len(text) + 1)
                if self.search(text, text.rfind("\n", 0, at) + 1, end):
                    return True
                at = text.find(sign, end)
        return False

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            method = getattr(re.compile(self.source, re.MULTILINE), name)
            setattr(self, name, method)
            return method
