"""The CLI's own rows, as typed events: the set-up, tasks, hooks, results and totals."""

import json

from analyzer.logs.fields import Json, count, items, mapping, number, string, text_of
from analyzer.sources.claude.messages import (
    ENDED,
    STOPS,
    Parsed,
    ends_of,
    error_kind,
    notifications,
    prompt_of,
    tokens_of,
)
from analyzer.sources.claude.replies import Denials
from analyzer.sources.claude.tools import kind_of
from analyzer.sources.claude.traits import SKILL_STEP, edit_ban
from analyzer.sources.events import (
    Foreign,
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
    ToolsUsed,
    Totals,
    Unseen,
)
from analyzer.sources.foreign import other_agent
from analyzer.sources.unknown import has_working_fields, unseen_work

_MODEL_KEYS = ("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
_ERRORS = {
    "aborted": "it was interrupted",
    "error_max_turns": "it reached the turn limit (--max-turns)",
    "error_max_budget_usd": "it reached the budget (--max-budget-usd)",
    "error_max_structured_output_retries": "it gave no output that fits the schema",
}
_ECHOES = ("tool_progress", "progress")  # They are about calls that other events give.
_RESUMING = ("SessionStart:resume", "SessionStart:fork", "SessionStart:compact")


def other_events(line: int, raw: Json, kind: str) -> list[Parsed]:
    if reader := _READERS.get(kind):
        return reader(line, raw)
    if name := other_agent(raw):
        return [Foreign(line, name)]
    return [unseen_work(line, kind)] if kind not in _ECHOES and has_working_fields(raw) else []


def _by_model(usage: object) -> tuple[ModelUse, ...]:
    uses = ((model, mapping(figures)) for model, figures in mapping(usage).items())
    return tuple(
        ModelUse(
            model, tokens_of(use, _MODEL_KEYS), number(use.get("costUSD")), count(use.get("webSearchRequests")) or 0
        )
        for model, use in uses
    )


def _totals(line: int, raw: Json) -> list[Parsed]:
    return [
        Totals(line, number(raw.get("totalCostUSD")), count(raw.get("totalDuration")), _by_model(raw.get("modelUsage")))
    ]


def _attachment(line: int, raw: Json) -> list[Parsed]:
    attachment = mapping(raw.get("attachment"))
    kind = string(attachment.get("type")) or ""
    if kind == "queued_command":
        return notifications(line, text_of(attachment.get("prompt")))
    if kind == "hook_additional_context":
        return _hook_output(
            line, attachment.get("hookName"), "\n".join(filter(string, items(attachment.get("content"))))
        )
    return _hook_output(line, attachment.get("hookName"), attachment.get("stdout")) if kind == "hook_success" else []


def _hook_output(line: int, name: object, output: object) -> list[Parsed]:
    if name in _RESUMING:
        return [Resumed(line)]
    if type(output) is not str or not output or str(name).startswith("SessionStart"):
        return []
    sender = Sender.SUBAGENT_STOP_HOOK if str(name).startswith("SubagentStop") else Sender.HOOK
    return [Prompt(line, None, sender, ends_of(output).replace("\\n", "\n"))]  # It is often JSON.


def _queued(line: int, raw: Json) -> list[Parsed]:
    return notifications(line, string(raw.get("content")) or "") if raw.get("operation") == "enqueue" else []


def _tools_used(line: int, raw: Json) -> list[Parsed]:
    return [ToolsUsed(line, frozenset(map(kind_of, filter(string, items(raw.get("tools"))))), SKILL_STEP)]


def _rate_limit(line: int, raw: Json) -> list[Parsed]:
    about = mapping(raw.get("rate_limit_info"))
    return (
        [Limited(line, count(about.get("resetsAt") or about.get("resets_at")))]
        if about.get("status") == "rejected"
        else []
    )


def _system(line: int, raw: Json) -> list[Parsed]:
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
                edit_ban=edit_ban(string(raw.get("permissionMode"))),
                opens_turn=True,
            )
        ]
    if subtype in ("vcs_state_changed", "code_change_published"):  # Before any call, only a skill can have done that.
        return [Resumed(line, SKILL_STEP)]
    if task_id := string(raw.get("task_id")):
        return _task(line, raw, task_id)
    if subtype == "local_command" and (text := string(raw.get("content"))):
        return [
            prompt_of(
                line, None, Sender.COMMAND_OUTPUT if text.startswith("<local-command-stdout>") else Sender.LOCAL, text
            )
        ]
    return _hook_output(line, raw["hook_name"], raw.get("stdout")) if "hook_name" in raw else []


def _task(line: int, raw: Json, task_id: str) -> list[Parsed]:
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


def _result(line: int, raw: Json) -> list[Parsed]:
    text = string(raw.get("result")) or ""
    structured = raw.get("structured_output")
    if structured is not None and not text.strip():
        text = json.dumps(structured, ensure_ascii=False)
    has_failed = mapping(raw.get("local_command_outcome")).get("kind") == "failed" or "<local-command-stderr>" in text
    subtype, stop_reason = string(raw.get("subtype")) or "", string(raw.get("stop_reason")) or ""
    errors = "; ".join(filter(string, items(raw.get("errors"))))
    num_turns, kind = count(raw.get("num_turns")), error_kind(raw)
    is_error = raw.get("is_error") is True or subtype.startswith("error")
    known_reason = _ERRORS.get("aborted" if "aborted" in kind else subtype)
    result = Result(
        line,
        text=text,
        is_error=is_error,
        reason=(known_reason or errors or text or subtype) if is_error else "",
        error_kind=" ".join(filter(None, (subtype, kind, stop_reason))),
        num_turns=num_turns,
        stop=STOPS.get(stop_reason),
        is_housekeeping=not (num_turns or text.strip() or errors),
        was_blocked="blocked by hook" in text,
        is_structured=structured is not None,
        position=count(raw.get("result_index")),
        cost_usd=number(raw.get("total_cost_usd", raw.get("cost_usd"))),
        duration_ms=count(raw.get("duration_ms")),
        turn_tokens=tokens_of(usage) if (usage := mapping(raw.get("usage"))) else None,
        by_model=_by_model(raw.get("modelUsage")),
        since_last=_by_model(since) if (since := raw.get("model_usage_since_last_result")) is not None else None,
        is_command=bool(raw.get("local_command")) and not has_failed,
    )
    events: list[Parsed] = [Unseen(line, SKILL_STEP, is_earlier_part=True)] if result.is_command else []
    denials = map(mapping, items(raw.get("permission_denials")))
    if denied := tuple(call_id for denial in denials if (call_id := string(denial.get("tool_use_id")))):
        events.append(Denials(line, denied))
    return [*events, result]


_READERS = {
    "system": _system,
    "result": _result,
    "cost-state": _totals,
    "attachment": _attachment,
    "queue-operation": _queued,
    "tools-used": _tools_used,
    "rate_limit_event": _rate_limit,
}
