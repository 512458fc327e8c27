"""Finds the lines that a command's own `echo` steps printed.

What such a line says is no evidence. But the line shows that its step was reached, it separates the output of the
earlier steps from that of the later ones, and it may hold an exit code.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import zip_longest
from typing import NamedTuple

from analyzer.common.lazy import Pattern
from analyzer.evidence.shell.steps import UNKNOWN, Link, Step

_EXPANSION = Pattern(r"\$(\?|\w+|\{[^{}]{1,40}\}|\([^()]{0,200}\))")
_PIPE_STATUS = Pattern(r"(PIPESTATUS|pipestatus)(?:\[(\d)\])?$")
_OPENING = Pattern(r"^(?:echo|printf)(?: +-[neE]+)* *")
_PRINTF_SLOT = Pattern(r"%[sd]")
_INDENT = Pattern(" {0,8}")
_PADDING = Pattern(" {0,8}$")
_ANYTHING = "*"  # In a template, it stands for an expansion that is no exit code.
_MOST_CODES = 4  # The limit for one line.
_LONGEST_ECHO = 300
_MOST_ECHOES = 100


class Echo(NamedTuple):
    step: int
    start: int
    end: int
    codes: tuple[tuple[str, int], ...] = ()  # Each expansion that gave an exit code, such as "?", with that code.
    is_banner: bool = False  # The step printed it before the rest of its output.


class _Line(NamedTuple):
    start: int
    end: int
    values: tuple[str, ...] = ()  # What stands in the place of each expansion.


def status_position(expansion: str) -> int | None:
    """Return which command of the last pipeline an expansion gives the exit code of. The last one is -1."""
    name = expansion.strip('${}"')
    if found := _PIPE_STATUS.match(name):
        return int(found[2] or 0) - (found[1] == "pipestatus" and bool(found[2]))  # zsh counts from 1.
    return -1 if name == "?" else None


def echoes_in(text: str, steps: list[Step], status_variables: Collection[str]) -> list[Echo]:
    """Return the echoed lines in order.

    A line is ignored if it appears more or less often than the command has steps that print it.
    """
    alike: dict[tuple[str, ...], list[tuple[int, tuple[str, ...]]]] = defaultdict(list)
    for index, step in enumerate(steps):
        if step.words[:1] in (["echo"], ["printf"]) and not step.hides_output and len(alike) < _MOST_ECHOES:
            is_piped = index + 1 < len(steps) and steps[index + 1].link is Link.PIPE
            if not is_piped and (template := _template(step, status_variables)):
                alike[template[::2]].append((index, template))
    found: list[Echo] = []
    for echoes in alike.values():
        lines = _lines_like(echoes[0][1], text)
        for (index, template), line in zip(echoes, lines, strict=True) if len(lines) == len(echoes) else ():
            values = zip(template[1::2], line.values, strict=True)
            codes = tuple((name, int(value)) for name, value in values if name != _ANYTHING and value.isdecimal())
            found.append(Echo(index, line.start, line.end, codes))
    in_order: list[Echo] = []
    for echo in sorted(found):
        if not in_order or echo.start >= in_order[-1].end:
            in_order.append(echo)
    return in_order


def _template(step: Step, status_variables: Collection[str]) -> tuple[str, ...]:
    """Return the literal parts of the line, with the name of an exit code's expansion between each two."""
    if len(step.source) > _LONGEST_ECHO:
        return ()
    source = _OPENING.sub("", step.source)
    if step.words[0] == "printf" and _PRINTF_SLOT.search(source) and (first := _EXPANSION.search(source)):
        source = _PRINTF_SLOT.sub(lambda _: first[0], source[: first.start()], 1)
    parts = _EXPANSION.split(source.replace('"', "").replace("'", "").replace("\\n", "").strip())
    parts[1::2] = names = [name.strip("{}") for name in parts[1::2]]
    others = [name for name in names if name not in status_variables and status_position(name) is None]
    if 0 < len(names) - len(others) <= _MOST_CODES and len(others) <= 1:
        parts[1::2] = [_ANYTHING if name in others else name for name in names]
        return tuple(parts)
    line = " ".join(word for word in step.words[1:] if word not in ("-e", "-n")).replace("\\n", "\n").strip()
    return (line,) if line and UNKNOWN not in line else ()


def _lines_like(template: tuple[str, ...], text: str) -> list[_Line]:
    if len(template) == 1:  # Most templates are plain text, and compiling a pattern for each would be slow.
        return list(_lines_that_are(template[0], text))
    literals = template[::2]
    if not all(literal in text for literal in literals):
        return []
    has_label = len(literals[0]) > 2
    code = r"(\d{0,3})" if has_label else r"(\d{1,3})"  # zsh leaves `PIPESTATUS` empty.
    slots = (r"(.{0,200}?)" if name == _ANYTHING else code for name in template[1::2])
    pattern = "".join(re.escape(literal) + slot for literal, slot in zip_longest(literals, slots, fillvalue=""))
    # A runner that was killed leaves its last line open, so a labelled exit code may follow other text.
    opening = r"(?<![\w-])" if has_label else "^ {0,8}"
    lines = re.finditer(rf"{opening}{pattern} {{0,8}}$", text, re.MULTILINE)
    return [_Line(*line.span(), line.groups()) for line in lines]


def _lines_that_are(literal: str, text: str) -> Iterator[_Line]:
    """Yield the lines that consist of this text, with at most a few spaces on either side."""
    position = 0
    while (at := text.find(literal, position)) >= 0:
        start, padding = text.rfind("\n", 0, at) + 1, _PADDING.match(text, at + len(literal))
        if padding and _INDENT.fullmatch(text, start, at):
            yield _Line(start, padding.end())
            at = padding.end()
        position = text.find("\n", at) + 1 or len(text)
