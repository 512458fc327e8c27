"""What was written against 1.0.0 keeps working. `fixtures/stored/surface-1.0.0.json` was taken from that release."""

import json
from pathlib import Path

import pytest
from logs import FIXTURES
from surface import surface

RELEASED = json.loads((FIXTURES / "stored/surface-1.0.0.json").read_bytes())


@pytest.fixture(scope="module")
def current():
    return surface(Path(__file__).parent.parent)


@pytest.mark.parametrize("part", RELEASED)
def test_nothing_is_gone(current, part):
    assert [entry for entry in RELEASED[part] if entry not in current[part]] == []


@pytest.mark.parametrize("part", ["required arguments", "required inputs"])
def test_nothing_new_is_required(current, part):
    released_names = set(RELEASED["names"])
    added = set(current[part]) - set(RELEASED[part])
    assert [entry for entry in added if part == "required inputs" or entry.split("(")[0] in released_names] == []
