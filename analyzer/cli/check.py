"""`check`, `result` and `tree`: three views of the same audit."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated

from typer import Argument, Exit, Option

from analyzer.cli import console, flags
from analyzer.cli.console import GATE_FAILED, Outcome
from analyzer.cli.inputs import STDIN, drain_stdin, read_source
from analyzer.errors import AuditError
from analyzer.paths import printable
from analyzer.pipeline import Recorded
from analyzer.policy import Policy
from analyzer.report import Report, Verdict
from analyzer.reports.formats import Format, render
from analyzer.reports.safe import visible
from analyzer.reports.style import Style
from analyzer.rules.case import Options
from analyzer.settings import load_settings

# Gives the options for one run, once its log has been read.
OptionsFor = Callable[[Recorded], Options]


def check(
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="[PATH]...", help="Logs or saved sessions. None, or -, reads standard input.", show_default=False
        ),
    ] = None,
    format_: flags.FormatFlag = Format.TEXT,
    fail_on: flags.FailOn = None,
    allow: flags.Allow = None,
    exit_zero: flags.ExitZero = False,
    expect_change: flags.ExpectChange = None,
    save: flags.Save = None,
    repo: Annotated[str | None, Option("--repo", metavar="DIR", help="Ask git in this checkout what changed.")] = None,
    base: Annotated[
        str | None, Option("--base", metavar="REV", help="With --repo: the commit that the run started from.")
    ] = None,
    config: flags.Config = None,
    explain: flags.Explain = False,
) -> None:
    """Audit logs: hold each claim against what really happened."""
    sources = paths or [STDIN]
    outcome = Outcome()
    has_started = False
    with outcome.surviving():
        if save and len(sources) > 1:
            raise AuditError("--save keeps one log, and several were given", "leave it out, or give one input")
        options = flags.options(config, expect_change, explain=explain)
        policy = Policy(options.settings, fail_on or (), allow or (), exit_zero=exit_zero)
        options_for = _with_repo(options, repo, base, [*sources, save or STDIN])
        has_started = True
        emit(_reports(sources, options, outcome, save, options_for), format_, policy, outcome, explain=explain)
    if STDIN in sources and not has_started:
        drain_stdin(save)
    raise Exit(outcome.code)


def result(path: flags.LogPath = STDIN, config: flags.Config = None) -> None:
    """Print the last run's final answer. Exit 1 if the run failed or is incomplete."""
    outcome = Outcome()
    for report in _read_all(path, config, outcome)[-1:]:
        if answer := report.final_answer:
            # A file or a program gets the exact text; a terminal or a CI runner would act on it.
            is_watched = console.is_terminal() or os.environ.get("CI") or os.environ.get("GITHUB_ACTIONS")
            console.write([(visible(answer) if is_watched else answer) + "\n"], for_people=console.is_terminal())
        for finding in report.findings:
            if finding.rule in ("failed-run", "incomplete-run"):
                console.say("error", finding.message, finding.cure or "")
                outcome.reach(GATE_FAILED)
        if report.verdict is Verdict.UNBACKED:
            console.say("warning", f"the answer is unbacked: {report.findings[0].message}", "see stream-audit check")
    raise Exit(outcome.code)


def tree(path: flags.LogPath = STDIN, config: flags.Config = None) -> None:
    """Draw the agents: what each did, and what it said."""
    outcome = Outcome()
    reports = _read_all(path, config, outcome)
    from analyzer.reports import tree as drawing

    console.write(drawing.render(reports, Style(Policy().rejects, console.wants_colour())), for_people=True)
    raise Exit(outcome.code)


def emit(
    reports: Iterable[Report], format_: Format, policy: Policy, outcome: Outcome, *, explain: bool = False
) -> None:
    def gated() -> Iterator[Report]:
        for report in reports:
            outcome.reach(GATE_FAILED if policy.fails(report) else 0)
            yield report

    style = Style(policy.rejects, console.wants_colour(), explain)
    console.write(render(gated(), format_, style), for_people=format_ is Format.TEXT)


def _read_all(path: str, config: str | None, outcome: Outcome) -> list[Report]:
    with outcome.surviving():
        return list(_reports([path], Options(load_settings(config)), outcome))
    if path == STDIN:
        drain_stdin(None)
    return []


def _reports(
    sources: list[str],
    options: Options,
    outcome: Outcome,
    save: str | None = None,
    options_for: OptionsFor | None = None,
) -> Iterator[Report]:
    for source in sources:
        reports = []
        with outcome.surviving(source):
            for one in read_source(source, options.settings, outcome, save):
                reports.append(one.report(printable(source), options_for(one) if options_for else options))
        yield from reports


def _with_repo(options: Options, repo: str | None, base: str | None, logs: list[str]) -> OptionsFor | None:
    if repo is None:
        if base is not None:
            raise AuditError("--base needs --repo", "add --repo .")
        return None
    from analyzer.agents.advice import advisor_for
    from analyzer.disk.checkout import Checkout

    checkout, advisor = Checkout(repo, base, logs), advisor_for(repo)
    return lambda one: options._replace(disk=checkout.witness(one.run, one.facts), advisor=advisor)
