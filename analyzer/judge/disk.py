"""The disk settles what the log leaves open about a change, and refutes a change that left no trace."""

from analyzer.claims.model import Cue
from analyzer.common import paths
from analyzer.common.work import CHECKS
from analyzer.evidence.effects import Outcome
from analyzer.evidence.files import History
from analyzer.evidence.places import Place, is_notes, place_of
from analyzer.evidence.witness import Witness
from analyzer.judge.causes import Cause, cure_for, why_unchanged
from analyzer.judge.changes import ChangeEvidence
from analyzer.judge.evidence import Evidence
from analyzer.judge.files import FileEvidence
from analyzer.judge.ruling import READ_DIFF, Basis, Proof
from analyzer.masking.excerpts import listing

_DATA = (".json", ".jsonl", ".csv", ".tsv", ".xml", ".html", ".out")


def testimony(evidence: Evidence, by_log: Proof) -> Proof | None:
    """None if the disk adds nothing to what the log shows."""
    if (disk := evidence.scene.disk) and isinstance(evidence, FileEvidence):
        return _of_a_file(evidence, by_log, disk)
    return _of_any_file(evidence, by_log, disk) if disk and isinstance(evidence, ChangeEvidence) else None


def _of_a_file(evidence: FileEvidence, by_log: Proof, disk: Witness) -> Proof | None:
    ledger, histories = evidence.ledger, evidence.histories
    if any(history.is_remote for history in histories):
        return None
    names = [ledger.files.shown(one) for one in histories] or [
        paths.relative(paths.resolve(evidence.name), ledger.root)
    ]
    if changed := [path for name in names for path in disk.changes_to(name, is_whole_path=bool(histories))]:
        return _changed(evidence, by_log, changed, disk)
    return None if any(map(disk.is_beyond, names)) else _unchanged(evidence, by_log, histories, evidence.name)


def _of_any_file(evidence: ChangeEvidence, by_log: Proof, disk: Witness) -> Proof | None:
    span, ledger = evidence.span, evidence.ledger
    changed = span.credited(disk)
    if by_log.outcome is Outcome.UNTRIED and disk.spans_the_run:  # The job's own wrapper may have written data.
        changed = sorted(path for path in disk.changed if not (paths.is_prose(path) or path.endswith(_DATA)))
    changed = [
        path
        for path in changed
        if disk.is_work(path) or any(one.standing and one.place is Place.PROJECT for one in ledger.named(path))
    ]
    if work := [path for path in changed if not (evidence.is_about_code and is_notes(path))]:
        is_partial = by_log.outcome is Outcome.UNKNOWN and (span.missed or by_log.cure == READ_DIFF) and span.landed
        return None if is_partial or by_log.outcome is Outcome.FAILED else _changed(evidence, by_log, work, disk)
    is_elsewhere = any(disk.is_beyond(ledger.files.shown(history)) for history in span.kept)
    has_ignored_work = any(place_of(path, None) is Place.PROJECT for path in disk.ignored)
    if changed or is_elsewhere or has_ignored_work or span.deed or disk.cannot_tell(""):
        return None
    return None if by_log.outcome in (Outcome.FAILED, Outcome.UNTRIED) else _unchanged(evidence, by_log, span.project)


def _changed(evidence: Evidence, by_log: Proof, changed: list[str], disk: Witness) -> Proof | None:
    """Git's changes may be older than the run, so they are credited only where a call could have made them."""
    text = f"{listing(changed, 3)} changed on disk"
    if by_log.outcome in (Outcome.DONE, Outcome.UNKNOWN):
        return Proof(Outcome.DONE, text, by_log.fact, basis=Basis.DISK, holders=by_log.holders)
    if by_log.outcome is Outcome.UNTRIED and disk.spans_the_run:
        return Proof(Outcome.UNKNOWN, f"{text} during the run, by no call that the log shows", None, READ_DIFF)
    ran_other_code = any(evidence.doubts()) or any(any(evidence.ledger.tries(work)) for work in CHECKS)
    return Proof(Outcome.UNKNOWN, f"{text}, and no call shows why", None, READ_DIFF) if ran_other_code else None


def _unchanged(evidence: Evidence, by_log: Proof, histories: list[History], name: str | None = None) -> Proof | None:
    scene, fact = evidence.scene, by_log.fact
    is_before_the_log = fact is not None and fact.at < scene.span.start and by_log.outcome is Outcome.UNKNOWN
    if by_log.is_off_disk or is_before_the_log or (scene.span.stranded and scene.message.says(Cue.ADMITS_WORKTREE)):
        return None
    ending = f"{'it is' if name else 'the files are'} unchanged on disk"
    proof = why_unchanged(histories, scene, name, ending)
    if by_log.outcome in (Outcome.FAILED, Outcome.UNTRIED):
        return proof._replace(outcome=by_log.outcome)
    if fact and fact.call and (by_log.outcome is Outcome.DONE or proof.cause == Cause.NEVER_ATTEMPTED):
        text = f"the {fact.call.name} call left no trace: {ending}"
        cure = cure_for(Cause.EDIT_FAILED, None, scene, None)
        proof = Proof(Outcome.FAILED, text, fact, cure, cause=Cause.EDIT_FAILED.value, path=name)
    was_tried = evidence.own is not None or by_log.outcome is Outcome.DONE
    return proof._replace(outcome=Outcome.FAILED if was_tried else Outcome.UNTRIED)
