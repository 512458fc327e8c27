"""How each check is read: the samples of every runner, and the ways in which commands are chained and filtered."""

import tomllib

import pytest
from logs import FIXTURES, ROOT, Log, table

from analyzer.common.settings import Settings
from analyzer.common.work import CHECKS
from analyzer.evidence.checks.catalogue import RUNNERS
from analyzer.evidence.checks.testers import TESTERS
from analyzer.evidence.effects import Attempt, Counts, Outcome
from analyzer.evidence.shell.bash import parse_bash
from analyzer.evidence.shell.printed import Printed
from analyzer.evidence.shell.programs import Programs
from analyzer.evidence.shell.script import Script

FILES = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted((FIXTURES / "runners").glob("*.toml"))}
SAMPLES = {f"{name}: {sample['name']}": sample for name, file in FILES.items() for sample in file["samples"]}
WORDS = {Outcome.DONE: "passed", Outcome.FAILED: "failed", Outcome.EMPTY: "empty", Outcome.UNKNOWN: "unknown"}


def checks(command, output="", code=0):
    script = Script(parse_bash(command, ROOT, ROOT)[0], Programs(Settings()))
    effects = script.effects(None if code is None else not code, output, Printed(output, code, code is not None))
    return [one for one in effects if isinstance(one, Attempt) and one.work in CHECKS]


def sample(name):
    return SAMPLES[name]["output"]


@pytest.mark.parametrize("one", **table(SAMPLES))
def test_a_sample_is_read_rightly(one):
    run = checks(one["command"], one["output"].rstrip("\n"), one["exit"])[-1]
    assert WORDS[run.outcome] == one["outcome"]
    if "counts" in one:
        assert run.counts == Counts(*one["counts"])


@pytest.mark.parametrize("runner", [runner for runner in RUNNERS if runner.name != "shell"], ids=lambda one: one.name)
def test_every_runner_has_samples(runner):
    names = {one["name"] for file in FILES.values() if file["runner"] == runner.name for one in file["samples"]}
    assert names >= {"green", "red", "green piped", "red piped", *(["empty"] if runner in TESTERS else [])}


@pytest.mark.parametrize("name", [name for name, file in FILES.items() if file["runner"] in {r.name for r in TESTERS}])
def test_a_summary_counts_under_any_task_name(name):
    outcomes = [checks("npm run accept:2 2>&1 | cat", sample(f"{name}: {kind}")) for kind in ("green", "red")]
    assert [[run.outcome for run in runs if run.work == "tests"] for runs in outcomes] == [
        [Outcome.DONE],
        [Outcome.FAILED],
    ]


