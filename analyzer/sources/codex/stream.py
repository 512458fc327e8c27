"""The stream of `codex exec --json`: a `thread.started`, and then turns that are made of items."""

from collections.abc import Iterator

from analyzer.common.lazy import words
from analyzer.logs.fields import Json, count, mapping, string
from analyzer.sources.codex.calls import Calls, is_call
from analyzer.sources.codex.subagents import Subagents
from analyzer.sources.codex.tools import tokens_of
from analyzer.sources.codex.traits import STREAM
from analyzer.sources.events import Clock, Event, Result, Said, Session, Setup, TokenCounts, Unseen
from analyzer.sources.format import Decoder
from analyzer.sources.unknown import unknown_event, unseen_work

_MESSAGES = words("agent_message assistant_message")
_IDLE_ITEMS = words("reasoning todo_list plan error context_compaction user_message image_view")


class StreamDecoder(Decoder):
    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self._session: Session | None = None
        self._totals: dict[str | None, TokenCounts] = {}  # By thread. A resumed run counts earlier tokens again.
        self._previous: Json = {}
        self._start_process()

    def _start_process(self) -> None:
        """A resumed run keeps its thread's id, and numbers its items from 0 again."""
        self._calls = Calls(None, Subagents(), set())
        self._next_item = 0
        self._has_turns = False  # The first version of this format had no events for turns.
        self._answer_line: int | None = None  # Set while a message is the last thing that happened.
        self._error: Said | None = None  # An error may be a mere warning, so it counts only if nothing follows.

    def takes(self, raw: Json) -> bool:
        return "type" in raw

    def decode(self, line: int, raw: Json) -> Iterator[Event]:
        if raw == self._previous:
            return
        self._previous, kind = raw, string(raw.get("type")) or ""
        is_start = kind in ("thread.started", "session.created")
        if is_start or self._session is None:
            yield from self.finish()
            self._start_process()
            self._session = Session(line, string(raw.get("thread_id") or raw.get("session_id")), STREAM, saved=False)
            yield self._session
        if is_start:
            yield Setup(line, None, None, opens_turn=True, has_person=False)
        elif kind == "turn.started":
            self._has_turns = True
            yield Setup(line, None, None, opens_turn=self._answer_line is not None)
        elif kind in ("turn.completed", "turn.failed"):
            self._has_turns, self._error = True, None
            yield from self._calls.subagents.end_turn(line)
            yield self._result(line, raw, self._session.id)
        elif kind in ("item.started", "item.updated", "item.completed"):
            yield from self._item(line, mapping(raw.get("item")), is_complete=kind == "item.completed")
        elif kind == "error":
            self._error = Said(line, None, string(raw.get("message")) or "an error occurred", is_api_error=True)
        else:
            yield from unknown_event(line, raw)

    def finish(self) -> Iterator[Event]:
        if self._error and not self._error.text.lower().replace("-", "").startswith("reconnecting"):
            yield self._error
        elif self._answer_line and not self._has_turns:
            yield Result(self._answer_line)

    def _item(self, line: int, item: Json, *, is_complete: bool) -> Iterator[Event]:
        kind = string(item.get("type") or item.get("item_type")) or ""
        item_id = string(item.get("id")) or f"line-{line}"
        if (number := count(item_id.removeprefix("item_"))) is not None:
            if number > self._next_item:
                yield Unseen(line, "an item before this one is not in the log")
            self._next_item = max(self._next_item, number + 1)
        if kind in _IDLE_ITEMS:
            return
        self._error = None
        if kind in _MESSAGES:
            if is_complete and (text := string(item.get("text")) or "").strip():
                self._answer_line = line
                yield Said(line, None, text)
        elif not is_call(kind):
            yield unseen_work(line, kind)
        elif is_complete:
            yield from self._calls.end(line, kind, item_id, item)
        else:
            self._answer_line = None
            yield from self._calls.begin(line, kind, item_id, item)

    def _result(self, line: int, raw: Json, thread_id: str | None) -> Result:
        if raw["type"] == "turn.failed":
            reason = string(mapping(raw.get("error")).get("message")) or ""
            return Result(line, is_error=True, reason=reason, error_kind="api_error")
        total, before = tokens_of(mapping(raw.get("usage"))), self._totals.get(thread_id, TokenCounts())
        self._totals[thread_id] = total
        added = TokenCounts._make(now - then for now, then in zip(total, before, strict=True))
        return Result(line, turn_tokens=added if min(added) >= 0 else total)
