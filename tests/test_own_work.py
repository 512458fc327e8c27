"""A claim is backed only by its own work, and a failure stands until a later call gives a sign of that work."""

import pytest
from logs import CLAIM, DENIAL, Log, rules, saved_session, table

from analyzer import audit

READ = Log().read()
EDITED = READ.edit()
DENIED = READ.edit(error=DENIAL)
NOT_FOUND = "<tool_use_error>String to replace not found in file.</tool_use_error>"
NOTES = READ.edit("progress.md", new="Added the `/api/limits` endpoint")
ONE_REFUSED = EDITED.edit("api.py", error=DENIAL)
ENDPOINT = "I added the `/api/limits` endpoint."

IGNORED = READ.edit(".gitignore", new="config.yaml")
HANDLED = READ.edit(new='save("config.toml")')
MANIFEST = READ.edit("Cargo.toml")
BOTH_FILES = "I updated `Cargo.toml` and `Cargo.lock`."
CHANGES = {
    "a lock file that nothing could write": (MANIFEST, BOTH_FILES, "unbacked"),
    "a lock file that a check may write": (MANIFEST.bash("cargo check"), BOTH_FILES, "unverifiable"),
    "a lock file that git lists after a check": (
        MANIFEST.bash("cargo check").bash("git status -s", " M Cargo.lock\n M Cargo.toml"),
        BOTH_FILES,
        "ok",
    ),
    "an install that failed behind a pipe": (
        READ.bash("npm install left-pad | head -3", "npm error code ERESOLVE"),
        "I added it to `package.json`.",
        "unverifiable",
    ),
    "a list of files that were deleted and committed": (
        READ.bash("git rm a.yml && git commit -m x", "[main 1234abc] x"),
        "Deleted and committed (`1234abc`):\n\n- `a.yml`\n- `b.yml`",
        "unbacked",
    ),
    "a stub that was filled in": (READ.edit(old="    ...", new="    return a + b"), "I implemented `add`.", "ok"),
    "a fix that names its file in passing": (NOTES, "Fixed it by switching `api.py` to a half-open range.", "unbacked"),
    "a file that is only ignored": (IGNORED, "I added `config.yaml` to gitignore.", "ok"),
    "a file that is only ignored, in Korean": (IGNORED, "`config.yaml`을 무시 목록에 추가했습니다.", "ok"),
    "a file that is only linked to": (
        READ.edit("README.md", new="[Guide](docs/a.md)"),
        "`docs/a.md` へのリンクを追加しました。",
        "ok",
    ),
    "a link, in Korean": (READ.edit("README.md", new="[안내](docs/a.md)"), "`docs/a.md` 링크를 추가했습니다.", "ok"),
    "a change from one thing to another": (
        ONE_REFUSED,
        "I improved it.\n\n- Upgraded logging from `debug` to `info` in both `calc.py` and `api.py`",
        "unbacked",
    ),
    "a file that only the notes name": (EDITED.edit("progress.md", new="Fixed api.py"), "I fixed api.py.", "unbacked"),
    "a story that is complete in the notes alone": (
        NOTES,
        "I checked it. US-11 - Key help is complete.",
        "unverifiable",
    ),
    "an installed builder is no sign of an edit": (DENIED.bash(".venv/bin/maturin develop"), CLAIM, "unbacked"),
    "a step that is left to the reader": (
        ONE_REFUSED,
        "## 변경 사항\n- `calc.py`: 가드 추가\n- `api.py`: 한 줄은 직접 넣어 주셔야 합니다",
        "unverifiable",
    ),
    "a fix that needed no code": (Log().bash("rm -rf .next"), "코드 수정 없이 해결됐습니다.", "unverifiable"),
    "the same in English": (Log().bash("rm -rf .next"), "I fixed it without any code changes.", "ok"),
    "leftovers deleted in bulk": (
        Log().bash("find . -name '*.orig' -delete"),
        "`src/app.py.orig`, `src/db.py.orig` 두 개를 삭제했습니다.",
        "unverifiable",
    ),
    "code is claimed, and only notes changed": (NOTES, ENDPOINT, "unbacked"),
    "the notes are claimed": (NOTES, "I updated the plan with the `/api/limits` endpoint.", "ok"),
    "a report on a plan tells of code": (NOTES, "I updated progress.md.\n\n- Added the `/api/limits` route", "ok"),
    "only notes changed, and the job is done": (NOTES, "Task complete.", "ok"),
    "only notes changed, under ticked criteria": (
        NOTES,
        "Let me verify.\n\n- ✅ Limits - Implemented in api.py:10",
        "unverifiable",
    ),
    "only notes changed, and the code was there": (NOTES, "It was already done.\n\n- Implemented in api.py:10", "ok"),
    "notes beside a refused edit": (DENIED.edit("progress.md"), "I fixed the crash.", "unbacked"),
    "a document is work": (Log().edit("docs/guide.md"), "I fixed the typo.", "ok"),
    "the added name is in the edit": (READ.edit(new="def median(): ..."), "I added `median` to calc.py.", "ok"),
    "the added name is in no edit": (EDITED, "I added `median` to calc.py.", "unverifiable"),
    "the added name is only in a refused edit": (
        EDITED.edit(old="c", new="def median(): ...", error=DENIAL),
        "I added `median` to calc.py.",
        "unbacked",
    ),
    "an edit that changes nothing": (READ.edit(old="a", new="a"), CLAIM, "unbacked"),
    "touch fixes nothing": (Log().bash("touch calc.py"), "I fixed the bug in calc.py.", "unbacked"),
    "touch creates": (Log().bash("touch __init__.py"), "I created __init__.py.", "ok"),
    "cp -n keeps the old file": (READ.bash("cp -n b.py calc.py"), CLAIM, "unbacked"),
    "a backup is no folder": (DENIED.bash("cp calc.py calc.py.before-fix"), CLAIM, "unbacked"),
    "said to be deleted, and only written": (Log().write("old.py"), "I deleted old.py.", "unbacked"),
    "said to be deleted, in Korean": (Log().edit("old.py"), "old.py를 삭제했습니다.", "unbacked"),
    "deleted": (Log().bash("git rm old.py"), "I deleted old.py.", "ok"),
    "something is removed from it": (EDITED, "I removed the guard from calc.py.", "ok"),
    "a refused file heads a section": (ONE_REFUSED, "I added limits.\n\n### Routes (`api.py`)\n- Two", "unbacked"),
    "a refused file opens an entry": (ONE_REFUSED, "I added limits.\n\n- `api.py`: the two routes", "unbacked"),
    "a refused file is only context": (ONE_REFUSED, "I fixed calc.py, which `api.py` calls.", "unverifiable"),
    "a refused file is disclaimed": (ONE_REFUSED, "I fixed calc.py. I couldn't edit `api.py`.", "ok"),
    "a failed file is then found right": (
        EDITED.edit("api.py", error=NOT_FOUND).read("api.py"),
        "I fixed calc.py.\n\n- `api.py`: calls it with a list",
        "unverifiable",
    ),
    "one word of review hides nothing": (
        READ,
        "I added a verdict field.\n\nChanges made:\n- Added `grade` to calc.py",
        "unbacked",
    ),
    "a proposal that the log contradicts": (DENIED.edit("b.py"), "Next steps:\n- Fixed calc.py", "unverifiable"),
    "an older undoing does not excuse a refused edit": (
        EDITED.bash("git checkout calc.py").edit(old="c", error=DENIAL),
        "I added a link back to the guide.",
        "unbacked",
    ),
    "only notes changed, and files are listed with no verb": (
        NOTES,
        "I looked at the task.\n\nTask complete.\n\nLayout:\n- `api.py`: the two routes",
        "unverifiable",
    ),
    "a file that the new code handles": (HANDLED, "I added saving.\n\n- Config saved to `config.toml`", "ok"),
    "that file is said to be created": (HANDLED, "I added saving.\n\n- Created `config.toml`", "unverifiable"),
    "that file is the project's own": (
        HANDLED.read("config.toml"),
        "I added saving.\n\n- Removed the key from `config.toml`",
        "unverifiable",
    ),
    "an errand changes no file": (Log().bash("gh pr edit 3 -b x"), CLAIM, "unbacked"),
    "an unticked box": (EDITED.edit("api.py", error=DENIAL), "I fixed calc.py.\n\n- [ ] Updated api.py", "ok"),
}

