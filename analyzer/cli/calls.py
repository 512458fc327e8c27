"""`calls`: what the agents did, call by call."""

import sys
from collections.abc import Iterator
from typing import Annotated

from typer import Exit, Option

from analyzer.assembly.activity import reported_call
from analyzer.auditing.auditor import Auditor
from analyzer.auditing.pipeline import Recorded
from analyzer.cli import console, flags
from analyzer.cli.console import BAD_INPUT, ExitCode
from analyzer.cli.flags import ListFormat
from analyzer.cli.inputs import STDIN, Inputs
from analyzer.cli.places import index_of_run, place_of
from analyzer.common.errors import AuditError
from analyzer.common.settings import Settings
from analyzer.evidence.payloads import showable
from analyzer.masking import mask, masked
from analyzer.masking.excerpts import listing
from analyzer.reports import calls as drawing
from analyzer.reports import wording
from analyzer.reports.json_lines import dump
from analyzer.rules.options import Options
from analyzer.run.model import AgentNode, Run, ToolCall
from analyzer.run.names import AgentNames
from analyzer.run.whole_calls import WholeCalls

Found = list[tuple[ToolCall, Run]]
Names = dict[AgentNode, str]
_PIPED_WIDTH = 240
_SHORT_ID_LENGTH = 8  # The end of an id is enough for --agent. Ids often start alike.


def calls(
    path: flags.LogPath = STDIN,
    failed: Annotated[bool, Option("--failed", help="List only the calls that failed or were denied.")] = False,
    agent: Annotated[
        str | None, Option(metavar="NAME", help="List only the calls of the agents with this name, type or id.")
    ] = None,
    line: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Show the whole call at this line, or the evidence for a claim at this line."),
    ] = None,
    format: Annotated[
        ListFormat, Option(help="The list's format. json prints one object for each call.")
    ] = ListFormat.TEXT,
) -> None:
    """List the tool calls in order, with their outcomes."""
    exit_code = ExitCode()
    inputs, whole = Inputs(exit_code, counts_calls=True), WholeCalls(line or 0)
    with exit_code.surviving(path):
        place = place_of(path)
        recorded = inputs.read(place.path, Settings(), whole.on_event if line else None)
        if place.line is not None:
            recorded = [recorded[index_of_run([one.run for one in recorded], place.line)]]
        runs = [one.run for one in recorded]
        names = _names_of_agents(runs)
        agents = _agents_named(agent, names) if agent is not None else None
        found = [
            (call, run)
            for run in runs
            for call in run.calls
            if (agents is None or call.agent in agents) and (not failed or call.outcome in ("failed", "denied"))
        ]
        if not line:
            pieces = _listed(found, names, format)
        elif any(whole.of(call) for call, _ in found) or not (said := _said_at(line, recorded)):
            pieces = _whole(found, names, whole, line, format)
        else:
            pieces = _behind(said, line, format)
        console.write(pieces, for_people=format is ListFormat.TEXT)
    if exit_code.value >= BAD_INPUT:
        inputs.rescue([path])
    raise Exit(exit_code.value)


def _names_of_agents(runs: list[Run]) -> Names:
    """Return each agent's name as the reports show it, with any secret masked."""
    names: Names = {}
    for run in runs:
        own = AgentNames(run)
        names |= {agent: mask(own.of(agent)) for agent in run.main.subtree()}
    return names


def _agents_named(wanted: str, names: Names) -> set[AgentNode]:
    if named := {
        agent for agent, name in names.items() if wanted in (name, agent.type, agent.id, agent.id[-_SHORT_ID_LENGTH:])
    }:
        return named
    known = [f"`{name}`" for name in dict.fromkeys(names.values())]
    raise AuditError(f"it has no agent `{wanted}`", f"use one of {listing(known, 10)}")


def _listed(found: Found, names: Names, format_: ListFormat) -> Iterator[str]:
    shown = masked([reported_call(call, run) for call, run in found])
    if format_ is ListFormat.JSON:
        return (dump(vars(call)) for call in shown)
    if not shown:
        console.say("note", "the log has no such call")
        return iter(())
    style = console.terminal_style()
    style = style if sys.stdout.isatty() else style._replace(width=_PIPED_WIDTH)
    return drawing.listed(shown, [names[call.agent] for call, _ in found], style)


def _said_at(line: int, recorded: list[Recorded]) -> Recorded | None:
    """The run that has an answer or a subagent's report at this line."""
    for one in recorded:
        said = (statement for agent in one.run.main.subtree() for statement in agent.statements)
        if any(statement.line == line for statement in (*said, *one.run.on_the_way)):
            return one
    return None


def _behind(recorded: Recorded, line: int, format_: ListFormat) -> Iterator[str]:
    """Show the message at a line: its text, and each of its claims with the calls that were weighed for it."""
    run = recorded.run
    [report] = Auditor(Options(explain=True)).reports([recorded], "")
    claims = [claim for claim in report.claims if claim.line == line]
    if format_ is ListFormat.JSON:
        yield from (
            dump(vars(call)) for call in dict.fromkeys(call for claim in claims for call in claim.weighed or ())
        )
        return
    said = [(agent, statement) for agent in run.main.subtree() for statement in agent.statements]
    said += [(run.main, statement) for statement in run.on_the_way]
    agent, statement = next(pair for pair in said if pair[1].line == line)
    speaker = wording.speaker(report, agent.id)
    yield from drawing.message(
        f"line {line}: a message of {speaker}", mask(statement.text), claims, console.terminal_style()
    )


def _whole(found: Found, names: Names, whole: WholeCalls, line: int, format_: ListFormat) -> Iterator[str]:
    """Show the calls at a line in full.

    There may be several, because one message can make several calls and each subagent's file has its own line numbers.
    """
    matches = [(reported_call(call, run), names[call.agent], *pair) for call, run in found if (pair := whole.of(call))]
    if not matches:
        nearest = sorted(sorted({call.line for call, _ in found}, key=lambda other: abs(other - line))[:2])
        cure = f"try line {' or '.join(map(str, nearest))}" if nearest else "list the calls without --line"
        raise AuditError(f"it has no such call at line {line}", cure)
    for index, (call, name, use, result) in enumerate(matches):
        call, arguments, text = masked((call, *showable(use, result)))
        if format_ is ListFormat.JSON:
            yield dump({**vars(call), "input": arguments, "result": text})
        else:
            yield "\n" * bool(index) + "".join(drawing.whole(call, name, arguments, text, console.terminal_style()))
