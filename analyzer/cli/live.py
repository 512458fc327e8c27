"""`--live`: a line on standard error for each call, as it ends."""

import os
import shutil
import sys
import time
from collections import Counter, deque
from contextlib import suppress

from analyzer.assembly.activity import reported_call
from analyzer.cli.console import wants_colour
from analyzer.masking import masked
from analyzer.masking.excerpts import excerpt
from analyzer.reports import figures
from analyzer.reports.columns import fitted, padded
from analyzer.reports.style import Style
from analyzer.rules.call_rules import STUCK_AFTER, may_have_changed_things
from analyzer.run.model import NEVER_RAN, AgentNode, CallStatus, Run, ToolCall
from analyzer.run.names import AgentNames
from analyzer.sources.events import Event, Refusal, TaskEnded, ToolResult, ToolUse

_LONGEST_LOOP = 4  # The most calls that one round of a loop can have.
_DEEPEST_INDENT = 8
_WIDTH_IN_A_FILE = 160
_OUTCOME_WIDTH = len("unanswered")
_RECENT_FAILURES = 100
_MARGIN = " " * 6


class LiveView:
    """Prints the live lines of one log.

    On a terminal the count of a loop grows in place, and elsewhere it is printed when the loop ends.
    """

    def __init__(self, *, is_arriving: bool) -> None:
        """`is_arriving` says that the run is going on now, so that a call with no time stamps can be timed here."""
        self._is_arriving = is_arriving
        self._can_redraw = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        width = shutil.get_terminal_size().columns - 1 if self._can_redraw else _WIDTH_IN_A_FILE
        self._style = Style(wants_colour(sys.stderr), width=max(width, 40))
        self._asked_at: dict[int, float] = {}
        self._recent: deque[object] = deque(maxlen=2 * _LONGEST_LOOP)
        self._period = 0  # How many calls the current loop repeats, or 0 outside a loop.
        self._folded = 0
        self._failures: Counter[object] = Counter()
        self._recently_failed: deque[ToolCall] = deque(maxlen=_RECENT_FAILURES)

    def observer_of(self, run: Run) -> "_RunObserver":
        return _RunObserver(self, run)

    def on_event(self, event: Event) -> None:
        if type(event) is ToolUse and self._is_arriving:
            self._asked_at[id(event)] = time.monotonic()
        elif type(event) is Refusal:  # Some denials look like failures until a later event says what they were.
            for call in [one for one in self._recently_failed if one.id == event.call_id and one.status in NEVER_RAN]:
                self._recently_failed.remove(call)
                self._announce(f"the {excerpt(call.name, 60)} call at line {call.line} did not fail, but was denied")

    def on_call(self, call: ToolCall, use: ToolUse, run: Run, agent_name: str) -> None:
        asked_at = self._asked_at.pop(id(use), None)
        identity = (
            call.agent,
            call.name,
            hash(str([value for key, value in use.input.items() if key != "description"])),
        )
        if self._continues_a_loop((identity, call.status)):
            self._folded += 1
            if self._can_redraw:
                self._write(f"\r\x1b[K{self._loop_line()}")
        else:
            waited_ms = None if asked_at is None else round(1000 * (time.monotonic() - asked_at))
            self._print_call(call, run, agent_name, waited_ms)
        if call.status is CallStatus.FAILED:
            self._recently_failed.append(call)
            self._failures[identity] += 1
            if self._failures[identity] == STUCK_AFTER:
                self._announce(f"the same {excerpt(call.name, 60)} call has now failed {STUCK_AFTER} times")
        elif self._failures and may_have_changed_things(call):
            self._failures.clear()

    def finish(self) -> None:
        if self._folded:
            self._print(self._loop_line())
        self._period = self._folded = 0

    def _continues_a_loop(self, key: object) -> bool:
        """A loop begins when the latest few calls repeat the few before them, with the same outcomes."""
        if self._period and self._recent[-self._period] != key:
            self.finish()
            self._recent.clear()
        self._recent.append(key)
        if not self._period:
            recent = list(self._recent)
            periods = range(1, len(recent) // 2 + 1)
            self._period = next((size for size in periods if recent[-size:] == recent[-2 * size : -size]), 0)
        return bool(self._period)

    def _loop_line(self) -> str:
        if self._period == 1:
            text = f"the same call ran {self._folded + 1} times in a row"
        else:
            text = f"the same {self._period} calls ran in a loop, {self._folded + 2 * self._period - 1} calls in all"
        return self._style.paint(f"{_MARGIN}... {text}", "label")

    def _print_call(self, call: ToolCall, run: Run, agent_name: str, waited_ms: int | None) -> None:
        shown, style = masked(reported_call(call, run)), self._style
        took_ms = waited_ms if shown.duration_ms is None else shown.duration_ms
        took = "" if took_ms is None else figures.duration(took_ms)
        indent = _indent_of(call.agent)
        who = f"[{excerpt(agent_name, 40)}] " if call.agent.parent else ""
        outcome = style.paint(padded(shown.outcome, _OUTCOME_WIDTH), shown.outcome)
        what = fitted(f"{indent}{who}{shown.tool} {shown.summary}".rstrip(), style.width - _OUTCOME_WIDTH - 16)
        self._print(f"{call.line:>5} {outcome}{took:>8}  {what}")
        if shown.outcome == "denied":
            self._announce(f"denied: {shown.error or 'the log gives no reason'}")

    def _announce(self, text: str) -> None:
        self._print(_MARGIN + self._style.paint(fitted(f"! {text}", self._style.width - len(_MARGIN)), "warning"))

    def _print(self, text: str) -> None:
        self._write(f"\r\x1b[K{text}\n" if self._can_redraw else f"{text}\n")

    def _write(self, text: str) -> None:
        with suppress(OSError):  # The audit goes on when nobody is watching any more.
            print(text, end="", file=sys.stderr, flush=True)


def _indent_of(agent: AgentNode) -> str:
    """Return an agent's indentation. Its parents are counted here, because `depth` is set only when the run ends."""
    levels = 0
    while agent.parent and levels < _DEEPEST_INDENT:
        agent, levels = agent.parent, levels + 1
    return "  " * levels


class _RunObserver:
    def __init__(self, view: LiveView, run: Run) -> None:
        self._view, self._run, self._names = view, run, AgentNames(run)

    def on_call(self, call: ToolCall, use: ToolUse, result: ToolResult | None, at: int) -> None:
        self._view.on_call(call, use, self._run, self._names.of(call.agent))

    def on_task_end(self, event: TaskEnded) -> None:
        pass

    def on_text(self, source: str, text: str, line: int, at: int) -> None:
        pass
