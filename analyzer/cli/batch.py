"""`batch`: audit folders, and compare the runs."""

import os
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from analyzer.auditing.auditor import Auditor
from analyzer.batch.selection import ORDERS, Order, is_since, moment_of, names_in
from analyzer.cli import console
from analyzer.cli.console import BAD_INPUT, GATE_FAILED, INTERNAL_ERROR, ExitCode
from analyzer.cli.earlier_logs import refuse_to_overwrite_a_log
from analyzer.cli.flags import GateFlags, Jobs, Several, spreading_groups
from analyzer.cli.output import warn_of_unknown_costs, warn_of_unused_waivers
from analyzer.cli.progress import Progress
from analyzer.common.errors import AuditError
from analyzer.common.paths import printable
from analyzer.masking.excerpts import counted
from analyzer.reports.figures import spent
from analyzer.reports.wording import settings_used
from analyzer.rules.policy import split
from analyzer.sources.launch import RECORD_CURE

if TYPE_CHECKING:
    from analyzer.batch.baseline import Baseline, Compared
    from analyzer.batch.site import Site
    from analyzer.batch.summary import Summary
    from analyzer.batch.work import Audited

_GROUPINGS = ("model", "cli", "cli_version", "project", "folder", "day", "depth", "subagent_type", "verdict")
_SPELLINGS = {"version": "cli_version", "type": "subagent_type"}
_MOST_NAMED_SKIPS = 5


class OverviewFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


@spreading_groups
def batch(
    *,
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Folders, files, globs or fsspec URLs.", show_default=False)
    ],
    by: Annotated[
        Several, Option(metavar="FIELDS", help=f"Compare groups of runs. Group by any of {', '.join(_GROUPINGS)}.")
    ] = None,
    out: Annotated[
        Several,
        Option(metavar="FILE", help="Also write the runs to this .csv, .jsonl, .parquet or .html file. Repeatable."),
    ] = None,
    baseline: Annotated[
        str | None,
        Option(
            metavar="FILE", help="Compare with a .jsonl file from an earlier --out. Only new or worse runs then fail."
        ),
    ] = None,
    since: Annotated[
        str | None,
        Option(metavar="WHEN", help="Keep only the runs that ended since this time, such as 2026-03-01, 24h or 7d."),
    ] = None,
    sort: Annotated[Order | None, Option(help="The order in which runs are listed.", show_default="worst")] = None,
    only: Annotated[
        Several,
        Option(
            metavar="NAMES",
            help="List only runs with these verdicts or rules. `new` picks the runs that are new or worse since "
            "the baseline, and `attention` picks those that need attention.",
        ),
    ] = None,
    format: Annotated[
        OverviewFormat,
        Option(help="text is an overview, markdown is a digest to post, and json is a line for each run."),
    ] = OverviewFormat.TEXT,
    site: Annotated[
        str | None,
        Option(metavar="DIR", help="Write a site into this folder: an index.html and a full report for each run."),
    ] = None,
    gate: GateFlags,
    no_cache: Annotated[bool, Option("--no-cache", help="Audit every log again, and store nothing.")] = False,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")] = None,
) -> None:
    """Audit folders of logs, and list the runs that need attention."""
    from analyzer.batch import export
    from analyzer.batch.baseline import Baseline
    from analyzer.batch.summary import summarise

    exit_code, outs = ExitCode(), out or []
    with exit_code.surviving():
        auditor, fields = gate.auditor(lists_calls=site is not None), _grouping(by or [])
        names = names_in(only or [], has_baseline=baseline is not None)
        for path in outs:
            export.check_destination(path)
        renewed = [path for path in outs if baseline is not None and _is_same_file(path, baseline)]
        earlier = None if baseline is None else Baseline(baseline, may_be_missing=bool(renewed))
        moment = None if since is None else moment_of(since)
        files = _files(paths, outs, baseline, exit_code)
        pages = None if site is None else _site(site)
        files = [file for file in files if not (pages and pages.owns(file))]
        audits = _audits(files, auditor, jobs, scheduler, is_cached=not (no_cache or scheduler))
        audited = _gather(files, audits, pages, moment)
        notes = _report_skips(audited, {printable(os.path.expanduser(path)) for path in paths}, exit_code)
        compared = _chosen(audited, earlier, moment)
        if sort:
            compared.sort(key=lambda one: ORDERS[sort](one.report), reverse=True)
        reports = [one.report for one in compared]
        exit_code.reach(GATE_FAILED if any(report.fails_gate for report in reports) else 0)
        warn_of_unused_waivers(gate.waive, {finding.id for report in reports for finding in report.findings})
        warn_of_unknown_costs(auditor.options.max_cost, sum(spent(report) is None for report in reports))
        if source := auditor.options.settings.source:
            notes.append(f"settings: {settings_used(source, reports)}")
        summary = summarise(compared, fields, sort or Order.WORST)
        with exit_code.surviving():
            _print(summarise(compared, fields, sort or Order.WORST, names) if names else summary, format, notes)
        for path in outs:
            with exit_code.surviving():
                export.write_rows(path, summary, earlier.lines_not_in(compared) if earlier and path in renewed else ())
        if pages:
            pages.finish(summary)
    raise Exit(exit_code.value)


