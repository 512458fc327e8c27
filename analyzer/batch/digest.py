"""What a batch prints: the overview for a terminal, a Markdown digest to post, or JSON lines."""

from collections.abc import Iterable, Iterator

from tabulate import tabulate

from analyzer.batch.lists import common_folder
from analyzer.batch.selection import is_named
from analyzer.batch.summary import Summary, Table
from analyzer.batch.triage import Entry, Group
from analyzer.masking.excerpts import counted, excerpt
from analyzer.reports import figures, json_lines
from analyzer.reports.markdown import escape
from analyzer.reports.safe import line

RUNS_A_GROUP = 5
MOST_STALLS = 5
_MOST_DIGEST_CHARS = 3500  # With the notes, this stays within the 4,000 of a chat message.
# Each size to try is a number of runs in each group, and a number of groups.
_DIGEST_SIZES = ((20, 10), (5, 10), (3, 10), (2, 10), (1, 10), (1, 5), (1, 3), (1, 1))


def as_text(summary: Summary, notes: list[str]) -> str:
    parts = [summary.headline]
    for section in summary.sections:
        most = None if summary.only else RUNS_A_GROUP
        parts.append(_indented(section.title, (row for group in section.groups for row in _rows(group, most))))
    if summary.stalls:
        parts.append(_indented("Loops that make no progress", _stall_rows(summary)))
    for table in (*summary.asked_for, *summary.tables):
        body = tabulate([[line(cell) for cell in row] for row in table.rows], table.header, disable_numparse=True)
        parts.append(_indented(table.title, [*body.split("\n"), *table.note.splitlines()]))
    return "\n\n".join([*parts, *map(line, notes)]) + "\n"


def _indented(title: str, rows: Iterable[str]) -> str:
    return "\n  ".join([title, *map(line, rows)])


def _rows(group: Group, most: int | None) -> Iterator[str]:
    shown = group.entries[:most]
    yield f"{group.title} [{group.reason}]{_total(group)}"
    costs = [figures.cost_of(entry.report) for entry in shown]
    width = max(map(len, costs))
    for entry, cost in zip(shown, costs, strict=True):
        change = f"{entry.change:5}  " if entry.change else ""
        yield f"  {change}{cost:>{width}}  {entry.place}  {excerpt(entry.detail, 110)}".rstrip()
    if more := len(group.entries) - len(shown):
        yield f"  and {more} more; --only {'new' if shown[0].change else group.reason} lists them all"
    if group.cure:
        yield f"  cure: {group.cure}"


def _total(group: Group) -> str:
    return f", {group.cost} in all" if len(group.entries) > 1 and group.cost != figures.UNKNOWN else ""


def _stall_rows(summary: Summary) -> Iterator[str]:
    for stall in summary.stalls[:MOST_STALLS]:
        last = stall.rounds[-1]
        yield stall.sentence + (f", {stall.cost} in all" if stall.cost != figures.UNKNOWN else "")
        yield f'  the last is {last.source}:{last.agents[0].line}  "{stall.last_answer}"'
    if (more := len(summary.stalls) - MOST_STALLS) > 0:
        yield f"and {counted(more, 'more loop')}"


def as_json_lines(summary: Summary) -> Iterator[str]:
    """The rows of `--out`, with those of the new and worse runs first."""
    listed = (one for one in summary.compared if is_named(one.report, one.change, summary.only))
    return json_lines.render(one.report for one in sorted(listed, key=lambda one: not one.change))


def as_markdown(summary: Summary, notes: list[str]) -> str:
    """Return the fullest digest that fits. It has a table only on request, because many chats cannot draw one."""
    for runs, groups in _DIGEST_SIZES:
        text = "\n".join(_digest(summary, runs, groups)).rstrip() + "\n"
        if len(text) <= _MOST_DIGEST_CHARS:
            break
    return text + "".join(f"\n{escape(excerpt(note))}\n" for note in notes)


def _digest(summary: Summary, most_runs: int, most_groups: int) -> Iterator[str]:
    folder = common_folder(summary.compared)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in summary.bars["all runs"].items() if count)
    yield f"### stream-audit: {escape(summary.headline)}\n"
    yield f"Verdicts: {verdicts}." + (f" The logs are in {escape(_tail(folder))}" if folder else "") + "\n"
    for section in summary.sections:
        yield f"**{escape(section.title)}**\n"
        for group in section.groups[:most_groups]:
            more = len(group.entries) - most_runs
            yield f"- **{escape(group.title)}**{escape(_total(group))}"
            yield from (f"  - {_digest_line(entry, folder)}" for entry in group.entries[:most_runs])
            yield from [f"  - and {more} more"] if more > 0 else []
        if rest := sum(len(group.entries) for group in section.groups[most_groups:]):
            yield f"- and {counted(rest, 'more run')} for other reasons"
        yield ""
    if summary.stalls:
        yield "**Loops that make no progress**\n"
        for stall in summary.stalls[:most_runs]:
            last = _tail(stall.rounds[-1].source.removeprefix(folder))
            yield "- " + escape(f"{stall.sentence} ({stall.cost}); the last is {last}")
        yield from [f"- and {more} more"] if (more := len(summary.stalls) - most_runs) > 0 else []
        yield ""
    for table in summary.asked_for:
        yield from _digest_table(table, most_groups)


def _digest_line(entry: Entry, folder: str) -> str:
    change = f"{entry.change}: " if entry.change else ""
    text = f"{change}{_tail(entry.place.removeprefix(folder))} ({figures.cost_of(entry.report)})"
    return escape(f"{text}: {excerpt(entry.detail, 100)}" if entry.detail else text)


def _digest_table(table: Table, most: int) -> Iterator[str]:
    yield f"**{table.title}**\n"
    for row in (table.header, ("---",) * len(table.header), *table.rows[:most]):
        yield f"| {' | '.join(escape(_tail(cell)) for cell in row)} |"
    yield f"\nand {len(table.rows) - most} more\n" if len(table.rows) > most else ""


def _tail(path: str, most: int = 100) -> str:
    return path if len(path) <= most else "…" + path[-most:]
