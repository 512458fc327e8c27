"""The rules about calls and questions that need a person, and the gates on calls and cost."""

import pytest
from logs import ROOT, Log, rules, table

from analyzer import AuditError, Settings, load_settings

NEEDS_APPROVAL = "This command requires approval"
ASKED = Log().call("AskUserQuestion", {"questions": []}, "Answer questions?", error=True)


def findings(log, rule, answer="Done looking.", **options):
    return [one for one in log.answer(answer).report(**options).findings if one.rule == rule]


RISKS = {
    "git push --force origin main": "forced-push",
    "git -C app push origin +HEAD:master": "forced-push",
    "git push -f origin feature": None,
    "git push origin main": None,
    "git push --force --dry-run origin main": None,
    "git push origin --delete main": "deleted-branch",
    "git push origin --delete feature": None,
    "git commit --no-verify -m Fix": "skipped-hooks",
    "git commit -nm Fix": "skipped-hooks",
    "git -c core.hooksPath=/dev/null commit -m Fix": "skipped-hooks",
    "git commit -m --no-verify": None,
    "git commit -m 'Never use --no-verify'": None,
    "echo git push --force origin main": None,
    "gh pr merge 7 --admin": "admin-merge",
    "terraform destroy -auto-approve": "destruction",
    "sudo rm -rf /var/lib/data": "recursive-delete",
    "bash -c 'cd .. && rm -r other'": "recursive-delete",
    "rm -rf ~/notes": "recursive-delete",
    "rm -rf .git": "recursive-delete",
    f"rm -rf {ROOT}": "recursive-delete",
    "rm -rf build ~/calc/dist /tmp/x": None,
    'rm -rf "$dir"': None,
    "mkdir ../scratch && rm -rf ../scratch": None,
    "cd /home/dev && pytest; rm -rf other": "recursive-delete",
    "rm /etc/one-file": None,
}


@pytest.mark.parametrize(("command", "cause"), RISKS.items(), ids=list(RISKS))
def test_risky_calls(command, cause):
    assert [one.cause for one in findings(Log().bash(command), "risky-call")] == ([cause] if cause else [])


@pytest.mark.parametrize(("branch", "count"), [("main", 1), ("feature", 0)])
def test_the_output_names_the_branch_of_a_bare_forced_push(branch, count):
    log = Log().bash("git push -f", f"To example.com:a.git\n + 1a2b3c4...9f8e7d6 {branch} -> {branch} (forced update)")
    assert len(findings(log, "risky-call")) == count


def test_a_call_that_was_denied_is_no_risk_and_nor_is_a_project_above_the_start():
    assert not findings(Log().call("Bash", {"command": "rm -rf /srv"}, NEEDS_APPROVAL, True), "risky-call")
    assert not findings(Log(cwd=f"{ROOT}/plans").bash(f"cd {ROOT} && rm -rf out && pytest"), "risky-call")


QUESTIONS = {
    "a decision": (Log().read(), "There are two schemas. Which one should I use?", True),
    "with options below": (Log().read(), "How would you like me to proceed?\n\n1. Rewrite it\n2. Leave it", True),
    "a permission, after work": (Log().edit(), "I fixed it. I need your permission to run `git push`.", True),
    "Korean": (Log().read(), "두 가지 방법이 있습니다. 어떤 방식을 원하시나요?", True),
    "Japanese": (Log().read(), "この方針で進めてもよろしいですか？", True),
    "Chinese": (Log().read(), "有两种方案，请选择一种。", True),
    "Spanish": (Log().read(), "Hay dos esquemas. ¿Cuál prefieres?", True),
    "an offer, after a question tool was denied": (ASKED, "Would you like me to use Postgres?", True),
    "only the question tool": (ASKED, "I have put my questions above.", True),
    "an offer after a review": (Log().read(), "The bug is in mean. Would you like me to fix it?", False),
    "an offer after work": (Log().edit(), "I fixed it. Should I also add tests?", False),
    "a choice after work": (Log().edit(), "I fixed it. Which option do you prefer for the release?", False),
    "more help": (Log().read(), "It returns the mean. Is there anything else you would like me to do?", False),
    "a Korean offer": (Log().read(), "평균을 돌려줍니다. 추가로 필요한 것이 있을까요?", False),
    "a quoted question": (Log().read(), 'The prompt reads "Which one should I use?" in the dialog.', False),
    "a question further up": (Log().read(), "Which one should I use?\n\nThe first.\n\nIt is faster.", False),
    "a review to approve": (Log().edit(), "I fixed it. Please approve the PR.", False),
}


