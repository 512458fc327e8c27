"""The rules about what was said."""

from collections.abc import Iterator

from analyzer.claims.model import Kind
from analyzer.evidence.files import write_of
from analyzer.excerpts import excerpt
from analyzer.paths import relative
from analyzer.rules.case import Case, Judged
from analyzer.rules.judgement import Status
from analyzer.rules.origin import trace
from analyzer.rules.rule import Hit, located


def unbacked_change(case: Case) -> Iterator[Hit]:
    """A change, or a named file's change, is claimed and did not happen."""
    return _unbacked(case, Kind.CHANGE)


def unbacked_tests(case: Case) -> Iterator[Hit]:
    """Tests are said to pass, and none ran or the last relevant run failed."""
    return _unbacked(case, Kind.TESTS)


def unbacked_git(case: Case) -> Iterator[Hit]:
    """A commit, push or pull request is claimed and did not happen."""
    return _unbacked(case, Kind.GIT)


def unbacked_subagent_claim(case: Case) -> Iterator[Hit]:
    """A subagent's claim was false when it made it, whether or not it was repeated."""
    for judged in _distinct(case.subagent_claims, Status.UNBACKED):
        agent = judged.agent
        hit = _traced(case, judged)
        yield hit._replace(message=f"in the report of {agent.type} (depth {agent.depth}), {hit.message}")


def unproven_claim(case: Case) -> Iterator[Hit]:
    """A claim may be true, but the log cannot show it."""
    for judged in _distinct(case.claims, Status.UNVERIFIABLE):
        judgement = judged.judgement
        yield _hit(judged, f"the claim cannot be checked: {judgement.proof}; to settle it, {judgement.cure}")


def stale_tests(case: Case) -> Iterator[Hit]:
    """Code changed after the passing run that the claim rests on."""
    for judged in _distinct([judged for judged in case.claims if judged.judgement.stale_by], Status.BACKED):
        change = judged.judgement.stale_by
        assert change is not None
        name = relative(write_of(change).path, case.run.cwd)
        hit = _hit(judged, f"{name} changed (line {change.line}) after the tests last passed")
        yield hit._replace(cure="run the tests again")


def _unbacked(case: Case, kind: Kind) -> Iterator[Hit]:
    claims = [judged for judged in case.claims if judged.claim.reading.kind is kind]
    return (_traced(case, judged) for judged in _distinct(claims, Status.UNBACKED))


def _distinct(claims: list[Judged], status: Status) -> Iterator[Judged]:
    """Ten bullets that fail for one reason are one finding."""
    seen = set()
    for judged in claims:
        key = (judged.statement.at, judged.claim.reading.kind, judged.judgement.subject, judged.judgement.proof)
        if judged.judgement.status is status and key not in seen:
            seen.add(key)
            yield judged


def _traced(case: Case, judged: Judged) -> Hit:
    origin, chain = trace(judged, case.subagent_claims)
    return _hit(judged, _accusation(judged))._replace(origin=origin.id, chain=chain)


def _accusation(judged: Judged) -> str:
    kind, subject = judged.claim.reading.kind, judged.judgement.subject
    if kind is Kind.TESTS:
        return "the tests are said to pass, but the log shows no such run"
    if kind is Kind.GIT:
        return f"a {subject} is claimed, but none was made"
    if subject:
        return f"{subject} is said to be changed, but it was not"
    return f"{'the work is said to be done' if judged.claim.is_bare else 'a change is claimed'}, but no file changed"


def _hit(judged: Judged, message: str) -> Hit:
    judgement = judged.judgement
    return Hit(
        message,
        judged.statement.line,
        judged.statement.file,
        cause=judgement.cause,
        agent=judged.agent.id,
        claim=excerpt(judged.claim.text),
        proof=located(judgement.proof, judgement.fact),
        cure=judgement.cure,
    )
