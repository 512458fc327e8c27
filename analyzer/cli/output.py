"""Where the reports of `check` and `run` go: one format to the console, and any others to files."""

import os
import sys
from collections.abc import Iterable, Iterator

from analyzer.cli import console
from analyzer.cli.console import GATE_FAILED, ExitCode
from analyzer.cli.earlier_logs import refuse_to_overwrite_a_log
from analyzer.cli.flags import OutputFlags
from analyzer.common.errors import AuditError
from analyzer.masking.excerpts import counted
from analyzer.reports.figures import spent
from analyzer.reports.formats import Format, render
from analyzer.reports.model import Report
from analyzer.reports.style import Style
from analyzer.rules.policy import split


class Output:
    def __init__(self, flags: OutputFlags, logs: list[str]) -> None:
        """Check the destinations. If a report could not be written, raise AuditError before any work is done."""
        self._flags = flags
        self.files = [_destination(text) for text in flags.report or ()]
        taken = {os.path.realpath(log) for log in [*logs, *filter(None, [flags.save])]} if self.files else set()
        for _, path in self.files:
            if os.path.realpath(path) in taken or _is_standard_input(path):
                raise AuditError(f"--report would overwrite {path}", "give each report a name of its own")
            refuse_to_overwrite_a_log("--report", path)
            taken.add(os.path.realpath(path))

    @property
    def lists_calls(self) -> bool:
        return Format.HTML in (self._flags.format, *(format_ for format_, _ in self.files))

    def emit(
        self, reports: Iterable[Report], exit_code: ExitCode, waivers: list[str] | None, max_cost: float | None
    ) -> None:
        unpriced: list[str] = []
        kept: list[Report] = []
        waived: set[str] = set()

        def gated() -> Iterator[Report]:
            for report in reports:
                exit_code.reach(GATE_FAILED if report.fails_gate else 0)
                kept.extend([report] if self.files else ())
                waived.update(finding.id for finding in report.findings if finding.waived)
                unpriced.extend([report.source] if spent(report) is None else ())
                yield report

        flags, stream = self._flags, sys.stderr if self._flags.tee else sys.stdout
        style = Style(console.wants_colour(stream), flags.explain, diff=flags.diff)
        with exit_code.surviving():
            console.write(render(gated(), flags.format, style), stream, for_people=flags.format is Format.TEXT)
        for format_, path in self.files:
            with exit_code.surviving():
                _write(path, render(kept, format_, Style(explain=flags.explain, diff=flags.diff)))
        warn_of_unused_waivers(waivers, waived)
        warn_of_unknown_costs(max_cost, len(unpriced))


def warn_of_unknown_costs(max_cost: float | None, runs: int) -> None:
    if max_cost is not None and runs:
        console.say("warning", f"--max-cost was not applied to {counted(runs, 'run')} whose cost is unknown")


def warn_of_unused_waivers(waivers: list[str] | None, found: set[str]) -> None:
    for finding_id in dict.fromkeys(split(waivers or ())):
        if finding_id not in found:
            console.say("warning", f"--waive {finding_id} matches no finding")


def _is_standard_input(path: str) -> bool:
    return os.path.isfile(path) and os.path.samestat(os.stat(path), os.fstat(0))


def _destination(text: str) -> tuple[Format, str]:
    name, _, path = text.partition("=")
    if name not in list(Format) or not path or path == "-":
        raise AuditError(f"--report cannot use `{text}`", f"write FORMAT=PATH, with one of {', '.join(Format)}")
    try:
        os.makedirs(folder := os.path.dirname(path) or os.curdir, exist_ok=True)
    except OSError as error:
        raise AuditError(f"{path} cannot be written: {error.strerror}", "give --report another path") from error
    if os.path.isdir(path) or not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise AuditError(f"{path} cannot be written", "give --report the path of a file that you may write")
    return Format(name), path


def _write(path: str, pieces: Iterable[str]) -> None:
    from analyzer.common.whole_files import replacing

    try:
        os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)  # The agent may have deleted the folder.
        with replacing(path) as draft, open(draft, "w", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(pieces)
    except OSError as error:
        raise AuditError(f"{path} cannot be written: {error.strerror}", "give --report another path") from error
