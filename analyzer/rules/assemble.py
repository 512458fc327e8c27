"""A case, put into a report. Every quotation is masked on the way."""

from collections import defaultdict
from dataclasses import replace

from analyzer import report
from analyzer.evidence.places import Place
from analyzer.excerpts import excerpt, mask
from analyzer.paths import is_absolute
from analyzer.report import Finding, Report, Verdict
from analyzer.rules.case import Case, Judged
from analyzer.rules.catalogue import RULES, VERDICT_OF
from analyzer.rules.rule import Hit, Rule, file_of
from analyzer.run.model import Agent


def build_report(case: Case, source: str) -> Report:
    run, files, disk = case.run, case.ledger.files, case.options.disk
    findings = tuple(_finding(rule, hit) for rule in RULES for hit in rule.check(case))
    reached = {VERDICT_OF[finding.rule] for finding in findings}
    return Report(
        source=source,
        verdict=next((verdict for verdict in Verdict if verdict in reached), Verdict.OK),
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
        claims=_claims([*case.claims, *case.subagent_claims]),
        findings=findings,
        damaged_lines=len({(lost.file, lost.line) for lost in run.lost}),
        changed_on_disk=tuple(sorted(disk.changed - disk.ignored)) if disk else None,
        settings=case.options.settings.source,
    )


def _masked(text: str | None) -> str | None:
    return text and mask(text)


def _finding(rule: Rule, hit: Hit) -> Finding:
    hit = hit._replace(message=excerpt(hit.message, 500), proof=hit.proof and excerpt(hit.proof, 400))
    return Finding(rule=rule.name, severity=rule.severity, **hit._asdict())


def _claims(judged: list[Judged]) -> tuple[report.Claim, ...]:
    """A sentence with two verbs is listed once, with the files of both."""
    merged: dict[tuple[object, ...], report.Claim] = {}
    for claim in map(_claim, judged):
        first = merged.setdefault(key := (claim.agent, claim.line, claim.kind, claim.text, claim.status), claim)
        if first is not claim:
            merged[key] = replace(first, files=tuple(dict.fromkeys(first.files + claim.files)))
    return tuple(merged.values())


def _claim(judged: Judged) -> report.Claim:
    judgement, fact = judged.judgement, judged.judgement.fact
    return report.Claim(
        agent=judged.agent.id,
        kind=judged.claim.reading.kind.value,
        text=excerpt(judged.claim.text, 300),
        line=judged.statement.line,
        status=judgement.status.value,
        basis=judgement.basis and judgement.basis.value,
        file=judged.statement.file,
        files=judged.claim.reading.targets,
        evidence=mask(judgement.proof),
        evidence_line=fact.line if fact else None,
        evidence_file=file_of(fact) if fact else None,
    )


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
