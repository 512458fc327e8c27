"""Decides whether one agent will be able to edit under `claude -p`, which denies any call that would prompt."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from analyzer.agents.definitions import BUILT_IN, Definition
from analyzer.agents.hooks import has_hook
from analyzer.agents.known_settings import mode_named
from analyzer.agents.session import BEYOND_A_PROJECT, PlannedSession
from analyzer.common.errors import AuditError
from analyzer.common.permissions import EDITORS, names
from analyzer.common.settings import Settings
from analyzer.evidence.other_tools import may_act
from analyzer.sources.claude.tools import AGENT_TOOLS, SHELL_TOOLS, kind_of

_WAYS = ("Edit", "Write", "Bash")
_BINDING_MODES = ("acceptEdits", "plan", *BEYOND_A_PROJECT)  # A definition cannot overrule these modes of its parent.


class Answer(NamedTuple):
    can_edit: bool | None  # None when a path rule, a hook or a server decides.
    reason: str
    cure: str | None = None


class Ability(NamedTuple):
    name: str
    can_edit: bool | None
    reason: str
    cure: str | None
    source: str
    model: str
    permission_mode: str


def abilities(definitions: dict[str, Definition], session: PlannedSession) -> list[Ability]:
    lead = definitions.get(session.lead or "")
    if session.lead and lead is None:
        raise AuditError(
            f"--agent names `{session.lead}`, which is not defined", f"use one of {', '.join(definitions)}"
        )
    main_model = session.model or (lead and lead.text("model")) or "the CLI's default"
    found = []
    for definition in definitions.values():
        answer = _cannot_start(definition, lead, session) or _answer(definition, session)
        if answer.can_edit and (doubt := next(_doubts(definition, lead, session), None)):
            answer = Answer(None, f"{answer.reason}, but {doubt}")
        model = definition.text("model") or session.variable("CLAUDE_CODE_SUBAGENT_MODEL") or "inherit"
        model = f"inherit ({main_model})" if model == "inherit" else model
        found.append(Ability(definition.name, *answer, definition.source, model, _mode(definition, session)))
    return sorted(found, key=lambda ability: (ability.source == BUILT_IN, ability.name.lower()))


def own_limit(definition: Definition, tool: str) -> Answer | None:
    """Return why the definition itself denies the agent a tool, if it does. `disallowedTools` overrides `tools`."""
    if definition.source == BUILT_IN and (names(definition.disallowed, tool) or not _lists(definition, tool)):
        return Answer(False, f"this built-in agent has no {tool}", "give the work to an agent that has one")
    if names(definition.disallowed, tool):
        return Answer(
            False, f"`disallowedTools` names {tool}", f"remove {tool} from `disallowedTools` in {definition.source}"
        )
    if not _lists(definition, tool):
        return Answer(False, f"`tools` lacks {tool}", f"add {tool} to `tools` in {definition.source}")
    return None


def _lists(definition: Definition, tool: str) -> bool:
    return definition.tools is None or any(rule.tool in (tool, "*") for rule in definition.tools)


def _session_limit(session: PlannedSession, tool: str) -> Answer | None:
    if session.tools is not None and not names(session.tools, tool):
        return Answer(
            False, f"the session's --tools lacks {tool}, and that flag limits every agent", f"add {tool} to --tools"
        )
    if rule := names(session.deny, tool):
        return Answer(False, f"{rule.source} denies {tool} to every agent", f"remove {rule} from {rule.source}")
    return None


def _cannot_start(definition: Definition, lead: Definition | None, session: PlannedSession) -> Answer | None:
    if session.is_refused_to_root:
        return Answer(False, "the CLI refuses to skip permissions for root", "run as another user")
    if definition is lead:
        return None
    limit = _session_limit(session, "Agent") or (own_limit(lead, "Agent") if lead else None)
    if definition.text("isolation") == "worktree" and session.files.repository is None:
        limit = Answer(False, "a worktree needs a git repository", f"remove `isolation` from {definition.source}")
    for rule in session.ask + session.deny:
        if rule.is_about("Agent") and rule.fits(definition.name):
            verb = "denies" if rule in session.deny else "asks before"
            limit = Answer(False, f"{rule.source} {verb} {rule}", f"remove {rule} from {rule.source}")
    limit = limit or (lead and _left_out_by(lead, definition))
    return limit and limit._replace(reason=f"it cannot be started: {limit.reason}")


def _left_out_by(lead: Definition, definition: Definition) -> Answer | None:
    if not lead.tools or names(lead.tools, "Agent"):
        return None
    lists = (rule.pattern or "" for rule in lead.tools if rule.tool == "Agent")
    if any(definition.name in re.split(r"[,\s]+", listed) for listed in lists):
        return None
    return Answer(
        False, f"the Agent(…) list of {lead.name} leaves it out", f"add it to Agent(…) in `tools` in {lead.source}"
    )


def _doubts(definition: Definition, lead: Definition | None, session: PlannedSession) -> Iterator[str]:
    """Yield what could still stop an agent that has a way to edit."""
    for tool in sorted(AGENT_TOOLS) if definition is not lead else ():
        if hook := _hook(tool, "PreToolUse", lead or definition, session):
            yield f"a PreToolUse hook in {hook} decides whether it is started"
    if hook := _hook("Read", "PreToolUse", definition, session):
        yield f"a PreToolUse hook in {hook} decides on the Read before an edit"
    for rule in session.deny + session.ask:
        if rule.is_about("Read") and not (rule.pattern or "").rpartition("/")[2].startswith("."):
            yield f"the rule {rule} in {rule.source} decides which files it may read"
    yield from (f"the effect of {what} is not modelled" for what in session.unmodelled())


def _mode(definition: Definition, session: PlannedSession) -> str:
    own = mode_named(definition.text("permissionMode"))
    return session.mode if own is None or session.mode in _BINDING_MODES or own in BEYOND_A_PROJECT else own


def _answer(definition: Definition, session: PlannedSession) -> Answer:
    ways = [
        *_WAYS,
        *(
            rule.tool
            for rule in definition.tools or []
            if rule.tool in {*EDITORS, *SHELL_TOOLS} or rule.tool.startswith("mcp__")
        ),
    ]
    answers = [_by_tool(tool, definition, session) for tool in dict.fromkeys(ways)]
    best = next((answer for wanted in (True, None) for answer in answers if answer.can_edit is wanted), None)
    if best is None:
        # Report the obstacle to a tool that the agent does have, since that is the one that matters.
        own = [answer for tool, answer in zip(EDITORS[:2], answers, strict=False) if not own_limit(definition, tool)]
        return (own or answers)[0]
    if definition.text("isolation") == "worktree":
        cure = f"merge its worktree, or remove `isolation` from {definition.source}"
        return Answer(best.can_edit, f"{best.reason}; its edits stay in a worktree of its own", cure)
    return best


def _by_tool(tool: str, definition: Definition, session: PlannedSession) -> Answer:
    if tool.startswith("mcp__"):
        if names(definition.disallowed + session.deny, tool) or not may_act(tool, kind_of(tool), Settings()):
            return Answer(False, f"{tool} does not write")
        return Answer(None, f"it has no working edit tool, but {tool} may write")
    answer = _permission(tool, definition, session)
    if tool == "Monitor" and answer.can_edit:  # Its command needs Bash's permission too.
        answer = _permission("Bash", definition, session)
    own, shared = own_limit(definition, tool), _session_limit(session, tool)
    if limit := own or shared:
        if own and definition.source == BUILT_IN:
            return own
        obstacles = (own, shared, answer if answer.can_edit is False else None)
        return limit._replace(cure="; ".join(obstacle.cure for obstacle in obstacles if obstacle and obstacle.cure))
    if tool in EDITORS and (unread := _session_limit(session, "Read") or own_limit(definition, "Read")):
        reason = f"{unread.reason}, and a file must be read before it is changed"
        return Answer(None if tool == "Write" and answer.can_edit else False, reason, unread.cure)
    if answer.can_edit and definition.tools is not None and not names(definition.tools, tool):
        answer = Answer(None, f"`tools` gives {tool} only with a pattern, which may decide")
    return answer._replace(reason=f"only through the shell: {answer.reason}") if tool in SHELL_TOOLS else answer


def _permission(tool: str, definition: Definition, session: PlannedSession) -> Answer:
    mode = _mode(definition, session)
    own_mode = f"set `permissionMode: acceptEdits` in {definition.source}" if mode != session.mode else None
    cure = own_mode or "run with --permission-mode acceptEdits"
    if mode == "plan":
        return Answer(False, "plan mode allows no edit", cure)
    if hook := _hook(tool, "PreToolUse", definition, session):
        return Answer(None, f"a PreToolUse hook in {hook} decides on {tool}")
    if rule := names(session.ask, tool):
        return Answer(
            False,
            f"{rule.source} asks before {tool}, and -p denies what would prompt",
            f"remove that ask rule from {rule.source}",
        )
    family = (tool,) if tool in SHELL_TOOLS else EDITORS
    granted = f"{rule.source} allows {tool}" if (rule := names(session.allow, tool)) else None
    if mode == "bypassPermissions" or (mode == "acceptEdits" and tool in (*EDITORS, "Bash")):
        granted = granted or f"{mode} mode allows {'a redirect' if tool == 'Bash' else tool}"
    deciding = session.deny + session.ask if granted else session.allow
    if narrow := next((rule for rule in deciding if rule.tool in family and rule.pattern), None):
        return Answer(
            None,
            f"the rule {narrow} in {narrow.source} decides for each {'command' if tool in SHELL_TOOLS else 'path'}",
        )
    return Answer(True, granted) if granted else _not_granted(tool, cure, definition, session)


def _not_granted(tool: str, cure: str, definition: Definition, session: PlannedSession) -> Answer:
    mode = _mode(definition, session)
    if mode == "auto":
        return Answer(None, "auto mode decides, if the account and the model have it")
    if hook := _hook(tool, "PermissionRequest", definition, session):
        return Answer(None, f"a PermissionRequest hook in {hook} decides on {tool}")
    if decider := session.flags.permission_prompt_tool:
        return Answer(None, f"the tool {decider} decides on {tool}")
    if rule := next((rule for rule in session.untrusted_allow if rule.tool == tool), None):
        reason = f"{rule.source} allows {rule}, which the CLI ignores until this workspace is trusted"
        return Answer(False, reason, f"pass --allowedTools {tool}, or accept the trust dialog here once")
    return Answer(False, f"in {mode} mode {tool} needs permission, and -p denies what would prompt", cure)


def _hook(tool: str, event: str, definition: Definition, session: PlannedSession) -> str | None:
    return definition.source if has_hook(definition.fields, tool, event) else session.hook_for(tool, event)
