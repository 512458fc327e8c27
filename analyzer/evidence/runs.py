"""How the runs of a check relate: which of them count, what each one is about, and which covers another."""

from itertools import islice

from analyzer.common import paths
from analyzer.common.lazy import Pattern, words
from analyzer.common.work import Work
from analyzer.evidence.doubts import EVER
from analyzer.evidence.effects import Attempt, Outcome, Reach
from analyzer.evidence.files import write_of
from analyzer.evidence.ledger import Try
from analyzer.evidence.places import Place, place_of
from analyzer.evidence.span import MOST_TRIES, Span

_WORD = Pattern(r"[A-Z]?[a-z][a-z0-9]+|[A-Z]{2,}(?![a-z])")
_SINGLE_FILE = Pattern(r"[\w@./-]+\.[a-z]{1,5}(?::\S+)?")
# These words are in the paths of most test suites, so they identify none.
_COMMON = words(
    "test tests spec specs src lib py js ts tsx go rs rb all and not the for run internal pkg packages crates"
)
_STOPS_EARLY = words("-x --exitfirst --maxfail=1 --bail --fail-fast -failfast")


def counting_runs(work: Work, span: Span, since: int = EVER) -> list[Try]:
    """Return the runs that count, the latest first. An experiment or an empty run does not replace a real run."""
    runs = list(islice(span.ledger.tries(work, since), MOST_TRIES))
    return [run for run in runs if run.outcome is not Outcome.EMPTY and not is_experiment(run, span)] or runs


def is_experiment(run: Try, span: Span) -> bool:
    """Return whether a red run was in a scratch copy or on a change that was then undone.

    An agent does that to show that a test can fail.
    """
    if run.outcome is not Outcome.FAILED:
        return False
    if run.command.startswith("git bisect"):
        return True
    undone = (undone for history in span.undone[-MOST_TRIES:] for undone in history.undone[-MOST_TRIES:])
    is_copy = run.attempt.cwd is not None and place_of(run.attempt.cwd, span.ledger.root) is Place.SCRATCH
    return is_copy or any(write.at <= run.fact.at <= by.at for write, by in undone)


def later_cure(red: Try, runs: list[Try], span: Span) -> str | None:
    """Say what happened after a red run that may have cured it, though the check was not seen to run again."""
    commits = islice(span.ledger.tries(Work.COMMIT, red.fact.at + 1), MOST_TRIES)
    if "pre-commit" in red.command and any(commit.outcome is Outcome.DONE for commit in commits):
        return "a later commit got past git's hooks"
    writes = (fact for history in span.code[-MOST_TRIES:] for fact in history.standing[-MOST_TRIES:])
    edited_at = max((fact.at for fact in writes if write_of(fact).by_tool), default=EVER)
    if not edited_at < red.fact.at <= _last_rewrite(span):
        return None
    if "format" in red.attempt.scope:
        return "a command then rewrote files, as a formatter does"
    before = (run for run in runs if run.command == red.command and edited_at < run.fact.at < red.fact.at)
    if any(run.outcome is Outcome.DONE for run in before):
        return "it had passed since the last edit, and a command may then have undone an experiment"
    return None


def _last_rewrite(span: Span) -> int:
    """When a call last wrote to the project, ran a program that rewrites files, or went to another branch."""
    touched = (at for at, history in span.ledger.files.touched[-MOST_TRIES:] if history.place is Place.PROJECT)
    rewritten = (fact.at for fact, doubt in span.doubts[:MOST_TRIES] if doubt.reach is Reach.FILES)
    return max([span.ledger.git.switched_at, *touched, *rewritten])


def covers(later: Attempt, earlier: Attempt) -> bool:
    """Whether one run surely ran all that another did. A project's task is taken to run the project's runner."""
    if later.command == earlier.command and later.cwd == earlier.cwd:
        return True
    is_same_program = later.command.split()[:1] == earlier.command.split()[:1]
    is_same_runner = is_same_program or (later.runner is not None and later.runner == earlier.runner)
    if not (is_same_runner or (earlier.scope and not later.scope and later.is_task)):
        return False
    if later.cwd and earlier.cwd and not paths.is_inside(earlier.cwd, later.cwd):
        return False
    if not later.scope:
        return True
    wider = [name.removeprefix("./").removesuffix("...") for name in later.scope]
    return bool(earlier.scope) and all(any(name in own for own in earlier.scope) for name in wider)


def overrules(later: Attempt, earlier: Attempt) -> bool:
    """Whether a run that covers another says anything of that part. A wider red run may have failed elsewhere."""
    if later.outcome is Outcome.FAILED and later.scope != earlier.scope:
        return has_no_pass(later) or any(is_about(earlier, name) for name in later.failed_in)
    return later.outcome in (Outcome.DONE, Outcome.FAILED)


def is_made_good(red: Try, passes: list[Try]) -> bool:
    """Whether one of these passes covers a red run, or they show each of its failed tests to pass."""
    if any(covers(one.attempt, red.attempt) for one in passes):
        return True
    failed, counts = red.attempt.failed_in, red.attempt.counts
    names_all = len(failed) >= max(counts.failed if counts else 0, 1) and _STOPS_EARLY.isdisjoint(red.command.split())
    return names_all and {name for one in passes for name in one.attempt.passed_in}.issuperset(failed)


def has_no_pass(run: Attempt) -> bool:
    return run.counts is not None and not run.counts.passed


def pass_counts(run: Attempt) -> tuple[int, ...]:
    """The numbers that an answer may give for this run: that of the whole, and those of its parts."""
    return tuple(filter(None, (run.counts.passed if run.counts else 0, *run.parts)))


def is_about(run: Attempt, name: str) -> bool:
    """Whether a run selects the file, package or test of this name."""
    stem = _stem(name)
    return any(
        _stem(selected) in name or (len(stem) > 2 and stem in selected) for selected in run.scope if _stem(selected)
    )


def selects_only_files(run: Attempt) -> bool:
    """Whether a runner was given single test files. A folder or a project's script may hold the whole suite."""
    return bool(run.scope) and not run.is_inferred and all(map(_SINGLE_FILE.fullmatch, run.scope))


def scope_words(run: Attempt, root: str | None) -> set[str]:
    """The words by which an answer may single this run out, such as the name of its package."""
    folder = paths.relative(run.cwd, root) if run.cwd and root else ""
    return words_of((*run.scope, "" if paths.is_absolute(folder) else folder))


def linter_words(run: Attempt) -> set[str]:
    """The words that name a linter, such as "clippy" in `cargo clippy`."""
    return set() if run.is_task else words_of(tuple(run.command.split()[:2])) - {"cargo", "check", "lint"}


def words_of(names: tuple[str, ...]) -> set[str]:
    return {word.lower() for word in _WORD.findall(" ".join(names)[:2000])} - _COMMON


def _stem(name: str) -> str:
    stem = paths.basename(name.partition("::")[0].rstrip("/.")).partition(".")[0]
    return "" if stem in _COMMON else stem
