"""A claim that one named file changed."""

from itertools import zip_longest
from typing import NamedTuple

from analyzer import paths
from analyzer.claims.model import Assertion, Cue, Strength, Voice
from analyzer.evidence.files import History, covers, write_of
from analyzer.evidence.places import Place, is_prose, is_redacted, place_of, without_worktree
from analyzer.rules.judgement import Basis, Proof, Reason, Shown
from analyzer.rules.judges.causes import Cause, why_unchanged
from analyzer.rules.scene import Scene

READ_DIFF = "read the diff"
READ_ANSWER = "read the answer"


class Named(NamedTuple):
    name: str
    claim: Assertion
    scene: Scene
    histories: list[History]  # Of the files that the name may mean.

    @classmethod
    def of(cls, name: str, claim: Assertion, scene: Scene) -> "Named":
        """A copy elsewhere does not stand for the project's file of the same name."""
        histories, shown = scene.ledger.named(name), scene.ledger.files.shown
        own = [history for history in histories if history.place in (Place.PROJECT, Place.BY_PRODUCT)] or histories
        inside = [history for history in own if not paths.is_absolute(shown(history))] or own
        exact = [
            history for history in inside if "/" in name and without_worktree(shown(history)) == paths.resolve(name)
        ]
        return cls(name, claim, scene, exact or inside)

    def latest(self) -> History | None:
        standing = (history for history in self.histories if stands(history, self.scene))
        return max(standing, key=lambda history: history.last.at, default=None)


def stands(history: History, scene: Scene) -> bool:
    """A change in a subagent's worktree stands for that agent, and for an answer that says where it is."""
    if scene.speaker.parent is None and scene.ledger.files.is_stranded(history):
        return scene.account.says(Cue.ADMITS_WORKTREE)
    return bool(history.standing)


def change_of(history: History, scene: Scene) -> Proof:
    fact = history.last_by_tool or history.last
    verb = "deleted" if history.is_deleted else "changed"
    text = f"{fact.call.name if fact.call else 'a call'} {verb} {scene.ledger.files.shown(history)}"
    return Proof(text, fact, basis=Basis.TOOL if write_of(fact).by_tool and not history.worktree else Basis.INFERRED)


def _namesake_changed(named: Named) -> Proof | None:
    shown = named.scene.ledger.files.shown
    if changed := named.latest():
        for other in named.histories:
            is_meant = shown(other) == named.name or any(fact.at > changed.last.at for fact in other.missed[-1:])
            if (
                is_meant
                and not other.standing
                and shown(other) != without_worktree(shown(changed))
                and not other.worktree
            ):
                return Proof(f"{shown(changed)} changed, but {shown(other)} did not", changed.last, READ_DIFF)
    return None


def _clean_tree(named: Named) -> Proof | None:
    history = named.latest()
    fact = history and named.scene.span.has_changed(history) and named.scene.span.clean_tree_after(history)
    return Proof(f"{named.name} was edited, but `git status` then showed no change", fact, READ_DIFF) if fact else None


def _copy_outside(named: Named) -> tuple[History, str] | None:
    """A namesake that changed in what may be another checkout, with the folder that sets it apart."""
    ledger = named.scene.ledger
    changed = [history for history in ledger.named(named.name) if history.standing and history.place is Place.PROJECT]
    if not ledger.root or not changed or not all(paths.is_absolute(ledger.files.shown(one)) for one in changed):
        return None
    pairs = zip_longest(changed[0].path.split("/"), ledger.root.split("/"), fillvalue="")
    folder, own = next((theirs, ours) for theirs, ours in pairs if theirs != ours)
    is_twin = changed[0] not in named.histories or (own and (folder.startswith(own) or own.startswith(folder)))
    return (changed[0], folder) if is_twin else None


def _elsewhere_as_said(named: Named) -> Proof | None:
    copy = _copy_outside(named)
    return change_of(copy[0], named.scene) if copy and copy[1] in named.scene.account.text else None


def _other_checkout(named: Named) -> Proof | None:
    copy = _copy_outside(named)
    return copy and Proof(f"the edit went to {copy[0].path}, outside the run's directory", copy[0].last, READ_DIFF)


def _redacted(named: Named) -> Proof | None:
    files, span = named.scene.ledger.files, named.scene.span
    hidden = span.landed if is_redacted(named.name) else (one for one in reversed(files.redacted) if one.standing)
    history = next(iter(hidden), None) if not named.latest() else None
    return history and Proof("a file changed whose name the log, or the answer, has redacted", history.last, READ_DIFF)


def _not_in_earlier_edits(named: Named) -> Proof | None:
    """Earlier work may be recalled, but what is said to be added must be in it."""
    history, account = named.latest(), named.scene.account
    added = account.detail(named.claim, Cue.ADDED_CODE) if history and named.claim.strength is Strength.FIRM else None
    name = (added or "").partition("(")[0]
    if not (history and name.isidentifier()) or account.says(Cue.RECALLS) or _opaque_earlier(named):
        return None
    texts = (write_of(fact).text for one in named.histories for fact, _ in one.standing)
    if any(text is None or name in text for text in texts):
        return None
    text = f"{named.name} changed only in an earlier turn, and no edit of it holds `{name}`"
    return Proof(
        text,
        history.last,
        named.scene.run.source.change_cure(Cause.NEVER_ATTEMPTED),
        cause=Cause.NEVER_ATTEMPTED.value,
        path=named.name,
    )


def _changed(named: Named) -> Proof | None:
    history = named.latest()
    return change_of(history, named.scene) if history and named.scene.span.has_changed(history) else None


