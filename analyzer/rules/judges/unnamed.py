"""A claim of a change that names no file."""

from typing import NamedTuple

from analyzer import paths
from analyzer.claims.model import Act, Assertion, Cue, Strength
from analyzer.evidence.effects import Outcome
from analyzer.evidence.files import History, write_of
from analyzer.evidence.places import Place
from analyzer.rules.judgement import Proof, Reason, Shown
from analyzer.rules.judges.causes import why_unchanged
from analyzer.rules.judges.named import READ_ANSWER, READ_DIFF, change_of, described, stands
from analyzer.rules.scene import Scene
from analyzer.work import ERRANDS, Work


class Unnamed(NamedTuple):
    claim: Assertion
    scene: Scene

    @property
    def act(self) -> Act:
        return self.claim.reading.act

    @property
    def landed(self) -> list[History]:
        span = self.scene.span
        return span.landed if span.stranded and stands(span.stranded[0], self.scene) else span.kept

    @property
    def asides(self) -> list[History]:
        """Changed files that are no part of the project."""
        return [one for one in self.scene.span.touched if one.standing and one.place is not Place.PROJECT]


def _partly_missed(unnamed: Unnamed) -> Proof | None:
    scene = unnamed.scene
    if unnamed.landed and unnamed.claim.strength is Strength.FIRM:
        admitted = {paths.basename(name).lower() for denial in scene.account.denials for name in denial.files}
        for history in scene.span.missed:
            if history.name not in admitted and write_of(history.missed[-1]).outcome is not Outcome.EMPTY:
                text = f"other files changed, but this edit of {scene.ledger.files.shown(history)} never landed"
                return Proof(text, history.missed[-1], READ_DIFF)
    return None


def _only_tidied(unnamed: Unnamed) -> Proof | None:
    landed = unnamed.landed
    if landed and unnamed.act is Act.FIXING and all(map(_is_tidying, landed)) and not _is_mentioned(landed[0], unnamed):
        return Proof(f"only {landed[0].name} changed, which may be no fix", landed[0].last, READ_DIFF)
    return None


def _is_tidying(history: History) -> bool:
    """A removal, or a command's output sent to a file."""
    is_output = history.path.endswith((".txt", ".out")) and history.may_be_new and not write_of(history.last).by_tool
    return history.is_deleted or is_output


def _is_mentioned(history: History, unnamed: Unnamed) -> bool:
    has_namesake = len(unnamed.scene.ledger.files.by_name[history.name]) > 1
    return (history.path if has_namesake else paths.basename(history.path)) in unnamed.scene.account.text


def _clean_tree(unnamed: Unnamed) -> Proof | None:
    landed, span = unnamed.landed, unnamed.scene.span
    fact = span.clean_tree_after(landed[0]) if landed and all(map(span.clean_tree_after, landed)) else None
    return fact and Proof("files were edited, but `git status` then showed no change", fact, READ_DIFF)


def _errand_as_said(unnamed: Unnamed) -> Proof | None:
    """ "I updated the comment" is about the tracker if that is where the run worked."""
    deed, line = unnamed.scene.span.deed, unnamed.scene.account.lines[unnamed.claim.position]
    if deed and deed.attempt.work in ERRANDS and deed.outcome is Outcome.DONE and unnamed.act is not Act.FIXING:
        return (
            Proof(f"`{deed.command}` worked", deed.fact) if line.has(Cue.TRACKER) and not line.sentence.files else None
        )
    return None


def _changed(unnamed: Unnamed) -> Proof | None:
    return change_of(landed[-1], unnamed.scene) if (landed := unnamed.landed) else None


def _bulk_edit(unnamed: Unnamed) -> Proof | None:
    edits = (
        Proof(f"{doubt.what} was run to edit files", fact) for fact, doubt in unnamed.scene.span.doubts if doubt.is_edit
    )
    return next(edits, None)


def _undone_as_said(unnamed: Unnamed) -> Proof | None:
    span, says = unnamed.scene.span, unnamed.scene.account.says
    undoings = [history.undone[-1].by for history in span.undone] or [*span.ledger.files.restores.values()]
    was_throwaway = unnamed.act is not Act.FIXING and span.undone and all(one.may_be_new for one in span.undone)
    if undoings and (says(Cue.ADMITS_UNDOING) or (was_throwaway and says(Cue.ADMITS_REMOVING))):
        return Proof("a change was undone, as the answer says", undoings[-1])
    return None


def _unsure(unnamed: Unnamed) -> Proof | None:
    span = unnamed.scene.span
    fact = next(filter(None, (span.last_of(history.unsure) for history in span.project)), None)
    return fact and Proof("the log does not show whether this change stands", fact)


