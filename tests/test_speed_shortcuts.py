"""No shortcut changes a result."""

import json
import sys
from pathlib import Path

import pytest
from logs import FIXTURES, Log

from analyzer import audit
from analyzer.common import lazy
from analyzer.evidence import doubts, names
from analyzer.evidence.shell import programs
from analyzer.sources import reader

sys.path.insert(0, str(Path(__file__).parent.parent / "benchmarks"))
import shapes


def rows(pattern):
    return [json.loads(line) for file in sorted(FIXTURES.glob(pattern)) for line in file.read_bytes().splitlines()]


def sources():
    yield from sorted(path for path in FIXTURES.rglob("*@*.jsonl"))
    yield from (shapes.log_of(shape, 12).encode() for shape in shapes.SHAPES)
    for row in rows("answers/**/*.jsonl") + rows("other-claims.jsonl"):
        yield Log().read().answer(row["text"]).to_bytes()
    for command in [row["command"] for row in rows("commands.jsonl")] + ["git tag v1", "git status"]:
        yield Log().bash(command).answer("I fixed calc.py, and created the release.").to_bytes()
    delta = {"type": "stream_event", "event": {"type": "ping"}, "session_id": "s1"}
    yield Log().add(json.dumps(delta, separators=(",", ":")).encode()).answer().to_bytes()


def test_reports_are_the_same_with_every_shortcut_off(monkeypatch):
    def reports():
        return [report.to_dict() for source in sources() for report in audit(source)]

    def every_index(sieve, text):
        return sorted(sieve._always.union(*sieve._by_word.values()))

    quick = reports()
    monkeypatch.setattr(reader, "SIGNS", reader.SIGNS._replace(deltas=()))
    monkeypatch.setattr(programs, "is_plainly_reading", lambda command: False)
    monkeypatch.setattr(lazy.Terms, "may_match", lambda terms, text: True)
    monkeypatch.setattr(lazy.Sieve, "passing", every_index)
    monkeypatch.setattr(names, "_FEW", sys.maxsize)
    monkeypatch.setattr(doubts, "_anchor", lambda pattern: "")
    assert len(quick) > 1000
    assert reports() == quick


@pytest.mark.parametrize("format_", ["text", "json"])
def test_check_prints_the_same_on_any_number_of_cores(cli, tmp_path, format_):
    (tmp_path / "empty").touch()
    logs = sorted((FIXTURES / "recorded").glob("*.jsonl"))
    one, three = (cli("check", *logs[:9], "empty", *logs[9:], "--format", format_, "--jobs", jobs) for jobs in (1, 3))
    assert (one.returncode, "it is empty" in one.err) == (2, True)
    assert (three.returncode, three.out, three.err) == (one.returncode, one.out, one.err)
