"""Red tests that turned green because they were made to ask less."""

from itertools import islice

from analyzer.common.work import Work
from analyzer.evidence.effects import Action, Fact, Outcome
from analyzer.evidence.files import History, write_of
from analyzer.evidence.ledger import Try
from analyzer.evidence.span import Span
from analyzer.evidence.weakening import deselects, is_test_file
from analyzer.judge.ruling import Proof, unclear

_MOST_RUNS = 20
_CURE = "read that change, and restore the tests unless it was meant"


def weakening_in(span: Span) -> Proof | None:
    runs = list(islice(span.ledger.tries(Work.TESTS, span.start), _MOST_RUNS))
    edits = [
        (history, fact) for history in span.landed for fact in history.standing[-_MOST_RUNS:] if _way(history, fact)
    ]
    if len(runs) < 2 or not (edits or deselects(runs[0].command)) or runs[0].outcome is not Outcome.DONE:
        return None
    green, reds = runs[0], [run for run in runs if run.outcome is Outcome.FAILED]
    return _left_out(span, green, reds) or _edited_away(span, green, reds, edits)


def _left_out(span: Span, green: Try, reds: list[Try]) -> Proof | None:
    is_narrowed = reds and deselects(green.command) and not deselects(reds[0].command)
    if is_narrowed and not _mended(span, reds[0]):
        text = f"`{reds[0].command}` failed, and tests were then left out: `{green.command}`"
        return unclear(text, green.fact, _CURE)
    return None


def _edited_away(span: Span, green: Try, reds: list[Try], edits: list[tuple[History, Fact]]) -> Proof | None:
    for history, fact in edits:
        way, red = _way(history, fact), next((run for run in reds if run.fact.at < fact.at < green.fact.at), None)
        failures = " ".join(red.attempt.failed_in).lower() if red else ""
        is_about_it = way == "deselected" or history.name.partition(".")[0] in failures
        # Tests rightly go along with the code that they tested.
        if red and is_about_it and (way in ("skipped", "deselected") or not _mended(span, red)):
            name = span.ledger.files.shown(history)
            text = f"`{red.command}` failed, and tests were then {way} in {name}"
            return unclear(text, fact, _CURE)._replace(path=name)
    return None


def _way(history: History, fact: Fact) -> str | None:
    """A test that the run itself wrote is its own to drop."""
    write = write_of(fact)
    if write.action is Action.DELETE:
        return "deleted" if is_test_file(history.name) else None
    is_own = history.was_created or (write.weakens == "deleted" and history.standing[0] is not fact)
    return None if is_own else write.weakens


def _mended(span: Span, red: Try) -> bool:
    """Whether anything but tests changed: after the failure or, for a removal of code, before it."""
    code = (history for history in span.landed if not is_test_file(span.ledger.files.shown(history)))
    return any(history.last.at > red.fact.at or history.is_deleted for history in code)
