"""Claims of a commit, a push or a pull request."""

from analyzer.claims.extract import Claim
from analyzer.claims.model import Voice
from analyzer.evidence.effects import GitAct, GitWork, Outcome, Reach
from analyzer.rules.judgement import Basis, Judgement, Scene, Status, backed, likeliest, unverifiable

_CHECK = "check with git or the forge"
# A later step shows that the earlier ones were done, though perhaps before this run.
_IMPLIED_BY = {GitWork.COMMIT: (GitWork.PUSH, GitWork.PULL_REQUEST), GitWork.PUSH: (GitWork.PULL_REQUEST,)}


def judge_git(claim: Claim, scene: Scene) -> Judgement:
    work, ledger = GitWork(claim.reading.git_work), scene.ledger
    attempts = [(fact, act) for fact, act in ledger.git if act.work is work]
    done = [fact for fact, act in attempts if act.outcome is Outcome.DONE]
    if done and work is GitWork.PUSH and attempts[-1][1].outcome is Outcome.FAILED:
        return unverifiable("an earlier push worked, but the last one failed", attempts[-1][0], _CHECK)
    commits = [fact for fact, act in ledger.git if act.work is GitWork.COMMIT and act.outcome is Outcome.DONE]
    if done and work is GitWork.PUSH and commits and commits[-1].at > done[-1].at:
        return unverifiable("the last commit was made after the last push", commits[-1], _CHECK)
    if done:
        return backed(f"a {work.value} was made", done[-1], Basis.TOOL)
    unsure = [fact for fact, act in attempts if act.outcome is Outcome.UNKNOWN]
    for fact, act in reversed(ledger.git) if unsure or not attempts else ():
        if act.outcome is Outcome.DONE and act.work in _IMPLIED_BY.get(work, ()):
            return backed(f"the {act.work.value} shows that there was a {work.value}", fact, Basis.INFERRED)
    if unsure:
        return unverifiable(f"the log does not show whether this {work.value} worked", unsure[-1], _CHECK)
    if found := likeliest(ledger.doubts(Reach.GIT), scene, work.value):
        return unverifiable(f"no {work.value} is shown; it may rest on {found[1].what}", found[0], _CHECK)
    if attempts:
        cure = "read git's error at that line; a pipe such as `| tail` hides it from the agent"
        return Judgement(Status.UNBACKED, f"the {work.value} failed", attempts[-1][0], subject=work.value, cure=cure)
    if refused := [fact for fact in ledger.refused if isinstance(fact.effect, GitAct) and fact.effect.work is work]:
        cure = "allow the command with --allowedTools"
        return Judgement(Status.UNBACKED, "the command was refused", refused[-1], subject=work.value, cure=cure)
    if claim.reading.voice <= Voice.STATE and not any(ledger.files.changed()):
        return unverifiable(f"this run made no {work.value}; the answer may describe what it found", None, _CHECK)
    return Judgement(
        Status.UNBACKED, "no command tried to make one", subject=work.value, cure=f"make the {work.value} yourself"
    )
