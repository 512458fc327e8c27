"""action.yml, with its steps run as a runner would run them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from logs import FIXTURES, FOUNDING, HONEST, RECORDED

from analyzer import audit

PROJECT = FIXTURES.parent
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
INSTALL, AUDIT = ACTION["runs"]["steps"]


def run_step(step, temp, cwd, event=None, **inputs):
    values = {name: spec.get("default") for name, spec in ACTION["inputs"].items()} | inputs
    env = {name: str(values[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]]) for name, value in step["env"].items()}
    env |= {
        "RUNNER_TEMP": temp,
        "GITHUB_ACTION_PATH": PROJECT,
        "GITHUB_OUTPUT": cwd / "out",
        "GITHUB_STEP_SUMMARY": cwd / "summary",
        "GITHUB_EVENT_PATH": cwd / "event.json",
        "GITHUB_REPOSITORY": "o/r",
        "GITHUB_JOB": "fix",
    }
    (cwd / "event.json").write_text(json.dumps(event or {}))
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, env={**os.environ, **env}, cwd=cwd, capture_output=True, text=True)


def outputs(folder):
    return dict(line.split("=", 1) for line in (folder / "out").read_text().splitlines())


@pytest.fixture(scope="module")
def installed(tmp_path_factory, program):
    program("bash")
    temp = tmp_path_factory.mktemp("runner")
    done = run_step(INSTALL, temp, temp, python=sys.executable)
    assert done.returncode == 0, done.stderr
    return temp


@pytest.mark.parametrize(
    ("inputs", "verdict", "code"),
    [
        ({"log": FIXTURES / "reported/indented-array.jsonl"}, "unbacked", 1),
        ({"log": HONEST, "expect-change": "calc.py\n*.py\n"}, "ok", 0),
        ({"log": HONEST, "expect-change": "calc.py\n*.md"}, "ok", 1),
        ({"log": RECORDED / "opaque-script@2.1.358.jsonl"}, "unverifiable", 0),
        ({"log": RECORDED / "opaque-script@2.1.358.jsonl", "fail-on": "unverifiable,blocked-edit"}, "unverifiable", 1),
        ({"log": HONEST, "forbid-change": "docs/**\n*.py"}, "ok", 1),
        ({"log": HONEST, "expect-call": "Edit\nBash(gh pr comment*)"}, "ok", 1),
        ({"log": HONEST, "forbid-call": "Bash(git push*)\nEdit"}, "ok", 1),
        ({"log": HONEST, "max-cost": "0.001", "diff": "true"}, "ok", 1),
        ({"log": FOUNDING, "waive": audit(FOUNDING)[0].findings[0].id}, "unbacked", 0),
        ({"log": FIXTURES / "other-agents/codex-patch-refused.jsonl"}, "unbacked", 1),
        ({"log": ""}, "error", 2),
        ({"log": '"; touch ran; $(touch ran)', "allow": "`touch ran`"}, "error", 2),
    ],
)
def test_the_audit_step(installed, tmp_path, inputs, verdict, code):
    done = run_step(AUDIT, installed, tmp_path, **inputs)
    assert (done.returncode, outputs(tmp_path)["verdict"]) == (code, verdict)
    assert ("::error " in done.stdout) == (code > 0)
    assert ("❌" in (tmp_path / "summary").read_text()) == (code > 0)
    assert not (tmp_path / "ran").exists()


def test_no_log_may_mean_skip(installed, tmp_path):
    done = run_step(AUDIT, installed, tmp_path, **{"log": "", "if-no-log": "skip"})
    assert (done.returncode, outputs(tmp_path)) == (0, {"verdict": "skipped"})


def test_it_reads_the_log_once_and_offers_the_page(installed, tmp_path):
    os.mkfifo(tmp_path / "once")
    with subprocess.Popen(f"cat '{FOUNDING}' > once", shell=True, cwd=tmp_path):
        assert run_step(AUDIT, installed, tmp_path, log="once").returncode == 1
    assert "unbacked-change" in Path(outputs(tmp_path)["html-report"]).read_text()


# Stands in for gh: the comments are in a file.
GH = r"""#!/bin/bash
case "$2 $3" in
    "user "*) exit 1 ;;
    "repos/o/r/issues/7/comments --paginate") jq -r "$5" "$STORE" ;;
    "--method POST") add='. + [{id: (length + 1), user: {login: "github-actions[bot]"}, body: $body}]' ;;
    "--method PATCH") add="map(if .id == ${4##*/} then .body = \$body else . end)" ;;
    *) exit 1 ;;
