"""Reads a live run's output. Whatever goes wrong in the audit, the output is kept and read to its end."""

import os
import select
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from analyzer.logs.lines import CHUNK_BYTES

if TYPE_CHECKING:
    from analyzer.cli.keeper import Keeper

_QUIET_SECONDS = 0.5
_LAST_SECONDS = 1.0
_LAST_READS = 8  # Enough to empty the largest pipe.


def chunks_from(descriptor: int, is_over: Callable[[], bool] | None = None) -> Iterator[bytes]:
    """Yield what arrives on a pipe.

    `is_over` says whether the writer has exited. That is needed because a server that it left behind may hold the pipe
    open and go on writing.
    """
    ended_at, reads_since = None, 0
    while True:
        if is_over and os.name == "posix":
            ended_at = ended_at or (time.monotonic() if is_over() else None)
            if ended_at and reads_since >= _LAST_READS and time.monotonic() > ended_at + _LAST_SECONDS:
                return
            if not select.select([descriptor], [], [], _QUIET_SECONDS)[0]:
                if ended_at:
                    return
                continue
            reads_since += ended_at is not None
        if not (chunk := os.read(descriptor, CHUNK_BYTES)):
            return
        yield chunk


@contextmanager
def kept(chunks: Iterator[bytes], keeper: "Keeper | None") -> Iterator[Iterator[bytes]]:
    def passing() -> Iterator[bytes]:
        for chunk in chunks:
            if keeper:
                keeper.add(chunk)
            yield chunk

    is_interrupted = False
    try:
        yield passing()
    except BaseException as error:
        is_interrupted = not isinstance(error, Exception)
        raise
    finally:
        for _ in () if is_interrupted else passing():  # Otherwise the agent upstream dies of a broken pipe.
            pass
