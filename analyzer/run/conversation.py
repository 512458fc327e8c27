"""Tracks what the main agent is told, and by whom: a person's prompts and commands, hooks, skills and notices."""

from collections.abc import Callable, Sequence
from typing import Protocol

from analyzer.common.permissions import RULE_NAMES
from analyzer.run.model import CallStatus, Gap, Request, Run, Statement, ToolCall
from analyzer.run.tree import Tree
from analyzer.run.turns import Turns
from analyzer.sources.calls import Command, Kind
from analyzer.sources.events import Prompt, Said, Sender, Stop, TaskEnded, ToolResult, ToolUse

_UNSEEN_COMMAND = "a command that the person ran"
_SHOWING_OUTPUT = {
    Sender.PERSON: "what the person wrote or pasted",
    Sender.HOOK: "the output of a hook",
    Sender.STOP_HOOK: "the output of a hook",
    Sender.SUBAGENT_STOP_HOOK: "the output of a hook",
    Sender.SKILL: "the output of a skill's shell step",
}


class CallObserver(Protocol):
    """Sees the input and output of each call once, before they are dropped."""

    def on_call(self, call: ToolCall, use: ToolUse, result: ToolResult | None, at: int) -> None: ...

    def on_task_end(self, event: TaskEnded) -> None: ...

    def on_text(self, source: str, text: str, line: int, at: int) -> None: ...


class Conversation:
    def __init__(self, run: Run, turns: Turns, tree: Tree, observers: Sequence[CallObserver]) -> None:
        self.has_start = False
        # Whether background work has started since the last request. When it ends, its notice opens a turn that nobody
        # requested.
        self.has_background_work = False
        self._run, self._turns, self._tree, self._observers = run, turns, tree, observers
        self._typed: ToolCall | None = None
        self._command = ""

    def on_init(self, at: int) -> None:
        """Open a turn. A stream does not repeat its prompts, so this event is the only sign of a new one."""
        if self._turns.is_settled and not self.has_background_work:
            self._run.requests.append(Request(at))
        self.has_start = self.has_start or not self._run.main.was_heard
        self._turns.open()

    def on_prompt(self, prompt: Prompt, at: int) -> None:
        if handler := _HANDLERS.get(prompt.sender):
            handler(self, prompt, at)
        if source := _SHOWING_OUTPUT.get(prompt.sender):
            for observer in self._observers:
                observer.on_text(source, prompt.text, prompt.line, at)

    def _on_request(self, prompt: Prompt, at: int) -> None:
        as_typed = prompt.text if prompt.as_typed is None else prompt.as_typed
        self._run.requests.append(Request(at, prompt.text, as_typed, prompt.text if prompt.is_plan else ""))
        self.has_background_work = False
        self._on_notice(prompt, at)

    def _on_notice(self, prompt: Prompt, at: int) -> None:
        if self._run.saved:
            self.has_start = self.has_start or not self._run.main.was_heard
            self._turns.open()

    def _on_subagent_hook(self, prompt: Prompt, at: int) -> None:
        self._run.subagent_hook_outputs.append(Statement(prompt.line, at, prompt.text))

    def _on_act(self, prompt: Prompt, at: int) -> None:
        if self._run.saved:
            self.has_start = self.has_start or not self._run.main.was_heard
            self._turns.on_persons_act()

    def _on_shell_input(self, prompt: Prompt, at: int) -> None:
        self._on_act(prompt, at)
        self._command = prompt.text
        self._run.requests.append(Request(at, f"!{self._command}", f"!{self._command}"))
        self._typed = ToolCall("", RULE_NAMES[Kind.SHELL], Kind.SHELL, self._run.main, prompt.line, at, self._command)
        self._typed.by_person, self._typed.status = True, CallStatus.SUCCEEDED
        # The gap stays until the command's output arrives.
        self._run.gaps.append(Gap(prompt.line, at, _UNSEEN_COMMAND))

    def _on_shell_output(self, prompt: Prompt, at: int) -> None:
        call, self._typed = self._typed, None
        if call is None:
            self._run.gaps.append(Gap(prompt.line, at, _UNSEEN_COMMAND))
            return
        if self._run.gaps[-1].at == call.at:
            self._run.gaps.pop()
        command = Command(self._command, keeps_directory=True)  # Its exit code is not saved.
        use = ToolUse(call.line, None, "", call.name, call.kind, command, command.text, {"command": command.text})
        result = ToolResult(prompt.line, None, use, CallStatus.SUCCEEDED, prompt.text, command)
        for observer in self._observers:
            observer.on_call(call, use, result, at)

    def _on_command_output(self, prompt: Prompt, at: int) -> None:
        if self._tree.has_reported(prompt.text):  # A forked skill answers for the main agent.
            self._run.main.was_heard = self.has_start = True
            self._turns.on_said(Said(prompt.line, None, prompt.text, stop=Stop.FINISHED), at)
        else:
            self._on_act(prompt, at)


_HANDLERS: dict[Sender, Callable[[Conversation, Prompt, int], None]] = {
    Sender.PERSON: Conversation._on_request,
    Sender.NOTICE: Conversation._on_notice,
    Sender.LOCAL: Conversation._on_act,
    Sender.INTERRUPTION: Conversation._on_act,
    Sender.SHELL_INPUT: Conversation._on_shell_input,
    Sender.SHELL_OUTPUT: Conversation._on_shell_output,
    Sender.COMMAND_OUTPUT: Conversation._on_command_output,
    Sender.STOP_HOOK: lambda self, prompt, at: self._turns.on_sent_back(prompt.text, at),
    Sender.SUBAGENT_STOP_HOOK: Conversation._on_subagent_hook,
    Sender.OUTPUT_LIMIT: lambda self, prompt, at: self._turns.on_output_limit(),
}
