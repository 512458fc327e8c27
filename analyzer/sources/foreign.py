"""The logs that no source reads. They are named, and never judged, although some look like Claude Code's."""

from collections.abc import Callable

from analyzer.logs.fields import Json, mapping


def _is_init(raw: Json) -> bool:
    return raw.get("subtype") == "init" and "claude_code_version" not in raw


def _is_cursor(raw: Json) -> bool:
    is_its_init = _is_init(raw) and "tools" not in raw and raw.get("apiKeySource") in ("login", "env", "flag")
    return is_its_init or (raw.get("type") == "tool_call" and "tool_call" in raw)


_SIGNS: dict[str, Callable[[Json], bool]] = {
    "Amp": lambda raw: _is_init(raw) and ("agent_mode" in raw or str(raw.get("session_id")).startswith("T-")),
    "Qwen Code": lambda raw: _is_init(raw) and "qwen_code_version" in raw,
    "Cursor": _is_cursor,
    "Gemini CLI in a form other than stream-json": lambda raw: (
        ("projectHash" in raw and "sessionId" in raw) or ("response" in raw and "tools" in mapping(raw.get("stats")))
    ),
    "an agent that writes ATIF": lambda raw: "steps" in raw and str(raw.get("schema_version")).startswith("ATIF-"),
}


def other_agent(raw: Json) -> str | None:
    return next((name for name, is_its in _SIGNS.items() if is_its(raw)), None)
