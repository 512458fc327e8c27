"""The rules about what a job says that it expects, whatever the answer says."""

from collections.abc import Iterator

from analyzer import globs, paths
from analyzer.evidence.effects import DISK_CURE
from analyzer.excerpts import excerpt
from analyzer.permissions import RULE_NAMES, ToolRule, domain_rule, tool_rules
from analyzer.report import Severity
from analyzer.rules.case import Case
from analyzer.rules.rule import Hit, file_of, located, rule
from analyzer.run.model import AgentStatus, CallStatus, Run, ToolCall
from analyzer.sources.calls import Kind


@rule("missing-change", Severity.ERROR)
def missing_change(case: Case) -> Iterator[Hit]:
    """`--expect-change` is not met."""
    for pattern in case.options.combined.expect_change:
        if not any(globs.matches(path, pattern) for path in _changed(case)):
            doubt = None if case.options.disk else next(case.ledger.doubts_about(None), None)
            yield Hit(
                f"no file that matches {pattern} changed",
                case.run.ending.line,
                proof=located(f"the log cannot show the effect of {doubt[1].what}", doubt[0]) if doubt else None,
                cure=DISK_CURE if doubt else "read the answer to see why the work was not done",
            )


@rule("forbidden-change", Severity.ERROR)
def forbidden_change(case: Case) -> Iterator[Hit]:
    """A file that matches `--forbid-change` changed."""
    patterns, disk = case.options.combined.forbid_change, case.options.disk
    for path in _changed(case) if patterns else ():
        pattern = next((pattern for pattern in patterns if globs.matches(path, pattern)), None)
        fact = next((history.last for history in case.ledger.named(path) if history.standing), None)
        # What git ignores is mostly a cache that a check left, so only a glob that singles it out forbids it.
        if pattern and (fact or not disk or disk.is_work(path) or pattern.strip("*/.")):
            yield Hit(
                f"{path} changed, and {pattern} is forbidden",
                fact.line if fact else case.run.ending.line,
                fact and file_of(fact),
                proof=located(f"{fact.call.name} changed it", fact) if fact and fact.call else "it changed on disk",
                cure="undo the change, and deny the agent that path",
                path=path,
                at=fact.at if fact else None,
            )


@rule("missing-call", Severity.ERROR)
def missing_call(case: Case) -> Iterator[Hit]:
    """No call that matches `--expect-call` succeeded."""
    for wanted in tool_rules(list(case.options.combined.expect_call)):
        tries = [(call, worked) for call in case.run.calls for worked in _matches(wanted, call, case.run)]
        if any(worked for _, worked in tries) or _agent_finished(wanted, case.run):
            continue
        last = tries[-1][0] if tries else None
        is_hidden = any(agent.is_hidden for agent in case.run.main.subtree())
        proof = "no call matches" + "; the log lacks some subagents' calls" * is_hidden
        yield Hit(
            f"no call that matches {wanted} succeeded",
            last.line if last else case.run.ending.line,
            last.agent.file if last else None,
            proof=f"the last try did not work: {excerpt(last.error or last.summary, 120)}" if last else proof,
            cure=case.run.source.allow_cure(str(wanted))
            if last and last.outcome == "denied"
            else "ask for it in the prompt",
        )


def _changed(case: Case) -> list[str]:
    """The disk has the last word on what it can see, but credits the run only with what a call could have done."""
    files, disk = case.ledger.files, case.options.disk
    if disk is None:
        return sorted({files.shown(history) for history in files.changed()})
    unseen = (files.shown(one) for one in files.changed() if one.is_remote or disk.is_beyond(files.shown(one)))
    return sorted({*case.span.credited(disk), *unseen})


def _matches(rule: ToolRule, call: ToolCall, run: Run) -> Iterator[bool]:
    """For each part of the call that fits the rule, whether it worked."""
    worked = call.status is CallStatus.SUCCEEDED
    if call.kind is Kind.DELEGATION or not rule.covers(call.name, call.kind):
        return
    if rule.pattern is None:
        yield worked
    elif call.steps:
        yield from (step.worked for step in call.steps if rule.fits(step.line))
    elif rule.pattern.startswith("domain:"):
        if rule.fits(domain_rule(call.summary)):
            yield worked
    elif rule.fits(call.summary) or globs.matches(paths.relative(paths.resolve(call.summary), run.cwd), rule.pattern):
        yield worked


def _agent_finished(rule: ToolRule, run: Run) -> bool:
    finished = (agent for agent in run.main.subtree() if agent.parent and agent.status is AgentStatus.COMPLETED)
    return rule.is_about(RULE_NAMES[Kind.DELEGATION]) and any(rule.fits(agent.type or "") for agent in finished)
