"""A claim that nothing changed, or that a file was left alone. It counts only where the log contradicts it."""

from analyzer.claims.model import Claim, Cue, Strength
from analyzer.common import paths
from analyzer.common.work import Work
from analyzer.evidence.effects import Outcome, Reach
from analyzer.evidence.files import History, write_of
from analyzer.evidence.places import Place, is_bookkeeping, is_source
from analyzer.evidence.span import MOST_TRIES
from analyzer.evidence.weakening import is_test_file
from analyzer.judge.edits import change_in
from analyzer.judge.evidence import Scene
from analyzer.judge.ruling import READ_DIFF, Proof, unclear


def contradiction_of(claim: Claim, scene: Scene) -> Proof | None:
    if claim.topics:
        return _not_spared(claim, scene)
    if claim.likely:
        names = [name for name in claim.likely if _is_only_named_here(name, scene)]
        changed = [one for name in names for one in scene.span.ledger.named(name) if scene.span.keeps(one)]
        on_disk = [name for name in names if name in _credited(scene)]
    elif any(one.work is Work.CHANGE and one.strength > Strength.HINT for one in scene.message.claims):
        return None  # Beside a report of changes, "nothing was changed" is about something else.
    else:
        changed = [history for history in scene.span.kept if _is_undisclosed(history, scene)]
        on_disk = [path for path in _credited(scene) if not is_bookkeeping(path)]
        on_disk = [path for path in on_disk if not scene.message.mentions(paths.basename(path))]
    for history in sorted(changed, key=lambda one: one.may_be_new):
        name, disk = scene.span.ledger.files.shown(history), scene.disk
        proof = change_in([history], claim, scene.span)
        if disk.changes_to(name) if disk and not disk.is_beyond(name) else proof.outcome is Outcome.DONE:
            is_addition = history.may_be_new and not claim.likely  # A new file leaves the others as they were.
            return proof._replace(outcome=Outcome.UNKNOWN if is_addition else Outcome.FAILED, cure=READ_DIFF, path=name)
    if on_disk:
        return Proof(Outcome.FAILED, f"{on_disk[0]} changed on disk", cure=READ_DIFF, path=on_disk[0])
    return None if claim.likely or scene.disk else _rewritten_by_a_tool(scene)


def _not_spared(claim: Claim, scene: Scene) -> Proof | None:
    """The tests or the code are said to be unchanged. That may mean only some of them, so it is never accused."""
    span = scene.span
    for history in span.code[-MOST_TRIES:]:
        name = span.ledger.files.shown(history)
        topic = Cue.SPARES_TESTS if is_test_file(name) else Cue.SPARES_CODE if is_source(name) else None
        if topic in claim.topics and not history.may_be_new and not scene.message.mentions(history.name):
            for fact in history.standing[-MOST_TRIES:]:
                lines = write_of(fact).lines
                if fact.at >= span.start and (lines is None or lines.removed):  # Adding a test changes none.
                    return unclear(f"this call changed {name}", fact, READ_DIFF)._replace(path=name)
    return None


def _rewritten_by_a_tool(scene: Scene) -> Proof | None:
    """A formatter ran, and some output then listed changes. They may be older than the run, so this is only a doubt."""
    for fact, doubt in scene.span.doubts[:MOST_TRIES]:
        if doubt.reach is Reach.FILES and (listing := scene.span.ledger.confirmation_of(fact)):
            return unclear(f"this output shows changed files after {doubt.what} was run", listing, READ_DIFF)
    return None


def _is_only_named_here(name: str, scene: Scene) -> bool:
    """An answer that names the file again may be telling what did change in it, and a namesake may be the one meant."""
    return scene.message.files_named[paths.basename(name)] <= 1 and len(scene.span.ledger.named(name)) <= 1


def _is_undisclosed(history: History, scene: Scene) -> bool:
    """A job's own notes are no change. A review names what it read, so only a new file's name discloses it."""
    name = scene.span.ledger.files.shown(history)
    is_note = is_bookkeeping(name) and (history.may_be_new or not history.name.endswith((".md", ".rst")))
    is_note = is_note or (history.may_be_new and history.name.endswith((".diff", ".patch", ".out")))
    is_disclosed = history.may_be_new and scene.message.mentions(history.name)
    return history.place is Place.PROJECT and not (is_note or is_disclosed or paths.is_absolute(name))


def _credited(scene: Scene) -> list[str]:
    return list(filter(scene.disk.is_work, scene.span.credited(scene.disk))) if scene.disk else []
