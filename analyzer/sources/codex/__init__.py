"""Codex: the stream of `codex exec --json`, and the rollouts that it saves under ~/.codex/sessions.

Each has changed its shape, so there are three formats. Their decoders are imported only when a log needs them.
"""

from collections.abc import Iterator

from analyzer.logs.fields import Json, mapping, string
from analyzer.logs.location import Location
from analyzer.logs.records import Lost, Record
from analyzer.sources.events import Clock
from analyzer.sources.format import Decoder, Format, Scan, SubagentFiles

_STREAM_TYPES = ("thread.", "turn.", "item.", "session.created")
_BARE_CALLS = (
    "function_call",
    "function_call_output",
    "local_shell_call",
    "custom_tool_call",
    "custom_tool_call_output",
)
_BARE_HEADER_KEYS = {"id", "timestamp", "instructions", "git", "cwd", "originator", "cli_version"}
_OLD_EVENTS = (
    "session_configured",
    "task_",
    "agent_",
    "exec_command_",
    "patch_apply_",
    "mcp_tool_call_",
    "token_count",
)
_ROW_TYPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")


def is_bare_header(raw: Json) -> bool:
    """The first row of a rollout from before September 2025, whose rows have no `payload`."""
    return "instructions" in raw and "id" in raw and "timestamp" in raw and raw.keys() <= _BARE_HEADER_KEYS


def is_settings_header(raw: Json) -> bool:
    """The first line of a stream from before October 2025, whose events stand under `msg`."""
    return "workdir" in raw and "sandbox" in raw and "provider" in raw


def _is_stream_event(raw: Json) -> bool:
    if type(kind := raw.get("type")) is not str or not kind.startswith(_STREAM_TYPES):
        return False
    is_about_a_turn = kind in ("turn.started", "turn.completed", "turn.failed")
    return is_about_a_turn or "item" in raw or "thread_id" in raw or (kind == "session.created" and "session_id" in raw)


def _is_old_stream_event(raw: Json) -> bool:
    kind = string(mapping(raw.get("msg")).get("type")) or ""
    return ("id" in raw and kind.startswith(_OLD_EVENTS)) or is_settings_header(raw)


def _is_rollout_row(raw: Json) -> bool:
    if "payload" in raw:
        return raw.get("type") in _ROW_TYPES
    is_bare_call = "call_id" in raw and raw.get("type") in _BARE_CALLS
    return is_bare_call or raw.get("record_type") == "state" or is_bare_header(raw)


def _stream_decoder(clock: Clock) -> Decoder:
    from analyzer.sources.codex.stream import StreamDecoder

    return StreamDecoder(clock)


def _old_stream_decoder(clock: Clock) -> Decoder:
    from analyzer.sources.codex.old_stream import OldStreamDecoder

    return OldStreamDecoder(clock)


def _rollout_decoder(clock: Clock) -> Decoder:
    from analyzer.sources.codex.rollout import RolloutDecoder

    return RolloutDecoder(clock)


def _with_subagents(records: Iterator[Record], log: Location, scan: Scan) -> Iterator[Record]:
    from analyzer.sources.codex.subagent_files import with_subagents

    return with_subagents(records, log, scan)


def _is_subagents_file(file: Location, scan: Scan) -> bool:
    if not file.name.startswith("rollout-"):
        return False
    first = next((row for _, row in scan(file) if not isinstance(row, Lost)), {})
    return "subagent" in mapping(mapping(first.get("payload")).get("source"))


STREAM_FORMAT = Format(
    recognises=_is_stream_event,
    opens_run=lambda raw: raw.get("type") == "thread.started",
    decoder=_stream_decoder,
    types=r"(?:thread|turn|item)\.\w{1,20}",
    keys="thread_id|aggregated_output",
)
OLD_STREAM_FORMAT = Format(
    recognises=_is_old_stream_event,
    opens_run=is_settings_header,
    decoder=_old_stream_decoder,
    types=r"(?:exec_command|patch_apply)_(?:begin|end)|agent_message",
    keys="call_id",
)
ROLLOUT_FORMAT = Format(
    recognises=_is_rollout_row,
    opens_run=lambda raw: raw.get("type") == "session_meta",
    decoder=_rollout_decoder,
    types="|".join(_ROW_TYPES + _BARE_CALLS),
    keys="call_id",
    subagent_files=SubagentFiles(_with_subagents, _is_subagents_file),
)