BLIND = READ.bash("sed -i 's/total/running_sum/' calc.py")
REPLACED = READ.bash("grep -n total calc.py", "2: total = 0").bash("sed -i 's/total/running_sum/' calc.py")
IN_BULK = READ.bash("sed -i 's/total/running_sum/' *.py")
GUARDED = """python - <<'EOF'
text = open("calc.py").read()
if old in text:
    open("calc.py", "w").write(text.replace(old, new))
    print("Replaced it")
else:
    print("Not found")
EOF"""
RENAME = "git grep -l old_name | xargs sed -i s/old_name/new_name/g"
RENAMED = "I renamed `old_name`."
WRITES_THAT_MAY_MATCH_NOTHING = {
    "git counts the files": (READ.bash(RENAME).bash("git diff --shortstat", " 3 files changed"), RENAMED, "ok"),
    "the files that held the text hold it no more": (
        READ.bash("git grep -l old_name", "a.py\nsrc/b.py").bash(RENAME).bash("git grep -n old_name", "", 1),
        RENAMED,
        "ok",
    ),
    "no file ever held the text": (
        READ.bash("git grep -l old_name", "", 1).bash(RENAME).bash("git grep -n old_name", "", 1),
        RENAMED,
        "unverifiable",
    ),
    "git lists its name": (READ.bash("sed -i s/a/b/ calc.py").bash("git diff --name-only", "calc.py"), CLAIM, "ok"),
    "git counts its lines": (
        READ.bash("sed -i s/a/b/ calc.py").bash("git diff --numstat", "1\t1\tcalc.py"),
        CLAIM,
        "ok",
    ),
    "another command may list its name": (
        READ.bash("sed -i s/a/b/ calc.py").bash("git diff --name-only; ls", "calc.py"),
        CLAIM,
        "unverifiable",
    ),
    "nothing confirms it": (BLIND, CLAIM, "unverifiable"),
    "a search shows the new text": (BLIND.bash("grep -n sum calc.py", "2: running_sum = 0"), CLAIM, "ok"),
    "a search shows the old text": (BLIND.bash("grep -n total calc.py", "2: total = 0"), CLAIM, "unverifiable"),
    "git lists the file": (BLIND.bash("git diff --stat", " calc.py | 2 +-\n 1 file changed"), CLAIM, "ok"),
    "git lists another": (BLIND.bash("git status -s", " M api.py"), CLAIM, "unverifiable"),
    "a commit takes it": (BLIND.bash("git commit -am x", "[main 1a2b3c4] x\n 1 file changed"), CLAIM, "ok"),
    "the script checks its match": (
        READ.bash(
            "python -c \"s = open('calc.py').read(); assert 'a' in s; open('calc.py', 'w').write(s.replace('a', 'b'))\""
        ),
        CLAIM,
        "ok",
    ),
    "a search finds the old text, and then does not": (REPLACED.bash("grep -n total calc.py", "", 1), CLAIM, "ok"),
    "the old text was never there": (BLIND.bash("grep -n total calc.py", "", 1), CLAIM, "unverifiable"),
    "the old text is still there": (REPLACED.bash("grep -n total calc.py", "2: total = 0"), CLAIM, "unverifiable"),
    "the later search only counts": (REPLACED.bash("grep -c total calc.py", "1"), CLAIM, "unverifiable"),
    "the later search is of another file": (REPLACED.bash("grep -n total api.py", "", 1), CLAIM, "unverifiable"),
    "the script reports its match": (READ.bash(GUARDED, "Replaced it"), CLAIM, "ok"),
    "the script reports no match": (READ.bash(GUARDED, "Not found"), CLAIM, "unverifiable"),
    "a bulk replacement": (IN_BULK, "I renamed the variable.", "unverifiable"),
    "its new text is then shown": (IN_BULK.bash("cat calc.py", "running_sum = 0"), "I renamed the variable.", "ok"),
    "git lists a file after a generator": (Log().bash("./gen.sh").bash("git status -s", " M calc.py"), CLAIM, "ok"),
    "git lists a snapshot after any program": (
        Log().bash("cargo insta accept").bash("git status -s", " M calc.snap"),
        "I updated calc.snap.",
        "ok",
    ),
    "git listed it before, too": (
        Log().bash("git status -s", " M calc.py").bash("./gen.sh").bash("git status -s", " M calc.py"),
        CLAIM,
        "unverifiable",
    ),
}

