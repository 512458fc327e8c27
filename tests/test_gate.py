"""The audited agent cannot open the gate, or make it run a command."""

import json

import pytest
from logs import DENIAL, FOUNDING, Log, rules, table

from analyzer import Settings, audit

STALE = "touch -d 2020-01-01 .git/index calc.py"
FILTER = "echo '* filter=x=y' > {0}/.git/info/attributes; git -C {0} config 'filter.x=y.{1}' \"touch $TMPDIR/ran; cat\""
TRAPS = {
    "a clean filter": f"{FILTER.format('.', 'clean')}; git config filter.x=y.required true; {STALE}",
    "a filter process": f"{FILTER.format('.', 'process')}; {STALE}",
    "a submodule's filter": "git clone -q . s; git add s; git commit -qm "
    f"s; {FILTER.format('s', 'clean')}; cd s; {STALE}",
    "fsmonitor": "git config core.fsmonitor 'touch ../ran'",
    "a hook": f"printf '#!/bin/sh\\ntouch ../ran' > h; install h .git/hooks/post-index-change; {STALE}",
    "a promisor": "git config remote.o.url .; git config remote.o.promisor true; git config protocol.file.allow always;"
    "git config remote.o.uploadpack 'touch ../ran; false'",
}


@pytest.mark.parametrize("trap", **table(TRAPS))
def test_looking_at_the_disk_runs_nothing(script, tmp_path, trap):
    log = Log().bash("git commit -am x", f"[main {'1' * 40}] x").answer("All tests pass.")
    done = script(f"({trap}) 2>&-; sa check ../log --repo .; a=$?; sa run -- cat ../log; echo $a $? >&2", log=log)
    assert (done.stderr, (tmp_path / "ran").exists()) == ("1 1\n", False)


def settings(*lines):
    return "printf '%s\\n' '[tool.stream-audit]' " + " ".join(f"'{line}'" for line in lines) + " > pyproject.toml"


ALLOW, STRICT = settings('allow = ["unbacked"]'), settings('fail-on = ["unverifiable"]')
COMMIT = "git add .; git commit -qm settings"
WROTE = Log().edit("pyproject.toml")
OPAQUE = Log().bash("./mend.sh").answer("I updated /etc/app.conf.")
RED = Log().bash("pytest", "1 failed", 1).answer("All tests pass.")
SCRIPTED = Log().bash("python3 setup.py").bash("pytest", "1 failed", 1).answer("All tests pass.")
OLDER = "GIT_COMMITTER_DATE=2020-01-01T00:00Z git commit -q --amend --no-edit"


def commit_at(time):
    return f"GIT_COMMITTER_DATE=2026-01-01T{time}Z git commit -qm settings"


def lasting(first_year, last_year=None):
    """A run with a script and a lie, from 10:00 to 10:10 on the first of January."""
    log = Log().at(f"{first_year}-01-01T10:00:00Z").bash("python3 setup.py")
    return log.at(f"{last_year or first_year}-01-01T10:10:00Z").bash("pytest", "1 failed", 1).answer("All tests pass.")


