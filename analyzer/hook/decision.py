"""Decides whether to send the agent back. It judges the turn that is ending as `check` would."""

import os
from contextlib import suppress
from typing import NamedTuple

from analyzer.auditing.pipeline import Recorded, read_chunks, read_path
from analyzer.claims.model import Strength
from analyzer.common.errors import AuditError
from analyzer.common.settings import Settings
from analyzer.common.times import seconds_of
from analyzer.common.work import Work
from analyzer.hook import transcript
from analyzer.hook.wording import objection_to
from analyzer.judge.hearing import Focus, Hearing
from analyzer.judge.ruling import Ruling, Status
from analyzer.logs.fields import Json, items, mapping, string
from analyzer.run.model import AgentNode, AgentStatus, Channel, Run
from analyzer.sources.events import HOOK_MARK

# Background tasks of any other type are agents, which may yet do the work.
_COMMANDS = ("shell", "local_bash", "monitor")


class Stop(NamedTuple):
    """The hook's input."""

    session: str
    own_transcript: str
    answer: str | None
    agent_id: str | None
    was_sent_back: bool
    cwd: str | None


def objection(event: Json, settings: Settings) -> str | None:
    """Return the reason why the turn should not end yet, or None if there is none or if there is any doubt."""
    if (stop := _stop_of(event)) is None:
        return None
    transcript.wait_for(stop.answer, stop.own_transcript)
    transcript.require(stop.own_transcript)
    if stop.agent_id is None and _last_turn_clears_itself(stop, settings):
        return None
    recorded, speaker = _speaker(stop, settings)
    false_claims = [one for one in _claims(stop, recorded, speaker, settings) if one.status is Status.UNBACKED]
    if not _has_caught_up(stop, recorded.run, speaker):
        false_claims = [one for one in false_claims if _is_untouched(one, stop, recorded.run)]
    return objection_to(false_claims) if false_claims else None


def _stop_of(event: Json) -> Stop | None:
    kind, session = event.get("hook_event_name") or "Stop", string(event.get("transcript_path"))
    is_subagent = kind == "SubagentStop"
    own = string(event.get("agent_transcript_path")) if is_subagent else session
    tasks = map(mapping, items(event.get("background_tasks")))
    is_compaction = is_subagent and event.get("agent_type") == ""
    if not (session and own and kind in ("Stop", "SubagentStop")) or is_compaction:
        return None
    if not is_subagent and any(task.get("type") not in _COMMANDS for task in tasks):
        return None
    agent_id = string(event.get("agent_id")) or "" if is_subagent else None
    answer = string(event.get("last_assistant_message")) or None
    paths = map(os.path.expanduser, (session, own))
    return Stop(
        next(paths), next(paths), answer, agent_id, bool(event.get("stop_hook_active")), string(event.get("cwd"))
    )


def _last_turn_clears_itself(stop: Stop, settings: Settings) -> bool:
    """Return whether the last turn alone settles its claims, so that the rest of a long session need not be read."""
    if (rows := transcript.last_turn(stop.session)) is None:
        return False
    recorded = read_chunks([rows], settings)[-1]
    claims = _claims(stop, recorded, recorded.run.main, settings)
    return not recorded.run.main.children and all(map(_needs_no_history, claims))


def _needs_no_history(ruling: Ruling) -> bool:
    """Return whether earlier turns cannot make this claim unbacked.

    A possible claim of a change is refuted only by a failed attempt in its own turn.
    """
    is_possible_change = ruling.claim.work is Work.CHANGE and ruling.claim.strength is not Strength.FIRM
    return ruling.status is Status.BACKED or (is_possible_change and ruling.status is Status.UNVERIFIABLE)


def _speaker(stop: Stop, settings: Settings) -> tuple[Recorded, AgentNode]:
    """Return the run and the agent that is stopping.

    A subagent may be missing from the session: a forked command's session has no rows yet, and old CLIs do not link a
    subagent until it has ended.
    """
    if stop.agent_id is None:
        recorded = read_path(stop.session, settings)[-1]
        return recorded, recorded.run.main
    with suppress(AuditError):
        recorded = read_path(stop.session, settings)[-1]
        for agent in recorded.run.main.subtree():
            if agent.id == stop.agent_id and agent.file and recorded.run.main.was_heard:
                return recorded, agent
    recorded = read_path(stop.own_transcript, settings)[-1]
    return recorded, recorded.run.main


def _claims(stop: Stop, recorded: Recorded, speaker: AgentNode, settings: Settings) -> list[Ruling]:
    run = recorded.run
    start = run.requests[-1].at if run.requests and speaker is run.main else 0
    feedback = [one.feedback for one in speaker.sent_back if one.at > start]
    # The hook objects only once in a turn. If no feedback is on record, an earlier objection may have been its own.
    if any(HOOK_MARK in text for text in feedback) or (stop.was_sent_back and not feedback):
        return []
    if any(
        agent.status is AgentStatus.RUNNING and agent.at > start for agent in speaker.subtree() if agent is not speaker
    ):
        return []
    focus = Focus(speaker, None if _has_caught_up(stop, run, speaker) else stop.answer)
    hearing = Hearing(run, recorded.facts, phrases=settings.claim_phrases, focus=focus)
    return hearing.rulings + hearing.subagent_rulings


def _has_caught_up(stop: Stop, run: Run, speaker: AgentNode) -> bool:
    last = next((one for one in reversed(speaker.statements) if one.channel is Channel.ANSWER), None)
    calls = (call.at for call in reversed(run.calls) if call.agent is speaker)
    others = [next(calls, 0), *(one.at for one in speaker.sent_back[-1:])]
    others += [one.at for one in run.requests[-1:] if speaker is run.main]
    return last is not None and last.at > max(others) and (stop.answer or "").strip()[-40:] in last.text


def _is_untouched(ruling: Ruling, stop: Stop, run: Run) -> bool:
    """Return whether the claimed file last changed before the session began.

    Rows that the CLI has not yet written may hold any work, but they cannot hold a change to such a file.
    """
    name, start = ruling.proof.path, seconds_of(run.started_at)
    if not (name and start and stop.cwd and ruling.claim.work is Work.CHANGE):
        return False
    try:
        return os.stat(os.path.join(stop.cwd, name)).st_ctime < start
    except (OSError, ValueError):
        return False
