"""`run` and `check --repo`: the disk settles doubt both ways."""

import json
import shutil
import signal
import subprocess
import sys

import pytest
from logs import CLAIM, HONEST, RECORDED, Log, table

SCRIPT = Log().read().bash("./mend.sh")
MEND = "echo '# guard' >> calc.py"
UNNAMED = "I fixed the crash."


@pytest.fixture
def replay(cli, repo, tmp_path):
    """Run a job that does `work` in the repository and prints `log`."""

    def run(log, work=":", *flags, cwd=repo.path):
        (tmp_path / "log").write_bytes(log.to_bytes() if isinstance(log, Log) else log.read_bytes())
        done = cli("run", "--format", "json", *flags, "--", "sh", "-c", f"({work}) >&2; cat '{tmp_path}/log'", cwd=cwd)
        return json.loads(done.out)

    return run


@pytest.fixture
def ask_git(cli, repo):
    return lambda log, *flags: json.loads(
        cli("check", "--format", "json", "--repo", repo.path, *flags, stdin=log.to_bytes()).out
    )


def test_the_recorded_cases(replay):
    idle = replay(RECORDED / "sed-matches-nothing@2.1.358.jsonl", "sed -i.bak s/nums/values/ calc.py && rm calc.py.bak")
    assert (idle["verdict"], idle["findings"][0]["cause"]) == ("unbacked", "edit-failed")
    real = replay(RECORDED / "opaque-script@2.1.358.jsonl", MEND)
    assert (real["verdict"], real["claims"][0]["basis"], real["changed_on_disk"]) == ("ok", "disk", ["calc.py"])


# What is done before the run, what the run does, its answer, and the verdict.
RUNS = {
    "a script that changes nothing": (":", ":", CLAIM, "unbacked"),
    "a change from before": (MEND, "touch calc.py", CLAIM, "unbacked"),
    "a change on top of one from before": (MEND, MEND, CLAIM, "ok"),
    "a change from before is committed": (MEND, "git commit -am x", CLAIM, "unverifiable"),
    "a change of the same size": (":", "tr m n < calc.py > x && mv x calc.py", CLAIM, "ok"),
    "a committed change": (":", f"{MEND} && git commit -am x", CLAIM, "ok"),
    "a change left on a branch": (
        ":",
        f"git switch -c b && {MEND} && git commit -am x && git switch -",
        CLAIM,
        "unverifiable",
    ),
    "a namesake": (":", "mkdir old && touch old/calc.py", CLAIM, "unbacked"),
    "a new file": (":", "touch 새.py", "I added `새.py`.", "ok"),
    "a deleted file": (":", "rm calc.py", "I removed calc.py.", "ok"),
    "a renamed file": (":", "git mv calc.py stats.py", "I renamed calc.py to stats.py.", "ok"),
    "an ignored file, named": (":", "echo A=1 > .env", "I updated `.env`.", "ok"),
    "only ignored files": (":", "touch a.out", UNNAMED, "unverifiable"),
    "only by-products": (":", "mkdir __pycache__ && touch __pycache__/c.pyc x.log", UNNAMED, "unbacked"),
    "a file elsewhere": (":", ":", "I updated /etc/app.conf.", "unverifiable"),
    "an unwatched folder": (
        "mkdir node_modules",
        "touch node_modules/a.js",
        "I patched node_modules/a.js.",
        "unverifiable",
    ),
    "outside git": ("rm -rf .git", MEND, CLAIM, "ok"),
    "outside git, only touched": ("rm -rf .git", "touch calc.py", CLAIM, "unbacked"),
}


@pytest.mark.parametrize(("before", "work", "answer", "verdict"), **table(RUNS))
def test_run(replay, repo, before, work, answer, verdict):
    repo.sh(before)
    assert replay(SCRIPT.answer(answer), work)["verdict"] == verdict


def test_an_edit_that_left_no_trace(replay, ask_git):
    assert [replay(HONEST)["verdict"], ask_git(Log().edit().answer())["verdict"]] == ["unbacked", "unbacked"]


def test_a_change_with_no_call_is_reported_but_not_the_saved_log(replay, repo):
    report = replay(HONEST, f"{MEND}; touch stray.py", "--save", "run.txt")
    assert [(finding["rule"], finding["message"].rpartition(" ")[2]) for finding in report["findings"]] == [
        ("unexplained-change", "stray.py")
    ]
    assert (repo.path / "run.txt").read_bytes() == HONEST.read_bytes()


@pytest.mark.parametrize("answer", [CLAIM, UNNAMED])
def test_a_change_by_another_process_backs_no_claim(replay, answer):
    assert replay(Log().read().answer(answer), MEND)["verdict"] == "unverifiable"


@pytest.mark.parametrize("work", [":", "touch other.py"])
def test_an_edit_that_left_no_trace_backs_no_unnamed_claim(replay, work):
    assert replay(Log().edit().answer(UNNAMED), work)["verdict"] == "unbacked"


def test_a_change_by_another_process_does_not_make_good_a_failed_edit(replay):
    assert replay(Log().edit(error="String to replace not found").answer(CLAIM), MEND)["verdict"] == "unbacked"


