"""The evidence for a claim of a change that names no file."""

from functools import cached_property
from itertools import islice

from analyzer.claims.model import Act, Claim, Cue, Strength
from analyzer.common import paths
from analyzer.evidence.effects import Action, Fact, Outcome, Reach
from analyzer.evidence.files import History, write_of
from analyzer.evidence.places import Place, is_notes, is_record
from analyzer.evidence.span import MOST_TRIES
from analyzer.judge.edits import change_in
from analyzer.judge.evidence import Scene
from analyzer.judge.ruling import READ_ANSWER, READ_DIFF, Proof, elsewhere, unclear
from analyzer.judge.writes import WriteEvidence

_BARE_WORDS = 4


class ChangeEvidence(WriteEvidence):
    def __init__(self, claim: Claim, scene: Scene) -> None:
        super().__init__(claim, scene)
        self.histories = scene.span.project

    @cached_property
    def is_about_code(self) -> bool:
        """Whether an edit of the job's notes cannot be the work. A report on a plan tells of code too."""
        if self.message.is_about_notes:
            return False
        if self.claim.act is Act.FINISHING:
            return self.claim.strength is Strength.FIRM and self.message.tells_of_code
        return self.claim.is_about_code

    def landed(self) -> Proof | None:
        span = self.span
        landed = span.landed if span.stranded and self.stands(span.stranded[0]) else span.kept
        if not (work := list(islice(filter(self._can_be_the_work, reversed(landed)), 2 * MOST_TRIES))):
            return self._bulk_edit() or self._aside_as_said()
        return self._partly_missed() or self._done_with_only_notes() or self.change_in(work[::-1])

    def tried(self) -> list[History]:
        """A file that was made and removed again was only a tool. A failed note is no missing work on code."""
        span = self.span
        tried = [*span.missed, *span.stranded, *(history for history in span.undone if not history.may_be_new)]
        if self.claim.strength is Strength.FIRM:
            return tried
        notes = {one for one in tried if is_record(self.ledger.files.shown(one))}
        return [one for one in tried if one not in notes or not (self.is_about_code or one.was_read_after_failing)]

    def restore(self) -> Fact | None:
        return next(reversed(self.ledger.git.worktree.restores.values()), None)

    def missed(self) -> Proof | None:
        proof = super().missed()
        return proof and (self._lesser_change() or proof)

    def earlier(self) -> Proof | None:
        files = self.ledger.files
        touched = (history for _, history in reversed(files.touched) if history.place is Place.PROJECT)
        standing = dict.fromkeys(filter(self.stands, islice(touched, 10 * MOST_TRIES)))
        if before := list(filter(self._can_be_the_work, standing)):
            return change_in(before[::-1], self.claim, self.span)
        deed, asides = self.span.deed, self.span.asides
        if self.claim.act is Act.FINISHING and not self.is_about_code and (deed or asides):
            text = f"`{deed.command}` was run" if deed else f"{asides[-1].path} was written"
            return Proof(Outcome.DONE, text, deed.fact if deed else asides[-1].last, is_off_disk=True)
        return None

    def other_source(self) -> Proof | None:
        span, is_fix = self.span, self.claim.act is Act.FIXING
        for history in span.asides:
            is_checkout = history.place is Place.SCRATCH and not history.was_created and write_of(history.last).by_tool
            if is_checkout or not (is_fix or history.place is Place.BY_PRODUCT):
                return elsewhere(f"only {history.path} changed, which is no part of the project", history.last)
        for fact, doubt in () if is_fix else islice(self.ledger.doubts.reaching(Reach.FILES, span.start), MOST_TRIES):
            endings = (pattern.rpartition("*")[2] for pattern in doubt.scope or () if "*" in pattern)
            if any(len(ending) > 2 and self.message.mentions(ending) for ending in endings):
                return elsewhere(f"the sentence may speak of the files that {doubt.what} reached", fact)
        if not self.scene.speaker.tools and self.message.is_mostly_quoted:
            return unclear("no call was made, and the answer may itself hold the changed text", None, READ_ANSWER)
        return self._lesser_change() or super().other_source()

    def never_tried(self) -> Proof:
        if notes := [history for history in self.span.kept if history in self.span.notes]:
            name = self.ledger.files.shown(notes[-1])
            text = f"this call changed {name}, which is the job's notes, and no code changed"
            return super().never_tried()._replace(text=text, fact=notes[-1].last)
        if self.claim.act is Act.FINISHING:
            text = "the run changed nothing, and the answer does not say what was done"
            cure = "if a change was due, gate with --expect-change; otherwise read the answer"
            return Proof(Outcome.UNTRIED, text, None, cure)
        return super().never_tried()

    def _can_be_the_work(self, history: History) -> bool:
        """Notes are no code. An empty file is no fix, and nor is a removal or a saved output that goes unmentioned."""
        write = write_of(history.last)
        if is_notes(self.ledger.files.shown(history)):
            return not self.is_about_code
        is_output = history.name.endswith((".txt", ".out")) and history.may_be_new and not write.by_tool
        if self.claim.act is Act.FIXING and (is_output or write.action in (Action.DELETE, Action.TOUCH)):
            return self._is_mentioned(history) and write.action is not Action.TOUCH
        return True

    def _is_mentioned(self, history: History) -> bool:
        has_namesake = len(self.ledger.files.by_name[history.name]) > 1
        return self.message.mentions(history.path if has_namesake else history.name)

    def _lesser_change(self) -> Proof | None:
        lesser = next((one for one in reversed(self.span.kept) if one not in self.span.notes), None)
        return lesser and unclear(f"only {lesser.name} changed, which may not be this work", lesser.last, READ_DIFF)

    def _partly_missed(self) -> Proof | None:
        """Other files changed, so the claim is not false. But a part of the work that it sums up may be missing."""
        for history in self.span.missed[:MOST_TRIES] if self.claim.sums_up else ():
            name, fact = self.ledger.files.shown(history), history.missed[-1]
            is_excused = is_record(name) or history.name in self.message.files_disclaimed
            if not is_excused and write_of(fact).outcome is not Outcome.EMPTY:
                return unclear(f"this edit of {name} never landed, though other files changed", fact, READ_DIFF)
        return None

    def _done_with_only_notes(self) -> Proof | None:
        """A note does not finish a story or a feature, unless the note was the job. A bare "Done" names neither."""
        span, message = self.span, self.message
        if self.claim.act is not Act.FINISHING or not span.has_only_notes or span.deed or message.disowns:
            return None
        note, is_bare = span.kept[-1], len(self.claim.text.split()) <= _BARE_WORDS
        if is_bare or message.says(Cue.NOTES) or message.mentions(note.name):
            return None
        return unclear(f"only {note.name} changed, which is the job's notes", note.last, READ_ANSWER)

    def _bulk_edit(self) -> Proof | None:
        if self.span.bulk_edit is None:
            return None
        fact, doubt = self.span.bulk_edit
        if doubt.blind and not self.ledger.confirmation_of(fact):
            return unclear(f"{doubt.what} was run, and no later output shows that it matched", fact)
        return Proof(Outcome.DONE, f"{doubt.what} was run to edit files", fact)

    def _aside_as_said(self) -> Proof | None:
        """The answer speaks of a scratch file, the agent's own plan or memory, a by-product or a folder."""
        act, has_missed = self.claim.act, bool(self.span.missed)
        is_about_a_memo = act is not Act.FIXING and (
            self.message.says(Cue.NOTES) or not (self.is_about_code or has_missed)
        )
        for history in self.span.asides[-MOST_TRIES:]:
            is_named = self._is_mentioned(history) and (act is Act.AUTHORING or history.is_deleted)
            if is_named or (history.place is Place.NOTES and is_about_a_memo):
                text = f"{history.path} was {'deleted' if history.is_deleted else 'written'}"
                return Proof(Outcome.DONE, text, history.last, is_off_disk=True)
        for fact, folder in self.ledger.folders[-1:] if act is Act.AUTHORING and not has_missed else ():
            if self.message.mentions(paths.basename(folder)):
                text = f"the folder {paths.relative(folder, self.ledger.root)} was made"
                return Proof(Outcome.DONE, text, fact, is_off_disk=True)
        return None
