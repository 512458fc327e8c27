"""Folds the events of one session into a run."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from analyzer import paths
from analyzer.run import refusals
from analyzer.run.model import Agent, AgentStatus, Call, CallStatus, Ending, Gap, Run, State
from analyzer.run.spending import Spending
from analyzer.run.tree import TREE_TOOLS, Tree
from analyzer.run.turns import Turns, is_housekeeping
from analyzer.stream import events
from analyzer.stream.events import Event, Json, TaskEnded, ToolResult

_MAIN_STATUS = {
    State.FINISHED: AgentStatus.COMPLETED,
    State.FAILED: AgentStatus.FAILED,
    State.INCOMPLETE: AgentStatus.STOPPED,
}
_MAIN_ARGUMENTS = ("command", "file_path", "pattern", "url", "description", "query")
_SUMMARY_CHARS = 400
_EARLIER_PART = "an earlier part of the session is not in the log"


class CallObserver(Protocol):
    """Sees each call's payload once, before the builder drops it."""

    def on_call(self, call: Call, arguments: Json, result: ToolResult | None, at: int) -> None: ...

    def on_task_end(self, event: TaskEnded) -> None: ...


class RunBuilder:
    def __init__(self, run: Run, observers: Sequence[CallObserver]) -> None:
        self.run = run
        self._observers = observers
        self._tree = Tree(run.main)
        self._turns = Turns(run.main.statements)
        self._spending = Spending()
        self._waiting: dict[str, list[tuple[Call, Json]]] = {}  # Redaction can give many calls one id.
        self._failed: dict[str, Call] = {}  # A later result may say that these were denied.
        self._has_start = False
        self._next_result = 0
        self._at = 0
        self._line = run.main.line

    def add(self, event: Event) -> None:
        self._at += 1
        self._line = event.line
        _HANDLERS[type(event)](self, event)

    def finish(self) -> Run:
        run = self.run
        for call, arguments in itertools.chain.from_iterable(self._waiting.values()):
            for observer in self._observers:
                observer.on_call(call, arguments, None, call.at)
        self._tree.finish()
        run.final_answer, run.ending = self._turns.finish(self._line, saved=run.saved)
        if run.ending.state is State.FINISHED:
            run.ending = _unfinished_agent(run) or run.ending
        run.main.status = _MAIN_STATUS[run.ending.state]
        if run.result_count:
            run.cost_usd, run.duration_ms = self._spending.cost_usd, self._spending.duration_ms
        if not run.main.was_heard:
            run.gaps.append(Gap(run.main.line, 0, "the log holds a result but no record of the calls"))
        elif not self._has_start:
            run.gaps.append(Gap(run.main.line, 0, "the start of the session is not in the log"))
        return run

    def _speaker(self, event: events.Said | events.ToolUse) -> Agent:
        agent = self._tree.agent_of(event.owner, event.line, self._at)
        agent.was_heard = True
        if event.model and event.model != "<synthetic>" and (agent.parent or not agent.model):
            agent.model = event.model
        return agent

    def _on_setup(self, event: events.Setup) -> None:
        run = self.run
        run.cwd = run.cwd or (event.cwd and paths.resolve(event.cwd))
        run.cli_version = event.version or run.cli_version
        run.main.model = run.main.model or event.model
        run.permission_mode = event.permission_mode or run.permission_mode
        if event.tools is not None:
            run.tools = tuple(dict.fromkeys((*(run.tools or ()), *event.tools)))
        if event.opens_turn:
            self._has_start = self._has_start or not run.main.was_heard
            self._turns.open()

    def _on_prompt(self, event: events.Prompt) -> None:
        if event.owner is not None:
            return
        if event.resumes_turn:
            self._turns.on_work()
        elif self.run.saved:
            self._turns.open(awaits_answer=not event.is_local)
        if event.runs_command:
            self.run.gaps.append(Gap(event.line, self._at, "a command that the person ran"))
        if event.from_person:
            self.run.prompts.append(self._at)
            self._has_start = self._has_start or (self.run.saved and not self.run.main.was_heard)

    def _on_said(self, event: events.Said) -> None:
        agent = self._speaker(event)
        if agent.parent:
            self._tree.on_said(agent, event, self._at)
        else:
            self._turns.on_said(event, self._at)

    def _on_tool_use(self, event: events.ToolUse) -> None:
        agent = self._speaker(event)
        agent.tools[event.name] += 1
        call = Call(event.id, event.name, agent, event.line, self._at, _summary(event.input))
        self.run.calls.append(call)
        self._waiting.setdefault(event.id, []).append((call, event.input))
        if agent.parent is None:
            self._turns.on_work()
        if agent.parent or event.name in TREE_TOOLS:
            self._tree.on_call(call, event.input)

    def _on_tool_result(self, event: ToolResult) -> None:
        if (waiting := self._waiting.pop(event.id, None)) is None:
            agent = self._tree.agent_of(event.owner, event.line, self._at)
            self.run.gaps.append(Gap(event.line, self._at, "a result's call is not in the log", agent.file))
            return
        is_main = event.owner is None
        call, arguments = waiting.pop(0 if (waiting[0][0].agent.parent is None) == is_main else -1)
        if waiting:
            self._waiting[event.id] = waiting
        refusals.settle(call, event)
        if call.status is CallStatus.FAILED:
            self._failed[call.id] = call
        if call.name in TREE_TOOLS:
            self._tree.on_result(call, arguments, event, self._at)
        for observer in self._observers:
            observer.on_call(call, arguments, event, self._at)

    def _on_result(self, event: events.Result) -> None:
        self.run.result_count += 1
        if event.position is not None:
            if event.position > self._next_result:
                self.run.gaps.append(Gap(event.line, 0, _EARLIER_PART, is_earlier_part=True))
            self._next_result = event.position + 1
        for call_id in event.denied_calls:
            if call := self._failed.get(call_id):
                refusals.deny(call)
            for call, _ in self._waiting.get(call_id, ()):
                refusals.deny(call)
        self._spending.add(event, is_housekeeping=is_housekeeping(event))
        self._turns.on_result(event, self._at)

    def _on_task_started(self, event: events.TaskStarted) -> None:
        self._tree.on_started(event, self._at)

    def _on_task_progress(self, event: events.TaskProgress) -> None:
        self._tree.on_progress(event, self._at)

    def _on_task_ended(self, event: TaskEnded) -> None:
        self._tree.on_ended(event, self._at)
        for observer in self._observers:
            observer.on_task_end(event)

    def _on_lost(self, event: events.Lost) -> None:
        self.run.lost.append(event)
        if event.file is None:
            self._turns.on_lost()
        self.run.gaps.append(Gap(event.line, self._at, "a line cannot be read", event.file))

    def _on_resumed(self, event: events.Resumed) -> None:
        if not self.run.main.was_heard:
            self.run.gaps.append(Gap(event.line, 0, _EARLIER_PART, is_earlier_part=True))

    def _on_clock(self, event: events.Clock) -> None:
        self.run.started_at = self.run.started_at or event.time

    def _on_totals(self, event: events.Totals) -> None:
        self.run.cost_usd, self.run.duration_ms = event.cost_usd, event.duration_ms


