"""`result` and `tree`: one part each of the audit that `check` makes."""

import os
import sys

from typer import Exit

from analyzer.cli import console, flags
from analyzer.cli.check import reports_of
from analyzer.cli.console import GATE_FAILED, ExitCode
from analyzer.cli.flags import GateFlags
from analyzer.cli.inputs import STDIN, Inputs
from analyzer.report import Report, Verdict
from analyzer.reports.safe import visible
from analyzer.rules.catalogue import VERDICT_OF
from analyzer.rules.policy import split


def result(path: flags.LogPath = STDIN, fail_on: flags.FailOn = None, config: flags.Config = None) -> None:
    """Print the last run's final answer. Exit 1 if the run failed or is incomplete."""
    exit_code, failing = ExitCode(), {"failed", "incomplete", *split(fail_on or ())}
    for report in _read_all(path, GateFlags(fail_on, config=config), exit_code, exact=True)[-1:]:
        if answer := report.final_answer:
            # A file or a program gets the exact text. A terminal or a CI runner would act on it.
            is_watched = sys.stdout.isatty() or os.environ.get("CI") or os.environ.get("GITHUB_ACTIONS")
            console.write([(visible(answer) if is_watched else answer) + "\n"], for_people=sys.stdout.isatty())
        failures = [one for one in report.findings if failing & {one.rule, VERDICT_OF[one.rule]} and not one.waived]
        for finding in failures:
            console.say("error", finding.message, finding.cure or "")
        exit_code.reach(GATE_FAILED if failures or (report.verdict is Verdict.OK and "ok" in failing) else 0)
        if report.verdict is Verdict.UNBACKED and report.findings[0] not in failures:
            console.say("warning", f"the answer is unbacked: {report.findings[0].message}", "see stream-audit check")
    raise Exit(exit_code.value)


def tree(path: flags.LogPath = STDIN, config: flags.Config = None) -> None:
    """Draw the agents: what each did, and what it said."""
    exit_code = ExitCode()
    reports = _read_all(path, GateFlags(config=config), exit_code)
    from analyzer.reports import tree as drawing

    console.write(drawing.render(reports, console.terminal_style()), for_people=True)
    raise Exit(exit_code.value)


def _read_all(path: str, gate: GateFlags, exit_code: ExitCode, *, exact: bool = False) -> list[Report]:
    inputs = Inputs(exit_code)
    with exit_code.surviving():
        return list(reports_of([path], inputs, gate.auditor()._replace(keeps_exact_answer=exact), exit_code))
    inputs.rescue([path])
    return []
