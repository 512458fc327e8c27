"""Reads the fields of a record, any of which may be missing or have the wrong type.

Each function returns the expected type, or else None or an empty value.
"""

from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]
_NOTHING: Json = {}
_LARGEST = 2**53


def string(value: object) -> str | None:
    return value if type(value) is str else None


def count(value: object) -> int | None:
    if type(value) is int:
        return value if 0 <= value < _LARGEST else None
    amount = number(int(value) if type(value) is str and value.isdecimal() and len(value) < 16 else value)
    return None if amount is None else int(amount)


def number(value: object) -> float | None:
    if (type(value) is int or type(value) is float) and 0 <= value < _LARGEST:
        return value
    return None


def mapping(value: object) -> Json:
    return value if type(value) is dict else _NOTHING


def items(value: object) -> list[Any]:
    return value if type(value) is list else []


def text_of(content: object) -> str:
    """Return the text of a message's content, which is a string or a list of blocks."""
    if type(content) is str:
        return content
    return "\n".join([text for block in items(content) if (text := string(mapping(block).get("text")))])


def main_argument(arguments: Json, keys: tuple[str, ...]) -> str:
    """Return the string under the first of `keys` that has one, or else the first string among the arguments."""
    for key in keys:
        if type(value := arguments.get(key)) is str:
            return value
    return next((value for value in arguments.values() if type(value) is str), "")


def integer(value: object) -> int | None:
    """Return the value if it is an integer. Unlike a count it may be negative, as an exit code can be."""
    return value if type(value) is int else None
