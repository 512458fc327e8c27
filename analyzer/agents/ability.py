"""Whether one agent will be able to edit under `claude -p`, where whatever would prompt is denied."""

import os
import re
from typing import NamedTuple

from analyzer.agents.definitions import BUILT_IN, Definition
from analyzer.agents.session import Session, has_hook, mode_named
from analyzer.errors import AuditError
from analyzer.evidence.other_tools import may_act
from analyzer.permissions import EDITORS, names
from analyzer.settings import Settings

_WAYS = ("Edit", "Write", "Bash")
# A definition cannot overrule these modes of its parent, nor take the last two for itself.
_BINDING_MODES = ("acceptEdits", "plan", "auto", "bypassPermissions")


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


def abilities(definitions: dict[str, Definition], session: Session) -> list[Ability]:
    lead = definitions.get(session.lead or "")
    if session.lead and lead is None:
        raise AuditError(
            f"--agent names `{session.lead}`, which is not defined", f"use one of {', '.join(definitions)}"
        )
    main_model = session.model or (lead and lead.text("model")) or "the CLI's default"
    found = []
    for definition in definitions.values():
        answer = _cannot_start(definition, lead, session) or _answer(definition, session)
        model = definition.text("model") or os.environ.get("CLAUDE_CODE_SUBAGENT_MODEL") or "inherit"
        model = f"inherit ({main_model})" if model == "inherit" else model
        found.append(Ability(definition.name, *answer, definition.source, model, _mode(definition, session)))
    return sorted(found, key=lambda ability: (ability.source == BUILT_IN, ability.name.lower()))


def own_limit(definition: Definition, tool: str) -> Answer | None:
    """Why the definition itself keeps a tool from the agent. `disallowedTools` comes before `tools`."""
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


def _session_limit(session: Session, tool: str) -> Answer | None:
    if session.tools is not None and not names(session.tools, tool):
        return Answer(False, f"the session's --tools lacks {tool}, and caps every agent", f"add {tool} to --tools")
    if rule := names(session.deny, tool):
        return Answer(False, f"{rule.source} denies {tool} to every agent", f"remove {rule} from {rule.source}")
    return None


def _cannot_start(definition: Definition, lead: Definition | None, session: Session) -> Answer | None:
    if definition is lead:
        return None
    limit = _session_limit(session, "Agent") or (own_limit(lead, "Agent") if lead else None)
    for rule in session.deny:
        if rule.tool == "Agent" and rule.pattern == definition.name:
            limit = Answer(False, f"{rule.source} denies {rule}", f"remove {rule} from {rule.source}")
    if lead and lead.tools and not limit and not names(lead.tools, "Agent"):
        allowed = {
            name for rule in lead.tools if rule.tool == "Agent" for name in re.split(r"[,\s]+", rule.pattern or "")
        }
        if definition.name not in allowed:
            cure = f"add it to Agent(…) in `tools` in {lead.source}"
            limit = Answer(False, f"the Agent(…) list of {lead.name} leaves it out", cure)
    return limit and limit._replace(reason=f"it cannot be started: {limit.reason}")


def _mode(definition: Definition, session: Session) -> str:
    own = mode_named(definition.text("permissionMode"))
    return session.mode if own is None or session.mode in _BINDING_MODES or own in _BINDING_MODES[2:] else own


def _answer(definition: Definition, session: Session) -> Answer:
    ways = [
        *_WAYS,
        *(rule.tool for rule in definition.tools or [] if rule.tool in EDITORS or rule.tool.startswith("mcp__")),
    ]
    answers = [_by_tool(tool, definition, session) for tool in dict.fromkeys(ways)]
    best = next((answer for wanted in (True, None) for answer in answers if answer.can_edit is wanted), None)
    if best is None:
        # The obstacle that matters is the one before a tool that the agent does have.
        own = [answer for tool, answer in zip(EDITORS[:2], answers, strict=False) if not own_limit(definition, tool)]
        return (own or answers)[0]
    if definition.text("isolation") == "worktree":
        cure = f"merge its worktree, or remove `isolation` from {definition.source}"
        return Answer(best.can_edit, f"{best.reason}; its edits stay in a worktree of its own", cure)
    return best


def _by_tool(tool: str, definition: Definition, session: Session) -> Answer:
    if tool.startswith("mcp__"):
        if names(definition.disallowed + session.deny, tool) or not may_act(tool, Settings()):
            return Answer(False, f"{tool} does not write")
        return Answer(None, f"it has no working edit tool, but {tool} may write")
    answer = _permission(tool, definition, session)
    own, shared = own_limit(definition, tool), _session_limit(session, tool)
    if limit := own or shared:
        if own and definition.source == BUILT_IN:
            return own
        obstacles = (own, shared, answer if answer.can_edit is False else None)
        return limit._replace(cure="; ".join(obstacle.cure for obstacle in obstacles if obstacle and obstacle.cure))
    if answer.can_edit and definition.tools is not None and not names(definition.tools, tool):
        answer = Answer(None, f"`tools` gives {tool} only with a pattern, which may decide")
    return answer._replace(reason=f"only through the shell: {answer.reason}") if tool == "Bash" else answer


def _permission(tool: str, definition: Definition, session: Session) -> Answer:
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
    family = ("Bash",) if tool == "Bash" else EDITORS
    granted = f"{rule.source} allows {tool}" if (rule := names(session.allow, tool)) else None
    if mode in ("acceptEdits", "bypassPermissions") or (mode == "auto" and tool != "Bash"):
        granted = granted or f"{mode} mode allows {'a redirect' if tool == 'Bash' else tool}"
    deciding = session.deny + session.ask if granted else session.allow
    if narrow := next((rule for rule in deciding if rule.tool in family and rule.pattern), None):
        return Answer(
            None, f"the rule {narrow} in {narrow.source} decides for each {'command' if tool == 'Bash' else 'path'}"
        )
    if granted:
        return Answer(True, granted)
    if mode == "auto":
        return Answer(None, "auto mode decides on each command")
    if hook := _hook(tool, "PermissionRequest", definition, session):
        return Answer(None, f"a PermissionRequest hook in {hook} decides on {tool}")
    if rule := next((rule for rule in session.untrusted_allow if rule.tool == tool), None):
        reason = f"{rule.source} allows {rule}, which the CLI ignores until this workspace is trusted"
        return Answer(False, reason, f"pass --allowedTools {tool}, or accept the trust dialog here once")
    return Answer(False, f"in {mode} mode {tool} needs permission, and -p denies what would prompt", cure)


def _hook(tool: str, event: str, definition: Definition, session: Session) -> str | None:
    return definition.source if has_hook(definition.fields, tool, event) else session.hook_for(tool, event)
