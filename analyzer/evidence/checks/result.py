"""Weighs the marks of one command against its exit code, and against how much of its output was shown.

An exit code that is surely the runner's own decides. Otherwise the summary decides. A pass needs a run that executed
something, and output that was cut before the point where a failure would show leaves the outcome unknown.
"""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.common.work import Work
from analyzer.evidence.checks.catalogue import BY_NAME, BY_TASK_COMMAND, works_of
from analyzer.evidence.checks.marks import Mark, marks_in, plain, without_prefixes
from analyzer.evidence.checks.model import Role, Runner, Says
from analyzer.evidence.checks.testers import OWN_SCRIPT
from analyzer.evidence.checks.view import View
from analyzer.evidence.effects import Attempt, Counts, Outcome

_MOST_NAMES = 50
_LONGEST_NAME = 200
_SUMMARY_CHARS = 300
_NOT_FOUND_CODES = (126, 127)
_KILLED_CODES = (124, 137, 143)
_FORGIVING_FLAGS = ("--exit-zero", "--issues-exit-code", "failure.ignore", "testFailureIgnore")
_GREEN = (Says.PASSED, Says.NO_FAULT)


class Sight(NamedTuple):
    """All that the log shows of one command."""

    marks: list[Mark]
    code: int | None = None  # Its own exit code, if that is known.
    view: View = View()
    is_silent: bool = False  # It surely ran to its end, and printed nothing.
    ends_calmly: bool = False  # It surely ran to its end, and its last lines speak of no error.
    repeats: bool = False  # It may have run several times, as in a loop.
    is_shared: bool = False  # Some of the marks may be another command's.


def runner_of(attempt: Attempt) -> Runner | None:
    """Return the runner that a command calls directly. A task or a script has none."""
    return None if attempt.is_task else BY_NAME.get(attempt.runner or "")


def task_runner_of(attempt: Attempt) -> Runner | None:
    return BY_TASK_COMMAND.get(attempt.command.partition(" ")[0]) if attempt.is_task else None


def results(command: Attempt, works: list[Work], sight: Sight) -> Iterator[Attempt]:
    """Yield a result for each of the `works` that the command names, and for any other check that a task shows."""
    runner = runner_of(command)
    statuses = [mark for mark in sight.marks if mark.form.role is Role.STATUS]
    by_work: dict[Work, list[Mark]] = {work: [] for work in works}
    for mark in sight.marks:
        if mark.form.role is not Role.STATUS:
            possible = works if runner else works_of(mark.form)
            by_work.setdefault(next((work for work in possible if work in works), possible[0]), []).append(mark)
    is_single = bool(runner and runner.forms) and not sight.repeats
    by_work = {work: _deciding(marks, is_single=is_single and work is Work.TESTS) for work, marks in by_work.items()}
    red = {work for work, marks in by_work.items() if _says(marks, Says.FAILED)}
    sight = sight._replace(code=_code(sight, statuses))
    for work, marks in by_work.items():
        attempt = command._replace(work=work)
        if work not in works:
            if not (
                any(mark.closes and (mark.counts or mark.says is not Says.NOTHING_RAN) for mark in marks)
                or _counted_tests(marks)
            ):
                continue
            attempt = attempt._replace(is_inferred=True)
        outcome = _outcome(attempt, sight._replace(marks=marks), statuses, red - {work}, is_sole=works == [work])
        yield _described(attempt._replace(outcome=outcome), marks, statuses, sight)


def result_of_tool(attempt: Attempt, output: str) -> Attempt:
    """Read a test run that a tool other than the shell made. `attempt.outcome` tells whether the call succeeded."""
    code = {Outcome.DONE: 0, Outcome.FAILED: 1}.get(attempt.outcome)
    sight = Sight(marks_in(without_prefixes(plain(output))), code)
    return next(results(attempt, [attempt.work], sight))


def _says(marks: list[Mark], *says: Says) -> bool:
    return any(mark.says in says for mark in marks)


