"""What a team can tell the audit about its own commands, tools and wording."""

import os
from dataclasses import dataclass, fields

from analyzer.errors import AuditError

_TABLE = "stream-audit"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field but `source` is a key of `[tool.stream-audit]`, spelt there with hyphens."""

    fail_on: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    read_only_commands: tuple[str, ...] = ()
    writing_commands: tuple[str, ...] = ()
    test_commands: tuple[str, ...] = ()
    read_only_tools: tuple[str, ...] = ()
    writing_tools: tuple[str, ...] = ()
    test_tools: tuple[str, ...] = ()
    claim_phrases: tuple[str, ...] = ()
    source: str | None = None  # The file that they came from.


def load_settings(path: str | os.PathLike[str] | None = None) -> Settings:
    """Read a TOML file; by default the nearest `pyproject.toml`, from here up to the repository's root."""
    name = os.fspath(path) if path is not None else _nearest_pyproject()
    if name is None:
        return Settings()
    try:
        with open(name, encoding="utf-8-sig") as file:
            text = file.read()
        # Somebody else's pyproject.toml need not even be valid.
        if path is None and _TABLE not in text:
            return Settings()
        import tomllib

        table = tomllib.loads(text)
    except OSError as error:
        raise AuditError(f"{name}: {error.strerror}", "check the path of the settings file") from error
    except ValueError as error:
        raise AuditError(f"{name} is not valid TOML in UTF-8: {error}", "correct the file") from error
    if "tool" in table or os.path.basename(name) == "pyproject.toml":
        tools = table.get("tool")
        table = tools.get(_TABLE, {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise AuditError(f"{name}: tool.{_TABLE} must be a table", f"write [tool.{_TABLE}] above its keys")
    values = {key.replace("-", "_"): _strings(name, key, value) for key, value in table.items()}
    return Settings(source=name, **values) if values else Settings()


def _nearest_pyproject() -> str | None:
    folder = os.curdir
    while True:
        if os.path.isfile(name := os.path.normpath(os.path.join(folder, "pyproject.toml"))):
            return name
        parent = os.path.join(folder, os.pardir)
        if os.path.exists(os.path.join(folder, ".git")) or os.path.abspath(parent) == os.path.abspath(folder):
            return None
        folder = parent


def _strings(name: str, key: str, value: object) -> tuple[str, ...]:
    keys = [field.name.replace("_", "-") for field in fields(Settings) if field.name != "source"]
    if key not in keys:
        raise AuditError(f"{name}: unknown setting `{key}`", f"use one of {', '.join(keys)}")
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(item, str) and item.strip() for item in values):
        raise AuditError(f"{name}: `{key}` must be a list of strings, none blank", f'write {key} = ["..."]')
    return tuple(values)
