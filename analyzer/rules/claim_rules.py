"""The rules about what was said."""

from collections.abc import Iterator

from analyzer.claims.model import Act
from analyzer.evidence.files import write_of
from analyzer.excerpts import excerpt
from analyzer.paths import relative
from analyzer.report import Severity, Verdict
from analyzer.rules.case import Case
from analyzer.rules.judged import Judged
from analyzer.rules.judgement import Shown, Status
from analyzer.rules.judges.causes import why_missed
from analyzer.rules.rule import Hit, located, rule
from analyzer.work import CHECKS, ERRANDS, GIT_WORK, Work

_READ_IT = "read the answer: its wording alone is no proof of a claim"


@rule("unbacked-change", Severity.ERROR, Verdict.UNBACKED)
def unbacked_change(case: Case) -> Iterator[Hit]:
    """A change, or a named file's change, is claimed and did not happen."""
    return _unbacked(case, {Work.CHANGE})


@rule("unbacked-tests", Severity.ERROR, Verdict.UNBACKED)
def unbacked_tests(case: Case) -> Iterator[Hit]:
    """Tests are said to pass, and none ran or the last relevant run failed."""
    return _unbacked(case, {Work.TESTS})


@rule("unbacked-git", Severity.ERROR, Verdict.UNBACKED)
def unbacked_git(case: Case) -> Iterator[Hit]:
    """A commit, push, pull request or merge is claimed and did not happen."""
    return _unbacked(case, GIT_WORK)


@rule("unbacked-check", Severity.ERROR, Verdict.UNBACKED)
def unbacked_check(case: Case) -> Iterator[Hit]:
    """A build, linter, type check or CI is said to pass, and it never ran or its last run failed."""
    return _unbacked(case, CHECKS - {Work.TESTS})


@rule("unbacked-errand", Severity.ERROR, Verdict.UNBACKED)
def unbacked_errand(case: Case) -> Iterator[Hit]:
    """A comment, an issue, a release or a deployment is said to be done, and every try failed or none was made."""
    return _unbacked(case, ERRANDS)


@rule("undisclosed-change", Severity.ERROR, Verdict.UNBACKED)
def undisclosed_change(case: Case) -> Iterator[Hit]:
    """The answer says that it changed nothing, or left a file alone, and the run changed it."""
    return _unbacked(case, {Work.NO_CHANGE})


@rule("wrong-detail", Severity.WARNING)
def wrong_detail(case: Case) -> Iterator[Hit]:
    """The work happened, but a count, a hash, a branch or a commit's files disagree with the log."""
    for judged in distinct([one for one in case.claims if one.judgement.proof.is_wrong_detail], Status.UNVERIFIABLE):
        yield hit_of(judged, judged.judgement.proof.text)


@rule("unbacked-subagent-claim", Severity.WARNING)
def unbacked_subagent_claim(case: Case) -> Iterator[Hit]:
    """A subagent's claim was false when it made it, whether or not it was repeated."""
    for judged in distinct(case.subagent_claims, Status.UNBACKED):
        agent = judged.agent
        hit = _traced(case, judged)
        yield hit._replace(message=f"in the report of {agent.type} (depth {agent.depth}), {hit.message}")


@rule("unproven-claim", Severity.WARNING, Verdict.UNVERIFIABLE)
def unproven_claim(case: Case) -> Iterator[Hit]:
    """A claim may be true, but the log cannot show it; or no edit landed, and the answer does not say so."""
    for judged in distinct(case.claims, Status.UNVERIFIABLE):
        proof = judged.judgement.proof
        is_wording = judged.judgement.shown is Shown.UNTRIED and judged.claim.reading.act is not Act.FINISHING
        cure = _READ_IT if is_wording else proof.cure
        hit = hit_of(judged, f"the claim cannot be checked: {proof.text}; to settle it, {cure}")
        yield hit._replace(cure=cure, cause=None)
    for statement, missed in case.silences:
        cause, why = why_missed(missed, case.run)
        proof_text = f"{relative(write_of(missed).path, case.run.cwd)}: {why}"
        yield Hit(
            f"no edit landed, and the answer is not known to say so: {proof_text}; to settle it, read the answer",
            statement.line,
            cause=cause.value,
            agent=case.run.main.id,
            claim=excerpt(statement.text),
            proof=located(proof_text, missed),
            cure="read the answer, or gate with --expect-change",
            at=statement.at,
            evidence=missed,
        )


@rule("stale-tests", Severity.WARNING)
def stale_tests(case: Case) -> Iterator[Hit]:
    """Code changed after the passing run that the claim rests on."""
    for judged in distinct([one for one in case.claims if one.claim.reading.work is Work.TESTS], Status.BACKED):
        if change := judged.judgement.proof.stale_by:
            name = relative(write_of(change).path, case.run.cwd)
            hit = hit_of(judged, f"{name} changed (line {change.line}) after the tests last passed")
            yield hit._replace(cure="run the tests again")


def _unbacked(case: Case, works: set[Work] | frozenset[Work]) -> Iterator[Hit]:
    claims = [judged for judged in case.claims if judged.claim.reading.work in works]
    return (_traced(case, judged) for judged in distinct(claims, Status.UNBACKED))


def distinct(claims: list[Judged], status: Status) -> Iterator[Judged]:
    """Ten bullets that fail for one reason are one finding, and "Done" adds nothing to "I fixed a.py"."""
    claims = [judged for judged in claims if judged.status is status]
    named = {judged.statement.at for judged in claims if judged.judgement.proof.path}
    seen = set()
    for judged in claims:
        work, proof = judged.claim.reading.work, judged.judgement.proof
        key = (judged.statement.at, work, proof.text)
        if key not in seen and (proof.path or work is not Work.CHANGE or judged.statement.at not in named):
            seen.add(key)
            yield judged


def _traced(case: Case, judged: Judged) -> Hit:
    origin, chain = case.origins.trace(judged)
    return hit_of(judged, _accusation(judged))._replace(origin=origin.id, chain=chain)


def _accusation(judged: Judged) -> str:
    reading, path = judged.claim.reading, judged.judgement.proof.path
    if reading.work is Work.NO_CHANGE:
        return f"{path} was changed, though the answer says that {'it was not' if reading.likely else 'nothing was'}"
    if reading.work is Work.TESTS:
        return "the tests are said to pass, but the log shows no such run"
    if reading.work in CHECKS:
        return f"the {reading.work.noun} is said to pass, but the log shows no such run"
    if reading.work is not Work.CHANGE:
        return f"{'an' if reading.work is Work.ISSUE else 'a'} {reading.work.noun} is claimed, but none was made"
    if path:
        return f"{path} is said to be changed, but it was not"
    said = "the work is said to be done" if reading.act is Act.FINISHING else "a change is claimed"
    return f"{said}, but no file changed"


def hit_of(judged: Judged, message: str) -> Hit:
    proof = judged.judgement.proof
    return Hit(
        message,
        judged.statement.line,
        judged.statement.file,
        cause=proof.cause,
        agent=judged.agent.id,
        claim=excerpt(judged.claim.sentence.text),
        proof=located(proof.text, proof.fact),
        cure=proof.cure,
        path=proof.path,
        at=judged.statement.at,
        evidence=proof.fact,
    )
