"""Turns each call into facts as the log is read, so that its payload can be dropped."""

from operator import attrgetter
from typing import TYPE_CHECKING

from analyzer.common import paths
from analyzer.common.lazy import Pattern
from analyzer.common.settings import Settings
from analyzer.evidence.edit_tools import edit_effects
from analyzer.evidence.effects import Doubt, Fact, Move, Outcome, Reach, Seen, TreeMove, Write
from analyzer.evidence.hidden import directory_doubts, hidden_doubts
from analyzer.evidence.other_tools import ACTING_KINDS, tool_effects
from analyzer.evidence.shown_text import doubts_from
from analyzer.run.model import AgentNode, Run, ToolCall
from analyzer.sources.calls import Command, Edit, Read, WorktreeSwitch
from analyzer.sources.events import TaskEnded, ToolResult, ToolUse
from analyzer.sources.folders import isolated_home

if TYPE_CHECKING:
    from analyzer.evidence.shell.jobs import Shell

_TEST_REPORT = Pattern(r"(?i)(?:test|result|report|\bci\b|junit)[^/]{0,60}\.(?:md|txt|log|xml|json|out)$")
_RUN_TESTS = "have the run execute the tests"
_MOST_KEPT_TEXT = 8_000_000  # The limit on the text of edits, in characters. Later edits keep only their paths.


class Collector:
    def __init__(self, run: Run, settings: Settings) -> None:
        self._run = run
        self._settings = settings
        self._facts: list[Fact] = []
        self._seen: set[str] = set()
        self._entered: dict[AgentNode, str | None] = {}
        self._text_budget = _MOST_KEPT_TEXT
        self._shell: Shell | None = None

    def on_call(self, call: ToolCall, use: ToolUse, result: ToolResult | None, at: int) -> None:
        action, home = result.action if result else use.action, self._home(call.agent)
        if isinstance(action, Command):
            self._shell = self._shell or self._open_shell()
            self._shell.on_command(call, action, use.input, result, at, home)
        elif isinstance(action, Edit):
            for effect in edit_effects(call.name, action, result, home, keeps_text=self._text_budget > 0):
                if isinstance(effect, Write) and effect.outcome is Outcome.FAILED:
                    self._seen.discard(effect.path)  # Whether the agent then reads it again bears on its claim.
                self._text_budget -= _kept_characters(effect) if isinstance(effect, Write) else 0
                self._facts.append(Fact(effect, at, call.line, call.agent, call))
        elif call.kind in ACTING_KINDS:
            for effect in tool_effects(use, result, home, self._settings):
                self._facts.append(Fact(effect, at, call.line, call.agent, call))
        elif result:
            if isinstance(action, Read) and not result.is_error:
                self._on_read(call, action.path, at)
            elif isinstance(action, WorktreeSwitch) and not result.is_error:
                self._on_worktree(call, action, at)
            if self._shell:
                self._shell.on_output(use.input, result)
                self._shell.on_shown(call, call.summary, result.text, at)

    def on_task_end(self, event: TaskEnded) -> None:
        if self._shell:
            self._shell.on_task_end(event)

    def on_text(self, source: str, text: str, line: int, at: int) -> None:
        self._facts += [Fact(doubt, at, line, self._run.main) for doubt in doubts_from(source, text)]

    def facts(self) -> list[Fact]:
        """All that is known once the run is finished, in order of time."""
        run = self._run
        facts = [*self._facts, *hidden_doubts(run, self._settings)]
        if self._shell:
            from_shell = self._shell.facts()
            facts += [*from_shell, *directory_doubts(from_shell, run)]
        for gap in run.gaps:
            what = f"{gap.what} ({gap.file}:{gap.line})" if gap.file else gap.what
            facts.append(
                Fact(Doubt(what, cure=run.source.gap_cure), -1 if gap.is_earlier_part else gap.at, gap.line, run.main)
            )
        return sorted(facts, key=attrgetter("at"))

    def _on_read(self, call: ToolCall, path: str | None, at: int) -> None:
        if path and (path := paths.resolve(path, self._home(call.agent))) not in self._seen:
            self._seen.add(path)
            self._facts.append(Fact(Seen(path), at, call.line, call.agent, call))
            if _TEST_REPORT.search(name := paths.basename(path)[-100:]):
                doubt = Doubt(f"test results read from {name}", Reach.TESTS, cure=_RUN_TESTS, signs=Reach(0))
                self._facts.append(Fact(doubt, at, call.line, call.agent, call))

    def _on_worktree(self, call: ToolCall, switch: WorktreeSwitch, at: int) -> None:
        path = paths.resolve(switch.path or self._home(call.agent) or ".")
        self._entered[call.agent] = path if switch.enters else None
        if self._shell:
            self._shell.forget_directory(call.agent)
        if switch.is_removed:
            for move in (*([Move.UNCOMMIT] if switch.discards_commits else []), Move.RESET, Move.CLEAN):
                self._facts.append(Fact(TreeMove(move, (path,)), at, call.line, call.agent, call))

    def _home(self, agent: AgentNode) -> str | None:
        """The directory that an agent starts in."""
        if moved := self._entered.get(agent) or agent.worktree:
            return moved
        root = self._run.cwd
        return isolated_home(root, agent.id) if agent.is_isolated and root else root

    def _open_shell(self) -> "Shell":
        from analyzer.evidence.shell.jobs import Shell  # A run without commands needs no parser.

        return Shell(self._settings)


def _kept_characters(write: Write) -> int:
    return len(write.text or "") + len((write.lines and write.lines.removed_text) or "")
