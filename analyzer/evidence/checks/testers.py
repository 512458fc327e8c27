"""The test runners. fixtures/runners has samples of what each of them prints."""

from analyzer.common.work import Work
from analyzer.evidence.checks.model import Form, Role, Runner, Says, detail, summary, trailer
from analyzer.evidence.checks.tools import RUST_ERRORS

_PYTEST_COUNT = r"\d+ (?:subtests )?(?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|reruns?)"
_COUNTS = r"\d+ (?:passed|failed|skipped|todo|pending|total|expected fail)"
_JEST_TALLY = rf"{_COUNTS}(?:, (?:\d+ of )?{_COUNTS})*"
_VITEST_TALLY = rf"{_COUNTS}(?: \| {_COUNTS})*"
_SCRIPT_FILE = r"(?P<name>\S+\.[cm]?[jt]sx?)\b"

_FILE_FAILED = detail("FAIL ", rf" ?FAIL +(?:\S+ +)?{_SCRIPT_FILE}", Says.FAILED)
_TAP = (
    detail("1..", r"1\.\.(?P<total>\d+)(?: #.*)?$", Says.PLANNED),
    detail("ok ", r"(?:not )?ok \d+ .*# (?i:skip|todo)", Says.SKIPPED),
    detail("not ok ", r"not ok \d+(?: -)? ?(?P<name>.*)", Says.FAILED),
    detail("ok ", r"ok \d+(?: -)?(?: (?P<name>.*)|$)", Says.PASSED),
)
_XCTEST_COUNTS = (
    r"\s*Executed (?P<total>\d+) tests?, with (?:(?P<skipped>\d+) tests? skipped and )?(?P<failed>\d+) failures? .*"
)
_SWIFT = (
    summary("Test Suite '", rf"Test Suite '(?:All|Selected) tests' (?:passed|failed) at .*\n{_XCTEST_COUNTS}"),
    Form(Role.SUBTOTAL, "Executed ", _XCTEST_COUNTS, None),
    summary("Test run with ", r"\W*Test run with (?P<passed>\d+) tests?(?: in \d+ suites?)? passed after .*"),
    summary("Test run with ", r"\W*Test run with \d+ tests?(?: in \d+ suites?)? failed after .*", Says.FAILED),
    summary("No matching test cases", r"warning: No matching test cases were run", Says.NOTHING_RAN),
    detail("' failed ", r"Test [Cc]ase '(?:-\[)?(?P<name>[^'\]\n]+)\]?' failed ", Says.FAILED),
    detail("' passed ", r"Test [Cc]ase '(?:-\[)?(?P<name>[^'\]\n]+)\]?' passed ", Says.PASSED),
    detail(": error: ", r"(?P<name>\S+\.swift):\d+:\d+: error: ", Says.FAILED),
)