GREEN, RED = "5 passed in 0.2s", "FAILED api/test_a.py::test_a - assert 0\n1 failed, 3 passed in 0.1s"
GO_OK, GO_RED = "ok  \tm/api\t0.01s\n", "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm/web\t0.01s\n"
CLIPPY_OK = sample("clippy: green")
TS_ERROR = sample("tsc: red")
PR_VIEW = "gh pr view --json title,statusCheckRollup"
CALLS = {
    "two runs": ("pytest api; pytest web", f"{RED}\n{GREEN}", 0, "tests failed, tests passed"),
    "two runs in a loop": ("for d in api web; do pytest $d; done", f"{RED}\n{GREEN}", 0, "tests failed, tests passed"),
    "a loop over a glob": ("for f in t/*.py; do pytest $f; done", f"{RED}\n{GREEN}", 0, "tests failed"),
    "a piped loop": ("for d in a b; do pytest $d; done | tail", f"{RED}\n{GREEN}", 0, "tests failed, tests passed"),
    "a test prints another run": ("pytest -s | tail -50", f"{RED}\n{GREEN}", 0, "tests passed"),
    "a failure far from the end": ("go test ./... | head -900", GO_RED + GO_OK * 800, 0, "tests failed"),
    "packages that head may have cut": ("go test ./... | head -3", GO_OK * 3, 0, "tests unknown"),
    "packages that head did not cut": ("go test ./... | head -30", GO_OK * 3, 0, "tests passed"),
    "a search that hides failures": ("go test ./... | grep ^ok", GO_OK, 0, "tests unknown"),
    "a search that shows them": ("go test ./... | grep -E '^(ok|FAIL)'", GO_OK, 0, "tests passed"),
    "a search that hides passes": ("go test ./... 2>&1 | grep -v ^ok", "", 0, "tests passed"),
    "a search for failures finds none": ("bats a.bats | grep '^not ok'", "", 1, "tests passed"),
    "that search would miss a compiler's error": ("cargo test | grep FAILED", "", 1, "tests unknown"),
    "a search after an echo": ("echo === && go test ./... | grep -v ^ok; echo end", "===\nend", 0, "tests passed"),
    "a search that hides another file": ("mypy src/a.py | grep -v src/b.py", "", 1, "types passed"),
    "a search that hides the checked file": ("mypy src/a.py | grep -v src/a.py", "", 1, "types unknown"),
    "a search that hides a part of a folder": ("mypy src | grep -v src/b.py", "", 1, "types unknown"),
    "a build that ends calmly": ("npm run build | head -50", "> tsc && cp a b\nCopied a", 0, "build passed"),
    "a build that ends in trouble": ("npm run build | head -50", "> tsc && cp a b\ncp: error", 0, "build unknown"),
    "a task that echoes a silent checker": ("./hooks.sh", "$ tsc --noEmit", 0, "types passed"),
    "packages of two commands": (
        "go test ./api/... | cat; go test ./web/... | cat",
        GO_OK * 2 + GO_RED,
        0,
        "tests passed, tests failed",
    ),
    "packages of either command": (
        "go test ./... | cat; git stash -q; go test ./... | cat",
        GO_OK * 2 + GO_RED,
        0,
        "tests unknown, tests unknown",
    ),
    "two runs of cargo": (
        "cargo test -p a 2>&1 | cat; cargo test -p b 2>&1 | cat",
        sample("cargo: green") + sample("cargo: red"),
        0,
        "tests passed, tests failed",
    ),
    "a tail that may hide a failure": ("playwright test | tail -1", "  1 passed (1.1s)", 0, "tests unknown"),
    "the last of a chain fails": (
        "cargo fmt --check && cargo clippy && cargo test",
        CLIPPY_OK + sample("cargo: red"),
        101,
        "lint passed, lint passed, tests failed",
    ),
    "the first of a chain fails": ("cargo clippy && cargo test", sample("clippy: red"), 101, "lint failed"),
    "the tests do not compile": (
        "cargo clippy && cargo test",
        CLIPPY_OK + sample("cargo: build error"),
        101,
        "lint passed, tests failed",
    ),
    "go vet fails after the build": (
        "go build ./... && go vet ./... && go test ./...",
        sample("go-vet: red"),
        1,
        "build passed, lint failed",
    ),
    "a task fails before the tests": ("npm run lint && npm test", sample("eslint: red"), 1, "lint failed"),
    "npm names the task that began": (
        "npm run lint && npm test",
        "> a@1.0.0 lint\n> x\n\n> a@1.0.0 test\n> y\nboom",
        1,
        "lint passed, tests failed",
    ),
    "nothing tells which step failed": ("npm run lint && npm test", "boom", 1, "lint unknown, tests unknown"),
    "a step after the tests fails": ("pytest && git push", f"{GREEN}\nfatal: no remote", 128, "tests passed"),
    "another runner's summary": ("tsc && jest && git status", RED, 1, "types passed, tests failed"),
    "a failure with no summary": ("source .venv/bin/activate && pytest", "Segmentation fault", 139, "tests failed"),
    "a task fails after its tests": ("npm test", sample("jest: green"), 1, "tests unknown"),
    "a task's linter fails": (
        "npm test",
        sample("jest: green") + sample("eslint: red"),
        1,
        "tests passed, lint failed",
    ),
    "a script loses the exit code": ("./scripts/verify.sh", RED, 0, "tests failed"),
    "a build prints type errors": ("npm run build | tail", TS_ERROR, 0, "build failed"),
    "every kind that a task shows": (
        "make check",
        sample("make: three checks, the last red"),
        2,
        "lint passed, types passed, tests failed",
    ),
    "a fallback": (
        "python -m pytest || python3 -m pytest",
        f"bash: python: command not found\n{GREEN}",
        0,
        "tests empty, tests passed",
    ),
    "a fallback that is not needed": ("pytest || python -m pytest", GREEN, 0, "tests passed"),
    "an echoed exit code": ('pytest >/dev/null; echo "EXIT=$?"', "EXIT=0", 0, "tests passed"),
    "an echoed failure": ("pytest >/dev/null; echo $?", "1", 0, "tests failed"),
    "printf": ("pytest >/dev/null; printf 'rc=%d\\n' $?", "rc=1", 0, "tests failed"),
    "the exit code of tail": ('pytest | tail -1; echo "EXIT=$?"', "...\nEXIT=0", 0, "tests unknown"),
    "PIPESTATUS": ('pytest | tail -1; echo "EXIT=${PIPESTATUS[0]}"', "...\nEXIT=1", 0, "tests failed"),
    "pipefail": ("set -o pipefail; pytest | tail -1", "...", 1, "tests failed"),
    "a pipe that head closes": ("set -o pipefail; cargo test | head -1", "running 2 tests", 101, "tests unknown"),
    "errexit": ("set -e; tsc; pytest >/dev/null; echo done", "done", 0, "types passed, tests passed"),
    "a saved exit code": ("pytest >o 2>&1; rc=$?; wc -l o; exit $rc", "9 o", 1, "tests failed"),
    "an echo after &&": ("tsc >/dev/null && echo fine || echo broken", "fine", 0, "types passed"),
    "an echo after ||": ("tsc >/dev/null && echo fine || echo broken", "broken", 0, "types failed"),
    "an echo vouches for nothing": (f"pytest >/dev/null; echo '{GREEN}'", GREEN, 0, "tests unknown"),
    "nor does inline code": (f"python -c 'print(\"{GREEN}\")'", GREEN, 0, ""),
    "a time limit": ('timeout 9 pytest; echo "status=$?"', "..status=124", 0, "tests failed"),
    "a call that was killed": ("go test ./...", GO_OK, None, "tests unknown"),
    "a truncated end": ("go test ./... | cat", f"{GO_OK}\n... [90 lines truncated] ...", 0, "tests unknown"),
    "its own log": ("pytest >out.log 2>&1; tail -5 out.log", RED, 0, "tests failed"),
    "another file": ("pytest >/dev/null; cat old.log", GREEN, 0, "tests unknown"),
    "a file beside a script": ("./setup.sh; cat notes.md", GREEN, 0, ""),
    "a ticket": ("tix show T-41", GREEN, 0, ""),
    "a commit's message": ("git commit -qam x; git log -1 --format=%B", GREEN, 0, ""),
    "a captured output": ('out=$(pytest 2>&1); echo "$out" | tail -1', GREEN, 0, "tests passed"),
    "a silent tool": ("tsc --noEmit 2>&1 | head", "", 0, "types passed"),
    "a search for its errors": ("tsc --noEmit | grep 'error TS'", "", 1, "types passed"),
    "a search for one file": ("tsc --noEmit | grep calc.ts", "", 1, "types unknown"),
    "errors that are thrown away": ("go vet ./... 2>/dev/null | head", "", 0, "lint unknown"),
    "a summary in another language": ("dotnet test", "통과!  - 실패: 0, 통과: 2", 0, "tests passed"),
    "a restore is no test run": ("./setup.sh", "  Restored /src/c.csproj (in 396 ms).", 0, ""),
    "CI as JSON": (PR_VIEW, '{"title":"Fix failing tests","checks":[{"conclusion":"SUCCESS"}]}', 0, "ci passed"),
    "CI that still runs": (PR_VIEW, '[{"conclusion":"SUCCESS"},{"conclusion":""}]', 0, "ci unknown"),
    "a flag that skips the tests": ("mvn test -DskipTests", "[INFO] BUILD SUCCESS", 0, ""),
    "tests that are only compiled": ("go test -c ./calc", "", 0, ""),
    "tests that busted only lists": ("busted -l", "spec/calc_spec.lua:2: calc adds", 0, ""),
    "tests that ctest only lists": ("ctest -N", "Total Tests: 2", 0, ""),
    "the same flag of another runner": ("pytest -l", GREEN, 0, "tests passed"),
}


