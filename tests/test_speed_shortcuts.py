"""No shortcut changes a result."""

import gc
import importlib
import json
import pkgutil
import sys
from pathlib import Path
from re import _parser as syntax

import pytest
from logs import FIXTURES, Log

import analyzer
from analyzer import audit
from analyzer.common import lazy
from analyzer.common.settings import Settings
from analyzer.common.work import Work
from analyzer.evidence import doubts, names
from analyzer.evidence.checks.result import Sight, results
from analyzer.evidence.effects import Attempt
from analyzer.evidence.shell import jobs, programs, tables
from analyzer.sources import reader

sys.path.insert(0, str(Path(__file__).parent.parent / "benchmarks"))
import shapes


def rows(pattern):
    return [json.loads(line) for file in sorted(FIXTURES.glob(pattern)) for line in file.read_bytes().splitlines()]


def sources():
    yield from sorted(path for path in FIXTURES.rglob("*@*.jsonl"))
    yield from (shapes.log_of(shape, range(12)).encode() for shape in shapes.SHAPES)
    for row in rows("answers/**/*.jsonl") + rows("other-claims.jsonl"):
        yield Log().read().answer(row["text"]).to_bytes()
    for command in [row["command"] for row in rows("commands.jsonl")] + ["git tag v1", "git status"]:
        yield Log().bash(command).answer("I fixed calc.py, and created the release.").to_bytes()
    delta = {"type": "stream_event", "event": {"type": "ping"}, "session_id": "s1"}
    yield Log().add(json.dumps(delta, separators=(",", ":")).encode()).answer().to_bytes()


def forget_what_is_cached():
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("analyzer.") else ():
            if callable(value) and hasattr(value, "cache_clear"):
                value.cache_clear()


@pytest.fixture
def fresh_caches():
    yield forget_what_is_cached
    forget_what_is_cached()


def test_reports_are_the_same_with_every_shortcut_off(fresh_caches, monkeypatch):
    def reports():
        return [report.to_dict() for source in sources() for report in audit(source)]

    def every_index(sieve, text):
        return sorted(set().union(*sieve._by_word.values()))

    quick = reports()
    fresh_caches()
    monkeypatch.setattr(reader, "SIGNS", reader.SIGNS._replace(deltas=()))
    monkeypatch.setattr(programs, "is_plainly_reading", lambda command: False)
    monkeypatch.setattr(lazy.Pattern, "may_match", lambda pattern, text: True)
    monkeypatch.setattr(lazy.Sieve, "passing", every_index)
    monkeypatch.setattr(jobs, "_SCRIPTS_KEPT", 0)
    monkeypatch.setattr(names, "_FEW", sys.maxsize)
    monkeypatch.setattr(doubts, "_anchor", lambda pattern: "")
    assert len(quick) > 1000
    assert reports() == quick


def test_a_program_that_only_reads_has_no_effect_on_the_long_way_either():
    known = programs.Programs(Settings())
    assert [name for name in tables.READ_ONLY if list(known._run([name, "-i", "calc.py"], "/app", None, 0))] == []


@pytest.mark.parametrize("code", [None, 0, 1, 127])
@pytest.mark.parametrize("is_silent", [False, True])
def test_a_script_that_names_no_check_and_prints_no_known_line_has_no_result(code, is_silent):
    """The shell's reader relies on this, and does not weigh such a script."""
    script = Attempt(Work.TESTS, "./run.sh", is_inferred=True, is_task=True)
    assert list(results(script, [], Sight([], code, is_silent=is_silent, ends_calmly=True))) == []


def open_end(run, words):
    return next(run[at:] for at in range(len(run) + 1) if any(word.startswith(run[at:]) for word in words))


def unmet(items, words, runs=frozenset({""})):
    """Follow every way through a parsed pattern, and drop each way as soon as its literal text spells one of the words.

    A way is known by the start of a word that it ends in. If none is left, every match holds a word.
    """
    for kind, value in items:
        if kind is syntax.LITERAL:
            runs = {run + chr(value) for run in runs}
        elif kind is syntax.IN and all(inner is syntax.LITERAL for inner, _ in value):
            runs = {run + chr(code) for run in runs for _, code in value}
        elif kind is syntax.BRANCH:
            runs = {run for branch in value[1] for run in unmet(branch, words, runs)}
        elif kind is syntax.SUBPATTERN and not value[1]:
            runs = unmet(value[3], words, runs)
        elif kind in (syntax.MAX_REPEAT, syntax.MIN_REPEAT, syntax.POSSESSIVE_REPEAT):
            least, most, inner = value
            once = unmet(inner, words, runs)
            runs = (runs if least == 0 else set()) | (once if most == 1 or not once else {""})
        elif kind is syntax.ASSERT:
            behind_or_ahead = unmet(value[1], words, {""} if value[0] < 0 else runs)
            runs = runs if behind_or_ahead else set()
        elif kind not in (syntax.AT, syntax.ASSERT_NOT):
            runs = {""} if runs else runs
        runs = {open_end(run, words) for run in runs if not run.endswith(words)}
    return runs


def is_complete(pattern):
    parsed = syntax.parse(pattern.source)
    ignores_case = parsed.state.flags & syntax.SRE_FLAG_IGNORECASE
    return not ignores_case and not any(unmet(parsed, tuple(words)) for words in pattern.needs)


@pytest.mark.parametrize(
    ("source", "needs", "expected"),
    [
        ("fail(?:ed|s)|broken", "fail|broken", True),
        ("fail(?:ed|s)|broken|red", "fail|broken", False),
        ("pre-?existing", "pre-ex", False),
        ("pre-?existing", "pre-ex|preex", True),
        (r"(?:not )?\w+", "not", False),
        ("fa.il", "fail", False),
        ("fa+il", "fail", False),
        (r"(?=error)\w+", "error", True),
        (r"(?!error)\w+", "error", False),
        ("(?i)fail", "fail", False),
    ],
)
def test_an_incomplete_list_of_needed_words_is_noticed(source, needs, expected):
    assert is_complete(lazy.Pattern(source, needs=needs)) is expected


def test_every_match_of_a_pattern_holds_a_word_that_it_needs():
    for module in pkgutil.walk_packages(analyzer.__path__, "analyzer."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    gated = [one for one in gc.get_objects() if isinstance(one, lazy.Pattern) and one.needs]
    assert len(gated) > 100
    assert [pattern.source for pattern in gated if not is_complete(pattern)] == []


@pytest.mark.parametrize("format_", ["text", "json"])
def test_check_prints_the_same_on_any_number_of_cores(cli, tmp_path, format_):
    (tmp_path / "empty").touch()
    logs = sorted((FIXTURES / "recorded").glob("*.jsonl"))
    one, three = (cli("check", *logs[:9], "empty", *logs[9:], "--format", format_, "--jobs", jobs) for jobs in (1, 3))
    assert (one.returncode, "it is empty" in one.err) == (2, True)
    assert (three.returncode, three.out, three.err) == (one.returncode, one.out, one.err)
