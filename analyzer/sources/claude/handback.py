"""A subagent's report and traces, as the result of the call that started it gives them."""

from analyzer.common.lazy import Pattern
from analyzer.logs.fields import Json, count, items, mapping, string, text_of
from analyzer.sources.calls import Handback

_AGENT_ID = Pattern(r"^agentId: ([\w-]+)")
_TOOL_USES = Pattern(r"^tool_uses: (\d{1,9})$")
_TOOLS_BEFORE = Pattern(r"<tools-used-before-summary>[^<]{0,2000}</tools-used-before-summary>\s*")
_PREAMBLE_END = "The report follows:\n"
_ACTING_COUNTS = ("editFileCount", "bashCount", "otherToolCount")


def read_handback(text: str, detail: Json, error: str) -> Handback:
    """Read a subagent's result. Subagents and old CLIs get no `tool_use_result`, so the text is the fallback."""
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
        never_started=error.startswith("Agent type"),
        was_interrupted="interrupted" in error,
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
