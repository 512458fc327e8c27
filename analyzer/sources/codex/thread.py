"""One Codex thread, the main one or a subagent's, as its events tell it. Both rollouts and old streams hold these."""

from collections.abc import Iterator

from analyzer.common.lazy import words
from analyzer.logs.fields import Json, mapping, string, text_of
from analyzer.sources.codex.calls import Calls, is_call
from analyzer.sources.codex.subagents import Subagents
from analyzer.sources.codex.tools import SPAWN, tokens_of
from analyzer.sources.events import Event, Owner, Said, Stop, TokenCounts, Usage
from analyzer.sources.unknown import has_working_fields, unknown_event, unseen_work

_IDLE_ITEMS = words(
    """UserMessage Reasoning Plan ContextCompaction ImageView Sleep HookPrompt FunctionCallOutput EnteredReviewMode
    ExitedReviewMode"""
)
# Their names suggest work, but each only announces or repeats what another event says.
_ECHO_ENDINGS = ("_delta", "_request", "_begin", "_started", "_updated", "turn_diff", "view_image_tool_call")
_ECHO_OPENINGS = ("collab_", "guardian_", "terminal_interaction", "dynamic_tool_call")


class Thread:
    def __init__(self, owner: Owner, subagents: Subagents, settled: set[int]) -> None:
        self.owner = owner
        self.calls = Calls(owner, subagents, settled)
        self.model: str | None = None
        self.tokens: TokenCounts | None = None
        self.patches = 0  # How many have been logged as applied or refused.
        self._said: Said | None = None  # Its last message, if nothing has happened since.
        self._earlier_tokens = self._total = TokenCounts()

    @property
    def ends_on_words(self) -> bool:
        return self._said is not None and self._said.stop is None

    def move_on(self) -> None:
        """A call or a prompt has come, so the next message is a new one, even if it has the same words."""
        self._said = None

    def say(self, line: int, text: str, phase: object) -> Iterator[Event]:
        """A rollout has each message two or three times in a row, once perhaps with citations at its end."""
        stop, last = Stop.WANTS_TOOL if phase == "commentary" else None, self._said
        is_repeat = last is not None and (text.startswith(last.text.strip()) or last.text.startswith(text.strip()))
        if text.strip() and not (is_repeat and last and (last.stop is None or stop is last.stop)):
            self._said = Said(line, self.owner, text, model=self.model, stop=stop)
            yield self._said

    def on_event(self, line: int, event: Json) -> Iterator[Event]:
        kind = string(event.get("type")) or ""
        subject, _, step = kind.rpartition("_")
        if kind == "item_completed":
            yield from self._on_item(line, mapping(event.get("item")))
        elif is_call(subject) and step in ("begin", "end"):
            yield from self._on_call(line, subject, string(event.get("call_id")), event, has_ended=step == "end")
        elif kind == "agent_message":
            yield from self.say(line, string(event.get("message")) or "", event.get("phase"))
        elif kind == "token_count":
            yield from self._on_tokens(line, event)
        elif kind in ("task_complete", "turn_complete", "error"):
            yield from self._on_ending(line, event)
        elif kind == "sub_agent_activity":
            yield from self._on_activity(line, string(event.get("event_id") or event.get("call_id")), event)
        elif not (kind.endswith(_ECHO_ENDINGS) or kind.startswith(_ECHO_OPENINGS)):
            yield from unknown_event(line, event)

    def _on_item(self, line: int, item: Json) -> Iterator[Event]:
        kind, item_id = string(item.get("type")) or "", string(item.get("id"))
        if is_call(kind):
            yield from self._on_call(line, kind, item_id, item, has_ended=True)
        elif kind == "AgentMessage":
            yield from self.say(line, text_of(item.get("content")), item.get("phase"))
        elif kind == "SubAgentActivity":
            yield from self._on_activity(line, item_id, item)
        elif kind == "Extension":
            yield from [unseen_work(line, kind)] if has_working_fields(item) else ()
        elif kind not in _IDLE_ITEMS and item_id not in self.calls.waiting:
            yield unseen_work(line, kind)

    def _on_call(self, line: int, kind: str, call_id: str | None, item: Json, *, has_ended: bool) -> Iterator[Event]:
        call_id = call_id or f"line-{line}"
        if item.get("source") == "user_shell":  # The person ran it, and their message holds it.
            return
        if call_id not in self.calls.waiting and not self.calls.is_settled(call_id):
            self.move_on()
        self.patches += "changes" in item or "success" in item
        yield from (self.calls.end if has_ended else self.calls.begin)(line, kind, call_id, item)

    def _on_activity(self, line: int, call_id: str | None, activity: Json) -> Iterator[Event]:
        agent_id, state = string(activity.get("agent_thread_id")), string(activity.get("kind")) or ""
        if agent_id and state == "started" and not self.calls.is_settled(call_id or agent_id):
            started = {"tool": SPAWN, "receiver_thread_ids": [agent_id]}
            yield from self.calls.end(line, "collab_tool_call", call_id or agent_id, started)
        elif agent_id:
            yield from self.calls.subagents.end(line, agent_id, state)

    def _on_tokens(self, line: int, event: Json) -> Iterator[Event]:
        """The figures are a running total, which an old CLI starts again when it resumes."""
        if usage := mapping(mapping(event.get("info")).get("total_token_usage")):
            total = tokens_of(usage)
            if total.output < self._total.output:
                self._earlier_tokens = self._earlier_tokens.plus(self._total)
            self._total, self.tokens = total, self._earlier_tokens.plus(total)
        elif "input_tokens" in event:  # The oldest streams give each request's own.
            self.tokens = (self.tokens or TokenCounts()).plus(tokens_of(event))
        if self.tokens:
            yield Usage(line, self.owner, "total", self.tokens, is_sum=True)

    def _on_ending(self, line: int, event: Json) -> Iterator[Event]:
        error = event if event["type"] == "error" else mapping(event.get("error"))
        if message := string(error.get("message")):
            info = error.get("codex_error_info")
            kind = string(info) or next(iter(mapping(info)), "")
            self.move_on()
            yield Said(line, self.owner, message, is_api_error=True, error_kind=f"api_error {kind}")
        else:
            yield from self.say(line, string(event.get("last_agent_message")) or "", None)
