"""An answer as passages of prose, each under its headings and lead-ins. Source code and quotations are left out.

Only block structure matters here, and one pass over the lines finds it. A CommonMark parser
takes longer over the answers than orjson takes over their whole logs.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import orjson

from analyzer.common.lazy import Pattern

_MARKER = re.compile(r"([-*+•·‣◦▪○●]|\d{1,9}[.)])(?: +|$)")
_FENCE = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}+")
_TABLE_RULE = Pattern(r"\|? ?:?-++:? ?(?:\| ?:?-++:? ?)*+\|?")
_FORGED_CALL = Pattern(r"<(tool_call|tool_use|function_calls|invoke|thinking)\b")
_KEY_WORDS = Pattern(r"(?<=[a-z])(?=[A-Z])|[_-]")
_LOOSE_BULLETS = ("✅", "✓", "✔", "→", "・", "①", "②", "③")
_TERMINALS = ("", "text", "console", "shell", "sh", "bash", "output", "txt")
_LAST_LINES = 6
_LONGEST_LABEL = 60
# Text is read at any depth. A passage that is nested more deeply than this keeps only its outermost and its nearest
# titles.
_MOST_TITLES = 8
_MIDDLE = _MOST_TITLES // 2


class Shape(Enum):
    HEADING = auto()
    TEXT = auto()
    ITEM = auto()  # An item of a list, or a row of a table.
    OUTPUT = auto()  # The last lines of a code block that is not marked as source.


class Passage(NamedTuple):
    text: str
    shape: Shape
    titles: tuple[str, ...] = ()  # The headings and lead-ins above it, the outermost first.


def passages(answer: str) -> Iterator[Passage]:
    if answer.startswith(("{", "[")):
        try:
            return _fields(orjson.loads(answer))
        except orjson.JSONDecodeError:
            pass
    return _Outline().walk(_prose_lines(_without_forged_calls(answer) if "</" in answer else answer))


def _without_forged_calls(answer: str) -> str:
    """Remove the tool calls that the model wrote out as text. They are code, although no fence marks them."""
    kept, position = [], 0
    while opening := _FORGED_CALL.search(answer, position):
        if (end := answer.find(f"</{opening[1]}>", opening.end())) < 0:
            break
        kept.append(answer[position : opening.start()])
        position = end + len(opening[1]) + 3
    return "".join(kept) + answer[position:]


def _fields(answer: object) -> Iterator[Passage]:
    """Yield the passages of structured output, with its keys as their titles."""
    pending: list[tuple[object, tuple[str, ...]]] = [(answer, ())]
    while pending:
        value, keys = pending.pop()
        if isinstance(value, dict):
            outer = keys if len(keys) <= _MOST_TITLES else (*keys[:_MIDDLE], *keys[_MIDDLE + 1 :])
            pending += [(inner, (*outer, _KEY_WORDS.sub(" ", key))) for key, inner in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(inner, keys) for inner in reversed(value)]
        elif isinstance(value, str):
            for passage in passages(value.lstrip("{[")):
                yield passage._replace(shape=Shape.ITEM, titles=(*keys, *passage.titles))
        elif value is True and keys:
            yield Passage(keys[-1], Shape.ITEM, keys[:-1])


class _Line(NamedTuple):
    indent: int
    is_item: bool
    parts: list[str]  # There are several parts if the text was wrapped over several lines.
    follows_gap: bool
    is_output: bool = False


def _prose_lines(answer: str) -> list[_Line]:
    lines: list[_Line] = []
    in_quote = in_list = False
    follows_gap = True
    source = iter(answer.expandtabs(4).split("\n"))
    for raw in source:
        if not (text := raw.strip()):
            in_quote, follows_gap = False, True
            continue
        indent, marker = raw.index(text[0]), _MARKER.match(text)
        text = text[marker.end() :] if marker else text
        in_quote = text[:1] == ">" or (in_quote and not marker and text[:1] not in "#`")
        if fence := _FENCE.match(text):
            lines += _code_block(source, fence[0], text[fence.end() :].strip())
        if fence or in_quote or (indent >= 4 and follows_gap and not in_list) or not text.strip("-*_= "):
            follows_gap = True
            continue
        in_list = bool(marker) or (in_list and (indent > 0 or not follows_gap))
        _add(lines, _Line(indent, bool(marker), [text], follows_gap))
        follows_gap = False
    return lines


def _code_block(source: Iterator[str], fence: str, language: str) -> list[_Line]:
    """Consume a code block's lines from `source`. If it shows a terminal, return its last lines."""
    inside: list[str] = []
    for text in map(str.strip, source):
        if text.startswith(fence) and not text.strip(fence[0]):
            output = _Line(0, False, ["\n".join(inside[-_LAST_LINES:])], True, is_output=True)
            return [output] if inside and language in _TERMINALS else []
        inside.append(text)
    return []


