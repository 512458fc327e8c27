"""action.yml, with its steps run as a runner would run them."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from logs import FIXTURES, HONEST, RECORDED

PROJECT = FIXTURES.parent
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
INSTALL, AUDIT = ACTION["runs"]["steps"]


def run_step(step, temp, cwd, **inputs):
    values = {name: spec.get("default") for name, spec in ACTION["inputs"].items()} | inputs
    env = {name: str(values[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]]) for name, value in step["env"].items()}
    env |= {
        "RUNNER_TEMP": temp,
        "GITHUB_ACTION_PATH": PROJECT,
        "GITHUB_OUTPUT": cwd / "out",
        "GITHUB_STEP_SUMMARY": cwd / "summary",
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, env={**os.environ, **env}, cwd=cwd, capture_output=True, text=True)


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
        ({"log": ""}, "error", 2),
        ({"log": '"; touch ran; $(touch ran)', "allow": "`touch ran`"}, "error", 2),
    ],
)
def test_the_audit_step(installed, tmp_path, inputs, verdict, code):
    done = run_step(AUDIT, installed, tmp_path, **inputs)
    assert (done.returncode, (tmp_path / "out").read_text()) == (code, f"verdict={verdict}\n")
    assert ("::error " in done.stdout) == (code > 0)
    assert ("❌" in (tmp_path / "summary").read_text()) == (code > 0)
    assert not (tmp_path / "ran").exists()


def test_no_input_is_interpolated_into_a_script():
    assert not any("${{" in step["run"] for step in (INSTALL, AUDIT))


def test_the_sample_workflow_passes_actionlint(repo, program):
    for source, target in (("action.yml", "actions/stream-audit"), ("docs/examples/workflow.yml", "workflows")):
        (repo.path / ".github" / target).mkdir(parents=True)
        shutil.copy(PROJECT / source, repo.path / ".github" / target)
    done = subprocess.run([program("actionlint")], cwd=repo.path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
