"""Folds the events of one session into a run."""

from collections.abc import Callable, Sequence
from typing import Any

from analyzer.common import paths
from analyzer.logs.records import Lost
from analyzer.masking.excerpts import opening
from analyzer.masking.secret_files import WITHHELD_COMMAND, is_secret_file, secret_file_written_by
from analyzer.run.conversation import CallObserver, Conversation
from analyzer.run.directory import DirectoryFinder
from analyzer.run.model import AgentNode, AgentStatus, CallStatus, Channel, Ending, Gap, Run, State, Statement, ToolCall
from analyzer.run.spending import Spending, starts_with_earlier_use
from analyzer.run.tree import Tree
from analyzer.run.turns import Turns
from analyzer.sources import events
from analyzer.sources.calls import Audience, Edit, Kind, Telling
from analyzer.sources.events import Clock, Event, Sender, TaskEnded, ToolResult, ToolUse

_MAIN_STATUS = {
    State.FINISHED: AgentStatus.COMPLETED,
    State.FAILED: AgentStatus.FAILED,
    State.INCOMPLETE: AgentStatus.STOPPED,
}
_SUMMARY_CHARS = 400
_EARLIER_PART = "an earlier part of the session is not in the log"


class RunBuilder:
    def __init__(self, run: Run, observers: Sequence[CallObserver], clock: Clock, folder: str | None) -> None:
        self.run = run
        self._finder = None if run.source.names_directory else DirectoryFinder(run, observers, folder)
        self._observers = observers = [self._finder] if self._finder else observers
        self._clock = clock
        self._tree = Tree(run.main, run.source, clock)
        self._turns = Turns(run)
        self._conversation = Conversation(run, self._turns, self._tree, observers)
        self._spending = Spending()
        # The key is the identity of the event, because call ids may repeat.
        self._waiting: dict[int, tuple[ToolCall, ToolUse]] = {}
        # The failed and unanswered calls. A later event may show that they were refused.
        self._unsettled: dict[str, ToolCall] = {}
        self._comment: Statement | None = None
        self._shell_used: events.ToolsUsed | None = None
        self._next_result = 0
        self._at = 0
        self._said_at: int | None = None  # When the main agent spoke, if it has made no call since.
        self._line = run.main.line

    def add(self, event: Event) -> None:
        self._at += 1
        self._line = event.line
        if now := self._clock.now:
            self.run.started_at, self.run.ended_at = self.run.started_at or now, now
        _HANDLERS[type(event)](self, event)

    def finish(self) -> Run:
        run = self.run
        for call, use in self._waiting.values():
            for observer in self._observers:
                observer.on_call(call, use, None, call.at)
        if self._finder:
            self._finder.settle()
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
        if used := self._shell_used:
            has_hidden_agent = any(agent.is_hidden for agent in run.main.subtree())
            if not (has_hidden_agent or any(call.kind is Kind.SHELL for call in run.calls)):
                run.gaps.append(Gap(used.line, 0, used.unseen_shell, is_earlier_part=True))

    def _speaker(self, event: events.Said | events.ToolUse) -> AgentNode:
        agent = self._tree.agent_of(event.owner, event.line, self._at)
        agent.was_heard = True
        if event.model and (agent.parent or not agent.model):
            agent.model = event.model
        return agent

    def _on_setup(self, event: events.Setup) -> None:
        run = self.run
        run.cwd = run.cwd or (event.cwd and paths.resolve(event.cwd))
        run.cli_version = event.version or run.cli_version
        run.main.model = run.main.model or event.model
        if event.edit_ban is not None:
            run.edit_ban = event.edit_ban or None
        if event.tools is not None:
            run.tools = tuple(dict.fromkeys((*(run.tools or ()), *event.tools)))
        if event.opens_turn:
            self._conversation.on_init(self._at)
        if event.has_person is not None:
            run.has_person = event.has_person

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
            self._said_at = self._at
            self._turns.on_said(event, self._at)

    def _on_tool_use(self, use: ToolUse) -> None:
        agent = self._speaker(use)
        agent.tools[use.name] += 1
        call = ToolCall(use.id, use.name, use.kind, agent, use.line, self._at, _summary_of(use))
        if isinstance(use.action, Edit) and len(use.action.files) > 1:
            call.files = tuple(file.path for file in use.action.files)
        call.started = self._clock.now
        self.run.calls.append(call)
        self._waiting[id(use)] = call, use
        self._unsettled[call.id] = call
        if agent.parent is None:
            self._said_at = None
            self._turns.on_work()
        self._tree.on_call(call, use.action)

    def _on_tool_result(self, result: ToolResult) -> None:
        if (waiting := self._waiting.pop(id(result.use), None)) is None:
            agent = self._tree.agent_of(result.owner, result.line, self._at)
            self.run.gaps.append(Gap(result.line, self._at, "a result's call is not in the log", agent.file))
            return
        call, use = waiting
        call.ended = self._clock.now
        call.status, call.error, call.refused_by_person = result.status, result.error, result.refused_by_person
        if call.error and call.kind is Kind.EDIT and is_secret_file(call.summary):
            call.error = call.error.partition("\n")[0]  # The rest quotes the text that was to be replaced.
        if call.status is CallStatus.FAILED:
            self._unsettled[call.id] = call
            call.signature = hash((call.name, str([value for key, value in use.input.items() if key != "description"])))
        elif self._unsettled.get(call.id) is call:
            del self._unsettled[call.id]
        self._tree.on_result(call, result, self._at)
        is_late = self.run.source.commands_overlap and call.agent.parent is None and call.kind is Kind.SHELL
        for observer in self._observers:
            observer.on_call(call, use, result, (self._said_at if is_late else None) or self._at)
        self._conversation.has_background_work |= result.goes_on
        if result.refused_by_person and call.agent.parent is None and self.run.saved:
            self._turns.on_persons_act()
        if isinstance(result.action, Telling) and call.agent.parent is None and not result.is_error:
            self._on_told(call, result.action)

    def _on_told(self, call: ToolCall, told: Telling) -> None:
        statement = Statement(call.line, self._at, told.text, channel=Channel.TOOL)
        if told.audience is Audience.CALLER:
            self._turns.on_said(events.Said(call.line, None, told.text, stop=events.Stop.FINISHED), self._at)
        elif told.text and told.audience is Audience.USER:
            self.run.main.statements.append(statement)
        elif told.text and told.audience is Audience.COMMENT:
            self._comment = statement

    def _on_refusal(self, event: events.Refusal) -> None:
        if call := self._unsettled.pop(event.call_id, None):
            call.status = event.status

    def _on_result(self, event: events.Result) -> None:
        if not self.run.result_count and starts_with_earlier_use(event):
            self.run.gaps.append(Gap(event.line, 0, _EARLIER_PART, is_earlier_part=True))
        self.run.result_count += 1
        if event.position is not None:
            if event.position > self._next_result:
                self.run.gaps.append(Gap(event.line, 0, _EARLIER_PART, is_earlier_part=True))
            self._next_result = event.position + 1
        self._spending.on_result(event)
        self._turns.on_result(event, self._at)

    def _on_task_started(self, event: events.TaskStarted) -> None:
        self._tree.on_started(event, self._at)

    def _on_task_progress(self, event: events.TaskProgress) -> None:
        self._tree.on_progress(event, self._at)

    def _on_task_ended(self, event: TaskEnded) -> None:
        self._tree.on_ended(event, self._at)
        for observer in self._observers:
            observer.on_task_end(event)

    def _on_lost(self, event: Lost) -> None:
        self.run.lost.append(event)
        if event.file is None:
            self._turns.on_lost()
        self.run.gaps.append(Gap(event.line, self._at, "a line cannot be read", event.file))

    def _on_resumed(self, event: events.Resumed) -> None:
        if not self.run.main.was_heard:
            self.run.gaps.append(Gap(event.line, 0, event.what or _EARLIER_PART, is_earlier_part=True))

    def _on_usage(self, event: events.Usage) -> None:
        self._spending.on_usage(self._tree.agent_of(event.owner, event.line, self._at), event)

    def _on_unseen(self, event: events.Unseen) -> None:
        at = 0 if event.is_earlier_part else self._at
        self.run.gaps.append(Gap(event.line, at, event.what, is_earlier_part=event.is_earlier_part))

    def _on_tools_used(self, event: events.ToolsUsed) -> None:
        if Kind.SHELL in event.kinds:
            self._shell_used = self._shell_used or event

    def _on_limited(self, event: events.Limited) -> None:
        self.run.limit_resets_at = event.resets_at

    def _on_foreign(self, event: events.Foreign) -> None:
        if self.run.cli_version is None:  # An agent's own log may hold the output of another agent that it ran.
            self.run.other_agent = event.name


def _summary_of(use: ToolUse) -> str:
    if use.kind is Kind.SHELL and (name := secret_file_written_by(use.summary)):
        return f"{WITHHELD_COMMAND} {name}]"
    return opening(use.summary, _SUMMARY_CHARS)


def _unfinished_agent(run: Run) -> Ending | None:
    is_conversation = run.saved and len(run.requests) > 1 if run.has_person is None else run.has_person
    for agent in run.main.subtree():
        if agent.parent is None or agent.stopped_on_purpose:
            continue
        # A turn cannot end without the result of a foreground agent, so if lines were lost, that result was among them.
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
    Lost: RunBuilder._on_lost,
    events.Resumed: RunBuilder._on_resumed,
    events.Usage: RunBuilder._on_usage,
    events.Unseen: RunBuilder._on_unseen,
    events.ToolsUsed: RunBuilder._on_tools_used,
    events.Refusal: RunBuilder._on_refusal,
    events.Limited: RunBuilder._on_limited,
    events.Foreign: RunBuilder._on_foreign,
    events.Rewind: lambda self, event: self._turns.on_rewind(event.to_line),
    events.Totals: lambda self, event: self._spending.on_totals(event),
}
