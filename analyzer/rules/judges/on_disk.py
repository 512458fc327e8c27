"""The disk settles what the log leaves open, and refutes what left no trace. It credits only what a call could do."""

from analyzer import paths
from analyzer.claims.model import Cue
from analyzer.evidence.files import History
from analyzer.evidence.places import Place, place_of
from analyzer.excerpts import listing
from analyzer.rules.judgement import Basis, Judgement, Proof, Shown
from analyzer.rules.judges.causes import Cause, why_unchanged
from analyzer.rules.judges.named import Named
from analyzer.rules.scene import Scene
from analyzer.work import CHECKS

# The work is said to be somewhere else than in the files as they are now.
_BEYOND_THE_DISK = ("undone-as-said", "restored-as-said", "aside-as-said", "other-work", "work-aside", "opaque-earlier")


def settle_named(by_log: Judgement, named: Named) -> Judgement:
    scene, disk, ledger = named.scene, named.scene.disk, named.scene.ledger
    if disk is None or any(history.is_remote for history in named.histories):
        return by_log
    tails = [ledger.files.shown(one) for one in named.histories] or [
        paths.relative(paths.resolve(named.name), ledger.root)
    ]
    changed = [path for tail in tails for path in disk.changes_to(tail, is_whole_path=bool(named.histories))]
    if changed and by_log.shown in (Shown.LANDED, Shown.MAYBE):
        return _confirmed(by_log, changed)
    if changed:  # No call should have changed it, but a check runs the project's own code.
        checked = next((one for work in CHECKS for one in ledger.tries(work)), None)
        text = f"{listing(changed, 3)} changed on disk, and no call shows why"
        return (
            Judgement("unexplained-on-disk", Shown.MAYBE, Proof(text, checked.fact, "read the diff"))
            if checked
            else by_log
        )
    is_elsewhere = any(map(disk.is_beyond, tails))
    is_elsewhere = is_elsewhere or (by_log.reason == "folder-changed" and not disk.exists(named.name))
    return by_log if is_elsewhere else _refuted(by_log, named.histories, scene, named.name)


def settle_unnamed(by_log: Judgement, scene: Scene) -> Judgement:
    disk, files = scene.disk, scene.ledger.files
    if disk is None or by_log.shown in (Shown.MISSED, Shown.UNTRIED):
        return by_log
    if changed := [path for path in scene.span.credited(disk) if disk.is_work(path) or _is_written(path, scene)]:
        return by_log if by_log.shown is Shown.MAYBE and scene.span.landed else _confirmed(by_log, changed)
    is_elsewhere = any(disk.is_beyond(files.shown(history)) for history in scene.span.kept)
    has_ignored_work = any(place_of(path, None) is Place.PROJECT for path in disk.ignored)
    if is_elsewhere or has_ignored_work or scene.span.deed or disk.cannot_tell(""):
        return by_log
    return _refuted(by_log, scene.span.project, scene)


def _is_written(path: str, scene: Scene) -> bool:
    return any(history.standing and history.place is Place.PROJECT for history in scene.ledger.named(path))


def _confirmed(by_log: Judgement, changed: list[str]) -> Judgement:
    proof = Proof(f"{listing(changed, 3)} changed on disk", by_log.proof.fact, basis=Basis.DISK)
    return Judgement("changed-on-disk", Shown.LANDED, proof)


def _refuted(by_log: Judgement, histories: list[History], scene: Scene, name: str | None = None) -> Judgement:
    is_in_worktree = scene.span.stranded and scene.account.says(Cue.ADMITS_WORKTREE)
    if by_log.reason in _BEYOND_THE_DISK or by_log.reason == "describes" or is_in_worktree:
        return by_log
    ending = f"{'it is' if name else 'the files are'} unchanged on disk"
    proof, fact = why_unchanged(histories, scene, name, ending), by_log.proof.fact
    if by_log.shown in (Shown.MISSED, Shown.UNTRIED):
        return by_log._replace(proof=proof)
    if fact and fact.call and (by_log.shown is Shown.LANDED or proof.cause == Cause.NEVER_ATTEMPTED):
        text = f"the {fact.call.name} call left no trace: {ending}"
        proof = Proof(
            text, fact, scene.run.source.change_cure(Cause.EDIT_FAILED), cause=Cause.EDIT_FAILED.value, path=name
        )
    was_tried = by_log.shown is Shown.LANDED or any(history.missed for history in histories)
    return Judgement("unchanged-on-disk", Shown.MISSED if was_tried else Shown.UNTRIED, proof)
