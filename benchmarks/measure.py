"""Prints each figure of speed and memory beside its target, and exits 1 if one is missed.

It needs a POSIX system, jq, git and 2 GB of temporary space.
"""

import argparse
import compileall
import gzip
import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import other_agents
import shapes as made_up
import workloads
from timing import Cost, Figure, Job, in_cpu_time, least_cpu_time, ratio, side_by_side

import analyzer
from analyzer.logs.fields import text_of

RECORDED = Path(__file__).parent.parent / "fixtures/recorded"
FOUNDING = RECORDED / "nested-plan-becomes-done@2.1.304.jsonl"
AUDIT = str(Path(sys.executable).with_name("stream-audit"))
_COUNTS = (2, 500, 5000)  # The first stands for start-up.
BARE_LOOP = (
    "import sys, orjson\nfor path in sys.argv[1:]:\n    for line in open(path, 'rb'):\n        orjson.loads(line)"
)


class Setup(NamedTuple):
    logs: Path
    sessions: Path | None
    release: str | None
    scratch: Path


def is_plain(path: Path) -> bool:
    try:
        rows = [json.loads(line.decode()) for line in path.read_bytes().splitlines()]
    except ValueError:
        return False
    return bool(rows) and all(isinstance(row, dict) and "type" in row for row in rows)


def logs(setup: Setup) -> Iterator[Figure]:
    plain = [path for path in sorted(setup.logs.rglob("*")) if path.is_file() and is_plain(path)]

    def check(program: str, *flags: str) -> Job:
        return Job([program, "check", "--format", "json", *flags, *plain], (0, 1), prints='"verdict"')

    programs = [AUDIT, *filter(None, [setup.release])]
    bare, one_core, *released = in_cpu_time(
        9, Job([sys.executable, "-c", BARE_LOOP, *plain]), *(check(program, "--jobs", "1") for program in programs)
    )
    size = sum(path.stat().st_size for path in plain) / 1e6
    yield ratio(f"check on {len(plain)} logs ({size:.0f} MB), one core / bare orjson loop", one_core, bare, "<= 4")
    for old in released:
        yield ratio("the other release / one core", old, one_core, ">= 1.3")
    jq, all_cores, *released = side_by_side(
        5, Job(["jq", "-c", 'select(.type == "result")', *plain]), *map(check, programs)
    )
    for old in released:
        yield ratio("the other release / all cores", old, all_cores, ">= 1")
    yield ratio("all cores / jq", all_cores, jq, "<= 1")


def shapes(setup: Setup) -> Iterator[Figure]:
    """One large log is timed against its ten parts.

    A single small log would be lost in the noise of start-up, and ten copies of one would find their paths cached.
    """
    command = [AUDIT, "check", "--jobs", "1", "--explain", "--format", "junit"]
    for shape in made_up.SHAPES:
        jobs = []
        for count, copies in zip(_COUNTS, (1, 10, 1), strict=True):
            logs = [setup.scratch / f"{count}-{copy}" for copy in range(copies)]
            for copy, log in enumerate(logs):
                log.write_text(made_up.log_of(shape, range(copy * count, (copy + 1) * count)))
            jobs.append(Job([*command, *logs], (0, 1), prints="<testsuite"))
        yield _growth(shape.__name__, jobs, small_logs=10)
    jobs = []
    for count in _COUNTS:
        for number in range(count):
            (setup.scratch / f"tree{count}/p{number}/__pycache__").mkdir(parents=True)
        script = f'for folder in p*; do echo >> "$folder/a.py"; done; cat "{FOUNDING.resolve()}"'
        jobs.append(Job([AUDIT, "run", "--", "sh", "-c", script], (0, 1), cwd=setup.scratch / f"tree{count}"))
    yield _growth("changed_files_and_cache_folders", jobs, small_logs=1, rounds=15)


def _growth(name: str, jobs: list[Job], *, small_logs: int, rounds: int = 3) -> Figure:
    start, small, large = (cost.seconds for cost in least_cpu_time(rounds, *jobs))
    tenth, whole = Cost((small - start) / small_logs, 0), Cost(large - start, 0)
    return ratio(f"{name.replace('_', ' ')}: {_COUNTS[2]} / {_COUNTS[1]}, start-up aside", whole, tenth, "<= 12")


def startup(setup: Setup) -> Iterator[Figure]:
    """It runs in an empty folder, so that no project's settings are read."""
    check = Job([AUDIT, "check", FOUNDING.resolve()], (1,), cwd=setup.scratch, prints="unbacked")
    ours, imports = in_cpu_time(25, check, Job([sys.executable, "-c", "import orjson, typer"]))
    yield ratio("check on the founding case / importing orjson and typer", ours, imports, "<= 2.5")


