"""A run is never lost, and nothing hangs."""

import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from logs import HONEST, LIE, Log, table

from analyzer.auditing.auditor import Auditor
from analyzer.batch.executors import audit_all
from analyzer.batch.work import audit_files
from analyzer.reports.formats import Format
from analyzer.sources.launch import with_stream_flags

CLEANING = "head -2 $LIE; until [ -s out/k ]; do sleep .05; done; {} >&2; tail -n+3 $LIE"
SAVES = {
    "a stray argument": "cat $LIE | sa check --save out/k --expect-change a.py b.py",
    "a stray argument that exists": "cat $LIE | sa check --save out/k --expect-change a.py calc.py",
    "a mistyped flag before a folder": "cat $LIE | sa check --save out/k --rep .",
    "a flag given twice": "cat $LIE | sa check --save out/k --format json --format text",
    "git clean": f"({CLEANING.format('git clean -qfd')}) | sa check --save out/k",
    "git stash under run": f"sa run --save out/k -- sh -c '{CLEANING.format('git stash -qu')}'",
    "emptied in place": f"({CLEANING.format('truncate -s0 out/k')}) | sa check --save out/k",
    "its own source": "mkdir out; cp $LIE out/k; (head -2 out/k; sleep 1; tail -n+3 out/k) | sa check --save out/k",
    "a pipe as a path": "sa check <(cat $LIE) --save out/k",
    "a file": "sa check $LIE --save out/k",
    "--tee": "mkdir out; cat $LIE | sa check --tee > out/k",
    "--tee under run": "mkdir out; sa run --tee -- cat $LIE > out/k",
}


@pytest.mark.parametrize("lines", **table(SAVES))
def test_the_whole_log_is_kept(script, repo, tmp_path, lines):
    assert script(lines).returncode in (1, 2)
    assert (repo.path / "out/k").read_bytes() == LIE.read_bytes()
    assert (os.listdir(repo.path / "out"), list(tmp_path.glob("stream-audit-*"))) == (["k"], [])


@pytest.mark.parametrize("flags", ["--save calc.py/k", "--save -", "--save --exit-zero", "--sav k", "--save ../fifo"])
def test_a_log_that_cannot_go_there_is_kept_elsewhere(script, repo, flags):
    done = script(f"mkfifo ../fifo; cat $LIE | sa check {flags}")
    assert Path(re.search(r"kept in (\S+)", done.stderr)[1]).read_bytes() == LIE.read_bytes()
    assert (done.returncode, repo.sh("git status --short")) == (2, "")


@pytest.mark.parametrize(
    "flags", ["--save calc.py/k", "--report json=calc.py/k", "--report pdf=a", "--save a --report json=a"]
)
def test_run_refuses_a_bad_target_before_the_job_starts(script, repo, flags):
    assert (script(f"sa run {flags} -- touch ran").returncode, (repo.path / "ran").exists()) == (2, False)


def test_one_audit_writes_several_formats(script, repo):
    done = script("cat $LIE | sa check --tee --report json=r/a.json --report html=r/a.html | wc -l")
    assert (int(done.stdout), "error[unbacked-change]" in done.stderr) == (len(LIE.read_bytes().splitlines()), True)
    assert [(repo.path / "r" / name).read_text()[:3] for name in ("a.json", "a.html")] == ['{"s', "<!d"]


@pytest.mark.parametrize(
    ("lines", "shown"),
    **table(
        {
            "a child that writes on": (
                'sa run -- sh -c "cat $LIE; (while echo tick; do sleep .2; done) 2>&- &"',
                "unbacked",
            ),
            "a FIFO in a batch": ("mkdir l; cp $LIE l; mkfifo l/f; sa batch 'l/*'", "1 run;"),
            "a FIFO among subagents": (
                "cp -r $R/deep-edit-hidden@2.1.358.disk l; cd l; mkfifo $(echo */subagents)/agent-x.jsonl; sa batch .",
                "1 run",
            ),
            "a FIFO among definitions": (
                "mkdir -p .claude/agents; mkfifo .claude/agents/a.md .claude/settings.json; sa agents",
                "Explore",
            ),
            "loops of links": ("mkdir l; cp $LIE l; ln -s . l/x; ln -s . l/y; sa batch 'l/**/*.jsonl'", "1 run;"),
        }
    ),
)
def test_nothing_hangs(script, lines, shown):
    assert shown in script(lines).stdout


def test_a_failed_export_leaves_the_old_file(script, repo):
    done = script("echo old > o.csv; ulimit -f 4; sa batch $R --out o.csv")
    assert (done.returncode, repo.sh("cat o.csv; git status --short")) == (2, "old\n?? o.csv\n")


