"""What a call printed, and how much of each step's output that holds."""

from itertools import takewhile
from typing import NamedTuple

from analyzer.common.lazy import Pattern
from analyzer.common.paths import basename
from analyzer.evidence.checks.view import HIDDEN, Search, View
from analyzer.evidence.shell.arguments import Invocation
from analyzer.evidence.shell.steps import Link, Step

SEARCHERS = frozenset({"grep", "egrep", "fgrep", "rg", "findstr", "select-string"})
COPIERS = frozenset({"cat", "tee", "less", "more", "tr", "cut", "nl", "out-string", "tee-object"})
_SEARCH_VALUE_FLAGS = frozenset("-A -B -C -m -e --max-count --regexp".split())
_LINE_COUNT = Pattern(r"(?:^| )(?:-n ?|-|--lines=)(\d{1,9})(?: |$)")
_TRUNCATION = Pattern(r"^\W*\[?\d+ (?:characters|chars|lines|tokens|bytes) truncated\W*$")
_SAVED_COPY = Pattern(r"Full output saved to: (\S+)")
_BLANK_LINES_TRIMMED = 3  # An agent's CLI trims the blank lines around an output, which `head` and `tail` count.


class Printed(NamedTuple):
    text: str
    exit_code: int | None = None
    has_ended: bool = True  # It was not killed, and does not still run.
    later: str = ""  # What later calls showed of its log file.
    later_has_end: bool = False  # Those calls showed the end of that file.
    is_excerpt: bool = False  # The command ran in the background, so `text` itself is only what later calls showed.

    @property
    def saved_copy(self) -> str | None:
        """The name of the file that holds the whole output, if the log has only a preview."""
        found = _SAVED_COPY.search(self.text, 0, 1000) if "saved to" in self.text[:1000] else None
        return basename(found[1]) if found else None

    @property
    def view(self) -> View:
        if self.is_excerpt:
            return View(keeps_start=False, keeps_middle=False, keeps_end=self.has_ended and self.later_has_end)
        cut = _TRUNCATION.search(self.text) if " truncated" in self.text else None
        lacks_end = bool(self.saved_copy) or bool(cut and not self.text[cut.end() :].strip())
        keeps_end = self.has_ended and (not lacks_end or self.later_has_end)
        return View(keeps_middle=not (cut or lacks_end), keeps_end=keeps_end)


def program_of(step: Step) -> str:
    return step.words[0].rpartition("/")[2].lower() if step.words else ""


def filters_after(index: int, steps: list[Step]) -> list[Step]:
    """Return the steps that this one's output is piped through."""
    last = index + steps[index].piped_with
    following = (steps[at] for at in range(last + 1, len(steps)))
    return list(takewhile(lambda step: step.link is Link.PIPE, following))


def through(view: View, filters: list[Step], lines: int) -> View:
    """Return what is left of a view behind these filters, which printed at most this many lines."""
    for position, step in enumerate(filters):
        program = program_of(step)
        if program in ("head", "tail"):
            is_last_to_drop = all(program_of(later) in COPIERS for later in filters[position + 1 :])
            if not (is_last_to_drop and _had_room(step, lines)):
                view = view._replace(keeps_end=False) if program == "head" else view._replace(keeps_start=False)
        elif program in SEARCHERS:
            view = _searched(view, Invocation(program, step.words[1:], None))
        elif program == "sed" and all(word.startswith(("s/", "-E", "-r", "-e", "-u")) for word in step.words[1:]):
            continue
        elif program == "select-object" and "-last" in map(str.lower, step.words):
            view = view._replace(keeps_start=False)
        elif program not in COPIERS:
            return HIDDEN
    return view


def _had_room(step: Step, lines: int) -> bool:
    """Return whether `head` or `tail` printed fewer lines than its limit, and so dropped nothing."""
    if "-c" in step.words or any(word.startswith("+") for word in step.words):
        return lines == 0
    found = _LINE_COUNT.search(" ".join(step.words[1:6]))
    return lines == 0 or lines + _BLANK_LINES_TRIMMED < (int(found[1]) if found else 10)


def _searched(view: View, call: Invocation) -> View:
    if any(map(call.has_letter, "cqlo")) or call.has("-m", "--count", "--quiet", "--max-count"):
        return HIDDEN
    words = call.arguments
    patterns = [words[at + 1] for at, word in enumerate(words[:-1]) if word in ("-e", "--regexp")]
    search = Search(
        tuple(patterns or call.operands(_SEARCH_VALUE_FLAGS)[:1]),
        is_inverted=call.has_letter("v"),
        ignores_case=call.has_letter("i") or call.program == "select-string",
    )
    return view._replace(searches=(*view.searches, search))
