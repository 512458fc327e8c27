"""Paths as a log spells them. They belong to another machine, so the disk is never asked."""

import os
import posixpath
import re
import unicodedata

_PROSE = (".md", ".mdx", ".txt", ".rst", ".adoc", ".log", "readme", "changelog")
_DEEPEST = 64  # Folders.
_DRIVE = re.compile(r"([A-Za-z]):(?=/|$)")
_GIT_BASH_DRIVE = re.compile(r"/(?:mnt/|cygdrive/)?([a-zA-Z])(?=/)")


def is_absolute(path: str) -> bool:
    """A redacted path opens with a placeholder such as `<home>`."""
    return path.startswith(("/", "~", "<")) or path[1:3] == ":/"


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path


def is_prose(path: str) -> bool:
    return path.lower().endswith(_PROSE)


def composed(path: str) -> str:
    """macOS spells a Korean name in separate letters, and an answer in syllables."""
    return unicodedata.normalize("NFC", path)


def resolve(path: str, cwd: str | None = None) -> str:
    """The path with "/" and no dots. It stays relative when `cwd` is unknown."""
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
    """The path as a user would type it in `root`; unchanged when it lies elsewhere."""
    if root and is_inside(path, root):
        return path[len(root) :].lstrip("/") or "."
    return path


def printable(path: str) -> str:
    """A local file's name need not be valid Unicode, and a report must be."""
    return os.fsencode(path).decode(errors="replace")


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def ends_with(path: str, tail: str) -> bool:
    """Whether `tail` names `path` by its last whole segments."""
    return path == tail or path.endswith("/" + tail)


def tails(path: str) -> list[str]:
    """Each name that `path` ends with."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(max(len(parts) - _DEEPEST, 0), len(parts))]


def folders_above(path: str) -> list[str]:
    parts = path.split("/", _DEEPEST)
    return ["/".join(parts[:end]) for end in range(1, len(parts))]
