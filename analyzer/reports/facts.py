"""What a run did, in words: its files, its checks, its steps in git, and what needs a person."""

from collections import Counter
from collections.abc import Iterator

from analyzer.masking.excerpts import counted, excerpt, listing
from analyzer.reports.model import Change, Check, GitStep, Report

Rows = list[tuple[str, str]]

_MOST_FILES_IN_A_ROW = 5
_MOST_CHECKS = 4
_STEP_WORDS = {  # For each kind of step: the verb for one that was done, and the noun for any other.
    "commit": ("committed", "commit"),
    "push": ("pushed", "push"),
    "pull-request": ("opened a pull request", "pull request"),
    "merge": ("merged", "merge"),
}
_ENDINGS = {"failed": "failed", "empty": "had nothing to do", "unknown": "may have worked"}


def rows(report: Report, *, is_whole: bool = False) -> Rows:
    """Unless `is_whole`, a long list is cut short, so that the report of a plain run fits on a screen."""
    return [*_files(report, is_whole=is_whole), *_checks(report, is_whole=is_whole), *_git(report), *_needs(report)]


def lines_changed(change: Change) -> str:
    """Return "" where the log cannot tell."""
    if change.added is None:
        return ""
    return f"+{change.added}" if change.action == "created" else f"+{change.added} -{change.removed}"


def of_change(change: Change) -> str:
    mark = {"created": "(new)", "deleted": "(deleted)"}.get(change.action, "(no diff)" if change.added is None else "")
    return " ".join(filter(None, [change.path, lines_changed(change), mark]))


def of_check(check: Check) -> str:
    outcome = "ended in a way that the log does not show" if check.outcome == "unknown" else check.outcome
    since = ", and code changed after it" if check.stale else ""
    return f"`{excerpt(check.command, 70)}` {outcome} at line {check.line}{since}"


def checks_by_need(report: Report) -> list[Check]:
    """The latest of each subject comes first, and then those that failed."""
    latest = _latest_checks(report)
    return sorted(report.checks, key=lambda check: (latest[check.subject] is not check, check.outcome != "failed"))


def of_git_step(step: GitStep) -> str:
    verb, noun = _STEP_WORDS[step.subject]
    if step.outcome != "done":
        return f"a {noun} {_ENDINGS[step.outcome]}"
    return f"{verb} {step.name}" if step.name and step.subject in ("commit", "push") else verb


def _files(report: Report, *, is_whole: bool) -> Iterator[tuple[str, str]]:
    if not report.changes:
        yield "changed", "no file that the log shows"
    for is_mentioned in (True, False):
        files = [of_change(change) for change in report.changes if change.mentioned is is_mentioned]
        opening = "" if is_mentioned else "not mentioned in the answer: "
        for start in range(0, len(files) if is_whole else min(len(files), 1), _MOST_FILES_IN_A_ROW):
            some = files[start : start + _MOST_FILES_IN_A_ROW] if is_whole else files
            yield "changed", opening + listing(some, _MOST_FILES_IN_A_ROW)


def _latest_checks(report: Report) -> dict[str, Check]:
    return {check.subject: check for check in reversed(report.checks)}


def _checks(report: Report, *, is_whole: bool) -> Iterator[tuple[str, str]]:
    latest = _latest_checks(report)
    shown = set(report.checks if is_whole else checks_by_need(report)[:_MOST_CHECKS])
    hidden = Counter(check.subject for check in report.checks if check not in shown)
    for check in filter(shown.__contains__, report.checks):
        others = hidden[check.subject] if latest[check.subject] is check else 0
        yield check.subject, of_check(check) + (f" (and {counted(others, 'earlier command')})" if others else "")
    if not report.checks and report.changes:
        yield "checks", "the log shows no test, build, lint or type check"


def _git(report: Report) -> Iterator[tuple[str, str]]:
    commits = [step for step in report.git_steps if step.subject == "commit" and step.outcome == "done"]
    others = [step for step in report.git_steps if step.subject != "commit" or step.outcome != "done"]
    parts = list(dict.fromkeys(map(of_git_step, others)))
    if commits:
        hashes = [step.name for step in commits if step.name]
        unpushed = sum(step.pushed is False for step in commits)
        state = "" if not unpushed else ", not pushed" if unpushed == len(commits) else f", {unpushed} not pushed"
        parts.insert(0, counted(len(commits), "commit") + (f" ({listing(hashes, 3)})" if hashes else "") + state)
    if parts:
        yield "git", "; ".join(parts[:_MOST_FILES_IN_A_ROW])
    if report.uncommitted:
        yield "git", f"left uncommitted: {listing(report.uncommitted)}"


def _needs(report: Report) -> Iterator[tuple[str, str]]:
    for finding in report.findings:
        if finding.rule == "risky-call":
            yield "risky", f"{finding.message}, at line {finding.line}"
        elif finding.rule == "needs-input":
            yield "asks", finding.message.partition(": ")[2]
