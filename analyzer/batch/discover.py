"""Finds the files that paths, folders, globs and URLs name, in a fixed order."""

import glob
import os
from collections.abc import Iterator

from analyzer.common.errors import AuditError
from analyzer.logs.location import is_url, open_url

_NO_LOGS_HERE = frozenset({".git", "node_modules", "__pycache__", ".venv"})


def files_under(path: str) -> list[str]:
    if is_url(path):
        return _remote_files(path)
    path = os.path.expanduser(path)
    matches = [path] if os.path.lexists(path) else sorted(_expanded(path))
    if not matches:
        raise AuditError("no such file or folder, and no match as a glob", "check the path")
    files = (file for match in matches for file in (_walk(match) if os.path.isdir(match) else [match]))
    # Reading a FIFO could wait for ever. One that the shell made for <(…) has a writer, so it is kept.
    return [file for file in files if not _is_special(file) or file.startswith("/dev/")]


def _is_special(path: str) -> bool:
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def _expanded(pattern: str) -> Iterator[str]:
    """Expand a glob that may hold `**`. `glob` alone would follow a loop of links without end."""
    head, stars, tail = pattern.partition("**")
    if not stars or head[-1:] not in ("", "/", os.sep) or tail[:1] not in ("", "/", os.sep):
        yield from glob.glob(pattern)
        return
    seen: set[str] = set()
    for top in glob.glob(head) if head else [""]:
        for folder, folders, _ in os.walk(top or os.curdir, followlinks=True):
            is_new = (real := os.path.realpath(folder)) not in seen
            seen.add(real)
            folders[:] = sorted(name for name in folders if is_new and not name.startswith("."))
            if is_new:
                yield from _expanded(os.path.join(glob.escape(folder if top else folder[2:]), tail[1:] or "*"))


def _walk(top: str) -> Iterator[str]:
    """Yield the files below a folder. A folder that cannot be listed is yielded too, so that its error is reported."""
    closed: list[str] = []
    for folder, folders, names in os.walk(top, onerror=lambda error: closed.append(error.filename)):
        folders[:] = sorted(set(folders) - _NO_LOGS_HERE)
        yield from filter(os.path.isfile, (os.path.join(folder, name) for name in sorted(names)))
    yield from closed


def _remote_files(url: str) -> list[str]:
    filesystem, path = open_url(url)
    try:
        matches = filesystem.glob(path) if glob.has_magic(path) else [path]
        files = sorted(file for match in matches for file in filesystem.find(match))
    except OSError as error:
        raise AuditError(f"it cannot be listed: {error}", "check the URL and the credentials") from error
    if not files:
        raise AuditError("no file is there", "check the URL")
    # The URL's own head holds what fsspec drops from a path: a host, or an archive's outer URL.
    inner, chained, outer = url.partition("::")
    head = inner[: inner.rfind(path)] if path and path in inner else inner.partition("://")[0] + "://"
    return [f"{head}{file}{chained}{outer}" for file in files]
