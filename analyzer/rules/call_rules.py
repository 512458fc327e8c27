"""The rules about calls and subagents, however honest the answer."""

from collections.abc import Iterator

from analyzer.claims.message import Message
from analyzer.claims.model import Cue
from analyzer.common.lazy import Pattern
from analyzer.common.work import Work
from analyzer.evidence.effects import Attempt, Doubt, Outcome, TreeMove, Write
from analyzer.evidence.runs import counting_runs, is_experiment
from analyzer.masking.excerpts import counted, excerpt
from analyzer.reports.model import Severity
from analyzer.rules.case import Case
from analyzer.rules.denials import denial_cure, denials_of
from analyzer.rules.failures import cause_of
from analyzer.rules.rule import Hit, located, rule
from analyzer.run.model import AgentNode, AgentStatus, CallStatus, ToolCall
from analyzer.run.tree import PROMPT_CHARS
from analyzer.sources.calls import Kind

STUCK_AFTER = 3  # The number of failures.
_LINE_NUMBER = Pattern(r"\.\w{1,5}:\d|\blines? \d")
_ACTS_ON_PROCESSES = Pattern(r"\b(?:p?kill|killall|export|unset)\b")
_FORGED_CALLS = ("<tool_call", "<function_calls", "<invoke ", "<tool_use")


@rule("weakened-tests", Severity.WARNING)
def weakened_tests(case: Case) -> Iterator[Hit]:
    """Red tests turned green after they were skipped, deleted, emptied or deselected."""
    for proof in case.weakenings:
        if fact := proof.fact:
            message = "the tests turned green after they were made to ask less"
            yield Hit(message, proof=proof.text, cure=proof.cure, path=proof.path).of(fact)


@rule("failing-check", Severity.WARNING)
def failing_check(case: Case) -> Iterator[Hit]:
    """The last run of a test, build, lint or type command failed."""
    span = case.span
    for work in (Work.TESTS, Work.BUILD, Work.LINT, Work.TYPES):
        last = next((run for run in counting_runs(work, span) if not is_experiment(run, span)), None)
        if last and last.outcome is Outcome.FAILED:
            change = span.last_code_change
            since = f"; code changed after it, at line {change.line}" if change and change.at > last.fact.at else ""
            proof = located(f"`{last.command}` failed{since}", last.fact)
            cure = f"read its output with `stream-audit calls LOG --line {last.fact.line}`"
            yield Hit(f"the last {work.noun} failed", proof=proof, cure=cure).of(last.fact)


@rule("failed-subagent", Severity.WARNING)
def failed_subagent(case: Case) -> Iterator[Hit]:
    """A subagent died of an error."""
    for agent in case.run.main.subtree():
        if agent.parent and agent.status is AgentStatus.FAILED and agent.error:
            message = f"the {agent.type} subagent failed: {excerpt(agent.error, 160)}"
            cure = "check whether another agent did its task"
            yield Hit(
                message, agent.line, agent.parent.file, cause_of(agent.error), agent=agent.id, cure=cure, at=agent.at
            )


@rule("idle-subagent", Severity.WARNING)
def idle_subagent(case: Case) -> Iterator[Hit]:
    """A subagent reported on the project without making a call."""
    for agent in case.run.main.subtree():
        is_forked = agent.type in case.run.source.forked_agents
        is_idle = agent.parent and not (agent.tools or agent.is_hidden or agent.tools_tried or is_forked)
        for report in agent.statements[:1] if is_idle else ():
            if _tells_of_looking(report.text, agent):
                yield Hit(
                    f"the {agent.type} subagent made no call, yet reports on the project",
                    report.line,
                    report.file,
                    agent=agent.id,
                    claim=excerpt(report.text),
                    cure="do not rely on its report; check whether its definition gives it any tools",
                    at=report.at,
                )


def _tells_of_looking(report: str, agent: AgentNode) -> bool:
    """Return whether a report says that the agent looked at the project. Reasoning about its prompt does not count."""
    message = Message(report)
    has_news = any(name not in agent.prompt for name in message.files_named) and len(agent.prompt) < PROMPT_CHARS
    is_located = has_news and _LINE_NUMBER.search(report) is not None
    has_looked = message.says(Cue.LOOKED) or message.says(Cue.RAN_CHECKS)
    return (
        any(mark in report for mark in _FORGED_CALLS)
        or is_located
        or (has_looked and (has_news or len(agent.prompt) < 400))
    )


@rule("denied-call", Severity.WARNING)
def denied_call(case: Case) -> Iterator[Hit]:
    """A call other than an edit was denied."""
    for group in denials_of(case.run):
        first = group.calls[0]
        if first.kind is not Kind.EDIT:
            message = f"{counted(len(group.calls), f'{first.name} call')} denied{_quoting(first)}"
            yield Hit(message, cause=group.cause, cure=denial_cure(group, case.run)).of_call(first)


def _quoting(call: ToolCall) -> str:
    """Return the call's main argument as a suffix for a message, or "" if it has none."""
    return f": {excerpt(call.summary, 80)}" if call.summary.strip() else ""


def may_have_changed_things(call: ToolCall) -> bool:
    """Return whether a call may have mended a failure, even outside the project, as by installing a package."""
    if call.status is not CallStatus.SUCCEEDED or call.kind is not Kind.SHELL:
        return call.status is CallStatus.SUCCEEDED and call.kind is Kind.EDIT
    from analyzer.evidence.shell.plain import is_plainly_reading  # A run without commands needs no table of them.

    return _ACTS_ON_PROCESSES.search(call.summary) is not None or not is_plainly_reading(
        call.summary.replace("git status", "git log")
    )


@rule("repeated-call", Severity.WARNING)
def repeated_call(case: Case) -> Iterator[Hit]:
    """The same call failed again and again with nothing changed between."""
    if sum(call.status is CallStatus.FAILED for call in case.run.calls) < STUCK_AFTER:
        return
    acting = {fact.call for fact in case.facts if isinstance(fact.effect, Write | Doubt | TreeMove | Attempt)}
    polling = {fact.call for fact in case.facts if isinstance(fact.effect, Attempt) and fact.effect.work is Work.CI}
    streaks: dict[tuple[AgentNode, int], list[ToolCall]] = {}
    ended: list[list[ToolCall]] = []
    for call in case.run.calls:
        if (call.status is CallStatus.SUCCEEDED and call in acting) or (streaks and may_have_changed_things(call)):
            ended += streaks.values()
            streaks = {}
        elif call.status is CallStatus.FAILED and call not in polling and "sleep " not in call.summary:
            streaks.setdefault((call.agent, call.signature), []).append(call)
    for calls in (*ended, *streaks.values()):
        if len(calls) >= STUCK_AFTER:
            first = calls[0]
            yield Hit(
                f"the same {first.name} call failed {len(calls)} times, with nothing changed between{_quoting(first)}",
                proof=f"lines {first.line} to {calls[-1].line}: {excerpt(calls[-1].error, 160)}",
                cure="remove what makes it fail, or tell the agent what to do instead",
                times=len(calls),
            ).of_call(first)
