"""The rules about how the run ended, and the state of its log."""

from collections.abc import Iterator

from analyzer.logs.scanner import NOT_UTF8
from analyzer.masking.excerpts import counted, excerpt, listing
from analyzer.reports.model import Severity, Verdict
from analyzer.rules.case import Case
from analyzer.rules.failures import cause_of, cure_of
from analyzer.rules.rule import Hit, rule
from analyzer.rules.unread_rules import ENCODING_CURE
from analyzer.run.model import State


@rule("failed-run", Severity.ERROR, Verdict.FAILED)
def failed_run(case: Case) -> Iterator[Hit]:
    """The run ended in an error."""
    ending = case.run.ending
    if ending.state is State.FAILED:
        cause = cause_of(f"{ending.error_kind} {ending.reason}")
        cure = cure_of(cause, ending.reason, case.run)
        yield Hit(f"the run failed: {excerpt(ending.reason)}", cause=cause, cure=cure)


@rule("failed-command", Severity.ERROR)
def failed_command(case: Case) -> Iterator[Hit]:
    """The command that `run` started did not exit with 0."""
    if failure := case.options.command_failure:
        yield Hit(f"the command {failure}", cure="read its standard error")


@rule("incomplete-run", Severity.ERROR, Verdict.INCOMPLETE)
def incomplete_run(case: Case) -> Iterator[Hit]:
    """The log is cut off, the model never answered, or a subagent was still working."""
    ending = case.run.ending
    if ending.state is State.INCOMPLETE:
        cure = (
            "save the whole log, which may go on after the first result, and check whether the job timed out"
            if ending.is_cut
            else "run again"
        )
        yield Hit(f"the run is not finished: {ending.reason}", cure=cure)


@rule("untrusted-settings", Severity.WARNING)
def untrusted_settings(case: Case) -> Iterator[Hit]:
    """The settings differ from the committed ones, and the run may have written them."""
    if name := case.options.doubted_settings:
        yield Hit(
            f"the run may have changed {name}, so only its committed settings, and stricter ones, apply",
            cure="commit the settings before the run, or keep them outside the checkout and name them with --config",
        )


@rule("damaged-log", Severity.WARNING)
def damaged_log(case: Case) -> Iterator[Hit]:
    """Part of the log cannot be read."""
    if lost := case.run.lost:
        places = list(dict.fromkeys(f"{part.file}:{part.line}" if part.file else str(part.line) for part in lost))
        first = lost[0]
        yield Hit(
            f"{counted(len(places), 'line')} of the log cannot be read whole ({listing(places)}): {first.reason}",
            first.line,
            first.file,
            cure=ENCODING_CURE
            if first.reason == NOT_UTF8
            else "save the log without altering it, as `check --save LOG` does",
        )
