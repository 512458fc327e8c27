"""Runs `batch` in this process, which spares each test the import of pandas."""

import json
from pathlib import Path

from logs import Log
from typer.testing import CliRunner

from analyzer.cli.app import application


def batch(*arguments):
    done = CliRunner().invoke(
        application("batch"), ["batch", "--jobs", "1", *map(str, arguments)], catch_exceptions=False
    )
    assert "internal error" not in done.stderr
    return done


def rows(*arguments):
    return [json.loads(line) for line in batch(*arguments, "--format", "json").stdout.splitlines()]


def put(folder="runs", **logs):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, log in logs.items():
        Path(folder, name).write_bytes(log.to_bytes())


def lie(session, text="I fixed calc.py.", **result):
    return Log(session=session).read().answer(text, **result)


def honest(session, **result):
    return Log(session=session).edit().answer(**result)


def looping(session, times, **result):
    log = Log(session=session)
    for _ in range(times):
        log = log.bash("cat missing.txt", "No such file", code=1)
    return log.answer("I could not read it.", **result)


def over_budget(session, cost=1):
    return Log(session=session).read().result(subtype="error_max_budget_usd", is_error=True, total_cost_usd=cost)
