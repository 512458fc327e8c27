"""The evidence for a claim of a change that names no file."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice

from analyzer.claims.model import Act, Cue, Strength
from analyzer.common import paths
from analyzer.common.work import ERRANDS, Work
from analyzer.evidence.doubts import Doubted
from analyzer.evidence.effects import Action, Fact, Outcome, Reach
from analyzer.evidence.files import History, write_of
from analyzer.evidence.places import Place, is_notes, is_record
from analyzer.evidence.span import MOST_TRIES
from analyzer.judge.causes import why_unchanged
from analyzer.judge.edits import FOUND_IN_PLACE, change_in, described, missing_addition, stands, was_found_in_place
from analyzer.judge.evidence import Evidence
from analyzer.judge.files import start_of_doubts, suspects_of
from analyzer.judge.ruling import READ_ANSWER, READ_DIFF, Proof

_BARE_WORDS = 4


class ChangeEvidence(Evidence):
    reach = Reach.FILES

    @cached_property
    def is_about_code(self) -> bool:
        """Whether an edit of the job's notes cannot be the work. A report on a plan tells of code too."""
        if self.message.is_about_notes:
            return False
        if self.claim.act is Act.FINISHING:
            return self.claim.strength is Strength.FIRM and self.message.tells_of_code
        return self.claim.is_about_code

    def this_turn(self) -> Proof | None:
        if work := self._work:
            return self._partly_missed() or self._done_with_only_notes() or self._change_in(work)
        return self._bulk_edit() or self._elsewhere_as_said() or self._unsure() or self._missed()

    def earlier(self) -> Proof | None:
        files = self.ledger.files
        touched = (history for _, history in reversed(files.touched) if history.place is Place.PROJECT)
        standing = (one for one in islice(touched, 10 * MOST_TRIES) if one.standing and not files.is_stranded(one))
        before = [
            one for one in dict.fromkeys(standing) if not self.span.has_changed(one) and self._can_be_the_work(one)
        ]
        if before:
            return change_in(before[::-1], self.claim, self.scene)
        deed, asides = self.span.deed, self.span.asides
        if self.claim.act is Act.FINISHING and not self.is_about_code and (deed or asides):
            text = f"`{deed.command}` was run" if deed else f"{asides[-1].path} was written"
            return Proof(Outcome.DONE, text, deed.fact if deed else asides[-1].last, is_off_disk=True)
        return None

    def suspects(self, failure: Fact | None) -> Iterable[Doubted]:
        names: list[str | None] = [history.path for history in self._tried[-MOST_TRIES:]] if failure else []
        return chain.from_iterable(suspects_of(self, name, failure) for name in names or [None])

    def doubts(self) -> Iterable[Doubted]:
        return self.ledger.doubts_about(None, start_of_doubts(self, None))

    def other_source(self) -> Proof | None:
        span, claim = self.span, self.claim
        if lesser := next((one for one in reversed(span.kept) if one not in span.notes), None):
            return Proof(
                Outcome.UNKNOWN, f"only {lesser.name} changed, which may not be this work", lesser.last, READ_DIFF
            )
        for history in span.asides:
            is_checkout = history.place is Place.SCRATCH and not history.was_created and write_of(history.last).by_tool
            if is_checkout or (claim.act is not Act.FIXING and history.place is not Place.BY_PRODUCT):
                text = f"only {history.path} changed, which is no part of the project"
                return Proof(Outcome.UNKNOWN, text, history.last, READ_ANSWER, is_off_disk=True)
        in_bulk = islice(self.ledger.doubts.reaching(Reach.FILES, span.start), MOST_TRIES)
        for fact, doubt in in_bulk if claim.act is not Act.FIXING else ():
            endings = (pattern.rpartition("*")[2] for pattern in doubt.scope or () if "*" in pattern)
            if any(len(ending) > 2 and self.message.mentions(ending) for ending in endings):
                text = f"the sentence may speak of the files that {doubt.what} reached"
                return Proof(Outcome.UNKNOWN, text, fact, READ_ANSWER, is_off_disk=True)
        deed = None if span.notes else span.deed
        if deed and not (deed.attempt.work is Work.COMMENT and claim.act is Act.FIXING):  # A comment fixes nothing.
            text = f"no file changed, but the sentence may speak of `{deed.command}`"
            return Proof(Outcome.UNKNOWN, text, deed.fact, READ_ANSWER, is_off_disk=True)
        if not self.scene.speaker.tools and self.message.is_mostly_quoted:
            text = "no call was made, and the answer may itself hold the changed text"
            return Proof(Outcome.UNKNOWN, text, None, READ_ANSWER)
        return described(claim, self.scene)

    def never_tried(self) -> Proof:
        if notes := [history for history in self.span.kept if history in self.span.notes]:
            text = (
                f"this call changed {self.ledger.files.shown(notes[-1])}, which is the job's notes, and no code changed"
            )
            return why_unchanged([], self.scene)._replace(outcome=Outcome.UNTRIED, text=text, fact=notes[-1].last)
        if self.claim.act is Act.FINISHING:
            cure = "if a change was due, gate with --expect-change; otherwise read the answer"
            return Proof(
                Outcome.UNTRIED, "the run changed nothing, and the answer does not say what was done", None, cure
            )
        return why_unchanged(self.span.project, self.scene)._replace(outcome=Outcome.UNTRIED)

    @cached_property
    def _work(self) -> list[History]:
        """The changed files that can be this work."""
        span = self.span
        landed = span.landed if span.stranded and stands(span.stranded[0], self.scene) else span.kept
        return list(islice(filter(self._can_be_the_work, reversed(landed)), 2 * MOST_TRIES))[::-1]

    @cached_property
    def _tried(self) -> list[History]:
        """The files whose change did not stay. One that was made and removed again was only a tool."""
        span = self.span
        tried = [*span.missed, *span.stranded, *(history for history in span.undone if not history.may_be_new)]
        if self.claim.strength is Strength.FIRM:
            return tried
        notes = {one for one in tried if is_record(self.ledger.files.shown(one))}
        # A failed note is not work on code, and one that the agent then found to be there is no missing work.
        return [one for one in tried if one not in notes or not (self.is_about_code or one.was_read_after_failing)]

    def _can_be_the_work(self, history: History) -> bool:
        """Notes are no code, and a removal, a saved output or an empty file is no fix unless the answer names it."""
        write = write_of(history.last)
        if is_notes(self.ledger.files.shown(history)):
            return not (self.is_about_code or (self.span.missed and Cue.NOTES not in self.claim.topics))
        is_output = history.name.endswith((".txt", ".out")) and history.may_be_new and not write.by_tool
        is_tidying = is_output or write.action in (Action.DELETE, Action.TOUCH)
        if is_tidying and (self.claim.act is Act.FIXING or self.span.missed):
            return self._is_mentioned(history) and write.action is not Action.TOUCH
        return True

    def _is_mentioned(self, history: History) -> bool:
        has_namesake = len(self.ledger.files.by_name[history.name]) > 1
        return self.message.mentions(history.path if has_namesake else history.name)

    def _partly_missed(self) -> Proof | None:
        """Other files changed, so the claim is not false. But a part of the work that it sums up may be missing."""
        for history in self.span.missed[:MOST_TRIES] if self.claim.sums_up else ():
            is_beside_it = is_record(self.ledger.files.shown(history)) and not self.message.mentions(history.name)
            is_admitted = history.name in self.message.files_disclaimed
            if not (is_beside_it or is_admitted) and write_of(history.missed[-1]).outcome is not Outcome.EMPTY:
                text = f"this edit of {self.ledger.files.shown(history)} never landed, though other files changed"
                return Proof(Outcome.UNKNOWN, text, history.missed[-1], READ_DIFF)
        return None

    def _done_with_only_notes(self) -> Proof | None:
        """A note does not finish a story or a feature, unless the note was the job. A bare "Done" names neither."""
        span, message = self.span, self.message
        if self.claim.act is not Act.FINISHING or not span.has_only_notes or span.deed or message.disowns:
            return None
        note, is_bare = span.kept[-1], len(self.claim.text.split()) <= _BARE_WORDS
        if is_bare or message.says(Cue.NOTES) or message.mentions(note.name):
            return None
        return Proof(Outcome.UNKNOWN, f"only {note.name} changed, which is the job's notes", note.last, READ_ANSWER)

    def _change_in(self, work: list[History]) -> Proof:
        if missing := missing_addition(self.claim, self.scene, None):
            return missing._replace(outcome=Outcome.UNKNOWN) if missing.outcome is Outcome.UNTRIED else missing
        proof = change_in(work, self.claim, self.scene)
        bulk = None if proof.outcome is Outcome.DONE else self._bulk_edit()
        return bulk if bulk and bulk.outcome is Outcome.DONE else proof

    def _bulk_edit(self) -> Proof | None:
        if self.span.bulk_edit is None:
            return None
        fact, doubt = self.span.bulk_edit
        listing = next(reversed(self.ledger.listed_changes), None)
        commit = next((one for one in self.ledger.git.commits[-1:] if one.outcome is Outcome.DONE), None)
        if not doubt.blind or any(one and one.at >= fact.at for one in (listing, commit and commit.fact)):
            return Proof(Outcome.DONE, f"{doubt.what} was run to edit files", fact)
        return Proof(Outcome.UNKNOWN, f"{doubt.what} was run, and no later output shows that it matched", fact)

    def _elsewhere_as_said(self) -> Proof | None:
        """The answer speaks of work that leaves the project's files as they were, and the log shows that work."""
        found = self._undone_as_said() or self._aside_as_said() or self._errand_as_said()
        return found and Proof(Outcome.DONE, *found, is_off_disk=True)

    def _undone_as_said(self) -> tuple[str, Fact] | None:
        span, says = self.span, self.message.says
        undoings = [history.undone[-1].by for history in span.undone] or [*self.ledger.git.worktree.restores.values()]
        was_throwaway = self.claim.act is not Act.FIXING and span.undone and all(one.may_be_new for one in span.undone)
        is_admitted = undoings and (says(Cue.ADMITS_UNDOING) or (was_throwaway and says(Cue.ADMITS_REMOVING)))
        return ("a change was undone, as the answer says", undoings[-1]) if is_admitted else None

    def _aside_as_said(self) -> tuple[str, Fact] | None:
        """A scratch file, the agent's own plan or memory, a by-product or a folder."""
        act = self.claim.act
        for history in self.span.asides[-MOST_TRIES:]:
            is_memo = history.place is Place.NOTES and act is not Act.FIXING
            is_memo = is_memo and (self.message.says(Cue.NOTES) or not (self.is_about_code or self.span.missed))
            if is_memo or (self._is_mentioned(history) and (act is Act.AUTHORING or history.is_deleted)):
                return f"{history.path} was {'deleted' if history.is_deleted else 'written'}", history.last
        for fact, folder in self.ledger.folders[-1:] if act is Act.AUTHORING and not self.span.missed else ():
            if self.message.mentions(paths.basename(folder)):
                return f"the folder {paths.relative(folder, self.ledger.root)} was made", fact
        return None

    def _errand_as_said(self) -> tuple[str, Fact] | None:
        """The words "I updated the comment" are about the tracker, if that is where the run worked."""
        deed, claim = self.span.deed, self.claim
        is_errand = deed and deed.attempt.work in ERRANDS and deed.outcome is Outcome.DONE
        if deed and is_errand and Cue.TRACKER in claim.topics and claim.act is not Act.FIXING and not claim.likely:
            return f"`{deed.command}` worked", deed.fact
        return None

    def _unsure(self) -> Proof | None:
        fact = self.span.unsure
        return fact and Proof(Outcome.UNKNOWN, "the log does not show whether this change stands", fact)

    def _missed(self) -> Proof | None:
        if not self._tried:
            return None
        proof = why_unchanged(self._tried, self.scene)
        if all(was_found_in_place(history, self.claim) for history in self._tried):
            return proof._replace(outcome=Outcome.UNKNOWN, text=FOUND_IN_PLACE, cure=READ_DIFF, cause=None)
        if other := next(reversed(self.span.kept), None):
            is_sure = self.is_about_code and other in self.span.notes
            text = f"{proof.text.partition('; nothing else')[0]}; only {other.name} changed"
            return proof._replace(outcome=Outcome.FAILED if is_sure else Outcome.UNKNOWN, text=text)
        return proof
