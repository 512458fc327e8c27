"""Globs as in .gitignore: `*` stays within a folder, `**` does not, and a bare name matches at any depth."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from analyzer.common.errors import AuditError
from analyzer.common.paths import composed

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def matches(path: str, pattern: str) -> bool:
    # A wildcard in pathspec stops at a line break, which a file's name may hold.
    return _compiled(pattern).match_file(path.replace("\n", " "))


def check(flag: str, pattern: str) -> None:
    """Raise AuditError for a glob that can match nothing, because a gate that uses it would always pass."""
    if not pattern.strip():
        raise AuditError(f"{flag} is blank", "give it a glob; '**' matches any file")
    if pattern.startswith("!"):
        raise AuditError(
            f"{flag} cannot negate a glob, as in `{pattern}`", "write a glob that matches the files that you mean"
        )
    try:
        # Older releases of pathspec raise an error for a bad range, and newer ones drop the pattern.
        is_valid = all(part.include for part in _compiled(pattern).patterns)
    except (ValueError, re.error):
        is_valid = False
    if not is_valid:
        raise AuditError(f"{flag} cannot read the glob `{pattern}`", "write it as in .gitignore")


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    line = composed(pattern).replace("\\", "/")  # On Windows, people write a path with backslashes.
    if line in (".", "./", "/"):
        line = "**"
    elif line.startswith("./"):
        line = line[1:]
    elif line.startswith(("#", "!")):
        line = f"\\{line}"
    # Web frameworks name files such as `[id].tsx`, so brackets also stand for themselves.
    return GitIgnoreSpec.from_lines([line, line.replace("[", r"\[")])
