"""How much of a command's output reached the log."""

from typing import NamedTuple

from analyzer.common.lazy import Pattern

_ALTERNATIVE = Pattern(r"\\?\|")
_REGEX_SYNTAX = Pattern(r"\\[sbdwt]|\[[^\]]{0,40}\]|\.[*+]|[\\^$()*+?]")


class Search(NamedTuple):
    """A filter such as grep. Its patterns come from the log, so they are compared as words and never run."""

    patterns: tuple[str, ...]
    is_inverted: bool = False
    ignores_case: bool = False

    def keeps(self, line: str) -> bool:
        patterns = "|".join(self.patterns)[:1000]
        if self.ignores_case:
            line, patterns = line.lower(), patterns.lower()
        choices = (_REGEX_SYNTAX.sub(" ", choice).split() for choice in _ALTERNATIVE.split(patterns))
        return any(words and all(word in line for word in words) for words in choices) is not self.is_inverted


class View(NamedTuple):
    keeps_start: bool = True
    keeps_middle: bool = True
    keeps_end: bool = True
    searches: tuple[Search, ...] = ()

    @property
    def is_whole(self) -> bool:
        return self.keeps_start and self.keeps_middle and self.keeps_end and not self.searches

    def lets_through(self, line: str) -> bool:
        """Whether the filters would have shown this line."""
        return all(search.keeps(line) for search in self.searches)


HIDDEN = View(keeps_start=False, keeps_middle=False, keeps_end=False)