def _add(lines: list[_Line], line: _Line) -> None:
    if not (line.is_item or line.follows_gap) and line.parts[0][0].islower() and _runs_on(lines[-1].parts[-1]):
        lines[-1].parts.extend(line.parts)
    else:
        lines.append(line)


def _runs_on(line: str) -> bool:
    return line[-1].isascii() and (line[-1].isalpha() or line[-1] == ",") and line[0] not in "#|"


class _Outline:
    def __init__(self) -> None:
        self._headings: list[tuple[int, str]] = []  # Level and text.
        self._label = ""  # A line such as "**Changes:**", which acts as a heading.
        self._lead = ""  # The line that introduces the next list or table.
        self._items: list[tuple[int, str]] = []  # The indent and text of each open list item.
        self._header = ""

    def walk(self, lines: list[_Line]) -> Iterator[Passage]:
        for index, (indent, is_item, parts, follows_gap, is_output) in enumerate(lines):
            text = " ".join(parts)
            if is_output:
                yield Passage(text, Shape.OUTPUT, self._titles())
                continue
            if "|" in text and not is_item:
                following = lines[index + 1].parts[0] if index + 1 < len(lines) else ""
                if "-" in following and _TABLE_RULE.fullmatch(following):
                    self._header = f"| {_cells(text)} |"
                    continue
                if self._header and not follows_gap:
                    if text.strip("|-: "):
                        yield Passage(_cells(text), Shape.ITEM, (*self._titles(), self._header))
                    continue
            self._header = ""
            if is_item or (text.startswith(_LOOSE_BULLETS) and self._lead):
                yield self._item(indent, text)
            elif text[0] == "#" and (title := text.lstrip("#"))[:1] == " ":
                yield self._heading(len(text) - len(title), title.strip())
            elif self._items and indent > self._items[0][0]:
                yield Passage(text, Shape.ITEM, self._titles()[:-1])
            else:
                yield self._text(text, follows_gap)

    def _titles(self) -> tuple[str, ...]:
        lead = self._lead if self._lead != self._label else ""
        return tuple(
            filter(None, [*[text for _, text in self._headings], self._label, lead, *[text for _, text in self._items]])
        )

    def _item(self, indent: int, text: str) -> Passage:
        while self._items and self._items[-1][0] >= indent:
            self._items.pop()
        if len(self._items) > _MOST_TITLES:
            del self._items[_MIDDLE]
        passage = Passage(text, Shape.ITEM, self._titles())
        self._items.append((indent, text))
        return passage

    def _heading(self, level: int, text: str) -> Passage:
        self._headings = [heading for heading in self._headings if heading[0] < level]
        self._label = self._lead = ""
        self._items = []
        passage = Passage(text, Shape.HEADING, self._titles())
        self._headings.append((level, text))
        return passage

    def _text(self, text: str, follows_gap: bool) -> Passage:
        is_label = len(text) < _LONGEST_LABEL and (text.endswith((":", "：", ":**")) or text[:2] == text[-2:] == "**")
        # A label applies to what is directly below it, and not to later paragraphs.
        if is_label or self._items or (follows_gap and self._lead != self._label):
            self._label = ""
        self._lead, self._items = "", []
        passage = Passage(text, Shape.HEADING if is_label else Shape.TEXT, self._titles())
        self._lead, self._label = text, text if is_label else self._label
        return passage


def _cells(row: str) -> str:
    return " | ".join(map(str.strip, row.strip("|").split("|")))
