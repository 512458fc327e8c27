"""Tool calls for a terminal: a list, or one whole."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson

from analyzer.reports import figures, wording
from analyzer.reports.columns import fitted, padded, width_of
from analyzer.reports.model import Call, Claim
from analyzer.reports.safe import line, visible
from analyzer.reports.style import Style

_WIDEST_COLUMN = 18
_WIDEST_AGENT = 60  # A name that is cut loses its number, and cannot be given to --agent.
_LEAST_SUMMARY = 30


def listed(calls: list[Call], agent_names: list[str], style: Style) -> Iterator[str]:
    """Yield the table. `agent_names` has the name of each call's agent."""
    rows = [
        (str(call.line), name, call.tool, call.outcome, _time(call), call.summary)
        for call, name in zip(calls, agent_names, strict=True)
    ]
    header = ("line", "agent", "tool", "outcome", "time", "call")
    limits = (_WIDEST_COLUMN, _WIDEST_AGENT, _WIDEST_COLUMN, _WIDEST_COLUMN, _WIDEST_COLUMN)
    widths = [min(max(width_of(line(row[at])) for row in (header, *rows)), most) for at, most in enumerate(limits)]
    indent = sum(widths) + 2 * len(widths)
    room = max(style.width - indent, _LEAST_SUMMARY)
    yield style.paint("  ".join([*map(padded, header, widths), header[-1]]), "label") + "\n"
    for call, row in zip(calls, rows, strict=True):
        cells = list(map(padded, row, widths))
        cells[3] = cells[3] if call.outcome == "ok" else style.paint(cells[3], call.outcome)
        yield "  ".join([*cells, fitted(call.summary, room)]).rstrip() + "\n"
        if call.error:
            yield " " * (widths[0] + 2) + style.paint(fitted(call.error, indent + room - widths[0] - 2), "label") + "\n"


def whole(call: Call, agent_name: str, arguments: Mapping[str, Any], result: str | None, style: Style) -> Iterator[str]:
    place = wording.place_of_call(call)
    took = f" after {_time(call)}" if call.duration_ms is not None else ""
    yield f"{line(f'{place}: {call.tool}, by {agent_name}')}: {style.paint(call.outcome, call.outcome)}{took}\n"
    parts: Iterable[tuple[str, Any]] = [*arguments.items(), ("result", "(none)" if result is None else result)]
    for name, value in parts:
        text = value if isinstance(value, str) else orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
        yield f"\n{style.paint(line(name), 'label')}\n"
        yield "".join(f"  {row}\n" for row in visible(text).split("\n"))


def message(title: str, text: str, claims: list[Claim], style: Style) -> Iterator[str]:
    yield f"{line(title)}\n\n"
    yield "".join(f"  {row}\n" for row in visible(text).split("\n"))
    for claim in claims:
        yield f'\n{style.paint(claim.status, claim.status)}: "{line(claim.text)}"\n  {line(claim.evidence)}\n'
        for call in claim.weighed or ():
            yield f"  {line(f'{wording.place_of_call(call)}, {call.tool} {call.summary} ({call.outcome})')}\n"


def _time(call: Call) -> str:
    return "" if call.duration_ms is None else figures.duration(call.duration_ms)
