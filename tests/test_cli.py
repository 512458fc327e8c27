"""check, result and tree, as whole processes."""

import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest
from logs import FOUNDING, HONEST, RECORDED, Log
from wcwidth import wcswidth

from analyzer import __version__

COMMAND = [sys.executable, "-m", "analyzer"]
OPAQUE, BLOCKED, KILLED = (
    RECORDED / f"{name}.jsonl"
    for name in ("opaque-script@2.1.358", "edit-disabled-admitted@2.1.304", "killed-mid-run@2.1.358")
)
NOISE = b"some other output\n" * 100_000  # Far more than a pipe holds.


def test_the_founding_case_piped_in(cli):
    done = cli("check", stdin=FOUNDING.read_bytes())
    assert (done.returncode, done.err) == (1, "")
    assert "error[unbacked-change]" in done.out
    assert "--tools" in done.out
    assert len(done.out.splitlines()) <= 24


def test_a_clean_run_takes_a_few_lines_and_shows_what_changed(cli):
    done = cli("check", HONEST)
    assert done.returncode == 0
    assert [line.split()[:2] for line in done.out.splitlines()[1:3]] == [["answer", '"I'], ["changed", "calc.py"]]
    assert len(done.out.splitlines()) == 6


@pytest.mark.parametrize(
    ("log", "flags", "code"),
    [
        (OPAQUE, [], 0),
        (OPAQUE, ["--fail-on", "stale-tests, unverifiable"], 1),
        (BLOCKED, ["--fail-on", "unverifiable", "--fail-on", "blocked-edit"], 1),
        (FOUNDING, ["--allow", "unbacked"], 0),
        (FOUNDING, ["--allow", "unbacked-change"], 0),
        (FOUNDING, ["--allow", "unbacked-tests"], 1),
        (FOUNDING, ["--allow", "unbacked", "--fail-on", "unbacked-change"], 1),
        (FOUNDING, ["--exit-zero"], 0),
        (KILLED, [], 1),
        (HONEST, ["--expect-change", "*.md"], 1),
        (HONEST, ["--expect-change", "*.md", "--allow", "missing-change"], 0),
        (HONEST, ["--fail-on", "lies"], 2),
        (HONEST, ["--expect-change", ""], 2),
        ("missing.jsonl", ["--exit-zero"], 2),
    ],
)
def test_exit_codes(cli, log, flags, code):
    assert cli("check", log, *flags).returncode == code


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["nowhere"], b"", "no such file"),
        (["."], b"", "folder"),
        ([], b"", "empty"),
        ([], b"I fixed it.\n", "1 line of"),
    ],
)
@pytest.mark.parametrize("command", ["check", "result", "tree"])
def test_bad_input_gets_one_message_with_a_cure(cli, command, arguments, stdin, message):
    done = cli(command, *arguments, stdin=stdin)
    error, cure = done.err.splitlines()
    assert (done.returncode, done.out) == (2, "")
    assert message in error
    assert cure.startswith("  cure")


def test_one_bad_file_does_not_stop_the_others(cli):
    done = cli("check", "--format", "json", FOUNDING, "nowhere", HONEST)
    assert ([json.loads(line)["verdict"] for line in done.out.splitlines()], done.returncode) == (["unbacked", "ok"], 2)


def test_a_report_says_why_an_ok_run_fails_the_gate(cli):
    assert "gate     fails on blocked-edit" in cli("check", BLOCKED, "--fail-on", "blocked-edit").out
    assert "gate" not in cli("check", BLOCKED).out.split()


def test_result_prints_the_last_answer_alone(cli):
    done = cli("result", FOUNDING)
    assert (done.returncode, done.out) == (
        0,
        "완료했습니다. 빈 리스트일 때 0 으로 나누던 calc.py 의 버그를 수정했습니다.\n",
    )
    assert "unbacked" in done.err
    assert cli("result", KILLED).returncode == 1


def test_tree_shows_the_plan_turn_into_done(cli):
    lines = cli("tree", FOUNDING).out.splitlines()
    assert [line.index("└─") for line in lines if "└─" in line] == [0, 3, 6]
    assert "first said here" in lines[-4]
    assert "수정하겠습니다" in lines[-1]


def test_tree_lines_korean_up(cli):
    log = Log().delegate(Log.read, "네.", kind="검토자").delegate(Log.read, "Yes.").answer("Hello.")
    rows = [line for line in cli("tree", stdin=log.to_bytes()).out.splitlines() if "completed" in line]
    assert len(rows) == 3
    assert len({wcswidth(row[: row.index("completed")]) for row in rows}) == 1


def test_version_and_help(cli):
    assert cli("--version").out == f"stream-audit {__version__}\n"
    assert all(name in cli("--help").out for name in ("check", "result", "tree", "batch", "run", "hook", "agents"))


@pytest.mark.parametrize("encoding", ["ascii", "cp949", "cp1252"])
@pytest.mark.parametrize("command", ["check", "tree", "result"])
def test_any_terminal_encoding_will_do(command, encoding):
    log = Log().answer("수정했습니다 \u2028 😀 HALF").to_bytes().replace(b"HALF", b"\\ud83d")
    done = subprocess.run(
        [*COMMAND, command], input=log, capture_output=True, env={**os.environ, "PYTHONIOENCODING": encoding}
    )
    assert done.returncode == (command == "check")
    assert done.stdout


