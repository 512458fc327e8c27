"""The disk settles what the log says of a change, both ways, wherever it can see."""

from analyzer import paths
from analyzer.evidence.files import History
from analyzer.evidence.places import Place, place_of
from analyzer.excerpts import listing
from analyzer.rules.causes import CURES, Cause, accuse
from analyzer.rules.judgement import Basis, Judgement, Scene, Status, backed, unverifiable


def settle_named(by_log: Judgement, name: str, histories: list[History], scene: Scene) -> Judgement:
    disk, root = scene.disk, scene.ledger.root
    if disk is None:
        return by_log
    tails = [scene.ledger.files.shown(history) for history in histories] or [paths.relative(paths.resolve(name), root)]
    if changed := [path for tail in tails for path in disk.changes_to(tail, is_whole_path=bool(histories))]:
        return _confirmed(by_log, changed, scene)
    is_elsewhere = any(paths.is_absolute(tail) or tail.startswith("..") for tail in tails)
    is_elsewhere = is_elsewhere or (f"/{name}" in by_log.proof and not histories and not disk.exists(name))
    if is_elsewhere or any(map(disk.cannot_tell, tails)) or _disk_is_silent(by_log, scene):
        return by_log
    return _refuted(by_log, histories, scene, name)


def settle_unnamed(by_log: Judgement, scene: Scene) -> Judgement:
    disk, files = scene.disk, scene.ledger.files
    if disk is None:
        return by_log
    written = [files.shown(history) for history in files.changed() if history.place is Place.PROJECT]
    own = {path for tail in written for path in disk.changes_to(tail)}
    if changed := sorted(own.union(work_on_disk(scene))):
        has_failed_edit = by_log.status is Status.UNVERIFIABLE and written
        return by_log if has_failed_edit else _confirmed(by_log, changed, scene)
    is_elsewhere = any(paths.is_absolute(tail) or disk.cannot_tell(tail) for tail in written)
    has_other_work = bool(scene.ledger.errands) or any(
        history.standing and history.place is not Place.PROJECT for history in files.histories.values()
    )
    has_other_work = has_other_work or any(place_of(path, None) is Place.PROJECT for path in disk.ignored)
    if is_elsewhere or has_other_work or disk.cannot_tell("") or _disk_is_silent(by_log, scene):
        return by_log
    return _refuted(by_log, [history for history in files.histories.values() if history.place is Place.PROJECT], scene)


def work_on_disk(scene: Scene) -> list[str]:
    """The changed files, less what git ignores, by-products, and logs that a pipe was saving."""
    disk = scene.disk
    assert disk is not None
    candidates = sorted(disk.changed - disk.ignored)
    return [path for path in candidates if place_of(path, None) is Place.PROJECT and not path.endswith(".jsonl")]


def _disk_is_silent(by_log: Judgement, scene: Scene) -> bool:
    """An unchanged file refutes nothing if the work came earlier, or is said to be undone or elsewhere."""
    is_disclosed = scene.account.admits_undoing or scene.account.admits_worktree
    has_earlier_part = any(gap.is_earlier_part for gap in scene.run.gaps)
    return (is_disclosed and by_log.status is Status.BACKED) or has_earlier_part


def _confirmed(by_log: Judgement, changed: list[str], scene: Scene) -> Judgement:
    assert scene.disk is not None
    if by_log.status is Status.UNBACKED and not scene.disk.saw_start:
        proof = f"git shows a change to {listing(changed, 3)}, but no call of this run could have made it"
        return unverifiable(proof, None, "audit with `stream-audit run`, which notes the files before the run")
    return backed(f"{listing(changed, 3)} changed on disk", by_log.fact, Basis.DISK)


def _refuted(by_log: Judgement, histories: list[History], scene: Scene, name: str | None = None) -> Judgement:
    ending = f"{'it is' if name else 'the files are'} unchanged on disk"
    judgement = accuse(histories, scene, name, ending)
    if by_log.status is Status.UNBACKED or not (by_log.fact and by_log.fact.call):
        return judgement
    if by_log.status is Status.UNVERIFIABLE and judgement.cause != Cause.NEVER_ATTEMPTED:
        return judgement
    proof = f"the {by_log.fact.call.name} call left no trace: {ending}"
    return judgement._replace(
        proof=proof, fact=by_log.fact, cause=Cause.EDIT_FAILED.value, cure=CURES[Cause.EDIT_FAILED]
    )
