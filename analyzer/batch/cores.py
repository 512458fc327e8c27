"""How many processes are worth starting."""

import os

from analyzer.logs.location import is_url

_BYTES_A_WORKER = 2_000_000  # Fewer bytes than this are audited in less time than a worker takes to start.


def jobs_for(paths: list[str]) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    size = 0
    for path in paths:
        size += os.path.getsize(path) if os.path.isfile(path) else _BYTES_A_WORKER * is_url(path)
        if size >= cores * _BYTES_A_WORKER:
            break
    return max(1, min(cores, len(paths), size // _BYTES_A_WORKER))
