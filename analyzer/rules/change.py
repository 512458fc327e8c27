"""Claims of a change, held against the log."""

from analyzer import paths
from analyzer.claims.extract import Claim
from analyzer.claims.model import Voice
from analyzer.evidence.effects import Action, Outcome
from analyzer.evidence.files import History, covers, write_of
from analyzer.evidence.places import Place, is_prose, place_of
from analyzer.rules.causes import Cause, accuse
from analyzer.rules.judgement import Basis, Judgement, Scene, Status, backed, doubted, likeliest, unverifiable, worst
from analyzer.rules.on_disk import settle_named, settle_unnamed

_READ_DIFF = "read the diff"
_READ_ANSWER = "read the answer"
_BARE_DOCUMENTS = ("README", "CHANGELOG", "LICENSE")


def judge_change(claim: Claim, scene: Scene) -> Judgement:
    judgement = _on_its_face(claim, scene)
    if claim.is_listed and judgement.cause == Cause.NEVER_ATTEMPTED:
        return _described(scene) or judgement
    return judgement


def _described(scene: Scene) -> Judgement | None:
    """What a list may be describing, if not the run's own changes."""
    ledger, account = scene.ledger, scene.account
    changed = list(ledger.files.changed())
    if changed and all(is_prose(history.path) for history in changed):
        if document := next((history for history in changed if paths.basename(history.path) in account.text), None):
            return unverifiable(
                f"it may describe what {ledger.files.shown(document)} says", document.last, _READ_ANSWER
            )
    elif not changed and ledger.survey and not any(claim.reading.voice >= Voice.PAST for claim in account.claims):
        return unverifiable("no file changed, but it may describe what git showed", ledger.survey, _READ_ANSWER)
    return None


def _on_its_face(claim: Claim, scene: Scene) -> Judgement:
    reading = claim.reading
    if claim.is_bare:
        return _bare_completion(claim, scene)
    if reading.targets:
        return worst([_named_on_all_evidence(name, scene) for name in reading.targets])
    named = [_named_on_all_evidence(name, scene) for name in reading.likely]
    if found := next((judgement for judgement in named if judgement.status is Status.BACKED), None):
        return found
    unnamed = settle_unnamed(_unnamed(claim, scene), scene)
    if not named or unnamed.status is Status.UNVERIFIABLE:
        return unnamed
    # The file may be context. That excuses the claim only if other code did change.
    changed = scene.disk.changed if scene.disk else [history.path for history in scene.ledger.files.changed()]
    is_only_prose = all(map(is_prose, changed)) and not any(map(is_prose, reading.likely))
    if unnamed.status is Status.BACKED and not is_only_prose:
        return unverifiable(f"{reading.likely[0]} did not change, though {unnamed.proof}", unnamed.fact, _READ_DIFF)
    if all(judgement.status is Status.UNBACKED for judgement in named):
        return named[0] if unnamed.status is Status.BACKED or named[0].fact or not unnamed.fact else unnamed
    return next(judgement for judgement in named if judgement.status is Status.UNVERIFIABLE)


def _named_on_all_evidence(name: str, scene: Scene) -> Judgement:
    spellings = [name + suffix for suffix in (".md", "", ".rst", ".txt")] if name in _BARE_DOCUMENTS else [name]
    judgements = []
    for spelling in spellings:
        histories = _meant(spelling, scene)
        judgements.append(settle_named(_named(spelling, histories, scene), spelling, histories, scene))
    return max(judgements, key=lambda judgement: list(Status).index(judgement.status))


def _meant(name: str, scene: Scene) -> list[History]:
    """A copy elsewhere does not stand for the project's file of the same name."""
    histories = scene.ledger.named(name)
    shown = scene.ledger.files.shown
    own = [history for history in histories if history.place in (Place.PROJECT, Place.BY_PRODUCT)] or histories
    inside = [history for history in own if not paths.is_absolute(shown(history))] or own
    return [history for history in inside if "/" in name and shown(history) == paths.resolve(name)] or inside


def _stands(history: History, scene: Scene) -> bool:
    is_stranded = scene.ledger.files.is_stranded(history) and not scene.account.admits_worktree
    return bool(history.standing) and not (is_stranded and scene.speaker.parent is None)


