"""`batch`: audit folders, and compare the runs."""

import os
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from analyzer.cli import console, flags
from analyzer.cli.console import BAD_INPUT, GATE_FAILED, INTERNAL_ERROR, Outcome
from analyzer.cli.progress import Progress
from analyzer.errors import RECORD_CURE, AuditError
from analyzer.excerpts import counted
from analyzer.policy import Policy
from analyzer.reports.safe import line
from analyzer.reports.wording import SETTINGS_WARNING
from analyzer.rules.case import Options

if TYPE_CHECKING:
    from analyzer.batch.work import Audited

_GROUPINGS = ("model", "cli_version", "folder", "day", "depth", "subagent_type", "verdict")
_SPELLINGS = {"version": "cli_version", "type": "subagent_type"}


def batch(
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Folders, files, globs or fsspec URLs.", show_default=False)
    ],
    by: Annotated[str | None, Option("--by", metavar="FIELD", help=f"Compare by {', '.join(_GROUPINGS)}.")] = None,
    out: Annotated[
        str | None, Option("--out", metavar="FILE", help="Write a row per run: .csv, .jsonl, .parquet or .html.")
    ] = None,
    jobs: Annotated[int, Option("--jobs", min=1, metavar="N", help="How many processes share the work.")] = 1,
    scheduler: Annotated[
        str | None, Option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
    ] = None,
    fail_on: flags.FailOn = None,
    allow: flags.Allow = None,
    exit_zero: flags.ExitZero = False,
    expect_change: flags.ExpectChange = None,
    config: flags.Config = None,
) -> None:
    """Audit folders of logs and saved sessions, and compare the runs."""
    from analyzer.batch import export
    from analyzer.batch.summary import summarise

    outcome = Outcome()
    with outcome.surviving():
        options = flags.options(config, expect_change)
        policy = Policy(options.settings, fail_on or (), allow or (), exit_zero=exit_zero)
        field = _grouping(by)
        if out:
            export.check_destination(out)
        audited = _audit(_files(paths, out, outcome), options, jobs, scheduler)
        footer = _report_skips(audited, outcome)
        if not (reports := [report for file in audited for report in file.reports]):
            raise AuditError("no run was found", f"name a folder of logs; {RECORD_CURE}")
        outcome.reach(GATE_FAILED if any(map(policy.fails, reports)) else 0)
        if options.settings.source:
            footer += f"\nsettings: {line(options.settings.source)} ({SETTINGS_WARNING})\n"
        summary = summarise(reports, field)
        console.write([export.as_text(summary), footer], for_people=True)
        if out:
            export.write_rows(out, reports, summary)
    raise Exit(outcome.code)


def _grouping(by: str | None) -> str | None:
    field = by and _SPELLINGS.get(by, by.replace("-", "_"))
    if field is not None and field not in _GROUPINGS:
        raise AuditError(f"--by cannot group by `{by}`", f"use one of {', '.join(_GROUPINGS)}")
    return field


def _files(paths: list[str], out: str | None, outcome: Outcome) -> list[str]:
    from analyzer.batch.discover import files_under
    from analyzer.stream.location import is_url

    files: dict[str, str] = {}
    for path in paths:
        with outcome.surviving(path):
            for file in files_under(path):
                files.setdefault(file if is_url(file) else os.path.abspath(file), file)
    if out and (earlier := files.pop(os.path.abspath(out), None)):
        _refuse_to_overwrite_a_log(earlier)
    return list(files.values())


def _refuse_to_overwrite_a_log(path: str) -> None:
    from analyzer.batch.work import audit_files

    [audited] = audit_files([path], os.getcwd(), Options())
    if audited.reports and os.path.getsize(path):
        raise AuditError(f"--out would overwrite the log {path}", "give --out another name")


def _audit(files: list[str], options: Options, jobs: int, scheduler: str | None) -> list["Audited"]:
    from analyzer.batch.executors import audit_all

    audited: list[Audited] = []
    with Progress() as progress:
        for file in audit_all(files, options, jobs, scheduler):
            audited.append(file)
            progress.on_file(len(audited), len(files))
    return audited


def _report_skips(audited: list["Audited"], outcome: Outcome) -> str:
    """Names each file that gave no run, and returns their count for the summary."""
    from analyzer.batch.work import Skip

    codes = {Skip.NO_LOG: 0, Skip.UNREADABLE: BAD_INPUT, Skip.INTERNAL_ERROR: INTERNAL_ERROR}
    skipped = [(file, codes[file.skip]) for file in audited if file.skip in codes]
    for file, code in skipped:
        console.say("error" if code else "skipped", f"{file.path}: {file.reason}")
        outcome.reach(code)
    return (
        f"\nskipped: {counted(len(skipped), 'file')} with no readable log, named on standard error\n" if skipped else ""
    )
