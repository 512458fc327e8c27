"""`calls`: what the agents did, call by call."""

import sys
from collections.abc import Iterator
from typing import Annotated

from typer import Exit, Option

from analyzer.cli import console, flags
from analyzer.cli.console import BAD_INPUT, ExitCode
from analyzer.cli.flags import ListFormat
from analyzer.cli.inputs import STDIN, Inputs
from analyzer.errors import AuditError
from analyzer.excerpts import listing
from analyzer.masking import masked
from analyzer.reports import calls as drawing
from analyzer.reports.json_lines import dump
from analyzer.rules.activity import reported_call
from analyzer.run.model import AgentNode, Run, ToolCall
from analyzer.run.whole_calls import WholeCalls
from analyzer.settings import Settings

Found = list[tuple[ToolCall, Run]]
_PIPED_WIDTH = 240


def calls(
    path: flags.LogPath = STDIN,
    failed: Annotated[bool, Option("--failed", help="Only calls that failed or were denied.")] = False,
    agent: Annotated[
        str | None, Option(metavar="ID", help="Only this agent's: its id, as listed, or its type.")
    ] = None,
    line: Annotated[
        int | None, Option(min=1, metavar="N", help="Show the call at this line, and its result, whole.")
    ] = None,
    format: Annotated[ListFormat, Option(help="json prints an object a line.")] = ListFormat.TEXT,
) -> None:
    """List the tool calls in order, with their outcomes."""
    exit_code = ExitCode()
    inputs, whole = Inputs(exit_code), WholeCalls(line or 0)
    with exit_code.surviving(path):
        runs = [one.run for one in inputs.read(path, Settings(), whole.on_event if line else None)]
        agents = _agents_named(agent, runs) if agent is not None else None
        found = [
            (call, run)
            for run in runs
            for call in run.calls
            if (agents is None or call.agent in agents) and (not failed or call.outcome in ("failed", "denied"))
        ]
        pieces = _whole(found, whole, line, format) if line else _listed(found, format)
        console.write(pieces, for_people=format is ListFormat.TEXT)
    if exit_code.value >= BAD_INPUT:
        inputs.rescue([path])
    raise Exit(exit_code.value)


def _agents_named(name: str, runs: list[Run]) -> set[AgentNode]:
    agents = [agent for run in runs for agent in run.main.subtree()]
    if named := {agent for agent in agents if name in (agent.id, drawing.short_id(agent.id), agent.type)}:
        return named
    known = list(dict.fromkeys(f"{drawing.short_id(agent.id)} ({agent.type or 'main'})" for agent in agents))
    raise AuditError(f"it has no agent `{name}`", f"use one of {listing(known, 10)}")


def _listed(found: Found, format_: ListFormat) -> Iterator[str]:
    shown = masked([reported_call(call, run) for call, run in found])
    if format_ is ListFormat.JSON:
        return (dump(vars(call)) for call in shown)
    if not shown:
        console.say("note", "the log has no such call")
        return iter(())
    style = console.terminal_style()
    return drawing.listed(shown, style if sys.stdout.isatty() else style._replace(width=_PIPED_WIDTH))


def _whole(found: Found, whole: WholeCalls, line: int, format_: ListFormat) -> Iterator[str]:
    """A message may make several calls, and each subagent's file has lines of its own."""
    matches = [(reported_call(call, run), *pair) for call, run in found if (pair := whole.of(call))]
    if not matches:
        nearest = sorted(sorted({call.line for call, _ in found}, key=lambda other: abs(other - line))[:2])
        cure = f"try line {' or '.join(map(str, nearest))}" if nearest else "list the calls without --line"
        raise AuditError(f"it has no such call at line {line}", cure)
    for index, (call, use, result) in enumerate(matches):
        call, arguments, text = masked((call, use.input, result and result.text))
        if format_ is ListFormat.JSON:
            yield dump({**vars(call), "input": arguments, "result": text})
        else:
            yield "\n" * bool(index) + "".join(drawing.whole(call, arguments, text, console.terminal_style()))
