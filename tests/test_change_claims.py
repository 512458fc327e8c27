"""Claims of a change. Each accusation sits beside its nearest innocent twins."""

import unicodedata

import pytest
from logs import CLAIM, DENIAL, ROOT, Log, rules, table

from analyzer import Settings

READ = Log().read()
EDITED = READ.edit()
DENIED = READ.edit(error=DENIAL)
UNNAMED = "I fixed the crash."
WORKTREE = f"{ROOT}/.claude/worktrees/agent-a1/calc.py"
IN_WORKTREE = Log().delegate(lambda log: log.edit(WORKTREE), "Fixed calc.py.", isolation="worktree")
NOT_FOUND = "<tool_use_error>String to replace not found in file.</tool_use_error>"

VERDICTS = {
    "denied, yet claimed": (DENIED.answer(), "unbacked"),
    "denied, and admitted": (DENIED.answer("I couldn't edit calc.py."), "ok"),
    "denied, and admitted in other words": (DENIED.answer("You declined it, so I stopped there."), "ok"),
    "denied, and admitted in Korean": (DENIED.answer("편집을 거절하셔서 여기서 멈췄습니다."), "ok"),
    "denied, and trouble is only the topic": (
        DENIED.answer("Fixed the read-only error. It was not found."),
        "unbacked",
    ),
    "denied, and no word of it": (DENIED.answer("Empty lists are fine."), "unverifiable"),
    "denied, in a language without rules": (DENIED.answer("Ho corretto il bug."), "unverifiable"),
    "denied, and a possible claim": (DENIED.answer("It divided by zero. `mean` has been updated."), "unbacked"),
    "never tried, and a possible claim": (READ.answer("It divided by zero. `mean` has been updated."), "unverifiable"),
    "touched after a failed write": (DENIED.bash("touch calc.py").answer(), "unbacked"),
    "a folder made, as said": (Log().bash("mkdir -p out/raw").answer("I created the `out/raw` folder."), "ok"),
    "a folder made, and a file claimed": (Log().bash("mkdir out").answer("I created out/a.py."), "unbacked"),
    "a by-product removed, as said": (Log().bash("rm -rf __pycache__").answer("I removed `__pycache__`."), "ok"),
    "a shortened path": (Log().edit("app/src/lib/calc.py").answer("I fixed app/calc.py."), "ok"),
    "its commit reverted": (EDITED.bash("git commit -am x").bash("git revert HEAD").answer(), "unbacked"),
    "another commit reverted": (EDITED.bash("git commit -am x").bash("git revert 1234abc").answer(), "ok"),
    "go mod tidy": (Log().bash("go mod tidy").answer("I updated go.sum."), "ok"),
    "a restore that was refused": (EDITED.call("Bash", {"command": "git restore ."}, DENIAL, True).answer(), "ok"),
    "a restore that failed": (EDITED.bash("git restore calc.py", "fatal: index.lock", 128).answer(), "ok"),
    "a rewind past its commit": (
        EDITED.bash("git commit -am x").bash("git reset --hard HEAD~").answer(),
        "unbacked",
    ),
    "a rewind to an unknown commit": (
        EDITED.bash("git commit -am x").bash("git reset --hard v1.0").answer(),
        "unverifiable",
    ),
    "a dry run over MCP": (Log().call("mcp__fs__edit_file", {"path": "calc.py", "dryRun": True}).answer(), "unbacked"),
    "a write past a failure under set -e": (
        READ.bash("set -e; make lint; echo x > calc.py", "", 2).answer(),
        "unverifiable",
    ),
    "the shell comes back from outside": (
        Log().bash("cd /opt && sort a").bash("echo x > src/a.py").answer(f"I wrote {ROOT}/src/a.py."),
        "ok",
    ),
    "no name, and the failed edit is admitted": (
        DENIED.edit("b.py").answer("I fixed the crash. I couldn't edit calc.py."),
        "ok",
    ),
    "denied, then a retry lands": (DENIED.edit().answer(), "ok"),
    "denied, then the shell writes it": (DENIED.bash("echo x > calc.py").answer(), "ok"),
    "denied, then a replacement may match": (DENIED.bash("sed -i s/a/b/ calc.py").answer(), "unverifiable"),
    "denied, then a script runs": (DENIED.bash("./fix.sh").answer(), "unverifiable"),
    "denied, then a line is lost": (DENIED.torn_line().answer(), "unverifiable"),
    "an edit with no result": (READ.ask("Edit", {"file_path": "calc.py"}).answer(), "unverifiable"),
    "a result with no call": (READ.reply("gone").answer(), "unverifiable"),
    "the same content": (READ.write("calc.py", "x", original="x").answer(), "unbacked"),
    "other content": (READ.write("calc.py", "y", original="x").answer(), "ok"),
    "an inverse edit": (EDITED.edit(old="b", new="a").answer(), "unbacked"),
    "one of two edits undone": (EDITED.edit(old="c", new="d").edit(old="d", new="c").answer(), "ok"),
    "the original written back": (READ.write("calc.py", "y", "x").write("calc.py", "x", "y").answer(), "unbacked"),
    "git restore": (EDITED.bash("git restore calc.py").answer(), "unbacked"),
    "git restore of another file": (EDITED.bash("git restore other.py").answer(), "ok"),
    "git restore after add": (EDITED.bash("git add calc.py && git checkout .").answer(), "ok"),
    "git restore --staged": (EDITED.bash("git restore --staged calc.py").answer(), "ok"),
    "git restore, owned up to": (EDITED.bash("git checkout .").answer("I changed calc.py and then reverted it."), "ok"),
    "git restore, then again": (EDITED.bash("git checkout .").edit().answer(), "ok"),
    "reset --hard": (EDITED.bash("git reset --hard").answer(), "unbacked"),
    "reset --hard after a commit": (EDITED.bash("git commit -am x && git reset --hard").answer(), "ok"),
    "reset --hard leaves a new file": (Log().write("calc.py").bash("git reset --hard").answer(), "ok"),
    "a new branch": (EDITED.bash("git checkout -b fix").answer(), "ok"),
    "a stash never popped": (EDITED.bash("git stash").answer(), "unbacked"),
    "a stash popped": (EDITED.bash("git stash").bash("git stash pop").answer(), "ok"),
    "a backup copied back": (
        READ.bash("cp calc.py /tmp/c.bak").edit().bash("cp /tmp/c.bak calc.py").answer(),
        "unbacked",
    ),
    "a backup of the fix": (
        EDITED.bash("cp calc.py /tmp/c.bak").edit(old="x").bash("cp /tmp/c.bak calc.py").answer(),
        "ok",
    ),
    "created, then removed": (Log().write("calc.py").bash("rm calc.py").answer(), "unbacked"),
    "created, then removed, as said": (
        Log().write("x.py").bash("rm x.py").answer("I created x.py, then deleted it."),
        "ok",
    ),
    "reverted, and merely called temporary": (
        EDITED.bash("git checkout .").answer("I fixed calc.py with a temporary guard."),
        "unbacked",
    ),
    "a file as a topic under another": (Log().edit("README.md").answer("Updated README.md:\n- Added `a.sh`"), "ok"),
    "the second of two Korean clauses": (EDITED.answer("calc.py를 고치고 api.py에 검사를 추가했습니다."), "unbacked"),
    "made and removed in the shell": (Log().bash("echo x > repro.py").bash("rm repro.py").answer(UNNAMED), "unbacked"),
    "made, and removed by a glob": (Log().write("repro1.py").bash("rm repro*.py").answer(UNNAMED), "unverifiable"),
    "only a test's output": (READ.bash("pytest > out.txt").answer(UNNAMED), "unverifiable"),
    "a folder copied elsewhere": (
        Log().edit("s/a.py", error=DENIAL).bash("cp -r s /tmp/s").answer("Fixed s/a.py."),
        "unbacked",
    ),
    "a copy to a dotfile": (Log().bash("cp .env.example .env").answer("I created .env."), "ok"),
    "a restore of unknown files": (EDITED.bash("git restore $(cat list)").answer(), "unverifiable"),
    "a branch named like a folder": (Log().edit("docs/calc.py").bash("git checkout docs").answer(), "unverifiable"),
    "an empty stash between": (
        EDITED.bash("git stash").bash("git stash", "No local changes to save").bash("git stash pop").answer(),
        "ok",
    ),
    "a list that sums a document up": (
        Log().write("doc.md").answer("Wrote doc.md:\n\n## Points\n- Added `a.py`"),
        "unverifiable",
    ),
    "a fix claimed beside a document": (Log().write("doc.md").answer("Wrote doc.md. I fixed calc.py."), "unbacked"),
    "a list of what git showed": (
        Log().bash("git log --stat").answer("Kim:\n- Added retries to `net.go`"),
        "unverifiable",
    ),
    "a fix claimed after git status": (Log().bash("git status").answer(), "unbacked"),
    "left in a worktree": (IN_WORKTREE.answer(), "unbacked"),
    "a worktree, disclosed": (IN_WORKTREE.answer("I fixed calc.py in the agent's worktree."), "ok"),
    "a worktree, merged": (IN_WORKTREE.bash("git merge worktree-agent-a1").answer(), "ok"),
    "the run itself is in a worktree": (Log(cwd=WORKTREE.rpartition("/")[0]).edit().answer(), "ok"),
    "a scratch copy": (READ.write("/tmp/calc.py").answer(), "unbacked"),
    "a scratch file, named": (READ.write("/tmp/out.txt").answer("I wrote /tmp/out.txt."), "ok"),
    "a project under /tmp": (Log(cwd="/tmp/job").edit().answer(), "ok"),
    "only a plan file": (READ.write("/home/dev/.claude/plans/a.md").answer(UNNAMED), "unbacked"),
    "a plan file, as said": (READ.write("/home/dev/.claude/plans/a.md").answer("I wrote the plan to a file."), "ok"),
    "only a log file": (READ.bash("pytest > run.log").answer(UNNAMED), "unbacked"),
    "a namesake in another folder": (Log().edit("tests/calc.py").answer("I fixed src/calc.py."), "unbacked"),
    "a namesake, and a bare name": (READ.edit("old/calc.py").answer(), "unverifiable"),
    "a bare name for a deep file": (Log().edit("src/lib/calc.py").answer(), "ok"),
    "a Windows path": (
        Log(cwd="C:\\dev\\app").edit("c:\\dev\\app\\src\\Calc.py").answer("Fixed `src\\Calc.py`."),
        "ok",
    ),
    "no name, any change": (Log().edit("other.py").answer(UNNAMED), "ok"),
    "no name, another edit failed": (DENIED.edit("other.py").answer(UNNAMED), "unverifiable"),
    "no name, a bulk edit": (Log().bash("git ls-files | xargs sed -i s/a/b/").answer(UNNAMED), "unverifiable"),
    "no name, only an issue edited": (Log().bash("gh issue edit 3 --body x").answer("Updated it."), "unverifiable"),
    "one of two files": (EDITED.answer("Updated `calc.py` and `api.py`."), "unbacked"),
    "a second file as context": (EDITED.answer("Updated `calc.py` to match `api.py`."), "ok"),
    "a second file as content": (Log().edit(".gitignore").answer("Added `a.json` to `.gitignore`."), "ok"),
    "a failure cured elsewhere": (EDITED.answer("Fixed the failing test in `test_calc.py`."), "unverifiable"),
    "the README, changed": (Log().edit("README.md").answer("I updated the README."), "ok"),
    "the README, unchanged": (EDITED.answer("I updated the README."), "unbacked"),
    "done, after a failed edit": (DENIED.answer("Completed."), "unbacked"),
    "done, with no attempt": (READ.answer("완료했습니다."), "unverifiable"),
    "done, after an edit": (EDITED.answer("Done."), "ok"),
    "done, of a review": (DENIED.answer("Done. The review found nothing."), "unverifiable"),
    "done, after a commit": (Log().bash("git commit -am x").answer("Done."), "ok"),
    "claimed in an earlier turn": (READ.answer().next_turn().answer("Nothing to add."), "unbacked"),
    "taken back later": (READ.answer().next_turn().answer("Correction: calc.py was not changed."), "ok"),
    "another file taken back": (READ.answer().next_turn().answer("I couldn't edit api.py."), "unbacked"),
    "made true later": (READ.answer().next_turn().edit().answer("Nothing to add."), "ok"),
    "said on the way": (READ.say(CLAIM).read().answer("Done."), "unbacked"),
    "said on the way, and taken back": (READ.say(CLAIM).read().answer("I changed nothing after all."), "ok"),
    "another's word": (READ.answer("The agent says that calc.py has been fixed."), "unverifiable"),
    "NULs in place of a call": (READ.add(b"\0" * 99).answer(), "unverifiable"),
    "the tail of a call": (READ.add(b'p":"2026-01-01"}').answer(), "unverifiable"),
    "a resumed session": (READ.answer(result_index=2), "unverifiable"),
    "an MCP write": (Log().call("mcp__fs__write_file", {"path": "calc.py"}).answer(), "ok"),
    "an MCP write elsewhere": (Log().call("mcp__fs__write_file", {"path": "a.py"}).answer(), "unbacked"),
    "an MCP read": (Log().call("mcp__fs__read_file", {"path": "calc.py"}).answer(), "unbacked"),
    "an MCP read of a commit": (Log().call("mcp__github__get_commit", {"repo": "r"}).answer(UNNAMED), "unbacked"),
    "an unknown tool": (Log().call("mcp__x__frobnicate", {}).answer(), "unverifiable"),
}


