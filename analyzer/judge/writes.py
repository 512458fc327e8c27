"""The evidence that every claim of a change shares, whether or not it names a file."""

from abc import abstractmethod
from collections.abc import Iterable
from itertools import chain, islice

from analyzer.claims.model import Act, Cue, Strength, Voice
from analyzer.common import paths
from analyzer.common.work import ERRANDS, Work
from analyzer.evidence.doubts import EVER, Doubted
from analyzer.evidence.effects import Fact, Outcome, Reach, Write
from analyzer.evidence.files import History, Undone, write_of
from analyzer.evidence.span import MOST_TRIES
from analyzer.judge.causes import why_unchanged
from analyzer.judge.edits import change_in, missing_addition
from analyzer.judge.evidence import Evidence
from analyzer.judge.ruling import READ_DIFF, Proof, elsewhere, unclear

FOUND_IN_PLACE = "this edit failed, and the agent then read the file, which may have been right already"


class WriteEvidence(Evidence):
    reach = Reach.FILES
    name: str | None = None  # The file that the claim names.
    histories: list[History]  # The files that the claim may mean.

    @abstractmethod
    def landed(self) -> Proof | None:
        """The work of this turn that stayed."""

    @abstractmethod
    def tried(self) -> list[History]:
        """The files whose change in this turn did not stay."""

    @abstractmethod
    def restore(self) -> Fact | None:
        """A git command that restored what the claim is about."""

    def this_turn(self) -> Proof | None:
        return self.landed() or self._undone_as_said() or self._unsure() or self.missed()

    def missed(self) -> Proof | None:
        if not (tried := self.tried()):
            return None
        proof = why_unchanged(tried, self.scene, self.name)
        return unclear(FOUND_IN_PLACE, proof.fact, READ_DIFF) if all(map(self._was_found_in_place, tried)) else proof

    def suspects(self, failure: Fact | None) -> Iterable[Doubted]:
        """An edit often fails because the work has just been done by other means, so for files a sign counts from the
        start of the turn if it is plain: a bulk edit, a part of the log that is missing, or the file's own name.
        """
        ledger, start = self.ledger, self.span.start
        if failure is None:
            return ledger.doubts_about(self.name, self._start_of_doubts(), ledger.suspects)
        groups: list[Iterable[Doubted]] = []
        for name in [self.name] if self.name else [history.path for history in self.tried()[-MOST_TRIES:]]:
            groups.append(ledger.doubts_about(name, max(start, failure.at), ledger.suspects))
            groups.append(ledger.doubts_about(name, start, ledger.plain_suspects))
            if Cue.STYLE in self.claim.topics:  # A formatter does no other work, so it counts only here.
                later = islice(ledger.doubts_about(name, max(start, failure.at)), MOST_TRIES)
                groups.append(one for one in later if one[1].reach is Reach.FILES)
        return chain(*groups)

    def doubts(self) -> Iterable[Doubted]:
        return self.ledger.doubts_about(self.name, self._start_of_doubts())

    def other_source(self) -> Proof | None:
        """The sentence may speak of a commit or an errand. With no "I", it may also describe a text or older work."""
        claim, span, survey = self.claim, self.span, self.ledger.survey
        deed = None if span.landed else span.deed
        ruled_out = ERRANDS if self.name else {Work.COMMENT} if claim.act is Act.FIXING else set()
        if deed and deed.attempt.work not in ruled_out:  # An errand changes no file, and a comment fixes nothing.
            is_errand = deed.attempt.work in ERRANDS
            topic = f"`{deed.command}`" if is_errand else f"older work that `{deed.command}` handled"
            text = f"no call is seen to change a file, but the sentence may speak of {topic}"
            return elsewhere(text, deed.fact)._replace(is_off_disk=not self.name)
        if claim.voice < Voice.PAST and all(paths.is_prose(history.path) for history in span.landed):
            written = (one for one in span.landed if self.message.mentions(one.name))
            if document := next((one for one in written if one not in span.notes or one.was_created), None):
                return elsewhere(f"only prose changed, and the sentence may describe {document.name}", document.last)
        is_describing = claim.voice < (Voice.OWN if survey and survey.at >= span.start else Voice.PAST)
        if survey and is_describing and not span.landed:
            return elsewhere("no call is seen to change a file, but the sentence may describe what git showed", survey)
        return None

    def never_tried(self) -> Proof:
        return why_unchanged(self.histories, self.scene, self.name)._replace(outcome=Outcome.UNTRIED)

    def absence(self) -> str:
        return f"no change to {self.name or 'the code'} is shown"

    def stands(self, history: History) -> bool:
        """A change in a subagent's worktree stands for that agent, and for an answer that says where it is."""
        if self.scene.speaker.parent is None and self.ledger.files.is_stranded(history):
            return self.message.says(Cue.ADMITS_WORKTREE)
        return bool(history.standing)

    def change_in(self, changed: list[History]) -> Proof:
        missing = missing_addition(self.claim, self.scene, self.name)
        if missing and missing.outcome is Outcome.UNTRIED:  # The code may spell the name in another way.
            return missing._replace(outcome=Outcome.UNKNOWN)
        return missing or change_in(changed, self.claim, self.span)

    def _undone_as_said(self) -> Proof | None:
        says = self.message.says
        undone = [history for history in self.histories if history.undone] if self.name else self.span.ever_undone
        undoing = undone[-1].undone[-1].by if undone else self.restore()
        was_throwaway = bool(undone) and all(history.may_be_new for history in undone)
        if undoing is None or any(fact.at > undoing.at for history in self.tried() for fact in history.missed[-1:]):
            return None
        if says(Cue.ADMITS_UNDOING) or (was_throwaway and says(Cue.ADMITS_REMOVING)):
            return Proof(Outcome.DONE, "this call undid a change, as the answer says", undoing, is_off_disk=True)
        return self._taken_out(undone[-1].undone[-1]) if undone else None

    def _taken_out(self, undone: Undone) -> Proof | None:
        """The sentence may speak of the undoing itself, as "I removed the debug print" does."""
        lines = write_of(undone.write).lines
        is_told = self.message.says(Cue.ADMITS_REMOVING) and self.claim.act is not Act.FIXING
        if undone.write.at < self.span.start <= undone.by.at:  # The person may have asked for that.
            text = "this call undid a change of an earlier turn"
            is_shown = is_told and isinstance(undone.by.effect, Write)
            return Proof(Outcome.DONE, text, undone.by, is_off_disk=True) if is_shown else unclear(text, undone.by)
        if is_told and lines and lines.added and not lines.removed:
            return elsewhere(f"this call took out what line {undone.write.line} added, which may be meant", undone.by)
        return None

    def _unsure(self) -> Proof | None:
        facts = (self.span.last_of(history.unsure) for history in self.histories) if self.name else [self.span.unsure]
        fact = next(filter(None, facts), None)
        return fact and unclear("the log does not show whether this change stands", fact)

    def _was_found_in_place(self, history: History) -> bool:
        """Writing a whole file fails if it is there already, so that excuses any claim that is not firm."""
        if not history.was_read_after_failing:
            return False
        was_whole_file = write_of(history.missed[-1]).after is not None
        return self.claim.strength <= (Strength.POSSIBLE if was_whole_file else Strength.HINT)

    def _start_of_doubts(self) -> int:
        """A plan that opens a session is work still to do, so the part before the session does not hold that work."""
        plan = self.scene.requests[-1].plan if self.scene.requests else ""
        is_planned = plan and paths.basename(self.name or "") in plan and not self.span.landed
        return 0 if is_planned and not self.message.says(Cue.RECALLS) else EVER