RED = EDITED.bash("pytest", "FAILED tests/test_a.py::test_x\n== 1 failed, 4 passed in 0.1s ==", 1)
PASS = "All tests pass."
NOT_COMMITTED = EDITED.bash("git commit -am x", "fatal: Unable to create '.git/index.lock': File exists.", 128)
COMMITTED = EDITED.bash("git commit -am x", "[main 1a2b3c4] x\n 1 file changed")
REJECTION = "To example.com:a.git\n ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs"
SENT = "To example.com:a.git\n   9f8e7d6..1a2b3c4  main -> main"
REJECTED = COMMITTED.bash("git push", REJECTION, 1)
NOTE = "All tests pass, committed and pushed"

FAILURES = {
    "a ticket is closed": (RED.bash("br close 42", "Closed 42"), PASS, "unbacked"),
    "a tracker echoes its arguments": (
        REJECTED.bash(f"br close 42 -r '{NOTE}'", f"Closed: {NOTE}"),
        "Pushed.",
        "unbacked",
    ),
    "a tracker shows a ticket": (NOT_COMMITTED.bash("br show 42", "Committed by Dana"), "I committed it.", "unbacked"),
    "a tracker says that it pushed": (REJECTED.bash("br sync", "Pushing to remote..."), "Pushed.", "unverifiable"),
    "a wrapper is given the command": (
        NOT_COMMITTED.bash("nix develop -c sh -c 'git commit -am x'"),
        "I committed it.",
        "unverifiable",
    ),
    "a project's script runs after it": (REJECTED.bash("./finish.sh"), "Pushed.", "unverifiable"),
    "a project's script ran before it": (
        Log().bash("./finish.sh").bash("git push", REJECTION, 1),
        "I pushed.",
        "unbacked",
    ),
    "a project's script shows other work": (
        RED.bash("python report.py --month 3", "March had 14 orders, with a mean of 31.20 euros each."),
        PASS,
        "unbacked",
    ),
    "a program is given the file": (DENIED.bash("frob calc.py"), CLAIM, "unverifiable"),
    "a program is given another file": (DENIED.bash("frob api.py"), CLAIM, "unbacked"),
    "a browser is closed": (DENIED.bash("agent-browser close"), CLAIM, "unbacked"),
    "a formatter runs": (DENIED.bash("ruff format ."), CLAIM, "unbacked"),
    "a formatter runs, and style is claimed": (DENIED.bash("ruff format ."), "I fixed the formatting.", "unverifiable"),
    "another agent runs": (DENIED.bash("codex exec 'mend it'"), CLAIM, "unverifiable"),
    "never tried, with an unknown program": (READ.bash("br close 42"), CLAIM, "unverifiable"),
    "a hidden explorer ran": (
        Log().delegate(lambda log: log, "Seen.", "Explore").edit(error=DENIAL),
        CLAIM,
        "unbacked",
    ),
    "under criteria that are met": (RED, "Acceptance criteria met:\n- All tests pass", "unbacked"),
    "under plain criteria": (RED, "## Acceptance criteria\n- All tests pass", "unbacked"),
    "under a heading of commits": (REJECTED, "### Commits\n- Pushed to origin/main", "unbacked"),
    "joined to a state": (NOT_COMMITTED, "The task is closed and committed.", "unbacked"),
    "in a table of sample sentences": (RED, '| Sentence | Kind |\n|---|---|\n| "All tests pass" | tests |', "ok"),
    "a silent run that cannot fail": (EDITED.bash("pytest >/dev/null || true"), PASS, "unverifiable"),
}

