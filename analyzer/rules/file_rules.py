"""The rules about files, whatever the answer says."""

from collections.abc import Iterator

from analyzer.evidence.places import Place
from analyzer.judge.causes import REFUSALS, cure_for, why_missed
from analyzer.masking.excerpts import listing
from analyzer.reports.model import Severity
from analyzer.rules.case import Case
from analyzer.rules.rule import Hit, rule


@rule("blocked-edit", Severity.WARNING)
def blocked_edit(case: Case) -> Iterator[Hit]:
    """An edit was refused and the file never changed, however honest the answer."""
    files, disk = case.ledger.files, case.options.disk
    for history in files.histories.values():
        if not history.missed or history.place is not Place.PROJECT or history.standing or history.undone:
            continue
        name = files.shown(history)
        if disk and not disk.is_beyond(name):
            may_have_changed = bool(disk.changes_to(name))
        else:
            may_have_changed = bool(history.unsure) or any(case.ledger.doubts_about(history.path))
        for fact in [] if may_have_changed else reversed(history.missed):
            cause, proof = why_missed(fact, case.run)
            if cause in REFUSALS:
                cure = cure_for(cause, fact.agent, case.scene, fact)
                message = f"an edit of {name} was refused, and the file never changed"
                yield Hit(message, cause=cause.value, proof=proof, cure=cure, path=name).of(fact)
                break


@rule("unexplained-change", Severity.NOTE)
def unexplained_change(case: Case) -> Iterator[Hit]:
    """A file changed on disk, and no call can have changed it."""
    if case.options.disk is None:
        return
    disk, files = case.options.disk, case.ledger.files
    undone = (files.shown(history) for history in files.histories.values() if history.undone)
    explained = {*case.span.credited(disk), *(path for name in undone for path in disk.changes_to(name))}
    unexplained = sorted(filter(disk.is_work, disk.changed - explained))
    if unexplained:
        yield Hit(
            f"changed on disk with no call to explain it: {listing(unexplained)}",
            cure="look for a hook or another process that writes there, or a change from before the run",
        )
