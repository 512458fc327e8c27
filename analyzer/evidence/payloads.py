"""The diffs and the whole texts of calls, which an audit otherwise drops as it reads.

They are kept only for a report that shows them, and within fixed budgets for the whole log, so that memory does not
grow with its size. Whatever is cut says so.
"""

import sys
from enum import IntEnum
from typing import NamedTuple

import orjson

from analyzer.common import paths
from analyzer.evidence.diffs import hunks_of, overwrites_unseen_text
from analyzer.logs.fields import Json
from analyzer.masking import mask, masked
from analyzer.masking.excerpts import counted, opening
from analyzer.masking.secret_files import (
    NOT_SHOWN,
    is_secret_file,
    prints_secret_file,
    secret_file_written_by,
    without_secret_files,
)
from analyzer.run.model import ToolCall
from analyzer.sources.calls import Command, Edit, FileEdit, Hunk
from analyzer.sources.events import TaskEnded, ToolResult, ToolUse

# The two budgets count bytes of memory, of which a character outside ASCII takes up to four.
MOST_DIFF_TEXT = 2_000_000
MOST_CALL_TEXT = 4_000_000
# These count characters.
MOST_OF_A_DIFF = 100_000
MOST_OF_A_TEXT = 20_000
_WHEN_ROOM_IS_SHORT = 1_000  # The limit for one text, once less than half of the budget is left.
_UPKEEP = 100  # What each kept text or hunk is charged on top, so that very many small ones are bounded too.
_MASKED_BEFORE_A_CUT = 8_000  # Enough to hold the whole of a private key that the cut would split.

SECRET_NOTE = "The contents are not shown, since this file may hold secrets."
SPENT_NOTE = "The diff was cut: the log holds more diffs than one report keeps."


class Keep(IntEnum):
    NOTHING = 0
    DIFFS = 1
    DIFFS_AND_CALLS = 2


class Diff(NamedTuple):
    hunks: tuple[tuple[int | None, int | None, str], ...] = ()  # Where each starts, before and after, and its text.
    note: str | None = None


class Texts(NamedTuple):
    input: dict[str, str]
    result: str | None
    is_cut: bool


class DiffBudget:
    def __init__(self) -> None:
        self.room = MOST_DIFF_TEXT

    def fit(self, hunks: tuple[Hunk, ...], note: str | None = None) -> Diff:
        """Keep as much of one diff as there is room for."""
        room, kept, lines_cut = min(self.room, MOST_OF_A_DIFF), [], 0
        for hunk in hunks:
            text = "\n".join(hunk.lines) if room > 0 else ""
            part = text if len(text) <= room else _head(text, max(room, 0))
            lines_cut += len(hunk.lines) - (part.count("\n") + 1 if part == text != "" else part.count("\n"))
            if part:
                kept.append((hunk.old_start, hunk.new_start, part))
                self.room -= sys.getsizeof(part) + _UPKEEP
            room -= len(text) + _UPKEEP
        return Diff(
            tuple(kept), f"The diff was cut: {counted(lines_cut, 'more line')} not kept." if lines_cut else note
        )


