"""The flags that a run will be started with."""

import json
from dataclasses import dataclass
from pathlib import Path

from analyzer.common.errors import AuditError
from analyzer.logs.fields import Json, mapping


@dataclass(frozen=True, kw_only=True)
class ClaudeFlags:
    tools: str | None = None
    allowed_tools: tuple[str, ...] = ()
    disallowed_tools: tuple[str, ...] = ()
    permission_mode: str | None = None
    agents: str | None = None
    agent: str | None = None
    model: str | None = None
    settings: str | None = None
    setting_sources: str | None = None
    plugin_dirs: tuple[str, ...] = ()
    added_dirs: tuple[str, ...] = ()
    safe_mode: bool = False
    permission_prompt_tool: str | None = None
    unmodelled: tuple[str, ...] = ()
    # The folder of the managed settings, if it is not the system's. The CLI has no such flag.
    managed_dir: str | None = None

    def reads(self, source: str) -> bool:
        """Return whether the CLI reads the settings of this source: `user`, `project` or `local`."""
        return self.setting_sources is None or source in self.setting_sources.replace(" ", "").split(",")


def json_flag(flag: str, value: str) -> Json:
    """Read a flag's value, which is JSON or the path of a JSON file."""
    try:
        parsed = json.loads(value if value.lstrip().startswith("{") else Path(value).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise AuditError(f"{flag} cannot be read: {error}", "give a JSON object, as for claude") from error
    return mapping(parsed)
