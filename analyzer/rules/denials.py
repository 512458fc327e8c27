"""Refused calls, each with the narrowest permission rule that would have let it run."""

import re
from itertools import takewhile
from typing import NamedTuple

from analyzer.common import paths
from analyzer.common.lazy import Pattern, words
from analyzer.common.permissions import RULE_NAMES, domain_rule
from analyzer.common.work import CHECKS
from analyzer.masking import mask
from analyzer.masking.excerpts import excerpt
from analyzer.masking.secret_files import WITHHELD_COMMAND
from analyzer.run.model import CallStatus, Run, ShellStep, ToolCall
from analyzer.sources.calls import Kind

_SUBCOMMAND = Pattern(r"[a-z][a-z0-9:_-]*")
# A rule for any command with one of these prefixes would allow too much, so only the exact command is offered.
_TOO_MIGHTY = words(
    """bash sh zsh dash eval exec source . env sudo xargs find timeout nohup time python python3 node bun deno ruby
    perl php awk sed rm mv cp chmod chown dd tee cat echo printf curl wget ssh
    kill pkill pwsh powershell"""
)
_RUNS_ANOTHER = words("run exec -m dlx x compose")
_HAS_TWO_LEVELS = words("gh glab aws gcloud az")
_ONLY_MOVES = words("cd pushd popd : true")
_LONGEST_RULE = 160


class Refused(NamedTuple):
    calls: list[ToolCall]
    allow: str | None  # One rule, or several with commas between. None where no narrow one would help.
    cause: str


def denials_of(run: Run) -> list[Refused]:
    groups: dict[tuple[str, str | None, str], Refused] = {}
    for call in run.calls:
        if call.status in (CallStatus.DENIED, CallStatus.BLOCKED_BY_HOOK) and not call.refused_by_person:
            is_hook = call.status is CallStatus.BLOCKED_BY_HOOK
            allow, cause = (None, "blocked-by-hook") if is_hook else (_rule_for(call, run), "permission-denied")
            groups.setdefault((call.name, allow, cause), Refused([], allow, cause)).calls.append(call)
    return list(groups.values())


def denial_cure(refused: Refused, run: Run) -> str:
    first = refused.calls[0]
    if refused.allow:
        return run.source.allow_cure(rules=[refused.allow])
    if first.name in run.source.asking_tools and first.status is CallStatus.DENIED:
        return "nobody was there to answer; settle the matter in the prompt, or tell the agent to decide for itself"
    if run.source.takes_call_rules and first.kind is Kind.SHELL and first.status is CallStatus.DENIED:
        return f"no narrow rule allows this command: {excerpt(first.error, 120)}"
    if run.source.takes_call_rules or first.status is CallStatus.BLOCKED_BY_HOOK:
        return f"no permission rule would allow this: {excerpt(first.error, 120)}"
    return run.source.allow_cure("the call")


def _rule_for(call: ToolCall, run: Run) -> str | None:
    if not run.source.takes_call_rules or call.name in run.source.asking_tools:
        return None
    if call.kind is Kind.SHELL:
        return _rule_for_command(call)
    if call.kind in (Kind.EDIT, Kind.READ):
        path = paths.relative(paths.resolve(call.summary, run.cwd), run.cwd)
        return _written(RULE_NAMES[call.kind], f"/{path}" if path.startswith("/") else path)
    if call.kind is Kind.FETCH:
        return _written(call.name, domain_rule(call.summary))
    if call.kind is Kind.SKILL:
        return _written(call.name, call.summary)
    return call.name if call.name.replace("-", "_").isidentifier() else None


def _rule_for_command(call: ToolCall) -> str | None:
    steps = [step for step in call.steps if step.line and step.line.split()[0] not in _ONLY_MOVES]
    # A bare `cat` only hands on a here-document, as for a commit's message. If it writes a file, no rule is narrow.
    if any(step.line == "cat" and step.acts for step in steps) or call.summary.startswith(WITHHELD_COMMAND):
        return None
    steps = [step for step in steps if step.line != "cat"]
    # The CLI names the part that needs approval, if the command has several.
    named = [step for step in steps if re.search(rf"(?<!\w){re.escape(step.line[:30])}", call.error)]
    needing = named or [step for step in steps if step.acts] or steps[:1]
    rules = [_written(call.name, _command_pattern(step), is_prefix=True) for step in needing]
    return ",".join(dict.fromkeys(filter(None, rules))) if rules and all(rules) else None


def _command_pattern(step: ShellStep) -> str:
    program, *rest = step.line.split()
    if (
        rest[:1]
        and rest[0] in _RUNS_ANOTHER
        and rest[1:]
        and _SUBCOMMAND.fullmatch(rest[1])
        and rest[1] not in _TOO_MIGHTY
    ):
        return f"{program} {rest[0]} {rest[1]}:*"
    named = list(takewhile(_SUBCOMMAND.fullmatch, rest[: 2 if program in _HAS_TWO_LEVELS else 1]))
    is_open = paths.basename(program) in _TOO_MIGHTY or not (_RUNS_ANOTHER | _TOO_MIGHTY).isdisjoint(named)
    if is_open or not (named or _is_harmless_alone(program)):
        return "" if step.had_quotes else step.line
    return " ".join([program, *named]) + ":*"


def _is_harmless_alone(program: str) -> bool:
    from analyzer.evidence.shell import tables  # A run without commands needs none of them.

    return program in tables.READ_ONLY or program in tables.TEST_RUNNERS or tables.WORKERS.get(program) in CHECKS


def _written(tool: str, pattern: str, *, is_prefix: bool = False) -> str | None:
    """Return a permission rule, or None if text from the log would widen it, end it early or put a secret in it."""
    literal = pattern.removesuffix(":*") if is_prefix else pattern
    is_plain = literal.isprintable() and not any(sign in literal for sign in "*(),…") and mask(literal) == literal
    return f"{tool}({pattern})" if literal and is_plain and len(pattern) < _LONGEST_RULE else None
