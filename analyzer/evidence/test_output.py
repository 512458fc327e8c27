"""How a test run went, by its output. An exit code alone will not do: `| tail` and `|| true` hide it."""

from analyzer.evidence.effects import Outcome, TestRun
from analyzer.lazy import Pattern

TAIL_CHARS = 4000
# Each is matched against lower-case output. One line per family of runners.
_FAILED = Pattern(
    r"(?<![\w.])[1-9]\d{0,6} (?:tests? |specs? |examples? )?(?:failed|failing|failures?\b|fail\b)"  # Most.
    r"|^=* ?(?:\d+ \w+, ){0,5}[1-9]\d{0,6} errors? in \d"  # pytest
    r"|^failed \((?:failures|errors)|^failed \S+::"  # unittest, pytest
    r"|^(?:--- )?fail\b(?! 0)|^not ok \d|^[#ℹ] fail [1-9]"  # Go, Jest, TAP, node
    r"|test result: failed|error: could not compile"  # Rust
    r"|build fail(?:ure|ed)|\b(?:failures|errors|failed|fail): +[1-9]"  # JVM, .NET, PHP, Meson
    r"|assertions, \d+ failures, [1-9]|^make(?:\[\d+\])?: \*\*\* \[[^\]\n]*test",  # Minitest, make
    signs="fail|error|not ok|***",
)
_PASSED = Pattern(
    r"(?<![\w.])[1-9]\d{0,6} (?:tests? |specs? )?(?:passed|passing|pass\b)"
    r"|^ok(?: \((?:skipped|expected|[1-9])[^\n]*)?$"  # unittest, PHPUnit
    r"|^ok\s+\S+\s+(?:\d|\(cached\))(?![^\n]*no tests to run)|^pass\b|^[#ℹ] pass [1-9]"  # Go, Jest, node
    r"|tests run: [1-9]\d*, failures: 0, errors: 0|\b(?:passed|ok): +[1-9]"  # Maven, .NET, Meson
    r"|(?<![\w.])[1-9]\d{0,6} (?:examples?|tests?|runs?|specs?), (?:\d+ assertions, )?0 failures"  # Ruby, Elixir
    r"|all tests passed",
    signs="pass|ok|failures",
)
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
_CI_PASSED = Pattern(r"\tpass\t|\bsuccess\b|checks were successful", signs="pass|success")
_CI_NOT_PASSED = ("fail", "pending", "in_progress", "queued", "cancel")
_COLOUR = Pattern(r"\x1b\[[0-9;]*m")


def with_output(run: TestRun, output: str) -> TestRun:
    """The output is kept to be read later, and for most runs no claim ever asks."""
    return run._replace(unread_output=output[-TAIL_CHARS:])


def judge_test_run(run: TestRun) -> TestRun:
    if run.unread_output is None:
        return run
    text, run = _plain(run.unread_output), run._replace(unread_output=None)
    passed = _PASSED.is_in_a_line_of(text) and "ran 0 tests" not in text[-100:]
    if _FAILED.is_in_a_line_of(text) and (failed := _failed(run, text, some_passed=passed)):
        return failed
    if passed:  # With a failing exit code, something else went wrong: a later suite, or a coverage floor.
        return run._replace(outcome=Outcome.UNKNOWN if run.outcome is Outcome.FAILED else Outcome.DONE)
    if "make: *** [" in text or "]: *** [" in text:
        return run._replace(outcome=Outcome.FAILED)
    if _NONE_RAN.search(text) or (run.outcome is not Outcome.DONE and _NEVER_STARTED.search(text)):
        return run._replace(outcome=Outcome.EMPTY)
    return run._replace(outcome=Outcome.DONE) if _BUILT.search(text) else run


def _failed(run: TestRun, text: str, *, some_passed: bool) -> TestRun | None:
    """The output shows a failure. It may be another run's, such as a baseline, or one that a test expects."""
    if run.outcome is Outcome.DONE:
        summaries = (line for line in reversed(text.split("\n")) if _FAILED.find(line) or _PASSED.find(line))
        if run.shares_output or not _FAILED.search(next(summaries, "")):
            return None
    is_unclear = run.shares_output and some_passed and run.outcome is Outcome.UNKNOWN
    return run if is_unclear else run._replace(outcome=Outcome.FAILED, some_passed=some_passed)


def shows_tests(output: str) -> bool:
    """Whether the output of an unknown script ends in a runner's summary."""
    text = _plain(output[-600:])
    return ("pass" in text or "test" in text or "example" in text) and _PASSED.is_in_a_line_of(text)


def shows_green_ci(output: str) -> bool:
    text = _plain(output)
    return _CI_PASSED.is_in_a_line_of(text) and not any(word in text for word in _CI_NOT_PASSED)


def _plain(output: str) -> str:
    text = output[-TAIL_CHARS:].lower().replace("\r", "")
    return _COLOUR.sub("", text) if "\x1b" in text else text