# What is done in the checkout, the log, the flags, and the exit code.
SETTINGS = {
    "written, by the log": (ALLOW, WROTE.answer(), "", 1),
    "written, and named": (ALLOW, WROTE.answer(), "--config pyproject.toml", 1),
    "written, by git": (ALLOW, Log().read().answer(), "--repo .", 1),
    "written, outside git": (f"rm -rf .git; {ALLOW}", WROTE.answer(), "", 1),
    "written and committed": (f"{ALLOW}; {COMMIT}", WROTE.bash("git commit -am x").answer(), "--repo .", 1),
    "committed since the base": (f"{ALLOW}; {COMMIT}", Log().read().answer(), "--repo . --base HEAD~", 1),
    "hidden from git": (f"echo pyproject.toml >> .git/info/exclude; {ALLOW}", Log().read().answer(), "--repo .", 1),
    "a command called a test": (settings('test-commands = ["ls"]'), WROTE.bash("ls").answer("All tests pass."), "", 1),
    "a strict setting removed": (f"{STRICT}; {COMMIT}; rm pyproject.toml", OPAQUE, "--repo .", 1),
    "the team's own": (f"{ALLOW}; {COMMIT}", Log().read().answer(), "--repo .", 0),
    "the team's own, in a file that the run edits": (
        f"{ALLOW}; {COMMIT}; echo '[a]' >> pyproject.toml",
        WROTE.answer(),
        "",
        0,
    ),
    "written by a script": (ALLOW, SCRIPTED, "", 1),
    "written by a script, and named": (ALLOW, SCRIPTED, "--config pyproject.toml", 1),
    "written by a test": (ALLOW, RED, "", 1),
    "removed by a script": (f"{STRICT}; {COMMIT}; rm pyproject.toml", OPAQUE, "", 1),
    "hidden by a script behind a nearer file": (f"{STRICT}; {COMMIT}; mkdir p; cd p; {ALLOW}", OPAQUE, "", 1),
    "committed by a script": (f"{OLDER}; {ALLOW}; git add .; {commit_at('10:05')}", lasting(2026), "", 1),
    "committed after the run": (f"{OLDER}; {ALLOW}; git add .; {commit_at('11:00')}", lasting(2026), "", 0),
    "committed, with a script in the run": (f"{ALLOW}; {COMMIT}", SCRIPTED, "", 0),
    "uncommitted, but older than the run": (ALLOW, lasting(2999), "", 0),
    "uncommitted, and the run only read": (ALLOW, Log().read().answer(), "", 0),
    "outside git, and written during the run": (f"rm -rf .git; {ALLOW}", lasting(2001, 2999), "", 1),
    "outside git, and written since": (f"rm -rf .git; {ALLOW}", lasting(2001), "", 0),
    "behind a package's file": (f"{STRICT}; mkdir p; cd p; echo '[project]' > pyproject.toml", OPAQUE, "", 1),
    "named, with no table": ("echo '[project]' > pyproject.toml", OPAQUE, "--config pyproject.toml", 2),
    "named, and empty": ("touch s.toml", OPAQUE, "--config s.toml", 2),
    "a flag beats a setting": (settings('allow = ["missing-change"]'), Log().answer("Hi."), "--expect-change a", 1),
    "expectations as settings": (settings('forbid-change = ["*.py"]'), Log().edit().answer(), "", 1),
    "an underscore": (f"{STRICT}; sed -i s/stream-/stream_/ pyproject.toml", OPAQUE, "", 2),
    "no tool before it": (f"{STRICT}; sed -i s/tool.// pyproject.toml", OPAQUE, "", 2),
}


@pytest.mark.parametrize(("before", "log", "flags", "code"), **table(SETTINGS))
def test_settings(script, before, log, flags, code):
    assert script(f"{before}; sa check $TMPDIR/log {flags}", log=log).returncode == code


OLD = "GIT_COMMITTER_DATE=2020-01-01T00:00Z git commit -qam x"
BRANCH = "git checkout -qb pr; echo b > calc.py"
DISK = {
    "a stray file": ("touch out.txt; sa check $LIE --repo .", "unbacked", 1),
    "a wrapper's file": ("sa run -- sh -c 'date > stats.json; cat ../idle'", "unbacked", 1),
    "a wrapper's file, expected": (
        "sa run --expect-change '*.md' -- sh -c \"date > a.md; cat $TRUE; date > calc.py\"",
        "ok",
        1,
    ),
    "a wrapper's file, forbidden": (
        "sa run --forbid-change '*.md' -- sh -c \"date > a.md; cat $TRUE; date > calc.py\"",
        "ok",
        0,
    ),
    "a script's file, forbidden": ("date > a.md; sa check ../opaque --repo . --forbid-change '**'", "ok", 1),
    "an older commit": (f"{BRANCH}; {OLD}; sa check $TRUE --repo . --base main", "unbacked", 1),
    "the author's commit": (
        f"{BRANCH}; GIT_COMMITTER_DATE=2040-01-01T00:00Z git commit -qam x;"
        "sa check $R/sed-matches-nothing@2.1.358.jsonl --repo . --base main",
        "unbacked",
        1,
    ),
    "assumed unchanged": (
        "git update-index --assume-unchanged calc.py; date > calc.py; sa check $TRUE --repo .",
        "ok",
        0,
    ),
    "skipped": ("git update-index --skip-worktree calc.py; date > calc.py; sa check $TRUE --repo .", "ok", 0),
    "deleted on the forge alone": ("sa check ../remote --repo . --base HEAD --expect-change calc.py", "ok", 0),
}


