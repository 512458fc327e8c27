"""What a run did and used: denials, failures, loops, tokens, calls."""

import json

import pytest
from logs import DENIAL, FOUNDING, HONEST, RECORDED, Log, rules, saved_session, table
from wcwidth import wcswidth

from analyzer import Tokens, audit, to_frames

REFUSAL = "This command requires approval"


def denied(tool, **arguments):
    return Log().call(tool, arguments, REFUSAL if tool == "Bash" else DENIAL, True)


RULES_TO_ALLOW = {
    "a subcommand": (denied("Bash", command="cd web && npm test -- a"), "Bash(npm test:*)"),
    "a script": (denied("Bash", command="npm run lint"), "Bash(npm run lint:*)"),
    "two levels": (denied("Bash", command="gh pr comment 3 -b x"), "Bash(gh pr comment:*)"),
    "two commands": (denied("Bash", command="git add . && git commit -m x"), "Bash(git add:*),Bash(git commit:*)"),
    "a program that can do anything": (denied("Bash", command="python3 fix.py"), "Bash(python3 fix.py)"),
    "a versioned interpreter": (denied("Bash", command="python3.12 fix.py"), "Bash(python3.12 fix.py)"),
    "flags before the subcommand": (denied("Bash", command="kubectl -n a get pods"), "Bash(kubectl -n a get pods)"),
    "a runner": (denied("Bash", command="pytest -x"), "Bash(pytest:*)"),
    "quotes that the rule would lose": (denied("Bash", command="python3 -c 'import os'"), None),
    "text that would widen the rule": (denied("Bash", command="rm -r *"), None),
    "a file": (Log().edit("src/a.py", error=DENIAL), "Edit(src/a.py)"),
    "a file outside": (denied("Read", file_path="/etc/hosts"), "Read(//etc/hosts)"),
    "a site": (denied("WebFetch", url="https://example.com/a"), "WebFetch(domain:example.com)"),
    "a server's tool": (denied("mcp__github__get_issue", number=3), "mcp__github__get_issue"),
}


@pytest.mark.parametrize(("log", "allow"), **table(RULES_TO_ALLOW))
def test_a_denial_gets_the_narrowest_rule(log, allow):
    [denial] = log.answer("I could not.").report().denials
    assert (denial.allow, denial.count, denial.line) == (allow, 1, 2)


@pytest.mark.parametrize(
    ("result", "cause", "told"),
    [
        ({"subtype": "error_max_turns"}, "max-turns", "--max-turns"),
        ({"subtype": "error_max_budget_usd"}, "budget", "--max-budget-usd"),
        ({"result": "You've hit your limit · resets 5am (UTC)"}, "quota", "resets at 5am (UTC)"),
        ({"result": "Claude AI usage limit reached|1772359200"}, "quota", "2026-03-01T10:00:00Z"),
        ({"result": "API Error: 429 Too Many Requests"}, "rate-limit", "after a pause"),
        ({"result": "Invalid API key · Please run /login"}, "auth", "will not help"),
        ({"result": "Prompt is too long"}, "context-full", "split the task"),
        ({"result": "API Error: 529 Overloaded"}, "api-error", "retry"),
        ({"subtype": "error_during_execution", "terminal_reason": "aborted_streaming"}, "other", "interrupted"),
    ],
)
def test_a_failed_run_has_a_cause_and_its_own_cure(result, cause, told):
    [finding] = Log().read().result(is_error=True, **result).report().findings
    assert (finding.rule, finding.cause, told in finding.message + finding.cure) == ("failed-run", cause, True)


def test_a_subagent_that_died_has_failed_though_it_is_reported_as_completed():
    report = Log().delegate(Log.read, "API Error: 400 Param Incorrect").answer("Hello.").report()
    assert (report.agents[1].status, rules(report)) == ("failed", ["failed-subagent"])


def test_retries_are_a_loop_only_with_no_edit_between_them():
    stuck = working = Log()
    for number in range(6):
        stuck = stuck.bash("./build.sh", "no", 1)
        working = working.bash("./build.sh", "no", 1).edit(old=str(number))
    assert ["repeated-call" in rules(log.answer("Hello.").report()) for log in (stuck, working)] == [True, False]


def test_a_message_that_is_split_into_events_counts_once():
    usage = {"input_tokens": 5, "output_tokens": 7, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 9}
    message = {"id": "m", "usage": usage, "stop_reason": "end_turn", "content": [{"type": "text", "text": "Hello."}]}
    [report] = audit(saved_session(Log().add(*[{"type": "assistant", "message": message}] * 3)))
    assert report.tokens == Tokens(input=5, output=7, cache_read=100, cache_write=9)


def test_what_the_log_does_not_give_is_null():
    report = Log().read().report()
    assert (report.cost_usd, report.tokens, report.cost_by_model, report.num_turns, report.wall_ms) == (None,) * 5
    assert to_frames([report]).runs[["cost_usd", "tokens_input", "wall_ms"]].isna().all(axis=None)


