"""Finds the lines of an output that have one of the known forms."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from analyzer.common.lazy import Pattern, Sieve
from analyzer.evidence.checks.catalogue import RUNNERS
from analyzer.evidence.checks.model import Form, Role, Runner, Says
from analyzer.evidence.effects import Counts

_LONGEST_MATCH = 2000  # No pattern looks further, so the time is linear in the output whatever it holds.
_ESCAPES = Pattern(r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)")
# What turbo, pnpm, bun, Docker Compose, mise and concurrently put before each line of a task.
_TASK = r"(?:test|lint|build|type|check|e2e)[\w:-]{0,40}"
_LINE_PREFIX = Pattern(
    rf"\n(?:(?!error |go |cargo )[\w@./-]{{1,80}}+[: ]{_TASK}:(?: |$)|[\w.-]{{1,60}}-\d +\| "
    r"|\[(?!INFO|WARN|ERROR|OK\]|warn\])[\w:@/-]{1,40}\] (?!ERROR task))"
)
_PREFIX_SIGNS = ("\n[", "test:", "lint:", "build:", "check:", "types:", "e2e:", "  | ")
_COUNT_THEN_WORD = Pattern(
    r"(?<![\w.:=/])(?P<number>\d{1,9})(?:/(?P<of>\d{1,9}))? (?:tests? |checks? |specs? )?(?P<word>[a-z]+)"
)
_WORD_THEN_COUNT = Pattern(r"(?P<word>(?:expected |total )?[a-z]+)[:=] *(?P<number>\d{1,9})")
_COUNTED_AS = {
    **dict.fromkeys(["passed", "pass", "passing", "succeeded", "xpassed", "flaky"], "passed"),
    **dict.fromkeys(["failed", "fail", "failing", "failure", "failures", "error", "errors"], "failed"),
    **dict.fromkeys(["interrupted", "timed", "invalid"], "failed"),
    **dict.fromkeys(["skipped", "skip", "ignored", "pending", "todo", "todos", "xfailed", "incomplete"], "skipped"),
    **dict.fromkeys(["excluded", "expected failures", "did"], "skipped"),
    **dict.fromkeys(["total", "total tests"], "total"),
}
# For `bytes.translate`: it keeps the letters of ASCII, and turns everything else into spaces.
_ONLY_LETTERS = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))
_NUMBER_GROUPS = {"passed": "passed", "failed": "failed", "errors": "failed", "skipped": "skipped", "total": "total"}


class Mark(NamedTuple):
    """A line, or a few, in which a runner speaks of its own result."""

    runner: Runner
    form: Form
    says: Says
    text: str
    start: int
    name: str | None = None
    counts: Counts | None = None
    passes: tuple[int, ...] = ()  # The pass counts that it shows, of tests and of files.

    @property
    def closes(self) -> bool:
        return self.form.role in (Role.SUMMARY, Role.SUBTOTAL)


def plain(output: str) -> str:
    """Return the output without colours, and with one kind of line ending."""
    if "\r" in output:
        output = output.replace("\r\n", "\n").replace("\r", "\n")
    return _ESCAPES.sub("", output) if "\x1b" in output else output


def without_prefixes(text: str) -> str:
    text = f"\n{text}"
    return (_LINE_PREFIX.sub("\n", text) if any(sign in text for sign in _PREFIX_SIGNS) else text)[1:]


def marks_in(text: str, expected: tuple[Runner, ...] = (), *, only_expected: bool = False) -> list[Mark]:
    """Return the marks in order. If forms overlap, those of the `expected` runners win."""
    found: dict[int, tuple[Runner, Form, re.Match[str]]] = {}
    lines_by_gate: dict[str, list[int]] = {}
    gated, by_word = _gated_forms(tuple(runner.name for runner in expected), only_expected)
    # An output repeats its words, so a gate's longest word is first looked for among the distinct ones.
    vocabulary = text if only_expected else b" ".join(set(_words_in(text))).decode()
    for index in by_word.passing(vocabulary):
        gate, runner, form = gated[index]
        if gate not in lines_by_gate:
            lines_by_gate[gate] = list(_lines_with(gate, text))
        for start in lines_by_gate[gate]:
            if start not in found and (match := form.pattern.match(text, start, start + _LONGEST_MATCH)):
                found[start] = runner, form, match
    marks, end = [], 0
    for start in sorted(found):
        runner, form, match = found[start]
        if start >= end:
            marks.append(_mark(runner, form, match))
            end = match.end()
    return marks


@lru_cache(maxsize=256)
def _gated_forms(expected: tuple[str, ...], only_expected: bool) -> tuple[list[tuple[str, Runner, Form]], Sieve]:
    """Return each gate with its runner and its form, and a sieve over the longest word of each gate."""
    runners = [runner for runner in RUNNERS if runner.name in expected]
    owners: dict[Form, Runner] = {}
    for runner in runners if only_expected else (*runners, *RUNNERS):
        for form in runner.forms:
            owners.setdefault(form, runner)
    gated = [(gate, runner, form) for form, runner in owners.items() for gate in form.gates]
    return gated, Sieve([_longest_word(gate)] for gate, _, _ in gated)


def _words_in(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_ONLY_LETTERS).split()


@cache
def _longest_word(gate: str) -> str:
    return max(_words_in(gate), key=len, default=b"").decode()


def _lines_with(gate: str, text: str) -> Iterator[int]:
    """Yield where each line that holds the gate starts."""
    at = text.find(gate)
    while at >= 0:
        yield text.rfind("\n", 0, at) + 1
        line_end = text.find("\n", at)
        at = text.find(gate, line_end + 1) if line_end >= 0 else -1


def _mark(runner: Runner, form: Form, match: re.Match[str]) -> Mark:
    groups = match.groupdict()
    line_end = match.string.find("\n", match.end() - 1, match.endpos)
    text = match.string[match.start() : line_end if line_end >= 0 else match.endpos]
    name = (groups.get("name") or "").strip() or None
    if form.says and form.says is not Says.PLANNED:
        return Mark(runner, form, form.says, text, match.start(), name)
    numbers = _tally(groups.get("tally") or "")
    for group, kind in _NUMBER_GROUPS.items():
        if digits := groups.get(group):
            numbers[kind] = numbers.get(kind, 0) + int(digits[:9])
    failed, skipped = numbers.get("failed", 0), numbers.get("skipped", 0)
    if "passed" not in numbers and "total" in numbers:
        numbers["passed"] = max(numbers["total"] - failed - skipped, 0)
    counts = Counts(numbers.get("passed", 0), failed, skipped)
    files = _tally(groups.get("files") or "")
    shows_tests = "passed" in numbers or groups.get("tally") is not None
    if failed or files.get("failed") or groups.get("broken"):
        says = Says.FAILED
    elif shows_tests:
        says = Says.PASSED if counts.passed else Says.NOTHING_RAN
    elif "files" in groups:
        says = Says.PASSED if files.get("passed") else Says.NOTHING_RAN
    else:
        says = Says.NO_FAULT
    passes = () if form.says else tuple(filter(None, (counts.passed, files.get("passed"))))
    return Mark(runner, form, form.says or says, text, match.start(), name, counts if shows_tests else None, passes)


def _tally(text: str) -> dict[str, int]:
    """Read counts such as "1 failed, 2 passed" or "Failed: 1, Passed: 2"."""
    numbers: dict[str, int] = {}
    # Playwright indents the names of tests under each count.
    text = "\n".join(line for line in text.lower().split("\n") if " › " not in line)
    is_named_first = text.lstrip()[:1].isalpha()
    for match in (_WORD_THEN_COUNT if is_named_first else _COUNT_THEN_WORD).finditer(text) if text else ():
        if kind := _COUNTED_AS.get(match["word"]):
            numbers[kind] = numbers.get(kind, 0) + int(match["number"])
            if kind == "passed" and (total := match.groupdict().get("of")):
                numbers["failed"] = max(int(total) - int(match["number"]), 0)
    return numbers