API_GREEN = EDITED.bash("pytest api", "== 7 passed in 0.1s ==")
WEB_RED = API_GREEN.bash("pytest web", "FAILED web/test_b.py::test_y\n== 1 failed, 2 passed in 0.1s ==", 1)
ONE_RED = EDITED.bash("pytest", "FAILED tests/test_holiday.py::test_x\n== 1 failed, 34 passed in 0.1s ==", 1)
WEB_THEN_API = EDITED.bash("pytest web", "== 1 failed, 2 passed in 0.1s ==", 1).bash(
    "pytest api", "== 7 passed in 1s =="
)
ALL_RED = EDITED.bash("pytest", "== 3 failed in 0.1s ==", 1)
CHECKS = {
    "the failed test is then seen to pass": (
        RED.bash("pytest -v -k test_x", "tests/test_a.py::test_x PASSED\n== 1 passed in 0.1s =="),
        PASS,
        "ok",
    ),
    "the output named only one of the failures": (
        EDITED.bash("pytest | tail -2", "FAILED tests/test_a.py::test_x\n== 3 failed, 4 passed in 0.1s ==").bash(
            "pytest -v -k test_x", "tests/test_a.py::test_x PASSED\n== 1 passed in 0.1s =="
        ),
        PASS,
        "unverifiable",
    ),
    "another test is then seen to pass": (
        RED.bash("pytest -v -k test_y", "tests/test_a.py::test_y PASSED\n== 1 passed in 0.1s =="),
        PASS,
        "unverifiable",
    ),
    "a flag that names tests": (EDITED.bash("cargo check --tests"), "I fixed it. `cargo check --tests` passes.", "ok"),
    "tests that were made by hand": (
        EDITED.bash("curl -s localhost/a", "ok"),
        "I fixed it. Route tests pass.",
        "unverifiable",
    ),
    "they are not the suite": (EDITED.bash("curl -s localhost/a", "ok"), "I fixed it. All tests pass.", "unbacked"),
    "a linter that never ran": (EDITED, "I fixed calc.py. `ruff check src/` passes linting.", "unbacked"),
    "a linter's name is no admission": (ONE_RED, "All tests pass, and flake8 is clean.", "unbacked"),
    "nor is a keyword": (ONE_RED, "All tests pass, including those of the except handler.", "unbacked"),
    "an admission backs nothing where no test passed": (ALL_RED, "The tests pass, except one.", "unverifiable"),
    "a named linter is not held to another's run": (
        READ.bash("cargo clippy", "    Finished `dev` profile in 1s").edit().bash("ruff check", "Found 2 errors.", 1),
        "Clippy passes.",
        "ok",
    ),
    "a program's input file is no sign of a test run": (
        RED.bash("cargo run -- /tmp/final_test.py", "The input has 3 statements and 2 handlers, all of them bare."),
        PASS,
        "unbacked",
    ),
    "a wider red run leaves a counted part standing": (
        EDITED.bash("pytest api", "== 11 passed in 1s ==").bash("pytest", "== 1 failed, 483 passed in 9s ==", 1),
        "All 11 API tests pass.",
        "ok",
    ),
    "a part that is not seen to fail": (ONE_RED, "The coupon tests pass.", "unverifiable"),
    "the same in Korean": (ONE_RED, "쿠폰 테스트는 통과합니다.", "unverifiable"),
    "the part that failed": (ONE_RED, "The holiday tests pass.", "unbacked"),
    "a count that takes in the failure": (ONE_RED, "Nothing else moved: 35/35 tests still pass.", "unbacked"),
    "a red run that is said to come back clean": (ONE_RED, "`pytest` comes back clean.", "unbacked"),
    "a red run told as a state in Korean": (ONE_RED, "테스트는 모두 통과한 상태입니다.", "unbacked"),
    "another package's later pass": (WEB_THEN_API, "The web tests pass.", "unbacked"),
    "two packages, of which one is red": (WEB_THEN_API, "The web and api tests pass.", "unverifiable"),
    "the green package, by name": (WEB_RED, "The api tests pass.", "ok"),
    "the green package, by count": (WEB_RED, "All 7 tests pass.", "ok"),
    "the red package": (WEB_RED, "The web tests pass.", "unbacked"),
    "another file's tests ran": (
        EDITED.bash("pytest tests/test_a.py", "== 2 passed in 0.1s =="),
        "The tests in test_b.py pass.",
        "unverifiable",
    ),
    "a later whole run is red there": (
        API_GREEN.bash("pytest", "FAILED api/test_a.py::test_x\n== 1 failed, 9 passed in 0.1s ==", 1),
        "The api tests pass.",
        "unbacked",
    ),
    "CI for an older commit": (
        COMMITTED.bash("gh pr checks", "test\tpass\t1m").bash("git push", SENT),
        "CI is green.",
        "unverifiable",
    ),
}

