"""The `result` and `tree` commands. Each shows one part of the audit that `check` makes."""

import os
import sys

from typer import Exit

from analyzer.cli import console, flags
from analyzer.cli.check import reports_of
from analyzer.cli.console import GATE_FAILED, ExitCode
from analyzer.cli.flags import GateFlags
from analyzer.cli.inputs import STDIN, Inputs
from analyzer.reports.model import Finding, Report, Verdict
from analyzer.reports.safe import visible
from analyzer.rules.catalogue import VERDICT_OF


def result(path: flags.LogPath = STDIN, fail_on: flags.FailOn = None, config: flags.Config = None) -> None:
    """Print the last run's final answer.

    It exits 1 if the run failed, is incomplete, or breaks a condition from --fail-on or the settings.
    """
    exit_code = ExitCode()
    for report in _read_all(path, GateFlags(fail_on, config=config), exit_code, for_result=True)[-1:]:
        if answer := report.final_answer:
            # A file or a program gets the exact text. A terminal or a CI runner would act on it.
            is_watched = sys.stdout.isatty() or os.environ.get("CI") or os.environ.get("GITHUB_ACTIONS")
            console.write([(visible(answer) if is_watched else answer) + "\n"], for_people=sys.stdout.isatty())
        failures = [finding for finding in report.findings if finding.fails_gate or _leaves_no_answer(finding)]
        for finding in failures:
            console.say("error", finding.message, finding.cure or "")
        exit_code.reach(GATE_FAILED if failures or report.fails_gate else 0)
        if report.verdict is Verdict.UNBACKED and report.findings[0] not in failures:
            console.say("warning", f"the answer is unbacked: {report.findings[0].message}", "see stream-audit check")
    raise Exit(exit_code.value)


def _leaves_no_answer(finding: Finding) -> bool:
    """Return whether a finding means that the run gave no answer.

    The next step needs the answer, so `allow` in the settings cannot pass such a run.
    """
    return VERDICT_OF[finding.rule] in (Verdict.FAILED, Verdict.INCOMPLETE) and not finding.waived


def tree(path: flags.LogPath = STDIN, config: flags.Config = None) -> None:
    """Draw the agents: what each did, and what it said."""
    exit_code = ExitCode()
    reports = _read_all(path, GateFlags(config=config), exit_code)
    from analyzer.reports import tree as drawing

    console.write(drawing.render(reports, console.terminal_style()), for_people=True)
    raise Exit(exit_code.value)


def _read_all(path: str, gate: GateFlags, exit_code: ExitCode, *, for_result: bool = False) -> list[Report]:
    inputs = Inputs(exit_code, counts_calls=True)
    with exit_code.surviving():
        auditor = gate.auditor()
        auditor = auditor._replace(options=auditor.options._replace(estimates_cost=False))  # No view shows a cost.
        if for_result:
            options = auditor.options._replace(unbacked_fails_by_default=False)
            auditor = auditor._replace(options=options, keeps_exact_answer=True)
        return list(reports_of([path], inputs, auditor, exit_code))
    inputs.rescue([path])
    return []
