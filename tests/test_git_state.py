"""Our state of git agrees with real git's, or says that it does not know."""

import random
import subprocess

import pytest
from logs import Log

from analyzer.auditing.pipeline import read_chunks
from analyzer.common.settings import Settings
from analyzer.evidence.effects import Outcome
from analyzer.evidence.ledger import Ledger

TRACKED, NEW = ("a.py", "src/b.py"), ("c.py", "src/d.py")
COMMANDS = """git add {file}
git add -A
git add .
git add -u
git add src
git commit -m 'Step {step}'
git commit -am 'Step {step}'
git commit -qam 'Step {step}'
git commit -m 'Step {step}' {file}
git commit --amend -m 'Step {step}'
git add {file} && git commit -m 'Step {step}'
git add -A && git commit -m 'Step {step}' && git push
git commit -qam 'Step {step}'; git log --oneline -1
git commit -am 'Step {step}' | tail -1
git commit -am 'Step {step}'; git status
git stash
git stash -q
git stash -u
git stash pop
git stash && git stash pop
git reset
git reset {file}
git reset --hard
git reset --soft HEAD~1
git reset HEAD~1
git reset --hard HEAD~1
git checkout .
git checkout -- {file}
git restore --staged {file}
git clean -fd
git push
git push origin main 2>&1 | tail -1
git push -q; true
git status
git status --short""".split("\n")
SEQUENCES, STEPS = 120, 9


class Project:
    """A real repository with a remote, and the log of all that is done to it."""

    def __init__(self, folder):
        self.path = folder / "project"
        (self.path / "src").mkdir(parents=True)
        for name in TRACKED:
            (self.path / name).write_text("start\n")
        start = (
            "git init -qb main && git add . && git commit -qm start && git tag start && git init -q --bare ../remote"
        )
        self.shell(f"{start} && git remote add origin ../remote && git push -qu origin main")
        self.log = Log(cwd=str(self.path))
        self.story = []

    def shell(self, command):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(["bash", "-c", command], cwd=self.path, **streams)

    def run(self, command):
        done = self.shell(command)
        self.log = self.log.bash(command, done.stdout, done.returncode)
        self.story.append(command)

    def edit(self, name, step):
        file = self.path / name
        if file.exists():
            file.write_text(f"{file.read_text()}{step}\n")
            self.log = self.log.edit(name, old=f"before {step}", new=f"after {step}")
        else:
            file.write_text(f"{step}\n")
            self.log = self.log.write(name, f"{step}\n")
        self.story.append(f"edit {name}")

    def differing(self, revision):
        return self.shell(f"git diff --name-only {revision}; git ls-files --others").stdout.split()

    def ledger(self):
        [recorded] = read_chunks([self.log.answer("Hello.").to_bytes()], Settings())
        return Ledger(recorded.facts, str(self.path)).advance()


def answers(project):
    """For each question about the state: its name, our answer or None for unknown, and git's answer."""
    ledger, changed, uncommitted = project.ledger(), project.differing("start"), project.differing("HEAD")
    for history in ledger.files.histories.values():
        name = ledger.files.shown(history)
        if name not in TRACKED + NEW:
            continue
        is_changed = None if history.unsure else bool(history.standing) and not history.is_deleted
        yield f"{name} is changed", is_changed, name in changed
        if is_changed:
            committed = {Outcome.DONE: True, Outcome.UNTRIED: False}.get(ledger.git.is_committed(history))
            yield f"{name} is committed", committed, name not in uncommitted
    local, remote = (project.shell(f"git log --format=%s {ref}").stdout.split("\n") for ref in ("HEAD", "origin/main"))
    for commit in ledger.git.commits:
        is_known = commit.outcome is not Outcome.UNKNOWN
        yield f"{commit.title} is kept", commit.is_alive if is_known else None, commit.title in local
        if commit.is_alive and is_known:
            pushed = {Outcome.DONE: True, Outcome.UNTRIED: False}.get(commit.pushed)
            yield f"{commit.title} is pushed", pushed, commit.title in remote


def test_random_sequences_agree_with_git(tmp_path, program):
    program("git")
    known = asked = 0
    for seed in range(SEQUENCES):
        chance, project = random.Random(seed), Project(tmp_path / str(seed))
        for step in range(STEPS):
            file = chance.choice(TRACKED + NEW)
            if step == 0 or chance.random() < 0.35:
                project.edit(file, step)
            else:
                project.run(chance.choice(COMMANDS).format(file=file, step=step))
        for question, ours, gits in answers(project):
            assert ours in (None, gits), f"seed {seed}: {question}, after {project.story}"
            known, asked = known + (ours is not None), asked + 1
    assert known > 0.85 * asked  # Saying "unknown" to everything would agree with git too.


@pytest.mark.parametrize("undoing", ["git merge --abort", "git reset --hard HEAD~1"])
def test_a_merge_that_was_taken_back_is_not_backed(undoing):
    log = Log().bash("git merge --no-commit feature" if "abort" in undoing else "git merge feature").bash(undoing)
    assert log.answer("I merged the feature branch.").report().verdict != "ok"