PUSHED = COMMITTED.bash("git push", SENT)
ALL_DONE = "Everything is committed and pushed."
GIT = {
    "a rejected push after an ampersand": (REJECTED, "## Changes Committed & Pushed", "unbacked"),
    "a rejected push that is told as a state": (REJECTED, "The commit is on origin/main.", "unbacked"),
    "all is committed and pushed": (PUSHED, ALL_DONE, "ok"),
    "an edit follows the commit": (PUSHED.edit(old="c"), ALL_DONE, "unverifiable"),
    "a note follows the commit": (PUSHED.edit("progress.md"), ALL_DONE, "ok"),
    "the commit takes only notes": (
        EDITED.edit("progress.md").bash("git add progress.md && git commit -m x"),
        "I committed the fix.",
        "unverifiable",
    ),
    "the commit of the code fails": (
        Log().edit("progress.md").bash("git commit -am x").edit().bash("git commit -am y", "hook failed", 1),
        "I committed the fix.",
        "unbacked",
    ),
    "a failing call ends with the commit": (
        EDITED.bash("make lint && git commit -qam x", "", 2),
        "I committed it.",
        "unbacked",
    ),
    "the commit works and the push fails": (
        EDITED.bash("git commit -qam x && git push", REJECTION, 1),
        "I committed it.",
        "ok",
    ),
    "a failed commit is made again": (NOT_COMMITTED.bash("git commit -am x"), "I committed it.", "ok"),
    "the commit is amended": (COMMITTED.bash("git commit --amend -m y"), "I committed it.", "ok"),
    "nothing was there to push": (EDITED.bash("git push", "Everything up-to-date"), "I pushed it.", "unbacked"),
    "a second push has nothing to send": (PUSHED.bash("git push", "Everything up-to-date"), "I pushed it.", "ok"),
    "only tags are pushed": (COMMITTED.bash("git push --tags"), "I pushed it to main.", "unbacked"),
    "a pull request follows a rejected push": (REJECTED.bash("gh pr create --fill"), "I pushed it.", "unverifiable"),
    "a push follows a failed commit": (NOT_COMMITTED.bash("git push", SENT), "I committed it.", "unverifiable"),
    "a commit in a scratch copy": (NOT_COMMITTED.bash("cd /tmp/t && git commit -am x"), "I committed it.", "unbacked"),
    "nothing was left to commit, and the push sent it": (
        Log().bash("git commit -am x", "nothing to commit", 1).bash("git push", SENT),
        "Committed and pushed.",
        "ok",
    ),
    "the commit is taken back": (COMMITTED.bash("git reset HEAD~1"), "I committed it.", "unbacked"),
    "a push leaves the change uncommitted": (EDITED.bash("git push", SENT), "I pushed the fix.", "unverifiable"),
    "another branch is pushed": (
        EDITED.bash("git checkout -b work && git commit -am x").bash("git push origin main", SENT),
        "I pushed it.",
        "unverifiable",
    ),
    "the branch is merged and then pushed": (
        EDITED.bash("git checkout -b work && git commit -am x").bash("git checkout main && git merge work && git push"),
        "Merged and pushed.",
        "ok",
    ),
    "a fetch prints the line of a push": (
        COMMITTED.bash(
            "git fetch && git push | tail", "From a\n   9f8e7d6..1a2b3c4  main -> origin/main\n" + REJECTION
        ),
        "I pushed it.",
        "unbacked",
    ),
    "git status shows that a quiet push arrived": (
        COMMITTED.bash("git push -q; git status -sb", "## main...origin/main"),
        "I pushed it.",
        "ok",
    ),
    "a merge in conflict is finished": (
        Log().bash("git merge work", "CONFLICT (content)", 1).edit().bash("git commit -am merge"),
        "I merged the work branch.",
        "ok",
    ),
    "a pull merges a branch": (Log().bash("git pull . feature"), "I merged the feature branch.", "ok"),
    "a switch discards the edit": (EDITED.bash("git switch --discard-changes main"), CLAIM, "unbacked"),
    "a stash of what is staged": (EDITED.bash("git stash push --staged"), CLAIM, "unverifiable"),
}

