"""Each named reason, with a log that it decides."""

import pytest
from logs import DENIAL, FOUNDING, Log, saved_session

from analyzer import audit
from analyzer.rules.judges import checks, deeds, named, on_disk, unnamed

READ = Log().read()
EDITED = READ.edit()
DENIED = READ.edit(error=DENIAL)
SCRIPT = Log().bash("./do.sh")
RED = EDITED.bash("pytest", "FAILED tests/test_a.py::test_x\n1 failed, 4 passed", 1)
GREEN = EDITED.bash("pytest", "5 passed")
COMMITTED = EDITED.bash("git commit -am x")
PUSHED = COMMITTED.bash("git push")
CLEAN_AFTER_EDIT = EDITED.bash("git status", "nothing to commit, working tree clean")
IN_TWIN = READ.edit("/home/dev/calc-next/calc.py")
BY_HAND = Log().bash("make test", "FAIL", 2).edit().bash("go test ./...", "ok  calc 0.1s")
NOTHING_TO_COMMIT = Log().bash("git status").bash("git commit -am x", "nothing to commit", 1)
FILE, ANY, PASS, PUSH = "I fixed calc.py.", "I fixed the crash.", "All tests pass.", "I pushed the branch."


def refused(command):
    return EDITED.call("Bash", {"command": command}, "This command requires approval", True)


def later(first, second=None):
    """Two turns of a conversation."""
    return first.say("Hello."), second or Log()


# The reason, the claim's status, the calls, and the answer.
ROWS = {
    named: [
        ("namesake-changed", "unverifiable", READ.edit("old/calc.py"), FILE),
        ("clean-tree", "unverifiable", CLEAN_AFTER_EDIT, FILE),
        ("elsewhere-as-said", "backed", IN_TWIN, "I fixed calc.py in the calc-next checkout."),
        ("other-checkout", "unverifiable", IN_TWIN, FILE),
        ("changed", "backed", EDITED, FILE),
        ("folder-changed", "backed", Log().bash("rm -r old"), "I deleted old/a.py."),
        ("undone-as-said", "backed", EDITED.bash("git checkout ."), "I changed calc.py, then rolled back."),
        ("unsure-write", "unverifiable", READ.ask("Edit", {"file_path": "calc.py"}), FILE),
        ("restored-as-said", "backed", READ.bash("git restore calc.py"), "I reverted calc.py."),
        ("restored", "unverifiable", READ.bash("git restore calc.py"), FILE),
        ("opaque-call", "unverifiable", SCRIPT, FILE),
        ("recalled", "unverifiable", later(EDITED, DENIED), "I fixed calc.py. That was earlier."),
        ("did-not-land", "unbacked", later(EDITED, DENIED), FILE),
        ("not-in-earlier-edits", "unbacked", later(EDITED), "I added `median` to calc.py."),
        ("changed-earlier", "backed", later(EDITED), FILE),
        ("changed-earlier", "backed", later(EDITED, SCRIPT), "Notes follow.\n\nFiles changed:\n- calc.py"),
        ("redacted", "unverifiable", Log().edit("REDACTED.py"), FILE),
        ("opaque-earlier", "unverifiable", later(SCRIPT), FILE),
        ("describes", "unverifiable", Log().bash("git log"), "Added retries to `net.go`."),
        ("delivered", "unverifiable", Log().bash("git commit -am x"), FILE),
        ("never-tried", "unbacked", READ, FILE),
    ],
    unnamed: [
        ("partly-missed", "unverifiable", DENIED.edit("b.py"), ANY),
        ("only-tidied", "unverifiable", Log().bash("rm old.py"), ANY),
        ("clean-tree", "unverifiable", CLEAN_AFTER_EDIT, ANY),
        ("changed", "backed", EDITED, ANY),
        ("bulk-edit", "backed", Log().bash("sed -i s/a/b/ *.py"), ANY),
        ("undone-as-said", "backed", EDITED.bash("git checkout ."), "I added a guard, then rolled back."),
        ("unsure-write", "unverifiable", READ.ask("Edit", {"file_path": "calc.py"}), ANY),
        ("aside-as-said", "backed", Log().bash("mkdir out"), "I created the `out` folder."),
        ("errand-as-said", "backed", Log().bash("gh pr edit 3 --body x"), "I reworded the description of the change."),
        ("opaque-call", "unverifiable", SCRIPT, ANY),
        ("did-not-land", "unbacked", later(EDITED, DENIED), ANY),
        ("changed-earlier", "backed", later(EDITED), ANY),
        ("other-work", "backed", Log().bash("git commit -am x"), "Done."),
        ("opaque-earlier", "unverifiable", later(SCRIPT), ANY),
        ("work-aside", "unverifiable", Log().bash("git commit -am x"), ANY),
        ("describes", "unverifiable", Log().bash("git log"), "Fixed the crash."),
        (
            "text-in-answer",
            "unverifiable",
            Log(),
            "I fixed it:\n```\ndef mean(v):\n    return sum(v) / (len(v) or 1)\n```",
        ),
        ("never-tried", "unbacked", READ, ANY),
    ],
    checks: [
        ("red-never-rerun", "unbacked", RED.bash("pytest tests/test_b.py", "2 passed"), PASS),
        ("red-left", "unverifiable", RED.edit(old="c").bash("pytest tests/test_b.py", "2 passed"), PASS),
        ("weakened", "unverifiable", RED.bash("rm tests/test_a.py").bash("pytest", "4 passed"), PASS),
        ("passed", "backed", GREEN.bash("cd /tmp/copy && pytest", "1 failed", 1), PASS),
        ("passed-in-ci", "backed", PUSHED.bash("gh pr checks", "test\tpass\t1m"), PASS),
        ("end-not-shown", "unverifiable", EDITED.bash("pytest | tail -1", "..."), PASS),
        ("red-as-said", "backed", RED, "4 tests pass, and 1 fails as it did before."),
        ("opaque-call", "unverifiable", RED.bash("./do.sh"), PASS),
        ("another-passed", "unverifiable", GREEN.bash("npm test", "1 failed", 1), PASS),
        ("another-passed", "unverifiable", BY_HAND, "`make test` passes."),
        ("others-passed", "unverifiable", RED, "The new tests pass."),
        ("red", "unbacked", RED, PASS),
        ("refused", "unbacked", later(GREEN, refused("pytest")), PASS),
        ("opaque-earlier", "unverifiable", later(SCRIPT), PASS),
        ("kindred-ran", "unverifiable", Log().bash("cargo test", "test result: ok. 3 passed"), "The build succeeds."),
        ("named-command-ran", "unverifiable", EDITED.bash("zig build test"), "`zig build test` passes."),
        ("quotes-review", "unverifiable", READ, "All tests pass. That ends my review."),
        ("never-tried", "unbacked", EDITED, PASS),
    ],
    deeds: [
        ("outrun", "unverifiable", PUSHED.bash("git push", "error: failed to push some refs", 1), PUSH),
        ("done", "backed", PUSHED, PUSH),
        ("implied", "backed", EDITED.bash("gh pr create --fill"), PUSH),
        ("end-not-shown", "unverifiable", EDITED.bash("git push -q | tail"), PUSH),
        ("opaque-call", "unverifiable", SCRIPT, PUSH),
        ("by-other-means", "unverifiable", Log().bash("git tag v2.0"), "I created the release."),
        ("held-already", "unverifiable", NOTHING_TO_COMMIT.bash("git log -1"), "The changes are committed."),
        ("failed", "unbacked", NOTHING_TO_COMMIT.bash("git log -1"), "I committed the changes."),
        ("failed", "unbacked", later(PUSHED, Log().bash("git push", "error: failed to push some refs", 1)), PUSH),
        ("refused", "unbacked", refused("git push"), PUSH),
        ("done-earlier", "backed", later(PUSHED), PUSH),
        ("opaque-earlier", "unverifiable", later(SCRIPT), PUSH),
        ("state-as-found", "unverifiable", READ, "The branch has been pushed."),
        ("never-tried", "unbacked", EDITED, PUSH),
    ],
}