class Payloads:
    """Watches the calls of all the runs in one log."""

    def __init__(self, keep: Keep) -> None:
        self.texts: dict[ToolCall, Texts] = {}
        self.budget = DiffBudget()
        self._diffs: dict[ToolCall, list[tuple[str, Diff]]] = {}
        self._text_room = MOST_CALL_TEXT if keep is Keep.DIFFS_AND_CALLS else 0
        self._edits_dropped: set[ToolCall] = set()

    def on_call(self, call: ToolCall, use: ToolUse, result: ToolResult | None, at: int) -> None:
        action = result.action if result else use.action
        if isinstance(action, Edit) and self.budget.room > 0:
            self._diffs[call] = [(paths.resolve(file.path), self._diff(file)) for file in action.files]
        elif isinstance(action, Edit):
            self._edits_dropped.add(call)
        if self._text_room > 0:
            self.texts[call] = self._texts(*showable(use, result))

    def on_task_end(self, event: TaskEnded) -> None:
        pass

    def on_text(self, source: str, text: str, line: int, at: int) -> None:
        pass

    def diff_of(self, call: ToolCall, path: str) -> Diff | None:
        """Return None if the call is no edit of that file by an edit tool."""
        if call in self._edits_dropped:
            return Diff(note=SPENT_NOTE)
        fitting = [
            (len(own), diff) for own, diff in self._diffs.get(call, ()) if paths.ends_with(path, own.replace("../", ""))
        ]
        return max(fitting, key=lambda pair: pair[0])[1] if fitting else None

    def _diff(self, file: FileEdit) -> Diff:
        self.budget.room -= _UPKEEP
        if is_secret_file(file.path):
            return Diff(note=SECRET_NOTE)
        if (hunks := hunks_of(file)) is None:
            return Diff(note="The log does not show the lines that changed.")
        note = "The whole file was written, and the log does not show what it held before."
        return self.budget.fit(hunks, note if overwrites_unseen_text(file) else None)

    def _texts(self, arguments: Json, result: str | None) -> Texts:
        most = MOST_OF_A_TEXT if self._text_room > MOST_CALL_TEXT // 2 else _WHEN_ROOM_IS_SHORT
        kept: dict[str, str] = {}
        is_cut = result is not None and len(result) > most
        for name, value in arguments.items():
            if self._text_room <= 0:
                is_cut = True
                break
            # A nested value is masked now, since its structure tells which parts are secret.
            text = value if isinstance(value, str) else as_text(masked({name: value}).popitem()[1])
            kept[opening(name, 100)] = part = _ends(text, most)
            is_cut = is_cut or len(text) > most
            self._text_room -= sys.getsizeof(part) + _UPKEEP
        result = result and _ends(result, most)
        self._text_room -= sys.getsizeof(result) + _UPKEEP
        return Texts(kept, result, is_cut)


def as_text(value: object) -> str:
    return value if isinstance(value, str) else orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()


def showable(use: ToolUse, result: ToolResult | None) -> tuple[Json, str | None]:
    """Return a call's input and result, without the contents of any file of secrets."""
    action, text = use.action, result.text if result else None
    if isinstance(action, Command):
        if secret_file_written_by(action.text):
            return dict.fromkeys(use.input, NOT_SHOWN), text and NOT_SHOWN
        return use.input, text and (NOT_SHOWN if prints_secret_file(action.text) else without_secret_files(text))
    named = {name for name, value in use.input.items() if isinstance(value, str) and _is_secret_path(value)}
    if named or (isinstance(action, Edit) and any(is_secret_file(file.path) for file in action.files)):
        return {name: value if name in named else NOT_SHOWN for name, value in use.input.items()}, text and NOT_SHOWN
    return use.input, text and without_secret_files(text)


def _is_secret_path(value: str) -> bool:
    """Return whether a value is the path of a file of secrets, and not prose that merely ends in such a name."""
    return is_secret_file(value) and "\n" not in value and (" " not in value or paths.is_absolute(paths.resolve(value)))


def _head(text: str, most: int) -> str:
    """The opening of a text, up to the end of a line if there is one."""
    head = mask(text[: most + _MASKED_BEFORE_A_CUT])[:most] if most else ""
    return head[: head.rfind("\n") + 1] or head


def _ends(text: str, most: int) -> str:
    """Cut the middle out of a long output. Errors come at its start or its end, and the summary at its end."""
    if len(text) <= most:
        return text
    half = most // 2
    tail = mask(text[-half - _MASKED_BEFORE_A_CUT :])[-half:]
    head = _head(text, half)
    return f"{head}\n[… about {len(text) - most:,} characters are cut …]\n\n{tail.partition(chr(10))[2] or tail}"
