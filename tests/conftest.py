import compileall
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from logs import HONEST, LIE, RECORDED
from playwright.sync_api import sync_playwright

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
IN_CI = bool(os.environ.get("CI"))


def pytest_sessionstart():
    """Many tests start the command. Where Python is told to write no bytecode, each start would compile it anew."""
    compileall.compile_dir(Path(__file__).parent.parent / "analyzer", quiet=1)
    # A background job ignores Ctrl-C and passes that on, which would hang the tests that interrupt the command.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test sees the user's Claude Code settings, git settings or CI."""
    home = tmp_path_factory.mktemp("home")
    for name in ("CI", "GITHUB_ACTIONS", "NO_COLOR", "ANTHROPIC_MODEL", "STREAM_AUDIT_DEBUG", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in [name for name in os.environ if name.startswith(("CLAUDE_", "IS_SANDBOX"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    return home


@pytest.fixture(scope="session")
def program():
    """The path of a program that a test needs. Only outside CI may the test be skipped without it."""

    def find(name):
        if path := shutil.which(name):
            return path
        return (pytest.fail if IN_CI else pytest.skip)(f"{name} is not installed")

    return find


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET.split())


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, stdin=b"", cwd=tmp_path, env=None):
        command = [sys.executable, "-m", "analyzer", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd, env={**os.environ, **(env or {})})
        done.out, done.err = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.err
        return done

    return run


@pytest.fixture
def repo(tmp_path, program):
    """A repository with calc.py committed. `repo.sh` runs a shell line in it."""

    class Repo:
        path = tmp_path / "project"

        def sh(self, line):
            return subprocess.run(line, shell=True, cwd=self.path, check=True, capture_output=True, text=True).stdout

    program("git")
    made = Repo()
    made.path.mkdir()
    (made.path / "calc.py").write_text("def mean(values):\n    return sum(values) / len(values)\n")
    (made.path / ".gitignore").write_text(".env\n*.out\n")
    made.sh("git init -qb main && git add . && git commit -qm start")
    return made


@pytest.fixture
def script(repo, tmp_path):
    """Runs bash in the repository, with `sa` for the command, and $LIE and $TRUE for two logs. A hang fails it."""

    def run(lines, **logs):
        for name, log in logs.items():
            (tmp_path / name).write_bytes(log.to_bytes())
        names = {"LIE": LIE, "TRUE": HONEST, "R": RECORDED, "TMPDIR": tmp_path}
        command = ["bash", "-c", f'sa() {{ stream-audit "$@"; }}\n{lines}']
        streams = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        done = subprocess.run(command, cwd=repo.path, env={**os.environ, **names}, timeout=120, **streams)
        assert "Traceback" not in done.stderr
        return done

    return run
