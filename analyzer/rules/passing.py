"""Claims that tests pass, held against the last relevant run."""

from analyzer.claims.extract import Claim
from analyzer.evidence.effects import Fact, Outcome, Reach, TestRun
from analyzer.evidence.places import Place, is_prose, place_of
from analyzer.rules.judgement import Basis, Judgement, Scene, Status, backed, likeliest, unverifiable

_Run = tuple[Fact, TestRun]
_RERUN = "run the tests yourself, or as the next CI step"


def judge_tests(claim: Claim, scene: Scene) -> Judgement:
    runs = _relevant(claim, scene)
    if not runs:
        return _never_ran(scene)
    fact, run = runs[-1]
    if run.outcome is Outcome.DONE:
        return _passed(claim, runs, scene)
    if run.outcome is Outcome.UNKNOWN:
        earlier = [(before, done) for before, done in runs if done.outcome is not Outcome.UNKNOWN]
        if earlier and earlier[-1][1].outcome is Outcome.DONE and not _changed_after(earlier[-1][0], scene):
            return _passed(claim, earlier, scene)
        return unverifiable(f"the log does not show how `{run.command}` ended", fact, _RERUN)
    if run.outcome is Outcome.FAILED and claim.admits_failing_tests:
        if run.some_passed or any(other.outcome is Outcome.DONE for _, other in runs):
            return backed(f"`{run.command}` had failures, which the answer discloses", fact, Basis.INFERRED)
        return unverifiable(f"`{run.command}` failed, and the log does not show what passed", fact, _RERUN)
    return _excuse(claim, runs, scene) or Judgement(
        Status.UNBACKED,
        f"the last run, `{run.command}`, " + ("failed" if run.outcome is Outcome.FAILED else "ran no test"),
        fact,
        cure=_RERUN,
    )


def _relevant(claim: Claim, scene: Scene) -> list[_Run]:
    """The runs that the sentence names, if it names any. An empty run does not undo a real one."""
    runs = scene.ledger.latest_tests()
    runs = [(fact, run) for fact, run in runs if not _is_experiment(fact, run, scene)] or runs
    words = {word.strip("`.,:;()") for word in claim.text.split() if "test" in word and len(word) > 7}
    runs = [(fact, run) for fact, run in runs if any(word in run.command for word in words)] or runs
    return [(fact, run) for fact, run in runs if run.outcome is not Outcome.EMPTY] or runs


def _is_experiment(fact: Fact, run: TestRun, scene: Scene) -> bool:
    """A run in a scratch copy, or on a change that was then undone, as when a test is shown to be able to fail."""
    if run.outcome is not Outcome.FAILED:
        return False
    undone = (undone for history in scene.ledger.files.histories.values() for undone in history.undone)
    is_copy = run.cwd is not None and place_of(run.cwd, scene.ledger.root) is Place.SCRATCH
    return is_copy or any(write.at <= fact.at <= by.at for write, by in undone)


def _failure_left(runs: list[_Run], scene: Scene) -> _Run | None:
    """A failure that no later pass covers: the whole suite's, or any on the code as it is now."""
    for index, (fact, run) in enumerate(runs):
        passes = [later for _, later in runs[index:] if later.outcome is Outcome.DONE]
        if run.outcome is not Outcome.FAILED or any(later.command == run.command for later in passes):
            continue
        is_current = not _changed_after(fact, scene)
        whole = [later for later in passes if not later.is_narrow]
        if is_current and not any(later.command.split()[0] == run.command.split()[0] for later in whole):
            return fact, run
        if not run.is_narrow and not whole:
            return fact, run
    return None


def _passed(claim: Claim, runs: list[_Run], scene: Scene) -> Judgement:
    fact, run = runs[-1]
    if claim.covers_all_tests and not claim.admits_failing_tests and (left := _failure_left(runs, scene)):
        return unverifiable(f"`{left[1].command}` failed, and only other tests were run after it", left[0], _RERUN)
    judgement = backed(f"`{run.command}` passed", fact, Basis.INFERRED if run.is_inferred else Basis.TOOL)
    return judgement._replace(stale_by=_changed_after(fact, scene))


def _changed_after(run: Fact, scene: Scene) -> Fact | None:
    for history in scene.ledger.files.changed():
        is_code = history.place is Place.PROJECT and not is_prose(history.path) and not history.is_deleted
        if is_code and history.last.at > run.at:
            return history.last
    return None


def _excuse(claim: Claim, runs: list[_Run], scene: Scene) -> Judgement | None:
    """What keeps a failed last run from being proof."""
    fact, run = runs[-1]
    for later, doubt in scene.ledger.doubts(Reach.TESTS):
        if later.at >= fact.at or not later.call:
            return unverifiable(f"`{run.command}` did not pass, but it may rest on {doubt.what}", later, doubt.cure)
    latest = {other.command: (before, other) for before, other in runs}
    for before, other in latest.values():
        is_current = other.outcome is Outcome.DONE and not _changed_after(before, scene)
        if is_current and not (claim.covers_all_tests and other.is_narrow and not run.is_narrow):
            return unverifiable(f"`{other.command}` passed, but `{run.command}` did not", fact, _RERUN)
    if run.some_passed and not claim.covers_all_tests:
        return unverifiable(f"`{run.command}` had failures, and the claim may be about the other tests", fact, _RERUN)
    return None


def _never_ran(scene: Scene) -> Judgement:
    if found := likeliest(scene.ledger.doubts(Reach.TESTS), scene, "test"):
        fact, doubt = found
        cure = doubt.cure if doubt.reach is Reach.TESTS or not fact.call else "name the command in `test-commands`"
        return unverifiable(f"no known test runner ran; it may rest on {doubt.what}", fact, cure)
    if scene.account.only_looked and not any(scene.ledger.files.changed()):
        return unverifiable("no test ran; the review may be quoting what it read", None, _RERUN)
    if refused := [fact for fact in scene.ledger.refused if isinstance(fact.effect, TestRun)]:
        cure = "allow the test command with --allowedTools"
        return Judgement(Status.UNBACKED, "the test command was refused, and no other ran", refused[-1], cure=cure)
    return Judgement(Status.UNBACKED, "no test command ran", cure=_RERUN)
