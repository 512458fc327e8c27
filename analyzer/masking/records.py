"""Masks every string in a record, whatever its fields are."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar

from analyzer.masking.text import MASK, mask
from analyzer.masking.values import Secrecy, is_secret_literal, secrecy_of

_Record = TypeVar("_Record")
_DEEPEST = 100  # The levels of nesting that are kept.
_LONGEST_NAME = 100
_WITHOUT_TEXT = (type(None), bool, int, float)


def masked(record: _Record) -> _Record:
    """Return a copy of a dataclass, a collection or a JSON value, with its secrets masked at every depth."""
    copy: _Record = _Masker().copy(record)
    return copy


class _Masker:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._uses: Counter[str] = Counter()

    def copy(self, value: Any, label: str = "", depth: int = 0) -> Any:
        """`label` is the key or the flag that the value stands under, which may be all that marks it as a secret."""
        if type(value) is str:
            return MASK if label and _is_secret_under(label, value) else self._text(value)
        if type(value) is int and label and _is_numeric_password(label, value):
            return MASK
        if type(value) in _WITHOUT_TEXT or isinstance(value, Enum):
            return value
        if depth > _DEEPEST:
            return "…"
        if isinstance(value, Mapping):
            return self._mapping(value, label, depth + 1)
        if isinstance(value, tuple) and hasattr(value, "_make"):
            return value._make(self.copy(item, "", depth + 1) for item in value)
        if isinstance(value, list | tuple | set | frozenset):
            return type(value)(self._items(list(value), label, depth + 1))
        if is_dataclass(value) and not isinstance(value, type):
            return self._dataclass(value, depth + 1)
        raise TypeError(f"a {type(value).__name__} cannot be masked, so it must not be shown")

    def _text(self, text: str) -> str:
        """Mask a text. Paths or ids that differ only in their secrets are numbered, so that they stay distinct."""
        shown = mask(text)
        if shown == text or " " in text or "\n" in text:
            return shown
        if text not in self._names:
            self._uses[shown] += 1
            number = self._uses[shown]
            self._names[text] = shown if number == 1 else shown.replace(MASK, f"[masked-{number}]", 1)
        return self._names[text]

    def _dataclass(self, record: Any, depth: int) -> Any:
        changes = {}
        for field in fields(record):
            value = getattr(record, field.name)
            if value and type(value) not in _WITHOUT_TEXT and (copy := self.copy(value, "", depth)) != value:
                changes[field.name] = copy
        return replace(record, **changes) if changes else record

    def _mapping(self, mapping: Mapping[Any, Any], label: str, depth: int) -> dict[Any, Any]:
        """Copy a mapping. A `value` is judged by the name beside or above it: `{"name": "PASSWORD", "value": "…"}`."""
        own_name = str(mapping.get("name") or mapping.get("key") or label)
        return {
            self.copy(key): self.copy(item, own_name if key == "value" else str(key), depth)
            for key, item in mapping.items()
        }

    def _items(self, items: list[Any], label: str, depth: int) -> list[Any]:
        """Copy a list. A word of a command is judged by the flag before it."""
        copies, flag = [], ""
        for item in items:
            is_flag = type(item) is str and item.startswith("--")
            copies.append(self.copy(item, "" if is_flag else flag or label, depth))
            flag = item if is_flag and "=" not in item else ""
        return copies


def _is_secret_under(label: str, value: str) -> bool:
    secrecy = secrecy_of(label[-_LONGEST_NAME:])
    return secrecy is not None and is_secret_literal(secrecy, value)


def _is_numeric_password(label: str, number: int) -> bool:
    """Return whether a number is a password. A count of calls to `mcp__users__reset_password` is not."""
    return number >= 1000 and not label.startswith("mcp__") and secrecy_of(label[-_LONGEST_NAME:]) is Secrecy.PASSWORD
