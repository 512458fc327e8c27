"""Finds the CLI's settings and plugins for a folder, and whether the folder is trusted."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from analyzer.agents.flags import ClaudeFlags, json_flag
from analyzer.agents.known_settings import invalid_key
from analyzer.common.errors import AuditError
from analyzer.disk.git import Git
from analyzer.logs.fields import Json, items, mapping, string

_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}


class Layer(NamedTuple):
    source: str
    scope: str  # managed, flag, local, project or user.
    values: Json
    path: Path | None = None


class Plugin(NamedTuple):
    name: str
    folder: Path
    manifest: Json


class ConfigFiles:
    def __init__(self, folder: Path, flags: ClaudeFlags) -> None:
        self.folder, self.flags = folder, flags
        self.warnings: list[str] = []
        self.repository = next((place for place in (folder, *folder.parents) if (place / ".git").exists()), None)
        self.user_dir = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
        self.managed_dir = Path(flags.managed_dir or _MANAGED.get(sys.platform, "/etc/claude-code"))
        self.layers = list(filter(self._is_valid, self._layers()))  # The layer with the highest precedence comes first.
        self.plugins = [self._plugin(name, path) for name, path in self._plugin_folders()]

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

    def folders_up(self) -> list[Path]:
        """The folder and its parents, up to the root of its repository."""
        places = [self.folder, *self.folder.parents]
        return places[: places.index(self.repository) + 1] if self.repository else places

    def is_trusted(self, layer: Layer) -> bool:
        """The CLI ignores a repository's allow rules until somebody has accepted the trust dialog there."""
        if layer.scope not in ("project", "local") or self.folder / ".claude" == self.user_dir:
            return True
        state = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
        projects = mapping(self.read_json(state).get("projects"))
        if any(mapping(projects.get(place.as_posix())).get("hasTrustDialogAccepted") for place in self.folders_up()):
            return True
        try:
            return layer.scope == "local" and not Git(str(self.folder)).ask("ls-files", "--", str(layer.path))
        except AuditError:
            return True

    def _layers(self) -> Iterator[Layer]:
        parts = sorted((self.managed_dir / "managed-settings.d").glob("*.json"), reverse=True)
        yield from (self._layer(path, "managed") for path in (*parts, self.managed_dir / "managed-settings.json"))
        if self.flags.settings:
            yield Layer("--settings", "flag", json_flag("--settings", self.flags.settings))
        own = {
            (self.repository or self.folder) / ".claude/settings.local.json": "local",
            self.folder / ".claude/settings.local.json": "local",
            self.folder / ".claude/settings.json": "project",
            self.user_dir / "settings.json": "user",
        }
        yield from (self._layer(path, scope) for path, scope in own.items() if self.flags.reads(scope))

    def _layer(self, path: Path, scope: str) -> Layer:
        return Layer(self.shown(path), scope, self.read_json(path), path)

    def _is_valid(self, layer: Layer) -> bool:
        """Return whether the CLI would use this layer. It uses managed settings even if a value in them is invalid."""
        if layer.scope != "managed" and (key := invalid_key(layer.values)):
            self.warnings.append(f"{layer.source} is ignored, all of it: `{key}` has an invalid value")
            return False
        return True

    def _plugin(self, name: str, folder: Path) -> Plugin:
        manifest = self.read_json(folder / ".claude-plugin/plugin.json")
        return Plugin(string(manifest.get("name")) or name, folder, manifest)

    def _plugin_folders(self) -> Iterator[tuple[str, Path]]:
        for folder in self.flags.plugin_dirs:
            if not os.path.isdir(folder):
                self.warnings.append(f"--plugin-dir {folder} is no folder")
            yield Path(folder).resolve().name, Path(folder).resolve()
        installed = mapping(self.read_json(self.user_dir / "plugins/installed_plugins.json").get("plugins"))
        states: dict[str, object] = {}
        for layer in reversed(self.layers):
            states |= mapping(layer.values.get("enabledPlugins"))
        for key in filter(states.get, states):
            entries = map(mapping, items(installed.get(key)) or [installed.get(key)])
            here = (one for one in entries if self.folder.is_relative_to(string(one.get("projectPath")) or self.folder))
            if path := next((string(entry.get("installPath")) for entry in here), None):
                yield key.partition("@")[0], Path(path)


def listed_paths(plugin: Plugin, field: str) -> list[Path]:
    """Return the paths in a field of the plugin's manifest, which may give one path or several."""
    value = plugin.manifest.get(field)
    return [plugin.folder / path for path in items(value) or [value] if isinstance(path, str)]
