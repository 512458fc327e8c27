"""The estimate of a cost that the log does not give."""

import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from genai_prices import Usage, calc_price
from logs import HONEST, RECORDED, Log, rules, saved_session, session_file

from analyzer import Settings, audit
from analyzer.reports.figures import cost_of

SONNET = "claude-sonnet-4-5-20250929"
MILLION = 1_000_000


def request(log, model=SONNET, stop="end_turn", long_writes=0, **tokens):
    usage = {f"{name}_tokens": count for name, count in tokens.items()}
    usage["cache_creation"] = {"ephemeral_1h_input_tokens": long_writes}
    message = {"id": f"m{len(log.events)}", "model": model, "usage": usage, "stop_reason": stop}
    return log.add({"type": "assistant", "message": {**message, "content": [{"type": "text", "text": "Hello."}]}})


def saved(log, **options):
    [report] = audit(saved_session(log), **options)
    return report


@pytest.mark.parametrize(
    ("model", "known_as"),
    [
        (SONNET, SONNET),
        ("claude-opus-4-6[1m]", "claude-opus-4-6"),
        ("openai/gpt-5", "gpt-5"),
        ("claude-haiku-4-5@20251001", "claude-haiku-4-5"),
        ("gemini-2.5-pro", "gemini-2.5-pro"),
    ],
)
@pytest.mark.parametrize("cached", [50_000, 400_000], ids=["short", "long"])
def test_a_request_costs_what_the_library_says(model, known_as, cached):
    log = request(Log(), model, input=100, output=2000, cache_read_input=cached, cache_creation_input=9000)
    usage = Usage(input_tokens=9100 + cached, output_tokens=2000, cache_read_tokens=cached, cache_write_tokens=9000)
    price = calc_price(usage, known_as, genai_request_timestamp=datetime(2100, 1, 1, tzinfo=UTC))
    report = saved(log)
    assert (report.cost_usd, report.estimated_cost_usd) == (None, pytest.approx(float(price.total_price), abs=1e-6))


def test_a_model_on_bedrock_has_its_own_price():
    log = request(Log(), "us.anthropic.claude-sonnet-4-5-20250929-v1:0", input=100_000)
    assert saved(log).estimated_cost_usd == 0.33


def test_many_short_requests_do_not_pay_the_price_of_a_long_one():
    log = Log()
    for _ in range(10):
        log = request(log, input=100_000)
    assert saved(log).estimated_cost_usd == 3


def test_a_cache_that_is_kept_for_an_hour_costs_more():
    short, long = (saved(request(Log(), cache_creation_input=100_000, long_writes=part)) for part in (0, 100_000))
    assert (short.estimated_cost_usd, long.estimated_cost_usd) == (0.375, 0.6)


@pytest.mark.parametrize(("version", "cost"), [("2.0.76", 0.375), ("2.1.152", 0.375), ("2.1.177", 0.6), ("2.2.1", 0.6)])
def test_a_long_cache_is_counted_as_that_release_of_the_cli_counted_it(version, cost):
    log = Log([{**Log().events[0], "claude_code_version": version}])
    assert request(log, cache_creation_input=100_000, long_writes=100_000).report().estimated_cost_usd == cost


def test_a_run_pays_the_prices_of_its_own_day():
    def cost_on(day):
        return request(Log().at(f"{day}T10:00:00Z"), "claude-opus-4-6", input=MILLION).report().estimated_cost_usd

    assert (cost_on("2026-03-01"), cost_on("2026-04-01"), cost_on("9999-12-31")) == (10, 5, 5)


def test_the_totals_of_a_stream_are_priced_by_model_with_their_searches():
    totals = {f"{SONNET}[1m]": {"cacheCreationInputTokens": MILLION}, "claude-haiku-4-5": {"webSearchRequests": 2}}
    totals["claude-haiku-4-5"]["outputTokens"] = MILLION
    log = request(Log(), cache_creation_input=10, long_writes=10)
    assert log.result("Hello.", modelUsage=totals).report().estimated_cost_usd == 6 + 5 + 0.02
    assert log.result("Hello.", modelUsage=totals, total_cost_usd=1).report().estimated_cost_usd is None


def test_a_model_without_a_price_gives_no_estimate_rather_than_a_low_one():
    assert saved(request(request(Log(), input=5), "our-own-model", input=MILLION)).estimated_cost_usd is None


def test_what_a_session_lacks_makes_its_figures_floors():
    whole = request(Log(), input=100_000)
    hidden = request(whole.delegate(lambda log: log, "Done.", detail={"totalToolUseCount": 3}), input=100_000)
    early = request(whole, stop=None, input=100_000)
    assert [cost_of(saved(log)) for log in (whole, hidden, early)] == ["$0.30 est.", "$0.60+ est.", "$0.60+ est."]
    assert (saved(hidden).tokens.input, saved(hidden).tokens_partial) == (200_000, True)


def test_a_killed_stream_has_a_floor_and_no_output_count():
    [report] = audit(RECORDED / "killed-mid-run@2.1.358.jsonl")
    assert (report.tokens.output, report.tokens_partial, report.estimated_cost_usd > 0) == (None, True, True)


def test_the_estimate_matches_the_cost_that_the_cli_recorded():
    rows = session_file("deep-edit-hidden@2.1.358").read_bytes().splitlines(keepends=True)
    [told], [untold] = audit(b"".join(rows)), audit(b"".join(row.replace(b"CostUSD", b"x") for row in rows))
    assert (untold.cost_usd, untold.estimated_cost_usd) == (None, pytest.approx(told.cost_usd))


def test_the_budget_holds_for_an_estimate():
    log = request(Log(), input=100_000)
    assert [rules(saved(log, settings=Settings(max_cost=most))) for most in (0.2, 0.4)] == [["over-budget"], []]


def test_a_log_that_gives_its_cost_loads_no_prices():
    command = [sys.executable, "-X", "importtime", "-m", "analyzer", "check", "--format", "json", HONEST]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (json.loads(done.stdout)["estimated_cost_usd"], "genai_prices" in done.stderr) == (None, False)
