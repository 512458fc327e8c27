"""The Python Agent SDK's messages as the events that they were made from. The SDK itself is not needed."""

from typing import Any

from analyzer.logs.fields import Json, mapping

_BLOCKS = {"tool_use_id": "tool_result", "input": "tool_use", "thinking": "thinking", "text": "text"}


def as_event(message: Json) -> Json:
    """`message` is what `dataclasses.asdict` gives, which has no `type`. A raw event is left as it is."""
    if "type" in message:
        return message
    if "subtype" in message and "data" in message:
        return {"type": "system", "subtype": message["subtype"], **mapping(message["data"])}
    if "num_turns" in message:
        return {**message, "type": "result", "modelUsage": message.get("model_usage")}
    if "rate_limit_info" in message or "event" in message:
        return {**message, "type": "stream_event" if "event" in message else "rate_limit_event"}
    if "content" not in message:
        return message
    content = message["content"]
    inner = {key: message.get(key) for key in ("model", "usage", "stop_reason")}
    inner |= {"id": message.get("message_id"), "content": [*map(_block, content)] if type(content) is list else content}
    rest = {key: value for key, value in message.items() if key != "content"}
    return {**rest, "type": "assistant" if "model" in message else "user", "message": inner}


def _block(block: Any) -> Json:
    return {"type": next((kind for key, kind in _BLOCKS.items() if key in mapping(block)), None), **mapping(block)}
