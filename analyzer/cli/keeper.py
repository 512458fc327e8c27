"""Keeps a run's bytes for `--save` and `--tee`, even if the file that they were meant for is lost."""

import itertools
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from analyzer.cli import console
from analyzer.cli.earlier_logs import holds_a_log
from analyzer.common.errors import AuditError
from analyzer.common.whole_files import replacing


def check_writable(path: str) -> None:
    """Raise AuditError if the log could not be saved here. Call it before the job starts. The file is not changed."""
    if not path or path.startswith("-"):
        raise AuditError(
            f"--save needs a file's name, and got `{path}`",
            "name a file, or use --tee to send the log to standard output",
        )
    try:
        if not os.path.exists(folder := os.path.dirname(path) or os.curdir):
            os.makedirs(folder)
        if os.path.isdir(path):
            raise IsADirectoryError(0, "it is a folder")
        if os.path.isfile(path) or not os.path.exists(path):
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unsaved(path, error) from error


def _unsaved(path: str | None, error: OSError) -> AuditError:
    return AuditError(
        f"the log could not be saved to {path}: {error.strerror}", "give --save a path that can be written"
    )


def _free_name_beside(path: str) -> str:
    """Return an unused `.partial` name. An existing one may be all that is left of an interrupted run."""
    names = (f"{path}.partial{f'-{number}' if number > 1 else ''}" for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


class Keeper:
    """Writes the bytes to the target as they arrive, and to a spare copy that the agent's `git clean` cannot reach."""

    def __init__(self, path: str | None, *, tee: bool = False) -> None:
        self.error: AuditError | None = None
        self._path, self._tee = path, tee
        self._spare: IO[bytes] | None = None
        self._target: IO[bytes] | None = None
        self._size = 0
        self._written = ""  # Where the target is being written.
        if path is not None:
            try:
                check_writable(path)
                self._open(path)
            except AuditError as error:
                self.error = error
            except OSError as error:
                self._fail(error)
            with suppress(OSError):
                self._spare = tempfile.NamedTemporaryFile(prefix="stream-audit-", suffix=".jsonl", delete=False)  # noqa: SIM115

    def _open(self, path: str) -> None:
        # An existing file may be the very source, so it stays as it is until the end.
        self._written = _free_name_beside(path) if os.path.isfile(path) and os.path.getsize(path) else path
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND | getattr(os, "O_BINARY", 0)
        descriptor = os.open(self._written, flags | getattr(os, "O_NONBLOCK", 0), 0o666)  # A FIFO may have no reader.
        if hasattr(os, "O_NONBLOCK"):
            os.set_blocking(descriptor, True)
        self._target = open(descriptor, "wb")  # noqa: SIM115

    def add(self, chunk: bytes) -> None:
        self._size += len(chunk)
        if self._target and not _wrote(self._target, chunk, self._fail):
            self._target = None
        if self._spare and not _wrote(self._spare, chunk):
            os.unlink(self._spare.name)
            self._spare = None
        if self._tee and not _wrote(sys.stdout.buffer, chunk):  # The reader has gone, and the audit goes on.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def finish(self, *, is_whole: bool = True) -> None:
        """Put the log in its place. If that fails, raise AuditError with the place where the log is instead."""
        if self._path is None:
            return
        if self._target and (is_whole or self._written == self._path):
            try:
                self._settle(self._path, self._target)
            except OSError as error:
                self._fail(error)
        elif self._target:
            self.error = AuditError(f"{self._path} was left unchanged, and the input so far is in {self._written}")
        if self._spare and self.error and self._size:
            raise AuditError(f"{self.error.message}; the log is kept in {self._spare.name}", self.error.cure)
        if self._spare:
            self._spare.close()
            os.unlink(self._spare.name)
        if self.error:
            raise self.error

    def _settle(self, path: str, target: IO[bytes]) -> None:
        status = os.fstat(target.fileno())
        if not stat.S_ISREG(status.st_mode):
            return
        is_there = os.path.exists(self._written) and os.path.samestat(status, os.stat(self._written))
        is_intact = is_there and status.st_size == self._size
        target.close()
        arrived = self._spare.name if self._spare else self._written
        is_lost = not is_intact and self._spare is None
        if self._written != path and not is_lost and (not self._size or _would_lose_a_log(path, arrived)):
            self._keep_the_earlier_file(path, is_there=is_there)
        elif is_intact and self._written != path:
            with suppress(FileNotFoundError):
                shutil.copymode(path, self._written)
            shutil.move(self._written, os.path.realpath(path))
        elif not is_intact:
            if self._spare is None:
                raise FileNotFoundError(0, "it was removed during the run")
            os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
            with replacing(path) as draft:
                shutil.copyfile(self._spare.name, draft)

    def _keep_the_earlier_file(self, path: str, *, is_there: bool) -> None:
        """Leave the earlier log as it is, because the input is no log.

        The input may be the job's error message, so it is kept beside that file.
        """
        if self._size and is_there:
            console.say(
                "note", f"the input held no event, so {path} was left unchanged; the input is in {self._written}"
            )
        elif is_there:
            os.unlink(self._written)

    def _fail(self, error: OSError) -> None:
        self.error = _unsaved(self._path, error)


def _would_lose_a_log(earlier: str, arrived: str) -> bool:
    return not holds_a_log(arrived) and holds_a_log(earlier)


def _wrote(file: IO[bytes], chunk: bytes, on_error: Callable[[OSError], None] | None = None) -> bool:
    try:
        file.write(chunk)
        file.flush()
    except OSError as error:
        if on_error:
            on_error(error)
        return False
    return True
