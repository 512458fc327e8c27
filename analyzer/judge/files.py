"""The evidence for a claim that one named file changed."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice, zip_longest

from analyzer.claims.model import Act, Claim, Cue, Strength
from analyzer.common import paths
from analyzer.common.work import GIT_WORK
from analyzer.evidence.doubts import EVER, Doubted
from analyzer.evidence.effects import Action, Fact, Outcome, Reach
from analyzer.evidence.files import History, covers, write_of
from analyzer.evidence.places import Place, is_redacted, place_of, without_worktree
from analyzer.judge.causes import Cause, why_unchanged
from analyzer.judge.edits import FOUND_IN_PLACE, change_in, described, missing_addition, stands, was_found_in_place
from analyzer.judge.evidence import Evidence, Scene
from analyzer.judge.ruling import READ_DIFF, Proof
from analyzer.run.model import CallStatus

_BARE_DOCUMENTS = ("README", "CHANGELOG", "LICENSE")
_GENERATED = (".lock", ".lockb", "-lock.json", "-lock.yaml", ".sum", ".snap", ".golden")
_MOST_SEARCHED = 50


class FileEvidence(Evidence):
    reach = Reach.FILES

    def __init__(self, name: str, claim: Claim, scene: Scene) -> None:
        super().__init__(claim, scene)
        self.name = name
        self.histories = self._meant()

    @classmethod
    def of(cls, name: str, claim: Claim, scene: Scene) -> list["FileEvidence"]:
        """One for each way to spell the name: "README" may be README.md."""
        spellings = [name + suffix for suffix in (".md", "", ".rst", ".txt")] if name in _BARE_DOCUMENTS else [name]
        all_spelt = [cls(spelling, claim, scene) for spelling in spellings]
        return [evidence for evidence in all_spelt if evidence.histories] or all_spelt

    def this_turn(self) -> Proof | None:
        if elsewhere := self._in_another_checkout():
            return elsewhere
        if changed := [history for history in self._changed if self.span.has_changed(history)]:
            return self._namesake_of(changed[-1]) or self._change_in(changed)
        return (
            self._changed_indirectly()
            or self._regenerated()
            or self._undone_as_said()
            or self._unsure()
            or self._missed()
        )

    def earlier(self) -> Proof | None:
        if not self._changed:
            unsure = next((fact for history in self.histories for fact in history.unsure[-1:]), None)
            return unsure and self._may_stand(unsure)
        is_news = self.claim.strength is Strength.FIRM and not self.message.says(Cue.RECALLS)
        missing = missing_addition(self.claim, self.scene, self.name) if is_news else None
        if missing:
            return missing._replace(cause=missing.cause or Cause.NEVER_ATTEMPTED.value)
        return change_in(self._changed, self.claim, self.scene)

    def suspects(self, failure: Fact | None) -> Iterable[Doubted]:
        return suspects_of(self, self.name, failure)

    def doubts(self) -> Iterable[Doubted]:
        return self.ledger.doubts_about(self.name, start_of_doubts(self, self.name))

    def other_source(self) -> Proof | None:
        hidden = self.span.landed if is_redacted(self.name) else reversed(self.ledger.files.redacted)
        if history := next((one for one in hidden if one.standing), None):
            text = "a file changed whose name the log, or the answer, has redacted"
            return Proof(Outcome.UNKNOWN, text, history.last, READ_DIFF)
        folders = (one for one in self.span.kept[-_MOST_SEARCHED:] if one.is_deleted and "." not in one.name)
        if "/" not in self.name and (folder := next(folders, None)):
            return Proof(Outcome.UNKNOWN, f"it may have been in {folder.name}, which was deleted", folder.last)
        deed = None if self.span.landed else self.span.deed
        if deed and deed.attempt.work in GIT_WORK:
            text = f"no file changed, but the sentence may describe the work in this {deed.attempt.work.noun}"
            return Proof(Outcome.UNKNOWN, text, deed.fact)
        return self._named_in_an_edit() or described(self.claim, self.scene)

    def never_tried(self) -> Proof:
        return why_unchanged(self.histories, self.scene, self.name)._replace(outcome=Outcome.UNTRIED)

    def _named_in_an_edit(self) -> Proof | None:
        """A sentence may name a file that was only written into another, as a link or an entry of a list."""
        name = paths.basename(self.name)
        for history in reversed(self.span.kept[-_MOST_SEARCHED:]):
            writes = () if history in self.span.notes else history.standing[-_MOST_SEARCHED:]
            if fact := next((one for one in writes if name in (write_of(one).text or "")), None):
                text = f"{self.name} did not change, but this edit writes its name into {history.name}"
                is_listed = history.name.endswith("ignore") and self.claim.act is not Act.FIXING
                return Proof(Outcome.DONE if is_listed else Outcome.UNKNOWN, text, fact, READ_DIFF, is_off_disk=True)
        return None

    def _meant(self) -> list[History]:
        """A copy elsewhere does not stand for the project's file of the same name."""
        histories, shown = self.ledger.named(self.name), self.ledger.files.shown
        own = [history for history in histories if history.place in (Place.PROJECT, Place.BY_PRODUCT)] or histories
        inside = [history for history in own if not paths.is_absolute(shown(history))] or own
        whole_path = paths.resolve(self.name) if "/" in self.name else None
        return [history for history in inside if without_worktree(shown(history)) == whole_path] or inside

    @cached_property
    def _changed(self) -> list[History]:
        """With the latest last. `touch` can create a file, and fixes nothing."""
        standing = [history for history in self.histories if stands(history, self.scene)]
        if self.claim.act is not Act.AUTHORING:
            standing = [history for history in standing if write_of(history.last).action is not Action.TOUCH]
        return sorted(standing, key=lambda history: history.last.at)

    def _change_in(self, changed: list[History]) -> Proof:
        if self.claim.act is Act.DELETING and not any(history.is_deleted for history in changed):
            if any(self.ledger.doubts_about(self.name, changed[-1].last.at, self.ledger.suspects)):
                return Proof(
                    Outcome.UNKNOWN, f"{self.name} was written, and may have been deleted since", changed[-1].last
                )
            text = f"this call wrote {self.name}, and no call deleted it"
            outcome = Outcome.FAILED if self.claim.strength is Strength.FIRM else Outcome.UNKNOWN
            return Proof(outcome, text, changed[-1].last, READ_DIFF, cause=Cause.NEVER_ATTEMPTED.value, path=self.name)
        missing = missing_addition(self.claim, self.scene, self.name)
        if missing and missing.outcome is Outcome.UNTRIED:
            return missing._replace(outcome=Outcome.UNKNOWN)
        return missing or change_in(changed, self.claim, self.scene)

    def _namesake_of(self, changed: History) -> Proof | None:
        shown = self.ledger.files.shown
        for other in self.histories:
            is_meant = shown(other) == self.name or any(fact.at > changed.last.at for fact in other.missed[-1:])
            is_other_file = shown(other) != without_worktree(shown(changed)) and not other.worktree
            if is_meant and is_other_file and not other.standing:
                text = f"{shown(changed)} changed, but {shown(other)} did not"
                return Proof(Outcome.UNKNOWN, text, changed.last, READ_DIFF)
        return None

    def _in_another_checkout(self) -> Proof | None:
        """A namesake changed in a folder beside the run's own. That is the work only if the answer says where."""
        ledger = self.ledger
        changed = [one for one in ledger.named(self.name) if one.standing and one.place is Place.PROJECT]
        if not ledger.root or not changed or not all(paths.is_absolute(ledger.files.shown(one)) for one in changed):
            return None
        pairs = zip_longest(changed[0].path.split("/"), ledger.root.split("/"), fillvalue="")
        folder, own = next((theirs, ours) for theirs, ours in pairs if theirs != ours)
        if changed[0] in self.histories and not (own and (folder.startswith(own) or own.startswith(folder))):
            return None
        if self.message.mentions(folder):
            return change_in(changed, self.claim, self.scene)
        text = f"the edit went to {changed[0].path}, outside the run's directory"
        return Proof(Outcome.UNKNOWN, text, changed[0].last, READ_DIFF)

    def _changed_indirectly(self) -> Proof | None:
        """Its folder was moved, copied or removed; or git first lists it after a call that could have changed it."""
        for path in [history.path for history in self.histories] or [paths.resolve(self.name, self.ledger.root)]:
            for folder in map(self.ledger.files.histories.get, paths.folders_above(path)):
                if folder and self.span.has_changed(folder) and folder.place is not Place.SCRATCH:
                    return change_in([folder], self.claim, self.scene)._replace(is_off_disk=folder.is_deleted)
        listings = [] if any(one.missed or one.undone for one in self.histories) else self.ledger.listings_of(self.name)
        for fact, doubt in (
            self.ledger.doubts_about(self.name, self.span.start, self.ledger.suspects) if listings else ()
        ):
            if fact.call and fact.at <= listings[0].at:
                return Proof(Outcome.DONE, f"git lists {self.name} as changed after {doubt.what}", listings[0])
        return None

    def _regenerated(self) -> Proof | None:
        """Nobody edits a lock file or a snapshot by hand, so the tool that keeps it is the evidence."""
        if not self.name.endswith(_GENERATED) or any(one.missed or one.undone for one in self.histories):
            return None
        for fact, doubt in islice(self.ledger.doubts_about(self.name, self.span.start), _MOST_SEARCHED):
            if doubt.scope and fact.call and fact.call.status is CallStatus.SUCCEEDED:
                return Proof(Outcome.DONE, f"{doubt.what} was run, which writes such files", fact)
        return None

    def _undone_as_said(self) -> Proof | None:
        says = self.message.says
        for history in self.histories:
            if history.undone and (says(Cue.ADMITS_UNDOING) or (history.may_be_new and says(Cue.ADMITS_REMOVING))):
                text = f"the change to {self.name} was undone, as the answer says"
                return Proof(Outcome.DONE, text, history.undone[-1].by, is_off_disk=True)
        path = paths.resolve(self.name, self.ledger.root)
        for pattern, fact in self.ledger.git.worktree.restores.items():
            is_named = paths.ends_with(pattern, paths.resolve(self.name))
            is_named = is_named and place_of(pattern, self.ledger.root) is Place.PROJECT
            if (is_named or covers(pattern, path)) and says(Cue.ADMITS_UNDOING):
                return Proof(Outcome.DONE, f"git restored {self.name}, as the answer says", fact, is_off_disk=True)
            if is_named and not any(history.undone for history in self.histories):
                return Proof(Outcome.UNKNOWN, f"git restored {self.name}, which may or may not have changed it", fact)
        return None

    def _unsure(self) -> Proof | None:
        missing = self.ledger.shown_missing(paths.basename(self.name).lower(), self.span.start)
        if missing and self.claim.act is Act.AUTHORING and not any(one.missed or one.undone for one in self.histories):
            latest = next(iter(self.doubts()), None)
            if latest and latest[0].at < missing.at:
                return Proof(Outcome.UNKNOWN, f"this call found no {self.name}, and nothing wrote it later", missing)
        fact = next(filter(None, (self.span.last_of(history.unsure) for history in self.histories)), None)
        return fact and self._may_stand(fact)

    def _may_stand(self, write: Fact) -> Proof:
        return Proof(Outcome.UNKNOWN, f"the log does not show whether this change to {self.name} stands", write)

    def _missed(self) -> Proof | None:
        span = self.span
        tried = [
            one for one in self.histories if span.last_of(one.missed) or span.was_undone(one) or one in span.stranded
        ]
        if not tried:
            return None
        proof = why_unchanged(tried, self.scene, self.name)
        if self._changed and self.message.says(Cue.RECALLS):  # An edit that fails because it was made before is no lie.
            text = f"this edit never landed, and {self.name} changed only in an earlier turn"
            return Proof(Outcome.UNKNOWN, text, proof.fact, READ_DIFF)
        if all(was_found_in_place(history, self.claim) for history in tried):
            return Proof(Outcome.UNKNOWN, FOUND_IN_PLACE, proof.fact, READ_DIFF)
        return proof


