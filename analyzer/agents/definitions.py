"""Every agent that a session would know, by precedence, with a warning for what the CLI drops in silence."""

import difflib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from analyzer.agents.frontmatter import read_frontmatter
from analyzer.agents.session import Session, json_flag, mode_named
from analyzer.evidence.other_tools import HARMLESS_TOOLS
from analyzer.permissions import EDITORS, ToolRule, tool_rules
from analyzer.stream.events import Json
from analyzer.stream.fields import items, mapping, string

BUILT_IN = "built-in"
_READ_ONLY = {"disallowedTools": [*EDITORS, "Agent"]}
_BUILT_IN_AGENTS: dict[str, Json] = {
    "general-purpose": {},
    "claude": {},
    "Explore": _READ_ONLY,
    "Plan": _READ_ONLY,
    "statusline-setup": {"tools": ["Read", "Edit"], "model": "sonnet"},
}
_KNOWN_TOOLS = sorted(
    {*HARMLESS_TOOLS, *EDITORS, "Bash", "PowerShell", "MultiEdit", "Monitor", "Workflow", "ReportFindings", "*"}
)
_IGNORED_IN_PLUGINS = ("permissionMode", "hooks", "mcpServers")
_MEANT_FIELDS = {
    "allowed-tools": "tools",
    "allowedtools": "tools",
    "disallowed-tools": "disallowedTools",
    "permission-mode": "permissionMode",
}
_FIELDS = {
    name.lower(): name for name in ("tools", "disallowedTools", "permissionMode", "model", "isolation", "memory")
}


class Definition(NamedTuple):
    name: str
    source: str  # Its file, "--agents" or BUILT_IN.
    fields: Json

    @property
    def tools(self) -> list[ToolRule] | None:
        """None inherits all. A blank field gives none."""
        if "tools" not in self.fields:
            return None
        return tool_rules(self.fields["tools"]) + tool_rules(
            ["Read", "Write", "Edit"] if self.fields.get("memory") else []
        )

    @property
    def disallowed(self) -> list[ToolRule]:
        return tool_rules(self.fields.get("disallowedTools"))

    def text(self, field: str) -> str | None:
        return string(self.fields.get(field)) or None


def load_definitions(session: Session) -> dict[str, Definition]:
    """Warnings go to `session.warnings`."""
    found: dict[str, Definition] = {}
    for definition in _by_precedence(session):
        if winner := found.get(definition.name):
            if definition.source != BUILT_IN:
                session.warnings.append(
                    f"duplicate name `{definition.name}`: {winner.source} hides {definition.source}"
                )
            continue
        found[definition.name] = definition
        session.warnings += (f"{definition.source}: {problem}" for problem in _problems(definition))
    return found


def _by_precedence(session: Session) -> Iterator[Definition]:
    yield from _in_folder(session.managed_dir / ".claude/agents", session)
    for name, fields in json_flag("--agents", session.flags.agents).items() if session.flags.agents else ():
        if all(mapping(fields).get(field) for field in ("description", "prompt")):
            yield Definition(name, "--agents", mapping(fields))
        else:
            session.warnings.append(f"--agents: `{name}` is skipped: it needs a `description` and a `prompt`")
    for folder in (session.folder, *session.folder.parents):
        if folder / ".claude" != session.user_dir:
            yield from _in_folder(folder / ".claude/agents", session)
        if (folder / ".git").exists() or folder == Path.home():
            break
    yield from _in_folder(session.user_dir / "agents", session)
    for plugin in _plugin_folders(session):
        yield from _in_plugin(plugin, session)
    yield from (Definition(name, BUILT_IN, fields) for name, fields in _BUILT_IN_AGENTS.items())


def _files(folder: Path) -> list[Path]:
    """Of two files with one name in a folder, the CLI takes the later."""
    found, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
        else:
            seen.add(real)
            found += [Path(parent, name) for name in names if name.endswith(".md") and Path(parent, name).is_file()]
    return sorted(found, reverse=True)


def _fields_of(file: Path, session: Session) -> Json | None:
    try:
        return read_frontmatter(file.read_text(encoding="utf-8-sig", errors="replace"))
    except (OSError, ValueError) as error:
        session.warnings.append(f"{session.shown(file)} is skipped: {error}")
        return None


def _in_folder(folder: Path, session: Session) -> Iterator[Definition]:
    for file in _files(folder):
        if (fields := _fields_of(file, session)) is None:
            continue
        name = string(fields.get("name")) or ""
        if missing := [field for field in ("name", "description") if not string(fields.get(field))]:
            session.warnings.append(f"{session.shown(file)} is skipped: it has no `{missing[0]}`")
        elif ":" in name or name.startswith("-"):
            session.warnings.append(f"{session.shown(file)} is skipped: a name may not hold `:` or start with `-`")
        else:
            yield Definition(name, session.shown(file), fields)


def _plugin_folders(session: Session) -> Iterator[tuple[str, Path]]:
    for folder in session.flags.plugin_dirs:
        if not os.path.isdir(folder):
            session.warnings.append(f"--plugin-dir {folder} is no folder")
        yield Path(folder).resolve().name, Path(folder).resolve()
    installed = mapping(session.read_json(session.user_dir / "plugins/installed_plugins.json").get("plugins"))
    for key in session.enabled_plugins():
        entries = map(mapping, items(installed.get(key)) or [installed.get(key)])
        here = (
            entry
            for entry in entries
            if session.folder.is_relative_to(string(entry.get("projectPath")) or session.folder)
        )
        if path := next((string(entry.get("installPath")) for entry in here), None):
            yield key.partition("@")[0], Path(path)


def _in_plugin(plugin: tuple[str, Path], session: Session) -> Iterator[Definition]:
    name, folder = plugin
    name = string(session.read_json(folder / ".claude-plugin/plugin.json").get("name")) or name
    for file in _files(folder / "agents"):
        if (fields := _fields_of(file, session)) is None:
            continue
        for field in _IGNORED_IN_PLUGINS:
            if field in fields:
                session.warnings.append(f"{session.shown(file)}: a plugin's agent ignores `{field}`")
        parts = [name, *file.relative_to(folder / "agents").parts[:-1], string(fields.get("name")) or file.stem]
        kept = {field: value for field, value in fields.items() if field not in _IGNORED_IN_PLUGINS}
        yield Definition(":".join(parts), session.shown(file), kept)


def _problems(definition: Definition) -> Iterator[str]:
    for field in definition.fields:
        meant = _MEANT_FIELDS.get(field.lower()) or _FIELDS.get(field.lower(), field)
        if meant != field:
            yield f"the field `{field}` is ignored; write `{meant}`"
    for rule in [*(definition.tools or []), *definition.disallowed]:
        if rule.tool not in _KNOWN_TOOLS and not rule.tool.startswith("mcp__"):
            close = difflib.get_close_matches(rule.tool[:1].upper() + rule.tool[1:], _KNOWN_TOOLS, n=1)
            yield f"`{rule.tool}` is no known tool" + (f"; did you mean `{close[0]}`?" if close else "")
    if (mode := definition.text("permissionMode")) and not mode_named(mode):
        yield f"`{mode}` is no permission mode"
