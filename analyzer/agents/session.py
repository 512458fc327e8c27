"""The session that a run would get from its flags and settings: its tools, permission rules, mode and hooks."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from analyzer.agents.files import ConfigFiles, Layer, listed_paths
from analyzer.agents.flags import ClaudeFlags
from analyzer.agents.hooks import has_hook
from analyzer.agents.known_settings import MODES, mode_named, unmodelled_keys
from analyzer.common.errors import AuditError
from analyzer.common.permissions import ToolRule, tool_rules
from analyzer.logs.fields import Json, items, mapping, string

BEYOND_A_PROJECT = ("auto", "bypassPermissions")  # Neither a project's settings nor a definition can choose these.
_UNMODELLED_VARIABLES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB")


class PlannedSession:
    def __init__(self, folder: str, flags: ClaudeFlags) -> None:
        if not os.path.isdir(folder):
            raise AuditError(f"{folder} is not a folder", "name the folder that the run will start in")
        if flags.permission_mode and not mode_named(flags.permission_mode):
            raise AuditError(f"`{flags.permission_mode}` is not a permission mode", f"use one of {', '.join(MODES)}")
        self.flags = flags
        self.files = ConfigFiles(Path(folder).resolve(), flags)
        self._layers = self.files.layers
        managed = [layer for layer in self._layers if layer.scope == "managed"]
        is_locked = any(layer.values.get("allowManagedPermissionRulesOnly") for layer in managed)
        ruling = managed if is_locked else self._layers
        allowing = [layer for layer in ruling if _permissions(layer).get("allow")]
        trusted = list(filter(self.files.is_trusted, allowing))
        self.tools = None if flags.tools in (None, "default") else tool_rules(flags.tools, "--tools")
        self.deny = tool_rules(list(flags.disallowed_tools), "--disallowedTools") + _rules(ruling, "deny")
        self.ask = _rules(ruling, "ask")
        self.allow = tool_rules([] if is_locked else list(flags.allowed_tools), "--allowedTools")
        self.allow += _rules(trusted, "allow")
        self.untrusted_allow = _rules([layer for layer in allowing if layer not in trusted], "allow")
        self.model = flags.model or self.variable("ANTHROPIC_MODEL") or string(self._setting("model"))
        self.lead = flags.agent or string(self._setting("agent"))
        self.mode = self._mode()

    def variable(self, name: str) -> str | None:
        """Return an environment variable. The `env` table of the settings overrides the real environment."""
        values = (mapping(layer.values.get("env")).get(name) for layer in self._layers)
        return next((str(value) for value in values if value is not None), os.environ.get(name))

    def is_on(self, variable: str) -> bool:
        return (self.variable(variable) or "").lower() in ("1", "true", "yes", "on")

    @property
    def is_in_safe_mode(self) -> bool:
        return self.flags.safe_mode or self.is_on("CLAUDE_CODE_SAFE_MODE")

    @property
    def has_memory(self) -> bool:
        return self._setting("autoMemoryEnabled") is not False and not self.is_on("CLAUDE_CODE_DISABLE_AUTO_MEMORY")

    @property
    def is_refused_to_root(self) -> bool:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        return self.mode == "bypassPermissions" and is_root and not self.is_on("IS_SANDBOX")

    def unmodelled(self) -> Iterator[str]:
        """Yield the flags, variables and settings that are in force and whose effect is unknown."""
        yield from self.flags.unmodelled
        yield from ["--safe-mode"] if self.is_in_safe_mode else []
        yield from filter(self.is_on, _UNMODELLED_VARIABLES)
        yield from (f"`{key}` in {layer.source}" for layer in self._layers for key in unmodelled_keys(layer.values))

    def hook_for(self, tool: str, event: str) -> str | None:
        """Return the file that has a hook that could allow or deny this tool."""
        if self._setting("disableAllHooks") or self.is_in_safe_mode:
            holders = [(layer.source, layer.values) for layer in self._layers if layer.scope == "managed"]
        else:
            holders = [*((layer.source, layer.values) for layer in self._layers), *self._plugin_hooks]
        return next((source for source, holder in holders if has_hook(holder, tool, event)), None)

    @cached_property
    def _plugin_hooks(self) -> list[tuple[str, Json]]:
        found = []
        for plugin in self.files.plugins:
            paths = [plugin.folder / "hooks/hooks.json", *listed_paths(plugin, "hooks")]
            holders = (plugin.manifest, mapping(plugin.manifest.get("hooks")), *map(self.files.read_json, paths))
            found += [(f"the plugin {plugin.name}", holder) for holder in holders]
        return found

    def _setting(self, key: str) -> object:
        return next((layer.values[key] for layer in self._layers if key in layer.values), None)

    def _disables(self, key: str) -> bool:
        return any("disable" in (layer.values.get(key), _permissions(layer).get(key)) for layer in self._layers)

    def _mode(self) -> str:
        layer = next((layer for layer in self._layers if "defaultMode" in _permissions(layer)), None)
        stored = layer and string(_permissions(layer)["defaultMode"])
        if layer and layer.scope in ("project", "local") and stored in BEYOND_A_PROJECT:
            stored = None
        mode = mode_named(self.flags.permission_mode or stored) or "default"
        if mode == "auto" and (self._disables("disableAutoMode") or "haiku" in (self.model or "")):
            return "default"
        return "default" if mode == "bypassPermissions" and self._disables("disableBypassPermissionsMode") else mode


def _permissions(layer: Layer) -> Json:
    return mapping(layer.values.get("permissions"))


def _rules(layers: list[Layer], kind: str) -> list[ToolRule]:
    return [rule for layer in layers for rule in tool_rules(items(_permissions(layer).get(kind)), layer.source)]
