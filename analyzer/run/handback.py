"""A subagent's report and traces, as the result of the call that started it gives them."""

import re
from typing import NamedTuple

from analyzer.stream.events import ToolResult
from analyzer.stream.fields import count, items, mapping, string, text_of

_AGENT_ID = re.compile(r"^agentId: ([\w-]+)", re.MULTILINE)
_TOOL_USES = re.compile(r"^tool_uses: (\d{1,9})$", re.MULTILINE)
_TOOLS_BEFORE = re.compile(r"<tools-used-before-summary>[^<]{0,2000}</tools-used-before-summary>\s*")
_PREAMBLE_END = "The report follows:\n"
_ACTING_COUNTS = ("editFileCount", "bashCount", "otherToolCount")


class Handback(NamedTuple):
    agent_id: str | None
    is_receipt: bool  # The agent has only been launched.
    report: str
    model: str | None
    worktree: str | None
    tool_uses: int | None
    tools_used: list[str] | None
    only_looked: bool


def read_handback(result: ToolResult) -> Handback:
    """Subagents and old CLIs get no `tool_use_result`, so each fact falls back on the text."""
    detail, text = result.detail, result.text
    ids = list(_AGENT_ID.finditer(text))
    uses = _TOOL_USES.findall(text)
    status = string(detail.get("status")) or ""
    stats = mapping(detail.get("toolStats"))
    tool_uses = count(detail.get("totalToolUseCount"))
    report = text_of(detail.get("content")) or string(detail.get("result"))
    return Handback(
        agent_id=string(detail.get("agentId")) or (ids[-1][1] if ids else None),
        is_receipt=status.endswith(("_launched", "_spawned")) or text.startswith("Async agent launched"),
        report=report or _unframed(text[: ids[-1].start()] if ids else text),
        model=string(detail.get("resolvedModel")),
        worktree=string(detail.get("worktreePath")),
        tool_uses=int(uses[-1]) if tool_uses is None and uses else tool_uses,
        tools_used=list(filter(string, items(detail["toolsUsed"]))) if "toolsUsed" in detail else None,
        only_looked=bool(stats) and all(stats.get(name) == 0 for name in _ACTING_COUNTS),
    )


def _unframed(text: str) -> str:
    _, framed, report = text.partition(_PREAMBLE_END)
    if framed:
        text = "\n".join(line.removeprefix("  ") for line in report.split("\n"))
    return _TOOLS_BEFORE.sub("", text).partition("<usage>")[0].strip()
