"""Flags that several commands share, each declared once."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

from analyzer.auditing.auditor import Auditor
from analyzer.auditing.trust import SettingsFiles
from analyzer.common.settings import Settings, load_settings
from analyzer.reports.formats import Format
from analyzer.rules.options import Options
from analyzer.rules.policy import Policy

Several = list[str] | None
LogPath = Annotated[
    str,
    Argument(
        metavar="[PATH]",
        help="A log or a saved session. PATH:LINE picks the run that holds that line. Default: standard input.",
        show_default=False,
    ),
]
FailOn = Annotated[
    Several, Option(metavar="NAMES", help="Also exit 1 for these verdicts or rules, separated by commas.")
]
Config = Annotated[
    str | None,
    Option(
        metavar="FILE", help="Read settings from this TOML file. Default: the nearest pyproject.toml that has settings."
    ),
]
Jobs = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Share the files among this many processes. Default: up to one for each core."),
]


class ListFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


class GateFlags(NamedTuple):
    """What makes a command exit 1."""

    fail_on: FailOn = None
    allow: Annotated[
        Several, Option(metavar="NAMES", help="Do not exit 1 for these verdicts or rules, separated by commas.")
    ] = None
    waive: Annotated[Several, Option(metavar="ID", help="Do not exit 1 for the finding with this id. Repeatable.")] = (
        None
    )
    exit_zero: Annotated[bool, Option("--exit-zero", help="Exit 0 whatever the verdict. Bad input still exits 2.")] = (
        False
    )
    expect_change: Annotated[
        Several, Option(metavar="GLOB", help="Fail unless a matching file changed. Repeatable.")
    ] = None
    forbid_change: Annotated[Several, Option(metavar="GLOB", help="Fail if a matching file changed. Repeatable.")] = (
        None
    )
    expect_call: Annotated[
        Several, Option(metavar="RULE", help="Fail unless a call such as 'Bash(gh pr comment*)' succeeded. Repeatable.")
    ] = None
    forbid_call: Annotated[
        Several, Option(metavar="RULE", help="Fail if a call such as 'Bash(git push*)' ran. Repeatable.")
    ] = None
    max_cost: Annotated[float | None, Option(metavar="USD", help="Fail if a run cost more than this many dollars.")] = (
        None
    )
    config: Config = None

    def auditor(self, *, explain: bool = False, lists_calls: bool = False, shows_diffs: bool = False) -> Auditor:
        """Build the auditor. An invalid flag or setting raises AuditError at once."""
        lists: dict[str, Any] = {
            name: tuple(value) for name, value in self._asdict().items() if isinstance(value, list)
        }
        options = Options(
            load_settings(self.config),
            Settings(**lists, max_cost=self.max_cost),
            self.exit_zero,
            explain=explain,
            lists_calls=lists_calls,
            shows_diffs=shows_diffs,
        )
        Policy(options)  # It refuses an unknown name now, before a run is paid for.
        return Auditor(options, SettingsFiles.of(self.config))


class OutputFlags(NamedTuple):
    """Where the log and the reports go."""

    format: Annotated[Format, Option(help="The report's format.")] = Format.TEXT
    report: Annotated[
        Several, Option(metavar="FORMAT=PATH", help="Also write a report in FORMAT to the file PATH. Repeatable.")
    ] = None
    explain: Annotated[bool, Option("--explain", help="Also show how each claim was read and weighed.")] = False
    diff: Annotated[bool, Option("--diff", help="Show the changed lines under each claim.")] = False
    live: Annotated[
        bool | None,
        Option(
            "--live/--no-live",
            help="Print each call on standard error as it ends.",
            show_default="on for a pipe, if standard error is a terminal",
        ),
    ] = None
    save: Annotated[str | None, Option(metavar="LOG", help="Save the log to this file, unchanged, as it arrives.")] = (
        None
    )
    tee: Annotated[bool, Option("--tee", help="Pass the log on to standard output, and report on standard error.")] = (
        False
    )


def spreading_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Expand each group of flags in a command's signature, so that typer sees its fields as parameters."""
    own = inspect.signature(command).parameters
    groups = {name: one.annotation for name, one in own.items() if one.annotation in (GateFlags, OutputFlags)}
    spread = [
        part.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, one in own.items()
        for part in (inspect.signature(groups[name]).parameters.values() if name in groups else [one])
    ]

    @wraps(command)
    def gathered(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(*map(values.pop, group._fields))
        command(**values)

    gathered.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    gathered.__annotations__ = {one.name: one.annotation for one in spread}
    return gathered