def _deciding(marks: list[Mark], *, is_single: bool) -> list[Mark]:
    """Drop the marks that a summary overrules. Tests print what they like, even the output of other runs."""
    if any(mark.closes and mark.runner is not OWN_SCRIPT for mark in marks):
        marks = [mark for mark in marks if mark.runner is not OWN_SCRIPT]
    summaries = [mark for mark in marks if mark.closes]
    if not summaries or summaries[-1].runner.in_parts or summaries[-1].runner.work is not Work.TESTS:
        return marks
    last = summaries[-1]
    if is_single:
        marks = [mark for mark in marks if not mark.closes or mark is last]
    if last.says is Says.NOTHING_RAN or any(mark.closes and mark.says is Says.FAILED for mark in marks):
        return marks
    return [
        mark
        for mark in marks
        if mark.says is not Says.FAILED or (mark.form.role is Role.TRAILER and mark.start > last.start)
    ]


def _code(sight: Sight, statuses: list[Mark]) -> int | None:
    """A task runner's own lines stand in for an exit code that a pipe hides."""
    if sight.code is not None or sight.is_shared:
        return sight.code
    if _says(statuses, Says.FAILED):
        return 1
    return 0 if _says(statuses, Says.NO_FAULT) and sight.view.keeps_end else None


def _outcome(attempt: Attempt, sight: Sight, statuses: list[Mark], red_others: set[Work], *, is_sole: bool) -> Outcome:
    marks, code = sight.marks, sight.code
    if not _says(marks, Says.FAILED, *_GREEN):
        is_idle_task = attempt.work is not Work.BUILD and _says(statuses, Says.NOTHING_RAN)
        is_missing = code != 0 and _says(statuses, Says.NEVER_STARTED)
        if is_idle_task or is_missing or code in _NOT_FOUND_CODES or _found_no_task(statuses):
            return Outcome.EMPTY
    if _says(marks, Says.FAILED):
        return _of_red_output(attempt, sight)
    if _ran_nothing(sight):
        if _shows_every_part(sight):
            return Outcome.EMPTY
        return (
            Outcome.DONE if (code == 0 and not attempt.scope) or _hides_only_passes(attempt, sight) else Outcome.UNKNOWN
        )
    if _says(marks, Says.STOPPED):
        return Outcome.UNKNOWN
    if code == 0:
        # A build that prints a compiler's errors has failed, whatever its script then returned.
        return (
            Outcome.FAILED if attempt.work is Work.BUILD and Work.TYPES in red_others else _of_success(attempt, sight)
        )
    if code is not None:
        return _of_failure(attempt, sight, red_others, is_sole=is_sole)
    if _shows_a_pass(sight):
        return Outcome.DONE
    if attempt.work is Work.TESTS:
        return Outcome.DONE if sight.is_silent and _hides_only_passes(attempt, sight) else Outcome.UNKNOWN
    if red_others - {Work.TESTS}:
        return Outcome.FAILED if is_sole and not sight.is_shared else Outcome.UNKNOWN
    return Outcome.DONE if _passes_unsaid(attempt, sight) else Outcome.UNKNOWN


def _found_no_task(statuses: list[Mark]) -> bool:
    """turbo, nx and pnpm exit 0 when no package has the task."""
    return any(mark.says is Says.NEVER_STARTED and mark.runner.name in ("turbo", "nx", "pnpm") for mark in statuses)


def _of_red_output(attempt: Attempt, sight: Sight) -> Outcome:
    if sight.code != 0:
        return Outcome.UNKNOWN if sight.is_shared and sight.code is None else Outcome.FAILED
    if sight.is_shared:
        return Outcome.DONE
    if sight.repeats or any(flag in attempt.command for flag in _FORGIVING_FLAGS):
        return Outcome.FAILED
    summaries = [mark for mark in sight.marks if mark.closes]
    ends_red = bool(summaries) and summaries[-1].says is Says.FAILED
    if runner_of(attempt):
        return Outcome.UNKNOWN if ends_red else Outcome.DONE
    # A script can lose its runner's exit code, but it can also run a failing case on purpose.
    if ends_red:
        return Outcome.FAILED
    return Outcome.UNKNOWN if _says(summaries or sight.marks, Says.FAILED) else Outcome.DONE


