"""The session that a run would get: its flags, and the settings files that apply to its folder."""

import json
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from analyzer.disk.git import Git
from analyzer.errors import AuditError
from analyzer.permissions import ToolRule, tool_rules
from analyzer.stream.events import Json
from analyzer.stream.fields import items, mapping, string

MODES = ("default", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan")
_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}


@dataclass(frozen=True, kw_only=True)
class Flags:
    """As they would be given to `claude`."""

    tools: str | None = None
    allowed_tools: tuple[str, ...] = ()
    disallowed_tools: tuple[str, ...] = ()
    permission_mode: str | None = None
    agents: str | None = None
    agent: str | None = None
    model: str | None = None
    settings: str | None = None
    plugin_dirs: tuple[str, ...] = ()
    managed_dir: str | None = None


def mode_named(name: str | None) -> str | None:
    return "default" if name == "manual" else name if name in MODES else None


class Session:
    def __init__(self, folder: str, flags: Flags) -> None:
        if not os.path.isdir(folder):
            raise AuditError(
                f"{folder} is no folder",
                "name the folder that the run will start in; a list of tools is one argument, as in Edit,Write",
            )
        if flags.permission_mode and not mode_named(flags.permission_mode):
            raise AuditError(f"`{flags.permission_mode}` is no permission mode", f"use one of {', '.join(MODES)}")
        self.flags = flags
        self.folder = Path(folder).resolve()
        self.warnings: list[str] = []
        self.user_dir = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
        self.managed_dir = Path(flags.managed_dir or _MANAGED.get(sys.platform, "/etc/claude-code"))
        self._layers = self._read_layers()
        self.tools = None if flags.tools in (None, "default") else tool_rules(flags.tools, "--tools")
        self.deny = tool_rules(list(flags.disallowed_tools), "--disallowedTools") + self._rules("deny")
        self.ask = self._rules("ask")
        rules = self._rules("allow")
        untrusted = self._untrusted_files() if rules else []
        self.untrusted_allow = [rule for rule in rules if rule.source in untrusted]
        self.allow = tool_rules(list(flags.allowed_tools), "--allowedTools") + [
            rule for rule in rules if rule.source not in untrusted
        ]
        modes = (string(mapping(layer.get("permissions")).get("defaultMode")) for layer in self._layers.values())
        self.mode = mode_named(flags.permission_mode or next(filter(None, modes), None)) or "default"
        self.model = flags.model or os.environ.get("ANTHROPIC_MODEL") or self._first("model")
        self.lead = flags.agent or self._first("agent")

    def shown(self, path: Path) -> str:
        if path.is_relative_to(self.folder):
            return path.relative_to(self.folder).as_posix()
        return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)

    def read_json(self, path: Path) -> Json:
        try:
            return mapping(json.loads(path.read_bytes())) if path.is_file() else {}
        except (OSError, ValueError, RecursionError) as error:
            self.warnings.append(f"{self.shown(path)} is ignored: it cannot be read as JSON ({error})")
            return {}

    def enabled_plugins(self) -> list[str]:
        states = {
            name: state
            for layer in reversed(self._layers.values())
            for name, state in mapping(layer.get("enabledPlugins")).items()
        }
        return [name for name, state in states.items() if state]

    def hook_for(self, tool: str, event: str) -> str | None:
        """The settings file with a hook that could decide on this tool."""
        if self._first_value("disableAllHooks"):
            return None
        return next((source for source, layer in self._layers.items() if has_hook(layer, tool, event)), None)

    def _read_layers(self) -> dict[str, Json]:
        """By precedence, the strongest first."""
        managed = self.managed_dir / "managed-settings.json"
        layers = {self.shown(managed): self.read_json(managed)}
        if self.flags.settings:
            layers["--settings"] = json_flag("--settings", self.flags.settings)
        for path in (
            self.folder / ".claude/settings.local.json",
            self.folder / ".claude/settings.json",
            self.user_dir / "settings.json",
        ):
            layers[self.shown(path)] = self.read_json(path)
        return layers

    def _rules(self, kind: str) -> list[ToolRule]:
        return [
            rule
            for source, layer in self._layers.items()
            for rule in tool_rules(items(mapping(layer.get("permissions")).get(kind)), source)
        ]

    def _first_value(self, key: str) -> object:
        return next((layer[key] for layer in self._layers.values() if key in layer), None)

    def _first(self, key: str) -> str | None:
        return string(self._first_value(key))

    def _untrusted_files(self) -> list[str]:
        """The CLI ignores a repository's allow rules until somebody has accepted the trust dialog there."""
        state = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
        projects = mapping(self.read_json(state).get("projects"))
        places = (self.folder, *self.folder.parents)
        if any(mapping(projects.get(place.as_posix())).get("hasTrustDialogAccepted") for place in places):
            return []
        if self.folder / ".claude" == self.user_dir:
            return []
        local = ".claude/settings.local.json"
        try:
            is_tracked = bool(Git(str(self.folder)).ask("ls-files", "--", str(self.folder / local)))
        except AuditError:
            is_tracked = False
        return [".claude/settings.json", *([local] if is_tracked else [])]


def json_flag(flag: str, value: str) -> Json:
    """A flag's value is JSON, or the path of a file of it."""
    try:
        parsed = json.loads(value if value.lstrip().startswith("{") else Path(value).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise AuditError(f"{flag} cannot be read: {error}", "give a JSON object, as for claude") from error
    return mapping(parsed)


def has_hook(holder: Json, tool: str, event: str) -> bool:
    entries = map(mapping, items(mapping(holder.get("hooks")).get(event)))
    return any(_matches(string(entry.get("matcher")) or "*", tool) for entry in entries)


def _matches(matcher: str, tool: str) -> bool:
    if re.fullmatch(r"[\w|, ]+", matcher):
        return tool in re.split(r"[|, ]+", matcher)
    try:
        return matcher == "*" or re.search(matcher, tool) is not None
    except re.error:
        return True