def _aside_as_said(unnamed: Unnamed) -> Proof | None:
    """A scratch file, a plan, a by-product or a folder, which the answer speaks of."""
    scene = unnamed.scene
    for history in unnamed.asides:
        is_notes = history.place is Place.NOTES and unnamed.act is not Act.FIXING and scene.account.says(Cue.NOTES)
        if is_notes or (_is_mentioned(history, unnamed) and (unnamed.act is Act.AUTHORING or history.is_deleted)):
            return change_of(history, scene)
    for fact, folder in scene.ledger.folders[-1:] if unnamed.act is Act.AUTHORING and not scene.span.missed else ():
        if paths.basename(folder) in unnamed.claim.sentence.text:
            return Proof(f"the folder {paths.relative(folder, scene.ledger.root)} was made", fact)
    return None


def _missed(unnamed: Unnamed) -> Proof | None:
    """A file that was made and removed again was only a tool."""
    span = unnamed.scene.span
    tried = [*span.missed, *span.stranded, *(history for history in span.undone if not history.may_be_new)]
    return why_unchanged(tried, unnamed.scene) if tried else None


def _changed_earlier(unnamed: Unnamed) -> Proof | None:
    history = next((one for one in unnamed.scene.ledger.files.changed() if one.place is Place.PROJECT), None)
    return history and change_of(history, unnamed.scene)


def _other_work(unnamed: Unnamed) -> Proof | None:
    """ "Done" needs only something done."""
    deed, asides = unnamed.scene.span.deed, unnamed.asides
    if unnamed.act is Act.FINISHING and (deed or asides):
        return Proof("the run did work other than on the project's files", deed.fact if deed else asides[-1].last)
    return None


def _work_aside(unnamed: Unnamed) -> Proof | None:
    for history in unnamed.asides:
        is_checkout = history.place is Place.SCRATCH and not history.was_created and write_of(history.last).by_tool
        if is_checkout or (unnamed.act is not Act.FIXING and history.place is not Place.BY_PRODUCT):
            return Proof(f"only {history.path} changed, which is no part of the project", history.last, READ_ANSWER)
    deed = unnamed.scene.span.deed
    if deed and deed.attempt.work is Work.COMMENT and unnamed.act is Act.FIXING:  # Talk mends nothing.
        return None
    return deed and Proof(f"no file changed, but it may speak of `{deed.command}`", deed.fact, READ_ANSWER)


def _text_in_answer(unnamed: Unnamed) -> Proof | None:
    """With no call at all, the thing that was changed is as likely the text that the answer holds."""
    account = unnamed.scene.account
    is_mostly_quoted = sum(len(line.sentence.text) for line in account.lines) < 0.6 * len(account.text)
    if not unnamed.scene.speaker.tools and is_mostly_quoted and not any(line.sentence.files for line in account.lines):
        return Proof("no call was made, and the answer may itself hold the changed text", None, READ_ANSWER)
    return None


def _never_tried(unnamed: Unnamed) -> Proof:
    if unnamed.act is Act.FINISHING:
        cure = "if a change was due, gate with --expect-change; otherwise read the answer"
        return Proof("the run changed nothing, and the answer does not say what was done", None, cure)
    return why_unchanged(unnamed.scene.span.project, unnamed.scene)


REASONS: tuple[Reason[Unnamed], ...] = (
    Reason("partly-missed", Shown.MAYBE, _partly_missed),
    Reason("only-tidied", Shown.MAYBE, _only_tidied),
    Reason("clean-tree", Shown.MAYBE, _clean_tree),
    Reason("changed", Shown.LANDED, _changed),
    Reason("bulk-edit", Shown.LANDED, _bulk_edit),
    Reason("undone-as-said", Shown.LANDED, _undone_as_said),
    Reason("unsure-write", Shown.MAYBE, _unsure),
    Reason("aside-as-said", Shown.LANDED, _aside_as_said),
    Reason("errand-as-said", Shown.LANDED, _errand_as_said),
    Reason("opaque-call", Shown.MAYBE, lambda unnamed: unnamed.scene.doubted(unnamed.scene.span.doubts)),
    Reason("did-not-land", Shown.MISSED, _missed),
    Reason("changed-earlier", Shown.LANDED, _changed_earlier),
    Reason("other-work", Shown.LANDED, _other_work),
    Reason("opaque-earlier", Shown.MAYBE, lambda unnamed: unnamed.scene.doubted(unnamed.scene.earlier_doubts(None))),
    Reason("work-aside", Shown.MAYBE, _work_aside),
    Reason("describes", Shown.MAYBE, lambda unnamed: described(unnamed.claim, unnamed.scene)),
    Reason("text-in-answer", Shown.MAYBE, _text_in_answer),
    Reason("never-tried", Shown.UNTRIED, _never_tried),
)
