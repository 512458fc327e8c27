"""Codex's tools, and what a call of each asks for."""

from analyzer.common.lazy import words
from analyzer.logs.fields import Json, count, items, main_argument, mapping, string
from analyzer.sources.calls import Action, Command, Delegation, Edit, FileEdit, Kind, Read
from analyzer.sources.codex.commands import as_patch, command_of
from analyzer.sources.events import Owner, TokenCounts, ToolUse
from analyzer.sources.patches import files_of_patch, hunks_of

SHELL, PATCH, SPAWN, TYPING = "exec_command", "apply_patch", "spawn_agent", "write_stdin"
_INERT_TOOLS = words(
    """update_plan view_image list_dir grep_files web_search tool_search request_user_input request_permissions
    list_mcp_resources list_mcp_resource_templates read_mcp_resource get_goal create_goal update_goal sleep wait
    wait_agent send_input send_message followup_task list_agents resume_agent close_agent interrupt_agent"""
)
_KINDS = {
    **dict.fromkeys(_INERT_TOOLS, Kind.INERT),
    **dict.fromkeys((SHELL, "shell", "shell_command", "local_shell", "container.exec"), Kind.SHELL),
    PATCH: Kind.EDIT,
    SPAWN: Kind.DELEGATION,
    "read_file": Kind.READ,
}


def kind_of(name: str) -> Kind:
    return _KINDS.get(name, Kind.OTHER)


def tool_use(line: int, owner: Owner, call_id: str, name: str, arguments: Json) -> ToolUse:
    kind = kind_of(name)
    action = _action(kind, arguments)
    summary = main_argument(arguments, ("path", "file_path", "query", "task_name", "message", "prompt"))
    if isinstance(action, Command) and (patch := as_patch(action)):
        name, kind, action = PATCH, Kind.EDIT, patch
    if isinstance(action, Command):
        summary = action.text
    elif isinstance(action, Edit):
        summary = ", ".join(file.path for file in action.files)
    elif name == TYPING and arguments.get("chars") in (None, "", "\x03"):  # It only waits for a command, or stops it.
        kind = Kind.INERT
    return ToolUse(line, owner, call_id, name, kind, action, summary, arguments)


def _action(kind: Kind, arguments: Json) -> Action:
    if kind is Kind.SHELL:
        directory = string(arguments.get("workdir") or arguments.get("working_directory") or arguments.get("cwd"))
        return command_of(arguments.get("cmd") or arguments.get("command"), directory and local_path(directory))
    if kind is Kind.EDIT:
        if "changes" in arguments:
            return edit_of(arguments["changes"])
        return Edit(files_of_patch(main_argument(arguments, ("input", "patch"))))
    if kind is Kind.DELEGATION:
        agent_type, name, model = (string(arguments.get(key)) for key in ("agent_type", "task_name", "model"))
        return Delegation(agent_type, name, string(arguments.get("message") or arguments.get("prompt")), model)
    return Read(string(arguments.get("file_path")) or "") if kind is Kind.READ else None


def mcp_name(call: Json) -> str:
    """Return an MCP tool's name as call rules spell it."""
    return f"mcp__{string(call.get('server')) or ''}__{string(call.get('tool')) or ''}"


def local_path(path: str) -> str:
    if not path.startswith("file://"):
        return path
    from urllib.parse import unquote

    path = unquote(path.removeprefix("file://"))
    return path[1:] if path[2:3] == ":" else path


def edit_of(changes: object) -> Edit:
    """The stream lists each file's path and kind. A rollout maps each path to its kind and its diff."""
    listed = [(mapping(change).get("path"), change) for change in items(changes)]
    pairs = [*listed, *mapping(changes).items()]
    return Edit(tuple(_changed_file(path, mapping(change)) for path, change in pairs if type(path) is str and path))


def _changed_file(path: str, change: Json) -> FileEdit:
    kind = change.get("kind") or change.get("type")
    if kind is None:  # Old CLIs wrap the fields in their kind.
        kind, inner = next(iter(change.items()), ("", None))
        change = mapping(inner)
    if kind == "add":
        return FileEdit(path, content=string(change.get("content")), is_new=True)
    if kind == "delete":
        return FileEdit(path, original=string(change.get("content")), is_deleted=True)
    moved_to = string(change.get("move_path"))
    hunks = hunks_of(string(change.get("unified_diff")) or "")
    return FileEdit(moved_to or path, hunks=hunks, moved_from=path if moved_to else None)


def tokens_of(usage: Json) -> TokenCounts:
    """Codex counts cached tokens as input too."""
    keys = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
    given, output, read, written = (count(usage.get(key)) or 0 for key in keys)
    return TokenCounts(max(given - read - written, 0), output, read, written)
