"""The logs of other agents. They are named, and never judged as Claude Code's."""

from collections.abc import Callable

from analyzer.logs.fields import Json


def _is_init(raw: Json) -> bool:
    return raw.get("subtype") == "init" and "claude_code_version" not in raw


def _is_cursor(raw: Json) -> bool:
    is_its_init = _is_init(raw) and "tools" not in raw and raw.get("apiKeySource") in ("login", "env", "flag")
    return is_its_init or (raw.get("type") == "tool_call" and "tool_call" in raw)


_SIGNS: dict[str, Callable[[Json], bool]] = {
    "Amp": lambda raw: _is_init(raw) and ("agent_mode" in raw or str(raw.get("session_id")).startswith("T-")),
    "Qwen Code": lambda raw: _is_init(raw) and "qwen_code_version" in raw,
    "Cursor": _is_cursor,
    "Gemini CLI": lambda raw: (
        (raw.get("type") == "init" and "model" in raw) or ("tool_name" in raw and "tool_id" in raw)
    ),
    "Codex": lambda raw: (
        raw.get("type") in ("thread.started", "turn.started", "item.completed")
        or ("payload" in raw and raw.get("type") in ("session_meta", "response_item", "event_msg"))
    ),
    "OpenCode": lambda raw: "sessionID" in raw and "part" in raw,
    "an agent that writes ATIF": lambda raw: "steps" in raw and str(raw.get("schema_version")).startswith("ATIF-"),
}


def other_agent(raw: Json) -> str | None:
    return next((name for name, is_its in _SIGNS.items() if is_its(raw)), None)
