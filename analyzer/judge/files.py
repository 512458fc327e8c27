"""The evidence for a claim that one named file changed."""

from functools import cached_property
from itertools import islice, zip_longest

from analyzer.claims.model import Act, Claim, Cue, Strength, Voice
from analyzer.common import paths
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.effects import Action, Fact, Outcome
from analyzer.evidence.files import History, covers, write_of
from analyzer.evidence.ledger import Try
from analyzer.evidence.places import Place, is_redacted, without_worktree
from analyzer.evidence.span import MOST_TRIES
from analyzer.evidence.weakening import is_test_file
from analyzer.judge.causes import Cause
from analyzer.judge.edits import change_in, missing_addition
from analyzer.judge.evidence import Scene
from analyzer.judge.ruling import READ_DIFF, Basis, Proof, elsewhere, unclear
from analyzer.judge.writes import WriteEvidence
from analyzer.run.model import CallStatus

_BARE_DOCUMENTS = ("README", "CHANGELOG", "LICENSE")
_GENERATED = (".lock", ".lockb", ".lock.json", "-lock.json", "-lock.yaml", ".sum", ".snap", ".golden")


class FileEvidence(WriteEvidence):
    name: str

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

    def landed(self) -> Proof | None:
        if proof := self._in_another_checkout():
            return proof
        if changed := [history for history in self._changed if self.span.has_changed(history)]:
            return self._namesake_of(changed[-1]) or self._still_there(changed) or self.change_in(changed)
        if any(history.missed or history.undone for history in self.histories):
            return self._with_its_folder()
        return self._with_its_folder() or self._written_by_a_program() or self._told_of_in_an_edit() or self._redacted()

    def tried(self) -> list[History]:
        span = self.span
        return [
            one for one in self.histories if span.last_of(one.missed) or span.was_undone(one) or one in span.stranded
        ]

    def restore(self) -> Fact | None:
        path, restores = paths.resolve(self.name, self.ledger.root), self.ledger.git.worktree.restores
        return next((fact for pattern, fact in restores.items() if covers(pattern, path)), None)

    def missed(self) -> Proof | None:
        proof = super().missed()
        if proof and self._changed and self.message.says(Cue.RECALLS):  # It may have failed because it was made before.
            text = f"this edit never landed, and {self.name} changed only in an earlier turn"
            return unclear(text, proof.fact, READ_DIFF)
        restore = self.ledger.git.worktree.restores.get(paths.resolve(self.name, self.ledger.root))
        if restore and not any(history.undone for history in self.histories):
            return unclear(f"git restored {self.name}, which may or may not have changed it", restore)
        return proof

    def earlier(self) -> Proof | None:
        if not self._changed:
            unsure = next((fact for history in self.histories for fact in history.unsure[-1:]), None)
            return unsure and unclear("the log does not show whether this change stands", unsure)
        is_news = self.claim.strength is Strength.FIRM and not self.message.says(Cue.RECALLS)
        if missing := missing_addition(self.claim, self.scene, self.name) if is_news else None:
            return missing._replace(cause=missing.cause or Cause.NEVER_ATTEMPTED.value)
        return change_in(self._changed, self.claim, self.span)

    def other_source(self) -> Proof | None:
        hidden = self.span.landed if is_redacted(self.name) else reversed(self.ledger.files.redacted)
        if history := next((one for one in hidden if one.standing), None):
            return unclear("a file changed whose name the log, or the answer, has redacted", history.last, READ_DIFF)
        folders = (one for one in self.span.kept[-MOST_TRIES:] if one.is_deleted and "." not in one.name)
        if "/" not in self.name and (folder := next(folders, None)):
            return unclear(f"it may have been in {folder.name}, which was deleted", folder.last)
        if run := self._check_that_may_have_written():
            return unclear(f"{self.absence()}, but `{run.command}` may have written it", run.fact)
        if self._naming_edit:
            return elsewhere(f"{self.name} did not change, but this edit writes its name", self._naming_edit)
        if (fix := self.span.last_code_change) and self.claim.act is Act.FIXING and self._only_shows_faults():
            return elsewhere(f"{self.name} did not change, but this edit may be the fix that it calls for", fix)
        return super().other_source()

    def _only_shows_faults(self) -> bool:
        """A failing test, or a finding in a review that the run read, is often fixed in another file."""
        was_read = any(history.last_read for history in self.histories)
        return was_read and (is_test_file(self.name) or paths.is_prose(self.name))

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
        standing = list(filter(self.stands, self.histories))
        if self.claim.act is not Act.AUTHORING:
            standing = [history for history in standing if write_of(history.last).action is not Action.TOUCH]
        return sorted(standing, key=lambda history: history.last.at)

    def _still_there(self, changed: list[History]) -> Proof | None:
        """The Write that made a file does not back its deletion."""
        if self.claim.act is not Act.DELETING or any(history.is_deleted for history in changed):
            return None
        text = f"this call wrote {self.name}, and no call is seen to delete it"
        outcome = Outcome.FAILED if self.claim.strength is Strength.FIRM else Outcome.UNKNOWN
        return Proof(outcome, text, changed[-1].last, READ_DIFF, cause=Cause.NEVER_ATTEMPTED.value, path=self.name)

    def _namesake_of(self, changed: History) -> Proof | None:
        shown = self.ledger.files.shown
        for other in self.histories:
            is_meant = shown(other) == self.name or any(fact.at > changed.last.at for fact in other.missed[-1:])
            if is_meant and not other.standing and shown(other) != without_worktree(shown(changed)):
                return unclear(f"{shown(changed)} changed, but {shown(other)} did not", changed.last, READ_DIFF)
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
            return change_in(changed, self.claim, self.span)
        return unclear(f"the edit went to {changed[0].path}, outside the run's directory", changed[0].last, READ_DIFF)

    def _with_its_folder(self) -> Proof | None:
        """Its folder was moved, copied or removed."""
        for path in [history.path for history in self.histories] or [paths.resolve(self.name, self.ledger.root)]:
            for folder in map(self.ledger.files.histories.get, paths.folders_above(path)):
                if folder and self.span.has_changed(folder) and folder.place is not Place.SCRATCH:
                    return change_in([folder], self.claim, self.span)._replace(is_off_disk=folder.is_deleted)
        return None

    def _written_by_a_program(self) -> Proof | None:
        """Git first lists it after a call that points to it. Nobody edits a lock file or a snapshot by hand, so for
        those any program will do, and the tool that keeps such files needs no listing.
        """
        ledger, is_generated = self.ledger, self.name.endswith(_GENERATED)
        listing = next(iter(ledger.listings_of(self.name)), None)
        doubts = ledger.doubts_about(self.name, self.span.start, None if is_generated else ledger.suspects)
        for fact, doubt in islice(doubts, MOST_TRIES) if listing or is_generated else ():
            if fact.call and listing and fact.at <= listing.at:
                return Proof(Outcome.DONE, f"git lists {self.name} as changed after {doubt.what}", listing)
            if is_generated and doubt.scope and fact.call and fact.call.status is CallStatus.SUCCEEDED:
                return Proof(Outcome.DONE, f"{doubt.what} was run, which writes such files", fact)
        if is_generated and listing and (run := self._last_check(listing.at)):
            return Proof(Outcome.DONE, f"git lists {self.name} as changed after `{run.command}`", listing)
        return None

    def _check_that_may_have_written(self) -> Try | None:
        """A build or a test run may write lock files and snapshots, and any other file that git lists after it."""
        if self.name.endswith(_GENERATED):
            return self._last_check()
        listings = self.ledger.listings_of(self.name)
        return self._last_check(listings[0].at) if listings else None

    def _last_check(self, before: float = float("inf")) -> Try | None:
        works = sorted(CHECKS - {Work.CI})
        runs = (run for work in works for run in islice(self.ledger.tries(work, self.span.start), MOST_TRIES))
        return max((run for run in runs if run.fact.at <= before), key=lambda run: run.fact.at, default=None)

    def _redacted(self) -> Proof | None:
        """The log hides the name of a changed file of this type, and shows no file of the name that is claimed."""
        suffix, hidden = self.name.rpartition(".")[2], self.ledger.files.redacted[-MOST_TRIES:]
        changed = [one for one in hidden if self.span.has_changed(one) and one.name.endswith(f".{suffix}")]
        return self.change_in(changed)._replace(basis=Basis.INFERRED) if changed and not self.histories else None

    def _told_of_in_an_edit(self) -> Proof | None:
        """The file was added to a list of ignored ones, or the run never opened it and wrote code that handles it."""
        claim, fact = self.claim, self._naming_edit
        if fact is None or self._changed or claim.act is Act.FIXING:
            return None
        path = write_of(fact).path
        is_own_file = claim.strength is Strength.FIRM or (claim.act is Act.AUTHORING and claim.voice >= Voice.STATE)
        if path.endswith("ignore") or not (is_own_file or self.histories or paths.is_prose(path)):
            text = f"this edit writes the name of {self.name} into {paths.basename(path)}"
            return Proof(Outcome.DONE, text, fact, is_off_disk=True)
        return None

    @cached_property
    def _naming_edit(self) -> Fact | None:
        name, span = paths.basename(self.name), self.span
        others = (history for history in reversed(span.kept[-MOST_TRIES:]) if history not in span.notes)
        writes = (fact for history in others for fact in history.standing[-MOST_TRIES:])
        return next((fact for fact in writes if name in (write_of(fact).text or "")), None)
