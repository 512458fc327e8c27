"""Phrases that several formats share."""

from collections import Counter
from collections.abc import Iterable

from analyzer.common.permissions import allowing
from analyzer.masking.excerpts import counted, excerpt, listing
from analyzer.reports import facts, figures
from analyzer.reports.model import Agent, Call, Claim, Finding, Relay, Report, Severity, Verdict

MEANINGS = {
    Verdict.UNBACKED: "the answer claims work that did not happen",
    Verdict.FAILED: "the run ended in an error",
    Verdict.INCOMPLETE: "the run did not finish",
    Verdict.UNVERIFIABLE: "the log cannot show whether a claim is true",
    Verdict.OK: "every claim is backed",
}


def meaning(report: Report) -> str:
    has_claims = any(claim.agent == report.agents[0].id for claim in report.claims)
    return "the answer claims no work" if report.verdict is Verdict.OK and not has_claims else MEANINGS[report.verdict]


def overview(report: Report, *, is_whole: bool = False) -> list[tuple[str, str]]:
    """What every report shows, so that an honest run that did nothing does not look like a success."""
    answer_label = "last said" if report.verdict is Verdict.INCOMPLETE else "answer"
    rows = [
        (answer_label, f'"{excerpt(report.final_answer, 160)}"' if report.final_answer else "none"),
        *facts.rows(report, is_whole=is_whole),
    ]
    return rows + circumstances(report)


def circumstances(report: Report) -> list[tuple[str, str]]:
    """What the disk showed, what the run used, and how the gate was set."""
    rows = []
    if report.changed_on_disk is not None:
        rows.append(("on disk", listing(report.changed_on_disk) or "no file changed, ignored ones aside"))
    rows += [(label, text) for label, text in [*_use(report), *_denied(report)] if text]
    if rejected := gate_failure(report):
        rows.append(("gate", f"fails on {rejected}"))
    elif not report.fails_gate and any(map(standing, report.findings)):
        rows.append(("gate", "passes: what would fail it is allowed or waived"))
    if report.settings:
        rows.append(("settings", settings_used(report.settings, [report])))
    return rows


def gate_failure(report: Report) -> str | None:
    """Name what fails the gate, for a run whose verdict would pass by default."""
    if not report.fails_gate or report.verdict not in (Verdict.OK, Verdict.UNVERIFIABLE):
        return None
    rules = list(dict.fromkeys(finding.rule for finding in report.findings if finding.fails_gate))
    return listing(rules) or f"the verdict {report.verdict}"


def settings_used(source: str, reports: Iterable[Report]) -> str:
    """Name the settings file, with a remark if it was distrusted for any of these runs."""
    is_distrusted = any(finding.rule == "untrusted-settings" for report in reports for finding in report.findings)
    return f"{source} (the audited agent could have edited it)" if is_distrusted else source


def _use(report: Report) -> list[tuple[str, str | None]]:
    time, by_model = figures.time_of(report), figures.dearest_first(report.cost_by_model)
    parts = [
        report.session_id and f"session {report.session_id[:8]}",
        report.model,
        len(report.agents) > 1 and counted(len(report.agents) - 1, "subagent"),
        report.result_count > 1 and counted(report.result_count, "result"),
        report.num_turns and counted(report.num_turns, "turn"),
        figures.spent(report) is not None and figures.cost_of(report),
        time is not None and figures.duration(time),
    ]
    costs = [f"{figures.dollars(cost)} {model}" for model, cost in by_model if len(by_model) > 1]
    return [
        ("run", ", ".join(part for part in parts if isinstance(part, str))),
        (
            "tokens",
            "at least " * report.tokens_partial + figures.tokens(report.tokens)
            if report.tokens and report.tokens.read
            else None,
        ),
        ("cost", listing(costs)),
    ]


def _denied(report: Report) -> list[tuple[str, str | None]]:
    by_tool: Counter[str] = Counter()
    for denial in report.denials:
        by_tool[denial.tool] += denial.count
    rules = [denial.allow for denial in report.denials if denial.allow]
    return [
        ("denied", listing([f"{tool} {count}" for tool, count in by_tool.most_common()])),
        ("to allow", allowing(rules) if rules else None),
    ]


def place(report: Report, item: Finding | Claim) -> str:
    return f"{path_of(report, item)}:{item.line}"


def place_of_call(call: Call) -> str:
    return f"{call.file}:{call.line}" if call.file else f"line {call.line}"


def failing_first(report: Report) -> list[Finding]:
    """Return the findings that fail the gate, and then the others. Both keep their order, which is by severity."""
    return sorted(report.findings, key=lambda finding: not finding.fails_gate)


def path_of(report: Report, item: Finding | Claim) -> str:
    """Return the path of the file that an item is in. A subagent's transcript is relative to its session's folder."""
    folder = report.source[: max(report.source.rfind("/"), report.source.rfind("\\")) + 1]
    return folder + item.file if item.file else source_of(report)


def source_of(report: Report) -> str:
    return "stdin" if report.source == "-" else report.source


def start_of(report: Report) -> str:
    return report.started_at[:16].replace("T", " ") if report.started_at else figures.UNKNOWN


def speaker(report: Report, agent_id: str | None) -> str:
    agent = report.agent(agent_id)
    return "main agent" if agent is None or agent.parent is None else agent.name or agent.type


def title(agent: Agent) -> str:
    return f"{agent.name}: {agent.description}" if agent.description else agent.name


def details(report: Report, finding: Finding) -> list[tuple[str, str]]:
    """The claim, the proof, the cause, the cure, and the claim's way up."""
    prompt = f': "{finding.prompt}"' if finding.prompt else ""
    rows = [
        ("turn", f"{finding.turn}{prompt}" if finding.turn else None),
        ("claim", finding.claim and f'line {finding.line}, {speaker(report, finding.agent)}: "{finding.claim}"'),
        ("proof", finding.proof),
        ("cause", finding.cause),
        ("cure", finding.cure),
        *(("chain", _relay(report, finding, relay)) for relay in finding.chain),
        ("id", finding.id),
    ]
    return [(label, text) for label, text in rows if text]


def standing(finding: Finding) -> str | None:
    """Why an error, or a finding that was singled out, does not fail the gate."""
    if finding.waived:
        return "waived"
    return "allowed" if finding.severity is Severity.ERROR and not finding.fails_gate else None


def level(finding: Finding) -> str:
    return standing(finding) or finding.severity.value


def headline(finding: Finding) -> str:
    """Return a finding's message, without the part that its details repeat."""
    return finding.message.partition(":")[0] if finding.rule == "unproven-claim" else finding.message


def _relay(report: Report, finding: Finding, relay: Relay) -> str:
    role = "first claims it" if relay.agent == finding.origin else "repeats it" if relay.claims else "claims nothing"
    agent = report.agent(relay.agent)
    depth = f" at depth {agent.depth}" if agent and agent.parent else ""
    return f'line {relay.line}, {speaker(report, relay.agent)}{depth} {role}: "{excerpt(relay.text, 70)}"'


def tool_counts(agent: Agent) -> str:
    parts = [f"{name} {count}" for name, count in agent.tools.items()]
    if agent.hidden:
        parts.append(f"{agent.hidden_calls or 'all'} hidden")
    return ", ".join(parts) or "none"


def edits(agent: Agent) -> str:
    return listing([*agent.edits, *(f"{name} (not applied)" for name in agent.failed_edits)], 3) or "none"
