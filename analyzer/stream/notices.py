"""The CLI's own rows, as typed events: the set-up, tasks, hooks, results and totals."""

import json

from analyzer.stream.events import (
    Event,
    Foreign,
    Json,
    Limited,
    ModelUse,
    Prompt,
    Result,
    Resumed,
    Sender,
    Setup,
    TaskEnded,
    TaskProgress,
    TaskStarted,
    TokenCounts,
    ToolsUsed,
    Totals,
)
from analyzer.stream.fields import count, items, mapping, number, string, text_of
from analyzer.stream.foreign import other_agent
from analyzer.stream.messages import ENDED, ends_of, error_kind, notifications

_TOKEN_KEYS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_MODEL_KEYS = ("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
_RESUMING = ("SessionStart:resume", "SessionStart:fork", "SessionStart:compact")


def other_events(line: int, raw: Json, kind: str) -> list[Event]:
    if reader := _READERS.get(kind):
        return reader(line, raw)
    return [Foreign(line, name)] if (name := other_agent(raw)) else []


def tokens_of(usage: Json, keys: tuple[str, ...] = _TOKEN_KEYS) -> TokenCounts:
    return TokenCounts._make([count(usage.get(key)) or 0 for key in keys])


def _by_model(usage: object) -> tuple[ModelUse, ...]:
    uses = ((model, mapping(figures)) for model, figures in mapping(usage).items())
    return tuple(ModelUse(model, tokens_of(use, _MODEL_KEYS), number(use.get("costUSD"))) for model, use in uses)


def _totals(line: int, raw: Json) -> list[Event]:
    return [
        Totals(line, number(raw.get("totalCostUSD")), count(raw.get("totalDuration")), _by_model(raw.get("modelUsage")))
    ]


def _attachment(line: int, raw: Json) -> list[Event]:
    attachment = mapping(raw.get("attachment"))
    kind = string(attachment.get("type")) or ""
    if kind == "queued_command":
        return notifications(line, text_of(attachment.get("prompt")))
    if kind == "hook_additional_context":
        return _hook_output(
            line, attachment.get("hookName"), "\n".join(filter(string, items(attachment.get("content"))))
        )
    return _hook_output(line, attachment.get("hookName"), attachment.get("stdout")) if kind == "hook_success" else []


def _hook_output(line: int, name: object, output: object) -> list[Event]:
    if name in _RESUMING:
        return [Resumed(line)]
    if type(output) is not str or not output or str(name).startswith("SessionStart"):
        return []
    sender = Sender.SUBAGENT_STOP_HOOK if str(name).startswith("SubagentStop") else Sender.HOOK
    return [Prompt(line, None, sender, ends_of(output).replace("\\n", "\n"))]  # It is often JSON.


def _queued(line: int, raw: Json) -> list[Event]:
    return notifications(line, string(raw.get("content")) or "") if raw.get("operation") == "enqueue" else []


def _tools_used(line: int, raw: Json) -> list[Event]:
    return [ToolsUsed(line, tuple(filter(string, items(raw.get("tools")))))]


def _rate_limit(line: int, raw: Json) -> list[Event]:
    about = mapping(raw.get("rate_limit_info"))
    return (
        [Limited(line, count(about.get("resetsAt") or about.get("resets_at")))]
        if about.get("status") == "rejected"
        else []
    )


def _system(line: int, raw: Json) -> list[Event]:
    subtype = raw.get("subtype")
    if subtype == "init":
        if name := other_agent(raw):
            return [Foreign(line, name)]
        tools = raw.get("tools")
        return [
            Setup(
                line,
                cwd=string(raw.get("cwd")),
                version=string(raw.get("claude_code_version")),
                model=string(raw.get("model")),
                tools=tuple(filter(string, tools)) if type(tools) is list else None,
                permission_mode=string(raw.get("permissionMode")),
                opens_turn=True,
            )
        ]
    if task_id := string(raw.get("task_id")):
        return _task(line, raw, task_id)
    if subtype == "local_command" and (text := string(raw.get("content"))):
        return [
            Prompt(
                line, None, Sender.COMMAND_OUTPUT if text.startswith("<local-command-stdout>") else Sender.LOCAL, text
            )
        ]
    return _hook_output(line, raw["hook_name"], raw.get("stdout")) if "hook_name" in raw else []


def _task(line: int, raw: Json, task_id: str) -> list[Event]:
    subtype = raw.get("subtype")
    call_id = string(raw.get("tool_use_id"))
    tool_uses = count(mapping(raw.get("usage")).get("tool_uses"))
    if subtype == "task_progress":
        return [TaskProgress(line, task_id, call_id, string(raw.get("last_tool_name")), tool_uses)]
    if subtype == "task_started":
        agent_type = string(raw.get("subagent_type"))
        task_type = string(raw.get("task_type")) or ""
        is_agent = task_type.endswith(("agent", "teammate", "workflow")) or bool(agent_type)
        return [
            TaskStarted(
                line,
                task_id,
                call_id,
                is_agent,
                agent_type,
                is_workflow=task_type.endswith("workflow"),
                workflow_run=string(raw.get("workflow_run")),
                worktree=string(raw.get("worktree")),
                parent_task_id=string(raw.get("parent_task_id")),
                depth=count(raw.get("spawn_depth")),
                description=string(raw.get("description")),
                prompt=string(raw.get("prompt")),
                file=string(raw.get("transcript")),
            )
        ]
    status = string(raw.get("status") or mapping(raw.get("patch")).get("status"))
    if subtype in ("task_notification", "task_updated") and status in ENDED:
        return [TaskEnded(line, task_id, call_id, status or "", string(raw.get("summary")), tool_uses)]
    return []


def _result(line: int, raw: Json) -> list[Event]:
    text = string(raw.get("result")) or ""
    structured = raw.get("structured_output")
    if structured is not None and not text.strip():
        text = json.dumps(structured, ensure_ascii=False)
    has_failed = mapping(raw.get("local_command_outcome")).get("kind") == "failed" or "<local-command-stderr>" in text
    denials = map(mapping, items(raw.get("permission_denials")))
    result = Result(
        line,
        subtype=string(raw.get("subtype")),
        is_error=raw.get("is_error") is True,
        text=text,
        errors="; ".join(filter(string, items(raw.get("errors")))),
        num_turns=count(raw.get("num_turns")),
        stop_reason=string(raw.get("stop_reason")),
        is_structured=structured is not None,
        position=count(raw.get("result_index")),
        cost_usd=number(raw.get("total_cost_usd", raw.get("cost_usd"))),
        duration_ms=count(raw.get("duration_ms")),
        turn_tokens=tokens_of(usage) if (usage := mapping(raw.get("usage"))) else None,
        by_model=_by_model(raw.get("modelUsage")),
        since_last=_by_model(since) if (since := raw.get("model_usage_since_last_result")) is not None else None,
        is_command=bool(raw.get("local_command")) and not has_failed,
        error_kind=error_kind(raw),
        denied_calls=tuple(call_id for denial in denials if (call_id := string(denial.get("tool_use_id")))),
    )
    return [result]


_READERS = {
    "system": _system,
    "result": _result,
    "cost-state": _totals,
    "attachment": _attachment,
    "queue-operation": _queued,
    "tools-used": _tools_used,
    "rate_limit_event": _rate_limit,
}
