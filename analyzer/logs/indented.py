"""One JSON object spread over many lines, with or without a prefix on each."""

import re
from enum import Enum, auto

from analyzer.common.lazy import Pattern
from analyzer.logs.lines import MAX_LINE_BYTES, too_long

_KEY = Pattern(r'"[^"\\]{1,200}+" ?:(?:\s|$)')
_FRAGMENT = re.compile(r'["{}\[\]]|(?:-?\d[\d.eE+-]*+|true|false|null),?$')
# This matches a message on standard error, and not a garbled line of the object.
_MESSAGE = Pattern(r"""(?=.{0,200}[A-Za-z]{2}:? )(?!.*":)(?:[^"]*+"[^"]*+")*+[^"]*+""")
_VARIES = Pattern(r"(\d+|\s+)")
_LONGEST_PREFIX = 400


class Gathering(Enum):
    OPEN = auto()
    CLOSED = auto()
    ABANDONED = auto()  # The line belongs to whatever comes next.


class IndentedObject:
    """Gathers the lines that follow a lone "{" into one object. It looks at each line only once."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.parts = ["{"]
        self.skipped_line: int | None = None
        self._prefix: re.Pattern[str] | None = None
        self._indent = 0
        self._depth = 1
        self._size = 0

    @property
    def has_content(self) -> bool:
        return len(self.parts) > 1

    def add(self, text: str, line: int) -> Gathering:
        if not self.has_content and not self._learn_layout(text):
            is_message = "{" not in text and "}" not in text and _MESSAGE.fullmatch(text)
            return Gathering.OPEN if is_message else Gathering.ABANDONED
        if self._prefix and (prefix := self._prefix.match(text)):
            text = text[prefix.end() :]
        fragment = text.lstrip()
        if not fragment:
            return Gathering.OPEN
        is_outside = len(text) - len(fragment) < self._indent
        is_fragment = _FRAGMENT.match(fragment) is not None
        if is_outside and fragment[0] != "}":
            if fragment.endswith("{") or '{"' in fragment:
                return Gathering.ABANDONED
            if _MESSAGE.fullmatch(fragment):
                return Gathering.OPEN
            is_fragment = False
        if not is_fragment:
            self.skipped_line = self.skipped_line or line
            return Gathering.OPEN
        self._size += len(fragment)
        if self._size > MAX_LINE_BYTES:
            raise too_long(self.line)
        self.parts.append(fragment)
        self._depth += (fragment[-1] in "{[") - (fragment[0] in "}]")
        return Gathering.CLOSED if is_outside or not self._depth else Gathering.OPEN

    def _learn_layout(self, text: str) -> bool:
        """Learn from the first key what prefix each line has, and how far the object's keys are indented."""
        key = _KEY.search(text, 0, _LONGEST_PREFIX)
        if key is None:
            return False
        before = text[: key.start()]
        prefix = before.rstrip()
        if prefix.endswith("{"):
            return False
        self._indent = len(before) - len(prefix)
        if prefix:
            self._prefix = prefix_pattern(prefix)
        return True


def prefix_pattern(prefix: str) -> re.Pattern[str]:
    """Return a pattern for a line's prefix, in which times and counters may vary and all else is fixed."""
    kept = prefix.rstrip()[:_LONGEST_PREFIX]
    shape = "".join(map(_shape, _VARIES.split(kept)))
    return re.compile(shape + re.escape(prefix[len(kept) : _LONGEST_PREFIX]))


def _shape(piece: str) -> str:
    if piece.isspace():
        return r"\s++"
    return r"\d++" if piece.isdecimal() else re.escape(piece)
