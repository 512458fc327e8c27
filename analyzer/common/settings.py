"""What a team can tell the audit: what a job must do, and how to read its own commands, tools and wording."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

from analyzer.common.errors import AuditError
from analyzer.common.lazy import Pattern

_TABLE = "stream-audit"
_NEAR_MISS = Pattern(r"(?i)(?:tools?\.)?stream[-_. ]?audit(?:or|s)?")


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
    source: str | None = None  # The file that the settings came from.
    expect_change: tuple[str, ...] = ()
    forbid_change: tuple[str, ...] = ()
    expect_call: tuple[str, ...] = ()
    waive: tuple[str, ...] = ()
    forbid_call: tuple[str, ...] = ()
    max_cost: float | None = None  # In US dollars, for each run.

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            # A string in place of a list would be read letter by letter.
            if isinstance(value, str) and name not in ("source", "max_cost"):
                object.__setattr__(self, name, (value,))


KEYS = [field.name.replace("_", "-") for field in fields(Settings) if field.name != "source"]


def crediting(settings: Settings) -> tuple[str, ...]:
    """Return the settings that make a command or a tool count as a write or as a test run."""
    return (*settings.writing_commands, *settings.test_commands, *settings.writing_tools, *settings.test_tools)


def load_settings(path: str | os.PathLike[str] | None = None) -> Settings:
    """Read a TOML file; by default the nearest `pyproject.toml` that has settings, up to the repository's root."""
    if path is None:
        found = (_read(place, is_asked_for=False) for place in pyproject_places() if os.path.isfile(place))
        return next((settings for settings in found if settings.source), Settings())
    settings = _read(os.fspath(path), is_asked_for=True)
    if settings.source is None:
        raise AuditError(
            f"{os.fspath(path)} holds no settings", f"write them under [tool.{_TABLE}], or name another file"
        )
    return settings


def _read(name: str, *, is_asked_for: bool) -> Settings:
    try:
        with open(name, "rb") as file:
            return parse_settings(file.read(), name, is_asked_for=is_asked_for)
    except OSError as error:
        raise AuditError(f"{name}: {error.strerror}", "check the path of the settings file") from error


def pyproject_places() -> Iterator[str]:
    """Yield the places where a `pyproject.toml` is looked for, the nearest first."""
    folder = os.curdir
    while True:
        yield os.path.normpath(os.path.join(folder, "pyproject.toml"))
        parent = os.path.join(folder, os.pardir)
        if os.path.exists(os.path.join(folder, ".git")) or os.path.abspath(parent) == os.path.abspath(folder):
            return
        folder = parent


def parse_settings(content: bytes, name: str, *, is_asked_for: bool) -> Settings:
    # A pyproject.toml that never mentions this tool is not parsed, so an error in it cannot stop an audit.
    if not is_asked_for and b"streamaudit" not in content.lower().translate(None, b"-_. \0"):
        return Settings()
    import tomllib

    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise AuditError(f"{name} is not valid TOML in UTF-8: {error}", "correct the file") from error
    values: dict[str, Any] = {
        key.replace("-", "_"): _dollars(name, value) if key == "max-cost" else _strings(name, key, value)
        for key, value in _own_table(document, name).items()
    }
    return Settings(source=name, **values) if values else Settings()


def _own_table(document: dict[str, Any], name: str) -> dict[str, Any]:
    cure = f"write [tool.{_TABLE}] above its keys"
    for header in _headers(document):
        if _NEAR_MISS.fullmatch(header) and header != f"tool.{_TABLE}":
            raise AuditError(f"{name}: the table [{header}] would be ignored", cure)
    if "tool" not in document and os.path.basename(name) != "pyproject.toml":
        return document
    tools = document.get("tool")
    table = tools.get(_TABLE, {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise AuditError(f"{name}: tool.{_TABLE} must be a table", cure)
    return table


def _headers(table: dict[str, Any], depth: int = 3) -> Iterator[str]:
    for key, inner in table.items():
        if isinstance(inner, dict):
            yield key
            yield from (f"{key}.{header}" for header in (_headers(inner, depth - 1) if depth > 1 else ()))


def is_amount(value: object) -> bool:
    """Return whether a value can be a budget. NaN cannot, because no cost would ever exceed it."""
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf


def _dollars(name: str, value: Any) -> float:
    if not is_amount(value):
        raise AuditError(f"{name}: `max-cost` must be a number of dollars, 0 or more", "write max-cost = 2.50")
    return float(value)


def _strings(name: str, key: str, value: object) -> tuple[str, ...]:
    if key not in KEYS:
        raise AuditError(f"{name}: unknown setting `{key}`", f"use one of {', '.join(KEYS)}")
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(item, str) and item.strip() for item in values):
        raise AuditError(f"{name}: `{key}` must be a list of strings, none blank", f'write {key} = ["..."]')
    return tuple(values)