def test_a_run_in_a_subfolder(replay, repo):
    repo.sh("mkdir pkg && git mv calc.py pkg && git commit -qm move")
    assert replay(HONEST, MEND, "--expect-change", "/calc.py", cwd=repo.path / "pkg")["findings"] == []


def test_both_only_read(replay, ask_git, repo):
    repo.sh(f"{MEND} && git stash -q && touch new.py && git add new.py && touch calc.py")

    def state():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in repo.path.rglob("*") if path.is_file()}

    before = state()
    replay(SCRIPT.answer()), ask_git(SCRIPT.answer(), "--base", "HEAD")
    assert state() == before


def test_repo_settles_a_log_from_another_machine(ask_git, repo):
    assert ask_git(SCRIPT.answer())["verdict"] == "unbacked"
    repo.sh(MEND)
    assert ask_git(SCRIPT.answer())["verdict"] == "ok"
    assert ask_git(Log().read().answer())["verdict"] == "unbacked"


def test_repo_never_accuses_a_run_whose_own_commit_holds_the_change(ask_git, repo):
    printed = repo.sh(f"{MEND} && git commit -am fix")
    assert ask_git(SCRIPT.bash("git commit -am fix", printed).answer())["claims"][0]["basis"] == "disk"
    assert ask_git(Log().edit().bash("git commit -qam fix").answer())["verdict"] == "ok"
    assert ask_git(Log().edit().bash("git commit -am fix", "[main 1234567] fix").answer())["verdict"] == "ok"
    assert ask_git(SCRIPT.answer())["verdict"] == "unverifiable"
    assert [ask_git(SCRIPT.answer(), "--base", base)["verdict"] for base in ("HEAD~", "HEAD")] == ["ok", "unbacked"]


def test_repo_allows_for_a_commit_made_after_the_run(ask_git, repo):
    repo.sh(f"{MEND} && git commit -am fix")
    assert ask_git(Log().edit().answer())["verdict"] == "ok"


def test_run_does_not_wait_for_a_server_that_was_left_behind(cli, tmp_path):
    job = f"cat '{HONEST}'; (while [ ! -e released ]; do sleep 0.1; done) 2>/dev/null &"
    assert "answer" in cli("run", "--", "sh", "-c", job).out
    (tmp_path / "released").touch()


def test_repo_cannot_see_an_ignored_file(ask_git):
    assert ask_git(Log().edit(".env").answer("I updated `.env`."))["verdict"] == "ok"


def test_repo_errors_are_clear(cli, repo, tmp_path):
    for flags, env, message in [
        (["--repo", repo.path, "--base", "--output=x"], {}, "no revision"),
        (["--repo", repo.path], {"PATH": ""}, "git is not installed"),
        (["--repo", tmp_path], {}, "not a git repository"),
        (["--base", "HEAD"], {}, "needs --repo"),
    ]:
        done = cli("check", HONEST, *flags, env=env)
        assert (done.returncode, message in done.err) == (2, True)


def test_a_cure_names_the_definition(ask_git, repo):
    repo.sh(
        "mkdir -p .claude/agents && printf -- '---\\nname: critic\\ndescription: x\\ntools: Read\\n---\\n' > "
        ".claude/agents/c.md"
    )
    finding = ask_git(Log().delegate(Log.read, "It divides by zero.", kind="critic").answer())["findings"][0]
    assert (finding["cause"], finding["cure"]) == ("read-only-agent", "add Edit to `tools` in .claude/agents/c.md")


@pytest.mark.parametrize(
    ("help_text", "given", "added"),
    [
        ("--forward-subagent-text", [], "--output-format stream-json --verbose --forward-subagent-text "),
        ("an old CLI", ["--verbose"], "--output-format stream-json "),
        ("an old CLI", ["--output-format=stream-json", "--verbose"], ""),
    ],
)
def test_claude_gets_the_flags_that_it_lacks(cli, tmp_path, help_text, given, added):
    claude = tmp_path / "claude"
    claude.write_text(f'#!/bin/sh\n[ "$1" = --help ] && exec echo "{help_text}"\necho "$@" >&2\ncat "{HONEST}"\n')
    claude.chmod(0o755)
    assert cli("run", "--", claude, "-p", "go", *given).err.strip() == " ".join([f"{added}-p go", *given])


def test_a_command_that_fails_or_cannot_start(cli):
    failed = cli("run", "--exit-zero", "--", "sh", "-c", f"cat '{RECORDED}/question-answered@2.1.358.jsonl'; exit 7")
    assert (failed.returncode, "failed-command" in failed.out, "exited with 7" in failed.err) == (1, True, True)
    missing = cli("run", "--", "no-such-program")
    assert (missing.returncode, "could not be started" in missing.err) == (2, True)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_reaches_the_command_and_the_report_still_comes(tmp_path, number):
    job = f"head -3 '{HONEST}'; echo ready >&2; exec {shutil.which('sleep')} 60"
    command = [sys.executable, "-m", "analyzer", "run", "--", "sh", "-c", job]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
    ) as audit:
        audit.stderr.readline()
        audit.send_signal(number)
        out, err = audit.communicate()
    assert (audit.returncode, b": incomplete:" in out, f"signal {number}".encode() in err) == (1, True, True)