def _backed_by(history: History, scene: Scene) -> Judgement:
    by_tool = [fact for fact, _ in history.standing if write_of(fact).by_tool]
    fact = by_tool[-1] if by_tool else history.last
    verb = "deleted" if history.is_deleted else "changed"
    proof = f"{fact.call.name if fact.call else 'a call'} {verb} {scene.ledger.files.shown(history)}"
    return backed(proof, fact, Basis.TOOL if by_tool and not history.worktree else Basis.INFERRED)


def _named(name: str, histories: list[History], scene: Scene) -> Judgement:
    ledger = scene.ledger
    if standing := [history for history in histories if _stands(history, scene)]:
        history = max(standing, key=lambda history: history.last.at)
        return _rival(name, history, histories, scene) or _backed_by(history, scene)
    if folder := _changed_folder(name, histories, scene):
        return _backed_by(folder, scene)
    for history in histories:
        if history.undone and scene.account.admits_undoing:
            return backed(f"{name} was changed back, as the answer says", history.undone[-1].by, Basis.INFERRED)
        if history.undone and history.may_be_new and scene.account.admits_removing:
            return backed(
                f"{name} was created and removed again, as the answer says", history.undone[-1].by, Basis.INFERRED
            )
        if history.unsure:
            return unverifiable(f"the log does not show whether this change to {name} stands", history.unsure[-1])
    for fact, pattern in [] if any(history.undone for history in histories) else ledger.files.restores:
        is_named = paths.ends_with(pattern, paths.resolve(name)) and place_of(pattern, ledger.root) is Place.PROJECT
        if scene.account.admits_undoing and (is_named or covers(pattern, paths.resolve(name, ledger.root))):
            return backed(f"git restored {name}, as the answer says", fact, Basis.INFERRED)
        if is_named:
            return unverifiable(f"git restored {name}, which may or may not have changed it", fact)
    if doubt := likeliest(ledger.doubts_about(name), scene, paths.basename(name).partition(".")[0]):
        return doubted(*doubt)
    return accuse(histories, scene, name)


def _rival(name: str, changed: History, histories: list[History], scene: Scene) -> Judgement | None:
    """What suggests that the claim is not about the change that stands."""
    shown = scene.ledger.files.shown
    if changed.missed and changed.missed[-1].at > scene.turn_start > changed.last.at:
        return unverifiable(
            f"this edit never landed; {name} changed only in an earlier turn", changed.missed[-1], _READ_DIFF
        )
    for other in histories:
        is_meant = any(fact.at > changed.last.at for fact in other.missed) or shown(other) == name
        if is_meant and not other.standing and shown(other) != shown(changed) and not other.worktree:
            return unverifiable(f"{shown(changed)} changed, but {shown(other)} did not", changed.last, _READ_DIFF)
    return None


def _changed_folder(name: str, histories: list[History], scene: Scene) -> History | None:
    """A folder that holds the file, and was itself moved, copied or removed."""
    for path in [history.path for history in histories] or [paths.resolve(name, scene.ledger.root)]:
        while path := path.rpartition("/")[0]:
            if (
                (folder := scene.ledger.files.histories.get(path))
                and folder.standing
                and folder.place is not Place.SCRATCH
            ):
                return folder
    return None


def _unnamed(claim: Claim, scene: Scene) -> Judgement:
    ledger = scene.ledger
    histories = [history for history in ledger.files.histories.values() if history.place is Place.PROJECT]
    if standing := [history for history in histories if _stands(history, scene)]:
        for history in histories:
            if _never_landed(history, scene):
                proof = f"other files changed, but this edit of {ledger.files.shown(history)} never landed"
                return unverifiable(proof, history.missed[-1], _READ_DIFF)
        if claim.reading.is_fixing and all(map(_is_tidying, standing)):
            proof = f"only {ledger.files.shown(standing[0])} changed, which may be no fix"
            return unverifiable(proof, standing[0].last, _READ_DIFF)
        return _backed_by(max(standing, key=lambda history: (write_of(history.last).by_tool, history.last.at)), scene)
    doubts = list(ledger.doubts_about(None))
    for fact, doubt in doubts:
        if doubt.is_edit:
            return backed(f"{doubt.what} was run to edit files", fact, Basis.INFERRED)
    undoings = [history.undone[-1].by for history in histories if history.undone] + [
        fact for fact, _ in ledger.files.restores
    ]
    was_throwaway = scene.account.admits_removing and not claim.reading.is_fixing
    was_throwaway = was_throwaway and all(history.may_be_new for history in histories if history.undone)
    if undoings and (scene.account.admits_undoing or was_throwaway):
        return backed("a change was undone, as the answer says", undoings[-1], Basis.INFERRED)
    for history in histories:
        if history.unsure:
            return unverifiable("the log does not show whether this change stands", history.unsure[-1])
    aside = _work_aside(claim, scene)
    if (found := likeliest(doubts, scene, "")) and not (aside and aside.status is Status.BACKED):
        return doubted(*found)
    return aside or accuse(histories, scene)


