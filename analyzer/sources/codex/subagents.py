"""What a thread's log says of the subagents that it started."""

from collections.abc import Iterator

from analyzer.logs.fields import Json, mapping, string
from analyzer.sources.calls import CallStatus, Delegation, Handback
from analyzer.sources.events import Event, TaskEnded, ToolUse

_ENDINGS = {"completed": "completed", "errored": "failed", "shutdown": "completed", "interrupted": "completed"}


class Subagents:
    """Those of one session that are not known to have ended."""

    def __init__(self) -> None:
        self._running: dict[str, None] = {}  # In the order of their starts.
        self.at_work: set[str] = set()  # Those whose own file stops in the middle of their work.

    def spawned(self, line: int, use: ToolUse, agent_id: str | None, text: str = "") -> Iterator[Event]:
        action = use.action if isinstance(use.action, Delegation) else Delegation()
        self._running[agent_id or use.id] = None
        yield use.result(
            line, CallStatus.SUCCEEDED, text, action._replace(handback=Handback(agent_id, is_receipt=True))
        )

    def refused(self, line: int, use: ToolUse, text: str) -> Iterator[Event]:
        yield use.result(line, CallStatus.FAILED, text, Delegation(handback=Handback(never_started=True)))

    def woken(self, agent_id: str) -> None:
        self._running[agent_id] = None

    def end(self, line: int, agent_id: str, state: str, message: str | None = None) -> Iterator[Event]:
        if state in _ENDINGS and agent_id in self._running:
            del self._running[agent_id]
            yield TaskEnded(line, agent_id, None, _ENDINGS[state], message, None)

    def on_states(self, line: int, states: Json) -> Iterator[Event]:
        """A state is a word, a word with its message such as {"completed": "…"}, or {"status": …, "message": …}."""
        for agent_id, state in states.items():
            fields = mapping(state)
            word = string(state) or string(fields.get("status")) or next(iter(fields), "")
            yield from self.end(line, agent_id, word, string(fields.get("message") or fields.get(word)))

    def end_turn(self, line: int) -> Iterator[Event]:
        """End the subagents whose own files do not show them at work.

        A parent's log need not say that one has ended.
        """
        for agent_id in [agent_id for agent_id in self._running if agent_id not in self.at_work]:
            yield from self.end(line, agent_id, "completed")
