"""Times whole processes side by side."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    command: list[str | Path]
    exit_codes: tuple[int, ...] = (0,)
    stdin: str = ""
    cwd: Path | None = None
    prints: str = ""  # Proof that it did the work.
    most_bytes: int | None = None  # A cap on its address space.


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float = 0


class Figure(NamedTuple):
    name: str
    value: float
    target: str  # Such as "<= 4".
    detail: str

    def holds(self) -> bool:
        sign, limit = self.target.split()
        return self.value >= float(limit) if sign == ">=" else self.value <= float(limit)


def run_once(job: Job) -> Cost:
    def cap() -> None:
        if job.most_bytes:
            resource.setrlimit(resource.RLIMIT_AS, (job.most_bytes, job.most_bytes))

    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output:
        stdin.write(job.stdin.encode())
        stdin.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(job.command, stdin=stdin, stdout=output, stderr=output, cwd=job.cwd, preexec_fn=cap)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read(100_000).decode(errors="replace")
    if process.returncode not in job.exit_codes or job.prints not in text:
        sys.exit(f"{job.command[:3]} exited with {process.returncode}:\n{text[:2000]}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), usage.ru_utime + usage.ru_stime)


def side_by_side(rounds: int, *jobs: Job) -> list[Cost]:
    """The jobs take turns, so that a busy moment slows them all. Each gets its median time and its highest memory."""
    costs = [[run_once(job) for job in jobs] for _ in range(rounds)]
    return [
        Cost(
            statistics.median(cost.seconds for cost in own),
            max(cost.megabytes for cost in own),
            statistics.median(cost.cpu_seconds for cost in own),
        )
        for own in zip(*costs, strict=True)
    ]


def in_cpu_time(rounds: int, *jobs: Job) -> list[Cost]:
    """For jobs that use one core. Other work on the machine blurs CPU time less than it blurs the clock."""
    return [cost._replace(seconds=cost.cpu_seconds) for cost in side_by_side(rounds, *jobs)]


def least_cpu_time(rounds: int, *jobs: Job) -> list[Cost]:
    """For times that are subtracted from each other. Other work only ever adds time, so the least is the truest."""
    seconds = [[run_once(job).cpu_seconds for job in jobs] for _ in range(rounds)]
    return [Cost(min(own), 0) for own in zip(*seconds, strict=True)]


def ratio(name: str, ours: Cost, other: Cost, target: str) -> Figure:
    return Figure(name, ours.seconds / other.seconds, target, f"{ours.seconds:.3f} s against {other.seconds:.3f} s")
