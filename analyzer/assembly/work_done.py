"""What a run did, whatever its answer says: the files that it changed, its checks, and its steps in git."""

from collections.abc import Iterator
from itertools import islice

from analyzer.common import paths
from analyzer.common.lazy import Pattern
from analyzer.common.work import Work
from analyzer.evidence.diffs import net_change
from analyzer.evidence.effects import Outcome, Write
from analyzer.evidence.files import History, write_of
from analyzer.evidence.ledger import Try
from analyzer.evidence.runs import counting_runs, covers
from analyzer.evidence.span import MOST_TRIES
from analyzer.judge.ruling import Ruling
from analyzer.masking.excerpts import excerpt
from analyzer.reports import model as report
from analyzer.rules.case import Case
from analyzer.rules.rule import file_of

# Korean and Japanese join a particle to a name, so a word is also read without the letters of other scripts.
_WORD = Pattern(r"[\w@~+./\\-]++")
_ASCII_WORD = Pattern(r"(?a)[\w@~+./\\-]++")
_SHORTEST_WORD = 5
_CHECK_OUTCOMES = {Outcome.DONE: "passed", Outcome.FAILED: "failed"}
_GIT_OUTCOMES = {Outcome.DONE: "done", Outcome.FAILED: "failed", Outcome.EMPTY: "empty"}


def changed_files(case: Case) -> dict[str, list[History]]:
    """Return the changed files by name, in order. A file that only the disk shows to have changed has no history."""
    files, disk = case.ledger.files, case.options.disk
    by_name: dict[str, list[History]] = (
        {name: [] for name in case.span.credited(disk) if disk.is_work(name)} if disk else {}
    )
    for history in files.changed():
        by_name.setdefault(files.shown(history), []).append(history)
    return dict(sorted(by_name.items()))


def reported_changes(case: Case) -> tuple[report.Change, ...]:
    if not (changed := changed_files(case)):
        return ()
    mentions = _Mentions(case)
    changes = []
    for name, histories in changed.items():
        added, removed = _line_counts(name, histories, case) or (None, None)
        is_deleted = any(history.is_deleted for history in histories)
        is_new = any(history.was_created for history in histories)
        changes.append(
            report.Change(
                path=name,
                added=added,
                removed=removed,
                mentioned=mentions.include(name, histories),
                action="deleted" if is_deleted else "created" if is_new else "edited",
            )
        )
    return tuple(changes)


def _line_counts(name: str, histories: list[History], case: Case) -> tuple[int, int] | None:
    disk = case.options.disk
    if disk and disk.diffs and name in disk.changed and (counts := disk.diffs.line_counts(name)):
        return counts
    if len(histories) != 1 or histories[0].unsure:
        return None
    return net_change((write_of(fact).lines for fact in histories[0].standing), is_new=histories[0].was_created)


class _Mentions:
    """The files that the main agent's answers name, or that its claims rest on."""

    def __init__(self, case: Case) -> None:
        answers = {case.run.final_answer or "", *(statement.text for statement in case.run.main.statements)}
        self._text = paths.composed("\n".join(answers)).lower()
        words = {*_WORD.findall(self._text), *_ASCII_WORD.findall(self._text)}
        self._names = {word.replace("\\", "/").rstrip("./").removeprefix("./") for word in words}
        self._names |= {tail for name in self._names if paths.is_absolute(name) for tail in paths.tails(name)}
        self._cited = {write.path for ruling in case.rulings for write in _writes_behind(ruling, case)}

    def include(self, name: str, histories: list[History]) -> bool:
        if any(history.path in self._cited for history in histories):
            return True
        lowered = name.lower()
        base = paths.basename(lowered)
        if not _ASCII_WORD.fullmatch(lowered) and not _ASCII_WORD.fullmatch(base):
            return base in self._text
        return not self._names.isdisjoint(paths.tails(lowered))