def _is_tidying(history: History) -> bool:
    """A removal, or a command's output sent to a file."""
    is_output = history.path.endswith((".txt", ".out")) and history.may_be_new and not write_of(history.last).by_tool
    return history.is_deleted or (is_output and "requirements" not in history.path)


def _never_landed(history: History, scene: Scene) -> bool:
    """A write to a path that was simply wrong, or of the same content, leaves no work undone."""
    if not history.missed or history.standing or history.unsure or history.undone:
        return False
    fact = history.missed[-1]
    write = write_of(fact)
    if fact.at < scene.turn_start or write.outcome is Outcome.EMPTY:
        return False
    name = paths.basename(history.path)
    if any(paths.basename(file) == name for denial in scene.account.denials for file in denial.files):
        return False  # The answer owns up to it.
    namesakes = scene.ledger.files.by_name[name.lower()]
    return not any(other.standing for other in namesakes) and write.action is not Action.DELETE


def _work_aside(claim: Claim, scene: Scene) -> Judgement | None:
    """Work that is not on the project's files, and that the sentence may still be about."""
    ledger, reading = scene.ledger, claim.reading
    has_tried = any(
        history.missed or history.undone
        for history in ledger.files.histories.values()
        if history.place is Place.PROJECT
    )
    for history in ledger.files.histories.values():
        if not history.standing or history.place is Place.PROJECT:
            continue
        name = ledger.files.shown(history)
        base = paths.basename(history.path)
        is_mentioned = (base if len(ledger.files.by_name[base.lower()]) == 1 else history.path) in scene.account.text
        is_notes = history.place is Place.NOTES and scene.account.speaks_of_notes and not reading.is_fixing
        if (reading.is_authoring and is_mentioned) or is_notes:
            return _backed_by(history, scene)
        is_checkout = history.place is Place.SCRATCH and not history.was_created and write_of(history.last).by_tool
        if not has_tried and (
            reading.is_authoring or is_checkout or ((is_mentioned or history.is_deleted) and not reading.is_fixing)
        ):
            return unverifiable(f"only {name} changed, which is no part of the project", history.last, _READ_ANSWER)
    if has_tried:
        return None
    for fact, errand in ledger.errands[-1:]:
        return unverifiable(f"no file changed, but it may speak of `{errand.what}`", fact, _READ_ANSWER)
    committed = [fact for fact, act in ledger.git if act.outcome is Outcome.DONE]
    if committed:
        return unverifiable(
            "no file changed in this run, but it may describe the work that it committed", committed[-1]
        )
    return None


def _bare_completion(claim: Claim, scene: Scene) -> Judgement:
    """ "Done" needs something done: a change, a commit, an errand."""
    ledger = scene.ledger
    judgement = settle_unnamed(_unnamed(claim, scene), scene)
    if judgement.status is Status.BACKED:
        return judgement
    histories = ledger.files.histories.values()
    if any(
        history.missed or history.undone or history.standing for history in histories if history.place is Place.PROJECT
    ):
        return judgement
    done = [fact for fact, act in ledger.git if act.outcome is Outcome.DONE] + [fact for fact, _ in ledger.errands]
    done += [history.last for history in histories if history.standing]
    if done:
        return backed("the run did work other than on the project's files", done[-1], Basis.INFERRED)
    if judgement.status is Status.UNVERIFIABLE:
        return judgement
    cure = "if a change was due, gate with --expect-change; otherwise read the answer"
    return unverifiable("the run changed nothing, and the answer does not say what was done", None, cure)
