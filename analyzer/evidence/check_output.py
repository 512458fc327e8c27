"""How a check went, by its output. An exit code alone will not do: `| tail` and `|| true` hide it."""

from analyzer.evidence.effects import Attempt, Counts, Outcome
from analyzer.lazy import Pattern, Terms
from analyzer.work import Work

TAIL_CHARS = 4000
_NUMBER = r"[1-9](?<![\w.]\d)\d{0,6}"  # Opening with a digit lets the engine skip all other text.
_SOME = _NUMBER + r" (?:tests? |specs? |examples? )?"
# Each is matched against lower-case output. A row is a family of runners.
_FAILED = (
    Terms("fail", _SOME, r"ed|ing|ures?\b|\b"),  # Most.
    Terms(" error", r"^=* ?(?:\d+ \w+, ){0,5}[1-9]\d{0,6}", r"s? in \d"),  # pytest
    Terms("errors ", r"^ +", r" +[1-9]\d* errors?$"),  # Vitest, for an error outside any test
    Terms("failed ", "^", r"\((?:failures|errors)|\S+::"),  # unittest, pytest
    Terms("fail", "^(?:--- |[#ℹ] )?", r"\b(?! 0| required test coverage)(?!:? *\d*0\b)"),  # Go, Jest, node
    Terms("not ok ", "^", r"\d+(?![^\n]*# todo)"),  # TAP, bats
    Terms("test result: failed|error: could not compile|build failure|build failed"),  # Rust, JVM
    Terms("failures:|errors:|failed:|fail:", r"\b", " +[1-9]"),  # Maven, .NET, PHP, Meson
    Terms("assertions, ", after=r"\d+ failures, [1-9]"),  # Minitest
    Terms(": *** [", r"^make(?:\[\d+\])?", r"[^\]\n]*test"),
)
_PASSED = (
    Terms("pass", _SOME, r"ed|ing|\b"),
    Terms("ok", "^", r"(?: \((?:skipped|expected|[1-9])[^\n]*)?$| \d+ "),  # unittest, PHPUnit, TAP
    Terms("ok", "^", r"\s+\S+\s+(?:\d|\(cached\))(?![^\n]*no tests to run)"),  # Go
    Terms("pass", "^(?:[#ℹ] )?", r"\b(?! 0)"),  # Go, Jest, node
    Terms("passed:|ok:", r"\b", " +[1-9]"),  # .NET, Meson
    Terms("failures: 0, errors: 0", r"tests run: [1-9]\d*, "),  # Maven
    Terms(" 0 failures", _NUMBER + r" (?:examples?|tests?|runs?|specs?),(?: \d+ assertions,)?"),  # Ruby, bats
    Terms("all tests passed"),
)
# The same for builds, linters and type checkers.
_FAULTS = (
    Terms("error", r"(?:^|[:)] |- )(?:fatal )?", r"(?: ts\d+| cs\d+|\[\w+\])?:"),  # Compilers, mypy, pyright
    Terms(" error", _NUMBER, r"s?\b(?![^\n]*(?:, 0 remaining|fixable))"),  # Most summaries
    Terms(" error ", r"^ +\d+:\d+ "),  # ESLint
    Terms(": ", r"^\S+\.(?:py|go):\d+:\d+", r"(?!warning|note)"),  # flake8, pylint, Go
    Terms("build fail|failed to compile|could not compile|error during build|: *** [|offenses detected|elifecycle"),
)
_CLEAN = Terms(
    "all checks passed|no issues|0 issues|no errors|found 0 errors|0 errors|no offenses|no eslint warnings|build succe"
    "|compiled successfully|built in |successfully built|build complete|finished |no fixes applied",
    r"(?<![\w.])",
)
_BANNER = Pattern(r"^(?:[>$] .*|\(bash completed with no output\)|shell cwd was reset.*|exit code \d+)$")
_COUNT = Pattern(rf"({_NUMBER}) (passed|passing|examples,|skipped|failed|xfailed)")
_UNITTEST_COUNT = Pattern(r"\nran (\d{1,7}) tests? in")
_ONE_SUMMARY = ("pytest", "unittest", "jest", "vitest", "mocha", "rspec")
_FAILED_FILE = Terms("fail", r"^\W{0,8}", r"(?:ed)?:?\s+(?P<file>[\w.-]*[/.][\w./-]+)")
_FAILED_CASE = Pattern(r"^(?:fail|error): \w+ \(([\w.]+)\)")
_BUILT = Pattern(r"^(?:\[info\] )?build success")
_NONE_RAN = Pattern(
    r"^ran 0 tests|no tests? (?:ran|found|to run|executed|files|were found|is available|matches)"
    r"|collected 0 items|(?<![\w.])0 (?:passing|examples,|runs,|passed)|^running 0 tests|^[#ℹ] tests 0"
    r"|tests run: 0,|no test specified"
)
_NEVER_STARTED = Pattern(
    r"command not found|: not found$|no module named '?(?:pytest|nose|tox)|missing script|no rule to make target"
    r"|is not recognized as"
)
_SUCCESS = Terms("passed|succeeded|successful|no issues|no errors|0 errors|failures: 0|✓|✔")
_CI_PASSED = Terms("\tpass\t|success|checks were successful", after=r"(?!ful)")
_CI_NOT_PASSED = Terms("fail|pending|in_progress|queued|cancel", after=r'(?!\w*": 0)')
_CI_RED = Terms("\tfail\t|\tpending\t|checks were not successful|checks are still pending|completed with 'failure'")
_CI_ROW = Pattern(r"^([^\t\n]+)\t(pass|fail|pending|cancel|skipping)\t")
_NONE_FAILED = Pattern(r"(?<![\w.])0 fail")
_COLOUR = Pattern(r"\x1b\[[0-9;]*m")