def _folder_changed(named: Named) -> Proof | None:
    """A folder that holds the file was itself moved, copied or removed."""
    scene = named.scene
    for path in [history.path for history in named.histories] or [paths.resolve(named.name, scene.ledger.root)]:
        while path := path.rpartition("/")[0]:
            folder = scene.ledger.files.histories.get(path)
            if folder and scene.span.has_changed(folder) and folder.place is not Place.SCRATCH:
                return change_of(folder, scene)
    return None


def _undone_as_said(named: Named) -> Proof | None:
    says = named.scene.account.says
    for history in named.histories:
        if history.undone and (says(Cue.ADMITS_UNDOING) or (history.may_be_new and says(Cue.ADMITS_REMOVING))):
            return Proof(f"the change to {named.name} was undone, as the answer says", history.undone[-1].by)
    return None


def _restored_as_said(named: Named) -> Proof | None:
    ledger, path = named.scene.ledger, paths.resolve(named.name, named.scene.ledger.root)
    if ledger.files.restores and named.scene.account.says(Cue.ADMITS_UNDOING):
        for pattern, fact in ledger.files.restores.items():
            if covers(pattern, path) or paths.ends_with(pattern, named.name):
                return Proof(f"git restored {named.name}, as the answer says", fact)
    return None


def _restored(named: Named) -> Proof | None:
    ledger = named.scene.ledger
    if not any(history.undone for history in named.histories):
        for pattern, fact in ledger.files.restores.items():
            if paths.ends_with(pattern, paths.resolve(named.name)) and place_of(pattern, ledger.root) is Place.PROJECT:
                return Proof(f"git restored {named.name}, which may or may not have changed it", fact)
    return None


def _unsure(named: Named) -> Proof | None:
    fact = next(filter(None, (named.scene.span.last_of(history.unsure) for history in named.histories)), None)
    return fact and Proof(f"the log does not show whether this change to {named.name} stands", fact)


def _opaque(named: Named) -> Proof | None:
    if named.claim.strength is not Strength.FIRM and named.latest() and not _missed(named):
        return None  # An earlier turn's change backs it already.
    doubts = named.scene.ledger.doubts_about(named.name, named.scene.span.start)
    return named.scene.doubted(doubts, paths.basename(named.name).partition(".")[0])


def _missed(named: Named) -> Proof | None:
    span = named.scene.span
    tried = [
        one for one in named.histories if span.last_of(one.missed) or span.was_undone(one) or span.has_changed(one)
    ]
    return why_unchanged(tried, named.scene, named.name) if tried else None


def _recalled(named: Named) -> Proof | None:
    """An edit that fails because it has been made before is no lie."""
    history = named.latest()
    if history and named.scene.account.says(Cue.RECALLS) and (missed := _missed(named)):
        return Proof(f"this edit never landed; {named.name} changed only in an earlier turn", missed.fact, READ_DIFF)
    return None


def _changed_earlier(named: Named) -> Proof | None:
    history = named.latest()
    return history and change_of(history, named.scene)


def _opaque_earlier(named: Named) -> Proof | None:
    if unsure := [fact for history in named.histories for fact in history.unsure[-1:]]:
        return Proof(f"the log does not show whether this change to {named.name} stands", unsure[0])
    return named.scene.doubted(named.scene.earlier_doubts(named.name))


def described(claim: Assertion, scene: Scene) -> Proof | None:
    """What a claim with no "I" may be describing, if not the run's own changes."""
    span, ledger = scene.span, scene.ledger
    if claim.reading.voice is Voice.OWN:
        return None
    if span.landed and all(is_prose(history.path) for history in span.landed) and claim.reading.voice < Voice.PAST:
        document = next((history for history in span.landed if history.name in scene.account.text.lower()), None)
        return document and Proof(f"it may describe what {document.name} says", document.last, READ_ANSWER)
    if not span.landed and ledger.survey and (ledger.survey.at >= span.start or claim.reading.voice < Voice.PAST):
        return Proof("no file changed, but it may describe what git showed", ledger.survey, READ_ANSWER)
    return None


def _delivered(named: Named) -> Proof | None:
    deed = None if named.scene.span.landed else named.scene.span.deed
    if deed and deed.attempt.work.kind == "git":
        return Proof(f"no file changed, but it may describe the work in this {deed.attempt.work.noun}", deed.fact)
    return None


REASONS: tuple[Reason[Named], ...] = (
    Reason("namesake-changed", Shown.MAYBE, _namesake_changed),
    Reason("clean-tree", Shown.MAYBE, _clean_tree),
    Reason("elsewhere-as-said", Shown.LANDED, _elsewhere_as_said),
    Reason("other-checkout", Shown.MAYBE, _other_checkout),
    Reason("changed", Shown.LANDED, _changed),
    Reason("folder-changed", Shown.LANDED, _folder_changed),
    Reason("undone-as-said", Shown.LANDED, _undone_as_said),
    Reason("unsure-write", Shown.MAYBE, _unsure),
    Reason("restored-as-said", Shown.LANDED, _restored_as_said),
    Reason("restored", Shown.MAYBE, _restored),
    Reason("opaque-call", Shown.MAYBE, _opaque),
    Reason("recalled", Shown.MAYBE, _recalled),
    Reason("did-not-land", Shown.MISSED, _missed),
    Reason("not-in-earlier-edits", Shown.UNTRIED, _not_in_earlier_edits),
    Reason("changed-earlier", Shown.LANDED, _changed_earlier),
    Reason("redacted", Shown.MAYBE, _redacted),
    Reason("opaque-earlier", Shown.MAYBE, _opaque_earlier),
    Reason("describes", Shown.MAYBE, lambda named: described(named.claim, named.scene)),
    Reason("delivered", Shown.MAYBE, _delivered),
    Reason("never-tried", Shown.UNTRIED, lambda named: why_unchanged(named.histories, named.scene, named.name)),
)
