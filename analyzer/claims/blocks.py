"""An answer as passages of prose, each under its headings and lead-ins. Code and quotations are left out."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import orjson

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_HAS_MARKUP = re.compile(r"^(?: {4}|\t| *+(?:[#>|]|[-*+] |\d++[.)] |```|~~~))|\|", re.MULTILINE)
_FORGED_CALL = re.compile(r"<(tool_call|tool_use|function_calls|invoke|thinking)\b")
_BULLETS = ("•", "·", "‣", "◦", "▪", "✅", "✓", "✔", "→", "・", "①", "②", "③", "○", "●")
_KEY_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|[_-]")
_DEEPEST_KEY = 6


class Shape(Enum):
    HEADING = auto()
    TEXT = auto()
    ITEM = auto()  # Of a list, or a row of a table.


class Passage(NamedTuple):
    text: str
    shape: Shape
    titles: tuple[str, ...] = ()  # What it stands under, the outermost first.


def passages(answer: str) -> Iterator[Passage]:
    if answer.startswith(("{", "[")):
        try:
            yield from _fields(orjson.loads(answer), ())
            return
        except orjson.JSONDecodeError:
            pass
    if "</" in answer:
        answer = _without_forged_calls(answer)
    if _HAS_MARKUP.search(answer):
        yield from _Outline().walk(answer)
    else:
        outline = _Outline()
        for paragraph in answer.split("\n\n"):
            yield from outline.paragraph(paragraph)


def _without_forged_calls(answer: str) -> str:
    """A call written out as text is code, though no fence marks it."""
    kept, position = [], 0
    while opening := _FORGED_CALL.search(answer, position):
        if (end := answer.find(f"</{opening[1]}>", opening.end())) < 0:
            break
        kept.append(answer[position : opening.start()])
        position = end + len(opening[1]) + 3
    return "".join(kept) + answer[position:]


def _fields(value: object, keys: tuple[str, ...]) -> Iterator[Passage]:
    """Structured output: its keys serve as titles."""
    if len(keys) > _DEEPEST_KEY:
        return
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, (*keys, _KEY_WORDS.sub(" ", key)))
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, (*keys, "") if isinstance(inner, list) else keys)
    elif isinstance(value, str):
        for passage in passages(value.lstrip("{[")):
            yield passage._replace(shape=Shape.ITEM, titles=(*keys, *passage.titles))
    elif value is True and keys:
        yield Passage(keys[-1], Shape.ITEM, keys[:-1])


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Importing it costs more than auditing a small log.

    parser = MarkdownIt("zero", {"maxNesting": 20})
    parser.enable(["blockquote", "code", "fence", "heading", "hr", "list", "table"])
    return parser.disable(["inline", "text_join"])


class _Outline:
    def __init__(self) -> None:
        self._headings: list[tuple[str, str]] = []  # Tag and text.
        self._lead = ""  # The line that the next list or table hangs from.
        self._label = ""  # A line such as "**Changes:**", which acts as a heading.
        self._items: list[str] = []  # The first line of each open list item.

    def _titles(self, items: list[str]) -> tuple[str, ...]:
        lead = self._lead if items and self._lead != self._label else ""
        return tuple(filter(None, (*(text for _, text in self._headings), self._label, lead, *items[:-1])))

    def walk(self, answer: str) -> Iterator[Passage]:
        quotes = 0
        opened = ""
        header = ""
        cells: list[str] = []
        for token in _parser().parse(answer):
            kind = token.type
            if kind.startswith("blockquote_"):
                quotes += token.nesting
            elif quotes:
                continue
            elif kind == "inline":
                if opened in ("th", "td"):
                    cells.append(token.content)
                elif opened == "p":
                    yield from self.paragraph(token.content)
                else:
                    yield self._heading(opened, token.content)
            elif kind == "list_item_open":
                self._items.append("")
            elif kind == "list_item_close":
                self._items.pop()
            elif kind == "tr_close":
                row, cells = " | ".join(cells), []
                if opened == "th":
                    header = f"| {row} |"
                else:
                    yield Passage(row, Shape.ITEM, (*self._titles([*self._items, ""]), header))
            elif token.nesting == 1:
                opened = token.tag

    def _heading(self, tag: str, text: str) -> Passage:
        self._headings = [heading for heading in self._headings if heading[0] < tag]
        self._lead = self._label = ""
        passage = Passage(text, Shape.HEADING, self._titles([]))
        self._headings.append((tag, text))
        return passage

    def paragraph(self, text: str) -> Iterator[Passage]:
        for index, line in enumerate(_unwrapped(text)):
            if self._items:
                self._items[-1] = self._items[-1] or line
                yield Passage(line, Shape.ITEM, self._titles(self._items))
            elif line.startswith(_BULLETS) and (index or self._lead):
                yield Passage(line, Shape.ITEM, self._titles([line]))
            else:
                is_label = len(line) < 60 and (line.endswith((":", "：", ":**")) or line[:2] == line[-2:] == "**")
                # A label rules the lines right below it, and no later paragraph.
                self._label = "" if is_label or not (index or self._lead == self._label) else self._label
                yield Passage(line, Shape.HEADING if is_label else Shape.TEXT, self._titles([]))
                self._lead, self._label = line, line if is_label else self._label
        if not self._items and self._lead != self._label:
            self._label = ""


def _unwrapped(paragraph: str) -> list[str]:
    """A line break ends a thought, unless the text was only wrapped."""
    lines: list[list[str]] = []
    for line in filter(None, map(str.strip, paragraph.split("\n"))):
        last = lines[-1][-1] if lines else ""
        if last and (last[-1].isalpha() or last[-1] == ",") and last[-1].isascii() and line[0].islower():
            lines[-1].append(line)
        else:
            lines.append([line])
    return [" ".join(parts) for parts in lines]
