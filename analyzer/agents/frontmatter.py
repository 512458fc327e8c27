"""A definition's frontmatter, read as leniently as the CLI reads it."""

import json
import re
from typing import Any

import yaml

_BLOCK = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_PLAIN_FIELD = re.compile(r"^([\w-]+):[ \t]+(\S.*)$", re.MULTILINE)


def read_frontmatter(text: str) -> dict[str, Any]:
    """Return the fields. If the CLI would skip the file, raise ValueError with the reason."""
    if not (block := _BLOCK.match(text)):
        raise ValueError("it does not open with frontmatter between two `---` lines")
    try:
        fields = _load(block[1])
    except (yaml.YAMLError, RecursionError):
        try:
            fields = _load(_PLAIN_FIELD.sub(_quoted_if_invalid, block[1]))
        except (yaml.YAMLError, RecursionError) as error:
            raise ValueError(f"its frontmatter is not YAML ({getattr(error, 'problem', 'too deep')})") from error
    if not isinstance(fields, dict):
        raise ValueError("its frontmatter holds no fields")
    return fields


def _load(text: str) -> object:
    return yaml.load(text, yaml.BaseLoader)  # Every value is text: `name: no` is no boolean.


def _quoted_if_invalid(field: re.Match[str]) -> str:
    """Quote a value that is not valid YAML, such as the one in `description: Use when: it breaks`."""
    try:
        _load(field[0])
    except yaml.YAMLError:
        return f"{field[1]}: {json.dumps(field[2].strip())}"
    return field[0]
