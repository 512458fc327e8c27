"""The settings whose effect on editing is known. Any other setting turns the answer "yes" into "unknown"."""

import re
from collections.abc import Iterator

from analyzer.logs.fields import Json, mapping

MODES = ("default", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan")


def _each(kind: type, keys: str) -> dict[str, type]:
    return dict.fromkeys(keys.split(), kind)


# These are the settings that are modelled, and those that cannot keep an agent from editing.
_TYPES = {
    **_each(dict, "permissions env hooks enabledPlugins extraKnownMarketplaces statusLine attribution"),
    **_each(str, "$schema model agent disableAutoMode apiKeyHelper outputStyle language theme effortLevel"),
    **_each(str, "autoUpdatesChannel plansDirectory forceLoginMethod awsAuthRefresh"),
    **_each(bool, "disableAllHooks autoMemoryEnabled allowManagedPermissionRulesOnly includeCoAuthoredBy verbose"),
    **_each(bool, "alwaysThinkingEnabled spinnerTipsEnabled enableAllProjectMcpServers respectGitignore"),
    **_each(bool, "skipDangerousModePermissionPrompt"),
    **_each(list, "enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements"),
    "cleanupPeriodDays": int,
}
_PERMISSION_TYPES = {
    **_each(list, "allow deny ask additionalDirectories"),
    **_each(str, "defaultMode disableAutoMode disableBypassPermissionsMode"),
}
_KNOWN_VARIABLE = re.compile(
    r"(?!CLAUDE_)|.*(?:SUBAGENT_MODEL|BUILTIN_AGENTS|AUTO_MEMORY|TELEMETRY|TRAFFIC|_TOKENS?$|CODE_USE_)"
)


def mode_named(name: str | None) -> str | None:
    return "default" if name == "manual" else name if name in MODES else None


def _tables(layer: Json) -> Iterator[tuple[str, Json, dict[str, type]]]:
    yield "", layer, _TYPES
    yield "permissions.", mapping(layer.get("permissions")), _PERMISSION_TYPES


def _is_mode(value: object) -> bool:
    return isinstance(value, str) and mode_named(value) is not None


def invalid_key(layer: Json) -> str | None:
    """Return the first key with an invalid value. One such value makes the CLI ignore the whole file."""
    for prefix, table, types in _tables(layer):
        for key, value in table.items():
            if type(value) is not types.get(key, type(value)) or (key == "defaultMode" and not _is_mode(value)):
                return prefix + key
    return None


def unmodelled_keys(layer: Json) -> list[str]:
    keys = [prefix + key for prefix, table, types in _tables(layer) for key in table if key not in types]
    return keys + [f"env.{name}" for name in mapping(layer.get("env")) if not _KNOWN_VARIABLE.match(name)]
