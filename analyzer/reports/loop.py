"""A file of many runs: a line for each, and a total."""

from collections import Counter
from collections.abc import Iterable, Iterator

from analyzer.masking.excerpts import counted, excerpt
from analyzer.reports import figures, wording
from analyzer.reports.model import Report, Verdict
from analyzer.reports.safe import line
from analyzer.reports.style import Style

_ROW = "  {:>3}  {:>6}  {}  {:>5}  {:>5}  {:>8}  {:>7}  {}"
_VERDICT_WIDTH = max(map(len, Verdict))


def by_log(reports: Iterable[Report]) -> Iterator[list[Report]]:
    runs: list[Report] = []
    for report in reports:
        # The same log may be named twice.
        if runs and (report.source != runs[-1].source or report.agents[0] == runs[0].agents[0]):
            yield runs
            runs = []
        runs.append(report)
    if runs:
        yield runs


def table(runs: list[Report], style: Style) -> Iterator[str]:
    counts = Counter(run.verdict for run in runs)
    verdicts = ", ".join(f"{counts[one]} {style.paint(one, one)}" for one in Verdict if counts[one])
    yield f"{line(wording.source_of(runs[0]))}: {counted(len(runs), 'run')}: {verdicts}"
    header = _ROW.format("run", "line", "verdict".ljust(_VERDICT_WIDTH), "files", "turns", "cost", "time", "answer")
    yield style.paint(header, "label")
    for number, run in enumerate(runs, 1):
        verdict = style.paint(run.verdict.ljust(_VERDICT_WIDTH), run.verdict)
        answer = line(excerpt(run.final_answer or "", 40))
        yield _ROW.format(number, run.agents[0].line, verdict, *_sums([run]), answer).rstrip()
    yield _ROW.format("all", "", " " * _VERDICT_WIDTH, *_sums(runs), "").rstrip()


def _sums(runs: list[Report]) -> tuple[int, str, str, str]:
    turns = [run.num_turns for run in runs if run.num_turns is not None]
    times = [time for time in map(figures.time_of, runs) if time is not None]
    return (
        len({name for run in runs for name in run.files_changed}),
        str(sum(turns)) if turns else "?",
        figures.cost_of(*runs),
        figures.duration(sum(times) if times else None),
    )
