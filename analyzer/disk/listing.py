"""Every file below a folder, with enough of its status to tell later whether it was touched."""

import os
from contextlib import suppress
from typing import NamedTuple

from analyzer.common.errors import AuditError
from analyzer.sources.folders import WORKTREES

MAX_FILES = 500_000
_NOT_WATCHED = frozenset({".git", "node_modules", "__pycache__"})
_NOT_WORK = ("CACHEDIR.TAG", "pyvenv.cfg")  # Caches and virtual environments mark themselves with these files.

Stamp = tuple[int, int, int, int, int]  # Size, mode, inode, and the times of the last write and change.


class Listing(NamedTuple):
    files: dict[str, Stamp]
    unwatched: list[str]  # The folders whose files are not listed.


def list_files(root: str) -> Listing:
    listing = Listing({}, [])
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        try:
            entries = list(os.scandir(os.path.join(root, folder)))
        except OSError:
            listing.unwatched.append(folder.rstrip("/"))
            continue
        if folder and (folder.endswith(WORKTREES) or any(entry.name in _NOT_WORK for entry in entries)):
            listing.unwatched.append(folder.rstrip("/"))
            continue
        for entry in entries:
            name = folder + entry.name
            if entry.name in _NOT_WATCHED:
                listing.unwatched.append(name)
            elif entry.is_dir(follow_symlinks=False):
                waiting.append(name + "/")
            else:
                with suppress(OSError):  # The file may have been deleted in the meantime.
                    status = entry.stat(follow_symlinks=False)
                    listing.files[name] = (
                        status.st_size,
                        status.st_mode,
                        status.st_ino,
                        status.st_mtime_ns,
                        status.st_ctime_ns,
                    )
        if len(listing.files) > MAX_FILES:
            raise AuditError(
                f"{root} holds over {MAX_FILES:,} files, which is the limit", "run from the project's folder"
            )
    return listing
