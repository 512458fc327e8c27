"""Folds the events of one session into a run."""

import itertools
import json
from collections.abc import Callable, Sequence
from typing import Any

from analyzer import paths
from analyzer.run import refusals
from analyzer.run.conversation import CallObserver, Conversation
from analyzer.run.model import AgentNode, AgentStatus, CallStatus, Channel, Ending, Gap, Run, State, Statement, ToolCall
from analyzer.run.spending import Spending, starts_with_earlier_use
from analyzer.run.tree import TREE_TOOLS, Tree
from analyzer.run.turns import Turns, is_housekeeping
from analyzer.stream import events
from analyzer.stream.events import Clock, Event, Json, Sender, TaskEnded, ToolResult
from analyzer.stream.fields import string

_MAIN_STATUS = {
    State.FINISHED: AgentStatus.COMPLETED,
    State.FAILED: AgentStatus.FAILED,
    State.INCOMPLETE: AgentStatus.STOPPED,
}
_MAIN_ARGUMENTS = ("command", "file_path", "pattern", "url", "description", "query")
_SUMMARY_CHARS = 400
_EARLIER_PART = "an earlier part of the session is not in the log"


_SKILL_STEP = "a skill's shell step may have run, and no call would show it"
_TELLING_TOOLS = frozenset(
    {"Skill", "StructuredOutput", "SendUserMessage", "mcp__github_comment__update_claude_comment"}
)