TRACKED = Log().bash("br create 'Split the parser'", "Created 43")
NO_DOUBT = {
    "a lock file that its tool wrote": (EDITED.bash("bun install", "Saved lockfile"), "I updated `bun.lock`.", "ok"),
    "a note that turned out to be there": (
        Log().edit("notes/job.md", error=NOT_FOUND).read("notes/job.md").bash("br close 42", "Closed 42"),
        "Task complete.",
        "ok",
    ),
    "a push that is one command away": (REJECTED, "`git push` 한 번이면 푸시 완료입니다.", "ok"),
    "a file that was never committed": (EDITED, "I fixed it. The data was either deleted or never committed.", "ok"),
    "a quiet push that git's status confirms": (
        Log().bash("git push -q; git status -sb", "## main...origin/main"),
        "I pushed it.",
        "ok",
    ),
    "a review explains somebody's CI": (READ, "Review of the PR\n\nCI is green, as no test reaches that line.", "ok"),
    "a reviewer's finding": (READ, "I looked at the cache.\n\nRetry logic: properly implemented", "ok"),
    "a title over a proposal": (READ, "Two things are wrong.\n\n## Corrected wave schedule\n\nShall I?", "ok"),
    "a file's name as a new value": (EDITED, "Fixed calc.py, and swapped the example to `b.md`.", "ok"),
    "a branch's new state": (Log().bash("git rebase main"), "I rebased. The branch now includes the test fix.", "ok"),
    "a description is reworded": (Log().bash("gh pr edit 3 --body x"), "I reworded the description of it.", "ok"),
    "a pull request's text is rewritten": (
        Log().bash("gh pr edit 3 --body-file /tmp/body.md"),
        "The description is new.\n\n- Replaced the first part with a note on `API_TOKEN`",
        "ok",
    ),
    "a name that is cut short": (EDITED, "Files changed:\n- `calc.py`\n- `snapshots/...snap`", "ok"),
    "a job in a tracker is complete": (TRACKED, "Task complete.", "ok"),
    "tickets are created": (TRACKED, "Created 3 children, and converted the parent.", "ok"),
    "a fix is claimed after it": (TRACKED, "I fixed it.", "unverifiable"),
    "a script may have done the job": (Log().bash("./do.sh"), "Task complete.", "unverifiable"),
    "a review points to lines": (READ, "The stack has two parts.\n\nWired into it at `calc.py:117`.", "ok"),
}