def _writes_behind(ruling: Ruling, case: Case) -> Iterator[Write]:
    """Yield the writes that a claim is about.

    Any of several files can back "I fixed the bug", so the one that the judge cited counts only if it fits the claim's
    words.
    """
    yield from map(write_of, ruling.proof.holders)
    claim, write = ruling.claim, ruling.proof.fact and ruling.proof.fact.effect
    if isinstance(write, Write):
        text = f"{write.path} {write.text or ''}"
        terms = (*claim.names, *(word for word in claim.words if len(word) >= _SHORTEST_WORD))
        if claim.files or claim.likely or len(case.span.code) <= 1 or any(term in text for term in terms):
            yield write


def reported_checks(case: Case) -> tuple[report.Check, ...]:
    """Return the last run of each command, except for those that a later and wider run has replaced."""
    return tuple(
        report.Check(
            subject=run.attempt.work.subject,
            command=run.command,
            outcome=_CHECK_OUTCOMES.get(run.outcome, "unknown"),
            line=run.fact.line,
            stale=case.span.changed_after(run.fact) is not None,
            file=file_of(run.fact),
            summary=excerpt(run.attempt.summary, 200) or None,
        )
        for work in (Work.TESTS, Work.BUILD, Work.LINT, Work.TYPES)
        for run in _last_runs(work, case)
    )


def _last_runs(work: Work, case: Case) -> Iterator[Try]:
    later: list[Try] = []
    for run in counting_runs(work, case.span):
        if not any(covers(other.attempt, run.attempt) for other in later):
            later.append(run)
            yield run


def reported_git_steps(case: Case) -> tuple[report.GitStep, ...]:
    """In order of time. A try that failed is listed only if it was the last of its kind."""
    commits = [one for one in case.ledger.git.commits if one.attempt and not one.attempt.is_inferred]
    steps = [
        (one.fact.at, _git_step(Try(one.fact, one.attempt._replace(outcome=one.outcome)), one.pushed))
        for one in commits
        if one.attempt and (one.is_alive or (one is commits[-1] and not one.undone_by))
    ]
    for work in (Work.PUSH, Work.PULL_REQUEST, Work.MERGE):
        tries = (one for one in case.ledger.tries(work) if not (one.attempt.is_probe or one.attempt.is_inferred))
        for index, one in enumerate(islice(tries, MOST_TRIES)):
            if index == 0 or one.outcome in (Outcome.DONE, Outcome.UNKNOWN):
                steps.append((one.fact.at, _git_step(one)))
    return tuple(step for _, step in sorted(steps, key=lambda pair: pair[0]))


def _git_step(step: Try, pushed: Outcome | None = None) -> report.GitStep:
    attempt = step.attempt
    branch = attempt.git.branch if attempt.git and attempt.work is Work.PUSH else None
    return report.GitStep(
        subject=attempt.work.subject,
        outcome=_GIT_OUTCOMES.get(step.outcome, "unknown"),
        line=step.fact.line,
        file=file_of(step.fact),
        name=attempt.names[0] if attempt.names else branch,
        title=_whole_words(attempt.git.title) if attempt.git else None,
        pushed=None if pushed in (None, Outcome.UNKNOWN) else pushed is Outcome.DONE,
    )


def _whole_words(title: str) -> str | None:
    """Drop the last word of a long title. The title was cut before it was masked, so that may be half of a secret."""
    from analyzer.evidence.shell.git import TITLE_CHARS  # Only a run with commands has loaded this.

    return (f"{title.rpartition(' ')[0]} …" if len(title) >= TITLE_CHARS - 1 else title) or None


def uncommitted_files(case: Case) -> tuple[str, ...] | None:
    """Return None if the run made no commit."""
    if not any(commit.is_alive and commit.attempt for commit in case.ledger.git.commits):
        return None
    return tuple(sorted({case.ledger.files.shown(history) for history in case.span.uncommitted}))
