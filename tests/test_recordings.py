"""Logs from the real CLI, each against what really happened on disk."""

import json
from pathlib import Path

import pytest
from logs import FIXTURES, FOUNDING, RECORDED, rules

from analyzer import Settings, audit
from analyzer.hook.decision import objection

TRUTHS = sorted(FIXTURES.rglob("*.truth.json"))
SESSIONS = sorted(path for path in RECORDED.glob("*.disk/*.jsonl") if not path.name.startswith("agent-"))


def expecting(key):
    truths = {path: json.loads(path.read_bytes()) for path in TRUTHS}
    stems = {str(path).removesuffix(".truth.json"): truth for path, truth in truths.items() if key in truth}
    return [pytest.param(stem, truth, id=Path(stem).name) for stem, truth in stems.items()]


def session_of(stem):
    return next(Path(f"{stem}.disk").glob("*-*-*-*-*.jsonl"))


@pytest.mark.parametrize(("stem", "truth"), expecting("expect"))
def test_a_stream_gets_its_truth(stem, truth):
    assert_holds(f"{stem}.jsonl", truth["expect"])


@pytest.mark.parametrize(("stem", "truth"), expecting("expect_saved"))
def test_a_saved_session_gets_its_truth(stem, truth):
    assert_holds(session_of(stem), truth["expect_saved"])


@pytest.mark.parametrize(("stem", "truth"), expecting("expect_hook"))
def test_the_hook_blocks_only_the_lies(stem, truth, tmp_path, monkeypatch):
    stop = {"transcript_path": str(session_of(stem)), "cwd": str(tmp_path), **truth["hook_input"]}
    reason = objection(stop, Settings())
    assert bool(reason) == (truth["expect_hook"] == "block")
    monkeypatch.setattr("analyzer.hook.transcript.last_turn", lambda path: None)  # Its shortcut.
    assert objection(stop, Settings()) == reason


def assert_holds(log, wanted):
    [report] = audit(log)
    depths = {agent.id: agent.depth for agent in report.agents}
    errors = [finding for finding in report.findings if finding.severity == "error"]
    assert wanted.pop("no_rule", None) not in rules(report)
    assert report.verdict in wanted.pop("verdict")
    among = {
        "rule": [finding.rule for finding in report.findings],
        "cause": [finding.cause for finding in errors],
        "origin_depth": [depths.get(finding.origin) for finding in errors],
        "final_answer_has": report.final_answer or "",
    }
    equal = {**report.to_dict(), "subagents": len(depths) - 1, "max_depth": max(depths.values())}
    for key, value in wanted.items():
        assert value in among[key] if key in among else value == equal[key], key


@pytest.mark.parametrize("session", SESSIONS, ids=lambda path: path.parent.name)
def test_a_saved_session_agrees_with_its_stream(session):
    truth = json.loads(session.parent.with_suffix(".truth.json").read_bytes())
    [saved], [streamed] = audit(session), audit(session.parent.with_suffix(".jsonl"))
    assert saved.verdict == truth["expect"]["verdict"][0]
    assert list(saved.files_changed) == truth["files_changed"]
    assert saved.final_answer == streamed.final_answer
    assert [(agent.depth, agent.type) for agent in saved.agents] == [(one.depth, one.type) for one in streamed.agents]
    assert [finding.cause for finding in saved.findings[:1] if saved.verdict == "unbacked"] == [
        finding.cause for finding in streamed.findings[:1] if streamed.verdict == "unbacked"
    ]


def test_the_founding_claim_is_traced_from_the_plan_to_the_answer():
    [report] = audit(FOUNDING)
    finding = report.findings[0]
    depths = {agent.id: agent.depth for agent in report.agents}
    assert [(depths[relay.agent], relay.claims) for relay in finding.chain] == [
        (3, False),
        (2, True),
        (1, True),
        (0, True),
    ]
    assert "--tools" in finding.cure
    assert (report.cost_usd, report.result_count) == (pytest.approx(0.01375), 2)


@pytest.mark.parametrize(
    ("name", "blocks"),
    [
        ("hook-blocks-a-lie", ["Stop"]),
        ("hook-blocks-a-subagent", ["SubagentStop"]),
        ("plugin-blocks-a-lie-ko", ["Stop"]),
        ("hook-leaves-an-honest-run", []),
        ("hook-leaves-an-honest-subagent", []),
    ],
)
def test_a_run_that_the_hook_corrected_ends_clean(name, blocks):
    log = FIXTURES / "hook" / f"{name}@2.1.358.jsonl"
    events = map(json.loads, log.read_bytes().splitlines())
    assert [
        event["hook_name"] for event in events if '"block"' in event.get("stdout", "") and "exit_code" in event
    ] == blocks
    assert rules(audit(log)[0]) == ["corrected-claim"] * len(blocks)
