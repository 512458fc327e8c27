"""Loads the agents that a session would know, by precedence, and warns of those that the CLI drops silently."""

import difflib
import os
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from analyzer.agents.files import ConfigFiles, Plugin, listed_paths
from analyzer.agents.flags import json_flag
from analyzer.agents.frontmatter import read_frontmatter
from analyzer.agents.known_settings import mode_named
from analyzer.agents.session import PlannedSession
from analyzer.common.permissions import EDITORS, ToolRule, tool_rules
from analyzer.logs.fields import Json, mapping, string
from analyzer.sources.claude.tools import KINDS

BUILT_IN = "built-in"
_READ_ONLY = {"disallowedTools": [*EDITORS, "Agent"]}
_BUILT_IN_AGENTS: dict[str, Json] = {
    "general-purpose": {},
    "claude": {},
    "Explore": _READ_ONLY,
    "Plan": _READ_ONLY,
    "statusline-setup": {"tools": ["Read", "Edit"], "model": "sonnet"},
}
_KNOWN_TOOLS = sorted({*KINDS, "*"})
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
        """The tools that the definition lists.

        None means that it inherits all tools, and a blank field gives it none.
        """
        if "tools" not in self.fields:
            return None
        return tool_rules(self.fields["tools"]) + tool_rules(
            ["Read", "Write", "Edit"] if self.fields.get("memory") else []
        )

    @property
    def disallowed(self) -> list[ToolRule]:
        """The tools that the definition forbids. The CLI ignores a pattern here, and takes the whole tool away."""
        return [rule._replace(pattern=None) for rule in tool_rules(self.fields.get("disallowedTools"))]

    def text(self, field: str) -> str | None:
        return string(self.fields.get(field)) or None


def load_definitions(session: PlannedSession) -> dict[str, Definition]:
    """Return the definitions by name. Warnings are added to `session.files.warnings`."""
    found: dict[str, Definition] = {}
    warnings = session.files.warnings
    for definition in _by_precedence(session):
        if winner := found.get(definition.name):
            warnings.append(f"duplicate name `{definition.name}`: {winner.source} hides {definition.source}")
            continue
        fields = {key: value for key, value in definition.fields.items() if key != "memory" or session.has_memory}
        found[definition.name] = definition._replace(fields=fields)
        warnings += (f"{definition.source}: {problem}" for problem in _problems(definition))
    if not session.is_on("CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS"):
        for name, built_in in _BUILT_IN_AGENTS.items():
            found.setdefault(name, Definition(name, BUILT_IN, built_in))
    return found


def _by_precedence(session: PlannedSession) -> Iterator[Definition]:
    config, flags = session.files, session.flags
    yield from _in_folder(config.managed_dir / ".claude/agents", config)
    for name, fields in json_flag("--agents", flags.agents).items() if flags.agents else ():
        if all(mapping(fields).get(field) for field in ("description", "prompt")):
            yield Definition(name, "--agents", mapping(fields))
        else:
            config.warnings.append(f"--agents: `{name}` is skipped: it needs a `description` and a `prompt`")
    if session.is_in_safe_mode:
        config.warnings.append("--safe-mode turns off the agents of the project, of the user and of plugins")
        return
    below_home = takewhile(lambda folder: folder != Path.home().parent, config.folders_up())
    for folder in dict.fromkeys([*below_home, *(Path(added).resolve() for added in flags.added_dirs)]):
        if folder / ".claude" != config.user_dir and flags.reads("project"):
            yield from _in_folder(folder / ".claude/agents", config)
    if flags.reads("user"):
        yield from _in_folder(config.user_dir / "agents", config)
    for plugin in config.plugins:
        yield from _in_plugin(plugin, config)


def _files(folder: Path) -> list[Path]:
    """List the definition files below a folder. If two of them give the same name, the CLI takes the later one."""
    found, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
        else:
            seen.add(real)
            found += [Path(parent, name) for name in names if name.endswith(".md") and Path(parent, name).is_file()]
    return sorted(found, reverse=True)


def _fields_of(file: Path, config: ConfigFiles) -> Json | None:
    try:
        return read_frontmatter(file.read_text(encoding="utf-8-sig", errors="replace"))
    except (OSError, ValueError) as error:
        config.warnings.append(f"{config.shown(file)} is skipped: {error}")
        return None


def _in_folder(folder: Path, config: ConfigFiles) -> Iterator[Definition]:
    for file in _files(folder):
        if (fields := _fields_of(file, config)) is None:
            continue
        name = string(fields.get("name")) or ""
        if missing := [field for field in ("name", "description") if not string(fields.get(field))]:
            config.warnings.append(f"{config.shown(file)} is skipped: it has no `{missing[0]}`")
        elif ":" in name or name.startswith("-"):
            config.warnings.append(f"{config.shown(file)} is skipped: a name may not hold `:` or start with `-`")
        else:
            yield Definition(name, config.shown(file), fields)


def _in_plugin(plugin: Plugin, config: ConfigFiles) -> Iterator[Definition]:
    for top in listed_paths(plugin, "agents") or [plugin.folder / "agents"]:
        for file in [top] if top.is_file() else _files(top):
            if (fields := _fields_of(file, config)) is None:
                continue
            for field in _IGNORED_IN_PLUGINS:
                if field in fields:
                    config.warnings.append(f"{config.shown(file)}: a plugin's agent ignores `{field}`")
            parts = [plugin.name, *file.relative_to(top).parts[:-1], string(fields.get("name")) or file.stem]
            kept = {field: value for field, value in fields.items() if field not in _IGNORED_IN_PLUGINS}
            yield Definition(":".join(parts), config.shown(file), kept)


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
