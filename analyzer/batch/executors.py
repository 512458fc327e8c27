"""Audits the files in this process, in a process pool or on a Dask cluster. The order is the same in each."""

import itertools
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress

from analyzer.batch.cores import jobs_for
from analyzer.batch.work import Audited, Skip
from analyzer.common.errors import AuditError, missing_extra
from analyzer.common.paths import printable

_LARGEST_SHARE = 100  # The most files in one task. One task for each file would cost more in messages than in work.
_SHARES_AT_LEAST = 32
_CONNECT_SECONDS = 10

Worker = Callable[[list[str]], list[Audited]]


def audit_all(paths: list[str], work: Worker, jobs: int | None, scheduler: str | None = None) -> Iterator[Audited]:
    jobs = jobs or jobs_for(paths)
    size = max(1, min(_LARGEST_SHARE, len(paths) // max(_SHARES_AT_LEAST, 4 * jobs)))
    shares = [paths[start : start + size] for start in range(0, len(paths), size)]
    if scheduler:
        with _cluster(scheduler) as executor:
            yield from itertools.chain.from_iterable(executor.map(work, shares))
    elif jobs == 1 or len(shares) < 2:
        yield from itertools.chain.from_iterable(map(work, shares))
    else:
        yield from _in_a_pool(work, deque(shares), jobs)


def _in_a_pool(work: Worker, shares: deque[list[str]], jobs: int) -> Iterator[Audited]:
    """Audit the shares in a process pool.

    If a worker dies, the whole pool breaks. The next share is then tried file by file, and the rest start again in a
    new pool.
    """
    while shares:
        with suppress(BrokenExecutor), _pool(min(jobs, len(shares))) as pool:
            for audited in pool.map(work, list(shares)):
                shares.popleft()
                yield from audited
        for path in shares.popleft() if shares else ():
            try:
                with _pool(1) as pool:
                    yield from pool.submit(work, [path]).result()
            except BrokenExecutor:
                yield Audited(printable(path), skip=Skip.UNREADABLE, reason="its worker was killed, perhaps for memory")


def _leave_signals_to_the_parent() -> None:
    """Ctrl-C reaches the whole group, and only the parent should answer it. A worker has nothing to clean up."""
    for number in signal.valid_signals():
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_IGN if number == signal.SIGINT else signal.SIG_DFL)


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(jobs, initializer=_leave_signals_to_the_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("dask", "--scheduler") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise AuditError(
            f"no Dask cluster answers at {address}: {error}", "check the address, and start a worker"
        ) from error
    with client:
        yield client.get_executor(pure=False)