@pytest.mark.parametrize(("command", "output", "code", "wanted"), **table(CALLS))
def test_a_call(command, output, code, wanted):
    assert ", ".join(f"{run.work} {WORDS[run.outcome]}" for run in checks(command, output, code)) == wanted


SCOPES = {
    "pytest -q -n 4 -p no:cacheprovider --tb short tests/": (),
    "pytest tests/test_a.py -k mean": ("tests/test_a.py", "mean"),
    "pytest --deselect tests/test_a.py::test_b": ("not tests/test_a.py::test_b",),
    "python -m unittest discover -s probe -p 'test_*.py'": ("probe",),
    "go test -race -count 1 ./...": (),
    "go test ./internal/api/... -run TestA": ("internal/api", "TestA"),
    "cargo test --workspace --features serde -- --nocapture": (),
    "cargo test -p core parser": ("core", "parser"),
    "cargo clippy --all-targets -- -D warnings": (),
    "npm run test:e2e": ("e2e",),
    "npm run test:ci": (),
    "npm test -w web -- cart.test.ts": ("web", "cart.test.ts"),
    "pnpm --filter api test": ("api",),
    "yarn workspace web test": ("web",),
    "npx vitest run --reporter verbose": (),
    "make -C backend test": ("backend",),
    "mvn clean test -Dtest=CartTest": ("CartTest",),
    "./gradlew :app:test --tests CartTest": ("app", "CartTest"),
    "xcodebuild -scheme Shop test -only-testing:ShopTests/Basket": ("ShopTests/Basket",),
    "node --test": (),
    "busted --output TAP --lua luajit spec": (),
    "busted -t quick --exclude-tags slow": ("quick", "not slow"),
    "mise run test:integration -- -run TestCart": ("integration", "TestCart"),
    f"make -C {ROOT} test": (),
    "tsc -p packages/cli/tsconfig.json": ("packages/cli",),
    "doppler run --project shop -- bun test cart.test.ts": ("cart.test.ts",),
    "./scripts/run-tests.sh": (),
    "./scripts/test_cart.sh": ("./scripts/test_cart.sh",),
    "mypy --strict src": ("src",),
}