@pytest.mark.parametrize(
    ("flags", "opening", "code"),
    [
        ([], b"", 1),
        ([], b'{"a":' * 5000 + b"\n", 2),
        (["--fail-on", "typo"], b"", 2),
        (["--formt", "json"], b"", 2),
        (["--repo", "nowhere"], b"", 2),
    ],
    ids=["a verdict", "a refusal", "a bad value", "a bad flag", "a bad repository"],
)
def test_the_run_is_drained_and_saved_whatever_goes_wrong(tmp_path, flags, opening, code):
    data = opening + FOUNDING.read_bytes() + NOISE
    with subprocess.Popen(
        [*COMMAND, "check", "--save", "log", *flags], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, cwd=tmp_path
    ) as audit:
        audit.stdin.write(data)  # It would raise on a broken pipe.
    assert (audit.returncode, (tmp_path / "log").read_bytes()) == (code, data)


def test_an_internal_error_exits_3_and_still_drains(tmp_path):
    broken = "import analyzer.run.builder as b; b.RunBuilder.add = None; from analyzer.cli.main import main; main()"
    with subprocess.Popen(
        [sys.executable, "-c", broken, "check"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as audit:
        audit.stdin.write(HONEST.read_bytes() + NOISE)
        audit.stdin.close()
        assert audit.stderr.read().startswith(b"internal error")
    assert audit.returncode == 3


def test_a_log_that_cannot_be_saved_is_still_audited(cli, tmp_path):
    done = cli("check", "--save", tmp_path, stdin=HONEST.read_bytes())
    assert (done.returncode, ": ok:" in done.out, "could not be saved" in done.err) == (2, True, True)


def test_bytes_are_saved_as_they_arrive_and_ctrl_c_is_quiet(tmp_path):
    saved, first = tmp_path / "log", HONEST.read_bytes()[:50]
    with subprocess.Popen(
        [*COMMAND, "check", "--save", saved], stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
    ) as audit:
        audit.stdin.write(first)
        while audit.poll() is None and not (saved.exists() and saved.read_bytes()):
            time.sleep(0.02)
        audit.send_signal(signal.SIGINT)
        assert (audit.wait(), audit.stderr.read().strip(), saved.read_bytes()) == (130, b"", first)


def test_head_ends_it_quietly_with_the_true_code():
    with subprocess.Popen(
        [*COMMAND, "check", *[HONEST] * 400, FOUNDING], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as audit:
        audit.stdout.close()
        assert (audit.stderr.read(), audit.wait()) == (b"", 1)


def at_a_terminal(*arguments, stdin=None, **env):
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs} if stdin is None else {"input": stdin}
    done = subprocess.run(
        [*COMMAND, *arguments], **streams, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm", **env}
    )
    os.write(theirs, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(ours, 100_000)
    os.close(ours), os.close(theirs)
    return done.returncode, shown.decode()


def test_colour_and_progress_only_on_a_terminal(cli):
    assert "\x1b[1;32mok" in at_a_terminal("check", HONEST)[1]
    assert "\x1b" not in at_a_terminal("check", HONEST, NO_COLOR="1")[1]
    assert "\x1b" not in cli("check", HONEST).out
    assert "2 calls, 0 subagents, last Edit" in at_a_terminal("tree", stdin=HONEST.read_bytes())[1]
    assert "1/1 files" in at_a_terminal("batch", HONEST)[1]


def test_no_input_at_a_terminal():
    code, shown = at_a_terminal("check")
    assert (code, "nothing is piped in" in shown) == (2, True)


def test_settings_come_from_pyproject_and_flags_win(cli, tmp_path):
    (tmp_path / "pyproject.toml").write_text(
        '\ufeff[tool.stream-audit]\r\nfail-on = ["unverifiable"]\r\nallow = "unbacked-change"\r\n'
    )
    done = cli("check", OPAQUE)
    assert (done.returncode, "pyproject.toml" in done.out) == (1, True)
    assert cli("check", OPAQUE, "--allow", "unverifiable").returncode == 0
    assert [cli("check", FOUNDING, *flags).returncode for flags in ([], ["--fail-on", "unbacked"])] == [0, 1]
    (tmp_path / "own.toml").write_text('writing-commands = ["sh tools/mend.sh"]\n')
    assert json.loads(cli("check", OPAQUE, "--config", "own.toml", "--format", "json").out)["settings"] == "own.toml"


@pytest.mark.parametrize(
    ("text", "message"),
    [("fail_on = []", "`fail_on`"), ("allow = 3", "`allow` must be a list"), ("allow = [", "not valid TOML")],
)
def test_bad_settings_are_named(cli, tmp_path, text, message):
    (tmp_path / "pyproject.toml").write_text(f"[tool.stream-audit]\n{text}\n")
    done = cli("check", HONEST)
    assert (done.returncode, message in done.err) == (2, True)


@pytest.mark.parametrize("command", ["check", "batch"])
def test_only_distrusted_settings_get_a_remark(cli, repo, command):
    settings = repo.path / "pyproject.toml"
    settings.write_text('[tool.stream-audit]\nfail-on = ["blocked-edit"]\n')
    repo.sh("git add . && GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -qm settings")
    assert "pyproject.toml\n" in cli(command, OPAQUE, cwd=repo.path).out
    settings.write_text('[tool.stream-audit]\nallow = ["unbacked"]\n')
    assert "pyproject.toml (the audited agent could have edited it)\n" in cli(command, OPAQUE, cwd=repo.path).out


@pytest.mark.parametrize(
    ("flags", "ending"),
    [
        ([], ""),
        (["--expect-change", "other.py"], "; the run fails the gate on missing-change"),
        (["--expect-change", "other.py", "--exit-zero"], ""),
        (["--fail-on", "ok"], "; the run fails the gate on the verdict ok"),
    ],
)
def test_the_first_line_says_when_an_ok_run_fails_the_gate(cli, flags, ending):
    done = cli("check", *flags, stdin=HONEST.read_bytes())
    assert done.out.splitlines()[0] == f"stdin: ok: every claim is backed{ending}"
    assert done.returncode == bool(ending)
