"""`run`: start an agent job, and audit its output against the files on disk."""

import os
import sys
from typing import Annotated

from typer import Argument, Exit

from analyzer.auditing.auditor import Auditor
from analyzer.auditing.pipeline import Recorded
from analyzer.cli import console
from analyzer.cli.console import GATE_FAILED, ExitCode
from analyzer.cli.flags import GateFlags, OutputFlags, spreading_groups
from analyzer.cli.inputs import STDIN, Inputs
from analyzer.cli.output import Output
from analyzer.cli.pipe import chunks_from
from analyzer.common.paths import printable
from analyzer.reports.model import Report
from analyzer.rules.options import Options


@spreading_groups
def run(
    *,
    command: Annotated[
        list[str],
        Argument(
            metavar="-- COMMAND...",
            help='The command that starts the agent, such as claude -p "fix calc.py", or codex exec "fix calc.py"',
            show_default=False,
        ),
    ],
    shown: OutputFlags,
    gate: GateFlags,
) -> None:
    """Start an agent, and audit its log and the files on disk."""
    exit_code = ExitCode()
    with exit_code.surviving():
        output = Output(shown, [])
        # The settings are read first, so that the agent cannot change them for its own audit.
        options = gate.auditor(explain=shown.explain, lists_calls=output.lists_calls, shows_diffs=shown.diff).options
        output.emit(_audit(command, shown, options, exit_code), exit_code, gate.waive, options.max_cost)
    raise Exit(exit_code.value)


def _audit(command: list[str], shown: OutputFlags, options: Options, exit_code: ExitCode) -> list[Report]:
    from analyzer.agents.advice import advisor_for
    from analyzer.cli import child
    from analyzer.cli.keeper import check_writable
    from analyzer.disk.snapshot import Snapshot
    from analyzer.sources.launch import with_stream_flags

    if (save := shown.save) is not None:
        check_writable(save)
    command, snapshot = with_stream_flags(command), Snapshot(os.curdir)
    inputs = Inputs(exit_code, save, tee=shown.tee, folder=os.curdir, live=shown.live, keep=options.keep)
    recorded: list[Recorded] = []
    with child.started(command) as process, exit_code.surviving(f"the output of {command[0]}"):
        assert process.stdout is not None
        chunks = chunks_from(process.stdout.fileno(), lambda: process.poll() is not None)
        recorded = inputs.read_live(chunks, options.combined, inputs.keeper())
    if failure := child.failure_of(process):
        console.say("error", f"{command[0]} {failure}")
        exit_code.reach(GATE_FAILED)
    own_files = [os.fstat(stream.fileno()) for stream in (sys.stdout, sys.stderr)]
    difference = snapshot.compare([*own_files, os.stat(save)] if save and os.path.exists(save) else own_files)
    options = options._replace(advisor=advisor_for(os.curdir), command_failure=failure)
    reports = []
    for one in recorded:
        reports += Auditor(options._replace(disk=difference.witness(one.run.cwd))).reports(
            [one], printable(save or STDIN)
        )
    return reports
