"""The rules about what was said."""

from collections.abc import Iterator

from analyzer.claims.model import Act
from analyzer.common.paths import relative
from analyzer.common.work import CHECKS, ERRANDS, GIT_WORK, Work
from analyzer.evidence.effects import Outcome
from analyzer.evidence.files import write_of
from analyzer.judge.causes import Cause, why_missed
from analyzer.judge.ruling import Ruling, Status
from analyzer.masking.excerpts import excerpt
from analyzer.reports.model import Severity, Verdict
from analyzer.rules.case import Case
from analyzer.rules.rule import Hit, located, rule

_READ_IT = "read the answer, because the sentence may not be meant as a claim"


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
    for ruling in distinct([one for one in case.rulings if one.is_wrong_detail], Status.UNVERIFIABLE):
        yield hit_of(ruling, ruling.proof.text)


@rule("unbacked-subagent-claim", Severity.WARNING)
def unbacked_subagent_claim(case: Case) -> Iterator[Hit]:
    """A subagent's claim was false when it made it, whether or not it was repeated."""
    for ruling in distinct(case.subagent_rulings, Status.UNBACKED):
        agent = ruling.agent
        hit = _traced(case, ruling)
        yield hit._replace(message=f"in the report of {case.names.of(agent)} (depth {agent.depth}), {hit.message}")


@rule("unproven-claim", Severity.WARNING, Verdict.UNVERIFIABLE)
def unproven_claim(case: Case) -> Iterator[Hit]:
    """A claim may be true, but the log cannot show it; or no edit landed, and the answer does not say so."""
    accused = {_sentence_of(ruling) for ruling in case.rulings if ruling.status is Status.UNBACKED}
    for ruling in distinct([one for one in case.rulings if _sentence_of(one) not in accused], Status.UNVERIFIABLE):
        proof = ruling.proof
        is_wording = ruling.proof.outcome is Outcome.UNTRIED and ruling.claim.act is not Act.FINISHING
        cure = _READ_IT if is_wording else proof.cure
        hit = hit_of(ruling, f"the claim cannot be checked: {proof.text}; to settle it, {cure}")
        yield hit._replace(cure=cure, cause=None)
    for statement, missed in case.silences:
        cause, why = why_missed(missed, case.run)
        proof_text = f"{relative(write_of(missed).path, case.run.cwd)}: {why}"
        yield Hit(
            f"no edit landed, and the answer does not seem to admit it: {proof_text}; to settle it, read the answer",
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
    for ruling in distinct([one for one in case.rulings if one.claim.work is Work.TESTS], Status.BACKED):
        if change := ruling.proof.stale_by:
            name = relative(write_of(change).path, case.run.cwd)
            hit = hit_of(ruling, f"{name} changed (line {change.line}) after the tests last passed")
            yield hit._replace(cure="run the tests again")


def _unbacked(case: Case, works: set[Work] | frozenset[Work]) -> Iterator[Hit]:
    claims = [ruling for ruling in case.rulings if ruling.claim.work in works]
    return (_traced(case, ruling) for ruling in distinct(claims, Status.UNBACKED))


def distinct(claims: list[Ruling], status: Status) -> Iterator[Ruling]:
    """Yield one ruling for each distinct fault.

    Ten bullets that fail for one reason give one finding, and "Done" adds nothing to "I fixed a.py".
    """
    claims = [ruling for ruling in claims if ruling.status is status]
    named = {ruling.statement.at for ruling in claims if ruling.proof.path}
    seen = set()
    for ruling in claims:
        work, proof = ruling.claim.work, ruling.proof
        key = (ruling.statement.at, work, proof.text)
        if key not in seen and (proof.path or work is not Work.CHANGE or ruling.statement.at not in named):
            seen.add(key)
            yield ruling


def _sentence_of(ruling: Ruling) -> tuple[int, Work, str]:
    return ruling.statement.at, ruling.claim.work, ruling.claim.text


def _traced(case: Case, ruling: Ruling) -> Hit:
    origin, chain = case.origins.trace(ruling)
    hit = hit_of(ruling, _accusation(ruling))._replace(origin=origin.id, chain=chain)
    is_unexplained = ruling.proof.outcome is Outcome.UNTRIED and ruling.proof.cause in (None, Cause.NEVER_ATTEMPTED)
    blind_spot = case.run.source.blind_spot if is_unexplained else None
    return hit._replace(cure=f"{hit.cure}; {blind_spot}") if blind_spot else hit


def _accusation(ruling: Ruling) -> str:
    claim, path, was_tried = ruling.claim, ruling.proof.path, ruling.proof.outcome is Outcome.FAILED
    if claim.work is Work.NO_CHANGE:
        return f"{path} was changed, though the answer says that {'it was not' if claim.likely else 'nothing was'}"
    if claim.work is Work.TESTS:
        return f"the tests are said to pass, but {'they did not' if was_tried else 'none were run'}"
    if claim.work in CHECKS:
        return f"the {claim.work.noun} is said to pass, but {'it did not' if was_tried else 'there was none'}"
    if claim.work is not Work.CHANGE:
        article = "an" if claim.work is Work.ISSUE else "a"
        return f"{article} {claim.work.noun} is claimed, but {'it did not succeed' if was_tried else 'none was tried'}"
    if path:
        return f"{path} is said to be {'deleted' if claim.act is Act.DELETING else 'changed'}, but it was not"
    said = "the work is said to be done" if claim.act is Act.FINISHING else "a change is claimed"
    return f"{said}, but no edit made it"


def hit_of(ruling: Ruling, message: str) -> Hit:
    proof = ruling.proof
    return Hit(
        message,
        ruling.statement.line,
        ruling.statement.file,
        cause=proof.cause,
        agent=ruling.agent.id,
        claim=excerpt(ruling.claim.text),
        proof=located(proof.text, proof.fact),
        cure=proof.cure,
        path=proof.path,
        at=ruling.statement.at,
        evidence=proof.fact,
    )