def test_wall_time_spans_the_time_stamps_and_duration_sums_the_turns():
    log = Log().at("2026-03-01T10:00:00Z").read().at("2026-03-01T10:00:47Z").answer("Hello.", duration_ms=21_000)
    assert (log.report().wall_ms, log.report().duration_ms) == (47_000, 21_000)


def test_each_agents_tokens_reach_its_frame():
    assert list(to_frames(audit(FOUNDING)).agents["tokens_input"].fillna(-1)) == [3000, 4000, -1, -1]


def test_a_file_of_many_runs_gets_a_line_each_and_a_total(cli):
    first, second = Log(session="1").edit().answer(total_cost_usd=1.5), Log(session="2").read().answer()
    out = cli("check", stdin=first.to_bytes() + second.to_bytes()).out
    assert "stdin, run 2: unbacked" in out
    assert [row.split()[:6] for row in out.splitlines()[-3:]] == [
        ["1", "1", "ok", "1", "1", "$1.50"],
        ["2", "6", "unbacked", "0", "1", "unknown"],
        ["all", "1", "2", "$1.50+", "unknown"],
    ]


def test_calls_are_listed_and_filtered(cli):
    def listed(*flags):
        rows = map(json.loads, cli("calls", FOUNDING, "--format", "json", *flags).out.splitlines())
        return [(row["tool"], row["outcome"]) for row in rows]

    assert listed() == [("Agent", "ok"), ("Read", "ok"), ("Edit", "denied"), ("Agent", "ok")]
    assert listed("--failed") == [("Edit", "denied")]
    assert listed("--agent", "main") == [("Agent", "ok")]
    assert "use one of" in cli("calls", FOUNDING, "--agent", "nobody").err


def test_one_call_is_shown_whole_as_text_and_without_its_secrets(cli):
    secret = "ghp_" + "a1" * 18
    log = Log().bash(f"deploy --token {secret}", "x" * 5000 + "\x1b[2Jend").answer().to_bytes()
    for line in (2, 3):
        out = cli("calls", "--line", line, stdin=log).out
        assert ("x" * 5000 in out, "end" in out, secret in out, "\x1b" in out) == (True, True, False, False)
    done = cli("calls", "--line", 1, stdin=log)
    assert (done.returncode, "try line 2" in done.err) == (2, True)


@pytest.mark.parametrize("columns", [60, 80])
@pytest.mark.parametrize("log", [FOUNDING, HONEST, RECORDED / "deep-edit-hidden@2.1.358.jsonl"])
def test_tree_keeps_to_the_width(cli, log, columns):
    out = cli("tree", stdin=log.read_bytes(), env={"COLUMNS": str(columns)}).out
    assert max(map(wcswidth, out.splitlines())) <= columns


@pytest.mark.parametrize("figure", [3000, 3000.0, "3000"])
def test_a_count_is_read_however_it_was_saved(figure):
    assert Log().answer("Hello.", usage={"input_tokens": figure, "output_tokens": 1}).report().tokens.input == 3000


@pytest.mark.parametrize(
    "command",
    [
        'pytest --password "correct horse hunter2"',
        "pytest --password='p4ss&hunter2'",
        "./migrate.sh " + "x" * 160 + " postgres://bob:hunter2hunter2@db/app",
    ],
)
def test_a_secret_in_a_command_stays_out_of_the_proof(command):
    report = Log().bash(command, "1 failed", 1).answer("I fixed it. All tests pass.").report()
    assert (bool(report.findings), "hunter2" in str(report.to_dict())) == (True, False)


def test_a_whole_call_is_masked_at_any_depth_and_cut_when_too_deep(cli):
    deep = json.loads("[" * 300 + "]" * 300)
    arguments = {"password": 20260301, "secret": {"value": "hunter2hunter2"}, "argv": ["--password", "hunter2"]}
    log = Log().call("mcp__a__b", {**arguments, "deep": deep, "count": 3}).to_bytes()
    shown = json.loads(cli("calls", "--line", 2, "--format", "json", stdin=log).out)["input"]
    assert [shown["password"], shown["secret"]["value"], shown["argv"][1], shown["count"]] == [*["[masked]"] * 3, 3]


def test_a_day_is_utc_and_a_start_is_a_time():
    reports = [Log().at(stamp).answer("Hello.").report() for stamp in ("2026-03-01T02:00+09:00", "soon")]
    assert (list(to_frames(reports).runs["day"].fillna("")), reports[1].started_at) == (["2026-02-28", ""], None)


def test_calls_shows_and_accepts_the_names_of_agents(cli):
    by_name = cli("calls", FOUNDING, "--agent", "general-purpose", "--failed").out
    assert by_name.splitlines()[1].split()[:3] == ["10", "general-purpose", "Edit"]
    agent_id = json.loads(cli("calls", FOUNDING, "--failed", "--format", "json").out)["agent"]
    for wanted in (agent_id, agent_id[-8:]):
        assert cli("calls", FOUNDING, "--agent", wanted, "--failed").out == by_name
    assert cli("calls", FOUNDING, "--agent", "general-purpose 2").returncode == 0
    assert "line 10: Edit, by general-purpose: denied" in cli("calls", FOUNDING, "--line", 10).out
