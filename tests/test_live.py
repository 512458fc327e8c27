"""`--live`: a line for each call, as it ends."""

import os
import subprocess
import sys

import pytest
from hostile import LEAK, MARKUP, SECRETS, hostile_log
from logs import DENIAL, Log
from test_report_formats import assert_inert

from analyzer import Settings
from analyzer.auditing.pipeline import read_chunks
from analyzer.cli.live import LiveView

CHECK = [sys.executable, "-m", "analyzer", "check"]


@pytest.fixture
def watch(capsys):
    def lines(log):
        view = LiveView(is_arriving=False)
        read_chunks([log.to_bytes()], Settings(), watcher=view.on_event, onlooker=view.observer_of)
        view.finish()
        return capsys.readouterr().err.splitlines()

    return lines


def test_a_call_has_its_agent_target_outcome_and_time(watch):
    log = Log().at("2026-03-01T10:00:00Z").ask("Bash", {"command": "make"}).at("2026-03-01T10:00:03Z").reply("t1")
    lines = watch(log.delegate(lambda inner: inner.edit(error=DENIAL), "No.", kind="fixer"))
    assert lines[:3] == [
        "    2 ok           3.0 s  Bash make",
        "    5 denied       0.0 s    [fixer] Edit calc.py",
        f"      ! denied: {DENIAL}",
    ]


def test_a_loop_is_folded_and_its_failure_is_announced_once(watch):
    log = Log()
    for _ in range(50):
        log = log.bash("make lint", code=2)
    assert [" ".join(line.split()) for line in watch(log.read())] == [
        "2 failed Bash make lint",
        "! the same Bash call has now failed 3 times",
        "... the same call ran 50 times in a row",
        "102 ok Read calc.py",
    ]


def test_calls_that_take_turns_are_a_loop_but_real_work_is_not(watch):
    polling = working = Log()
    for number in range(10):
        polling = polling.bash("sleep 5").bash("gh run view")
        working = working.edit(new=str(number)).bash("pytest", code=1)
    assert [line.strip() for line in watch(polling)[3:]] == ["... the same 2 calls ran in a loop, 20 calls in all"]
    assert len(watch(working)) == 20


def test_live_lines_are_inert_and_masked_and_leave_the_report_alone(cli):
    log = hostile_log(f"{LEAK} {MARKUP}")
    live, quiet = cli("check", "--live", stdin=log), cli("check", stdin=log)
    assert (live.out, quiet.err) == (quiet.out, "")
    assert "masked" in live.err
    assert [secret for secret in SECRETS if secret in live.err] == []
    assert_inert(live.err)


def test_a_line_is_printed_while_the_run_goes_on():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*CHECK, "--live"], **pipes) as process:
        process.stdin.write(Log().read().to_bytes())
        process.stdin.flush()
        assert b"Read calc.py" in process.stderr.readline()
        process.communicate()


@pytest.mark.parametrize(("flags", "is_shown"), [([], True), (["--no-live"], False)])
def test_it_is_on_by_default_for_a_pipe_and_a_terminal(flags, is_shown):
    screen, terminal = pytest.importorskip("pty").openpty()
    subprocess.run([*CHECK, *flags], input=Log().read().to_bytes(), stdout=subprocess.PIPE, stderr=terminal)
    os.write(terminal, b"END")
    assert (b"Read calc.py" in os.read(screen, 4096)) is is_shown
