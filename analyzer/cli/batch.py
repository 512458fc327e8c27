"""`batch`: audit folders, and compare the runs."""

import os
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from analyzer.auditor import Auditor
from analyzer.batch.selection import Order, is_since, moment_of, ordered
from analyzer.cli import console
from analyzer.cli.console import BAD_INPUT, GATE_FAILED, INTERNAL_ERROR, ExitCode
from analyzer.cli.earlier_logs import refuse_to_overwrite_a_log
from analyzer.cli.flags import GateFlags, Jobs, Several, spreading_groups
from analyzer.cli.output import warn_of_unknown_costs, warn_of_unused_waivers
from analyzer.cli.progress import Progress
from analyzer.errors import AuditError
from analyzer.excerpts import counted
from analyzer.paths import printable
from analyzer.reports.figures import spent
from analyzer.reports.safe import line
from analyzer.reports.wording import SETTINGS_WARNING
from analyzer.rules.policy import split
from analyzer.sources.launch import RECORD_CURE

if TYPE_CHECKING:
    from analyzer.batch.baseline import Baseline, Compared
    from analyzer.batch.work import Audited

_GROUPINGS = ("model", "cli", "cli_version", "folder", "day", "depth", "subagent_type", "verdict")
_SPELLINGS = {"version": "cli_version", "type": "subagent_type"}


@spreading_groups
def batch(
    *,
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Folders, files, globs or fsspec URLs.", show_default=False)
    ],
    by: Annotated[Several, Option(metavar="FIELDS", help=f"Compare by any of {', '.join(_GROUPINGS)}.")] = None,
    out: Annotated[
        Several, Option(metavar="FILE", help="Write a row per run: .csv, .jsonl, .parquet or .html. Repeatable.")
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="FILE", help="An earlier --out FILE.jsonl. Only new or worse runs can exit 1.")
    ] = None,
    since: Annotated[
        str | None, Option(metavar="WHEN", help="Only runs that ended since then: 2026-03-01, 24h, 7d.")
    ] = None,
    sort: Annotated[Order | None, Option(help="Which runs come first.", show_default="worst")] = None,
    gate: GateFlags,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")] = None,
) -> None:
    """Audit folders of logs and saved sessions, and compare the runs."""
    from analyzer.batch import export
    from analyzer.batch.baseline import Baseline
    from analyzer.batch.summary import summarise

    exit_code, outs = ExitCode(), out or []
    with exit_code.surviving():
        auditor, fields = gate.auditor(), _grouping(by or [])
        for path in outs:
            export.check_destination(path)
        earlier = None if baseline is None else Baseline(baseline)
        moment = None if since is None else moment_of(since)
        audited = _audit(_files(paths, outs, baseline, exit_code), auditor, jobs, scheduler)
        footer = _report_skips(audited, {printable(os.path.expanduser(path)) for path in paths}, exit_code)
        compared = _chosen(audited, earlier, moment)
        reports = [one.report for one in compared]
        reports = ordered(reports, sort) if sort else reports
        exit_code.reach(GATE_FAILED if any(report.fails_gate for report in reports) else 0)
        warn_of_unused_waivers(gate.waive, {finding.id for report in reports for finding in report.findings})
        warn_of_unknown_costs(auditor.options.max_cost, sum(spent(report) is None for report in reports))
        if source := auditor.options.settings.source:
            footer += f"\nsettings: {line(source)} ({SETTINGS_WARNING})\n"
        summary = summarise(reports, fields, sort or Order.WORST, compared if earlier else None)
        with exit_code.surviving():
            console.write([export.as_text(summary), footer], for_people=True)
        for path in outs:
            with exit_code.surviving():
                is_baseline = earlier and baseline and os.path.exists(path) and os.path.samefile(path, baseline)
                kept_lines = earlier.lines_not_in(compared) if earlier and is_baseline else ()
                export.write_rows(path, reports, summary, kept_lines)
    raise Exit(exit_code.value)


def _chosen(audited: list["Audited"], earlier: "Baseline | None", moment: float | None) -> list["Compared"]:
    from analyzer.batch.baseline import Compared

    if not (reports := [report for file in audited for report in file.reports]):
        raise AuditError("no run was found", f"name a folder of logs; {RECORD_CURE}")
    compared = earlier.compare(reports) if earlier else (Compared(report, None) for report in reports)
    if not (recent := [one for one in compared if moment is None or is_since(one.report, moment)]):
        raise AuditError("no run has ended within --since", "see whether the job ran, or give an earlier time")
    return recent


def _grouping(by: list[str]) -> list[str]:
    fields = list(dict.fromkeys(_SPELLINGS.get(name, name.replace("-", "_")) for name in split(by)))
    for field in fields:
        if field not in _GROUPINGS:
            raise AuditError(f"--by cannot group by `{field}`", f"use any of {', '.join(_GROUPINGS)}")
    return fields


def _files(paths: list[str], outs: list[str], baseline: str | None, exit_code: ExitCode) -> list[str]:
    from analyzer.batch.discover import files_under
    from analyzer.logs.location import is_url

    files: dict[str, str] = {}
    for path in paths:
        with exit_code.surviving(path):
            for file in files_under(path):
                files.setdefault(file if is_url(file) else os.path.abspath(file), file)
    if baseline:
        files.pop(os.path.abspath(baseline), None)
    for out in outs:
        files.pop(os.path.abspath(out), None)
        refuse_to_overwrite_a_log("--out", out)
    return list(files.values())


def _audit(files: list[str], auditor: Auditor, jobs: int | None, scheduler: str | None) -> list["Audited"]:
    from analyzer.batch.executors import audit_all
    from analyzer.batch.work import audit_files

    audited: list[Audited] = []
    with Progress() as progress:
        for file in audit_all(files, partial(audit_files, cwd=os.getcwd(), auditor=auditor), jobs, scheduler):
            audited.append(file)
            progress.on_file(len(audited), len(files))
    return audited


def _report_skips(audited: list["Audited"], named: set[str], exit_code: ExitCode) -> str:
    """Name each file that gave no run, and return their count for the summary.

    A folder may hold anything, but a file that the user named was meant to be audited, so it cannot be skipped.
    """
    from analyzer.batch.work import Skip

    codes = {Skip.NO_LOG: 0, Skip.OTHER_AGENT: 0, Skip.UNREADABLE: BAD_INPUT, Skip.INTERNAL_ERROR: INTERNAL_ERROR}
    skipped, foreign = list["Audited"](), list["Audited"]()
    for file in audited:
        if file.skip in codes:
            is_foreign = file.skip is Skip.OTHER_AGENT
            (foreign if is_foreign else skipped).append(file)
            code = max(codes[file.skip], BAD_INPUT if file.path in named else 0)
            reason = f"it is a log of {file.reason}, which cannot be audited" if is_foreign else file.reason
            console.say("error" if code else "skipped", f"{file.path}: {reason}")
            exit_code.reach(code)
    agents = Counter(file.reason for file in foreign).most_common()
    parts = [f"{counted(len(skipped), 'file')} with no readable log"] * bool(skipped)
    parts += [f"{counted(count, 'log')} of {agent}" for agent, count in agents]
    return f"\nskipped: {', '.join(parts)}, named on standard error\n" if parts else ""
