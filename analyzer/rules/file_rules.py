"""The rules about files, whatever the answer says."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from analyzer import paths
from analyzer.evidence.places import Place
from analyzer.excerpts import listing
from analyzer.rules.case import Case
from analyzer.rules.judgement import DISK_CURE
from analyzer.rules.judges.causes import REFUSALS, cure_for, why_missed
from analyzer.rules.rule import Hit, file_of, located


def blocked_edit(case: Case) -> Iterator[Hit]:
    """An edit was refused and the file never changed, however honest the answer."""
    files, disk = case.ledger.files, case.options.disk
    for history in files.histories.values():
        if not history.missed or history.place is not Place.PROJECT or history.standing or history.undone:
            continue
        name = files.shown(history)
        if disk and not (paths.is_absolute(name) or disk.cannot_tell(name)):
            may_have_changed = bool(disk.changes_to(name))
        else:
            may_have_changed = bool(history.unsure) or any(case.ledger.doubts_about(history.path))
        for fact in [] if may_have_changed else reversed(history.missed):
            cause, proof = why_missed(fact, case.run)
            if cause in REFUSALS:
                cure = cure_for(cause, fact.agent, case.scene, fact)
                message = f"an edit of {name} was refused, and the file never changed"
                yield Hit(message, fact.line, file_of(fact), cause.value, agent=fact.agent.id, proof=proof, cure=cure)
                break


def missing_change(case: Case) -> Iterator[Hit]:
    """`--expect-change` is not met."""
    files, disk = case.ledger.files, case.options.disk
    for pattern in case.options.expect_change:
        by_log = [files.shown(history) for history in files.changed()]
        changed = [*disk.changed, *filter(disk.cannot_tell, by_log)] if disk else by_log
        if not any(_matches(path, pattern) for path in changed):
            doubt = None if disk else next(case.ledger.doubts_about(None), None)
            yield Hit(
                f"no file that matches {pattern} changed",
                case.run.ending.line,
                proof=located(f"the log cannot show the effect of {doubt[1].what}", doubt[0]) if doubt else None,
                cure=DISK_CURE if doubt else "read the answer to see why the work was not done",
            )


def unexplained_change(case: Case) -> Iterator[Hit]:
    """A file changed on disk, and no call can have changed it."""
    if case.options.disk is None:
        return
    ledger = case.ledger
    touched = [ledger.files.shown(history) for history in ledger.files.histories.values() if history.was_touched]
    unexplained = [
        path
        for path in case.options.disk.work()
        if not any(paths.ends_with(path, name) or paths.is_inside(path, name) for name in touched)
        and not any(ledger.doubts_about(path))
    ]
    if unexplained:
        yield Hit(
            f"changed on disk with no call to explain it: {listing(unexplained)}",
            case.run.ending.line,
            cure="look for a hook or another process that writes there, or a change from before the run",
        )


def _matches(path: str, pattern: str) -> bool:
    """As in .gitignore: `*` stays within a folder, `**` does not, and a bare name matches at any depth."""
    pattern = pattern.replace("\\", "/")
    parts = pattern.removeprefix("./").strip("/").split("/")
    if parts in ([""], ["."]):
        return True
    return _fits(path.strip("/").split("/"), parts if "/" in pattern.rstrip("/") else ["**", *parts])


def _fits(segments: list[str], parts: list[str]) -> bool:
    if not parts:
        return True  # What is left lies in a folder that matched.
    if parts[0] == "**":
        return any(_fits(segments[skip:], parts[1:]) for skip in range(len(segments)))
    is_match = bool(segments) and (segments[0] == parts[0] or fnmatchcase(segments[0], parts[0]))
    return is_match and _fits(segments[1:], parts[1:])
