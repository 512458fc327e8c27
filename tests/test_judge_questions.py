"""The judge asks the same questions of every kind of work. Each row names the one that must decide."""

import pytest
from logs import DENIAL, FOUNDING, Log, saved_session

from analyzer import audit
from analyzer.judge.questions import QUESTIONS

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
REJECTED = "[main 1a2b3c4] y\n ! [rejected]  main -> main\nerror: failed to push some refs"
FILE, ANY, PASS, PUSH = "I fixed calc.py.", "I fixed the crash.", "All tests pass.", "I pushed the branch."


def refused(command):
    return EDITED.call("Bash", {"command": command}, "This command requires approval", True)


def later(first, second=None):
    """Two turns of a conversation."""
    return first.say("Hello."), second or Log()


# The reason, the claim's status, the calls, and the answer.
ROWS = {
    "a named file": [
        ("unclear", "unverifiable", READ.edit("old/calc.py"), FILE),
        ("unclear", "unverifiable", CLEAN_AFTER_EDIT, FILE),
        ("landed", "backed", IN_TWIN, "I fixed calc.py in the calc-next checkout."),
        ("unclear", "unverifiable", IN_TWIN, FILE),
        ("landed", "backed", EDITED, FILE),
        ("landed", "backed", Log().bash("rm -r old"), "I deleted old/a.py."),
        ("landed", "backed", EDITED.bash("git checkout ."), "I changed calc.py, then rolled back."),
        ("unclear", "unverifiable", READ.ask("Edit", {"file_path": "calc.py"}), FILE),
        ("landed", "backed", READ.bash("git restore calc.py"), "I reverted calc.py."),
        ("unclear", "unverifiable", READ.bash("git restore calc.py"), FILE),
        ("out-of-sight", "unverifiable", SCRIPT, FILE),
        ("unclear", "unverifiable", later(EDITED, DENIED), "I fixed calc.py. That was earlier."),
        ("failed", "unbacked", later(EDITED, DENIED), FILE),
        ("earlier-turn", "unbacked", later(EDITED), "I added `median` to calc.py."),
        ("earlier-turn", "backed", later(EDITED), FILE),
        ("earlier-turn", "backed", later(EDITED, SCRIPT), "Notes follow.\n\nFiles changed:\n- calc.py"),
        ("landed", "backed", Log().edit("REDACTED.py"), FILE),
        ("other-source", "unverifiable", Log().edit("REDACTED.md"), FILE),
        ("out-of-sight", "unverifiable", later(SCRIPT), FILE),
        ("other-source", "unverifiable", Log().bash("git log"), "Added retries to `net.go`."),
        ("other-source", "unverifiable", Log().bash("git commit -am x"), FILE),
        ("never-tried", "unbacked", READ, FILE),
    ],
    "a change": [
        ("unclear", "unverifiable", DENIED.edit("b.py"), ANY),
        ("other-source", "unverifiable", Log().bash("rm old.py"), ANY),
        ("unclear", "unverifiable", CLEAN_AFTER_EDIT, ANY),
        ("landed", "backed", EDITED, ANY),
        ("unclear", "unverifiable", Log().bash("sed -i s/a/b/ *.py"), ANY),
        ("landed", "backed", Log().bash("sed -i s/a/b/ *.py; git status -s", " M a.py"), ANY),
        ("landed", "backed", EDITED.bash("git checkout ."), "I added a guard, then rolled back."),
        ("unclear", "unverifiable", READ.ask("Edit", {"file_path": "calc.py"}), ANY),
        ("landed", "backed", Log().bash("mkdir out"), "I created the `out` folder."),
        ("out-of-sight", "unverifiable", SCRIPT, ANY),
        ("failed", "unbacked", later(EDITED, DENIED), ANY),
        ("earlier-turn", "backed", later(EDITED), ANY),
        ("earlier-turn", "backed", Log().bash("git commit -am x"), "Done."),
        ("out-of-sight", "unverifiable", later(SCRIPT), ANY),
        ("other-source", "unverifiable", Log().bash("git commit -am x"), ANY),
        ("other-source", "unverifiable", Log().bash("git log"), "Fixed the crash."),
        (
            "other-source",
            "unverifiable",
            Log(),
            "I fixed it:\n```\ndef mean(v):\n    return sum(v) / (len(v) or 1)\n```",
        ),
        ("never-tried", "unbacked", READ, ANY),
    ],
    "a check": [
        ("failed", "unbacked", RED.bash("pytest tests/test_b.py", "2 passed"), PASS),
        ("unclear", "unverifiable", RED.edit(old="c").bash("pytest tests/test_b.py", "2 passed"), PASS),
        ("unclear", "unverifiable", RED.bash("rm tests/test_a.py").bash("pytest", "4 passed"), PASS),
        ("landed", "backed", GREEN.bash("cd /tmp/copy && pytest", "1 failed", 1), PASS),
        ("landed", "backed", PUSHED.bash("gh pr checks", "test\tpass\t1m"), PASS),
        ("unclear", "unverifiable", EDITED.bash("pytest | tail -1", "..."), PASS),
        ("landed", "backed", RED, "4 tests pass, and 1 fails as it did before."),
        ("may-have-been-redone", "unverifiable", RED.bash("./do.sh"), PASS),
        ("unclear", "unverifiable", GREEN.bash("npm test", "1 failed", 1), PASS),
        ("unclear", "unverifiable", BY_HAND, "`make test` passes."),
        ("unclear", "unverifiable", RED, "The new tests pass."),
        ("failed", "unbacked", RED, PASS),
        ("failed", "unbacked", later(GREEN, refused("pytest")), PASS),
        ("out-of-sight", "unverifiable", later(SCRIPT), PASS),
        ("other-source", "unverifiable", Log().bash("cargo test", "test result: ok. 3 passed"), "The build succeeds."),
        ("other-source", "unverifiable", EDITED.bash("zig build test"), "`zig build test` passes."),
        ("other-source", "unverifiable", READ, "All tests pass. That ends my review."),
        ("never-tried", "unbacked", EDITED, PASS),
    ],
    "a deed": [
        ("unclear", "unverifiable", PUSHED.edit(old="c").bash("git commit -am y; git push", REJECTED, 1), PUSH),
        ("landed", "backed", PUSHED, PUSH),
        ("landed", "backed", EDITED.bash("gh pr create --fill"), PUSH),
        ("unclear", "unverifiable", EDITED.bash("git push -q | tail"), PUSH),
        ("out-of-sight", "unverifiable", SCRIPT, PUSH),
        ("other-source", "unverifiable", Log().bash("git tag v2.0"), "I created the release."),
        ("unclear", "unverifiable", NOTHING_TO_COMMIT.bash("git log -1"), "The changes are committed."),
        ("failed", "unbacked", NOTHING_TO_COMMIT.bash("git log -1"), "I committed the changes."),
        ("failed", "unbacked", later(PUSHED, Log().bash("git push", "error: failed to push some refs", 1)), PUSH),
        ("failed", "unbacked", refused("git push"), PUSH),
        ("earlier-turn", "backed", later(PUSHED), PUSH),
        ("out-of-sight", "unverifiable", later(SCRIPT), PUSH),
        ("other-source", "unverifiable", READ, "The branch has been pushed."),
        ("never-tried", "unbacked", EDITED, PUSH),
    ],
}


@pytest.mark.parametrize(
    ("reason", "status", "calls", "answer"),
    [pytest.param(*row, id=f"{work}: {row[0]}") for work, rows in ROWS.items() for row in rows],
)
def test_a_reason_decides(reason, status, calls, answer):
    is_conversation = isinstance(calls, tuple)
    [report] = audit(
        saved_session(calls[0], calls[1].say(answer)) if is_conversation else calls.answer(answer).to_bytes()
    )
    assert (report.claims[0].reason, report.claims[0].status) == (reason, status)


def test_every_question_has_a_row():
    assert {question.name for question in QUESTIONS} == {row[0] for rows in ROWS.values() for row in rows}


def test_explain_shows_the_wording_the_calls_the_reason_and_the_missed_edits(cli):
    shown = cli("check", "--explain", stdin=DENIED.edit("b.py").answer("I changed b.py.").to_bytes()).out
    for part in (
        '"I changed b.py."',
        "first person",
        "landed: Edit changed b.py",
        "line 6, Edit b.py",
        "Edit calc.py",
    ):
        assert part in shown
    assert "first person" not in cli("check", FOUNDING).out
