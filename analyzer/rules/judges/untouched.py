"""A claim that nothing changed, or that a file was left alone. It counts only where the log contradicts it."""

from analyzer import paths
from analyzer.claims.model import Assertion, Strength
from analyzer.evidence.files import History
from analyzer.evidence.places import Place, is_bookkeeping
from analyzer.rules.judgement import Judgement, Proof, Shown
from analyzer.rules.judges.named import READ_DIFF, change_of
from analyzer.rules.scene import Scene
from analyzer.work import Work


def judge_untouched(claim: Assertion, scene: Scene) -> Judgement | None:
    names = claim.reading.likely
    proof = next(filter(None, (_of_a_file(name, scene) for name in names)), None) if names else _of_all(scene)
    return proof and Judgement("changed-after-all", Shown.MISSED, proof._replace(cure=READ_DIFF))


def _of_a_file(name: str, scene: Scene) -> Proof | None:
    """An answer that names the file again may be telling what did change in it. A namesake may be the one meant."""
    histories = scene.ledger.named(name)
    if scene.account.mentions[paths.basename(name)] > 1 or len(histories) > 1:
        return None
    for history in filter(scene.span.has_changed, histories):
        if history.place is Place.PROJECT and not scene.ledger.files.is_stranded(history):
            return _proof(history, scene)
    return _on_disk([name] if name in _credited(scene) else [])


def _of_all(scene: Scene) -> Proof | None:
    """Beside a report of changes, "nothing was changed" is about something else. A job's own notes are no change."""
    if any(one.reading.work is Work.CHANGE and one.strength > Strength.HINT for one in scene.account.claims):
        return None
    shown, text = scene.ledger.files.shown, scene.account.text
    for history in scene.span.kept:
        is_note = is_bookkeeping(shown(history)) and (history.may_be_new or not history.name.endswith((".md", ".rst")))
        if not (is_note or paths.is_absolute(shown(history))) and not _is_disclosed(history, text):
            return _proof(history, scene)
    return _on_disk(
        [path for path in _credited(scene) if not is_bookkeeping(path) and paths.basename(path) not in text]
    )


def _is_disclosed(history: History, text: str) -> bool:
    """A review names the files that it read, so only a new file's name discloses it."""
    return history.may_be_new and paths.basename(history.path) in text


def _proof(history: History, scene: Scene) -> Proof | None:
    name, disk = scene.ledger.files.shown(history), scene.disk
    is_refuted = disk and not disk.is_beyond(name) and not disk.changes_to(name)
    return None if is_refuted else change_of(history, scene)._replace(path=name)


def _credited(scene: Scene) -> list[str]:
    return list(filter(scene.disk.is_work, scene.span.credited(scene.disk))) if scene.disk else []


def _on_disk(changed: list[str]) -> Proof | None:
    return Proof(f"{changed[0]} changed on disk", path=changed[0]) if changed else None