def _site(folder: str) -> "Site":
    from analyzer.batch.site import Site  # Only a site needs Jinja.

    return Site(folder)


def _print(summary: "Summary", format_: OverviewFormat, notes: list[str]) -> None:
    from analyzer.batch import digest

    if format_ is OverviewFormat.JSON:
        console.write(digest.as_json_lines(summary))
    elif format_ is OverviewFormat.MARKDOWN:
        console.write([digest.as_markdown(summary, notes)])
    else:
        console.write([digest.as_text(summary, notes)], for_people=True)


def _is_same_file(one: str, other: str) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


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
    from analyzer.batch.store import store_path
    from analyzer.logs.location import is_url

    files: dict[str, str] = {}
    for path in paths:
        with exit_code.surviving(path):
            for file in files_under(path):
                files.setdefault(file if is_url(file) else os.path.abspath(file), file)
    files.pop(store_path(), None)
    if baseline:
        files.pop(os.path.abspath(baseline), None)
    for out in outs:
        files.pop(os.path.abspath(out), None)
        refuse_to_overwrite_a_log("--out", out)
    return list(files.values())


def _audits(
    files: list[str], auditor: Auditor, jobs: int | None, scheduler: str | None, *, is_cached: bool
) -> Iterator[tuple[str, "Audited"]]:
    from analyzer.batch.cache import through_the_cache
    from analyzer.batch.executors import audit_all
    from analyzer.batch.work import audit_files

    work = partial(audit_files, cwd=os.getcwd(), auditor=auditor, traces=is_cached)
    audit = partial(audit_all, work=work, jobs=jobs, scheduler=scheduler)
    return through_the_cache(files, auditor, audit) if is_cached else zip(files, audit(files), strict=True)


def _gather(
    files: list[str],
    audits: Iterator[tuple[str, "Audited"]],
    site: "Site | None",
    moment: float | None,
) -> list["Audited"]:
    """Return the audits in the order of their files. Each page is written as it arrives, so none stays in memory."""
    audited: dict[str, Audited] = {}
    with Progress() as progress:
        for path, file in audits:
            for report, page in zip(file.reports, file.pages, strict=False):
                if site and (moment is None or is_since(report, moment)):
                    site.add_run(report, page)
            audited[path] = file._replace(pages=(), trace=None)
            progress.on_file(len(audited), len(files))
    return [audited[path] for path in files]


def _report_skips(audited: list["Audited"], named: set[str], exit_code: ExitCode) -> list[str]:
    """Name every file that is an error and the first few that are skipped, and return their count for the summary.

    A folder may hold anything, but a file that the user named was meant to be audited, so it cannot be skipped.
    """
    from analyzer.batch.work import Skip

    codes = {Skip.NO_LOG: 0, Skip.OTHER_AGENT: 0, Skip.UNREADABLE: BAD_INPUT, Skip.INTERNAL_ERROR: INTERNAL_ERROR}
    skipped, foreign = list["Audited"](), list["Audited"]()
    harmless = 0
    for file in audited:
        if file.skip in codes:
            is_foreign = file.skip is Skip.OTHER_AGENT
            (foreign if is_foreign else skipped).append(file)
            code = max(codes[file.skip], BAD_INPUT if file.path in named else 0)
            reason = f"it is a log of {file.reason}, which cannot be audited" if is_foreign else file.reason
            harmless += not code
            if code or harmless <= _MOST_NAMED_SKIPS:
                console.say("error" if code else "skipped", f"{file.path}: {reason}")
            exit_code.reach(code)
    if harmless > _MOST_NAMED_SKIPS:
        console.say("skipped", counted(harmless - _MOST_NAMED_SKIPS, "more file"))
    agents = Counter(file.reason for file in foreign).most_common()
    parts = [f"{counted(len(skipped), 'file')} with no readable log"] * bool(skipped)
    parts += [f"{counted(count, 'log')} of {agent}" for agent, count in agents]
    return [f"skipped: {', '.join(parts)}; see standard error"] if parts else []
