"""One offline page, with no script: the verdicts, the agent tree, and each claim linked to its evidence."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from analyzer.report import Report
from analyzer.reports import wording
from analyzer.reports.safe import line
from analyzer.reports.style import Style


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    yield page("report.html", reports=list(reports), style=style)


def page(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(wording=wording, **values)


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("analyzer.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: line(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