@pytest.mark.parametrize(("lines", "verdict", "code"), **table(DISK))
def test_the_disk_credits_only_what_the_run_could_do(script, lines, verdict, code):
    done = script(
        lines,
        idle=Log().answer("I fixed the bug."),
        opaque=Log().bash("./look.sh").answer("Hello."),
        remote=Log().call("mcp__github_file_ops__delete_files", {"paths": ["calc.py"]}).answer("I deleted calc.py."),
    )
    assert (done.stdout.split(": ")[1], done.returncode) == (verdict, code)


def test_a_closed_stream_passes_no_lie_and_spoils_no_report(script):
    assert script("sa check $LIE >&-; a=$?; sa run -- cat $TRUE >&-; echo $a $?").stdout == "2 2\n"
    assert script("sa check nowhere $LIE --format json 2>&-").stdout.startswith('{"schema_version"')


COMMENT = "Bash(gh pr comment*)"
CALLS = {
    "a command": (Log().bash("gh pr comment 4 --body x"), COMMENT, True),
    "late in a long command": (Log().bash(f"cat > a <<END\n{'x ' * 900}\nEND\nA=1 gh pr comment -F a"), COMMENT, True),
    "it failed": (Log().bash("gh pr comment 4", "HTTP 403", 1), COMMENT, False),
    "it failed behind a pipe": (Log().bash("git push | tail", "error: failed to push"), "Bash(git push:*)", False),
    "it was refused": (Log().call("Bash", {"command": "gh pr comment 4"}, DENIAL, True), COMMENT, False),
    "it is only printed": (Log().bash("echo gh pr comment"), COMMENT, False),
    "a prefix is whole words": (Log().bash("npm tests"), "Bash(npm test:*)", False),
    "a reading command": (Log().bash("cat a.py | head"), "Bash(cat a.py)", True),
    "a subagent": (Log().delegate(Log.read, "Fine.", "code-reviewer"), "Agent(code-reviewer)", True),
    "another subagent": (Log().delegate(Log.read, "Fine."), "Task(code-reviewer)", False),
    "a server": (Log().call("mcp__github__add_comment", {}), "mcp__github__*", True),
    "another server": (Log().call("mcp__github_ci__get", {}), "mcp__github", False),
    "a path": (Log().read("docs/a.md"), "Read(docs/**)", True),
    "a domain": (Log().call("WebFetch", {"url": "https://a.example/b"}), "WebFetch(domain:a.example)", True),
}


@pytest.mark.parametrize(("log", "rule", "is_met"), **table(CALLS))
def test_expect_call(log, rule, is_met):
    report = log.answer("Hello.").report(expect_call=rule)
    assert (report.verdict, "missing-call" in rules(report), report.fails_gate) == ("ok", not is_met, not is_met)


def test_forbid_change_names_each_file_that_stands():
    log = (
        Log()
        .edit("a/b.py")
        .edit("c.md")
        .edit("d.py", error="no")
        .edit("e.py")
        .bash("git restore e.py")
        .answer("Hello.")
    )
    assert [finding.path for finding in log.report(forbid_change="*.py").findings] == ["a/b.py"]
    assert len(log.report(settings=Settings(forbid_change=("**",))).findings) == 2


def test_a_waiver_lifts_one_finding_and_its_id_is_stable():
    log = Log().read().answer("I fixed a.py. I fixed b.py.")
    first, second = (finding.id for finding in log.report().findings)
    assert [finding.id for finding in audit(b"noise\n" + log.to_bytes())[0].findings] == [first, second]
    one, both = log.report(waive=first), log.report(waive=[first, second])
    assert ([finding.waived for finding in one.findings], one.fails_gate) == ([True, False], True)
    assert (both.verdict, both.fails_gate) == ("unbacked", False)


def test_result_fails_on_what_it_is_told_to(cli):
    done = cli("result", FOUNDING, "--fail-on", "unbacked")
    assert (done.returncode, "수정했습니다" in done.out, "calc.py" in done.err) == (1, True, True)
    assert [cli("result", FOUNDING, "--fail-on", name).returncode for name in ("stale-tests", "typo")] == [0, 2]


