"""Turns the flags of `claude` into those of `agents`, so that a job's command line can be pasted as it is.

The tables follow `claude --help` in Claude Code 2.1.358. A flag that is in none of them is left for typer to refuse,
since a misspelt `--allowedTools` would otherwise give a wrong answer in silence.
"""

import os
from collections import deque

from analyzer.common.errors import AuditError
from analyzer.common.lazy import words

_TOOL_LISTS = words("--tools --allowedTools --allowed-tools --disallowedTools --disallowed-tools")
_OWN_WITH_A_VALUE = words(
    """--permission-mode --agents --agent --model --settings --setting-sources --plugin-dir --managed-dir --format
    --permission-prompt-tool"""
)
_IGNORED = words(
    """-p --print -c --continue --verbose --allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader
    --brief --chrome --no-chrome --disable-slash-commands --exclude-dynamic-system-prompt-sections --fork-session --ide
    --forward-subagent-text --include-hook-events --include-partial-messages --no-session-persistence --tmux
    --replay-user-messages --strict-mcp-config"""
)
_IGNORED_WITH_A_VALUE = words(
    """--append-system-prompt --append-system-prompt-file --system-prompt --system-prompt-file --system-prompt-snapshot
    --autocompact --debug-file --effort --fallback-model --input-format --output-format --json-schema --max-budget-usd
    --max-turns -n --name --session-id"""
)
_IGNORED_WITH_AN_OPTIONAL_VALUE = words("-d --debug -r --resume --from-pr --prompt-suggestions")
_IGNORED_LISTS = words("--mcp-config --betas --file")
# These may change the answer in a way that is not modelled. Each has a value or may have one.
_UNMODELLED = words("--permission-prompts --plugin-url -w --worktree --cloud --environment")
_LISTS = _TOOL_LISTS | _IGNORED_LISTS | {"--add-dir"}


def as_own_flags(arguments: list[str]) -> list[str]:
    """Translate the arguments. A word that belongs to no flag is the folder, unless it is the prompt of `-p`."""
    rest, flags, operands = deque(arguments), list[str](), list[str]()
    while rest:
        word = rest.popleft()
        if word == "--":
            operands += rest
            break
        if not word.startswith("-"):
            operands.append(word)
            continue
        flag, has_value, value = word.partition("=")
        values = [value] if has_value else _take_values(flag, rest, has_folder=bool(operands))
        flags += _translated(flag, values)
    if {"-p", "--print"} & set(arguments) and operands and not os.path.isdir(operands[-1]):
        operands.pop()
    return [*flags, "--", *operands]


def _take_values(flag: str, rest: deque[str], *, has_folder: bool) -> list[str]:
    needs_one = flag in _OWN_WITH_A_VALUE or flag in _IGNORED_WITH_A_VALUE or flag in _LISTS
    may_have_one = flag in _IGNORED_WITH_AN_OPTIONAL_VALUE or flag in _UNMODELLED
    if not rest or not (needs_one or (may_have_one and not rest[0].startswith("-"))):
        return []
    values = [rest.popleft()]
    while flag in _LISTS and rest and not rest[0].startswith("-"):
        values.append(rest.popleft())
    if len(values) > 1 and not has_folder and os.path.isdir(values[-1]):  # As in `--tools Read DIR`.
        rest.appendleft(values.pop())
    return values


def _translated(flag: str, values: list[str]) -> list[str]:
    if flag in _IGNORED | _IGNORED_WITH_A_VALUE | _IGNORED_WITH_AN_OPTIONAL_VALUE | _IGNORED_LISTS:
        return []
    if flag in _UNMODELLED:
        return [f"--unmodelled={flag}"]
    if not values and (flag in _LISTS or flag in _OWN_WITH_A_VALUE):
        raise AuditError(f"{flag} needs a value", "see stream-audit agents --help")
    if flag in _TOOL_LISTS:
        return [f"{flag}={','.join(values)}"]
    return [f"{flag}={value}" for value in values] or [flag]