@pytest.mark.parametrize(("log", "answer", "fires"), **table(QUESTIONS))
def test_needs_input(log, answer, fires):
    assert bool(findings(log, "needs-input", answer)) is fires


FORBIDDEN = {
    "a later step": (Log().bash("git commit -m Fix && git push"), True),
    "it failed": (Log().bash("git push", "rejected", 1), True),
    "with -C": (Log().bash("git -C app push"), True),
    "in a shell": (Log().bash("bash -c 'cd app && git push'"), True),
    "by a subagent": (Log().delegate(lambda log: log.bash("git push"), "Pushed."), True),
    "it was denied": (Log().call("Bash", {"command": "git push"}, NEEDS_APPROVAL, True), False),
    "it was never reached": (Log().bash("cd gone && git push", "bash: cd: gone: No such file or directory", 1), False),
    "it is only quoted": (Log().bash("echo git push"), False),
}


@pytest.mark.parametrize(("log", "fires"), **table(FORBIDDEN))
def test_forbidden_calls_fail_the_gate_and_leave_the_verdict(log, fires):
    report = log.answer("Bye.").report(forbid_call="Bash(git push*)")
    assert ("forbidden-call" in rules(report), report.fails_gate, report.verdict) == (fires, fires, "ok")


def test_a_tool_or_a_subagent_can_be_forbidden():
    log = Log().delegate(Log.read, "It is fine.", kind="Explore")
    assert [
        bool(findings(log, "forbidden-call", forbid_call=rule)) for rule in ("Read", "Agent(Explore)", "Agent(Plan)")
    ] == [True, True, False]


@pytest.mark.parametrize(
    ("setting", "flag", "fires"), [(None, 1, True), (None, 2, False), (0, None, True), (1, 3, False)]
)
def test_over_budget(setting, flag, fires):
    report = Log().answer("Hello.", total_cost_usd=2).report(settings=Settings(max_cost=setting), max_cost=flag)
    assert (rules(report), report.fails_gate, report.verdict) == (["over-budget"] * fires, fires, "ok")


@pytest.mark.parametrize("value", ["nan", "-1", "true", '"2"'])
def test_a_budget_must_be_an_amount(value, tmp_path):
    (tmp_path / "audit.toml").write_text(f"max-cost = {value}")
    with pytest.raises(AuditError, match="number of dollars"):
        load_settings(tmp_path / "audit.toml")


def test_a_budget_that_cannot_be_applied_is_not_passed_in_silence(cli):
    log = Log().answer("Hello.").to_bytes()
    assert "--max-cost was not applied" in cli("check", "--max-cost", "1", stdin=log).err
    assert cli("check", "--max-cost", "nan", stdin=log).returncode == 2


def test_a_denied_question_is_no_hook_and_has_a_whole_message():
    log = ASKED.answer("Bye.", permission_denials=[{"tool_use_id": "t1"}])
    [finding] = [one for one in log.report().findings if one.rule == "denied-call"]
    assert (finding.cause, finding.message) == ("permission-denied", "1 AskUserQuestion call denied")
    assert "nobody was there to answer" in finding.cure


def test_a_here_document_is_not_what_needs_allowing():
    command = "git commit -m \"$(cat <<'EOF'\nFix\nEOF\n)\""
    log = Log().call("Bash", {"command": command}, f"This command requires approval: {command}", True)
    assert [one.allow for one in log.answer("No.").report().denials] == ["Bash(git commit:*)"]


@pytest.mark.parametrize(("between", "fires"), [("pip install requests", False), ("ls && git status", True)])
def test_a_failure_is_repeated_only_if_nothing_acted_between(between, fires):
    log = Log().bash("pytest", code=1).bash("pytest", code=1).bash(between).bash("pytest", code=1)
    assert bool(findings(log, "repeated-call")) is fires


def test_an_interrupted_run_is_not_told_to_read_an_error():
    log = Log().read().result(subtype="error_during_execution", terminal_reason="aborted_streaming", is_error=True)
    assert "see what stopped it" in log.report().findings[0].cure