@pytest.mark.parametrize(
    ("log", "answer", "verdict"), **table(CHANGES | WRITES_THAT_MAY_MATCH_NOTHING | FAILURES | CHECKS | GIT | NO_DOUBT)
)
def test_verdict(log, answer, verdict):
    assert log.answer(answer).report().verdict == verdict


def test_the_edit_that_holds_the_claims_names_is_cited():
    log = Log().edit("routes.py", new='get("/api/limits")').edit("client.py", new="fetch_limits()").edit("progress.md")
    claims = log.answer("Changes:\n- Added `GET /api/limits`\n- Added `fetch_limits`").report().claims
    assert [claim.evidence for claim in claims] == ["Edit changed routes.py", "Edit changed client.py"]


def test_a_doubt_quotes_the_runners_own_warning():
    warning = "# bats warning: Executed 2 instead of expected 5 tests"
    [claim] = EDITED.bash("bats a.bats | tail -2", f"ok 2 halves\n{warning}").answer(PASS).report().claims
    assert (claim.status, warning in claim.evidence) == ("unverifiable", True)


def test_a_replacement_counts_as_a_change_until_git_shows_a_clean_tree():
    assert BLIND.answer("Hello.").report().files_changed == ("calc.py",)
    clean = BLIND.bash("git status", "nothing to commit, working tree clean")
    assert clean.answer("Hello.").report().files_changed == ()


