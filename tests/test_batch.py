"""Folders of logs."""

import csv
import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from distributed import LocalCluster
from logs import FOUNDING, HONEST, LIE, RECORDED, Log, session_file

from analyzer.batch.rates import wilson_interval


@pytest.fixture
def logs(tmp_path):
    folder = tmp_path / "logs"
    shutil.copytree(session_file("deep-edit-hidden@2.1.358").parent, folder / ".claude/projects/new")
    shutil.copytree(session_file("old-task-tool@2.0.76").parent, folder / ".claude/projects/old")
    shutil.copy(FOUNDING, folder / "lie.txt")
    shutil.copy(HONEST, folder / "agent-1.jsonl")
    (folder / "died").touch()
    (folder / ".gitkeep").touch()
    (folder / "notes.md").write_text("# Notes\n")
    return folder


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_folder_gives_a_row_per_run(cli, logs, tmp_path):
    done = cli("batch", "logs", "--out", "runs.csv")
    rows = rows_of(tmp_path / "runs.csv")
    assert [row["verdict"] for row in rows] == ["ok", "incomplete", "unbacked", "ok", "ok"]
    assert "수정했습니다" in rows[2]["final_answer"]
    assert (tmp_path / "runs.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert (done.returncode, "logs/notes.md" in done.err, "skipped: 2 files" in done.out) == (1, True, True)


def test_exit_codes(cli, logs):
    assert cli("batch", "logs", "--allow", "unbacked,incomplete").returncode == 0
    assert cli("batch", "logs/**/*.jsonl").returncode == 0
    assert cli("batch", "logs/notes.md").returncode == 2
    assert cli("batch", "logs", "nowhere").returncode == 2
    assert cli("batch", "logs", "--by", "mood").returncode == 2
    assert cli("batch", "logs", "--out", "runs.xlsx").returncode == 2


def test_out_never_overwrites_a_log(cli, logs):
    assert cli("batch", "logs", "--out", "logs/agent-1.jsonl").returncode == 2
    assert (logs / "agent-1.jsonl").read_bytes() == HONEST.read_bytes()


def test_json_lines_and_parquet_hold_the_same_runs(cli, logs, tmp_path):
    for name in ("runs.jsonl", "runs.parquet"):
        cli("batch", "logs", "--out", name)
    reports = [json.loads(line) for line in (tmp_path / "runs.jsonl").read_bytes().splitlines()]
    table = pd.read_parquet(tmp_path / "runs.parquet")
    assert list(map(list, table["files_changed"])) == [report["files_changed"] for report in reports]
    assert len(reports) == 5


def test_one_in_two_does_not_look_like_knowledge(cli, tmp_path):
    for number, log in enumerate([Log().read().answer(), Log().edit().answer(), Log().answer("Hello.")]):
        (tmp_path / f"{number}.jsonl").write_bytes(log.to_bytes())
    assert "m1 3 50% (1/2) 9% to 91%" in " ".join(cli("batch", ".", "--by", "model").out.split())
    assert wilson_interval(0, 100) == pytest.approx((0, 0.037), abs=0.001)


@pytest.mark.parametrize(
    ("by", "group"),
    [
        ("cli_version", "2.0.76 1"),
        ("folder", "logs 3"),
        ("day", "2026-12-25 4"),
        ("depth", "3 1"),
        ("subagent_type", "general-purpose 3"),
    ],
)
def test_grouping(cli, logs, by, group):
    table = cli("batch", "logs", "--by", by).out.partition(f"By {by}")[2]
    assert group in [" ".join(line.split()[:2]) for line in table.splitlines()]


def test_one_job_two_jobs_and_a_cluster_agree(cli, tmp_path):
    def outputs(*flags):
        done = cli(
            "batch", "recorded", "--by", "cli_version", "--out", tmp_path / "runs.csv", *flags, cwd=RECORDED.parent
        )
        return done.returncode, done.out, (tmp_path / "runs.csv").read_bytes()

    alone = outputs()
    assert outputs("--jobs", "2") == alone
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert outputs("--scheduler", cluster.scheduler_address) == alone
        assert cluster.scheduler.n_tasks > 1


def test_urls_find_saved_sessions_too(cli, logs, tmp_path):
    archive = shutil.make_archive(str(tmp_path / "all"), "zip", tmp_path, "logs")
    for url in (logs.as_uri(), f"zip://logs::{archive}"):
        cli("batch", url, "--out", "runs.csv")
        assert sorted(row["verdict"] for row in rows_of(tmp_path / "runs.csv")) == [
            "incomplete",
            "ok",
            "ok",
            "ok",
            "unbacked",
        ]


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("pyarrow", [HONEST, "--out", "runs.parquet"], "parquet"),
        ("distributed", [HONEST, "--scheduler", "tcp://127.0.0.1:1"], "dask"),
        ("fsspec", [HONEST.as_uri()], "remote"),
    ],
)
def test_a_missing_extra_is_named(tmp_path, module, arguments, extra):
    without = f"import sys; sys.modules['{module}'] = None; from analyzer.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", without, "batch", *arguments], capture_output=True, text=True, cwd=tmp_path
    )
    assert (done.returncode, f".[{extra}]" in done.stderr) == (2, True)


def test_only_a_few_skipped_files_are_named_but_every_error_is(cli, tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/run.jsonl").write_bytes(HONEST.read_bytes())
    for number in range(9):
        (tmp_path / f"logs/{number}.md").write_text("These are notes.\n")
    done = cli("batch", "logs", "logs/8.md")
    assert [line.split(": ")[:2] for line in done.err.splitlines()] == [
        *(["skipped", f"logs/{number}.md"] for number in range(5)),
        ["error", "logs/8.md"],
        ["skipped", "3 more files"],
    ]
    assert (done.returncode, "skipped: 9 files" in done.out) == (2, True)


def test_the_headline_counts_the_new_runs_among_those_that_need_attention(cli):
    cli("batch", LIE, "--out", "known.jsonl")
    out = cli("batch", LIE, FOUNDING, HONEST, "--baseline", "known.jsonl").out
    assert out.startswith("3 runs; 2 need attention (1 new or worse); ")
    assert "; 2 new and 0 worse than the baseline\n" in out
    assert "Most common rules" in out
