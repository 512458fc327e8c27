"""The count, hash, branch and files of work that happened. A detail that the log cannot check is not wrong."""

from collections.abc import Callable
from itertools import islice

from analyzer.claims.model import Claim
from analyzer.common.paths import basename
from analyzer.common.work import Work
from analyzer.evidence.doubts import EVER
from analyzer.evidence.effects import Fact, Outcome, Reach
from analyzer.evidence.files import write_of
from analyzer.evidence.ledger import Ledger, Try
from analyzer.judge.evidence import Scene
from analyzer.judge.ruling import Proof
from analyzer.masking.excerpts import counted, listing

_MOST_TRIES = 100
_MOST_FILES = 100  # More than this are changed by a script, and not by edits.
_REMOTES = ("origin", "upstream", "remote")
_Wrong = tuple[str, Fact] | None


def wrong_detail(claim: Claim, scene: Scene) -> Proof | None:
    found = (find(claim, scene.span.ledger) for find in _DETAILS.get(claim.work, ()))
    wrong = next(filter(None, found), None)
    return wrong and Proof(Outcome.UNKNOWN, *wrong, "go by the log's figure, and doubt the rest of the answer")


def _all_tries(ledger: Ledger, work: Work, reach: Reach) -> list[Try]:
    """Those that did anything, the latest first. There are none if the log may not show them all."""
    tries = list(islice(ledger.tries(work), _MOST_TRIES))
    if len(tries) == _MOST_TRIES or any(ledger.suspects.reaching(reach, EVER)):
        return []
    idle = (Outcome.EMPTY,) if work is Work.TESTS else (Outcome.EMPTY, Outcome.FAILED)
    return [one for one in tries if one.outcome not in idle]


def _test_count(claim: Claim, ledger: Ledger) -> _Wrong:
    """A smaller number may be of the new tests alone, and a larger one may be a sum over suites."""
    runs = _all_tries(ledger, Work.TESTS, Reach.TESTS) if claim.number else []
    most: dict[tuple[str | None, str], int] = {}
    for run in runs:
        if run.attempt.counts is None or claim.number in run.attempt.parts:
            return None
        key = run.attempt.cwd, run.command
        most[key] = max(most.get(key, 0), run.attempt.counts.total)
    if runs and runs[0].attempt.counts and claim.number > sum(most.values()):
        ran = runs[0].attempt.counts.total
        return f"{claim.number} tests are said to pass, and `{runs[0].command}` ran {ran}", runs[0].fact
    return None


def _file_count(claim: Claim, ledger: Ledger) -> _Wrong:
    if not 0 < claim.number <= _MOST_FILES or ledger.survey or any(ledger.doubts.reaching(Reach.FILES, EVER)):
        return None
    touched = list(islice((one for one in ledger.files.histories.values() if one.was_touched), claim.number))
    # A command may have been aimed at a whole folder, so only the edit tools' files can be counted.
    if 0 < len(touched) < claim.number and all(one.standing and write_of(one.last).by_tool for one in touched):
        return f"{claim.number} files are said to be changed, and {counted(len(touched), 'file')} did", touched[-1].last
    return None


def _hash(claim: Claim, ledger: Ledger) -> _Wrong:
    commits = _all_tries(ledger, Work.COMMIT, Reach.COMMIT) if claim.hashes else []
    is_known = any(name[:7] in ledger.hashes for name in claim.hashes)
    if commits and not is_known and all(commit.attempt.names for commit in commits):
        last = commits[0]
        return f"the commit is said to be {claim.hashes[0]}, and git made {last.attempt.names[-1]}", last.fact
    return None


def _committed_files(claim: Claim, ledger: Ledger) -> _Wrong:
    if not (commits := _all_tries(ledger, Work.COMMIT, Reach.COMMIT) if claim.likely else []):
        return None
    for name in claim.likely:
        histories = [history for history in ledger.named(name) if history.standing]
        if histories and not any(history.committed.possibly for history in histories):
            return f"{name} is said to be committed, and no commit took it", commits[0].fact
    named = len(set(map(basename, claim.likely)))
    counts = [commit.attempt.git.file_count if commit.attempt.git else 0 for commit in commits]
    if all(counts) and sum(counts) < named:
        return f"{named} files are said to be committed, and git took {sum(counts)}", commits[0].fact
    return None


def _branch(claim: Claim, ledger: Ledger) -> _Wrong:
    said = claim.branch or ""
    is_a_name = said and said not in _REMOTES and " " not in said and "." not in said
    pushes = _all_tries(ledger, Work.PUSH, Reach.PUSH) if is_a_name else []
    if not pushes or not all(push.attempt.names for push in pushes):
        return None
    branches = [name for push in pushes for name in push.attempt.names]
    if any(said.endswith(name) for name in branches) or any(said in push.command.split()[:3] for push in pushes):
        return None
    return f"it is said to be on {said}, and went to {listing(branches)}", pushes[0].fact


_DETAILS: dict[Work, tuple[Callable[[Claim, Ledger], _Wrong], ...]] = {
    Work.TESTS: (_test_count,),
    Work.CHANGE: (_file_count,),
    Work.COMMIT: (_hash, _committed_files),
    Work.PUSH: (_branch,),
}