def test_a_flag_given_twice_is_honoured_or_refused(script):
    assert (
        "By model, day" in script("sa batch $LIE --out a.csv --out b.html --by model --by day; cat a.csv b.html").stdout
    )
    assert "more than once" in script("sa check $LIE --format json --format text").stderr


def test_an_archive_is_named(script):
    done = script("cp $LIE a; tar czf l.tgz a; python -m zipfile -c l.zip a; sa check l.tgz l.zip")
    assert (done.returncode, done.stderr.count("it is an archive")) == (2, 2)


class Killing(Auditor):
    def of_path(self, path, source):
        if "fatal" in path.name:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().of_path(path, source)


def test_a_batch_outlives_a_dead_worker():
    work = partial(audit_files, cwd=".", auditor=Killing())
    audited = list(audit_all([*[str(HONEST)] * 70, "fatal", *[str(HONEST)] * 70], work, jobs=2))
    assert [len(file.reports) for file in audited] == [1] * 70 + [0] + [1] * 70
    assert "killed" in audited[70].reason


@pytest.mark.parametrize("step", ["touch f{}.py", "echo x > f{}.py"])
def test_a_long_chain_is_read(step):
    log = Log().bash(" && ".join(map(step.format, range(1900)))).answer("I created f0.py.")
    assert log.report().verdict == "ok"


@pytest.mark.parametrize(("item", "code"), [("{},", 2), ("x", 1)])
def test_a_huge_line_is_read_or_refused_under_a_memory_cap(script, tmp_path, item, code):
    body = item * (60_000_000 // len(item))
    line = '{"type":"system","subtype":"x","a":' + (f'"{body}"}}' if item == "x" else f"[{body}0]}}")
    (tmp_path / "log").write_text(LIE.read_text() + line)
    done = script("ulimit -v 1000000; sa check ../log")
    assert (done.returncode, "which is the limit" in done.stderr) == (code, code == 2)


@pytest.mark.parametrize(
    "starter", ["timeout 600 claude", "env X=1 claude", "npx @anthropic-ai/claude-code@2", "sudo -u claude /bin/claude"]
)
def test_flags_are_added_behind_a_wrapper(monkeypatch, starter):
    monkeypatch.setattr("analyzer.sources.claude.launch._help_of", lambda starter: "--forward-subagent-text")
    forwarding = "" if starter.startswith("sudo") else " --forward-subagent-text"
    command = with_stream_flags([*starter.split(), "-p", "claude"])
    assert " ".join(command) == f"{starter} --output-format stream-json --verbose{forwarding} -p claude"


def test_a_script_that_would_print_no_stream_is_refused_before_it_starts(script, repo):
    assert script("sa run -- sh -c 'touch ran; claude -p hi'").returncode == 2
    assert not (repo.path / "ran").exists()


@pytest.mark.parametrize("shell", ["", "sh -c"])
def test_text_output_is_refused_before_the_job_starts(script, repo, shell):
    job = "claude -p fix --output-format text"
    command = f"sh -c '{job}'" if shell else job
    done = script(f"printf '#!/bin/sh\\ntouch ran' > c; install c claude; PATH=$PWD:$PATH sa run -- {command}")
    assert (done.returncode, "no events" in done.stderr, (repo.path / "ran").exists()) == (2, True, False)


@pytest.mark.parametrize(
    "step",
    [
        "sa run --save k -- sh -c 'echo Not logged in; exit 1'",
        "echo Not logged in | sa check --save k",
        "echo Not logged in | sa check --save k --typo",
    ],
)
def test_an_error_message_does_not_replace_a_saved_log(script, step):
    done = script(f"cp $LIE k; cp $TRUE k.partial; {step}; cmp $LIE k && cmp $TRUE k.partial && cat k.partial-2")
    assert (done.stdout, "k.partial-2" in done.stderr) == ("Not logged in\n", True)


def test_a_report_replaces_an_earlier_report(script):
    reports = " ".join(f"--report {format_}=out/{format_}" for format_ in Format)
    assert script(f"sa check $LIE {reports}; sa check $TRUE {reports}").returncode == 0


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_draft_and_the_old_file(tmp_path, name):
    program = f"""
import signal
from analyzer.batch import export
from analyzer.cli.main import main

def write_half(path, *_):
    open(path, "w").close()
    signal.raise_signal(signal.{name})

signal.signal(signal.{name}, signal.SIG_DFL)
export._WRITERS[".csv"] = write_half
main()
"""
    (tmp_path / "o.csv").write_text("old")
    command = [sys.executable, "-c", program, "batch", HONEST, "--out", "o.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (-getattr(signal, name), b"")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"o.csv": "old"}
