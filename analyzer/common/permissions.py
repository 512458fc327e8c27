"""Tool names and permission rules, as flags, settings and definitions spell them."""

import re
import shlex
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

EDITORS = ("Edit", "Write", "NotebookEdit")
# A rule with one of these names covers every call of that kind, whatever an agent calls the tool.
RULE_NAMES = {
    "shell": "Bash",
    "edit": "Edit",
    "read": "Read",
    "fetch": "WebFetch",
    "delegation": "Agent",
    "skill": "Skill",
}
MCP_PREFIX = "mcp__"
_ALIASES = {"Task": "Agent"}
_RULE = re.compile(r"([^\s,()]++)(?:\(((?:[^()]|\([^()]*+\))*+)\))?")


class ToolRule(NamedTuple):
    tool: str
    pattern: str | None  # What stands in brackets: a path, a command or agent types. None is the whole tool.
    source: str = ""

    def is_about(self, tool: str) -> bool:
        """`mcp__server` covers a server."""
        tool = _ALIASES.get(tool, tool)
        return tool == self.tool or fnmatchcase(tool, self.tool) or tool.startswith(self.tool + "__")

    def covers(self, tool: str, kind: str) -> bool:
        """Another agent's edit tool may both write and edit, so a `Write` rule covers it too."""
        is_others_edit = kind == "edit" and self.tool == "Write" and tool.islower()
        return self.is_about(tool) or self.tool == RULE_NAMES.get(kind) or is_others_edit

    def fits(self, text: str) -> bool:
        """`*` stands for anything. `npm test:*` and `npm test *` take in `npm test`, and not `npm tests`."""
        pattern = self.pattern or "*"
        if pattern.endswith((":*", " *")):
            pattern, text = pattern[:-2] + " *", text + " "
        return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))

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


def is_one_rule(text: str) -> bool:
    return _RULE.fullmatch(text.strip()) is not None


def names(rules: list[ToolRule], tool: str) -> ToolRule | None:
    """The first rule about the whole tool."""
    return next((rule for rule in rules if rule.pattern is None and rule.is_about(tool)), None)


def domain_rule(url: str) -> str:
    """What stands in the brackets of a WebFetch rule for this address."""
    return "domain:" + url.partition("://")[2].partition("/")[0].rpartition("@")[2]


def rules_in(allow: str | None) -> list[str]:
    """A command of several parts needs several rules, with commas between."""
    return allow.split(",") if allow else []


def allowing(rules: Iterable[str]) -> str:
    """The flag to paste into a shell."""
    distinct = dict.fromkeys(rule for several in rules for rule in rules_in(several))
    return f"--allowedTools {shlex.quote(','.join(distinct))}"
