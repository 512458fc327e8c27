"""What is particular to Codex: wrapped commands, processes, scripts, and subagents in files of their own."""

import json
import shutil

import pytest
from agent_logs import OTHER_AGENTS, PATCH, PATCHED, CodexRollout, CodexStream, as_bytes, flat, report_of
from logs import CLAIM, table

from analyzer import audit
from analyzer.sources.codex.commands import command_of

STREAM, SAVED = CodexStream(), CodexRollout()
GREEN, RED = "===== 3 passed in 0.1s =====", "===== 1 failed, 2 passed in 0.1s ====="
PASSES = "All tests pass."
CHILD = "01a2c3c1-368d-7ae1-abad-11028a1abc00"


@pytest.mark.parametrize(
    ("logged", "script", "is_powershell"),
    [
        ("/bin/bash -lc ls", "ls", False),
        ("""/bin/bash -lc "sed -i 's|a"'$|b|'"' x \\"\\$A\\"\"""", "sed -i 's|a$|b|' x \"$A\"", False),
        ("bash -lc cat a.py | wc", "cat a.py | wc", False),
        (
            r""""C:\\Program Files\\PowerShell\\7\\pwsh.exe" -NoProfile -Command 'Get-Content a.py' """.strip(),
            "Get-Content a.py",
            True,
        ),
        (["zsh", "-c", "echo 'it''s' > a"], "echo 'it''s' > a", False),
        (["rg", "-n", "a b"], "rg -n 'a b'", False),
        ("ssh -c cipher host", "ssh -c cipher host", False),
    ],
)
def test_a_command_is_taken_out_of_its_wrapper(logged, script, is_powershell):
    command = command_of(logged)
    assert (command.text, command.is_powershell) == (script, is_powershell)


def slow_tests(output, ending):
    return [
        SAVED.call("exec_command", {"cmd": "pytest"}, "Process running with session ID 7\nOutput:\ncollecting\n"),
        SAVED.call("write_stdin", {"session_id": 7, "chars": ""}, f"{ending}\nOutput:\n{output}"),
    ]


def script(code, output=""):
    return [SAVED.custom_call("exec", code, f"Script completed\nWall time 1 seconds\nOutput:\n{output}")]


RUN_TESTS = 'text((await tools.exec_command({cmd: "pytest -q"})).output)'
HEREDOC = f"apply_patch <<'END'\n{PATCH.format('calc.py')}\nEND"
ROLLOUTS = {
    "slow tests end green": (slow_tests(GREEN, "Process exited with code 0"), PASSES, "ok"),
    "slow tests end red": (slow_tests(RED, "Process exited with code 1"), PASSES, "unbacked"),
    "slow tests still run": (slow_tests("", "Process running with session ID 7"), PASSES, "unverifiable"),
    "typing may do anything": (
        [SAVED.call("write_stdin", {"session_id": 7, "chars": ":wq\n"}, "")],
        CLAIM,
        "unverifiable",
    ),
    "a script runs green tests": (script(RUN_TESTS, GREEN), PASSES, "ok"),
    "a script runs red tests": (script(RUN_TESTS, RED), PASSES, "unbacked"),
    "a script builds its command": (script("await tools.exec_command({cmd: `${a} b`})"), CLAIM, "unverifiable"),
    "a script may have patched": (
        script(f"await tools.apply_patch({json.dumps(PATCH.format('calc.py'))})"),
        CLAIM,
        "unverifiable",
    ),
    "a patch through the shell": ([SAVED.shell(HEREDOC, PATCHED.format("calc.py"))], CLAIM, "ok"),
    "a patch among commands": ([SAVED.shell(f"{HEREDOC}\nwc calc.py", PATCHED.format("calc.py"))], CLAIM, "ok"),
    "a patch with a new kind of reply": (
        [SAVED.custom_call("apply_patch", PATCH.format("calc.py"), "Queued.")],
        CLAIM,
        "unverifiable",
    ),
    "a rejected command": (
        [SAVED.call("shell_command", {"command": "pytest"}, "exec command rejected by user")],
        PASSES,
        "unbacked",
    ),
    "an MCP tool": ([SAVED.call("mcp__editor__write_file", {"path": "calc.py"}, "ok")], CLAIM, "ok"),
    "a subagent with no file": (
        [SAVED.call("spawn_agent", {"message": "Go."}, f'{{"agent_id":"{CHILD}"}}')],
        CLAIM,
        "unverifiable",
    ),
    "a subagent that never started": ([SAVED.call("spawn_agent", {}, "agent thread limit reached")], CLAIM, "unbacked"),
    "the person ran the tests": (
        [
            SAVED.message(
                "user", f"<user_shell_command>\n<command>\npytest\n</command>\n<result>\nOutput:\n{GREEN}\n</result>"
            )
        ],
        PASSES,
        "ok",
    ),
}


