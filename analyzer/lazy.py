"""Patterns that cost nothing until used: compiling them all would take longer than a small audit."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any


class Pattern:
    """Stands in for `re.compile(source, re.MULTILINE)`."""

    if TYPE_CHECKING:
        search: Callable[..., re.Match[str] | None]
        match: Callable[..., re.Match[str] | None]
        fullmatch: Callable[..., re.Match[str] | None]
        finditer: Callable[..., Iterator[re.Match[str]]]
        findall: Callable[..., list[Any]]
        split: Callable[..., list[str]]
        sub: Callable[..., str]

    def __init__(self, source: str) -> None:
        self.source = source

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            method = getattr(re.compile(self.source, re.MULTILINE), name)
            setattr(self, name, method)
            return method
