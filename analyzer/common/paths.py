"""Handles paths as a log spells them. They may belong to another machine, so the disk is never consulted."""

import os
import posixpath
import re
import unicodedata

from analyzer.common.lazy import Pattern

_PROSE = (".md", ".mdx", ".txt", ".rst", ".adoc", ".log", "readme", "changelog")
_DEEPEST = 64  # The number of folders in a path that are considered.
_DRIVE = re.compile(r"([A-Za-z]):(?=/|$)")
_GIT_BASH_DRIVE = Pattern(r"/(?:mnt/|cygdrive/)?([a-zA-Z])(?=/)")


def is_absolute(path: str) -> bool:
    """Return whether a path is absolute. One that starts with a redaction such as `<home>` counts as absolute."""
    return path.startswith(("/", "~", "<")) or path[1:3] == ":/"


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path


def is_prose(path: str) -> bool:
    return path.lower().endswith(_PROSE)


def composed(path: str) -> str:
    """Compose the characters of a path. macOS spells a Korean name in separate letters, and an answer in syllables."""
    return unicodedata.normalize("NFC", path)


def resolve(path: str, cwd: str | None = None) -> str:
    """Return the path with forward slashes, and with "." and ".." resolved. It stays relative if `cwd` is unknown."""
    path = composed(path.replace("\\", "/"))
    if drive := _DRIVE.match(path):
        path = drive[1].upper() + path[1:]
    elif cwd and cwd[1:2] == ":" and (drive := _GIT_BASH_DRIVE.match(path)):
        path = f"{drive[1].upper()}:{path[drive.end() :]}"
    elif cwd and not is_absolute(path):
        path = f"{cwd}/{path}"
    return posixpath.normpath(path)


def is_inside(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    if folder[1:2] == ":":  # Windows ignores case.
        path, folder = path.lower(), folder.lower()
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def relative(path: str, root: str | None) -> str:
    """Return the path relative to `root`, or unchanged if it lies elsewhere."""
    if root and is_inside(path, root):
        return path[len(root) :].lstrip("/") or "."
    return path


def printable(path: str) -> str:
    """Replace the bytes of a local file's name that are not valid Unicode, because a report cannot hold them."""
    return os.fsencode(path).decode(errors="replace")


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def ends_with(path: str, tail: str) -> bool:
    """Whether `tail` names `path` by its last whole segments."""
    return path == tail or path.endswith("/" + tail)


def tails(path: str) -> list[str]:
    """Return each trailing part of a path: for "a/b.py" they are "a/b.py" and "b.py"."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(max(len(parts) - _DEEPEST, 0), len(parts))]


def folders_above(path: str) -> list[str]:
    parts = path.split("/", _DEEPEST)
    return ["/".join(parts[:end]) for end in range(1, len(parts))]
