"""Tool names and permission rules, as flags, settings and definitions spell them."""

import shlex
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from analyzer.common.lazy import Pattern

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
_RULE = Pattern(r"([^\s,()]++)(?:\(((?:[^()]|\([^()]*+\))*+)\))?")


class ToolRule(NamedTuple):
    tool: str
    pattern: str | None  # The text in brackets: a path, a command or agent types. None means the whole tool.
    source: str = ""

    def is_about(self, tool: str) -> bool:
        """Return whether the rule names this tool. The name `mcp__server` covers all the tools of that server."""
        tool = _ALIASES.get(tool, tool)
        return tool == self.tool or fnmatchcase(tool, self.tool) or tool.startswith(self.tool + "__")

    def covers(self, tool: str, kind: str) -> bool:
        """Return whether the rule applies to a call.

        A `Write` rule also covers another agent's edit tool, which may both write and edit.
        """
        is_others_edit = kind == "edit" and self.tool == "Write" and tool.islower()
        return self.is_about(tool) or self.tool == RULE_NAMES.get(kind) or is_others_edit

    def fits(self, text: str) -> bool:
        """Match the rule's pattern, in which `*` stands for any text.

        `npm test:*` and `npm test *` both match `npm test`, but not `npm tests`.
        """
        pattern = self.pattern or "*"
        if pattern.endswith((":*", " *")):
            pattern, text = pattern[:-2] + " *", text + " "
        return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))

    def __str__(self) -> str:
        return self.tool if self.pattern is None else f"{self.tool}({self.pattern})"


def tool_rules(value: object, source: str = "") -> list[ToolRule]:
    """Parse rules from a list, or from a string in which commas or spaces separate them."""
    texts = value if isinstance(value, list) else [] if value is None else [value]
    return [
        ToolRule(_ALIASES.get(tool, tool), None if pattern in ("", "*") else pattern, source)
        for text in texts
        for tool, pattern in _RULE.findall(str(text))
    ]


def is_one_rule(text: str) -> bool:
    return _RULE.fullmatch(text.strip()) is not None


def names(rules: list[ToolRule], tool: str) -> ToolRule | None:
    """Return the first rule that is about the whole tool, and so has no pattern."""
    return next((rule for rule in rules if rule.pattern is None and rule.is_about(tool)), None)


def domain_rule(url: str) -> str:
    """What stands in the brackets of a WebFetch rule for this address."""
    return "domain:" + url.partition("://")[2].partition("/")[0].rpartition("@")[2]


def rules_in(allow: str | None) -> list[str]:
    """Split a list of rules at its commas. A command of several parts needs one rule for each."""
    return allow.split(",") if allow else []


def allowing(rules: Iterable[str]) -> str:
    """Return the `--allowedTools` flag for these rules, quoted so that it can be pasted into a shell."""
    distinct = dict.fromkeys(rule for several in rules for rule in rules_in(several))
    return f"--allowedTools {shlex.quote(','.join(distinct))}"
