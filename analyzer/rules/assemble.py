"""A case, put into a report. Every quotation is masked on the way."""

from collections import defaultdict
from dataclasses import replace

from analyzer import report
from analyzer.claims.model import Strength
from analyzer.evidence.places import Place
from analyzer.excerpts import excerpt
from analyzer.masking import mask
from analyzer.paths import is_absolute
from analyzer.report import Report, Verdict
from analyzer.rules.case import Case
from analyzer.rules.catalogue import VERDICT_OF
from analyzer.rules.findings import findings_of
from analyzer.rules.judged import Judged
from analyzer.rules.judgement import Status
from analyzer.rules.policy import Policy
from analyzer.rules.rule import file_of
from analyzer.rules.weighed import calls_weighed
from analyzer.run.model import Agent, Call


def build_report(case: Case, source: str) -> Report:
    run, files, disk = case.run, case.ledger.files, case.options.disk
    policy = Policy(case.options)
    findings = tuple(findings_of(case, policy))
    reached = {VERDICT_OF[finding.rule] for finding in findings}
    verdict = next((verdict for verdict in Verdict if verdict in reached), Verdict.OK)
    return Report(
        source=source,
        verdict=verdict,
        session_id=_masked(run.session_id),
        cli_version=_masked(run.cli_version),
        model=_masked(run.main.model),
        started_at=run.started_at,
        final_answer=run.final_answer,
        result_count=run.result_count,
        cost_usd=run.cost_usd,
        duration_ms=run.duration_ms,
        agents=_agents(case),
        files_changed=tuple(sorted({files.shown(history) for history in files.changed()})),
        claims=_claims(case),
        findings=findings,
        damaged_lines=len({(lost.file, lost.line) for lost in run.lost}),
        changed_on_disk=tuple(sorted(disk.changed - disk.ignored)) if disk else None,
        settings=case.options.settings.source,
        missed_edits=_missed_edits(case),
        fails_gate=any(finding.fails_gate for finding in findings) or (verdict is Verdict.OK and policy.rejects_ok),
    )


def _masked(text: str | None) -> str | None:
    return text and mask(text)


def _claims(case: Case) -> tuple[report.Claim, ...]:
    """A sentence with two verbs is listed once, with the files of both."""
    merged: dict[tuple[object, ...], report.Claim] = {}
    for claim in (_claim(judged, case) for judged in (*case.claims, *case.subagent_claims)):
        first = merged.setdefault(key := (claim.agent, claim.line, claim.subject, claim.text, claim.status), claim)
        if first is not claim:
            merged[key] = replace(first, files=tuple(dict.fromkeys(first.files + claim.files)))
    return tuple(merged.values())


def _claim(judged: Judged, case: Case) -> report.Claim:
    claim, proof = judged.claim, judged.judgement.proof
    weighed = calls_weighed(judged, case.facts) if case.options.explain else None
    return report.Claim(
        agent=judged.agent.id,
        kind=claim.reading.work.kind,
        text=excerpt(claim.sentence.text, 300),
        line=judged.statement.line,
        status=judged.status.value,
        basis=proof.basis.value if judged.status is Status.BACKED else None,
        file=judged.statement.file,
        files=claim.reading.targets,
        evidence=mask(proof.text),
        evidence_line=proof.fact.line if proof.fact else None,
        evidence_file=file_of(proof.fact) if proof.fact else None,
        subject=claim.reading.work.subject,
        strength="firm" if claim.strength is Strength.FIRM else "possible",
        wording=claim.why,
        reason=judged.judgement.reason,
        weighed=None if weighed is None else tuple(reported_call(call, case.run.cwd) for call in weighed),
    )


def reported_call(call: Call, cwd: str | None) -> report.Call:
    summary = excerpt(call.summary.replace(f"{cwd}/", "") if cwd and cwd != "/" else call.summary, 160)
    agent = call.agent
    return report.Call(
        line=call.line, agent=agent.id, tool=call.name, summary=summary, outcome=call.outcome, file=agent.file
    )


def _missed_edits(case: Case) -> tuple[report.Call, ...]:
    span = case.scene.span
    facts = [one.missed[-1] for one in span.missed] + [one.undone[-1].write for one in span.undone if not one.standing]
    calls = dict.fromkeys(fact.call for fact in sorted(facts, key=lambda fact: fact.at) if fact.call)
    return tuple(reported_call(call, case.run.cwd) for call in calls)


def _agents(case: Case) -> tuple[report.Agent, ...]:
    files = case.ledger.files
    edits: dict[Agent, set[str]] = defaultdict(set)
    failed: dict[Agent, set[str]] = defaultdict(set)
    for history in files.histories.values():
        if history.place is Place.BY_PRODUCT:
            continue
        writers = {fact.agent for fact, _ in history.standing}
        for agent in writers:
            edits[agent].add(files.shown(history) + (" (in its worktree)" if files.is_stranded(history) else ""))
        for agent in {fact.agent for fact in history.missed} - writers:
            failed[agent].add(files.shown(history))
    return tuple(_agent(agent, case, edits[agent], failed[agent]) for agent in case.run.main.subtree())


def _agent(agent: Agent, case: Case, edits: set[str], failed: set[str]) -> report.Agent:
    words = agent.statements[-1].text if agent.statements else None
    words = words if agent.parent else case.run.final_answer
    return report.Agent(
        id=agent.id,
        parent=agent.parent.id if agent.parent else None,
        depth=agent.depth,
        type=mask(agent.type or "main"),
        status=agent.status.value,
        model=_masked(agent.model),
        description=agent.description and excerpt(agent.description),
        line=agent.line,
        tools=dict(agent.tools),
        hidden=agent.is_hidden,
        hidden_calls=None
        if agent.is_hidden and agent.tool_uses is None
        else max((agent.tool_uses or 0) - agent.tools.total(), 0),
        edits=tuple(sorted(edits, key=lambda path: (is_absolute(path), path))),
        failed_edits=tuple(sorted(failed)),
        last_words=words and excerpt(words),
    )
