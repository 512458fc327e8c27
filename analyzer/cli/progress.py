"""One live line on a terminal's standard error."""

import os
import sys
import time
from types import TracebackType

from analyzer.masking.excerpts import counted, excerpt
from analyzer.reports.safe import line
from analyzer.sources.calls import Kind
from analyzer.sources.events import Event, ToolUse

_SECONDS_BETWEEN_DRAWS = 0.1
_BAR_WIDTH = 24


class Progress:
    def __init__(self) -> None:
        self.is_shown = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._drawn_at = 0.0
        self._calls = self._agents = 0
        self._last_tool = ""

    def __enter__(self) -> "Progress":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._drawn_at:
            self._draw("")

    def on_event(self, event: Event) -> None:
        """Update the line. Every call redraws it, since calls come seconds apart, and other events do so only at
        intervals.
        """
        if type(event) is ToolUse:
            self._calls += 1
            self._agents += event.kind is Kind.DELEGATION
            self._last_tool = f", last {line(excerpt(event.name, 30))}"
        if self._is_due() or (type(event) is ToolUse and self._calls < 1000):
            counts = f"{counted(self._calls, 'call')}, {counted(self._agents, 'subagent')}"
            self._draw(f"auditing: line {event.line}, {counts}{self._last_tool}")

    def on_file(self, done: int, total: int) -> None:
        if self.is_shown and (self._is_due() or done == total):
            filled = _BAR_WIDTH * done // total
            self._draw(f"[{'#' * filled}{'-' * (_BAR_WIDTH - filled)}] {done}/{total} files")

    def _is_due(self) -> bool:
        return time.monotonic() - self._drawn_at > _SECONDS_BETWEEN_DRAWS

    def _draw(self, text: str) -> None:
        self._drawn_at = time.monotonic()
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        print(f"\r\x1b[K{text[: columns - 1]}", end="", file=sys.stderr, flush=True)