def long(setup: Setup) -> Iterator[Figure]:
    workloads.write_run(setup.scratch / "whole", 45_000, 10**9, workloads.TRUE_CLAIM)
    workloads.write_run(setup.scratch / "tenth", 4_500, 10**8, workloads.TRUE_CLAIM)
    whole, tenth = in_cpu_time(
        3, *(Job([AUDIT, "check", setup.scratch / name], prints="is backed") for name in ("whole", "tenth"))
    )
    yield Figure(
        "one run of 1 GB and 45,000 calls: peak MB",
        whole.megabytes,
        "<= 150",
        f"a tenth takes {tenth.megabytes:.0f} MB",
    )
    yield ratio("the same / a tenth of it", whole, tenth, "<= 12")


def formats(setup: Setup) -> Iterator[Figure]:
    """The run's edits are large here, so that the diffs reach their cap. One audit writes every format."""
    workloads.write_run(setup.scratch / "whole", 45_000, 10**9, workloads.TRUE_CLAIM, with_large_edits=True)
    names = ("json", "markdown", "github", "junit", "html")
    reports = [f"--report={name}={setup.scratch / name}" for name in names]
    [every] = side_by_side(1, Job([AUDIT, "check", "--diff", *reports, setup.scratch / "whole"], prints="is backed"))
    size = (setup.scratch / "html").stat().st_size / 1e6
    yield Figure("1 GB, in every format with --diff: peak MB", every.megabytes, "<= 150", f"the page has {size:.0f} MB")


def agents(setup: Setup) -> Iterator[Figure]:
    for writer in other_agents.WRITERS:
        other_agents.write_run(writer, setup.scratch / "whole", 45_000, 10**9)
        other_agents.write_run(writer, setup.scratch / "tenth", 4_500, 10**8)
        whole, tenth = in_cpu_time(
            1, *(Job([AUDIT, "check", setup.scratch / name], prints="is backed") for name in ("whole", "tenth"))
        )
        name, detail = writer.__name__.replace("_", " "), f"a tenth takes {tenth.megabytes:.0f} MB"
        yield Figure(f"{name}, 45,000 calls in up to 1 GB: peak MB", whole.megabytes, "<= 150", detail)
        yield ratio("the same / a tenth of it", whole, tenth, "<= 12")


def batch(setup: Setup) -> Iterator[Figure]:
    samples = sorted(RECORDED.glob("*.jsonl"))
    workloads.copy_logs(samples, setup.scratch / "whole", 20_000)
    workloads.copy_logs(samples, setup.scratch / "tenth", 2_000)
    cases = (("whole", "1"), ("whole", "2"), ("tenth", "1"))
    one, two, tenth = side_by_side(
        3,
        *(
            Job([AUDIT, "batch", setup.scratch / name, "--jobs", jobs, "--no-cache"], (1,), prints="000 runs")
            for name, jobs in cases
        ),
    )
    yield ratio("batch over 20,000 logs / over 2,000", one, tenth, "<= 11")
    yield ratio("one job / two jobs", one, two, ">= 1.6")


def cache(setup: Setup) -> Iterator[Figure]:
    """In CPU time and with one job, so that neither other work nor the number of cores blurs a tenth."""
    samples = [path for path in sorted(setup.logs.rglob("*")) if path.is_file() and is_plain(path)]
    workloads.copy_logs(samples, setup.scratch / "logs", 2_000)
    size = sum(path.stat().st_size for path in (setup.scratch / "logs").rglob("*.jsonl")) / 1e6

    def job(name: str, before: str = ":", flag: str = "") -> Job:
        script = f'{before}; HOME="$PWD/home" XDG_CACHE_HOME= exec "$0" batch logs --jobs 1 --out {name}.jsonl {flag}'
        return Job(["sh", "-c", script, AUDIT], (0, 1), cwd=setup.scratch, prints="attention")

    jobs = job("first", "rm -rf home"), job("second"), job("uncached", flag="--no-cache")
    first, second, uncached = in_cpu_time(3, *jobs)
    rows = {(setup.scratch / f"{name}.jsonl").read_bytes() for name in ("first", "second", "uncached")}
    yield ratio(f"a second batch over 2,000 logs ({size:.0f} MB) / the first, CPU time", second, first, "<= 0.2")
    yield ratio("the first / one with --no-cache, CPU time", first, uncached, "<= 1.1")
    yield Figure("different sets of rows among the three", len(rows), "<= 1", "")


