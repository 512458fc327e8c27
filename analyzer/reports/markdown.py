"""A job summary or a pull request comment."""

import re
from collections.abc import Iterable, Iterator

from analyzer.excerpts import counted
from analyzer.report import Report, Verdict
from analyzer.reports import wording
from analyzer.reports.safe import line
from analyzer.reports.style import Style

_MOST_BYTES = 1_000_000  # GitHub drops a step's summary of over 1 MiB.
_MOST_ROWS = 50  # GitHub takes 65,536 characters in a comment.
_MARKUP = re.compile(r"[\\`*_\[\]|~#!$]")
# GitHub links mentions, issues, addresses and emoji names after it has undone any escape.
_LINKED = re.compile(r"((?<!\w)@|@(?=[A-Za-z])|#|:(?=//|\w+:)|www(?=\.)|\bGH(?=-\d))", re.IGNORECASE)
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def escape(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", _LINKED.sub("\\1\u200b", line(text)))
    return text.translate(str.maketrans(_ENTITIES))


def render(reports: Iterable[Report], style: Style) -> Iterator[str]:
    room, left_out = _MOST_BYTES, []
    for report in reports:
        text = "\n".join(_lines(report)) + "\n"
        if (size := len(text.encode(errors="replace"))) > room:
            left_out.append(report.fails_gate)
        else:
            room -= size
            yield text
    if left_out:
        yield f"### {counted(len(left_out), 'more run')}, of which {sum(left_out)} fail; `--format json` has them all\n"


def _lines(report: Report) -> Iterator[str]:
    mark = "❌" if report.fails_gate else "✅" if report.verdict is Verdict.OK else "⚠️"
    yield f"### {mark} stream-audit: `{report.verdict}`, {wording.meaning(report)}\n"
    yield from _rows([("log", wording.source_of(report)), *wording.overview(report)])
    for finding in wording.failing_first(report)[:_MOST_ROWS]:
        title = f"<code>{finding.rule}</code> {wording.level(finding)}, line {finding.line}"
        body = [f"**{escape(wording.headline(finding))}**\n", *_rows(wording.details(report, finding))]
        yield from _folded(title, body, is_open=finding.fails_gate)
    if (more := len(report.findings) - _MOST_ROWS) > 0:
        yield f"and {counted(more, 'more finding')}\n"
    if report.claims:
        rows = [
            (str(claim.line), wording.speaker(report, claim.agent), claim.text, claim.status, claim.evidence)
            for claim in report.claims
        ]
        yield from _folded(counted(len(rows), "claim"), _table(("Line", "Agent", "Claim", "Status", "Evidence"), rows))
    if len(report.agents) > 1:
        rows = [
            (str(agent.depth), agent.type, agent.status, wording.tool_counts(agent), agent.last_words or "")
            for agent in report.agents
        ]
        yield from _folded(
            counted(len(rows), "agent"), _table(("Depth", "Agent", "Status", "Calls", "Last words"), rows)
        )


def _rows(rows: list[tuple[str, str]]) -> Iterator[str]:
    yield from (f"- **{label}:** {escape(text)}" for label, text in rows)
    yield ""


def _table(header: tuple[str, ...], rows: list[tuple[str, str, str, str, str]]) -> list[str]:
    lines = [header, ("---",) * len(header), *(tuple(map(escape, row)) for row in rows[:_MOST_ROWS])]
    more = [f"\nand {len(rows) - _MOST_ROWS} more"] if len(rows) > _MOST_ROWS else []
    return [*(f"| {' | '.join(cells)} |" for cells in lines), *more, ""]


def _folded(title: str, body: list[str], *, is_open: bool = False) -> Iterator[str]:
    yield f"<details{' open' * is_open}><summary>{title}</summary>\n"
    yield from body
    yield "</details>\n"
