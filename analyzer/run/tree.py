"""Tracks which agent started which, and what became of each subagent."""

from itertools import islice

from analyzer.run.message import LastMessage
from analyzer.run.model import NEVER_RAN, AgentNode, AgentStatus, CallStatus, SentBack, Statement, ToolCall
from analyzer.sources.calls import Action, Audience, Delegation, Handback, Skill, Steering, Telling, Workflow
from analyzer.sources.events import Clock, Owner, Said, Stop, TaskEnded, TaskProgress, TaskStarted, ToolResult
from analyzer.sources.source import Source

PROMPT_CHARS = 4000
_STATUSES = {"completed": AgentStatus.COMPLETED, "failed": AgentStatus.FAILED}


class Tree:
    """The agents of a run. Each can be found by its own id, and by the id of the call that started it."""

    def __init__(self, main: AgentNode, source: Source, clock: Clock) -> None:
        self._source = source
        self._clock = clock
        self._main = main
        self._by_id: dict[str, AgentNode] = {}
        self._all: dict[AgentNode, LastMessage] = {}
        # The agent that made each call that may turn out to start another agent.
        self._callers: dict[str, AgentNode] = {}
        self._unnamed: set[AgentNode] = set()  # Agents that a call has started, and whose own id is not yet known.
        self._reported: set[AgentNode] = set()
        self._shell_tasks: set[str] = set()
        self._workflows: dict[str, AgentNode] = {}  # The key is the id of the workflow's run.
        self._in_workflow: dict[AgentNode, str] = {}
        self._by_prompts: dict[int, list[AgentNode]] = {}

    def agent_of(self, owner: Owner, line: int, at: int) -> AgentNode:
        if owner is None:
            return self._main
        return self._by_id.get(owner) or self._add(owner, self._callers.get(owner, self._main), line, at)

    def on_said(self, agent: AgentNode, said: Said, at: int) -> None:
        agent.error = said.text if said.is_api_error else None
        if not said.is_api_error:
            self._all[agent].add(said, at)
        if agent.file and (said.stop is Stop.FINISHED or said.is_api_error):
            self._reported.discard(agent)
            self._end(agent, AgentStatus.COMPLETED, None, at)

    def on_sent_back(self, agent: AgentNode, feedback: str, at: int) -> None:
        """Record that a hook sent the agent back.

        In a saved session the refused words have already been recorded as the agent's report, so they are taken back.
        """
        is_reported = agent in self._reported and agent.statements
        agent.sent_back.append(
            SentBack(agent.statements.pop() if is_reported else self._all[agent].take(agent.file), feedback, at)
        )
        self._reported.discard(agent)

    def on_output_limit(self, agent: AgentNode) -> None:
        self._all[agent].goes_on = True

    def has_reported(self, text: str) -> bool:
        """Return whether one of the latest subagents reported exactly this text."""
        return any(one.text.strip() == text for agent in islice(reversed(self._all), 20) for one in agent.statements)

    def on_call(self, call: ToolCall, action: Action) -> None:
        if call.agent is not self._main:
            self._all[call.agent].take()
            call.agent.error = None
        match action:
            case Delegation() if call.id not in self._by_id:
                self._on_delegation(call, action)
            case Skill() | Workflow():
                self._callers[call.id] = call.agent
            case Steering(stops=True) if stopped := self._by_id.get(action.agent_id or ""):
                stopped.stopped_on_purpose = True
            case Telling(audience=Audience.PARENT) if call.agent is not self._main:
                self._report(call.agent, Statement(call.line, call.at, action.text, call.agent.file))

    def _on_delegation(self, call: ToolCall, delegation: Delegation) -> None:
        agent = self._add(call.id, call.agent, call.line, call.at)
        agent.type, agent.description, agent.model = delegation.agent_type, delegation.description, delegation.model
        agent.is_isolated = delegation.is_isolated
        agent.prompt = (delegation.prompt or "")[:PROMPT_CHARS]
        self._unnamed.add(agent)
        self._by_prompts.setdefault(hash(delegation.prompt), []).append(agent)
        if delegation.name:
            self._by_id[delegation.name] = agent

    def on_result(self, call: ToolCall, result: ToolResult, at: int) -> None:
        match action := result.action:
            case Delegation() | Skill(is_forked=True):
                agent = self.agent_of(call.id, call.line, call.at)
                self._hand_back(agent, call, action.handback or Handback(), result.line, at)
            case Skill() if forked := self._by_id.get(call.id):
                self._hand_back(forked, call, action.handback or Handback(), result.line, at)
            case Workflow() if not result.is_error:
                self._on_workflow(call, action)
            case Steering() if not result.is_error:
                self._on_steering(action, at)

    def _on_steering(self, steering: Steering, at: int) -> None:
        if woken := self._by_id.get(steering.woken_id or ""):
            woken.in_background = True
        elif (agent := self._by_id.get(steering.agent_id or "")) and (steering.stops or steering.has_completed):
            self._end(agent, AgentStatus.STOPPED if steering.stops else AgentStatus.COMPLETED, None, at)

    def on_started(self, event: TaskStarted, at: int) -> None:
        known = self._find(event)
        if known is None and not event.is_agent:
            self._shell_tasks.add(event.task_id)
            return
        agent = known or self._by_prompt(event.prompt)
        if agent is None:
            parent = self._by_id.get(event.parent_task_id or "") or self._callers.get(event.call_id or "")
            agent = self._add(event.task_id, parent or self._likely_parent(event.depth), event.line, at)
        elif agent.id == event.task_id and event.call_id and event.call_id not in self._by_id:
            agent.status = AgentStatus.RUNNING  # SendMessage has resumed it.
            self._reported.discard(agent)
        self._name(agent, event.task_id)
        if event.call_id:
            self._by_id.setdefault(event.call_id, agent)
        agent.type = event.agent_type or agent.type
        agent.description = agent.description or event.description
        agent.file = event.file or agent.file
        agent.is_workflow = event.is_workflow
        agent.worktree = event.worktree or agent.worktree
        if event.workflow_run:
            self._in_workflow[agent] = event.workflow_run

    def _on_workflow(self, call: ToolCall, launch: Workflow) -> None:
        workflow = self.agent_of(call.id, call.line, call.at)
        workflow.is_workflow, workflow.in_background = True, launch.in_background
        workflow.status = workflow.status if workflow.in_background else AgentStatus.COMPLETED
        self._name(workflow, launch.task_id or workflow.id)
        self._workflows[launch.run_id or call.id] = workflow

    def on_progress(self, event: TaskProgress, at: int) -> None:
        if event.task_id in self._shell_tasks:
            return
        agent = self._find(event) or self._add(event.task_id, self._main, event.line, at)
        agent.tool_uses = _most(agent.tool_uses, event.tool_uses)
        if event.tool and not agent.is_workflow:  # For a workflow, this field is only a label.
            agent.tools_tried.append(event.tool)

    def on_ended(self, event: TaskEnded, at: int) -> None:
        agent = self._find(event)
        if agent is None and event.tool_uses and event.task_id not in self._shell_tasks:
            agent = self._add(event.task_id, self._main, event.line, at)
        if agent is None or agent not in self._all:
            return
        agent.tool_uses = _most(agent.tool_uses, event.tool_uses)
        summary = event.summary or ""
        is_label = agent.is_workflow or summary == agent.description or summary.startswith(('Agent "', "/"))
        if event.status == "failed" and not agent.stopped_on_purpose:
            agent.error = agent.error or summary or "it failed"
        is_report = event.status == "completed" and not is_label
        report = Statement(event.line, at, summary) if is_report else None
        self._end(agent, _STATUSES.get(event.status, AgentStatus.STOPPED), report, at)

    def finish(self) -> None:
        """Complete the tree. Each agent was added after its parent, so the depths can be computed in that order and
        there is no cycle.
        """
        # If the files of a workflow's agents are present, those agents replace the workflow.
        for agent, run_id in self._in_workflow.items():
            if workflow := self._workflows.get(run_id):
                self._all.pop(workflow, None)
                agent.in_background = workflow.in_background
                agent.status = (
                    workflow.status if AgentStatus.RUNNING in (agent.status, workflow.status) else agent.status
                )
        for agent in self._all:
            parent = agent.parent or self._main
            agent.depth = parent.depth + 1
            agent.type = agent.type or ("workflow" if agent.is_workflow else self._source.default_agent_type)
            parent.children.append(agent)
            if parent.status is AgentStatus.STOPPED and parent.stopped_on_purpose and not self._outlived(agent, parent):
                agent.stopped_on_purpose = True

    def _outlived(self, agent: AgentNode, parent: AgentNode) -> bool:
        """Return whether a background child was still at work when the turn ended.

        Stopping its parent does not stop it.
        """
        answers = (one.at for one in self._main.statements if one.at > (parent.ended_at or 0))
        return agent.in_background and (agent.ended_at is None or agent.ended_at > next(answers, agent.ended_at))

    def _hand_back(self, agent: AgentNode, call: ToolCall, back: Handback, line: int, at: int) -> None:
        never_started = call.status in NEVER_RAN or back.never_started
        if never_started and agent in self._unnamed and not agent.was_heard:
            del self._all[agent], self._by_id[call.id]
            self._unnamed.discard(agent)
            return
        if back.agent_id and back.agent_id not in self._by_id:
            self._name(agent, back.agent_id)
        agent.model = back.model or agent.model
        agent.worktree = back.worktree or agent.worktree
        if back.is_receipt:
            agent.in_background = True
            return
        agent.tool_uses = _most(agent.tool_uses, back.tool_uses)
        agent.tools_used, agent.only_looked = back.tools_used, back.only_looked
        is_error = call.status is not CallStatus.SUCCEEDED
        report = None if is_error else Statement(line, at, back.report, call.agent.file)
        if call.status is CallStatus.FAILED and not back.was_interrupted:
            agent.error = agent.error or call.error
        self._end(agent, AgentStatus.FAILED if is_error else AgentStatus.COMPLETED, report, at)

    def _end(self, agent: AgentNode, status: AgentStatus, report: Statement | None, at: int) -> None:
        if agent not in self._all:
            return
        if report and report.text.startswith(self._source.error_openings):
            agent.error = report.text
        if agent.status is AgentStatus.RUNNING or agent.ended_at is None:
            agent.ended_at, agent.times = at, (agent.times[0], self._clock.now)
        agent.status = AgentStatus.FAILED if agent.error and status is AgentStatus.COMPLETED else status
        if agent.status is AgentStatus.COMPLETED and (report := self._all[agent].take(agent.file) or report):
            self._report(agent, report)

    def _report(self, agent: AgentNode, report: Statement) -> None:
        """Record an agent's report. The same report can reach the log in up to three ways, and the first one counts."""
        if agent not in self._reported and report.text.strip():
            self._reported.add(agent)
            agent.statements.append(report)

    def _add(self, agent_id: str, parent: AgentNode, line: int, at: int) -> AgentNode:
        agent = self._by_id[agent_id] = AgentNode(agent_id, parent, line, at)
        agent.times = (self._clock.now, None)
        self._all[agent] = LastMessage()
        return agent

    def _name(self, agent: AgentNode, task_id: str) -> None:
        agent.id = task_id
        self._by_id[task_id] = agent
        self._unnamed.discard(agent)

    def _find(self, event: TaskStarted | TaskProgress | TaskEnded) -> AgentNode | None:
        return self._by_id.get(event.task_id) or self._by_id.get(event.call_id or "")

    def _by_prompt(self, prompt: str | None) -> AgentNode | None:
        same = reversed(self._by_prompts.get(hash(prompt), []) if prompt else [])
        return next((agent for agent in same if agent in self._unnamed and agent.status is AgentStatus.RUNNING), None)

    def _likely_parent(self, depth: int | None) -> AgentNode:
        """Guess a hidden agent's parent as the newest running agent. Some CLIs give only the hidden agent's depth."""
        if not depth or depth < 2:
            return self._main
        return next((agent for agent in reversed(self._all) if agent.status is AgentStatus.RUNNING), self._main)


def _most(known: int | None, reported: int | None) -> int | None:
    return known if reported is None else max(known or 0, reported)