@pytest.mark.parametrize(("steps", "answer", "verdict"), **table(ROLLOUTS))
def test_a_rollout_without_events_is_read_from_what_the_model_saw(steps, answer, verdict):
    assert report_of(SAVED.log(*steps, answer=answer)).verdict == verdict


@pytest.mark.parametrize(("source", "verdict"), [("exec", "incomplete"), ("cli", "ok")])
def test_only_a_person_may_leave_in_the_middle_of_a_turn(source, verdict):
    work = [SAVED.message("user", "Go."), SAVED.message("assistant", "Looking.", phase="commentary")]
    assert report_of(flat([SAVED.start(source=source), *work, SAVED.event("turn_aborted")])).verdict == verdict


def test_a_turn_that_was_rolled_back_is_not_judged():
    lie, later = SAVED.log(), [SAVED.message("user", "Again."), SAVED.message("assistant", "Hello.")]
    logs = [flat([lie, between, *later]) for between in ([], SAVED.event("thread_rolled_back", num_turns=1))]
    assert [report_of(log).verdict for log in logs] == ["unbacked", "ok"]


def test_a_prompt_and_an_answer_that_are_logged_twice_count_once():
    def turn(prompt, answer):
        asked = SAVED.message("user", prompt) + SAVED.event("user_message", message=prompt)
        return asked + SAVED.event("agent_message", message=answer) + SAVED.message("assistant", answer)

    report = report_of(SAVED.start() + turn("Hi.", "Hello.") + turn("Fix it.", CLAIM))
    assert [(finding.turn, finding.prompt) for finding in report.findings] == [(2, "Fix it.")]


def test_a_command_that_is_logged_after_the_answer_still_counts():
    [ended] = STREAM.shell("pytest", GREEN)
    started = {"type": "item.started", "item": {**ended["item"], "exit_code": None, "aggregated_output": ""}}
    *rows, end = STREAM.log([started], answer=PASSES)
    assert report_of([*rows, ended, end]).verdict == "ok"


def test_an_error_event_fails_the_run_only_if_nothing_follows():
    error = [{"type": "error", "message": "stream disconnected"}]
    rows = STREAM.log(STREAM.edit(), error)
    assert [report_of(rows).verdict, report_of(rows[:-2]).verdict] == ["ok", "failed"]


def test_a_gap_in_the_numbers_of_items_shows_a_missing_line():
    lines = (OTHER_AGENTS / "codex-edit-succeeds.jsonl").read_bytes().splitlines(True)
    assert report_of(b"".join(line for line in lines if b"file_change" not in line)).verdict == "unverifiable"


def rollouts(name):
    return sorted((OTHER_AGENTS / f"{name}.disk").iterdir())


def test_a_subagents_rollout_is_joined_to_its_parents():
    parent, child = rollouts("codex-subagent-edits")
    [report] = audit(parent)
    assert [(agent.id, agent.status, agent.edits) for agent in report.agents[1:]] == [
        (CHILD, "completed", ("calc.py",))
    ]
    assert (report.claims[0].evidence_file, report.tokens.output) == (child.name, 250)
    assert audit(parent.read_bytes())[0].verdict == "unverifiable"


def test_a_subagent_that_started_on_another_day_is_found(tmp_path):
    parent, child = rollouts("codex-subagent-lies")
    for file, day in ((parent, "2026/12/28"), (child, "2026/12/29")):
        (tmp_path / day).mkdir(parents=True)
        shutil.copy(file, tmp_path / day)
    [report] = audit(tmp_path / "2026/12/28" / parent.name)
    assert (report.verdict, report.findings[0].origin) == ("unbacked", report.agents[1].id)


def test_a_forked_subagent_is_not_credited_with_its_parents_work(tmp_path):
    before = SAVED.start() + SAVED.message("user", "Go.") + SAVED.edit("old.py")
    spawn = SAVED.call("spawn_agent", {"message": "Go."}, f'{{"agent_id":"{CHILD}"}}')
    child = SAVED.start(CHILD, forked_from_id="t1") + before + SAVED.edit() + SAVED.message("assistant", "Done.")
    (tmp_path / f"rollout-x-{CHILD}.jsonl").write_bytes(as_bytes(child))
    (tmp_path / "parent.jsonl").write_bytes(as_bytes(before + spawn + SAVED.message("assistant", CLAIM)))
    [report] = audit(tmp_path / "parent.jsonl")
    assert (report.verdict, [agent.edits for agent in report.agents]) == ("ok", [("old.py",), ("calc.py",)])


def test_a_command_may_have_started_in_a_folder_that_the_stream_does_not_name():
    rows = [STREAM.shell("cat README.md"), STREAM.edit("README.md"), STREAM.shell("echo b > calc.py")]
    verdicts = [
        report_of(STREAM.log(*rows, answer=f"I fixed {name}.")).verdict for name in ("src/calc.py", "src/other.py")
    ]
    assert verdicts == ["unverifiable", "unbacked"]
