"""`run`: start an agent job, and audit its output against the files on disk."""

import os
import sys
from typing import Annotated

from typer import Argument, Exit

from analyzer.cli import console, flags
from analyzer.cli.check import emit
from analyzer.cli.console import GATE_FAILED, Outcome
from analyzer.cli.inputs import STDIN, read_pipe
from analyzer.cli.pipe import Pipe
from analyzer.paths import printable
from analyzer.pipeline import Recorded
from analyzer.policy import Policy
from analyzer.report import Report
from analyzer.reports.formats import Format
from analyzer.rules.case import Options


def run(
    command: Annotated[
        list[str],
        Argument(metavar="-- COMMAND...", help='The job, such as: claude -p "fix calc.py"', show_default=False),
    ],
    save: flags.Save = None,
    format_: flags.FormatFlag = Format.TEXT,
    fail_on: flags.FailOn = None,
    allow: flags.Allow = None,
    exit_zero: flags.ExitZero = False,
    expect_change: flags.ExpectChange = None,
    config: flags.Config = None,
    explain: flags.Explain = False,
) -> None:
    """Run an agent job, and audit its output against the files on disk."""
    outcome = Outcome()
    with outcome.surviving():
        # The settings are read first, so that the agent cannot change them for its own audit.
        options = flags.options(config, expect_change, explain=explain)
        policy = Policy(options.settings, fail_on or (), allow or (), exit_zero=exit_zero)
        emit(_audit(command, save, options, outcome), format_, policy, outcome, explain=explain)
    raise Exit(outcome.code)


def _audit(command: list[str], save: str | None, options: Options, outcome: Outcome) -> list[Report]:
    from analyzer.agents.advice import advisor_for
    from analyzer.cli import child
    from analyzer.disk.snapshot import Snapshot

    command = child.with_stream_flags(command)
    snapshot = Snapshot(os.curdir)
    recorded: list[Recorded] = []
    with child.started(command) as process, outcome.surviving(f"the output of {command[0]}"):
        assert process.stdout is not None
        recorded = read_pipe(
            Pipe(process.stdout.fileno(), save, lambda: process.poll() is not None), options.settings, outcome
        )
    if failure := child.failure_of(process):
        console.say("error", f"{command[0]} {failure}")
        outcome.reach(GATE_FAILED)
    own_files = [os.fstat(stream.fileno()) for stream in (sys.stdout, sys.stderr)]
    difference = snapshot.compare([*own_files, os.stat(save)] if save and os.path.exists(save) else own_files)
    options = options._replace(advisor=advisor_for(os.curdir), command_failure=failure)
    source = printable(save or STDIN)
    return [one.report(source, options._replace(disk=difference.witness(one.run.cwd))) for one in recorded]
