"""From the runs of one log to their reports, under the settings that can be trusted.

Every report is made here and masked here, so no format sees a secret.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from analyzer.assembly.assemble import build_report
from analyzer.auditing.pipeline import Recorded, read_path
from analyzer.auditing.trust import SettingsFiles
from analyzer.common.settings import crediting
from analyzer.logs.location import Location
from analyzer.masking import masked
from analyzer.reports.model import Report
from analyzer.rules.case import Case
from analyzer.rules.options import Options

if TYPE_CHECKING:
    from analyzer.disk.checkout import Checkout


class Auditor(NamedTuple):
    options: Options = Options()
    settings_files: SettingsFiles = SettingsFiles()  # This names no files if the settings were read before the run.
    checkout: "Checkout | None" = None
    keeps_exact_answer: bool = False  # For `result` and the Python API, which hand the answer on to a program.

    def of_path(self, path: str | Location, source: str) -> list[Report]:
        return self.reports(read_path(path, self.options.combined, keep=self.options.keep), source)

    def reports(self, recorded: list[Recorded], source: str) -> list[Report]:
        options, read = self.options, self.options.settings
        # In a loop, one run may write the settings for the next.
        all_facts = [fact for one in recorded for fact in one.plain_facts]
        runs = [one.run for one in recorded]
        if runs and (trusted := self.settings_files.trusted(read, runs, all_facts, self.checkout)):
            options = options._replace(settings=trusted, doubted_settings=trusted.source)
        reports = []
        for run, facts, plain_facts, payloads in recorded:
            facts = facts if crediting(options.settings) == crediting(read) else plain_facts
            own = options._replace(disk=self.checkout.witness(run, facts)) if self.checkout else options
            reports.append(self._masked(build_report(Case(run, facts, own), source, payloads)))
        return reports

    def _masked(self, report: Report) -> Report:
        if self.keeps_exact_answer:
            return replace(masked(replace(report, final_answer=None)), final_answer=report.final_answer)
        return masked(report)
