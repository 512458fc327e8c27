"""A job summary or a pull request comment."""

import re
from collections.abc import Iterable, Iterator

from analyzer.masking.excerpts import counted
from analyzer.reports import hunks, wording
from analyzer.reports.model import Report, Verdict
from analyzer.reports.review import Patch
from analyzer.reports.safe import line
from analyzer.reports.style import Style

_MOST_BYTES = 1_000_000  # GitHub drops a step's summary of over 1 MiB.
_MOST_ROWS = 50  # GitHub takes 65,536 characters in a comment.
_MOST_DIFF_CHARS = 30_000
_BACKTICKS = re.compile("`+")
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
        text = "\n".join(_lines(report, style)) + "\n"
        if (size := len(text.encode(errors="replace"))) > room:
            left_out.append(report.fails_gate)
        else:
            room -= size
            yield text
    if left_out:
        yield f"### {counted(len(left_out), 'more run')}, of which {sum(left_out)} fail; `--format json` has them all\n"


def _lines(report: Report, style: Style) -> Iterator[str]:
    mark = "❌" if report.fails_gate else "✅" if report.verdict is Verdict.OK else "⚠️"
    yield f"### {mark} stream-audit: `{report.verdict}`, {wording.meaning(report)}\n"
    is_short = len(report.changes) + len(report.checks) <= _MOST_ROWS
    yield from _rows([("log", wording.source_of(report)), *wording.overview(report, is_whole=is_short)])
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
    if style.diff:
        yield from _diffs(report)
    if len(report.agents) > 1:
        rows = [
            (str(agent.depth), agent.name, agent.status, wording.tool_counts(agent), agent.last_words or "")
            for agent in report.agents
        ]
        yield from _folded(
            counted(len(rows), "agent"), _table(("Depth", "Agent", "Status", "Calls", "Last words"), rows)
        )


def _diffs(report: Report) -> Iterator[str]:
    """Each hunk once, folded, with the claims that rest on it. They stop before a comment would be too long."""
    claims_by_patch: dict[Patch, list[str]] = {}
    for claim, exhibit in zip(report.claims, report.review.exhibits if report.review else (), strict=False):
        for patch in exhibit.patches:
            claims_by_patch.setdefault(patch, []).append(f"- **{claim.status}:** {escape(claim.text)}")
    room, left_out = _MOST_DIFF_CHARS, 0
    for patch, claims in claims_by_patch.items():
        body = [*claims, "", *_fenced("\n".join(hunks.unified(patch))), escape(hunks.remark(patch)), ""]
        # Markdown is not read inside a summary, so only HTML must be escaped there.
        name = _LINKED.sub("\\1\u200b", line(patch.path)).translate(str.maketrans(_ENTITIES))
        text = "\n".join(_folded(f"diff of <code>{name}</code>{hunks.origin(patch)}", body))
        if len(text) > room:
            left_out += 1
        else:
            room -= len(text)
            yield text
    if left_out:
        yield f"{counted(left_out, 'more diff')} did not fit in a comment; the HTML report has them all\n"


def _fenced(diff: str) -> list[str]:
    """The fence is longer than any run of backticks in the diff, so that nothing in it can end the block."""
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(diff))])
    return [f"{fence}diff", diff, fence, ""] if diff else []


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
