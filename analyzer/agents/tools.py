"""Tool names and permission rules, as flags, settings and definitions spell them."""

import re
from typing import NamedTuple

EDITORS = ("Edit", "Write", "NotebookEdit")
_ALIASES = {"Task": "Agent"}
_RULE = re.compile(r"([^\s,()]++)(?:\(((?:[^()]|\([^()]*+\))*+)\))?")


class ToolRule(NamedTuple):
    tool: str
    pattern: str | None  # What stands in brackets: a path, a command or agent types. None is the whole tool.
    source: str = ""

    def __str__(self) -> str:
        return self.tool if self.pattern is None else f"{self.tool}({self.pattern})"


def tool_rules(value: object, source: str = "") -> list[ToolRule]:
    """From a list, or from a string with commas or spaces."""
    texts = value if isinstance(value, list) else [] if value is None else [value]
    return [
        ToolRule(_ALIASES.get(tool, tool), None if pattern in ("", "*") else pattern, source)
        for text in texts
        for tool, pattern in _RULE.findall(str(text))
    ]


def names(rules: list[ToolRule], tool: str) -> ToolRule | None:
    """The first rule about the whole tool. `mcp__server` covers a server."""
    whole = (rule for rule in rules if rule.pattern is None)
    return next(
        (rule for rule in whole if rule.tool in (tool, "*") or tool.startswith(rule.tool.removesuffix("__*") + "__")),
        None,
    )