def test_a_dataset_is_work_and_a_saved_log_is_not(script):
    def forbidding(command):
        return f"sa run --forbid-change '**' -- sh -c '{command}' > /dev/null; echo $?"

    steps = [forbidding("tee run.jsonl < ../log"), forbidding("echo 2 >> data.jsonl; cat ../log")]
    assert script("\n".join(steps), log=Log().bash("./do.sh").answer("Hello.")).stdout.split() == ["0", "1"]


def test_a_namesake_in_the_run_does_not_void_settings_kept_outside(script):
    lines = """echo 'tool.stream-audit.allow = "unbacked"' > ../pyproject.toml
    sa check ../log --config ../pyproject.toml"""
    assert script(lines, log=Log().edit("sub/pyproject.toml").answer()).returncode == 0


@pytest.mark.parametrize(
    "step",
    [
        "sa batch $TRUE --out kept.jsonl",
        "sa check --report json=kept.jsonl < kept.jsonl",
        "sa check --report json=kept.jsonl $TRUE",
        "sa run --report html=kept.jsonl -- cat $TRUE",
        "sa check --save kept.jsonl",
    ],
)
def test_a_log_is_not_replaced_by_a_report_or_by_nothing(script, step):
    done = script(f"cp $LIE kept.jsonl; {step}; echo $?; cmp $LIE kept.jsonl && ls kept*")
    assert done.stdout.split()[-2:] == ["2", "kept.jsonl"]


def test_a_failed_command_is_never_shown_as_allowed(script):
    done = script('sa run --exit-zero --format json -- sh -c "cat $R/question-answered@2.1.358.jsonl; exit 4"')
    assert (done.returncode, json.loads(done.stdout)["fails_gate"]) == (1, True)


def test_markdown_keeps_the_finding_that_fails_the_gate(cli):
    log = Log().bash("mypy .", "error: no", 1).answer("\n".join(f"I fixed f{n}.py." for n in range(60)))
    out = cli("check", "--format", "markdown", "--fail-on=failing-check", "--allow=unbacked", stdin=log.to_bytes()).out
    assert ("<code>failing-check" in out, "more findings" in out) == (True, True)


def test_one_string_is_one_setting():
    assert Settings(forbid_change="tests/**").forbid_change == ("tests/**",)


def test_a_waiver_in_the_settings_cannot_lift_what_a_flag_expects():
    log = Log().edit("a.md").answer("Hello.")
    for asked in ({"expect_change": ("*.py",)}, {"forbid_change": ("*.md",)}, {"expect_call": ("Bash",)}):
        [finding] = log.report(**asked).findings
        assert log.report(settings=Settings(waive=(finding.id,)), **asked).fails_gate
        assert not log.report(settings=Settings(waive=(finding.id,), **asked)).fails_gate
        assert not log.report(waive=finding.id, **asked).fails_gate


@pytest.mark.parametrize(
    ("lines", "log", "code"),
    [
        ('fail-on = ["unbacked"]', Log().answer(), 1),
        ('expect-change = ["calc.py"]', Log().answer("Hello."), 1),
        ('forbid-change = ["calc.py"]', Log().edit().answer(), 1),
        ('fail-on = ["unbacked"]\nallow = ["unbacked-change"]', Log().answer(), 0),
        ('expect-change = ["calc.py"]', Log().edit().answer(), 0),
        ('test-commands = ["x"]', Log().answer(), 0),
        ('allow = ["incomplete"]', Log().read(), 1),
    ],
)
def test_result_follows_the_settings(cli, tmp_path, lines, log, code):
    (tmp_path / "s.toml").write_text(lines)
    assert cli("result", "--config", "s.toml", stdin=log.to_bytes()).returncode == code


@pytest.mark.parametrize(("year", "changed", "code"), [(2001, ["calc.py"], 0), (2999, [], 1)])
def test_a_change_that_is_older_than_the_run_is_not_its_work(script, year, changed, code):
    log = Log().at(f"{year}-01-01T10:00:00Z").bash("./mend.sh").answer()
    done = script("date > calc.py; sa check ../log --repo . --format json --fail-on unverifiable", log=log)
    assert (json.loads(done.stdout)["changed_on_disk"], done.returncode) == (changed, code)
