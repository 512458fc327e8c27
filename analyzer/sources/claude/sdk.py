"""The Python Agent SDK's messages as the events that they were made from. The SDK itself is not needed.

The SDK drops some fields of an event. Those that decide a verdict are worked out again from what is left.
"""

from typing import Any

from analyzer.logs.fields import Json, count, mapping, string, text_of
from analyzer.sources.claude.traits import API_ERROR

_BLOCKS = {"tool_use_id": "tool_result", "input": "tool_use", "thinking": "thinking", "text": "text"}
_TOKEN_KEYS = {
    "inputTokens": "input_tokens",
    "outputTokens": "output_tokens",
    "cacheReadInputTokens": "cache_read_input_tokens",
    "cacheCreationInputTokens": "cache_creation_input_tokens",
}
# An older CLI starts its totals afresh when it resumes, and adds side requests of its own to them.
_CARRIES_TOTALS_FROM = (2, 1, 300)
_COMMAND_ERRORS = ("Shell command ", "Unknown ", "Error")
_NOT_A_COMMAND = (API_ERROR, "No response requested")


class SdkMessages:
    """Converts the messages of one log, in order."""

    def __init__(self) -> None:
        self._session_id: str | None = None
        self._model: str | None = None  # Set while the main agent's first turn accounts for all use of its model.
        self._command_output: str | None = None
        self._forked_agent: object = None  # The id of the agent that a slash command started.

    def as_event(self, message: Json) -> Json:
        """`message` is what `dataclasses.asdict` gives, which has no `type`. Any other record is left as it is."""
        if "type" in message:
            return message
        if "subtype" in message and "data" in message:
            return self._system({"type": "system", "subtype": message["subtype"], **mapping(message["data"])})
        if "num_turns" in message:
            return self._result({**message, "type": "result", "modelUsage": message.get("model_usage")})
        if "rate_limit_info" in message or "event" in message:
            return {**message, "type": "stream_event" if "event" in message else "rate_limit_event"}
        return self._message(message) if "content" in message else message

    def _system(self, event: dict[str, Any]) -> Json:
        if event["subtype"] == "init" and event.get("session_id") != self._session_id:
            self._session_id = string(event.get("session_id"))
            version = [count(part) or 0 for part in (string(event.get("claude_code_version")) or "").split(".")]
            self._model = string(event.get("model")) if tuple(version) >= _CARRIES_TOTALS_FROM else None
        elif event["subtype"] == "compact_boundary" or event.get("task_type") not in (None, "local_bash"):
            self._model = None
            self._forked_agent = self._forked_agent if event.get("tool_use_id") else event.get("task_id")
        return event

    def _message(self, message: Json) -> Json:
        content = message["content"]
        content = [*map(_block, content)] if type(content) is list else content
        inner = {key: message.get(key) for key in ("model", "usage", "stop_reason")}
        event = {key: value for key, value in message.items() if key != "content"}
        event["type"] = "assistant" if "model" in message else "user"
        event["message"] = {**inner, "id": message.get("message_id"), "content": content}
        if message.get("parent_tool_use_id"):
            self._model, event["agent_id"] = None, self._forked_agent  # Only a forked command's owner needs it.
        elif message.get("model") == "<synthetic>" and not message.get("error"):
            text = text_of(content)  # The CLI writes the output of a slash command in the model's place.
            if text.startswith(_COMMAND_ERRORS):
                event["local_command_source"] = "<local-command-stderr>"
            elif not text.startswith(_NOT_A_COMMAND):
                event["local_command_source"], self._command_output = "<local-command-stdout>", text
        return event

    def _result(self, event: dict[str, Any]) -> Json:
        if event["num_turns"] == 0 and self._command_output is not None and event.get("result") == self._command_output:
            event["local_command"] = "unknown"
        totals, usage = mapping(event["modelUsage"]), mapping(event.get("usage"))
        if self._model in totals and usage and not event.get("is_error"):  # Totals beyond these show a resumed session.
            own = {key: usage.get(name) for key, name in _TOKEN_KEYS.items()}
            event["model_usage_since_last_result"] = {**totals, self._model: own}
        self._model = self._command_output = None
        return event


def _block(block: Any) -> Json:
    return {"type": next((kind for key, kind in _BLOCKS.items() if key in mapping(block)), None), **mapping(block)}