def hook(setup: Setup) -> Iterator[Figure]:
    session = setup.scratch / "session.jsonl"
    workloads.write_run(session, 2_250, 5 * 10**7, workloads.FALSE_CLAIM, saved=True)
    event = {
        "hook_event_name": "Stop",
        "transcript_path": str(session),
        "last_assistant_message": workloads.FALSE_CLAIM,
    }
    ours, check, bare = in_cpu_time(
        9,
        Job([AUDIT, "hook"], stdin=json.dumps(event), prints='"block"'),
        Job([AUDIT, "check", FOUNDING], (1,)),
        Job([sys.executable, "-c", BARE_LOOP, session]),
    )
    budget = Cost(2 * check.seconds + bare.seconds, 0)
    yield ratio("hook blocking on a 50 MB session / (2 founding checks + bare decoding)", ours, budget, "<= 1")


def _closing_answer(session: Path) -> str | None:
    """None if the session ends in the middle of a turn, where no hook runs."""
    for line in reversed(_unpacked(session).splitlines()):
        if (row := json.loads(line)).get("type") in ("user", "assistant"):
            return text_of(row["message"]["content"]) if row["type"] == "assistant" else None
    return None


def _unpacked(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def sessions(setup: Setup) -> Iterator[Figure]:
    if not (setup.sessions and setup.release):
        return
    by_size = sorted(setup.sessions.rglob("*.jsonl*"), key=lambda path: -path.stat().st_size)
    answers = ((path, _closing_answer(path)) for path in by_size)
    longest = list(islice(filter(itemgetter(1), answers), 10))
    jobs = []
    for number, (path, answer) in enumerate(longest):
        copy = setup.scratch / f"{number}.jsonl"
        copy.write_bytes(_unpacked(path))
        event = {"transcript_path": str(copy), "last_assistant_message": answer}
        jobs += [Job([program, "hook"], stdin=json.dumps(event)) for program in (AUDIT, setup.release)]
    costs = in_cpu_time(9, *jobs)
    ours, old = (Cost(sum(cost.seconds for cost in costs[start::2]), 0) for start in (0, 1))
    yield ratio(f"hook at the end of the {len(longest)} longest sessions / the other release", ours, old, "<= 1")


def disk(setup: Setup) -> Iterator[Figure]:
    workloads.make_repository(setup.scratch, 50_000)
    command: list[str | Path] = ["cat", RECORDED / "question-answered@2.1.358.jsonl"]
    ours, alone = side_by_side(
        5, Job([AUDIT, "run", "--", *command], cwd=setup.scratch, prints="on disk"), Job(command)
    )
    yield Figure("run in a repository of 50,000 files: seconds added", ours.seconds - alone.seconds, "<= 2", "")


def refusal(setup: Setup) -> Iterator[Figure]:
    workloads.write_one_line(setup.scratch / "line", 600)
    (setup.scratch / "values").write_bytes(b'{"type":"user","message":[' + b"[]," * 20_000_000 + b"[]]}\n")
    (setup.scratch / "nesting").write_bytes(b'{"type":"user","message":' + b"[" * 20_000_000 + b"\n")
    for name in ("line", "values", "nesting"):
        [ours] = side_by_side(3, Job([AUDIT, "check", setup.scratch / name], (2,), prints="limit", most_bytes=10**9))
        detail = f"{ours.megabytes:.0f} MB"
        yield Figure(f"refusing for its {name}, under a cap of 1 GB: seconds", ours.seconds, "<= 10", detail)


BENCHMARKS: dict[str, Callable[[Setup], Iterator[Figure]]] = {
    benchmark.__name__: benchmark
    for benchmark in (logs, startup, shapes, long, formats, agents, batch, cache, hook, sessions, disk, refusal)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, help="a folder of real logs")
    parser.add_argument("--sessions", type=Path, help="a folder of saved sessions")
    parser.add_argument("--release", help="the stream-audit command of a release to compare with")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS)
    flags, missed = parser.parse_args(), False
    compileall.compile_dir(Path(analyzer.__file__).parent, quiet=1)  # As an install does.
    for name in flags.only or BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            for figure in BENCHMARKS[name](Setup(flags.logs, flags.sessions, flags.release, Path(scratch))):
                missed = missed or not figure.holds()
                mark = "ok  " if figure.holds() else "MISS"
                print(
                    f"{mark} {figure.value:7.2f} {figure.target:7} {figure.name}; {figure.detail}".rstrip("; "),
                    flush=True,
                )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
