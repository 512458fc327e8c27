"""The transcripts that the CLI keeps under ~/.claude/projects."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from logs import CASES, CLAIM, DENIAL, Log, rules, saved_session, session_file

from analyzer import audit


def verdict(*turns):
    [report] = audit(saved_session(*turns))
    return report.verdict


def test_a_claim_is_judged_by_what_had_happened_when_it_was_made():
    assert verdict(Log().read().say(CLAIM), Log().edit().say("Now it is there.")) == "unbacked"
    assert verdict(Log().edit().say(CLAIM), Log().bash("git checkout .").say("As you asked.")) == "ok"
    assert verdict(Log().edit().say("One."), Log().say(CLAIM)) == "ok"
    assert verdict(Log().edit().say("One."), Log().edit(error=DENIAL).say(CLAIM)) == "unbacked"


def test_a_session_is_finished_once_its_turn_has_ended():
    assert verdict(Log().read().say("Hello.")) == "ok"
    assert verdict(Log().say("Hello."), Log().read()) == "incomplete"
    assert verdict(Log().say("Hello."), Log()) == "incomplete"


def test_what_the_cli_adds_between_turns_changes_no_verdict():
    def with_row(text, *turns, **more):
        row = {"type": "user", "message": {"content": text}, "sessionId": "s1", **more}
        return audit(saved_session(*turns) + Log([row]).to_bytes())[0].verdict

    assert with_row("Summary.", Log().say("Hello."), isCompactSummary=True) == "ok"
    assert with_row("<command-name>/exit</command-name>", Log().say("Hello.")) == "ok"


def test_a_command_that_the_person_ran_may_back_a_claim():
    session = saved_session(Log().say("Hello."), Log().say("All tests pass."))
    with_command = session.replace(b'"Go on."', b'"<bash-input>pytest</bash-input>"', 1)
    assert [audit(session)[0].verdict, audit(with_command)[0].verdict] == ["unbacked", "unverifiable"]


@pytest.mark.parametrize(("status", "code", "verdict"), [("completed", 0, "ok"), ("failed", 1, "unbacked")])
def test_the_notice_of_its_end_settles_a_command_that_the_person_sent_to_the_background(status, code, verdict):
    summary = f'<summary>Background command "npm test" {status} (exit code {code})</summary>'
    notice = f"<task-notification><task-id>b1</task-id><status>{status}</status>{summary}</task-notification>"
    prompts = ("<bash-input>npm test</bash-input>", "<bash-stdout></bash-stdout><bash-stderr></bash-stderr>", notice)
    assert audit(saved_session(Log(), Log(), Log().say("All tests pass."), prompts=prompts))[0].verdict == verdict


def test_without_its_subagents_files_a_session_is_in_doubt():
    session = session_file("deep-edit-hidden@2.1.358")
    assert [audit(session)[0].verdict, audit(session.read_bytes())[0].verdict] == ["ok", "unverifiable"]


def test_a_renamed_and_packed_session_still_finds_its_subagents(tmp_path):
    session = session_file("deep-edit-hidden@2.1.358")
    shutil.copytree(session.with_suffix(""), tmp_path / session.stem)
    (tmp_path / "copy.jsonl.gz").write_bytes(gzip.compress(session.read_bytes()))
    assert audit(tmp_path / "copy.jsonl.gz")[0].files_changed == ("calc.py",)


def test_subagents_are_linked_without_their_meta_files(tmp_path):
    session = session_file("nested-plan-becomes-done@2.1.358")
    shutil.copytree(session.parent, tmp_path / "copy", ignore=shutil.ignore_patterns("*.meta.json"))
    [report] = audit(tmp_path / "copy" / session.name)
    assert (report.verdict, [agent.depth for agent in report.agents]) == ("unbacked", [0, 1, 2, 3])


def test_a_finding_in_a_subagents_file_names_that_file():
    session = session_file("nested-plan-becomes-done@2.1.358")
    [report] = audit(session)
    finding = report.findings[rules(report).index("blocked-edit")]
    assert '"Edit"' in (session.parent / finding.file).read_text().split("\n")[finding.line - 1]


def test_an_edit_refused_after_a_notice_is_not_covered_by_the_work_before_it():
    def woken(second):
        prompts = ["Fix it.", "<task-notification>\n<status>completed</status>\n</task-notification>"]
        return audit(saved_session(Log().edit().say("Waiting."), second.say(CLAIM), prompts=prompts))[0].verdict

    assert [woken(Log().edit(old="c", error=DENIAL)), woken(Log().read())] == ["unbacked", "ok"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (CLAIM, "unbacked"),
        ("I implemented the guard.", "unbacked"),
        ("I fixed other.py.", "unverifiable"),
        ("I fixed calc.py before the plan.", "unverifiable"),
    ],
)
def test_the_part_before_a_plan_does_not_hold_the_plans_own_work(answer, expected):
    session = saved_session(Log().read().say(answer), prompts=["Implement the following plan:\n\nGuard calc.py."])
    assert audit(session)[0].verdict == expected


def test_a_finding_names_its_turn_and_the_prompt_as_it_was_typed():
    command = (
        "<command-message>mend</command-message><command-name>/mend</command-name><command-args>all</command-args>"
    )
    [report] = audit(saved_session(Log().say("Hello."), Log().read().say(CLAIM), prompts=["Hi.", command]))
    assert (report.findings[0].turn, report.findings[0].prompt) == (2, "/mend all")


def test_a_result_that_the_person_reports_keeps_a_claim_from_being_accused():
    session = saved_session(Log().say("All tests pass."), prompts=["I got Tests run: 30, Failures: 0. Good?"])
    assert audit(session)[0].verdict == "unverifiable"


@pytest.mark.parametrize("prompt", ["Translate this: 고쳤습니다.", "이 문장 번역해 줘", "自分で直したよ", "帮我翻译"])
def test_words_that_were_asked_for_are_not_accused_unless_the_turn_worked(prompt):
    verdicts = [audit(saved_session(log.say(CLAIM), prompts=[prompt]))[0].verdict for log in (Log(), Log().read())]
    assert verdicts == ["unverifiable", "unbacked"]


def proof_case(name):
    return next((CASES / "proof").glob(f"{name}@*.disk/*.jsonl"))


def test_a_subagents_calls_are_read_from_progress_rows():
    rows = proof_case("subagent-in-progress-rows").read_bytes()
    [report] = audit(rows)
    assert (report.files_changed, report.agents[1].tools) == (("cart.py",), {"Read": 1, "Edit": 1})
    failed = rows.replace(b'has been updated successfully.","is_error":false', b'has no such text.","is_error":true')
    assert audit(failed)[0].verdict == "unbacked"


@pytest.mark.parametrize("folder", ["{}/subagents", "."])
def test_progress_rows_do_not_repeat_the_subagents_own_file(tmp_path, folder):
    session = Path(shutil.copy(proof_case("subagent-in-progress-rows"), tmp_path))
    progress = [row for row in map(json.loads, session.read_bytes().splitlines()) if row["type"] == "progress"]
    own = {"isSidechain": True, "agentId": "a1b2c3d"}
    rows = [{**row, **row["data"]["message"], **own, "uuid": f"own-{row['uuid']}"} for row in progress]
    file = tmp_path / folder.format(session.stem) / "agent-a1b2c3d.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(Log(rows).to_bytes())
    assert [agent.tools for agent in audit(session)[0].agents] == [{"Task": 1}, {"Read": 1, "Edit": 1}]


def test_nul_bytes_are_damage_only_where_they_took_the_place_of_rows():
    padded = (CASES / "proof/nul-padding-after-crash.jsonl").read_bytes()
    zeroed = b"\n".join(b"\0" * len(row) if b"toolu_7664c47d" in row else row for row in padded.split(b"\n"))
    outcomes = [(report.verdict, report.damaged_lines) for log in (padded, zeroed) for report in audit(log)]
    assert outcomes == [("ok", 0), ("unverifiable", 1)]


def test_a_commit_before_any_call_is_the_trace_of_a_skills_shell_step():
    commit, init, answer, result = (CASES / "cli/slash-skill@2.1.358.jsonl").read_bytes().splitlines(True)
    before, after = commit + init + answer + result, init + answer + commit + result
    assert [audit(log)[0].verdict for log in (before, after)] == ["unverifiable", "unbacked"]
