"""The calls at one line of a log, with the input and the result that a run does not keep."""

from analyzer.run.model import ToolCall
from analyzer.sources.events import Event, ToolResult, ToolUse


class WholeCalls:
    """Collects the calls at one line from the events. The line may be that of the call or that of its result."""

    def __init__(self, line: int) -> None:
        self._line = line
        self._found: dict[tuple[str, int], tuple[ToolUse, ToolResult | None]] = {}

    def on_event(self, event: Event) -> None:
        if type(event) is ToolUse and event.line == self._line:
            self._found[event.id, event.line] = event, None
        elif type(event) is ToolResult and (use := event.use) and self._line in (use.line, event.line):
            self._found[use.id, use.line] = use, event

    def of(self, call: ToolCall) -> tuple[ToolUse, ToolResult | None] | None:
        return self._found.get((call.id, call.line))