TESTERS = (
    Runner(
        "pytest",
        Work.TESTS,
        "pytest, py.test",
        (
            summary(" in ", rf"(?:=+ )?(?P<tally>{_PYTEST_COUNT}(?:, {_PYTEST_COUNT})*) in [\d.]+ ?s.*"),
            summary("no tests ran", r"(?:=+ )?no tests ran in .*", Says.NOTHING_RAN),
            summary(": error: unrecognized", r"\S+: error: unrecognized arguments: .*", Says.NOTHING_RAN),
            detail("FAILED |ERROR ", r"(?:FAILED|ERROR) (?P<name>\S+\.py(?:::\S+)?)(?: |$)", Says.FAILED),
            detail(" FAILED| ERROR", r"(?P<name>\S+\.py::\S+) (?:FAILED|ERROR)\b", Says.FAILED),
            detail(" PASSED", r"(?P<name>\S+\.py::\S+) PASSED\b", Says.PASSED),
            detail("%]", r"(?P<name>\S+\.py) [sx]*\.[.sx]* +\[ *\d+%\]$", Says.PASSED),
            detail("loading conftest", r"ImportError while loading conftest '(?P<name>[^'\n]+)'", Says.FAILED),
            detail("KeyboardInterrupt|Exit: ", r"!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit: )", Says.STOPPED),
            detail("Required test coverage", r"FAIL Required test coverage .*", Says.STOPPED),
        ),
        selects="-k -m",
        takes_value="-p",
    ),
    Runner(
        "unittest",
        Work.TESTS,
        "unittest, nose2, nosetests, manage.py test, django-admin test",
        (
            summary(
                "Ran ",
                r"Ran (?P<total>\d+) tests?(?: in [\d.]+s)?\n+"
                r"(?:OK|NO TESTS RAN|(?P<broken>FAILED))(?: \((?P<tally>[a-z =,\d]+)\))?$",
            ),
            summary("FAILED (", r"FAILED \((?:failures|errors)=\d.*", Says.FAILED),
            detail("FAIL: |ERROR: ", r"(?:FAIL|ERROR): \w+ \((?P<name>[\w.]+)\)", Says.FAILED),
            detail(" ... ok", r"\w+ \((?P<name>[\w.]+)\) \.\.\. ok$", Says.PASSED),
            trailer("OK", r"OK(?: \((?:skipped|expected failures)=.*\))?$", Says.NO_FAULT),
        ),
        selects="-k -s --start-directory --tag",
        takes_value="-p -t",
    ),
    Runner(
        "jest",
        Work.TESTS,
        "jest, react-scripts test",
        (
            summary(
                "Test Suites:|Tests:",
                rf"(?:Test Suites: +(?P<files>{_JEST_TALLY})\n)?Tests: +(?P<tally>{_JEST_TALLY})$",
            ),
            summary("Test Suites:", rf"Test Suites: +(?P<files>{_JEST_TALLY})$"),
            summary("No tests found", r"No tests found(?:, exiting| related to).*", Says.NOTHING_RAN),
            _FILE_FAILED,
            detail("PASS ", rf" ?PASS +(?:\S+ +)?{_SCRIPT_FILE}", Says.PASSED),
            detail("coverage threshold", r"Jest: .*coverage threshold .*", Says.STOPPED),
        ),
        selects="-t --testNamePattern --testPathPattern --testPathPatterns --selectProjects",
        takes_value="-w",
    ),
    Runner(
        "vitest",
        Work.TESTS,
        "vitest",
        (
            summary(
                "Test Files |Tests  ",
                rf"(?: *Test Files +(?P<files>{_VITEST_TALLY}) \(\d+\)\n)?"
                rf" *Tests +(?:(?P<tally>{_VITEST_TALLY}) \(\d+\)|no tests)"
                r"(?:\nType Errors .*)?(?P<broken>\n +Errors +\d+ errors?)?",
            ),
            summary("Test Files ", rf" *Test Files +(?P<files>{_VITEST_TALLY}) \(\d+\)"),
            summary("Errors  ", r" *Errors  \d+ errors?$", Says.FAILED),
            summary("No test files found", r"No test files found, exiting.*", Says.NOTHING_RAN),
            _FILE_FAILED,
            detail("❯ ", rf" ?❯ (?:\S+ +)?{_SCRIPT_FILE} +\(\d+ tests? \| \d+ failed", Says.FAILED),
            detail("✓ ", rf" ?✓ (?:\S+ +)?{_SCRIPT_FILE} +\((?P<passed>\d+) tests?\)"),
            detail("ERROR: Coverage", r"ERROR: Coverage for .*", Says.STOPPED),
        ),
        selects="-t --testNamePattern --dir",
    ),
    Runner(
        "mocha",
        Work.TESTS,
        "mocha",
        (
            summary(
                " passing",
                r" *(?P<passed>\d+) passing \(\d+\w+\)(?:\n +(?P<skipped>\d+) pending)?"
                r"(?:\n +(?P<failed>\d+) failing)?$",
            ),
            summary(" failing", r"  \d+ failing$", Says.FAILED),
            summary("No test files found", r"Error: No test files found.*", Says.NOTHING_RAN),
        ),
        selects="-g -f --fgrep",
        red_line="  1 failing",
    ),
    Runner(
        "node",
        Work.TESTS,
        "node --test, tap, tape",
        (
            summary(
                "# pass|ℹ pass|# fail|ℹ fail",
                r"(?:[#ℹ] pass +(?P<passed>\d+)\n)?[#ℹ] fail +(?P<failed>\d+)"
                r"(?:\n[#ℹ] cancelled (?P<errors>\d+))?(?:\n[#ℹ] skipped (?P<skipped>\d+))?$",
            ),
            summary("# pass", r"# pass +(?P<passed>\d+)\n+# ok$"),
            trailer("failing tests:", r"✖ failing tests:$", Says.FAILED),
            detail("test at ", r"test at (?P<name>\S+):\d+:\d+\n✖ ", Says.FAILED),
            *_TAP,
        ),
        selects="--test-name-pattern",
    ),
    Runner(
        "bats",
        Work.TESTS,
        "bats",
        (
            summary(
                "does not exist",
                r"(?i:error): Test file .* does not exist\.?(?:\n1\.\.1\nnot ok 1 .*)?",
                Says.NOTHING_RAN,
            ),
            trailer("bats warning: ", r"# bats warning: Executed \d+ instead of expected \d+ tests", Says.STOPPED),
            *_TAP,
        ),
        selects="-f --filter-tags",
        red_line="not ok 1",
        always_prints_red_line=True,
    ),
    Runner(
        "bun",
        Work.TESTS,
        "bun test",
        (
            summary(
                " pass\n| fail",
                r"(?: *(?P<passed>\d+) pass\n(?: *(?P<skipped>\d+) skip\n)?(?: *\d+ (?:todo|filtered out)\n)*)?"
                r" *(?P<failed>\d+) fail$(?P<broken>\n *\d+ errors?$)?(?:\n.* expect\(\) calls)?"
                r"(?:\nRan (?P<total>\d+) tests? across .*)?",
            ),
            summary(
                "No tests found!|did not match any|matched 0 tests",
                r"No tests found!|The following filters did not match any test files|error: regex .* matched 0 tests",
                Says.NOTHING_RAN,
            ),
            detail("(fail) ", r"\(fail\) (?P<name>[^\[\n]+)", Says.FAILED),
        ),
        selects="-t --test-name-pattern",
    ),
    Runner(
        "deno",
        Work.TESTS,
        "deno test",
        (
            summary(" passed ", r"(?:ok|(?P<broken>FAILED)) \| (?P<tally>\d+ passed .*)"),
            summary("No test modules", r"error: No test modules found", Says.NOTHING_RAN),
            detail(" => ", r".+ => (?P<name>\./\S+):\d+:\d+$", Says.FAILED),
        ),
    ),
    Runner(
        "playwright",
        Work.TESTS,
        "playwright test",
        (
            summary(
                " failed\n| interrupted\n| flaky\n| skipped| did not run| passed (",
                r"(?P<tally>(?:  \d+ (?:failed|interrupted|flaky)\n(?:    .*\n?)+|  \d+ (?:skipped|did not run)$\n?"
                r"| *\d+ passed \([\d.]+m?[smh]\)$\n?)+)(?P<broken>  \d+ errors? w\w+ not a part of any test)?",
            ),
            summary("No tests found", r"Error: No tests found.*", Says.NOTHING_RAN),
            detail(" › ", rf"  \d+\) (?:\[.*\] › )?{_SCRIPT_FILE}:\d+:\d+ › ", Says.FAILED),
            detail("  ✓ ", rf"  ✓ +\d+ (?:\[.*\] › )?{_SCRIPT_FILE}:\d+:\d+ › ", Says.PASSED),
        ),
        selects="-g",
        red_line="  1 failed",
        lists_failures_first=True,
    ),
    Runner(
        "jasmine",
        Work.TESTS,
        "jasmine",
        (
            summary(
                " spec", r"(?P<total>\d+) specs?, (?P<failed>\d+) failures?(?:, (?P<skipped>\d+) pending specs?)?$"
            ),
            summary("No specs found", r"No specs found$", Says.NOTHING_RAN),
        ),
    ),
    Runner(
        "go",
        Work.TESTS,
        "go test, gotestsum",
        (
            summary("[no tests to run]", r"ok  ?\s\S+\s.*\[no tests to run\]", Says.NOTHING_RAN),
            summary("ok  ", r"ok  \s+(?P<name>\S+)\s+(?:[\d.]+s|\(cached\)).*", Says.PASSED),
            summary(
                "FAIL",
                r"(?:FAIL\n(?:(?:exit status |coverage: ).*\n)*)?FAIL\s(?P<name>\S+)\s+(?:[\d.]+s|\[\w+ failed\])",
                Says.FAILED,
            ),
            summary("DONE ", r"DONE (?:\d+ runs, )?(?P<total>\d+) tests?(?P<tally>(?:, \d+ \w+)*) in [\d.]+.*"),
            detail("[no test files]", r"\? +\s\S+\s+\[no test files\]", Says.NOTHING_RAN),
            detail("--- FAIL: ", r" *--- FAIL: (?P<name>\S+)", Says.FAILED),
            detail("--- PASS: ", r"--- PASS: (?P<name>\S+)", Says.PASSED),
            detail("--- SKIP: ", r"--- SKIP: ", Says.SKIPPED),
            detail(".test]", r"# (?P<name>\S+) \[\S+\.test\]\n\S+\.go:\d+:\d+: ", Says.FAILED),
            detail('"Action":"fail"', r'\{.*"Action":"fail","Package":"(?P<name>[^"]+)"', Says.FAILED),
            trailer("PASS", r"(?<=s\)\n)PASS$", Says.NO_FAULT),
            trailer("FAIL", r"FAIL$", Says.FAILED),
        ),
        selects="-run",
        takes_value="-p",
        runs_nothing="-c",
        in_parts=True,
        red_line="FAIL\t",
        always_prints_red_line=True,
    ),
    Runner(
        "cargo",
        Work.TESTS,
        "cargo test, cargo t, cargo tarpaulin, cargo llvm-cov",
        (
            Form(Role.OPENING, "Finished `test`", r" *Finished `test` profile", Says.NEWS),
            summary("test result: ", r"test result: (?:ok|(?P<broken>FAILED))\. (?P<tally>\d+ passed; .*)"),
            detail(" ... FAILED", r"test (?P<name>\S+) .*\.\.\. FAILED$", Says.FAILED),
            detail(" stdout ----", r"---- (?P<name>\S+) .*stdout ----$", Says.NEWS),
            detail(" ... ok", r"test (?P<name>\S+) .*\.\.\. ok$", Says.PASSED),
            trailer("error: ", r"error: (?:(?:doc)?test failed, to rerun .*|\d+ targets? failed)", Says.FAILED),
            trailer("error: no test target", r"error: no test target named ", Says.NOTHING_RAN),
            *RUST_ERRORS,
        ),
        selects="--test --bin --example",
        takes_value="-F",
        in_parts=True,
        red_line="test result: FAILED. 0 passed; 1 failed; 0 ignored",
    ),
    Runner(
        "nextest",
        Work.TESTS,
        "cargo nextest",
        (
            summary("Summary [", r" *Summary \[.*\] [\d/]+ tests? run: (?P<tally>.*)"),
            detail("FAIL [", r" *FAIL \[.*\] (?:\(.*\) )?\S+ (?P<name>\S+)$", Says.FAILED),
            detail("PASS [", r" *PASS \[.*\] (?:\(.*\) )?\S+ (?P<name>\S+)$", Says.PASSED),
            trailer("error: test run failed", r"error: test run failed", Says.FAILED),
            *RUST_ERRORS,
        ),
        selects="-E --test",
        takes_value="-F -P",
    ),
    Runner(
        "dotnet",
        Work.TESTS,
        "dotnet test",
        (
            summary("- Failed:", r" *(?:Passed|Skipped|(?P<broken>Failed))! +- (?P<tally>Failed: [\w:, ]+).*"),
            summary("Test summary: ", r"Test summary: (?P<tally>total: \d+[,;] failed: .*)"),
            summary(
                "Test run summary: |Test Run ",
                r"Test (?:run summary:|Run) (?:Passed|Successful|Zero tests ran|(?P<broken>Failed|Aborted)).*"
                r"(?P<tally>(?:\n+ *(?i:error|total|total tests|passed|succeeded|failed|skipped): \d+)*)",
            ),
            summary("No test ", r"No test (?:is available in|matches the given) .*", Says.NOTHING_RAN),
            # Without a test project, the output ends after the restore.
            summary("estore", r" *(?:Restored .*|All projects are up-to-date for restore\.)\s*\Z", Says.NOTHING_RAN),
            detail("  Failed ", r"  Failed (?P<name>\S+).* \[[^\]\n]*s\]$", Says.FAILED),
            detail(": error ", r" *(?P<name>\S+\.(?:cs|fs|vb))\(\d+,\d+\): error \w+: ", Says.FAILED),
        ),
        takes_value="-f -v -l -s",
        in_parts=True,
        red_line="Failed!  - Failed: 1, Passed: 1, Skipped: 0, Total: 2",
    ),
    Runner(
        "rspec",
        Work.TESTS,
        "rspec",
        (
            summary(
                " example",
                r"(?P<total>\d+) examples?, (?P<failed>\d+) failures?(?:, (?P<skipped>\d+) pending)?"
                r"(?P<broken>, \d+ errors? occurred outside of examples)?$",
            ),
            trailer("rspec ./", r"rspec (?P<name>\./[^\s:\[]+)\S* # ", Says.FAILED),
        ),
        selects="-e --example -t --tag",
    ),
    Runner(
        "minitest",
        Work.TESTS,
        "rails test",
        (
            summary(
                " assertions, ",
                r"(?P<total>\d+) (?:runs|tests), \d+ assertions, (?P<failed>\d+) failures, (?P<errors>\d+) errors"
                r"(?:, (?P<skipped>\d+) skips)?.*",
            ),
            detail("#test_", r"(?P<name>[\w:]+#test_\S+)(?: \[.*\])?:$", Says.FAILED),
        ),
        selects="-n --name",
    ),
    Runner(
        "phpunit",
        Work.TESTS,
        "phpunit, paratest, codecept run",
        (
            summary("OK (", r"OK \((?P<passed>\d+) tests?, \d+ assertions?\)"),
            summary(
                "FAILURES!|ERRORS!|Tests: ",
                r"(?P<broken>(?:FAILURES|ERRORS)!\n)?Tests: (?P<total>\d+), (?P<tally>(?:Assertions|Failures): .*)",
            ),
            summary("No tests executed", r"No tests executed!", Says.NOTHING_RAN),
            detail("Test::", r"\d+\) (?P<name>[\w\\]+Test::\w+)", Says.FAILED),
        ),
        selects="--testsuite --group",
    ),
    Runner(
        "pest",
        Work.TESTS,
        "pest, artisan test",
        (
            summary("Tests: ", r" *Tests: +(?P<tally>\d+ [a-z]+(?:, \d+ [a-z]+)*) \(\d+ assertions?\)"),
            summary("No tests found", r" *INFO +No tests found.*", Says.NOTHING_RAN),
            detail("FAIL", r" *FAIL(?:ED)? +(?P<name>Tests\\\S+)", Says.FAILED),
            detail("PASS ", r" *PASS +(?P<name>Tests\\\S+)", Says.PASSED),
        ),
        selects="--testsuite --group",
    ),
    Runner("swift", Work.TESTS, "swift test", _SWIFT, in_parts=True),
    Runner(
        "xcodebuild",
        Work.TESTS,
        "xcodebuild test, xcodebuild test-without-building",
        (
            *_SWIFT,
            trailer("** TEST ", r"\*\* TEST (?:EXECUTE )?SUCCEEDED \*\*", Says.NO_FAULT),
            trailer("** TEST ", r"\*\* TEST (?:EXECUTE |BUILD )?FAILED \*\*", Says.FAILED),
        ),
        selects="-only-testing",
        in_parts=True,
    ),
    Runner(
        "ctest",
        Work.TESTS,
        "ctest",
        (
            summary("% tests passed", r"\d+% tests passed(?:, (?P<failed>\d+) tests? failed)? out of (?P<total>\d+)"),
            summary("No tests were found", r"No tests were found!!!", Says.NOTHING_RAN),
            detail(
                " Test ", r" *\d+/\d+ Test +#\d+: (?P<name>\S+) \.* *\*\*\*(?:Failed|Exception|Timeout)", Says.FAILED
            ),
            trailer("running CTest", r"Errors while running CTest", Says.FAILED),
        ),
        selects="-R -L",
        takes_value="-C",
        runs_nothing="-N --show-only",
    ),
    Runner(
        "googletest",
        Work.TESTS,
        "",  # Each project builds its own test program.
        (
            summary(
                "[  PASSED  ] ",
                r"\[  PASSED  \] (?P<passed>\d+) tests?\."
                r"(?:(?:\n\[  SKIPPED \] .*)*\n\[  FAILED  \] (?P<failed>\d+) t.*)?",
            ),
            trailer(" FAILED TEST", r" *\d+ FAILED TESTS?$", Says.FAILED),
            detail("[  FAILED  ] ", r"\[  FAILED  \] (?P<name>[\w/]+\.[\w/]+)", Says.FAILED),
        ),
        red_line="[  FAILED  ] 1 test, listed below:",
    ),
    Runner(
        "meson",
        Work.TESTS,
        "meson test",
        (
            summary(
                "Ok: ",
                r"Ok: +(?P<passed>\d+) *\n(?:Expected Fail: .*\n)?Fail: +(?P<failed>\d+) *"
                r"(?:\n(?:(?P<broken>(?:Unexpected Pass|Timeout): +[1-9])|(?:Unexpected Pass|Skipped|Timeout): ).*)*",
            ),
            summary("No tests defined", r"No tests defined\.$", Says.NOTHING_RAN),
        ),
        selects="--suite",
        takes_value="-C",
    ),
    Runner(
        "prove",
        Work.TESTS,
        "prove",
        (
            summary("Files=", r"Files=\d+, Tests=(?P<total>\d+), .*\nResult: (?:PASS|NOTESTS)"),
            summary("Result: FAIL", r"Result: FAIL$", Says.FAILED),
            detail(" (Wstat: ", r"(?P<name>\S+) +\(Wstat: ", Says.FAILED),
        ),
    ),
    Runner(
        "exunit",
        Work.TESTS,
        "mix test",
        (
            # Bats prints the same line when it writes to a terminal.
            summary(
                " failure",
                r"(?:\d+ (?:doctests?|propert\w+), )*(?P<total>\d+) tests?, (?P<failed>\d+) failures?"
                r"(?P<tally>(?:, \d+ [a-z ]+)*)(?: in \d+ seconds?)?$",
            ),
        ),
    ),
    Runner(
        "dart",
        Work.TESTS,
        "dart test, flutter test",
        (
            summary(
                "All tests passed!|Some tests failed.",
                r"(?:\d+:\d+ )?\+(?P<passed>\d+)(?: ~(?P<skipped>\d+))?(?: -(?P<failed>\d+))?: (?:All|Some) tests .*",
            ),
            summary("No tests ran.", r"No tests ran\.$", Says.NOTHING_RAN),
        ),
    ),
    Runner(
        "busted",
        Work.TESTS,
        "busted",
        (
            # Busted counts it as an error when it finds no test file.
            summary(
                "0 successes / ",
                r"0 successes / 0 failures / .*(?:\n+Error (?:->|→) Cannot find file or directory: .*)*"
                r"\n+Error (?:->|→) No test files found matching .*",
                Says.NOTHING_RAN,
            ),
            summary(
                " pending : ",
                r"(?P<passed>\d+) success(?:es)? / (?P<failed>\d+) failures? / (?P<errors>\d+) errors? / "
                r"(?P<skipped>\d+) pending : [\d.]+ seconds$",
            ),
            trailer("Failure |Error ", r"(?:Failure|Error) (?:->|→) (?P<name>\S+) @ \d+$", Says.FAILED),
            *_TAP,
        ),
        selects="-t --tags -p --pattern -r --run",
        takes_value="--output -f -m -e --lpath --cpath --helper --lua --lang --loaders -Xoutput -Xhelper",
        runs_nothing="-l",
    ),
)

