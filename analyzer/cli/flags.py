"""Options that several commands share."""

from typing import Annotated

from typer import Argument, Option

from analyzer.errors import AuditError
from analyzer.reports.formats import Format
from analyzer.rules.case import Options
from analyzer.settings import load_settings

LogPath = Annotated[
    str, Argument(metavar="[PATH]", help="A log or a saved session. Default: standard input.", show_default=False)
]
FormatFlag = Annotated[Format, Option("--format", help="The report's format.")]
FailOn = Annotated[
    list[str] | None,
    Option("--fail-on", metavar="NAMES", help="More verdicts or rules that exit 1, comma-separated."),
]
Allow = Annotated[
    list[str] | None,
    Option("--allow", metavar="NAMES", help="Verdicts or rules that do not exit 1, comma-separated."),
]
ExitZero = Annotated[bool, Option("--exit-zero", help="Exit 0 whatever the verdict. Bad input still exits 2.")]
ExpectChange = Annotated[
    list[str] | None,
    Option("--expect-change", metavar="GLOB", help="Fail unless a matching file changed. May be repeated."),
]
Explain = Annotated[bool, Option("--explain", help="Also show how each claim was read and weighed.")]
Config = Annotated[
    str | None,
    Option("--config", metavar="FILE", help="A TOML file of settings. Default: the nearest pyproject.toml."),
]
Save = Annotated[str | None, Option("--save", metavar="LOG", help="Keep the log's bytes, unchanged, as they arrive.")]


def options(config: str | None, expect_change: list[str] | None, *, explain: bool = False) -> Options:
    if any(not glob.strip() for glob in expect_change or ()):
        raise AuditError("--expect-change is blank", "give it a glob; '*' matches any file")
    return Options(load_settings(config), tuple(expect_change or ()), explain=explain)
