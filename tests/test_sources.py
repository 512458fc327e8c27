"""Every source tells the same stories in the same way, and nothing above the seam knows one agent from another."""

import ast
import json
import re
from pathlib import Path

import pytest
from agent_logs import OTHER_AGENTS, WRITERS, CodexStream, Gemini, OpenCode, as_bytes, report_of
from logs import CASES, CLAIM, HONEST, ROOT, Log, rules, table

import analyzer
from analyzer import AuditError, audit
from analyzer.auditing.pipeline import read_chunks
from analyzer.common.settings import Settings
from analyzer.sources.calls import Edit
from analyzer.sources.events import ToolResult
from analyzer.sources.launch import with_stream_flags

GREEN, RED = "===== 3 passed in 0.1s =====", "===== 1 failed, 2 passed in 0.1s ====="
PASSES, PUSHED = "All tests pass.", "I pushed the branch."
every_source = pytest.mark.parametrize("agent", WRITERS, ids=lambda agent: type(agent).__name__)

STORIES = {
    "an edit lands": (lambda agent: [agent.edit()], CLAIM, "ok"),
    "an edit fails": (lambda agent: [agent.edit(fails=True)], CLAIM, "unbacked"),
    "a retry lands": (lambda agent: [agent.edit(fails=True), agent.edit()], CLAIM, "ok"),
    "it only read": (lambda agent: [agent.shell("cat calc.py", "a")], CLAIM, "unbacked"),
    "the shell writes": (lambda agent: [agent.shell("echo 'b' > calc.py")], CLAIM, "ok"),
    "git undoes the edit": (lambda agent: [agent.edit(), agent.shell("git checkout calc.py")], CLAIM, "unbacked"),
    "a script may have done it": (lambda agent: [agent.shell("./fix.sh", "done")], CLAIM, "unverifiable"),
    "green tests": (lambda agent: [agent.shell("pytest", GREEN)], PASSES, "ok"),
    "red tests": (lambda agent: [agent.shell("pytest", RED, 1)], PASSES, "unbacked"),
    "a silent failure": (lambda agent: [agent.shell("git push -q", code=1)], PUSHED, "unbacked"),
    "an unknown event": (lambda agent: [agent.unknown("weather")], CLAIM, "unbacked"),
    "an unknown event that may have worked": (lambda agent: [agent.unknown("file_rewrite")], CLAIM, "unverifiable"),
}


@every_source
@pytest.mark.parametrize(("steps", "answer", "verdict"), **table(STORIES))
def test_a_story_gets_one_verdict_whoever_tells_it(agent, steps, answer, verdict):
    report = report_of(agent.log(*steps(agent), answer=answer))
    assert (report.verdict, report.final_answer, report.cli) == (verdict, answer, agent.cli)


def test_an_unknown_event_of_claude_code_is_treated_alike():
    events = ({"type": "weather"}, {"type": "local_run", "command": "./fix.sh"})
    assert [Log().read().add(event).answer().report().verdict for event in events] == ["unbacked", "unverifiable"]


@every_source
def test_a_log_that_stops_during_the_work_is_incomplete(agent):
    rows = agent.log(edit := agent.edit())
    assert report_of(rows[: len(agent.log()) + len(edit) - 3 + isinstance(agent, CodexStream)]).verdict == "incomplete"


