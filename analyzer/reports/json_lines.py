"""One JSON object a line, one per run."""

from collections.abc import Iterable, Iterator

import orjson

from analyzer.common.lazy import Pattern
from analyzer.reports.model import Report
from analyzer.reports.safe import RUNNER_COMMAND
from analyzer.reports.style import Style

# Legal in a JSON string, but a terminal acts on them, or a reader takes them for the end of the line.
_UNSAFE = Pattern("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def render(reports: Iterable[Report], style: Style | None = None) -> Iterator[str]:
    return (dump(report.to_dict()) for report in reports)


def dump(value: object) -> str:
    """Return one line of JSON. Unsafe characters are escaped, which does not change the value."""
    text = orjson.dumps(value).decode()
    if not text.isprintable():
        text = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return (RUNNER_COMMAND.sub(r"#\\u0023", text) if "##" in text else text) + "\n"
