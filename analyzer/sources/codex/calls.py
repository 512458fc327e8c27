"""The calls of one Codex thread, from the items and events that say what happened."""

from collections.abc import Iterator

from analyzer.logs.fields import Json, integer, items, mapping, string, text_of
from analyzer.sources.calls import CallStatus, Command, Edit
from analyzer.sources.codex.commands import ended
from analyzer.sources.codex.subagents import Subagents
from analyzer.sources.codex.tools import PATCH, SHELL, SPAWN, edit_of, mcp_name, tool_use
from analyzer.sources.events import Event, Owner, ToolResult, ToolUse

# The stream, a rollout's items and the older events each have a name of their own for the same thing.
_TOOLS = {
    **dict.fromkeys(("command_execution", "CommandExecution", "exec_command"), SHELL),
    **dict.fromkeys(("file_change", "FileChange", "patch_apply"), PATCH),
    **dict.fromkeys(("mcp_tool_call", "McpToolCall"), "mcp"),
    **dict.fromkeys(("collab_tool_call", "CollabAgentToolCall"), "collab"),
    **dict.fromkeys(("web_search", "WebSearch"), "web_search"),
}
_INPUT_KEYS = ("command", "cwd", "changes", "prompt", "query", "receiver_thread_ids")
_STATUSES = {"declined": CallStatus.DENIED, "failed": CallStatus.FAILED}


def is_call(kind: str) -> bool:
    return kind in _TOOLS


class Calls:
    def __init__(self, owner: Owner, subagents: Subagents, settled: set[int]) -> None:
        self.owner = owner
        self.subagents = subagents
        self.waiting: dict[str, ToolUse] = {}
        self._settled = settled  # Hashes of the ids of calls that have ended. Most endings are logged twice.

    def is_settled(self, call_id: str) -> bool:
        return hash(call_id) in self._settled and call_id not in self.waiting

    def ask(self, use: ToolUse) -> ToolUse:
        self.waiting[use.id] = use
        return use

    def settle(self, call_id: str) -> ToolUse:
        self._settled.add(hash(call_id))
        return self.waiting.pop(call_id)

    def begin(self, line: int, kind: str, call_id: str, item: Json) -> Iterator[Event]:
        if call_id in self.waiting or self.is_settled(call_id):
            return
        name, arguments = _TOOLS[kind], {key: item[key] for key in _INPUT_KEYS if item.get(key)}
        if name == "mcp":
            call = mapping(item.get("invocation")) or item
            name, arguments = mcp_name(call), dict(mapping(call.get("arguments")))
        elif name == "collab":
            name = string(item.get("tool")) or name
        yield self.ask(tool_use(line, self.owner, call_id, name, arguments))

    def end(self, line: int, kind: str, call_id: str, item: Json) -> Iterator[Event]:
        """End a call. The ending repeats the call's input, so it does not matter if the beginning is missing."""
        yield from self.begin(line, kind, call_id, item)
        if call_id not in self.waiting:
            return
        use = self.settle(call_id)
        status = _STATUSES.get(string(item.get("status")) or "", CallStatus.SUCCEEDED)
        if use.name == SPAWN:
            agent_id = next(filter(string, items(item.get("receiver_thread_ids"))), None)
            is_started = status is CallStatus.SUCCEEDED
            yield from (
                self.subagents.spawned(line, use, agent_id) if is_started else self.subagents.refused(line, use, "")
            )
        elif _TOOLS[kind] == "mcp":
            yield _mcp_result(line, use, status, item)
        else:
            yield _result(line, use, status, item)
        yield from self.subagents.on_states(line, mapping(item.get("agents_states")))


def _result(line: int, use: ToolUse, status: CallStatus, item: Json) -> ToolResult:
    streams = filter(None, (string(item.get("stdout")), string(item.get("stderr"))))
    output = string(item.get("aggregated_output")) or "\n".join(streams)
    code = integer(item.get("exit_code"))
    if status is CallStatus.SUCCEEDED and (code or item.get("success") is False):
        status = CallStatus.FAILED
    if (edit := edit_of(item.get("changes"))).files or isinstance(use.action, Edit):
        return use.result(line, status, output, edit if edit.files else None)
    if isinstance(use.action, Command) and status is not CallStatus.DENIED:
        return use.result(line, status, output, ended(use.action, code, output))
    return use.result(line, status, output)


def _mcp_result(line: int, use: ToolUse, status: CallStatus, item: Json) -> ToolResult:
    outer = mapping(item.get("result"))
    result = mapping(outer.get("Ok")) or outer
    error = string(outer.get("Err") or mapping(item.get("error")).get("message"))
    has_failed = error or result.get("isError") or result.get("is_error")
    return use.result(line, CallStatus.FAILED if has_failed else status, error or text_of(result.get("content")))
