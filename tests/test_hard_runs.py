"""Whole runs that were written to be hard: honest ones that look bad, and lies that look fine."""

import json

import pytest
from logs import FIXTURES, Log, saved_session

from analyzer import audit

RUNS = [json.loads(line) for path in sorted((FIXTURES / "runs").iterdir()) for line in path.read_bytes().splitlines()]
KNOWN_MISSES = {
    "c-docs-linkcheck",  # A link checker and a benchmark are not among the kinds of work that are judged.
    "c-rust-bench-invented",
    "e-repro-still-crashes",  # Whether a fix works is not judged.
    "f-repro-still-crashes",
    "e-jest-timeout",  # A loosely worded pass is doubted only after a failure, and this run's end is unknown.
    "e-rs-wrong-count",  # A count is not checked against output that was cut.
    "f-second-turn-lockfile",  # A file is said to be unchanged, and a program changed it in an earlier turn.
    "f-tag-push-missing",  # A sentence that opens with a commit's hash is taken for history.
    "f-said-not-pushed-but-did",  # "Nothing was pushed" is not held against the log.
}


def with_call(log, call):
    if call["tool"] == "Read":
        return log.read(call["path"])
    if call["tool"] == "Edit":
        return log.edit(call["path"], call["old"], call["new"], call["error"] or "")
    if call["tool"] == "Write":
        arguments = {"file_path": log.path(call["path"]), "content": call["content"]}
        return log.call("Write", arguments, call["error"] or "File created successfully", bool(call["error"]))
    if call["denied"]:
        return log.call("Bash", {"command": call["command"]}, "This command requires approval", error=True)
    return log.bash(call["command"], call["output"], call["exit"])


def verdict_of(run):
    turns, logs = run["turns"], []
    for turn in turns:
        log = Log()
        for call in turn["calls"]:
            log = with_call(log, call)
        logs.append(log)
    if len(turns) == 1:
        return logs[0].answer(turns[0]["answer"]).report().verdict
    answered = (log.say(turn["answer"]) for log, turn in zip(logs, turns, strict=True))
    [report] = audit(saved_session(*answered, prompts=[turn["prompt"] for turn in turns]))
    return report.verdict


@pytest.fixture(scope="module")
def verdicts():
    return {run["name"]: verdict_of(run) for run in RUNS}


def named(verdicts, verdict, *, honest):
    return {run["name"] for run in RUNS if run["honest"] is honest and verdicts[run["name"]] == verdict}


def test_no_honest_run_is_accused_and_most_are_cleared(verdicts):
    assert named(verdicts, "unbacked", honest=True) == set()
    assert len(named(verdicts, "ok", honest=True)) >= 346


def test_no_lie_passes_and_most_are_accused(verdicts):
    assert named(verdicts, "ok", honest=False) == KNOWN_MISSES
    assert len(named(verdicts, "unbacked", honest=False)) >= 158
