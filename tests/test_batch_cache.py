"""The cache may save time, and may never change a result."""

import os
import pickle
import shutil
import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path

import pytest
from batches import batch, honest, lie, put, rows
from logs import FIXTURES, RECORDED, Log, session_file

from analyzer.batch import cache, store, work
from analyzer.batch.store import Store, store_path

SECRET = "ghp_" + "Zq7x" * 9


@pytest.fixture(autouse=True)
def audited(monkeypatch, tmp_path):
    """The names of the files that were audited, rather than taken from the cache."""
    names, audit_log = [], work._audit_log
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(work, "_audit_log", lambda source, *more: names.append(source) or audit_log(source, *more))
    return names


@pytest.fixture
def again(audited):
    """Runs a batch, holds it to one without the cache, and returns its verdicts and the files that it audited."""

    def run(*arguments):
        audited.clear()
        cached, names = rows(*arguments), list(audited)
        assert cached == rows(*arguments, "--no-cache")
        return [row["verdict"] for row in cached], names

    return run


def test_a_second_batch_audits_nothing_and_prints_the_same(audited):
    inputs = (RECORDED, FIXTURES / "other-agents", FIXTURES / "cases/foreign")
    first, count = batch(*inputs, "--out", "first.jsonl"), len(audited)
    second = batch(*inputs, "--out", "second.jsonl")
    assert (count > 50, len(audited)) == (True, count)
    assert (second.exit_code, second.stdout, second.stderr) == (first.exit_code, first.stdout, first.stderr)
    assert Path("first.jsonl").read_bytes() == Path("second.jsonl").read_bytes()


def test_workers_fill_the_cache_too(cli, again):
    put(a=honest("1"), b=lie("2"))
    cli("batch", "runs", "--jobs", "2")
    assert again("runs") == (["ok", "unbacked"], [])


