"""`check`: audit logs."""

import itertools
import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

from typer import Argument, Exit, Option

from analyzer.auditing.auditor import Auditor
from analyzer.batch.cores import jobs_for
from analyzer.cli.console import BAD_INPUT, ExitCode
from analyzer.cli.flags import GateFlags, Jobs, OutputFlags, spreading_groups
from analyzer.cli.inputs import STDIN, Inputs
from analyzer.cli.output import Output
from analyzer.cli.places import index_of_run, place_of
from analyzer.common.errors import AuditError
from analyzer.common.paths import printable
from analyzer.reports.model import Report


@spreading_groups
def check(
    *,
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="[PATH]...",
            help="Logs or saved sessions. PATH:LINE picks the run that holds that line. "
            "With no path, or with -, standard input is read.",
            show_default=False,
        ),
    ] = None,
    shown: OutputFlags,
    gate: GateFlags,
    repo: Annotated[str | None, Option(metavar="DIR", help="Also ask git what changed in this checkout.")] = None,
    base: Annotated[
        str | None, Option(metavar="REV", help="The commit that the run started from. It needs --repo.")
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Audit logs, and check each claim against what happened."""
    sources, exit_code = paths or [STDIN], ExitCode()
    inputs = Inputs(exit_code, shown.save, tee=shown.tee)  # It keeps a piped run even if a flag is refused.
    with exit_code.surviving():
        if shown.save and len(sources) > 1:
            raise AuditError("--save keeps one log, but several were given", "leave out --save, or give one input")
        logs = [place_of(source).path for source in sources]
        output = Output(shown, logs)
        auditor = gate.auditor(explain=shown.explain, lists_calls=output.lists_calls, shows_diffs=shown.diff)
        inputs = Inputs(exit_code, shown.save, tee=shown.tee, folder=repo, live=shown.live, keep=auditor.options.keep)
        own_files = [*logs, shown.save or STDIN, *(path for _, path in output.files)]
        auditor = _with_repo(auditor, repo, base, own_files)
        reports = reports_of(sources, inputs, auditor, exit_code, 1 if repo or shown.tee or shown.live else jobs)
        output.emit(reports, exit_code, gate.waive, auditor.options.max_cost)
    if exit_code.value >= BAD_INPUT:
        inputs.rescue(sources)
    raise Exit(exit_code.value)


def reports_of(
    sources: list[str], inputs: Inputs, auditor: Auditor, exit_code: ExitCode, jobs: int | None = 1
) -> Iterator[Report]:
    for source, reports in zip(sources, _read_by_workers(sources, auditor, jobs), strict=False):
        if not reports:
            with exit_code.surviving(source):
                reports = _audited(source, inputs, auditor)
        yield from reports


def _audited(source: str, inputs: Inputs, auditor: Auditor) -> list[Report]:
    path, line = place_of(source)
    recorded = inputs.read(path, auditor.options.combined)
    reports = auditor.reports(recorded, printable(path))
    return reports if line is None else [reports[index_of_run([one.run for one in recorded], line)]]


def _read_by_workers(sources: list[str], auditor: Auditor, jobs: int | None) -> Iterator[Sequence[Report]]:
    """Yield each source's reports, read by worker processes.

    They are empty where this process must read the source itself, as it must for a pipe, which can be read only once.
    """
    if len(sources) == 1 or not all(map(os.path.isfile, sources)) or (jobs := jobs or jobs_for(sources)) == 1:
        return itertools.repeat(())
    from analyzer.batch.executors import audit_all
    from analyzer.batch.work import audit_sound_files

    return (file.reports for file in audit_all(sources, partial(audit_sound_files, auditor=auditor), jobs))


def _with_repo(auditor: Auditor, repo: str | None, base: str | None, own_files: list[str]) -> Auditor:
    if repo is None:
        if base is not None:
            raise AuditError("--base needs --repo", "add --repo .")
        return auditor
    from analyzer.agents.advice import advisor_for
    from analyzer.disk.checkout import Checkout

    options = auditor.options._replace(advisor=advisor_for(repo))
    return auditor._replace(options=options, checkout=Checkout(repo, base, own_files))
