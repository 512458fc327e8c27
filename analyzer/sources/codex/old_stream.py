"""The stream of `codex exec --json` before October 2025: the settings, the prompt, and then events under `msg`."""

from collections.abc import Iterator

from analyzer.logs.fields import Json, mapping, string
from analyzer.sources.codex import is_settings_header
from analyzer.sources.codex.subagents import Subagents
from analyzer.sources.codex.thread import Thread
from analyzer.sources.codex.traits import OLD_STREAM, edit_ban
from analyzer.sources.events import Clock, Event, Result, Session, Setup
from analyzer.sources.format import Decoder


class OldStreamDecoder(Decoder):
    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self._thread: Thread | None = None
        self._runs = 0
        self._line = 0
        self._previous: Json = {}

    def takes(self, raw: Json) -> bool:
        return "id" in raw and "type" in mapping(raw.get("msg"))

    def decode(self, line: int, raw: Json) -> Iterator[Event]:
        if raw == self._previous:
            return
        self._previous, event = raw, mapping(raw.get("msg"))
        if is_settings_header(raw) or self._thread is None:
            yield from self.finish()
            self._thread, self._runs = Thread(None, Subagents(), set()), self._runs + 1
            # These logs rarely name their session, and each run in a file needs an id of its own.
            session_id = string(event.get("session_id")) or (f"run-{self._runs}" if self._runs > 1 else None)
            yield Session(line, session_id, OLD_STREAM, saved=False)
        self._line = line
        if is_settings_header(raw):
            cwd, model = string(raw.get("workdir")), string(raw.get("model"))
            yield Setup(line, cwd, None, model, edit_ban=edit_ban(raw["sandbox"]), opens_turn=True, has_person=False)
        elif event.get("type") in ("session_configured", "task_started"):
            yield Setup(line, None, None, string(event.get("model")), opens_turn=True, has_person=False)
        else:
            yield from self._thread.on_event(line, event)

    def finish(self) -> Iterator[Event]:
        """Most versions printed nothing at a run's end, so a run that stops after a message counts as finished."""
        if self._thread and self._thread.ends_on_words:
            yield Result(self._line, turn_tokens=self._thread.tokens)