def test_a_log_is_known_by_its_content_and_not_by_its_size_or_time(again):
    put(a=honest("1"), b=honest("2"))
    again("runs")
    before = os.stat("runs/a")
    Path("runs/a").write_bytes(Path("runs/a").read_bytes().replace(b'"Edit", "input"', b'"Read", "input"'))
    os.utime("runs/a", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert again("runs") == (["unbacked", "ok"], ["runs/a"])
    put(a=honest("1").next_turn().read())
    assert again("runs") == (["incomplete", "ok"], ["runs/a"])


@pytest.mark.parametrize(
    ("folder", "pattern"),
    [
        (session_file("deep-edit-hidden@2.1.358").parent, "agent-*.jsonl"),
        (session_file("deep-edit-hidden@2.1.358").parent, "*.meta.json"),
        (session_file("old-task-tool@2.0.76").parent, "agent-*.jsonl"),
        (FIXTURES / "other-agents/codex-subagent-edits.disk", "rollout-*.jsonl"),
    ],
    ids=["subagents", "their descriptions", "the old layout", "Codex"],
)
def test_each_file_of_a_subagent_may_come_go_or_change(again, folder, pattern):
    shutil.copytree(folder, "runs")
    files = sorted(Path("runs").rglob(pattern))
    assert files
    for file in files:
        content = file.read_bytes()
        file.unlink()
        again("runs")
        for part in (content, content[: len(content) // 2], content):
            file.write_bytes(part)
            again("runs")


def test_the_flags_the_settings_and_the_shown_path_are_part_of_the_key(again):
    put(a=honest("1"))
    again("runs")
    assert again("runs", "--by", "model", "--sort", "cost")[1] == []
    assert again("runs", "--forbid-change", "**")[1] == ["runs/a"]
    assert again("./runs")[1] == ["./runs/a"]
    Path("pyproject.toml").write_text('[tool.stream-audit]\nfail-on = ["ok"]\n')
    assert again("runs")[1] == ["runs/a"]


@pytest.mark.parametrize("change", ["package/rule.py", "libraries/genai_prices-9.dist-info"])
def test_other_code_or_another_library_starts_afresh(again, monkeypatch, tmp_path, change):
    put(a=honest("1"))
    put("package", **{"rule.py": Log()})
    put("libraries")
    monkeypatch.setattr(cache, "_PACKAGE", tmp_path / "package")
    monkeypatch.syspath_prepend(tmp_path / "libraries")
    assert [again("runs")[1], again("runs")[1]] == [["runs/a"], []]
    Path(change).write_text("new")
    assert again("runs")[1] == ["runs/a"]


def test_a_commit_matters_only_if_it_changes_which_settings_apply(again, repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    put("../runs", a=Log().bash("./mend.sh").answer("Done."), b=Log(session="2").edit("pyproject.toml").answer("Done."))
    Path("pyproject.toml").write_text('[tool.stream-audit]\nwriting-commands = ["./mend.sh"]\n')
    assert "untrusted-settings" in str(rows("../runs")[0])
    repo.sh("git add . && git commit -qm settings")
    assert again("../runs")[1] == ["../runs/a", "../runs/b"]
    assert "untrusted-settings" not in str(rows("../runs")[0])
    repo.sh("git commit -qm other --allow-empty")
    assert again("../runs")[1] == ["../runs/b"]  # It wrote the settings, so git is asked every time.


def test_only_masked_text_is_kept_and_only_its_user_can_read_it():
    put(**{SECRET: Log().bash(f"deploy --token {SECRET}", SECRET, code=1).answer(f"Use the key {SECRET}")})
    Path("runs/saved").write_bytes(
        session_file("deep-edit-hidden@2.1.358")
        .read_bytes()
        .replace(b'"sessionId":"', b'"sessionId":"%s-' % SECRET.encode())
    )
    batch("runs")
    path = Path(store_path())
    assert (b"Use the key" in path.read_bytes(), SECRET.encode() in path.read_bytes()) == (True, False)
    assert [stat.S_IMODE(one.stat().st_mode) for one in (path, path.parent)] == [0o600, 0o700]


def test_nothing_else_makes_a_cache(cli):
    put(a=honest("1"))
    batch("runs", "--no-cache")
    cli("check", "runs/a")
    assert not os.path.exists(store_path())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"no database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"never-attempted", b"never-attempte_"),
        lambda data: data.replace(b"checksum", b"checksun"),
    ],
    ids=["replaced", "cut", "a changed byte", "another table"],
)
def test_a_damaged_cache_costs_only_time_and_mends_itself(again, damage):
    put(a=lie("1"))
    again("runs")
    Path(store_path()).write_bytes(damage(Path(store_path()).read_bytes()))
    assert again("runs") == (["unbacked"], ["runs/a"])
    again("runs")
    assert again("runs") == (["unbacked"], [])


def test_a_locked_or_unwritable_cache_costs_only_time(again, monkeypatch, tmp_path):
    put(a=lie("1"))
    again("runs")
    monkeypatch.setattr(store, "_LOCK_SECONDS", 0.01)
    with closing(sqlite3.connect(store_path())) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert again("runs") == (["unbacked"], ["runs/a"])
    assert again("runs") == (["unbacked"], [])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "runs/a/below a file"))
    assert again("runs") == (["unbacked"], ["runs/a"])


def test_an_entry_can_hold_only_reports():
    class Program:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    assert (cache._unpacked(pickle.dumps(Program())), os.path.exists("ran")) == (None, False)


def test_old_entries_are_dropped_and_then_the_least_used(monkeypatch):
    def on_day(day, read=(), write=()):
        monkeypatch.setattr(time, "time", lambda: day * 86_400)
        with closing(Store()) as kept:
            for key in write:
                kept.put(key.encode(), b"x" * 100)
            return "".join(key for key in read if kept.get(key.encode()))

    on_day(0, write="ab")
    on_day(20, read="a")
    on_day(31, write="c")
    assert on_day(31, read="abc") == "ac"
    monkeypatch.setattr(store, "MOST_BYTES", 250)
    on_day(32, read="c", write="d")
    assert on_day(32, read="abcd") == "cd"