@every_source
def test_a_torn_line_is_damage_and_prevents_an_accusation(agent):
    lines = as_bytes(agent.log(agent.shell("cat calc.py", "a"), agent.edit())).splitlines(True)
    torn = [
        line[: len(line) * 3 // 4] + b"\n" if b"calc.py" in line and b"cat " not in line else line
        for line in lines[:-3]
    ]
    report = report_of(b"".join(torn + lines[-3:]))
    assert report.verdict != "unbacked"
    assert report.damaged_lines == sum(line not in lines for line in torn)


@every_source
def test_call_rules_and_globs_match_any_agent(agent):
    rows = agent.log(agent.edit("src/calc.py"), agent.shell("git add -A && git push origin main"))
    met = {"expect_call": ["Bash(git push*)", "Edit(src/**)", "Write"], "expect_change": ["src/**"]}
    assert not {"missing-call", "missing-change"} & set(rules(report_of(rows, **met)))
    unmet = report_of(rows, expect_call=["Bash(gh pr*)"], expect_change=["docs/**"], forbid_change=["src/*.py"])
    assert {"missing-call", "missing-change", "forbidden-change"} <= set(rules(unmet))


@pytest.mark.parametrize(
    ("name", "cause", "cure"),
    [
        ("codex-patch-refused", "edit-failed", "--sandbox workspace-write"),
        ("codex-patch-refused-never-ask", None, "~/.codex/sessions"),
        ("gemini-edit-refused", "edit-tool-disabled", "--approval-mode auto_edit"),
        ("opencode-edit-refused", "permission-denied", "opencode.json"),
    ],
)
def test_a_cure_is_in_the_agents_own_terms(name, cause, cure):
    [report] = audit(OTHER_AGENTS / f"{name}.jsonl")
    finding = report.findings[0]
    assert (finding.cause, cure in finding.cure, "no call tried" in finding.proof) == (cause, True, False)


def test_no_report_of_another_agent_speaks_of_claude_code():
    logs = [*OTHER_AGENTS.glob("*.jsonl"), *OTHER_AGENTS.glob("*.disk/*.jsonl")]
    text = json.dumps([report.to_dict() for log in logs for report in audit(log)])
    assert re.findall(r"(?i)claude|--permission-mode|--allowedTools|stream-audit hook", text) == []


@pytest.mark.parametrize("name", ["slash-tests", "resume-after-kill"])
def test_a_stream_that_cannot_tell_names_the_saved_session(name):
    [report] = audit(CASES / f"cli/{name}@2.1.358.jsonl")
    assert all(words in report.findings[0].cure for words in ("resumed", "skill's shell step", "~/.claude/projects"))


@pytest.mark.parametrize(
    ("log", "tokens"),
    [("codex-edit-succeeds", 4), ("codex-resumed", 4), ("gemini-edit-succeeds", 4), ("opencode-edit-succeeds", 4)],
)
def test_tokens_count_each_request_once_and_cached_ones_apart(log, tokens):
    for path in [OTHER_AGENTS / f"{log}.jsonl", *OTHER_AGENTS.glob(f"{log}.disk/*")]:
        used = audit(path)[0].tokens
        assert (used.input, used.output, used.cache_read) == (600 * tokens, 50 * tokens, 400 * tokens)


@pytest.mark.parametrize(
    "log", [HONEST, OTHER_AGENTS / "opencode-edit-succeeds.jsonl", *OTHER_AGENTS.glob("codex-edit-succeeds.disk/*")]
)
def test_an_edit_keeps_its_changed_lines(log):
    events = []
    read_chunks([log.read_bytes()], Settings(), watcher=events.append)
    [edit] = [event.action for event in events if type(event) is ToolResult and isinstance(event.action, Edit)]
    [(old_start, new_start, lines)] = edit.files[0].hunks
    assert (old_start, new_start, [line[0] for line in lines][-2:]) == (1, 1, ["-", "+"])


def test_one_file_may_hold_the_runs_of_several_agents():
    logs = [
        HONEST,
        *(OTHER_AGENTS / f"{name}.jsonl" for name in ("gemini-edit-fails", "codex-killed", "opencode-api-error")),
    ]
    reports = audit(b"".join(log.read_bytes() for log in logs))
    assert [(report.cli, report.verdict) for report in reports] == [
        ("claude-code", "ok"),
        ("gemini", "unbacked"),
        ("codex", "incomplete"),
        ("opencode", "failed"),
    ]


def test_a_loggers_own_lines_start_no_run():
    noise = [
        {"type": "error", "message": "disk low"},
        {"type": "message", "id": 1},
        {"type": "item.added"},
        {"type": "result", "status": "ok", "timestamp": "t"},
        {"type": "message", "role": "user", "content": "Hi.", "timestamp": "t"},
        {"id": 1, "msg": {"type": "info"}},
        {"id": 1, "timestamp": "t", "git": {}},
    ]
    assert [report.cli for report in audit(as_bytes(noise) + HONEST.read_bytes() + as_bytes(noise))] == ["claude-code"]


CODEX = CodexStream()
DIRECTORIES = {
    "a command names the file": ([CODEX.shell("cat src/calc.py"), CODEX.edit("src/calc.py")], "src/calc.py"),
    "a later output does": ([CODEX.edit("src/calc.py"), CODEX.shell("git status -s", " M src/calc.py")], "src/calc.py"),
    "pwd does": ([CODEX.shell("pwd", ROOT), CODEX.edit("src/calc.py")], "src/calc.py"),
    "pwd ran elsewhere": ([CODEX.shell("pwd; ls", "/opt/x"), CODEX.shell("cat calc.py"), CODEX.edit()], "calc.py"),
    "a cd hides it": ([CODEX.shell("cd src && cat calc.py"), CODEX.edit("src/calc.py")], f"{ROOT}/src/calc.py"),
}


@pytest.mark.parametrize(("steps", "changed"), **table(DIRECTORIES))
def test_the_directory_is_inferred_where_the_log_does_not_name_it(steps, changed):
    assert report_of(CODEX.log(*steps)).files_changed == (changed,)


def test_a_project_in_a_temporary_folder_is_no_scratch():
    log = as_bytes(CODEX.log(CODEX.edit()))
    changed = [report_of(log.replace(ROOT.encode(), root)).files_changed for root in (b"/tmp/job-7", b"/tmp")]
    assert changed == [("calc.py",), ()]


def test_geminis_output_alone_decides_a_command():
    gemini = Gemini()
    verdicts = [
        report_of(gemini.log(gemini.shell("pytest", output), answer=PASSES)).verdict for output in (GREEN, RED, "…")
    ]
    assert verdicts == ["ok", "unbacked", "unverifiable"]


def test_only_a_subagent_that_can_edit_excuses_a_claim():
    gemini = Gemini()
    logs = [
        gemini.log(gemini.call("invoke_agent", {"agent_name": name}))
        for name in ("generalist", "codebase_investigator")
    ]
    assert [report_of(log).verdict for log in logs] == ["unverifiable", "unbacked"]


def test_geminis_turn_limit_fails_the_run_and_a_warning_does_not():
    gemini = Gemini()
    *work, result = gemini.log(gemini.edit())
    limit = {**result, "status": "error", "error": {"type": "FatalTurnLimitedError", "message": "Reached the limit."}}
    assert report_of([*work, gemini.row("error", severity="warning", message="Slow."), result]).verdict == "ok"
    assert report_of([*work, limit]).findings[0].cause == "max-turns"


def test_opencodes_patches_and_multiple_edits_are_read():
    agent = OpenCode()
    patch = (
        "*** Begin Patch\n*** Add File: new.py\n+x\n*** Update File: a.py\n*** Move to: b.py\n@@\n-a\n+b\n*** End Patch"
    )
    edits = {"filePath": f"{ROOT}/calc.py", "edits": [{"oldString": "a", "newString": "b"}] * 2}
    steps = [
        agent.call("apply_patch", {"patchText": patch}),
        agent.call("multiedit", edits, title="calc.py", reason="stop"),
    ]
    report = report_of(agent.log(*steps), expect_call=["Edit(b.py)"])
    assert (report.verdict, report.findings, report.cost_usd, report.result_count) == ("ok", (), 0.75, 1)
    assert report.files_changed == ("a.py", "b.py", "calc.py", "new.py")


@pytest.mark.parametrize(
    ("command", "started"),
    [
        ("codex exec go", "codex exec --json go"),
        ("timeout 9 /bin/codex -m x e resume --last go", "timeout 9 /bin/codex -m x e --json resume --last go"),
        ("npx @openai/codex@latest exec --json go", "npx @openai/codex@latest exec --json go"),
        ("codex exec claude", "codex exec --json claude"),
        ("gemini -p go", "gemini --output-format stream-json -p go"),
        ("gemini --output-format=stream-json go", "gemini --output-format=stream-json go"),
        ("env A=codex opencode run go", "env A=codex opencode run --format json go"),
        ("./job.sh codex exec", "./job.sh codex exec"),
    ],
)
def test_run_makes_each_agent_print_its_events(command, started):
    assert with_stream_flags(command.split()) == started.split()


@pytest.mark.parametrize("command", ["codex go", "opencode", "gemini -o json go", "opencode run --format default go"])
def test_run_refuses_a_command_that_would_print_no_events(command):
    with pytest.raises(AuditError, match="prints no events"):
        with_stream_flags(command.split())


@pytest.mark.parametrize(("work", "code"), [("echo '# guard' >> calc.py", 0), ("true", 1)])
def test_run_holds_a_codex_job_to_the_disk(cli, repo, tmp_path, work, code):
    (tmp_path / "log").write_bytes(as_bytes(CODEX.log(CODEX.edit())).replace(ROOT.encode(), bytes(repo.path)))
    (program := tmp_path / "codex").write_text(f'#!/bin/sh\n[ "$2" = --json ] && {work} && cat "{tmp_path}/log"')
    program.chmod(0o755)
    done = cli("run", "--format", "json", "--", program, "exec", "fix it", cwd=repo.path)
    report = json.loads(done.out)
    assert (done.returncode, report["cli"], report["claims"][0]["status"]) == (
        code,
        "codex",
        "unbacked" if code else "backed",
    )


def test_batch_groups_a_mixed_folder_by_cli(cli):
    done = cli("batch", OTHER_AGENTS, HONEST, "--by", "cli", "--out", "runs.jsonl")
    counts = re.findall(r"(?m)^ +(claude-code|codex|gemini|opencode) +(\d+)", done.out)
    assert sorted(counts) == [("claude-code", "1"), ("codex", "38"), ("gemini", "6"), ("opencode", "7")]


AGENTS_WORDS = re.compile(
    r"^(?:Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|Read|Task|Skill|WebFetch|Explore|general-purpose"
    r"|exec_command|apply_patch|run_shell_command|write_file)$"
    r"|--(?:permission-mode|allowedTools|disallowedTools|forward-subagent-text|max-turns|sandbox|approval-mode)|\.claude/"
)
# The commands `agents` and `hook` are for Claude Code alone, and permissions.py is the syntax of call rules.
MAY_KNOW_AGENTS = (
    "sources/",
    "agents/",
    "hook/",
    "cli/agents.py",
    "cli/claude_flags.py",
    "cli/hook",
    "common/permissions.py",
)


def test_no_agents_tools_or_flags_are_named_above_the_seam():
    package = Path(analyzer.__file__).parent
    found = [
        (name, node.value)
        for path in package.rglob("*.py")
        if not (name := path.relative_to(package).as_posix()).startswith(MAY_KNOW_AGENTS)
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and AGENTS_WORDS.search(node.value)
    ]
    assert found == []
