"""A live run's output. Whatever goes wrong in the audit, it is kept and read to its end."""

import os
from collections.abc import Iterator
from io import FileIO
from types import TracebackType

from analyzer.errors import AuditError
from analyzer.stream.lines import CHUNK_BYTES


class Pipe:
    def __init__(self, descriptor: int, save: str | None = None) -> None:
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
            chunk = os.read(self._descriptor, CHUNK_BYTES)
            self._has_ended = not chunk
            self._save(chunk)
            yield chunk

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