def _summary(arguments: Json) -> str:
    for key in _MAIN_ARGUMENTS:
        if type(value := arguments.get(key)) is str:
            return value[:_SUMMARY_CHARS]
    return next((value[:_SUMMARY_CHARS] for value in arguments.values() if type(value) is str), "")


def _unfinished_agent(run: Run) -> Ending | None:
    for agent in run.main.subtree():
        if agent.parent is None or agent.stopped_on_purpose:
            continue
        # The turn could not have ended without a foreground agent's result: only its line is missing.
        if agent.status is AgentStatus.RUNNING and (agent.in_background or not run.lost):
            return Ending(State.INCOMPLETE, agent.line, f"the {agent.type} subagent was still working", True)
        if agent.status is AgentStatus.STOPPED and not run.saved:
            return Ending(State.INCOMPLETE, agent.line, f"the {agent.type} subagent was stopped while working")
    return None


_HANDLERS: dict[type, Callable[[RunBuilder, Any], None]] = {
    events.Setup: RunBuilder._on_setup,
    events.Prompt: RunBuilder._on_prompt,
    events.Said: RunBuilder._on_said,
    events.ToolUse: RunBuilder._on_tool_use,
    events.ToolResult: RunBuilder._on_tool_result,
    events.Result: RunBuilder._on_result,
    events.TaskStarted: RunBuilder._on_task_started,
    events.TaskProgress: RunBuilder._on_task_progress,
    events.TaskEnded: RunBuilder._on_task_ended,
    events.Lost: RunBuilder._on_lost,
    events.Resumed: RunBuilder._on_resumed,
    events.Clock: RunBuilder._on_clock,
    events.Totals: RunBuilder._on_totals,
}
