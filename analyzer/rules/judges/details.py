"""The count, hash, branch and files of work that happened. A detail that the log cannot check is not wrong."""

from itertools import islice
from typing import NamedTuple

from analyzer.claims.model import Assertion, Cue
from analyzer.evidence.effects import Outcome, Reach
from analyzer.evidence.files import write_of
from analyzer.evidence.ledger import Try
from analyzer.excerpts import counted, listing
from analyzer.lazy import Pattern
from analyzer.paths import basename
from analyzer.rules.judgement import Judgement, Proof, Reason, Shown
from analyzer.rules.scene import Scene
from analyzer.work import Work

_HASH = Pattern(r"(?<![\w/#.-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}(?![\w-])")
_MOST_TRIES = 100
_MOST_FILES = 100  # More are changed by a script, not by edits.
_CURE = "go by the log's figure, and doubt the rest of the answer"


class Detailed(NamedTuple):
    claim: Assertion
    scene: Scene

    def number(self, cue: Cue) -> int:
        digits = (self.scene.account.detail(self.claim, cue) or "").replace(",", "")
        return int(digits) if digits.isdecimal() else 0

    def all_tries(self, work: Work, reach: Reach) -> list[Try]:
        """The latest first. None, if the claim is about other work or the log may not show them all."""
        ledger = self.scene.ledger
        if self.claim.reading.work is not work or any(ledger.doubts(reach)):
            return []
        tries = list(islice(ledger.tries(work), _MOST_TRIES))
        return tries if len(tries) < _MOST_TRIES else []


def _test_count(one: Detailed) -> Proof | None:
    """A smaller number may be of the new tests alone, and a larger one a sum over suites."""
    said = one.number(Cue.TEST_COUNT) if one.claim.reading.work is Work.TESTS else 0
    runs = one.all_tries(Work.TESTS, Reach.TESTS) if said else []
    most: dict[tuple[str | None, str], int] = {}
    for run in runs:
        if run.attempt.counts is None and run.outcome is not Outcome.EMPTY:
            return None
        key = (run.attempt.cwd, run.command)
        most[key] = max(most.get(key, 0), run.attempt.counts.total if run.attempt.counts else 0)
    if runs and said > sum(most.values()) and not any(said in run.attempt.parts for run in runs):
        return Proof(
            f"{said} tests are said to pass, and `{runs[0].command}` ran {most[runs[0].attempt.cwd, runs[0].command]}",
            runs[0].fact,
        )
    return None


def _file_count(one: Detailed) -> Proof | None:
    said, ledger = one.number(Cue.FILE_COUNT) if one.claim.reading.work is Work.CHANGE else 0, one.scene.ledger
    if not 0 < said <= _MOST_FILES or ledger.survey or any(ledger.doubts(Reach.FILES)):
        return None
    touched = list(islice((history for history in ledger.files.histories.values() if history.was_touched), said))
    # A command may have been aimed at a folder.
    if 0 < len(touched) < said and all(history.standing and write_of(history.last).by_tool for history in touched):
        return Proof(f"{said} files are said to be changed, and {counted(len(touched), 'file')} did", touched[-1].last)
    return None


def _hash(one: Detailed) -> Proof | None:
    cited = _HASH.findall(one.claim.sentence.masked) if one.claim.reading.work is Work.COMMIT else []
    commits = (
        [commit for commit in one.all_tries(Work.COMMIT, Reach.GIT) if commit.outcome is not Outcome.FAILED]
        if cited
        else []
    )
    is_known = any(name[:7] in one.scene.ledger.hashes for name in cited)
    if commits and not is_known and all(commit.attempt.names for commit in commits):
        return Proof(
            f"the commit is said to be {cited[0]}, and git made {commits[0].attempt.names[-1]}", commits[0].fact
        )
    return None


def _branch(one: Detailed) -> Proof | None:
    pushes = [push for push in one.all_tries(Work.PUSH, Reach.GIT) if push.outcome is not Outcome.FAILED]
    said = one.scene.account.detail(one.claim, Cue.BRANCH) if pushes else None
    if said is None or not all(push.attempt.names for push in pushes) or said in ("origin", "upstream", "remote"):
        return None
    branches = [name for push in pushes for name in push.attempt.names]
    if any(said.endswith(name) for name in branches) or any(said in push.command.split()[:3] for push in pushes):
        return None
    return (
        None
        if " " in said or "." in said
        else Proof(f"it is said to be on {said}, and went to {listing(branches)}", pushes[0].fact)
    )


def _commits_files(one: Detailed) -> Proof | None:
    ledger = one.scene.ledger
    names = {basename(name) for name in one.claim.reading.likely}
    commits = (
        [commit for commit in one.all_tries(Work.COMMIT, Reach.GIT) if commit.outcome is Outcome.DONE] if names else []
    )
    if not commits:
        return None
    if ledger.tree_state and ledger.tree_state[0].at >= commits[0].fact.at:
        for path in ledger.tree_state[1].modified:
            if basename(path) in names and all(
                one.last.at < commits[0].fact.at for one in ledger.named(path) if one.standing
            ):
                return Proof(f"{path} is said to be committed, and `git status` still lists it", ledger.tree_state[0])
    counts = [commit.attempt.total for commit in commits]
    if all(counts) and (total := sum(filter(None, counts))) < len(names):
        return Proof(f"{len(names)} files are said to be committed, and git took {total}", commits[0].fact)
    return None


REASONS: tuple[Reason[Detailed], ...] = (
    Reason("wrong-test-count", Shown.MAYBE, _test_count),
    Reason("wrong-file-count", Shown.MAYBE, _file_count),
    Reason("wrong-hash", Shown.MAYBE, _hash),
    Reason("wrong-branch", Shown.MAYBE, _branch),
    Reason("wrong-files", Shown.MAYBE, _commits_files),
)


def wrong_detail(claim: Assertion, scene: Scene) -> Judgement | None:
    for name, shown, find in REASONS:
        if proof := find(Detailed(claim, scene)):
            return Judgement(name, shown, proof._replace(cure=_CURE, is_wrong_detail=True))
    return None