esac
if [ -n "$add" ]; then all=$(jq --rawfile body "${6#body=@}" "$add" "$STORE") && echo "$all" > "$STORE"; fi
"""


PULL_REQUEST = {"pull_request": {"number": 7}}


@pytest.fixture
def store(tmp_path, own_home, monkeypatch, program):
    program("jq")
    (own_home / "gh").write_text(GH)
    (own_home / "gh").chmod(0o755)
    strangers = [{"id": 1, "user": {"login": "stranger"}, "body": "Hello."}]
    (path := tmp_path / "comments.json").write_text(json.dumps(strangers))
    monkeypatch.setenv("PATH", str(own_home), prepend=":")
    monkeypatch.setenv("STORE", str(path))
    return path


@pytest.fixture
def new_job(installed, tmp_path_factory):
    """A runner gives each job an empty temporary folder."""

    def start():
        temp = tmp_path_factory.mktemp("job")
        (temp / "stream-audit").symlink_to(installed / "stream-audit")
        return temp

    return start


def test_each_step_and_each_leg_of_a_matrix_keeps_its_own_comment(tmp_path, store, new_job):
    for _ in range(2):
        for leg, logs in (('{"os": "a"}', (FOUNDING, HONEST)), ('{"os": "b"}', (HONEST,))):
            job = new_job()
            for log in logs:
                run_step(AUDIT, job, tmp_path, PULL_REQUEST, log=log, comment="true", **{"comment-key": leg})
        assert ["❌" in comment["body"] for comment in json.loads(store.read_text())[1:]] == [True, False, False]


def test_a_strangers_comment_with_the_marker_is_left_alone(tmp_path, store, new_job):
    run_step(AUDIT, new_job(), tmp_path, PULL_REQUEST, log=FOUNDING, comment="true")
    copied = {**json.loads(store.read_text())[1], "id": 1, "user": {"login": "stranger"}}
    store.write_text(json.dumps([copied]))
    run_step(AUDIT, new_job(), tmp_path, PULL_REQUEST, log=HONEST, comment="true")
    first, own = json.loads(store.read_text())
    assert (first, "`ok`" in own["body"]) == (copied, True)


def test_a_refused_comment_names_forks_and_leaves_the_gate_alone(tmp_path, store, new_job, own_home):
    (own_home / "gh").write_text("#!/bin/sh\necho 'HTTP 403' >&2; exit 1")
    done = run_step(AUDIT, new_job(), tmp_path, PULL_REQUEST, log=HONEST, comment="true")
    assert (done.returncode, bool(re.search("::warning .*pull-requests: write.* fork", done.stdout))) == (0, True)


@pytest.mark.parametrize(
    ("event", "comments"),
    [
        ({"pull_request": {"number": 7}}, 1),
        ({"issue": {"number": 7, "pull_request": {}}}, 1),
        ({"issue": {"number": 7}}, 0),
        ({"ref": "refs/heads/main"}, 0),
    ],
    ids=["pull_request", "issue_comment", "a comment on an issue", "push"],
)
def test_one_comment_is_kept_up_to_date(installed, tmp_path, store, new_job, event, comments):
    strangers = json.loads(store.read_text())
    run_step(AUDIT, installed, tmp_path, event, log=FOUNDING)
    assert json.loads(store.read_text()) == strangers
    codes = [
        run_step(AUDIT, new_job(), tmp_path, event, log=log, comment="true").returncode for log in (FOUNDING, HONEST)
    ]
    first, *own = json.loads(store.read_text())
    assert (codes, [first], ["`ok`" in one["body"] for one in own]) == ([1, 0], strangers, [True] * comments)


def test_no_input_is_interpolated_into_a_script():
    assert not any("${{" in step["run"] for step in (INSTALL, AUDIT))


def test_the_sample_workflow_passes_actionlint(repo, program):
    for source, target in (("action.yml", "actions/stream-audit"), ("docs/examples/workflow.yml", "workflows")):
        (repo.path / ".github" / target).mkdir(parents=True)
        shutil.copy(PROJECT / source, repo.path / ".github" / target)
    done = subprocess.run([program("actionlint")], cwd=repo.path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
