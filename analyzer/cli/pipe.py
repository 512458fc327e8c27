"""A live run's output. Whatever goes wrong in the audit, it is kept and read to its end."""

import os
import select
from collections.abc import Callable, Iterator
from io import FileIO
from types import TracebackType

from analyzer.errors import AuditError
from analyzer.stream.lines import CHUNK_BYTES

_QUIET_SECONDS = 0.5


class Pipe:
    def __init__(self, descriptor: int, save: str | None = None, is_over: Callable[[], bool] | None = None) -> None:
        """`is_over` says that the writer has gone, though a server that it left behind may hold the pipe open."""
        self._is_over = is_over if os.name == "posix" else None
        self._descriptor = descriptor
        self._path = save
        self._copy: FileIO | None = None
        self._save_error: OSError | None = None
        self._has_ended = False

    def __enter__(self) -> "Pipe":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if kind is not KeyboardInterrupt:
                for _ in self.chunks():  # Otherwise the agent upstream dies of a broken pipe.
                    pass
        finally:
            if self._copy:
                self._copy.close()

    def chunks(self) -> Iterator[bytes]:
        self._save(b"")
        while not self._has_ended:
            chunk = os.read(self._descriptor, CHUNK_BYTES) if self._wait() else b""
            self._has_ended = not chunk
            self._save(chunk)
            yield chunk

    def _wait(self) -> bool:
        while self._is_over:
            was_over = self._is_over()
            if select.select([self._descriptor], [], [], _QUIET_SECONDS)[0]:
                break
            if was_over:
                return False
        return True

    def check_saved(self) -> None:
        if self._save_error:
            message = f"the log could not be saved to {self._path}: {self._save_error.strerror}"
            raise AuditError(message, "give --save a path that can be written")

    def _save(self, chunk: bytes) -> None:
        if self._path is None or self._save_error:
            return
        try:
            if self._copy is None:
                os.makedirs(os.path.dirname(self._path) or os.curdir, exist_ok=True)
                self._copy = FileIO(self._path, "w")
            while chunk:
                chunk = chunk[self._copy.write(chunk) :]
        except OSError as error:
            self._save_error = error


def is_same_file(descriptor: int, path: str) -> bool:
    return os.path.isfile(path) and os.path.samestat(os.fstat(descriptor), os.stat(path))
