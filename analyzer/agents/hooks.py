"""Whether a hook could decide on a tool."""

import re

from analyzer.logs.fields import Json, items, mapping, string


def has_hook(holder: Json, tool: str, event: str) -> bool:
    entries = map(mapping, items(mapping(holder.get("hooks")).get(event)))
    return any(_matches(string(entry.get("matcher")) or "*", tool) for entry in entries)


def _matches(matcher: str, tool: str) -> bool:
    if re.fullmatch(r"[\w|, ]+", matcher):
        return tool in re.split(r"[|, ]+", matcher)
    try:
        return matcher == "*" or re.search(matcher, tool) is not None
    except re.error:
        return True
