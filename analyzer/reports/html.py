"""One offline page for a reviewer: what the run did, and its answer with each claim beside its evidence.

Every value that a template prints is escaped and made harmless. A page may have one script of our own, which its
content security policy names by its hash, so that no other script can run.
"""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from analyzer.masking.excerpts import counted
from analyzer.reports import facts, figures, hunks, wording
from analyzer.reports.model import Report
from analyzer.reports.safe import line, visible
from analyzer.reports.style import Style

_PIECES_IN_A_WRITE = 2000


class Script(NamedTuple):
    text: Markup
    digest: Markup


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    """The reports have their diffs and calls only if they were made with `Options.lists_calls`."""
    from analyzer.reports.answer import chip  # The overview of a batch needs no Markdown.
    from analyzer.reports.run_page import RunPage

    every = list(reports)
    stream = (
        _environment()
        .get_template("report.html")
        .stream(
            reports=every,
            runs=(RunPage(report, number) for number, report in enumerate(every, 1)),
            index_link=style.index_link,
            script=script("report.js"),
            chip=chip,
        )
    )
    stream.enable_buffering(_PIECES_IN_A_WRITE)
    yield from stream


def page(template: str, **values: Any) -> str:
    """A template that extends base.html gets a script if `script=script(NAME)` is among the values."""
    return _environment().get_template(template).render(**values)


@cache
def script(name: str) -> Script:
    text = files("analyzer.reports").joinpath("templates", name).read_text(encoding="utf-8")
    return Script(Markup(text), Markup(b64encode(sha256(text.encode()).digest()).decode()))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("analyzer.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: line(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"wording": wording, "figures": figures, "facts": facts, "hunks": hunks, "counted": counted}
    environment.filters["keeping_lines"] = lambda text: escape(visible(text))
    environment.filters["with_code"] = _with_code
    return environment


def _with_code(text: str) -> Markup:
    """Set what stands between backticks as code."""
    parts = line(text).split("`")
    if len(parts) % 2 == 0:
        return escape(line(text))
    return Markup().join(Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts))
