"""Claude Code's tools, and what a call of each asks for."""

import json

from analyzer.common.lazy import words
from analyzer.logs.fields import Json, items, main_argument, mapping, string
from analyzer.sources.calls import (
    Action,
    Audience,
    Command,
    Delegation,
    Edit,
    FileEdit,
    ForgeCommit,
    Kind,
    Read,
    Replacement,
    Skill,
    Steering,
    Telling,
    Workflow,
    WorktreeSwitch,
)
from analyzer.sources.events import Owner, ToolUse

EDIT_TOOLS = words("Edit MultiEdit Write NotebookEdit")
SHELL_TOOLS = words("Bash PowerShell Monitor")
AGENT_TOOLS = words("Agent Task")
_INERT_TOOLS = words(
    """Grep Glob LS LSP NotebookRead WebSearch ToolSearch TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate
    TaskOutput TaskStop BashOutput AgentOutputTool KillShell KillBash AskUserQuestion EnterPlanMode ExitPlanMode
    EnterWorktree ExitWorktree SlashCommand SendMessage SubagentHandback StructuredOutput ListMcpResourcesTool
    ReadMcpResourceTool CronCreate CronDelete CronList ScheduleWakeup PushNotification Sleep TeamCreate TeamDelete
    ListAgents SendUserMessage Workflow ReportFindings"""
)
KINDS = {
    **dict.fromkeys(_INERT_TOOLS, Kind.INERT),
    **dict.fromkeys(EDIT_TOOLS, Kind.EDIT),
    **dict.fromkeys(SHELL_TOOLS, Kind.SHELL),
    **dict.fromkeys(AGENT_TOOLS, Kind.DELEGATION),
    "Read": Kind.READ,
    "WebFetch": Kind.FETCH,
    "Skill": Kind.SKILL,
}
_STOP_TOOLS = words("TaskStop KillShell")
_STEERING_TOOLS = _STOP_TOOLS | words("TaskOutput AgentOutputTool SendMessage")
_MAIN_ARGUMENTS = ("command", "file_path", "pattern", "url", "description", "query")
# These two are tools of claude-code-action.
_ACTION_FILE_TOOLS = "mcp__github_file_ops__"
_ACTION_COMMENT = "mcp__github_comment__update_claude_comment"


def kind_of(name: str) -> Kind:
    return KINDS.get(name, Kind.OTHER)


def tool_use(
    line: int, raw: Json, owner: Owner, call_id: str, name: str, arguments: Json, model: str | None
) -> ToolUse:
    kind = kind_of(name)
    action = _action(name, kind, arguments, is_saved="sessionId" in raw)
    return ToolUse(
        line, owner, call_id, name, kind, action, main_argument(arguments, _MAIN_ARGUMENTS), arguments, model
    )


def _action(name: str, kind: Kind, arguments: Json, *, is_saved: bool) -> Action:
    if kind is Kind.SHELL:
        text = string(arguments.get("command"))
        return None if text is None else Command(text, is_powershell=name == "PowerShell", keeps_directory=True)
    if kind is Kind.READ:
        return Read(string(arguments.get("file_path")) or "")
    if kind is Kind.EDIT:
        file = file_edit(arguments)
        return Edit((file,) if file.path else ())
    if kind is Kind.DELEGATION:
        return _delegation(arguments)
    if kind is Kind.SKILL:
        return Skill()
    if name in _STEERING_TOOLS:
        return Steering(string(arguments.get("task_id") or arguments.get("agentId")), stops=name in _STOP_TOOLS)
    if name == "Workflow":
        return Workflow()
    if name in ("EnterWorktree", "ExitWorktree"):
        return WorktreeSwitch(enters=name == "EnterWorktree")
    if name.startswith(_ACTION_FILE_TOOLS):
        return ForgeCommit(takes_local_files="commit" in name)
    return _telling(name, arguments, is_saved=is_saved)


def file_edit(arguments: Json) -> FileEdit:
    path = next(filter(string, map(arguments.get, ("file_path", "notebook_path", "path"))), None) or ""
    parts = map(mapping, items(arguments.get("edits")) or [arguments])
    pairs = (
        Replacement(string(part.get("old_string")), string(part.get("new_string", part.get("new_source"))))
        for part in parts
    )
    return FileEdit(path, tuple(pair for pair in pairs if pair != (None, None)), string(arguments.get("content")))


def _delegation(arguments: Json) -> Delegation:
    return Delegation(
        agent_type=string(arguments.get("subagent_type")),
        description=string(arguments.get("description")),
        prompt=string(arguments.get("prompt")),
        model=string(arguments.get("model")),
        name=string(arguments.get("name")),
        is_isolated=arguments.get("isolation") == "worktree",
    )


def _telling(name: str, arguments: Json, *, is_saved: bool) -> Telling | None:
    if name == "SubagentHandback":
        return Telling("\n\n".join(filter(string, arguments.values())), Audience.PARENT)
    if name == "StructuredOutput" and is_saved:  # In a stream, the result event repeats it.
        return Telling(json.dumps(arguments, ensure_ascii=False), Audience.CALLER)
    if name in ("SendUserMessage", _ACTION_COMMENT):
        text = string(arguments.get("message") or arguments.get("body")) or ""
        return Telling(text, Audience.COMMENT if name == _ACTION_COMMENT else Audience.USER)
    return None