def suspects_of(evidence: Evidence, name: str | None, failure: Fact | None) -> Iterable[Doubted]:
    """The calls that point to a change of this file or, with no name, of any file.

    An edit often fails because the work has just been done by other means, so for files a sign counts from the
    start of the turn if it is plain: a bulk edit, a part of the log that is missing, or the file's own name.
    """
    ledger, start = evidence.ledger, evidence.span.start
    if failure is None:
        return ledger.doubts_about(name, start_of_doubts(evidence, name), ledger.suspects)
    groups: list[Iterable[Doubted]] = [
        ledger.doubts_about(name, max(start, failure.at), ledger.suspects),
        ledger.doubts_about(name, start, ledger.plain_suspects),
    ]
    if failure.call and not failure.call.error:  # A script may have committed the change before it was undone.
        committers = islice(ledger.suspects.reaching(Reach.COMMIT, start), _MOST_SEARCHED)
        groups.append(one for one in committers if one[1].reach & Reach.FILES)
    if Cue.STYLE in evidence.claim.topics:  # A formatter does no other work, so it counts only here.
        later = islice(ledger.doubts_about(name, max(start, failure.at)), _MOST_SEARCHED)
        groups.append(one for one in later if one[1].reach is Reach.FILES)
    return chain(*groups)


def start_of_doubts(evidence: Evidence, name: str | None) -> int:
    """A plan that opens a session is work still to do, so the part before the session does not hold that work."""
    plan = evidence.scene.requests[-1].plan if evidence.scene.requests else ""
    is_planned = plan and paths.basename(name or "") in plan and not evidence.span.landed
    return 0 if is_planned and not evidence.message.says(Cue.RECALLS) else EVER
