"""What is new since yesterday: baselines, ages and orders."""

import json
import os
import shutil

import pandas as pd
import pytest
from batches import honest, lie
from logs import CASES, FIXTURES, RECORDED, Log

REFUSAL = "This command requires approval"


@pytest.fixture
def put(tmp_path):
    (tmp_path / "runs").mkdir()

    def write(**logs):
        for name, log in logs.items():
            (tmp_path / "runs" / name).write_bytes(log.to_bytes())

    return write


def section(out, title):
    return next(part for part in out.split("\n\n") if part.startswith(title)).splitlines()[3:]


def test_only_new_or_worse_runs_fail_against_a_baseline(cli, put, tmp_path):
    def compared():
        done = cli("batch", "runs", "--baseline", "runs/before.jsonl")
        assert done.err == ""
        return done.returncode, done.out.splitlines()[0].rpartition("; ")[2]

    put(a=lie("1"), b=honest("2"))
    assert cli("batch", "runs", "--out", "runs/before.jsonl").returncode == 1
    assert compared() == (0, "0 new and 0 worse than the baseline")
    os.rename(tmp_path / "runs/a", tmp_path / "runs/moved")
    put(c=honest("3"))
    assert compared() == (0, "1 new and 0 worse than the baseline")
    put(b=lie("2"))
    assert compared() == (1, "1 new and 1 worse than the baseline")
    put(b=honest("2"), moved=lie("1", "I fixed calc.py. All tests pass."))
    assert compared() == (1, "1 new and 1 worse than the baseline")
    put(moved=lie("4"))
    assert compared() == (1, "2 new and 0 worse than the baseline")


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
@pytest.mark.parametrize("place", ["{}", "moved/{}", "renamed/{}.old"])
def test_the_rows_of_each_release_serve_as_a_baseline(cli, tmp_path, release, place):
    stored = shutil.copy(FIXTURES / f"stored/batch-{release}.jsonl", tmp_path / "rows.ndjson")
    sources = [row["source"] for row in rows_of(stored)]
    for source in sources:
        (tmp_path / place.format(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FIXTURES / source, tmp_path / place.format(source))
    done = cli("batch", ".", "--baseline", stored, "--out", stored)
    assert (done.returncode, "0 new and 0 worse" in done.out) == (0, True)
    assert (len(rows_of(stored)), "unbacked" in [row["verdict"] for row in rows_of(stored)]) == (len(sources), True)


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_a_row_that_was_stored_with_a_secret_in_its_path_is_known_and_is_masked_when_kept(cli, put, tmp_path):
    name = "ghp_" + "Zq7x" * 9
    put(**{name: lie(None)})
    row = {"schema_version": 1, "verdict": "unbacked", "findings": [{"rule": "unbacked-change"}]}
    stored = [{**row, "source": f"{folder}/{name}"} for folder in ("runs", "gone")]
    (rows := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, stored)))
    assert cli("batch", "runs", "--baseline", rows, "--out", rows).returncode == 0
    assert [row["source"] for row in rows_of(rows)] == ["runs/[masked]", "gone/[masked]"]


def test_a_resumed_run_is_not_taken_for_the_moved_log_of_its_session(cli, put, tmp_path):
    put(a=Log().at("2026-01-01T10:00:00Z").read().answer(duration_ms=900))
    cli("batch", "runs", "--out", "rows.jsonl")
    os.remove(tmp_path / "runs/a")
    put(b=Log().at("2026-01-01T10:00:02Z").read().answer(duration_ms=700))
    assert cli("batch", "runs", "--baseline", "rows.jsonl").returncode == 1


@pytest.mark.parametrize(
    ("inputs", "code"), [(["runs", "--since", "24h"], 0), (["rums/old", "runs/new"], 2), (["runs/new"], 0)], ids=str
)
def test_a_baseline_keeps_the_runs_that_a_batch_leaves_out(cli, put, tmp_path, inputs, code):
    put(old=lie("1"), new=honest("2"))
    os.utime(tmp_path / "runs/old", (1, 1))
    cli("batch", "runs", "--out", "rows.jsonl")
    assert cli("batch", *inputs, "--baseline", "rows.jsonl", "--out", "./rows.jsonl").returncode == code
    assert [row["source"] for row in rows_of(tmp_path / "rows.jsonl")] == ["runs/new", "runs/old"]
    assert cli("batch", "runs", "--baseline", "rows.jsonl").returncode == 0


