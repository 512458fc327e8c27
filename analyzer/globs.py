"""Globs as in .gitignore: `*` stays within a folder, `**` does not, and a bare name matches at any depth."""

from fnmatch import fnmatchcase


def matches(path: str, pattern: str) -> bool:
    pattern = pattern.replace("\\", "/")
    parts = pattern.removeprefix("./").strip("/").split("/")
    if parts in ([""], ["."]):
        return True
    segments = path.strip("/").split("/")
    reached = {0}  # How many segments the parts so far may have taken.
    for part in parts if "/" in pattern.rstrip("/") else ["**", *parts]:
        starts = [at for at in reached if at < len(segments)]
        if part == "**":
            reached = set(range(min(starts, default=len(segments)), len(segments)))
        else:
            reached = {at + 1 for at in starts if segments[at] == part or fnmatchcase(segments[at], part)}
    return bool(reached)  # What is left lies in a folder that matched.
