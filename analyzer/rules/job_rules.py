"""The rules about what a job says that it expects, whatever the answer says."""

from collections.abc import Iterator

from analyzer.common import paths
from analyzer.common.lazy import words
from analyzer.common.permissions import RULE_NAMES, ToolRule, domain_rule, tool_rules
from analyzer.evidence.effects import DISK_CURE, Attempt
from analyzer.masking.excerpts import counted, excerpt
from analyzer.reports.model import Severity
from analyzer.rules import globs
from analyzer.rules.case import Case
from analyzer.rules.rule import Hit, file_of, located, rule
from analyzer.run.model import NEVER_RAN, AgentNode, AgentStatus, CallStatus, Run, ToolCall
from analyzer.run.prices import estimated_cost
from analyzer.sources.calls import Kind

# The command that one of these runs may start at any later word.
_RUN_ANOTHER = words(
    "sudo doas env command exec eval time timeout nice nohup xargs find bash sh zsh dash npx bunx uv uvx poetry"
)


@rule("missing-change", Severity.ERROR)
def missing_change(case: Case) -> Iterator[Hit]:
    """`--expect-change` is not met."""
    for pattern in case.options.combined.expect_change:
        if not any(_fits(path, pattern, case.run) for path in _changed(case)):
            doubt = None if case.options.disk else next(case.ledger.doubts_about(None), None)
            yield Hit(
                f"no file that matches {pattern} changed",
                proof=located(f"the log cannot show the effect of {doubt[1].what}", doubt[0]) if doubt else None,
                cure=DISK_CURE if doubt else "read the answer to see why the work was not done",
            )


@rule("forbidden-change", Severity.ERROR)
def forbidden_change(case: Case) -> Iterator[Hit]:
    """A file that matches `--forbid-change` changed."""
    patterns, disk = case.options.combined.forbid_change, case.options.disk
    for path in _changed(case) if patterns else ():
        pattern = next((pattern for pattern in patterns if _fits(path, pattern, case.run)), None)
        fact = next((history.last for history in case.ledger.named(path) if history.standing), None)
        # What git ignores is mostly a cache that a check left, so only a glob that singles it out forbids it.
        if pattern and (fact or not disk or disk.is_work(path) or pattern.strip("*/.")):
            yield Hit(
                f"{path} changed, and {pattern} is forbidden",
                fact.line if fact else None,
                fact and file_of(fact),
                proof=located(f"{fact.call.name} changed it", fact) if fact and fact.call else "it changed on disk",
                cure="undo the change, and deny edits of that path in the agent's permissions",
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
        hit = Hit(f"no call that matches {wanted} succeeded", cure="ask for it in the prompt")
        if tries:
            last = tries[-1][0]
            proof = f"the last matching call did not succeed: {excerpt(last.error or last.summary, 120)}"
            cure = case.run.source.allow_cure(str(wanted)) if last.outcome == "denied" else hit.cure
            yield hit._replace(line=last.line, file=last.agent.file, proof=proof, cure=cure)
        else:
            is_hidden = any(agent.is_hidden for agent in case.run.main.subtree())
            yield hit._replace(proof="no call matches" + "; the log lacks some subagents' calls" * is_hidden)


@rule("forbidden-call", Severity.ERROR)
def forbidden_call(case: Case) -> Iterator[Hit]:
    """A call that matches `--forbid-call` ran."""
    for banned in tool_rules(list(case.options.combined.forbid_call)):
        message = f"a call that matches {banned} ran"
        cure = "check what the call did, and deny it in the agent's permissions"
        if calls := _calls_that_ran(banned, case):
            first = calls[0]
            more = f"; {counted(len(calls) - 1, 'more call')} matched" if calls[1:] else ""
            proof = f"line {first.line}, {first.name} {excerpt(first.summary, 160)}{more}"
            yield Hit(message, proof=proof, cure=cure).of_call(first)
        elif agent := _agent_that_matches(banned, case.run):
            proof = f"the log's record of the {agent.type} subagent shows it"
            file = agent.parent.file if agent.parent else None
            yield Hit(message, agent.line, file, agent=agent.id, proof=proof, cure=cure, at=agent.at)


@rule("over-budget", Severity.ERROR)
def over_budget(case: Case) -> Iterator[Hit]:
    """The run cost more than `--max-cost`."""
    if (most := case.options.max_cost) is None:
        return
    cost, about = (estimated_cost(case.run), "an estimated ") if case.run.cost_usd is None else (case.run.cost_usd, "")
    if cost is not None and cost > most:
        yield Hit(
            f"the run cost {about}${cost:.6g}, and the limit is ${most:.6g}",
            cure="see which agent used the tokens with `stream-audit tree`, and give the agent a budget of its own",
        )


def _calls_that_ran(rule: ToolRule, case: Case) -> list[ToolCall]:
    """Return the calls that match a rule and ran.

    The plain form of a command matches too, such as `git push` for `git -C app push`.
    """
    attempts = (fact for fact in case.facts if isinstance(fact.effect, Attempt) and rule.fits(fact.effect.command))
    plain_fits = {fact.call for fact in attempts}

    def fits(call: ToolCall) -> bool:
        if rule.pattern is None or not call.steps:
            return any(True for _ in _matches(rule, call, case.run))
        ran = [step for step in call.steps if not step.was_skipped]
        is_typed = any(rule.fits(command) for step in ran for command in _commands_in(step.line))
        return rule.covers(call.name, call.kind) and (is_typed or (call in plain_fits and len(ran) == len(call.steps)))

    return [call for call in case.run.calls if call.status not in NEVER_RAN and fits(call)]


def _commands_in(line: str) -> Iterator[str]:
    yield line
    program, *rest = line.split(" ")
    yield " ".join([paths.basename(program), *rest])
    if paths.basename(program) in _RUN_ANOTHER:
        yield from (" ".join(rest[start:]) for start in range(len(rest)))


def _agent_that_matches(rule: ToolRule, run: Run) -> AgentNode | None:
    """A subagent of the forbidden type, or one whose hidden calls are known to include the forbidden tool."""
    for agent in run.main.subtree():
        if agent.parent and rule.is_about(RULE_NAMES[Kind.DELEGATION]) and rule.fits(agent.type or ""):
            return agent
        hidden_tools = {*agent.tools_tried, *(agent.tools_used or ())} - agent.tools.keys() if agent.is_hidden else ()
        if rule.pattern is None and any(rule.covers(tool, run.source.kind_of(tool)) for tool in hidden_tools):
            return agent
    return None


def _changed(case: Case) -> list[str]:
    """Return the files that the run changed.

    The disk decides for the files that it can see, but only if a call could have changed them.
    """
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
    elif rule.fits(call.summary) or any(
        _fits(paths.relative(paths.resolve(path), run.cwd), rule.pattern, run) for path in call.files or [call.summary]
    ):
        yield worked


def _fits(path: str, pattern: str, run: Run) -> bool:
    """Where the log does not show the run's directory, any folder above the file may be it."""
    is_unplaced = run.cwd is None and paths.is_absolute(path)
    return any(globs.matches(name, pattern) for name in (paths.tails(path) if is_unplaced else [path]))


def _agent_finished(rule: ToolRule, run: Run) -> bool:
    finished = (agent for agent in run.main.subtree() if agent.parent and agent.status is AgentStatus.COMPLETED)
    return rule.is_about(RULE_NAMES[Kind.DELEGATION]) and any(rule.fits(agent.type or "") for agent in finished)