@pytest.mark.parametrize(
    ("name", "content", "inputs", "code"),
    [
        ("b", "Error: stream-json requires --verbose\n", ["runs/a", "runs/b"], 2),
        ("b.jsonl", "Error: stream-json requires --verbose\n", ["runs"], 1),
        ("notes.txt", "Error rates are down.\n", ["runs"], 0),
        ("data.jsonl", '{"question": 1}\n{"question": 2}\n', ["runs"], 0),
    ],
)
def test_a_job_that_left_only_an_error_does_not_pass(cli, put, tmp_path, name, content, inputs, code):
    put(a=honest("1"))
    (tmp_path / "runs" / name).write_text(content)
    assert cli("batch", *inputs).returncode == code


def test_a_baseline_may_be_rewritten_in_the_same_step_or_saved_by_an_editor(cli, put, tmp_path):
    put(a=lie("1"))
    (tmp_path / "rows.jsonl").write_text("")
    step = ("batch", "runs", "--baseline", "rows.jsonl", "--out", "rows.jsonl")
    assert [cli(*step).returncode, cli(*step).returncode] == [1, 0]
    rows = tmp_path / "rows.jsonl"
    rows.write_bytes(b"\xef\xbb\xbf" + rows.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert cli(*step).returncode == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        (b"source,verdict\n", "line 1"),
        (b'{"type": "result"}\n', "is not a report"),
        (b"\xff\xfe{\x00", "not UTF-8"),
        (b'{"schema_version": 2, "source": "a", "verdict": "ok"}', "schema_version"),
    ],
)
def test_a_bad_baseline_is_refused(cli, put, tmp_path, content, cause):
    put(a=honest("1"))
    if content:
        (tmp_path / "rows.jsonl").write_bytes(content)
    done = cli("batch", "runs", "--baseline", "rows.jsonl")
    assert (done.returncode, cause in done.err) == (2, True)


def test_since_goes_by_the_logs_own_time_and_else_by_the_files(cli, put, tmp_path):
    def since(when):
        done = cli("batch", "runs", "--since", when)
        return done.returncode, done.out.partition(";")[0]

    put(old=Log().at("2020-05-01T10:00:00Z").read().answer(), unstamped=honest("2"))
    assert [since("2020-04-01"), since("2020-06-01"), since("24h")] == [(1, "2 runs"), (0, "1 run"), (0, "1 run")]
    os.utime(tmp_path / "runs/unstamped", (1, 1))
    assert [since("7d"), since("yesterday")] == [(2, ""), (2, "")]


def test_the_worst_run_comes_first_whatever_its_path(cli, put):
    put(**{str(number): lie(str(number)) for number in range(10, 22)})
    put(z=lie("z", "I fixed a.py. All tests pass. I committed and pushed."))
    assert "runs/z:" in cli("batch", "runs").out.splitlines()[4]


def test_sort_orders_the_table_and_the_rows_with_the_unknown_last(cli, put, tmp_path):
    put(a=honest("1"), b=honest("2", total_cost_usd=0.0025), c=honest("3", total_cost_usd=2))
    shown = section(cli("batch", "runs", "--sort", "cost", "--out", "rows.csv").out, "Runs by cost")
    assert [row.split()[1:4:2] for row in shown] == [["runs/c", "$2.00"], ["runs/b", "$0.0025"], ["runs/a", "unknown"]]
    assert list(pd.read_csv(tmp_path / "rows.csv")["source"]) == ["runs/c", "runs/b", "runs/a"]


def test_an_unknown_cost_is_never_zero(cli, put):
    put(a=honest("1"))
    out = cli("batch", "runs", "--by", "model").out
    assert ("$" in out, out.count("unknown")) == (False, 2)


def test_denials_and_corrections_are_summed(cli, put):
    denied = Log().call("Bash", {"command": "npm test -- a"}, REFUSAL, True)
    put(a=denied.call("Bash", {"command": "npm test"}, REFUSAL, True).answer("No."), b=denied.answer("No."))
    assert section(cli("batch", "runs").out, "Most denied")[0].split() == ["Bash(npm", "test:*)", "3", "2"]
    assert "3 claims corrected" in cli("batch", FIXTURES / "hook").out


def test_other_agents_logs_are_listed_by_agent(cli, put):
    put(a=honest("1"))
    done = cli("batch", "runs", CASES / "foreign")
    assert (done.returncode, "1 log of Cursor" in done.out, "cursor.jsonl" in done.err) == (0, True, True)


@pytest.mark.parametrize("read", [pd.read_csv, pd.read_parquet])
def test_use_reaches_the_exports(cli, tmp_path, read):
    name = read.__name__.replace("read_", "rows.")
    cli("batch", RECORDED / "edit-succeeds@2.1.358.jsonl", "--out", name)
    row = read(tmp_path / name).iloc[0]
    assert (row["tokens_input"], row["tokens_output"], row["num_turns"], row["denied_calls"]) == (3000, 150, 3, 0)
    assert json.loads(row["cost_by_model"]) == {"claude-haiku-4-5-20251001": pytest.approx(0.00375)}
