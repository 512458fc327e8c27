"""Where a log is kept: a local path, or a URL that fsspec knows."""

import os
import posixpath
from collections.abc import Iterator
from typing import Any

from analyzer.common.errors import AuditError, missing_extra
from analyzer.logs.lines import chunks_of


def is_url(path: str) -> bool:
    return "://" in path


def open_url(url: str) -> tuple[Any, str]:
    """Return the fsspec file system of a URL, and the path within it."""
    try:
        import fsspec
    except ImportError:
        raise missing_extra("remote", "reading a URL") from None
    try:
        filesystem, path = fsspec.core.url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise AuditError(str(error), "install the fsspec package for this protocol, such as s3fs") from error
    return filesystem, path


class Location:
    """A log file, with access to the files around it."""

    def __init__(self, path: str, filesystem: Any = None) -> None:
        if filesystem is None and is_url(path):
            filesystem, path = open_url(path)
        self._path = path
        self._filesystem = filesystem
        self._folder, self.name = (posixpath if filesystem else os.path).split(path)

    def chunks(self) -> Iterator[bytes]:
        remote = self._filesystem
        with remote.open(self._path, "rb") if remote else open(self._path, "rb", buffering=0) as stream:
            yield from chunks_of(stream.read)

    def exists(self) -> bool:
        return bool(self._filesystem.exists(self._path)) if self._filesystem else os.path.isfile(self._path)

    def sibling(self, name: str) -> "Location":
        return Location(posixpath.join(self._folder, name), self._filesystem)

    @property
    def folder(self) -> str:
        return str(self._folder if self._filesystem else os.path.abspath(self._folder))

    def names_in(self, folder: str) -> list[str]:
        """List a folder, whose path is relative to this file's folder.

        The list is empty if the folder cannot be read.
        """
        path = posixpath.normpath(posixpath.join(self._folder, folder))
        try:
            entries = self._filesystem.ls(path, detail=False) if self._filesystem else os.listdir(path)
        except OSError:
            return []
        return [posixpath.basename(entry) for entry in entries]

    def beside(self, folder: str) -> list[str]:
        """List the files below a folder that is next to this file, with names that can be passed to `sibling`."""
        top = posixpath.join(self._folder, folder)
        walk = self._filesystem.walk if self._filesystem else os.walk
        below = (f"{parent}/{name}"[len(top) :] for parent, _, names in walk(top) for name in names)
        names = sorted(folder + path.replace(os.sep, "/") for path in below)
        # Only regular files are kept, because reading a FIFO would hang.
        return [name for name in names if self._filesystem or self.sibling(name).exists()]