def _of_success(attempt: Attempt, sight: Sight) -> Outcome:
    """Some commands exit 0 without having looked for a test."""
    if attempt.work is not Work.TESTS or sight.marks or not sight.view.is_whole:
        return Outcome.DONE
    if sight.is_silent and "--if-present" in attempt.command:
        return Outcome.EMPTY
    only_defines_tests = sight.is_silent and attempt.is_inferred and attempt.command.partition(" ")[0].endswith(".py")
    return Outcome.UNKNOWN if only_defines_tests else Outcome.DONE


def _of_failure(attempt: Attempt, sight: Sight, red_others: set[Work], *, is_sole: bool) -> Outcome:
    """The command failed, and no line of this kind of check is red."""
    has_passed = _shows_a_pass(sight)
    if runner_of(attempt):
        return Outcome.UNKNOWN if has_passed and sight.code in _KILLED_CODES else Outcome.FAILED
    if has_passed and red_others and (attempt.work is Work.TESTS or not is_sole):
        return Outcome.DONE
    if attempt.work is Work.TESTS:
        if has_passed or any(mark.closes and mark.says is Says.PASSED for mark in sight.marks):
            return Outcome.UNKNOWN
        return Outcome.FAILED if is_sole or not red_others - {Work.BUILD, Work.TYPES} else Outcome.UNKNOWN
    if is_sole:
        return Outcome.FAILED
    if has_passed:
        return Outcome.DONE
    return Outcome.FAILED if attempt.work is Work.BUILD and red_others != {Work.LINT} else Outcome.UNKNOWN


def _ran_nothing(sight: Sight) -> bool:
    marks = sight.marks
    tests = [mark for mark in marks if mark.form.role is Role.DETAIL]
    # Go and TAP count no skips in a summary, so only the lines of single tests show them.
    if _says(tests, Says.SKIPPED) and not _says(tests, Says.PASSED) and sight.view.is_whole:
        return not any(mark.passes for mark in marks)
    is_planned_empty = any(mark.says is Says.PLANNED and mark.counts == Counts() for mark in marks)
    return (is_planned_empty or _says(marks, Says.NOTHING_RAN)) and not _says(marks, Says.PASSED)


def _shows_every_part(sight: Sight) -> bool:
    return sight.view.is_whole or not any(mark.runner.in_parts for mark in sight.marks)


def _shows_a_pass(sight: Sight) -> bool:
    """Whether the output closes green, and a failure would have been shown too."""
    view = sight.view
    if _counted_tests(sight.marks):
        return True
    closing = [mark for mark in sight.marks if mark.says in _GREEN and mark.form.role is not Role.DETAIL]
    if not closing:
        return False
    runner = closing[-1].runner
    if runner.lists_failures_first and not view.keeps_start and closing[-1].start == 0:
        return closing[-1].text.count("\n") > 1
    if runner.red_line:
        return view.keeps_end and view.lets_through(runner.red_line)
    return view.keeps_end or not runner.in_parts


def _hides_only_passes(attempt: Attempt, sight: Sight) -> bool:
    """Whether a filter such as `grep -v ^ok` or `grep FAIL` would have shown a failure, and showed none."""
    runner, searches = runner_of(attempt), sight.view.searches
    if not (runner and runner.red_line and searches and sight.ends_calmly):
        return False
    shows_any_failure = runner.always_prints_red_line or all(search.is_inverted for search in searches)
    return shows_any_failure and sight.view.lets_through(runner.red_line)


def _counted_tests(marks: list[Mark]) -> Counts | None:
    """TAP has no summary. Its run is whole if every planned test has its line."""
    planned = sum(mark.counts.total for mark in marks if mark.says is Says.PLANNED and mark.counts)
    if not planned:
        return None
    said = [mark.says for mark in marks if mark.form.role is Role.DETAIL]
    counts = Counts(said.count(Says.PASSED), said.count(Says.FAILED), said.count(Says.SKIPPED))
    return counts if counts.total == planned else None


