"""`check`: audit logs."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Exit, Option

from analyzer.auditor import Auditor
from analyzer.cli.console import BAD_INPUT, ExitCode
from analyzer.cli.flags import GateFlags, Jobs, OutputFlags, spreading_groups
from analyzer.cli.inputs import STDIN, Inputs
from analyzer.cli.output import Output
from analyzer.errors import AuditError
from analyzer.paths import printable
from analyzer.report import Report


@spreading_groups
def check(
    *,
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="[PATH]...", help="Logs or saved sessions. None, or -, reads standard input.", show_default=False
        ),
    ] = None,
    shown: OutputFlags,
    gate: GateFlags,
    repo: Annotated[str | None, Option(metavar="DIR", help="Ask git in this checkout what changed.")] = None,
    base: Annotated[
        str | None, Option(metavar="REV", help="With --repo: the commit that the run started from.")
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Audit logs: hold each claim against what really happened."""
    sources, exit_code = paths or [STDIN], ExitCode()
    inputs = Inputs(exit_code, shown.save, tee=shown.tee)
    with exit_code.surviving():
        if shown.save and len(sources) > 1:
            raise AuditError("--save keeps one log, and several were given", "leave it out, or give one input")
        output = Output(shown, sources)
        auditor = gate.auditor(explain=shown.explain, lists_calls=output.lists_calls)
        own_files = [*sources, shown.save or STDIN, *(path for _, path in output.files)]
        output.emit(
            reports_of(sources, inputs, _with_repo(auditor, repo, base, own_files), exit_code), exit_code, gate.waive
        )
    if exit_code.value >= BAD_INPUT:
        inputs.rescue(sources)
    raise Exit(exit_code.value)


def reports_of(sources: list[str], inputs: Inputs, auditor: Auditor, exit_code: ExitCode) -> Iterator[Report]:
    for source in sources:
        reports = []
        with exit_code.surviving(source):
            reports = auditor.reports(inputs.read(source, auditor.options.combined), printable(source))
        yield from reports


def _with_repo(auditor: Auditor, repo: str | None, base: str | None, own_files: list[str]) -> Auditor:
    if repo is None:
        if base is not None:
            raise AuditError("--base needs --repo", "add --repo .")
        return auditor
    from analyzer.agents.advice import advisor_for
    from analyzer.disk.checkout import Checkout

    options = auditor.options._replace(advisor=advisor_for(repo))
    return auditor._replace(options=options, checkout=Checkout(repo, base, own_files))