# These have no forms of their own. They are read by their exit code, and by any known summary that they print.
OTHER_TESTERS = """tox, nox, hatch test, doctest, behave, ava, karma, ng test, cypress run, cucumber, behat, ginkgo,
    invoke-pester, zig test, bazel test, sbt test, cabal test, stack test, lein test, forge test, dbt test"""

# A project's own test script often closes with a line that is nothing but counts. It is read only if no known
# runner's summary is there.
_COUNT = r"\d+(?:/\d+)? (?:tests? |checks? |specs? )?(?:passed|failed|skipped|total|errors?|passing|failing|ignored)"
_LABEL = r"(?:(?:[\w-]+ )?(?:results?|tests?|summary|total): +)?"
_NAMED_COUNT = r"(?:total|tests|pass(?:ed)?|fail(?:ed)?|skip(?:ped)?)[:=] *\d+"
OWN_SCRIPT = Runner(
    "script",
    Work.TESTS,
    "",
    (
        summary(
            " passed| failed| passing| failing",
            rf"(?i)[^\w\n]{{0,40}}{_LABEL}(?P<tally>{_COUNT}(?:[,;|/ ]+{_COUNT})*)"
            r"(?: \([^)\n]*\)| in [\d.]+m?s)?[^\w\n]*$",
        ),
        summary(
            "ailed: |FAIL: |fail=|FAIL=|ailed=",
            rf"(?i)[^\w\n]{{0,40}}{_LABEL}(?P<tally>{_NAMED_COUNT}(?:[,;|\s]+{_NAMED_COUNT})+)[^\w\n]*$",
        ),
        trailer(
            "ests passed|ESTS PASSED|TEST PASSED",
            r"[^\w\n]{0,40}(?:(?i:all (?:\d+ )?tests passed)|TESTS? PASSED)[^\w\n]*$",
            Says.NO_FAULT,
        ),
    ),
)