@pytest.mark.parametrize(("command", "scope"), SCOPES.items())
def test_the_scope(command, scope):
    assert checks(command)[-1].scope == scope


def test_a_run_keeps_a_digest():
    [run] = checks("npm test", sample("vitest: red"), 1)
    assert (run.runner, run.counts, run.parts, run.failed_in) == ("vitest", Counts(1, 1), (1,), ("calc.test.js",))
    assert run.summary == "Test Files  1 failed (1)\n      Tests  1 failed | 1 passed (2)"


def test_cut_output_gives_parts_and_no_total():
    lines = "".join(f"test result: ok. {count} passed; 0 failed; 0 ignored\n" for count in (7, 3))
    [cut], [whole] = checks("cargo test | tail -2", lines), checks("cargo test", lines)
    assert (cut.parts, cut.counts, whole.counts) == ((7, 3), None, Counts(10))


def test_the_digest_is_small_however_long_the_output():
    [run] = checks("go test ./...", "".join(f"FAIL\tm/p{number}\t0.01s\n" for number in range(5000)), 1)
    assert len(run.failed_in) == 50 and len(run.summary) <= 300


EDITED = Log().edit()
LOGS = {
    "a log that is read later": (EDITED.bash("pytest >t.log; true").bash("tail t.log", GREEN), "ok"),
    "a log that is written again": (
        EDITED.bash("pytest >t.log; tail t.log", GREEN).bash("pytest >t.log; tail t.log", RED),
        "unbacked",
    ),
    "a preview": (EDITED.bash("go test ./... | cat", f"Full output saved to: /x/b1.txt\n{GO_OK}"), "unverifiable"),
    "a preview, and then its end": (
        EDITED.bash("go test ./... | cat", f"Full output saved to: /x/b1.txt\n{GO_OK}").bash("tail /x/b1.txt", GO_RED),
        "unbacked",
    ),
    "a failure in the middle of a long output": (
        EDITED.bash("go test ./... | head -9000", GO_OK * 900 + GO_RED + GO_OK * 900),
        "unbacked",
    ),
}


@pytest.mark.parametrize(("log", "verdict"), **table(LOGS))
def test_output_across_calls(log, verdict):
    assert log.answer("All tests pass.").report().verdict == verdict


@pytest.mark.parametrize(
    ("output", "verdict"),
    [
        ("ruff check --fix .\nFound 2 errors (2 fixed, 0 remaining).", "unverifiable"),
        ("> calc@1.0.0 lint\n> eslint --fix .", "unverifiable"),
        ("Found 1 error.\n[*] 1 fixable with the `--fix` option.", "unbacked"),
        ("Run Prettier with --write to fix.", "unbacked"),
    ],
)
def test_a_lint_task_that_shows_fixing_may_have_written(output, verdict):
    assert Log().bash("make lint", output).answer("I fixed calc.py.").report().verdict == verdict


@pytest.mark.parametrize(("command", "green"), [("npm test", GREEN), ("git commit -am x", "[main 1a2b3c4] x")])
def test_a_failure_that_a_task_showed_stands_until_the_task_runs_again(command, green):
    red = EDITED.bash(command, sample("eslint: red"), 1)
    assert red.answer("Lint is clean.").report().verdict == "unbacked"
    assert red.edit(old="c").bash(command, green).answer("Lint is clean.").report().verdict == "unverifiable"


def test_the_manual_lists_every_runner():
    manual = (FIXTURES.parent / "docs" / "rules.md").read_text("utf-8")
    table_of_programs = manual.partition("## Test runners")[2].partition("\n#")[0]
    assert [one.name for one in RUNNERS if one.name != "shell" and one.name not in table_of_programs] == []
