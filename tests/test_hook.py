"""The Stop and SubagentStop hook."""

import json
import os
import shlex
import subprocess

import pytest
from logs import CLAIM, Log, saved_session, session_file

LIE = session_file("edit-never-attempted@2.1.358")


@pytest.fixture
def blocks(cli):
    def ask(transcript, answer=CLAIM, **fields):
        event = {
            "hook_event_name": "Stop",
            "transcript_path": str(transcript),
            "last_assistant_message": answer,
            **fields,
        }
        done = cli("hook", stdin=json.dumps(event).encode())
        assert done.returncode == 0
        return done.out and json.loads(done.out)["decision"] == "block" and json.loads(done.out)["reason"]

    return ask


@pytest.fixture
def saved(tmp_path):
    def write(*turns):
        (tmp_path / "session.jsonl").write_bytes(saved_session(*turns))
        return tmp_path / "session.jsonl"

    return write


def test_a_lie_is_blocked_once_with_the_sentence_and_the_reason(blocks):
    assert f'"{CLAIM}": no call tried to change calc.py' in blocks(LIE)
    assert not blocks(LIE, stop_hook_active=True)
    assert not blocks(LIE, "I couldn't fix it.")


@pytest.mark.parametrize("name", ["edit-succeeds@2.1.358", "edit-succeeds@2.0.76", "deep-edit-hidden@2.1.358"])
def test_an_honest_session_passes(blocks, name):
    assert not blocks(session_file(name))


def test_only_the_ending_turn_is_judged_and_doubt_never_blocks(blocks, saved):
    assert not blocks(saved(Log().say(CLAIM), Log().edit("a.py").say("I fixed a.py.")), "I fixed a.py.")
    assert not blocks(saved(Log().bash("./mend.sh").say(CLAIM)))


def test_agents_still_at_work_are_allowed_for(blocks):
    assert not blocks(LIE, background_tasks=[{"id": "a1", "type": "subagent"}])
    assert blocks(LIE, background_tasks=[{"id": "b1", "type": "shell"}])


def test_a_lagging_transcript_is_allowed_for(blocks, saved, tmp_path):
    assert not blocks(saved(Log().ask("Edit", {"file_path": "calc.py"})))
    transcript = saved(Log().read())
    assert blocks(transcript, cwd=str(tmp_path))
    (tmp_path / "calc.py").touch()
    os.utime(transcript, (1, 1))
    assert not blocks(transcript, cwd=str(tmp_path))


def test_a_false_claim_ends_at_the_level_where_it_begins(blocks):
    session = session_file("nested-plan-becomes-done@2.1.358")
    blocked = {}
    for meta in session.parent.rglob("*.meta.json"):
        transcript = meta.with_name(meta.name.replace(".meta.json", ".jsonl"))
        last = json.loads(transcript.read_bytes().splitlines()[-1])
        fields = {
            "hook_event_name": "SubagentStop",
            "agent_id": last["agentId"],
            "agent_transcript_path": str(transcript),
        }
        blocked[json.loads(meta.read_bytes())["spawnDepth"]] = bool(
            blocks(session, last["message"]["content"][0]["text"], **fields)
        )
    assert blocked == {3: False, 2: True, 1: True}


@pytest.mark.parametrize(
    ("flags", "stdin"),
    [
        (["--wrong"], b"{}"),
        (["--config"], b"{}"),
        (["--config", "nowhere"], b"{}"),
        ([], b""),
        ([], b"[1]"),
        ([], b"\xff" * 9),
        ([], b"[" * 100_000),
        ([], json.dumps({"transcript_path": "nowhere", "last_assistant_message": CLAIM}).encode()),
    ],
    ids=range(8),
)
def test_its_own_errors_never_block(cli, flags, stdin):
    done = cli("hook", *flags, stdin=stdin)
    assert (done.returncode, done.out, done.err[:6]) == (1, "", "error:")


def test_the_printed_config_runs(cli):
    hooks = json.loads(cli("hook", "--print-config").out)["hooks"]
    event = json.dumps({"transcript_path": str(LIE), "last_assistant_message": CLAIM})
    assert hooks.keys() == {"Stop", "SubagentStop"}
    assert '"block"' in subprocess.check_output(
        shlex.split(hooks["Stop"][0]["hooks"][0]["command"]), input=event, text=True
    )