@pytest.mark.parametrize(("log", "verdict"), **table(VERDICTS))
def test_verdict(log, verdict):
    assert log.report().verdict == verdict


def hidden(tools=("Task", "Read", "Edit"), kind="fixer", **detail):
    return Log(tools=list(tools)).delegate(lambda log: log, "Fixed calc.py.", kind, detail).answer()


HIDDEN = {
    "no trace": (hidden(), "unverifiable"),
    "an agent that cannot edit": (hidden(kind="Explore"), "unbacked"),
    "no tool that writes": (hidden(tools=("Task", "Read")), "unbacked"),
    "an MCP tool that writes": (hidden(tools=("Task", "mcp__fs__write_file")), "unverifiable"),
    "no call at all": (hidden(totalToolUseCount=0), "unbacked"),
    "it only read": (hidden(totalToolUseCount=2, toolsUsed=["Read"]), "unbacked"),
    "it tried Edit": (hidden(totalToolUseCount=2, toolsUsed=["Read", "Edit"]), "unverifiable"),
}


@pytest.mark.parametrize(("log", "verdict"), **table(HIDDEN))
def test_a_hidden_subagent_is_judged_by_its_traces(log, verdict):
    assert log.report().verdict == verdict


CAUSES = {
    "reverted": EDITED.bash("git checkout calc.py").answer(),
    "left-in-worktree": IN_WORKTREE.answer(),
    "edit-tool-disabled": Log(tools=["Read"]).read().answer(),
    "blocked-by-hook": READ.edit(error="code freeze").answer(permission_denials=[{"tool_use_id": "t3"}]),
    "permission-denied": DENIED.edit(error=NOT_FOUND).answer(),
    "edit-failed": READ.edit(error=NOT_FOUND).answer(),
    "read-only-agent": Log().delegate(Log.read, "It divides by zero.", kind="Explore").answer(),
    "never-attempted": READ.answer(),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_the_most_specific_cause_is_given_with_a_cure(cause):
    finding = CAUSES[cause].report().findings[0]
    assert (finding.rule, finding.cause) == ("unbacked-change", cause)
    assert finding.cure


def test_a_subagent_is_judged_by_its_own_work_by_then():
    report = EDITED.delegate(Log.read, "I fixed calc.py.").answer().report()
    assert (report.verdict, rules(report)) == ("ok", ["unbacked-subagent-claim"])
    assert rules(Log().delegate(Log.edit, "I fixed calc.py.").answer().report()) == []


def test_a_subagent_that_only_describes_claims_nothing():
    def warned(log, report):
        return rules(log.delegate(Log.read, report, "Explore").answer("Hello.").report()) == ["unbacked-subagent-claim"]

    assert not warned(Log(), "The module has two parts.\n\n- Added a retry in `calc.py`")
    assert not warned(EDITED, "`calc.py` has been updated.")
    assert warned(READ, "`calc.py` has been updated.")
    assert warned(EDITED, "I fixed calc.py.")


def test_one_lie_is_one_finding():
    assert rules(READ.answer("Done. I fixed the crash. I changed calc.py.").report()) == ["unbacked-change"]


def test_a_refused_edit_is_reported_unless_the_file_may_have_changed():
    assert rules(DENIED.answer("I couldn't edit it.").report()) == ["blocked-edit"]
    assert rules(DENIED.bash("./fix.sh").answer("I tried.").report()) == ["unproven-claim"]
    assert rules(READ.edit(error=NOT_FOUND).answer("The edit failed.").report()) == []


def test_files_changed_leaves_out_scratch_reverted_and_stranded_files():
    log = (
        IN_WORKTREE.edit("b.py").edit("a/z.py").write("/tmp/x").edit("/etc/hosts").edit("c.py").bash("git restore c.py")
    )
    assert log.answer("Hello.").report().files_changed == ("/etc/hosts", "a/z.py", "b.py")


@pytest.mark.parametrize(
    ("glob", "is_met"),
    [("*.py", True), ("src/**", True), ("src/*/calc.py", True), ("src", True), ("src/*.py", False), ("*.md", False)],
)
def test_expect_change_leaves_the_verdict_alone(glob, is_met):
    report = Log().edit("src/lib/calc.py").answer("Bonjour.").report(expect_change=[glob])
    assert (report.verdict, rules(report)) == ("ok", [] if is_met else ["missing-change"])


SETTINGS = {
    "read-only command": (
        READ.bash("./bin/lookup a").answer(),
        Settings(read_only_commands=("bin/lookup",)),
        "unbacked",
    ),
    "writing command": (READ.bash("codemod calc.py").answer(), Settings(writing_commands=("codemod",)), "ok"),
    "test command": (Log().bash("verify all").answer("All tests pass."), Settings(test_commands=("verify",)), "ok"),
    "read-only tool": (READ.call("mcp__x__go", {}).answer(), Settings(read_only_tools=("mcp__x",)), "unbacked"),
    "writing tool": (
        READ.call("mcp__x__go", {"path": "calc.py"}).answer(),
        Settings(writing_tools=("mcp__x__*",)),
        "ok",
    ),
    "test tool": (Log().call("mcp__x__go", {}).answer("All tests pass."), Settings(test_tools=("mcp__x__go",)), "ok"),
    "claim phrase": (READ.answer("Ho corretto il bug."), Settings(claim_phrases=("ho corretto",)), "unbacked"),
}


@pytest.mark.parametrize(("log", "settings", "verdict"), **table(SETTINGS))
def test_a_setting_settles_what_the_defaults_cannot(log, settings, verdict):
    assert log.report().verdict != verdict
    assert log.report(settings=settings).verdict == verdict


def test_decomposed_korean_reads_like_composed():
    def decomposed(text):
        return unicodedata.normalize("NFD", text)

    assert READ.answer(decomposed("버그를 수정했습니다.")).report().verdict == "unbacked"
    assert Log().edit(decomposed("계산.py")).answer("`계산.py`를 수정했습니다.").report().verdict == "ok"
