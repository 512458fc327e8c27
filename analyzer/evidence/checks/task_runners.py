"""Programs that run a project's own tasks, and the shell itself. Their lines tell how a whole command ended."""

from analyzer.common.work import Work
from analyzer.evidence.checks.model import Runner, Says, detail, status, summary

_SUREFIRE = (
    r"(?:\[\w+\] )?Tests run: (?P<total>\d+), Failures: (?P<failed>\d+), Errors: (?P<errors>\d+)"
    r"(?:, Skipped: (?P<skipped>\d+))?"
)
_GRADLE_TEST = r"> Task (?P<name>\S*:(?:test(?:\w*UnitTest)?|(?!compile|process|generate|bundle|package)\w+Test))"

TASK_RUNNERS = (
    Runner(
        "maven",
        Work.TESTS,
        "mvn, mvnw",
        (
            summary("Tests run: ", rf"{_SUREFIRE}(?:, Flakes: \d+)?$"),
            detail("Tests run: ", rf"{_SUREFIRE}, Time elapsed: .*?(?: in (?P<name>\S+))?$"),
            summary(
                "No tests to run|Tests are skipped",
                r"(?:\[INFO\] )?(?:No tests to run|Tests are skipped)\.",
                Says.NOTHING_RAN,
            ),
            status("BUILD SUCCESS", r"(?:\[INFO\] )?BUILD SUCCESS$", Says.NO_FAULT),
            status("BUILD FAILURE", r"(?:\[INFO\] )?BUILD FAILURE$", Says.FAILED),
            status("[ERROR] ", r"\[ERROR\] (?:Failed to execute goal |\[Help 1\] http)", Says.FAILED),
        ),
        selects="-Dtest -Dit.test -pl --projects",
        takes_value="-f -s -P -T",
        in_parts=True,
    ),
    Runner(
        "gradle",
        Work.TESTS,
        "gradle, gradlew",
        (
            summary("> Task ", rf"{_GRADLE_TEST}(?: UP-TO-DATE| FROM-CACHE)?$", Says.PASSED),
            summary("> Task ", rf"{_GRADLE_TEST} (?:NO-SOURCE|SKIPPED)$", Says.NOTHING_RAN),
            summary("> Task ", rf"{_GRADLE_TEST} FAILED$", Says.FAILED),
            summary(" completed, ", r"(?P<total>\d+) tests? completed(?P<tally>(?:, \d+ \w+)+)$"),
            summary("No tests found for", r"(?:> )?No tests found for .*", Says.NOTHING_RAN),
            detail(" FAILED", r"(?P<name>[\w.]+) > .* FAILED$", Says.FAILED),
            status("BUILD SUCCESSFUL", r"BUILD SUCCESSFUL(?: in .*)?$", Says.NO_FAULT),
            status("BUILD FAILED", r"BUILD FAILED(?: in .*)?$", Says.FAILED),
        ),
        in_parts=True,
        red_line="> Task :test FAILED BUILD FAILED",
    ),
    Runner(
        "make",
        None,
        "make, gmake",
        (
            status(
                "No rule to make|no makefile",
                r"g?make: \*\*\* No (?:rule to make target [^,\n]*$|targets ).*",
                Says.NEVER_STARTED,
            ),
            status(": *** [", r"g?make(?:\[\d+\])?: \*\*\* \[(?:.*: )?(?P<name>[^\]\n]+)\] .*", Says.FAILED),
            status(
                "Nothing to be done| is up to date",
                r"g?make: (?:Nothing to be done for ['`]?|['`](?=.* is up to date))(?P<name>[\w./-]*\w).*",
                Says.NOTHING_RAN,
            ),
        ),
        selects="-C",
        takes_value="-f",
        announces_failure=True,
    ),
    Runner(
        "npm",
        None,
        "npm",
        (
            status("issing script", r'npm (?:error|ERR!) [Mm]issing script: "?(?P<name>[^"\s]+).*', Says.NEVER_STARTED),
            status("no test specified", r'"?Error: no test specified', Says.NEVER_STARTED),
            status("Lifecycle script", r"npm (?:error|ERR!) Lifecycle script `(?P<name>\S+)` failed.*", Says.FAILED),
        ),
        selects="-w --workspace --prefix",
    ),
    Runner(
        "pnpm",
        None,
        "pnpm",
        (
            status("ERR_PNPM_", r"\W*ERR_PNPM_(?:RECURSIVE_RUN_)?NO_SCRIPT.*", Says.NEVER_STARTED),
            status("No projects matched", r"No projects matched the filters.*", Says.NEVER_STARTED),
            status("ELIFECYCLE|ERR_PNPM_RECURSIVE", r"\W*(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_\w*FAIL).*", Says.FAILED),
        ),
        selects="-C --dir",
        announces_failure=True,
    ),
    Runner(
        "yarn",
        None,
        "yarn",
        (
            status("error Command ", r'error Command "(?P<name>\S+)" not found', Says.NEVER_STARTED),
            status("error Command failed", r"error Command failed with .*", Says.FAILED),
        ),
        selects="--cwd",
    ),
    Runner(
        "bun run",
        None,
        "bun",
        (
            status("Script not found", r'error: Script not found "(?P<name>\S+)"', Says.NEVER_STARTED),
            status('error: script "', r'error: script "(?P<name>\S+)" (?:exited with|was terminated) .*', Says.FAILED),
            status("Exited with code ", r"Exited with code [1-9]\d*$", Says.FAILED),
        ),
        selects="--cwd",
        announces_failure=True,
    ),
    Runner(
        "turbo",
        None,
        "turbo",
        (
            status("Tasks: ", r" *Tasks: +0 successful, 0 total", Says.NEVER_STARTED),
            status("Tasks: ", r" *Tasks: +(\d+) successful, \1 total", Says.NO_FAULT),
            status("run failed: ", r" *ERROR +run failed: .*", Says.FAILED),
        ),
    ),
    Runner(
        "nx",
        None,
        "nx",
        (
            status("No tasks were run", r"\W*NX +No tasks were run", Says.NEVER_STARTED),
            status("Successfully ran target", r"\W*NX +Successfully ran targets? .*", Says.NO_FAULT),
            status("Running target", r"\W*NX +Running targets? .* failed$", Says.FAILED),
        ),
    ),
    Runner(
        "tox",
        None,
        "tox",
        (
            status("congratulations :)", r" +congratulations :\)(?: \(.*\))?$", Says.NO_FAULT),
            status("evaluation failed :(", r" +evaluation failed :\(.*", Says.FAILED),
        ),
    ),
    Runner(
        "mise",
        None,
        "mise",
        (status("ERROR task failed", r"\[(?P<name>[\w:-]+)\] ERROR task failed", Says.FAILED),),
        announces_failure=True,
    ),
    Runner(
        "just",
        None,
        "just",
        (status("error: ", r"error: [Rr]ecipe `(?P<name>\S+)` failed .*", Says.FAILED),),
        announces_failure=True,
    ),
)

SHELL = Runner(
    "shell",
    None,
    "",
    (
        status(
            "not found: |or directory: ",
            r"\S+:\d+: (?:command not found|no such file or directory): (?P<name>\S+)$",
            Says.NEVER_STARTED,
        ),
        status(
            "command not found",
            r"(?:\S*sh: (?:line )?(?:\d+: )?)?(?P<name>[^\s:]+): command not found$",
            Says.NEVER_STARTED,
        ),
        status(
            "not found|No such file",
            r"\S*sh: (?:line )?(?:\d+: )?(?P<name>[^\s:]+): (?:not found|No such file or directory)$",
            Says.NEVER_STARTED,
        ),
        status("No module named ", r"\S*python[\d.]*(?:\.exe)?: No module named (?P<name>\S+)$", Says.NEVER_STARTED),
        status(" is not recognized as", r".*'(?P<name>[^'\n]+)' is not recognized as ", Says.NEVER_STARTED),
        status("no such command", r"error: no such command: `(?P<name>\S+)`", Says.NEVER_STARTED),
    ),
)