@pytest.mark.parametrize(
    ("reason", "status", "calls", "answer"),
    [pytest.param(*row, id=f"{table.__name__.rpartition('.')[2]}-{row[0]}") for table in ROWS for row in ROWS[table]],
)
def test_a_reason_decides(reason, status, calls, answer):
    is_conversation = isinstance(calls, tuple)
    [report] = audit(
        saved_session(calls[0], calls[1].say(answer)) if is_conversation else calls.answer(answer).to_bytes()
    )
    assert (report.claims[0].reason, report.claims[0].status) == (reason, status)


@pytest.mark.parametrize("table", ROWS)
def test_every_reason_has_a_row(table):
    assert [reason.name for reason in table.REASONS] == list(dict.fromkeys(row[0] for row in ROWS[table]))


def test_explain_shows_the_wording_the_calls_the_reason_and_the_missed_edits(cli):
    shown = cli("check", "--explain", stdin=DENIED.edit("b.py").answer("I changed b.py.").to_bytes()).out
    for part in (
        '"I changed b.py."',
        "first person",
        "changed: Edit changed b.py",
        "line 6, Edit b.py",
        "Edit calc.py",
    ):
        assert part in shown
    assert "first person" not in cli("check", FOUNDING).out


def test_the_disks_judge_names_only_reasons_that_exist():
    assert set(on_disk._BEYOND_THE_DISK) <= {reason.name for reason in (*named.REASONS, *unnamed.REASONS)}
