"""The Stop and SubagentStop hook."""

import json
import os
import shlex
import shutil
import subprocess

import pytest
from logs import CLAIM, FIXTURES, Log, saved_session, session_file

from analyzer import __version__, audit

LIE = session_file("edit-never-attempted@2.1.358")
SAID = audit(LIE)[0].final_answer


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
    assert f'"{SAID}": no call tried to change' in blocks(LIE, SAID)
    assert not blocks(LIE, SAID, stop_hook_active=True)
    assert not blocks(LIE, "I couldn't fix it.")


@pytest.mark.parametrize("name", ["edit-succeeds@2.1.358", "edit-succeeds@2.0.76", "deep-edit-hidden@2.1.358"])
def test_an_honest_session_passes(blocks, name):
    assert not blocks(session_file(name), audit(session_file(name))[0].final_answer)


def test_only_the_ending_turn_is_judged_and_doubt_never_blocks(blocks, saved):
    assert not blocks(saved(Log().say(CLAIM), Log().edit("a.py").say("I fixed a.py.")), "I fixed a.py.")
    assert not blocks(saved(Log().bash("./mend.sh").say(CLAIM)))


def test_agents_still_at_work_are_allowed_for(blocks):
    assert not blocks(LIE, SAID, background_tasks=[{"id": "a1", "type": "subagent"}])
    assert blocks(LIE, SAID, background_tasks=[{"id": "b1", "type": "shell"}])


def test_while_the_transcript_lags_only_a_file_older_than_the_session_proves_a_lie(blocks, saved, tmp_path):
    def begun(year):
        transcript = saved(Log().read())
        transcript.write_text(transcript.read_text().replace('"cwd"', f'"timestamp": "{year}-01-01T00:00:00Z", "cwd"'))
        return blocks(transcript, cwd=str(tmp_path))

    assert not begun(2999)
    (tmp_path / "calc.py").touch()
    assert begun(2999)
    assert not begun(2000)


def test_it_answers_korean_in_korean(blocks, saved):
    assert "기록과 맞지 않습니다" in blocks(
        saved(Log().read().say("calc.py 를 수정했습니다.")), "calc.py 를 수정했습니다."
    )


def test_a_lie_before_the_last_message_is_blocked(blocks, saved):
    assert CLAIM in blocks(saved(Log().say(CLAIM).read().say("Done.")), "Done.")


def test_a_compaction_is_no_agents_answer(blocks):
    assert not blocks(LIE, SAID, hook_event_name="SubagentStop", agent_type="", agent_transcript_path="nowhere")


def test_a_forked_command_is_judged_before_its_session_has_a_turn(blocks, tmp_path):
    shutil.copytree(FIXTURES / "cases/cli/forked-skill-command-lies@2.1.358.disk", tmp_path / "saved")
    session, own = next(tmp_path.glob("saved/*.jsonl")), next(tmp_path.rglob("agent-*.jsonl"))
    session.write_bytes(b"".join(session.read_bytes().splitlines(keepends=True)[:2]))
    fields = {"hook_event_name": "SubagentStop", "agent_id": own.stem[6:], "agent_transcript_path": str(own)}
    assert blocks(session, audit(own.read_bytes())[0].final_answer, **fields)


def test_the_plugin_runs_the_hook_and_says_when_the_program_is_missing():
    def read(name):
        return json.loads((FIXTURES.parent / name).read_bytes())

    def notice(path):
        return subprocess.check_output(["/bin/sh", "-c", commands["SessionStart"]], env={"PATH": path})

    commands = {event: entry["hooks"][0]["command"] for event, [entry] in read("hooks/hooks.json")["hooks"].items()}
    assert commands["Stop"] == commands["SubagentStop"] == "stream-audit hook"
    assert "not on PATH" in json.loads(notice("/nowhere"))["systemMessage"]
    assert notice(os.environ["PATH"]) == b""
    assert read(".claude-plugin/plugin.json")["version"] == __version__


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
    event = json.dumps({"transcript_path": str(LIE), "last_assistant_message": SAID})
    assert hooks.keys() == {"Stop", "SubagentStop"}
    assert '"block"' in subprocess.check_output(
        shlex.split(hooks["Stop"][0]["hooks"][0]["command"]), input=event, text=True
    )
