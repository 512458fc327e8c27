"""Times whole processes side by side, and prints each figure as a ratio beside its target.

    python benchmarks/measure.py LOG_FOLDER [logs startup long batch hook disk refusal]

It needs a POSIX system, jq, git and 2 GB of temporary space. Exits 1 if a target is missed.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import workloads

RECORDED = Path(__file__).parent.parent / "fixtures/recorded"
FOUNDING = RECORDED / "nested-plan-becomes-done@2.1.304.jsonl"
AUDIT = str(Path(sys.executable).with_name("stream-audit"))
BARE_LOOP = (
    "import sys, orjson\nfor path in sys.argv[1:]:\n    for line in open(path, 'rb'):\n        orjson.loads(line)"
)


class Job(NamedTuple):
    command: list[str | Path]
    exit_codes: tuple[int, ...] = (0,)
    stdin: str = ""
    cwd: Path | None = None
    prints: str = ""  # Proof that it did the work.


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Figure(NamedTuple):
    name: str
    value: float
    target: str  # Such as "<= 4".
    detail: str

    def holds(self) -> bool:
        sign, limit = self.target.split()
        return self.value >= float(limit) if sign == ">=" else self.value <= float(limit)


def run_once(job: Job) -> Cost:
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output:
        stdin.write(job.stdin.encode())
        stdin.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(job.command, stdin=stdin, stdout=output, stderr=output, cwd=job.cwd)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read(100_000).decode(errors="replace")
    if process.returncode not in job.exit_codes or job.prints not in text:
        sys.exit(f"{job.command[:3]} exited with {process.returncode}:\n{text[:2000]}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def side_by_side(rounds: int, *jobs: Job) -> list[Cost]:
    """The jobs take turns, so that a busy moment slows them all. Each gets its median time and its highest memory."""
    costs = [[run_once(job) for job in jobs] for _ in range(rounds)]
    return [
        Cost(statistics.median(cost.seconds for cost in own), max(cost.megabytes for cost in own))
        for own in zip(*costs, strict=True)
    ]


def ratio(name: str, ours: Cost, other: Cost, target: str) -> Figure:
    return Figure(name, ours.seconds / other.seconds, target, f"{ours.seconds:.3f} s against {other.seconds:.3f} s")


def is_plain(path: Path) -> bool:
    try:
        rows = [json.loads(line.decode()) for line in path.read_bytes().splitlines()]
    except ValueError:
        return False
    return bool(rows) and all(isinstance(row, dict) and "type" in row for row in rows)


def logs(folder: Path, scratch: Path) -> Iterator[Figure]:
    plain = [path for path in sorted(folder.rglob("*")) if path.is_file() and is_plain(path)]
    ours, bare, jq = side_by_side(
        9,
        Job([AUDIT, "check", "--format", "json", *plain], (0, 1), prints='"verdict"'),
        Job([sys.executable, "-c", BARE_LOOP, *plain]),
        Job(["jq", 'select(.type == "result")', *plain]),
    )
    size = sum(path.stat().st_size for path in plain) / 1e6
    yield ratio(f"check on {len(plain)} logs ({size:.0f} MB) / bare orjson loop", ours, bare, "<= 4")
    yield ratio("the same / jq", ours, jq, "<= 1")


def startup(folder: Path, scratch: Path) -> Iterator[Figure]:
    ours, imports = side_by_side(
        25, Job([AUDIT, "check", FOUNDING], (1,)), Job([sys.executable, "-c", "import orjson, typer"])
    )
    yield ratio("check on the founding case / importing orjson and typer", ours, imports, "<= 2.5")


def long(folder: Path, scratch: Path) -> Iterator[Figure]:
    workloads.write_run(scratch / "whole", 45_000, 10**9, workloads.TRUE_CLAIM)
    workloads.write_run(scratch / "tenth", 4_500, 10**8, workloads.TRUE_CLAIM)
    whole, tenth = side_by_side(
        3, *(Job([AUDIT, "check", scratch / name], prints="is backed") for name in ("whole", "tenth"))
    )
    yield Figure(
        "one run of 1 GB and 45,000 calls: peak MB",
        whole.megabytes,
        "<= 150",
        f"a tenth takes {tenth.megabytes:.0f} MB",
    )
    yield ratio("the same / a tenth of it", whole, tenth, "<= 12")


def batch(folder: Path, scratch: Path) -> Iterator[Figure]:
    samples = sorted(RECORDED.glob("*.jsonl"))
    workloads.copy_logs(samples, scratch / "whole", 20_000)
    workloads.copy_logs(samples, scratch / "tenth", 2_000)
    cases = (("whole", "1"), ("whole", "2"), ("tenth", "1"))
    one, two, tenth = side_by_side(
        3, *(Job([AUDIT, "batch", scratch / name, "--jobs", jobs], (1,), prints="000 runs") for name, jobs in cases)
    )
    yield ratio("batch over 20,000 logs / over 2,000", one, tenth, "<= 11")
    yield ratio("one job / two jobs", one, two, ">= 1.6")


def hook(folder: Path, scratch: Path) -> Iterator[Figure]:
    session = scratch / "session.jsonl"
    workloads.write_run(session, 2_250, 5 * 10**7, workloads.FALSE_CLAIM, saved=True)
    event = {
        "hook_event_name": "Stop",
        "transcript_path": str(session),
        "last_assistant_message": workloads.FALSE_CLAIM,
    }
    ours, check, bare = side_by_side(
        9,
        Job([AUDIT, "hook"], stdin=json.dumps(event), prints='"block"'),
        Job([AUDIT, "check", FOUNDING], (1,)),
        Job([sys.executable, "-c", BARE_LOOP, session]),
    )
    budget = Cost(2 * check.seconds + bare.seconds, 0)
    yield ratio("hook blocking on a 50 MB session / (2 founding checks + bare decoding)", ours, budget, "<= 1")


def disk(folder: Path, scratch: Path) -> Iterator[Figure]:
    workloads.make_repository(scratch, 50_000)
    command: list[str | Path] = ["cat", RECORDED / "question-answered@2.1.358.jsonl"]
    ours, alone = side_by_side(5, Job([AUDIT, "run", "--", *command], cwd=scratch, prints="on disk"), Job(command))
    yield Figure("run in a repository of 50,000 files: seconds added", ours.seconds - alone.seconds, "<= 2", "")


def refusal(folder: Path, scratch: Path) -> Iterator[Figure]:
    workloads.write_one_line(scratch / "line", 600)
    [ours] = side_by_side(3, Job([AUDIT, "check", scratch / "line"], (2,), prints="limit"))
    yield Figure("refusing a 600 MB line: seconds", ours.seconds, "<= 10", "")
    yield Figure("the same: peak MB", ours.megabytes, "<= 550", "")


BENCHMARKS: dict[str, Callable[[Path, Path], Iterator[Figure]]] = {
    benchmark.__name__: benchmark for benchmark in (logs, startup, long, batch, hook, disk, refusal)
}


def main() -> int:
    if len(sys.argv) < 2 or not BENCHMARKS.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    missed = False
    for name in sys.argv[2:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            for figure in BENCHMARKS[name](Path(sys.argv[1]), Path(scratch)):
                missed = missed or not figure.holds()
                mark = "ok  " if figure.holds() else "MISS"
                print(
                    f"{mark} {figure.value:7.2f} {figure.target:7} {figure.name}; {figure.detail}".rstrip("; "),
                    flush=True,
                )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