def _passes_unsaid(attempt: Attempt, sight: Sight) -> bool:
    """Most builders and linters print no verdict when they pass."""
    runner, task_runner = runner_of(attempt), task_runner_of(attempt)
    searches = sight.view.searches
    if sight.is_silent and searches:
        return _would_show_errors(attempt, runner.red_line, sight.view) if runner and runner.red_line else False
    is_talkative_build = attempt.work is Work.BUILD and sight.view.keeps_start and not (runner and runner.is_silent)
    is_announced = is_talkative_build or bool(task_runner and task_runner.announces_failure)
    return sight.is_silent or (is_announced and sight.ends_calmly and not searches)


def _would_show_errors(attempt: Attempt, red_line: str, view: View) -> bool:
    """A search for the tool's errors would. So would one that hides only the lines about files that were not named."""
    if not any(search.is_inverted for search in view.searches):
        return view.lets_through(red_line)
    hides_files = all("/" in pattern for search in view.searches for pattern in search.patterns)
    names_files = bool(attempt.scope) and all("." in name.rpartition("/")[2].strip(".") for name in attempt.scope)
    return hides_files and names_files and all(view.lets_through(f"{name}{red_line}") for name in attempt.scope)


def _described(attempt: Attempt, marks: list[Mark], statuses: list[Mark], sight: Sight) -> Attempt:
    closing = [mark for mark in marks if mark.form.role in (Role.SUMMARY, Role.SUBTOTAL, Role.TRAILER)]
    telling = [mark for mark in marks if mark.closes] or [mark for mark in marks if mark.form.role is Role.DETAIL]
    speaker = runner_of(attempt) or next((mark.runner for mark in reversed(telling)), None)
    if speaker is OWN_SCRIPT and not attempt.scope and attempt.is_inferred:
        attempt = attempt._replace(scope=(attempt.command.partition(" ")[0],))
    attempt = attempt._replace(
        runner=speaker.name if speaker else None,
        parts=tuple(count for mark in marks for count in mark.passes)[-_MOST_NAMES * 10 :],
    )
    if sight.is_shared:
        return attempt
    failed = _names(marks, Says.FAILED) if attempt.outcome is not Outcome.DONE else ()
    passed = _names(marks, Says.PASSED)[:_MOST_NAMES]
    return attempt._replace(
        counts=_counts(attempt, marks, sight.view) if attempt.work is Work.TESTS else None,
        failed_in=failed[:_MOST_NAMES],
        passed_in=tuple(name for name in passed if name not in failed),
        summary=_summary(closing or [mark for mark in marks if mark.says is Says.FAILED], statuses),
    )


def _counts(attempt: Attempt, marks: list[Mark], view: View) -> Counts | None:
    summaries = [mark for mark in marks if mark.form.role is Role.SUMMARY]
    summaries = [mark for mark in summaries if mark.counts or mark.says is not Says.NOTHING_RAN]
    if not summaries:
        return _counted_tests(marks)
    is_one_line = len(summaries) == 1 and runner_of(attempt) and not summaries[0].runner.in_parts
    counted = [mark.counts for mark in summaries if mark.counts]
    if len(counted) < len(summaries) or not (view.is_whole or is_one_line):
        return None
    return Counts(*map(sum, zip(*counted, strict=True)))


def _names(marks: list[Mark], says: Says) -> tuple[str, ...]:
    """Packages and files come before single tests, since the list is capped."""
    named = sorted((mark for mark in marks if mark.says is says), key=lambda mark: not mark.closes)
    return tuple(dict.fromkeys(mark.name[:_LONGEST_NAME] for mark in named if mark.name))


def _summary(closing: list[Mark], statuses: list[Mark]) -> str:
    """Return as many of the last telling lines as fit: the red ones if there are any, else the green ones."""
    telling = (
        [mark for mark in closing if mark.says is Says.FAILED]
        or [mark for mark in closing if mark.says in _GREEN]
        or closing
    )
    lines: list[str] = []
    room = _SUMMARY_CHARS
    for mark in reversed([*telling, *statuses[-1:]]):
        text = mark.text.strip("\n =")
        if lines and len(text) >= room:
            break
        lines.insert(0, text[:room])
        room -= len(text) + 1
    return "\n".join(lines)