class RunBuilder:
    def __init__(self, run: Run, observers: Sequence[CallObserver], clock: Clock) -> None:
        self.run = run
        self._observers = observers
        self._clock = clock
        self._tree = Tree(run.main, clock)
        self._turns = Turns(run)
        self._conversation = Conversation(run, self._turns, self._tree, observers)
        self._spending = Spending()
        self._waiting: dict[str, list[tuple[ToolCall, Json]]] = {}  # Redaction can give many calls one id.
        self._failed: dict[str, ToolCall] = {}  # A later result may say that these were denied.
        self._comment: Statement | None = None
        self._says_shell_ran: int | None = None  # The line that does.
        self._next_result = 0
        self._at = 0
        self._line = run.main.line

    def add(self, event: Event) -> None:
        self._at += 1
        self._line = event.line
        if now := self._clock.now:
            self.run.started_at, self.run.ended_at = self.run.started_at or now, now
        _HANDLERS[type(event)](self, event)

    def finish(self) -> Run:
        run = self.run
        for call, arguments in itertools.chain.from_iterable(self._waiting.values()):
            for observer in self._observers:
                observer.on_call(call, arguments, None, call.at)
        run.final_answer, run.ending = self._turns.finish(self._line, saved=run.saved)
        self._tree.finish()
        if run.ending.state is State.FINISHED:
            run.ending = _unfinished_agent(run) or run.ending
        run.main.status, run.main.times = _MAIN_STATUS[run.ending.state], (run.started_at, run.ended_at)
        run.main.statements += filter(None, [self._comment])
        run.main.statements.sort(key=lambda statement: statement.at)
        self._spending.finish(run)
        self._note_gaps()
        return run

    def _note_gaps(self) -> None:
        run = self.run
        if not run.main.was_heard:
            run.gaps.append(Gap(run.main.line, 0, "the log holds a result but no record of the calls"))
        elif not self._conversation.has_start:
            run.gaps.append(Gap(run.main.line, 0, "the start of the session is not in the log"))
        if self._says_shell_ran and not any(agent.tools["Bash"] or agent.is_hidden for agent in run.main.subtree()):
            run.gaps.append(Gap(self._says_shell_ran, 0, _SKILL_STEP, is_earlier_part=True))

    def _speaker(self, event: events.Said | events.ToolUse) -> AgentNode:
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
            self._conversation.on_init(self._at)
        if event.entrypoint:
            run.has_person = not event.entrypoint.startswith(("sdk", "claude-code-github"))

    def _on_prompt(self, event: events.Prompt) -> None:
        if event.owner is None:
            self._conversation.on_prompt(event, self._at)
        elif event.sender is Sender.STOP_HOOK:
            self._tree.on_sent_back(self._tree.agent_of(event.owner, event.line, self._at), event.text, self._at)
        elif event.sender is Sender.OUTPUT_LIMIT:
            self._tree.on_output_limit(self._tree.agent_of(event.owner, event.line, self._at))

    def _on_said(self, event: events.Said) -> None:
        agent = self._speaker(event)
        if agent.parent:
            self._tree.on_said(agent, event, self._at)
        else:
            self._turns.on_said(event, self._at)

    def _on_tool_use(self, event: events.ToolUse) -> None:
        agent = self._speaker(event)
        agent.tools[event.name] += 1
        call = ToolCall(event.id, event.name, agent, event.line, self._at, _summary(event.input))
        call.started = self._clock.now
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
        call.ended = self._clock.now
        refusals.settle(call, event)
        if call.status is CallStatus.FAILED:
            self._failed[call.id] = call
            call.signature = hash((call.name, str([value for key, value in arguments.items() if key != "description"])))
        if call.name in TREE_TOOLS:
            self._tree.on_result(call, arguments, event, self._at)
        for observer in self._observers:
            observer.on_call(call, arguments, event, self._at)
        if "backgroundTaskId" in event.detail or call.name == "Monitor" or call.name in TREE_TOOLS:
            self._conversation.has_background_work |= event.detail.get("status") != "completed"
        if call.agent.parent is None and not event.is_error and call.name in _TELLING_TOOLS:
            self._on_told(call, arguments)

    def _on_told(self, call: ToolCall, arguments: Json) -> None:
        if call.name == "Skill":
            if not self.run.saved:  # A saved session says whether a shell step ran.
                self.run.gaps.append(Gap(call.line, 0, _SKILL_STEP, is_earlier_part=True))
        elif call.name == "StructuredOutput":
            if self.run.saved:  # It has no result to repeat this.
                text = json.dumps(arguments, ensure_ascii=False)
                self._turns.on_said(events.Said(call.line, None, text, None, None, "end_turn", False), self._at)
        elif told := string(arguments.get("message") or arguments.get("body")):
            statement = Statement(call.line, self._at, told, channel=Channel.TOOL)
            if call.name == "SendUserMessage":
                self.run.main.statements.append(statement)
            else:
                self._comment = statement  # Each update replaces the one before.

    def _on_result(self, event: events.Result) -> None:
        if not self.run.result_count and starts_with_earlier_use(event):
            self.run.gaps.append(Gap(event.line, 0, _EARLIER_PART, is_earlier_part=True))
        if event.is_command:
            self.run.gaps.append(Gap(event.line, 0, _SKILL_STEP, is_earlier_part=True))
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
        self._spending.on_result(event, is_housekeeping=is_housekeeping(event))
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

    def _on_usage(self, event: events.Usage) -> None:
        self._spending.on_usage(self._tree.agent_of(event.owner, event.line, self._at), event)

    def _on_tools_used(self, event: events.ToolsUsed) -> None:
        self._says_shell_ran = self._says_shell_ran or (event.line if "Bash" in event.names else None)

    def _on_limited(self, event: events.Limited) -> None:
        self.run.limit_resets_at = event.resets_at

    def _on_foreign(self, event: events.Foreign) -> None:
        if self.run.cli_version is None:  # Claude Code's own log may hold the output of another agent that it ran.
            self.run.other_agent = event.name


def _summary(arguments: Json) -> str:
    for key in _MAIN_ARGUMENTS:
        if type(value := arguments.get(key)) is str:
            return value[:_SUMMARY_CHARS]
    return next((value[:_SUMMARY_CHARS] for value in arguments.values() if type(value) is str), "")


def _unfinished_agent(run: Run) -> Ending | None:
    is_conversation = run.saved and len(run.requests) > 1 if run.has_person is None else run.has_person
    for agent in run.main.subtree():
        if agent.parent is None or agent.stopped_on_purpose:
            continue
        # The turn could not have ended without a foreground agent's result: only its line is missing.
        if agent.status is AgentStatus.RUNNING and (agent.in_background or not run.lost):
            state = State.FINISHED if is_conversation else State.INCOMPLETE  # A person may leave at any time.
            return Ending(state, agent.line, f"the {agent.type} subagent was still working", True)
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
    events.Usage: RunBuilder._on_usage,
    events.ToolsUsed: RunBuilder._on_tools_used,
    events.Limited: RunBuilder._on_limited,
    events.Foreign: RunBuilder._on_foreign,
    events.Rewind: lambda self, event: self._turns.on_rewind(event.to_line),
    events.Totals: lambda self, event: self._spending.on_totals(event),
}
