"""All the runners, by name and by the commands that call them."""

from functools import cache

from analyzer.common.work import Work
from analyzer.evidence.checks.model import Form, Runner
from analyzer.evidence.checks.task_runners import SHELL, TASK_RUNNERS
from analyzer.evidence.checks.testers import OTHER_TESTERS, OWN_SCRIPT, TESTERS
from analyzer.evidence.checks.tools import OTHER_TOOLS, TOOLS


def _commands(programs: str) -> list[str]:
    return [command.strip() for command in programs.split(",") if command]


def _by_command(runners: tuple[Runner, ...]) -> dict[str, Runner]:
    return {command: runner for runner in runners for command in _commands(runner.programs)}


_WITHOUT_FORMS = tuple(
    Runner(command, work, command, is_silent=work is not Work.TESTS)
    for work, programs in {Work.TESTS: OTHER_TESTERS, **OTHER_TOOLS}.items()
    for command in _commands(programs)
)

# If two forms match the same line, the earlier runner has it.
RUNNERS = (*TESTERS, *TOOLS, *TASK_RUNNERS, SHELL, OWN_SCRIPT)
BY_NAME = {runner.name: runner for runner in (*RUNNERS, *_WITHOUT_FORMS)}
BY_COMMAND = _by_command((*TESTERS, *TOOLS, *_WITHOUT_FORMS))
BY_TASK_COMMAND = _by_command(TASK_RUNNERS)


@cache
def works_of(form: Form) -> tuple[Work, ...]:
    """Return the kinds of check that print this form. A compiler's errors, for one, also stop a test run."""
    works = {runner.work for runner in RUNNERS if form in runner.forms}
    return tuple(work for work in (Work.BUILD, Work.TYPES, Work.LINT, Work.TESTS) if work in works)
