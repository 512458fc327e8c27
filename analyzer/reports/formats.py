"""The formats by name. Each is imported only when it is asked for."""

import importlib
from collections.abc import Iterable, Iterator
from enum import StrEnum

from analyzer.reports.model import Report
from analyzer.reports.style import Style


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    GITHUB = "github"
    JUNIT = "junit"
    HTML = "html"


def render(reports: Iterable[Report], format_: Format, style: Style) -> Iterator[str]:
    module = "json_lines" if format_ is Format.JSON else format_.value
    pieces: Iterator[str] = importlib.import_module(f"analyzer.reports.{module}").render(reports, style)
    return pieces
