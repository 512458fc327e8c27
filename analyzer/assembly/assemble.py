"""Builds the report of a case. `Auditor` then masks the whole of it."""

from collections import defaultdict

from analyzer.assembly.activity import reported_agents, reported_call, reported_denials, reported_tokens, wall_time
from analyzer.assembly.attention import attention_of
from analyzer.assembly.weighed import Weighed
from analyzer.assembly.work_done import reported_changes, reported_checks, reported_git_steps, uncommitted_files
from analyzer.claims.model import Strength
from analyzer.common.times import seconds_of
from analyzer.evidence.payloads import Payloads
from analyzer.judge.ruling import Ruling, Status
from analyzer.masking.excerpts import excerpt
from analyzer.reports import model as report
from analyzer.reports.model import Report, Verdict
from analyzer.reports.review import Review
from analyzer.rules.case import Case
from analyzer.rules.catalogue import VERDICT_OF
from analyzer.rules.findings import findings_of
from analyzer.rules.policy import Policy
from analyzer.rules.rule import file_of
from analyzer.run.prices import estimated_cost


def build_report(case: Case, source: str, payloads: Payloads | None = None) -> Report:
    run, files, disk = case.run, case.ledger.files, case.options.disk
    policy = Policy(case.options)
    findings = tuple(findings_of(case, policy))
    claims = _rulings_by_claim(case)
    weighed = Weighed(case.facts) if case.options.explain else None
    reached = {VERDICT_OF[finding.rule] for finding in findings}
    verdict = next((verdict for verdict in Verdict if verdict in reached), Verdict.OK)
    return Report(
        source=source,
        verdict=verdict,
        session_id=run.session_id,
        cli=run.source.cli or None,
        cli_version=run.cli_version,
        model=run.main.model,
        started_at=None if seconds_of(run.started_at) is None else run.started_at,
        final_answer=run.final_answer,
        result_count=run.result_count,
        cost_usd=run.cost_usd,
        duration_ms=run.duration_ms,
        agents=reported_agents(run, files, case.names),
        files_changed=tuple(sorted({files.shown(history) for history in files.changed()})),
        claims=tuple(_claim(rulings, case, weighed) for rulings in claims),
        findings=findings,
        damaged_lines=len({(lost.file, lost.line) for lost in run.lost}),
        changed_on_disk=tuple(sorted(disk.changed - disk.ignored)) if disk else None,
        settings=case.options.settings.source,
        missed_edits=_missed_edits(case),
        fails_gate=any(finding.fails_gate for finding in findings) or (verdict is Verdict.OK and policy.rejects_ok),
        tokens=reported_tokens(run.tokens, has_output=run.main.has_final_output_count or not run.has_partial_tokens),
        cost_by_model=run.cost_by_model and dict(run.cost_by_model),
        estimated_cost_usd=estimated_cost(run) if case.options.estimates_cost else None,
        tokens_partial=run.has_partial_tokens,
        project=run.cwd,
        attention=attention_of(findings),
        num_turns=run.num_turns,
        wall_ms=wall_time(run),
        denials=reported_denials(run),
        changes=reported_changes(case),
        checks=reported_checks(case),
        git_steps=reported_git_steps(case),
        uncommitted=uncommitted_files(case),
        set_aside=_set_aside(case) if case.options.explain else None,
        review=_review(case, payloads, claims) if payloads else None,
        calls=tuple(reported_call(call, run) for call in run.calls) if case.options.lists_calls else (),
    )


def _rulings_by_claim(case: Case) -> list[list[Ruling]]:
    """Group the rulings by sentence and kind of work, with the worst ruling first in each group."""
    readings: dict[tuple[object, ...], list[Ruling]] = defaultdict(list)
    for ruling in (*case.rulings, *case.subagent_rulings):
        readings[ruling.agent, ruling.statement.line, ruling.claim.work.subject, ruling.claim.text].append(ruling)
    return [
        sorted(rulings, key=lambda ruling: (list(Status).index(ruling.status), -ruling.claim.strength))
        for rulings in readings.values()
    ]


def _claim(rulings: list[Ruling], case: Case, weighed: Weighed | None) -> report.Claim:
    ruling = rulings[0]
    claim, proof = ruling.claim, ruling.proof
    return report.Claim(
        agent=ruling.agent.id,
        kind=claim.work.kind,
        text=excerpt(claim.text, 300),
        line=ruling.statement.line,
        status=ruling.status.value,
        basis=proof.basis.value if ruling.status is Status.BACKED else None,
        file=ruling.statement.file,
        files=tuple(dict.fromkeys(name for one in rulings for name in one.claim.files)),
        evidence=proof.text,
        evidence_line=proof.fact.line if proof.fact else None,
        evidence_file=file_of(proof.fact) if proof.fact else None,
        subject=claim.work.subject,
        strength="firm" if claim.strength is Strength.FIRM else "possible",
        wording=claim.why,
        reason=ruling.reason,
        weighed=None if weighed is None else tuple(reported_call(call, case.run) for call in weighed.calls(ruling)),
    )


def _set_aside(case: Case) -> tuple[report.SetAside, ...]:
    sentences = (
        report.SetAside(text=excerpt(claim.text, 300), line=statement.line, subject=claim.work.subject, why=why)
        for statement, claim, why in case.set_aside
    )
    return tuple(dict.fromkeys(sentences))


def _review(case: Case, payloads: Payloads, claims: list[list[Ruling]]) -> Review:
    from analyzer.assembly.exhibits import review_of  # Most audits show no diff.

    return review_of(case, payloads, claims)


def _missed_edits(case: Case) -> tuple[report.Call, ...]:
    span = case.span
    facts = [one.missed[-1] for one in span.missed] + [one.undone[-1].write for one in span.undone if not one.standing]
    calls = dict.fromkeys(fact.call for fact in sorted(facts, key=lambda fact: fact.at) if fact.call)
    return tuple(reported_call(call, case.run) for call in calls)
