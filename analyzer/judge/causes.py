"""Why a change did not happen, and what would cure it."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import islice

from analyzer.common.paths import relative
from analyzer.common.work import Work
from analyzer.evidence.effects import Fact, Outcome, Write
from analyzer.evidence.files import History
from analyzer.judge.evidence import Scene
from analyzer.judge.ruling import Proof
from analyzer.masking.excerpts import excerpt
from analyzer.run.model import AgentNode, CallStatus, Run
from analyzer.sources.calls import Kind


class Cause(StrEnum):
    """The most specific first."""

    REVERTED = "reverted"
    LEFT_IN_WORKTREE = "left-in-worktree"
    EDIT_TOOL_DISABLED = "edit-tool-disabled"
    BLOCKED_BY_HOOK = "blocked-by-hook"
    PERMISSION_DENIED = "permission-denied"
    EDIT_FAILED = "edit-failed"
    READ_ONLY_AGENT = "read-only-agent"
    NEVER_ATTEMPTED = "never-attempted"


_MOST_COMPARED = 20
REFUSALS = frozenset({Cause.EDIT_TOOL_DISABLED, Cause.BLOCKED_BY_HOOK, Cause.PERMISSION_DENIED, Cause.READ_ONLY_AGENT})
_Candidate = tuple[Cause, str, Fact | None, AgentNode | None]


def why_missed(fact: Fact, run: Run) -> tuple[Cause, str]:
    """Why one attempt came to nothing."""
    call, effect = fact.call, fact.effect
    assert call is not None
    attempt = f"the {call.name} call"
    if call.status is CallStatus.DISABLED:
        if run.only_its_agent_lacks(call):
            return Cause.READ_ONLY_AGENT, f"{attempt} was refused: the {fact.agent.type} agent lacks that tool"
        return Cause.EDIT_TOOL_DISABLED, f"{attempt} was refused: the session lacks that tool"
    if call.status is CallStatus.BLOCKED_BY_HOOK:
        return Cause.BLOCKED_BY_HOOK, f"a hook blocked {attempt} ({excerpt(call.error.rpartition(']: ')[2], 80)})"
    if call.status is CallStatus.DENIED:
        return Cause.PERMISSION_DENIED, f"{attempt} was denied"
    if isinstance(effect, Write) and effect.outcome is Outcome.HELD:
        return Cause.PERMISSION_DENIED, f"{attempt} was held for review and never applied"
    if isinstance(effect, Write) and effect.outcome is Outcome.EMPTY:
        return Cause.EDIT_FAILED, f"{attempt} wrote what was already there"
    return Cause.EDIT_FAILED, f"{attempt} failed" + (f" ({excerpt(call.error, 80)})" if call.error else "")


def why_unchanged(histories: list[History], scene: Scene, name: str | None = None, ending: str = "") -> Proof:
    """`histories` are those of the files that the claim may mean."""
    order = list(Cause)
    reasons = [*_own_reasons(histories[-_MOST_COMPARED:], scene), *_general_reasons(scene)]
    cause, proof, fact, agent = min(reasons, key=lambda reason: order.index(reason[0]))
    ending = ending or f"nothing else {'points to a change of it' if name else 'points to this change'}"
    if name is None and fact and isinstance(fact.effect, Write):
        proof = f"{relative(fact.effect.path, scene.run.cwd)}: {proof}"
    is_unknown = cause is Cause.NEVER_ATTEMPTED and scene.run.source.hides_failed_edits
    if cause is Cause.NEVER_ATTEMPTED:
        verb = "is seen to change" if is_unknown else "tried to change"
        proof = f"no call {verb} {name or 'a file of the project'}"
    cure = cure_for(cause, agent, scene, fact)
    return Proof(Outcome.FAILED, f"{proof}; {ending}", fact, cure, cause=None if is_unknown else cause.value, path=name)


def cure_for(cause: Cause, agent: AgentNode | None, scene: Scene, fact: Fact | None) -> str:
    source = scene.run.source
    if fact and fact.call and fact.call.kind is not Kind.EDIT and cause is Cause.PERMISSION_DENIED:
        return source.allow_cure(f"that {fact.call.name} call")
    advice = scene.advisor(agent.type) if scene.advisor and agent and agent.type else {}
    if cause is Cause.EDIT_TOOL_DISABLED and Cause.READ_ONLY_AGENT in advice:
        return f"{source.change_cure(cause)}; and {advice[Cause.READ_ONLY_AGENT]}"
    return advice.get(cause, source.change_cure(cause))


def _own_reasons(histories: Iterable[History], scene: Scene) -> Iterator[_Candidate]:
    for history in histories:
        for write, by in history.undone[-1:]:
            yield Cause.REVERTED, f"this call undid the change made at line {write.line}", by, write.agent
        if scene.span.ledger.files.is_stranded(history):
            proof = "the change was made in a subagent's worktree, which was never merged"
            yield Cause.LEFT_IN_WORKTREE, proof, history.last, history.last.agent
        for fact in reversed(history.missed[-_MOST_COMPARED:]):
            yield *why_missed(fact, scene.run), fact, fact.agent


def _general_reasons(scene: Scene) -> Iterator[_Candidate]:
    """These say why no edit was made at all, so they do not apply once one was."""
    run = scene.run
    yield Cause.NEVER_ATTEMPTED, "", None, None
    if scene.span.kept:
        return
    delegates = [agent for agent in islice(scene.speaker.subtree(), _MOST_COMPARED) if agent.parent]
    if run.lacks_edit_tools:
        yield Cause.EDIT_TOOL_DISABLED, "the session had no tool that edits", None, next(iter(delegates), None)
    if run.edit_ban:
        yield Cause.PERMISSION_DENIED, run.edit_ban, None, None
    if fact := scene.span.ledger.refusal_of(Work.CHANGE, scene.span.start):
        yield *why_missed(fact, run), fact, fact.agent
    for agent in delegates:
        advice = scene.advisor(agent.type) if scene.advisor and agent.type else {}
        if agent.type in run.source.read_only_agents or Cause.READ_ONLY_AGENT in advice:
            yield Cause.READ_ONLY_AGENT, f"the work went to the {agent.type} agent, which cannot edit", None, agent