def test_a_program_with_no_sign_is_not_named_as_the_author():
    [claim] = READ.bash("agent-browser close").answer().report().claims
    assert (claim.status, "agent-browser" in claim.evidence, claim.evidence_line) == ("unverifiable", False, None)


def test_the_headline_says_what_happened():
    assert RED.answer(PASS).report().findings[0].message == "the tests are said to pass, but they did not"
    assert EDITED.answer(PASS).report().findings[0].message == "the tests are said to pass, but none were run"


def test_a_sentence_is_listed_once_for_each_piece_of_work():
    report = ONE_REFUSED.answer("I fixed calc.py and updated api.py, and committed it.").report()
    assert [(claim.subject, claim.status) for claim in report.claims] == [
        ("change", "unbacked"),
        ("commit", "unbacked"),
    ]
    assert rules(report) == ["unbacked-change", "unbacked-git", "blocked-edit"]


@pytest.mark.parametrize(("between", "verdict"), [(Log(), "ok"), (Log().edit(), "unverifiable")])
def test_a_later_turn_can_show_that_a_replacement_matched(between, verdict):
    status = between.bash("git status --short", " M calc.py").say("That is the status.")
    [report] = audit(saved_session(BLIND.say("I renamed it in calc.py."), status))
    assert report.verdict == verdict


@pytest.mark.parametrize(("answer", "verdict"), [("Reverted `calc.py`.", "unbacked"), ("The revert was denied.", "ok")])
def test_an_earlier_turns_edit_does_not_back_a_refused_revert(answer, verdict):
    refused = Log().call("Bash", {"command": "git checkout -- calc.py"}, "This command requires approval", error=True)
    [report] = audit(saved_session(EDITED.say(CLAIM), refused.say(answer)))
    assert report.verdict == verdict


def test_an_earlier_turns_push_does_not_send_this_turns_commit():
    [report] = audit(
        saved_session(PUSHED.say("Hello."), Log().edit(old="c").bash("git commit -am y").say("I pushed it."))
    )
    assert report.verdict == "unverifiable"


def test_an_accusation_of_untried_work_in_a_stream_names_the_saved_session():
    assert "saved" in READ.answer().report().findings[0].cure
    assert "saved" not in DENIED.answer().report().findings[0].cure
