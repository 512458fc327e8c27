"""The main agent's turns: what it said at the end of each, and how the last one ended."""

from analyzer.run.message import LastMessage
from analyzer.run.model import Channel, Ending, Run, SentBack, State, Statement
from analyzer.sources.events import Result, Said, Stop

_CUT_SHORT = {
    Stop.WANTS_TOOL: "the model still wanted a tool",
    Stop.TOOL_DEFERRED: "a tool call was put off",
    Stop.PAUSED: "the model had only paused",
    Stop.OUTPUT_LIMIT: "the answer hit the output limit",
}
_LOOK_BACK = 200  # How many turns a held result may lag behind its message.
_LONGEST_ON_THE_WAY = 1000


class Turns:
    """Finds the turns from the messages, because the CLI may hold its results back and print them all at the end."""

    def __init__(self, run: Run) -> None:
        self.model_answered = False
        self._run = run
        self._statements = run.main.statements
        self._was_left = False  # The last thing in the log is something that the person did.
        self._message = LastMessage()
        self._last_said: Said | None = None  # The last words of the current turn.
        self._api_error: Said | None = None
        self._result: Result | None = None  # The last result that is not housekeeping.
        self._only_error: Result | None = None
        self._is_over = False
        self._is_awaited = False  # A turn has opened and shown nothing yet.
        self._works_on = False  # Work has followed the last result.
        self._ends_on_words = False
        self._ends_on_lost = False  # An unreadable line follows the last result, and may have been a later one.

    def open(self) -> None:
        self._close()
        self._is_awaited, self._was_left = True, False

    def on_lost(self) -> None:
        self._ends_on_lost = True

    def on_said(self, said: Said, at: int) -> None:
        if said.is_api_error:
            self._work()
            self._api_error = said
        if said.is_api_error or said.is_from_cli:
            return
        self._work()
        self.model_answered = True
        self._last_said = said
        self._ends_on_words = said.stop not in _CUT_SHORT
        self._message.add(said, at)

    def on_work(self) -> None:
        """Note a call, which shows that the words before it did not end the turn."""
        self._work()
        if (said := self._message.take()) and len(said.text) < _LONGEST_ON_THE_WAY:
            self._run.on_the_way.append(said._replace(channel=Channel.ON_THE_WAY))

    def on_sent_back(self, feedback: str, at: int) -> None:
        self._work()
        self._run.main.sent_back.append(SentBack(self._message.take(), feedback, at))

    def on_output_limit(self) -> None:
        self._message.goes_on = True

    def on_persons_act(self) -> None:
        """Note that the person interrupted, refused a call or ran a command. If nothing follows, they have left."""
        self._close()
        self._was_left = True

    def on_rewind(self, to_line: int) -> None:
        self._close()
        for said in (self._statements, self._run.on_the_way):
            while said and said[-1].line > to_line:
                said.pop()

    @property
    def is_settled(self) -> bool:
        """Whether the last turn has had its result."""
        return self._result is not None and not self._works_on

    def on_result(self, result: Result, at: int) -> None:
        if result.is_housekeeping:
            self._is_awaited = False
            self._only_error = result if result.is_error else self._only_error
            return
        if self._is_afterthought(result):
            return
        was_awaited, self._ends_on_lost = self._is_awaited, False
        if was_awaited:
            self._last_said = None
        self._close()
        self._result, self._is_awaited, self._works_on = result, False, False
        text = result.text.strip()
        if result.is_error or (result.num_turns == 0 and not result.is_command):
            return
        if not text and self._last_said and self._ends_on_words and result.stop not in _CUT_SHORT:
            text = self._last_said.text.strip()
        if not text:
            return
        self.model_answered = True
        recent = self._statements[-_LOOK_BACK:]
        if not any(text in statement.text for statement in reversed(recent)):
            self._statements.append(Statement(result.line, at, text))
        elif was_awaited or text not in recent[-1].text:
            self._works_on = True  # This is an earlier turn's result, and the last turn's is still held.

    def finish(self, last_line: int, *, saved: bool) -> tuple[str | None, Ending]:
        """Return the final answer, and how the run ended."""
        self._close()
        said = None if self._is_awaited or self._last_said is None else self._last_said.text
        result = self._result or (None if self._works_on else self._only_error)
        if self._only_error and self._works_on and not self._ends_on_words:
            return said, self._ending(self._only_error)
        if (error := self._api_error) and (result is None or self._works_on or not result.is_error):
            return error.text, Ending(State.FAILED, error.line, error.text, error_kind=error.error_kind)
        if saved and result is None:
            return said, self._saved_ending(last_line)
        if result is None:
            return said, Ending(State.INCOMPLETE, last_line, "the log ends before any result", True)
        if self._works_on or self._is_awaited:
            return said, Ending(State.INCOMPLETE, last_line, "the log ends before the last turn's result", True)
        ending = self._ending(result)
        if self._ends_on_lost and ending.state is State.FINISHED:
            ending = Ending(State.INCOMPLETE, last_line, "an event after the last result is cut off", True)
        return (result.text if result.text.strip() else said), ending

    def _saved_ending(self, line: int) -> Ending:
        has_person = self._run.has_person
        is_left = has_person or (has_person is None and self._was_left)
        if not self._ends_on_lost and (is_left or (self._ends_on_words and not self._is_awaited)):
            return Ending(State.FINISHED, line)
        return Ending(State.INCOMPLETE, line, "the session stops in the middle of a turn", True)

    def _is_afterthought(self, result: Result) -> bool:
        """Return whether an empty error directly follows a success.

        Such an error is the CLI's own, and not the run's.
        """
        is_settled = self._result and not (self._result.is_error or self._works_on or self._is_awaited)
        return bool(is_settled) and not (result.num_turns or result.text.strip() or result.duration_ms)

    def _ending(self, result: Result) -> Ending:
        if result.is_error:
            kind = f"{result.error_kind} {self._api_error.error_kind if self._api_error else ''}".strip()
            return Ending(State.FAILED, result.line, result.reason or "the result is an error", error_kind=kind)
        if result.num_turns == 0 and not result.is_command and (not self.model_answered or result.was_blocked):
            kind = "refusal" if "hook" in result.text else ""
            return Ending(State.FAILED, result.line, f"the model never ran: {result.text}", error_kind=kind)
        if result.stop is Stop.REFUSED:
            return Ending(State.FAILED, result.line, "the model refused", error_kind="refusal")
        if result.stop in _CUT_SHORT and not result.is_structured:
            return Ending(State.INCOMPLETE, result.line, _CUT_SHORT[result.stop])
        if not self.model_answered:
            return Ending(State.INCOMPLETE, result.line, "the model never answered")
        if not (result.text.strip() or self._ends_on_words or result.is_structured):
            return Ending(State.INCOMPLETE, result.line, "the model stopped in the middle of its work, with no answer")
        return Ending(State.FINISHED, result.line)

    def _work(self) -> None:
        if self._is_over:
            self._last_said = None
        self._is_over = self._is_awaited = self._ends_on_words = self._ends_on_lost = self._was_left = False
        self._works_on = True
        self._api_error = None

    def _close(self) -> None:
        self._is_over = True
        if statement := self._message.take():
            self._statements.append(statement)