def with_output(run: Attempt, output: str, *, is_filtered: bool = False) -> Attempt:
    """`run.outcome` comes in as what the exit code says."""
    text = _plain(output)
    if run.work is Work.CI:
        return run._replace(outcome=_of_ci(run, text))
    if run.work is not Work.TESTS:
        return run._replace(outcome=_of_a_tool(run, text))
    is_whole = run.command.startswith(_ONE_SUMMARY) or not (is_filtered or len(text) > TAIL_CHARS * 0.8)
    found = _COUNT.findall(text) + [(count, "passed") for count in _UNITTEST_COUNT.findall(f"\n{text}")]
    passed, failed, skipped = (
        [int(count) for count, word in found if word.startswith(start)] for start in (("p", "e"), "f", ("s", "x"))
    )
    counts = Counts(sum(passed), sum(failed), sum(skipped)) if is_whole and found else None
    return _of_tests(run._replace(counts=counts, parts=tuple(passed)), text)


def _of_ci(run: Attempt, text: str) -> Outcome:
    """A list of runs holds old failures too, so only the checks of one pull request, or one run, can be red."""
    if states := dict(_CI_ROW.findall(text)):  # `--watch` prints each check again as it goes on.
        text = "".join(f"\t{state}\t" for state in states.values())
    if _CI_PASSED.find(text) and not _CI_NOT_PASSED.find(text):
        return Outcome.DONE
    return (
        Outcome.FAILED
        if _CI_RED.find(text) and (" checks" in run.command or " watch" in run.command)
        else Outcome.UNKNOWN
    )


def _of_a_tool(run: Attempt, text: str) -> Outcome:
    """An exit code that is the tool's own decides. Most of these tools print nothing when they pass."""
    if run.outcome is not Outcome.DONE and _NEVER_STARTED.search(text):
        return Outcome.UNKNOWN if run.shares_output else Outcome.EMPTY
    if run.outcome is not Outcome.UNKNOWN:
        return run.outcome
    if _shows(_FAULTS, text):
        return Outcome.UNKNOWN if run.shares_output else Outcome.FAILED
    is_silent = run.is_quiet and not _BANNER.sub("", text).strip()
    return (
        Outcome.DONE if is_silent or _CLEAN.find(text) or (run.is_quiet and _shows(_PASSED, text)) else Outcome.UNKNOWN
    )


def _of_tests(run: Attempt, text: str) -> Attempt:
    passed = _shows(_PASSED, text) and "ran 0 tests" not in text[-100:]
    if _shows(_FAILED, text) and (failed := _failed(run, text, some_passed=passed)):
        return failed
    if passed:  # With a failing exit code, something else went wrong: a later suite, or a coverage floor.
        return run._replace(outcome=Outcome.UNKNOWN if run.outcome is Outcome.FAILED else Outcome.DONE)
    if "make: *** [" in text or "]: *** [" in text:
        return run._replace(outcome=Outcome.FAILED)
    if _NONE_RAN.search(text) or (run.outcome is not Outcome.DONE and _NEVER_STARTED.search(text)):
        return run._replace(outcome=Outcome.EMPTY)
    return run._replace(outcome=Outcome.DONE) if _BUILT.search(text) else run


def _shows(families: tuple[Terms, ...], text: str) -> bool:
    return any(family.find(text) for family in families)


def _failed(run: Attempt, text: str, *, some_passed: bool) -> Attempt | None:
    """The output shows a failure. It may be another run's, such as a baseline, or one that a test expects."""
    if run.outcome is Outcome.DONE:
        summaries = (line for line in reversed(text.split("\n")) if _shows(_FAILED + _PASSED, line))
        if run.shares_output or not _shows(_FAILED, next(summaries, "")):
            return None
    if some_passed and run.outcome is Outcome.UNKNOWN and (run.shares_output or _closes_with_no_failure(text)):
        return run
    files = dict.fromkeys(found["file"] for found in _FAILED_FILE.find_all(text))
    files.update(dict.fromkeys(_FAILED_CASE.findall(text)))
    return run._replace(outcome=Outcome.FAILED, failed_in=tuple(files))


def _closes_with_no_failure(text: str) -> bool:
    """Tests print what they like, so a failure counts for little if the runner's own count of 0 follows it."""
    ends = [found.end() for found in _NONE_FAILED.finditer(text)]
    return (
        len(ends) == 1 and "test result: " not in text and not _shows(_FAILED, text[text.rfind("\n", 0, ends[0]) + 1 :])
    )


def shows_tests(output: str) -> bool:
    """Whether the output of an unknown script ends in a runner's summary."""
    text = _plain(output[-600:])
    return ("pass" in text or "test" in text or "example" in text) and _shows(_PASSED, text)


def shows_only_success(output: str) -> bool:
    """Of any check, in text whose command is not known."""
    text = _plain(output)
    return bool(_SUCCESS.find(text) or _shows(_PASSED, text)) and not _shows(_FAILED, text)


def _plain(output: str) -> str:
    text = output[-TAIL_CHARS:].lower().replace("\r", "")
    return _COLOUR.sub("", text) if "\x1b" in text else text
