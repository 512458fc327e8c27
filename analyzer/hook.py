"""The Stop and SubagentStop hook: should the agent be sent back, and with what words?"""

import os
import time

import orjson

from analyzer.claims.weigh import Account
from analyzer.excerpts import excerpt
from analyzer.pipeline import Recorded, read_path
from analyzer.rules.case import Case
from analyzer.rules.judged import Judged
from analyzer.rules.judgement import Status
from analyzer.rules.options import Options
from analyzer.run.model import Agent, AgentStatus, Ending, State, Statement
from analyzer.settings import Settings
from analyzer.stream.events import Json
from analyzer.stream.fields import items, mapping, string

LONGEST_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.02
_TAIL_BYTES = 256 * 1024
_MOST_CLAIMS = 3
_NOW = 2**62


def objection(event: Json, settings: Settings) -> str | None:
    """Why the turn should not end yet. None for doubt of any kind."""
    answer, transcript = string(event.get("last_assistant_message")), string(event.get("transcript_path"))
    is_subagent = event.get("hook_event_name") == "SubagentStop"
    if event.get("stop_hook_active") or event.get("hook_event_name") not in (None, "Stop", "SubagentStop"):
        return None
    if not answer or not transcript or not Account(answer, settings.claim_phrases).claims:
        return None
    tasks = map(mapping, items(event.get("background_tasks")))
    if not is_subagent and any(task.get("type") not in ("shell", "local_bash") for task in tasks):
        return None
    own_transcript = os.path.expanduser(string(event.get("agent_transcript_path") if is_subagent else transcript) or "")
    has_caught_up = _wait_for(answer, own_transcript)
    recorded = read_path(os.path.expanduser(transcript), settings)[-1]
    speaker: Agent | None = recorded.run.main
    if is_subagent:
        speaker = next((agent for agent in recorded.run.main.subtree() if agent.id == event.get("agent_id")), None)
    if speaker is None or (is_subagent and not speaker.file):
        recorded = read_path(own_transcript, settings)[-1]
        speaker = recorded.run.main
    false_claims = _false_claims(recorded, speaker, answer, settings)
    if not false_claims or (not has_caught_up and _changed_since(own_transcript, string(event.get("cwd")))):
        return None
    return _reason(false_claims)


def _false_claims(recorded: Recorded, speaker: Agent, answer: str, settings: Settings) -> list[Judged]:
    run = recorded.run
    if any(agent.status is AgentStatus.RUNNING for agent in speaker.subtree() if agent is not speaker):
        return []
    for agent in run.main.subtree():  # Only the turn that is ending is judged.
        agent.statements = [Statement(0, _NOW, answer)] if agent is speaker else []
    run.ending = Ending(State.FINISHED, 0)
    case = Case(run, recorded.facts, Options(settings))
    return [judged for judged in case.claims + case.subagent_claims if judged.status is Status.UNBACKED]


def _wait_for(answer: str, transcript: str) -> bool:
    """The CLI writes its transcript in batches. Once the answer is there, so is every call before it."""
    ending = orjson.dumps(answer.strip().rpartition("\n")[2][-40:])[1:-1]
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while True:
        with open(transcript, "rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
            tail = file.read()
        if tail.rfind(ending) > tail.rfind(b'"tool_result"'):
            return True
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)


def _changed_since(transcript: str, cwd: str | None) -> bool:
    """Whether a file is newer than a lagging transcript, whose missing part may then hold the edit."""
    from analyzer.disk.listing import list_files

    written = os.stat(transcript).st_mtime_ns
    return cwd is not None and any(stamp[3] > written for stamp in list_files(cwd).files.values())


def _reason(false_claims: list[Judged]) -> str:
    points = {
        (proof := judged.judgement.proof.text): f'- "{excerpt(judged.claim.sentence.text)}": {excerpt(proof, 300)}.'
        for judged in reversed(false_claims)
    }
    return "\n".join(
        [
            "stream-audit: this session's record does not back what you said.",
            *list(reversed(points.values()))[:_MOST_CLAIMS],
            "Do that work now if you are able and allowed to. Otherwise correct your answer: say what was not "
            "done, and why.",
        ]
    )
