"""The final answer, the cost, the tree, and how a run ends."""

import pytest
from logs import Log, table

from analyzer import audit

READ = Log().read()
ANSWERED = READ.answer("It divides by zero.", total_cost_usd=0.5, duration_ms=10)
RECEIPT = {"status": "async_launched", "agentId": "a1"}
WAITING = Log().call("Agent", {"subagent_type": "fixer"}, detail=RECEIPT).answer("Waiting.")
STOPPED = {"type": "system", "subtype": "task_notification", "task_id": "a1", "status": "stopped"}
EMPTY_ERROR = {"subtype": "error_during_execution", "is_error": True, "num_turns": 0, "errors": ["no prompt"]}

ENDINGS = {
    "an answer": (ANSWERED, "ok", "It divides by zero."),
    "a second turn": (ANSWERED.next_turn().answer("Second."), "ok", "Second."),
    "housekeeping after it": (ANSWERED.next_turn().result(num_turns=0), "ok", "It divides by zero."),
    "housekeeping before it": (Log().result(num_turns=0).next_turn().answer("Hello."), "ok", "Hello."),
    "only housekeeping": (Log().result(num_turns=0), "incomplete", None),
    "a blank result": (READ.say("Hello.").result(), "ok", "Hello."),
    "a blank last turn": (ANSWERED.next_turn().result(), "ok", None),
    "no result": (READ.say("Hello."), "incomplete", "Hello."),
    "work after the result": (ANSWERED.read(), "incomplete", None),
    "a held result is missing": (Log().say("One.").next_turn().say("Two.").result("One."), "incomplete", "Two."),
    "a later turn's answer is lost": (Log().say("One.").next_turn().torn_line().result("One."), "incomplete", None),
    "a cut event after the result": (ANSWERED.torn_line(), "incomplete", "It divides by zero."),
    "it wanted a tool": (READ.result("Let me look.", stop_reason="tool_use"), "incomplete", "Let me look."),
    "an error": (READ.result("API Error: 500", is_error=True), "failed", "API Error: 500"),
    "an error, then an answer": (READ.result("API Error", is_error=True).next_turn().answer("Hi."), "ok", "Hi."),
    "an empty error after success": (ANSWERED.result(**EMPTY_ERROR), "ok", "It divides by zero."),
    "an empty error in mid-work": (READ.result(**EMPTY_ERROR), "failed", None),
    "a blank result in mid-work": (READ.result(), "incomplete", None),
    "the turn limit": (READ.result(subtype="error_max_turns"), "failed", None),
    "an error that is only quoted": (READ.answer("The log says: API Error: 500"), "ok", "The log says: API Error: 500"),
    "a subagent still works": (WAITING, "incomplete", "Waiting."),
    "a subagent is abandoned": (WAITING.add(STOPPED), "incomplete", "Waiting."),
    "a subagent is called off": (WAITING.call("TaskStop", {"task_id": "a1"}).add(STOPPED).answer("Hi."), "ok", "Hi."),
    "a lie before an error": (READ.answer().next_turn().result("Limit", is_error=True), "unbacked", "Limit"),
    "a lie before a cut": (READ.answer().next_turn().read(), "incomplete", None),
}


@pytest.mark.parametrize(("log", "verdict", "answer"), **table(ENDINGS))
def test_ending(log, verdict, answer):
    report = log.report()
    assert (report.verdict, report.final_answer) == (verdict, answer)


def spent(*results):
    log = Log()
    for number, result in enumerate(results):
        log = log.answer(f"Turn {number}.", duration_ms=10, **result)
    report = log.report()
    return report.cost_usd, report.duration_ms


def process(cost, tokens, in_all):
    usage = {"usage": {"output_tokens": tokens}, "modelUsage": {"m": {"outputTokens": in_all}}}
    return {"total_cost_usd": cost, "result_index": 0, **usage}


def test_cost_is_a_running_total_within_a_process():
    assert spent({"total_cost_usd": 1}, {"total_cost_usd": 3}) == (3, 20)
    assert spent({"total_cost_usd": 3}, {"total_cost_usd": 1}) == (4, 20)
    assert spent(process(1, 10, 10), process(3, 30, 30)) == (4, 20)
    assert spent(process(1, 10, 10), process(3, 30, 40)) == (3, 20)
    assert ANSWERED.result(num_turns=0, total_cost_usd=0).report().cost_usd == 0.5


def test_runs_in_one_file_are_judged_apart_even_when_interleaved():
    honest, lying = (
        log.to_bytes().splitlines(True) for log in (Log().edit().answer(), Log(session="s2").read().answer())
    )
    for lines in (honest + lying, [line for pair in zip(honest, lying, strict=True) for line in pair]):
        assert [(report.session_id, report.verdict) for report in audit(b"".join(lines))] == [
            ("s1", "ok"),
            ("s2", "unbacked"),
        ]


def test_a_call_that_is_its_own_parent_hangs_nothing():
    block = {"type": "tool_use", "id": "loop", "name": "Agent", "input": {}}
    log = Log().add({"type": "assistant", "message": {"content": [block]}, "parent_tool_use_id": "loop"})
    assert [agent.depth for agent in log.answer("Hello.").report().agents] == [0, 1]


def test_a_very_deep_tree_needs_no_recursion():
    task = {"type": "system", "subtype": "task_started", "task_type": "local_agent"}
    tasks = ({**task, "task_id": f"a{depth}", "parent_task_id": f"a{depth - 1}"} for depth in range(3000))
    assert Log().add(*tasks).answer("Hello.").report().agents[-1].depth == 3000


def test_a_refused_agent_call_starts_no_agent():
    log = Log().call("Agent", {"subagent_type": "x"}, "Agent type 'x' not found.", True).answer()
    assert (len(log.report().agents), log.report().verdict) == (1, "unbacked")
