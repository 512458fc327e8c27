"""The overview of a batch, in headless Chromium."""

from dataclasses import replace
from pathlib import Path

import pytest
from batches import batch, honest, lie, over_budget, put
from logs import LIMITS, Log

from analyzer.batch.baseline import Compared
from analyzer.batch.overview import overview_page
from analyzer.batch.summary import summarise

PHONE = {"width": 360, "height": 740}


@pytest.fixture
def visit(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    errors = []

    def open_(path, **options):
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / path).as_uri())
        return page

    yield open_
    assert errors == []


@pytest.fixture
def night(visit):
    def dated(name, day, cost):
        return Log(session=name).at(f"2026-03-0{day}T10:00:00Z").edit().answer(total_cost_usd=cost)

    put("logs/nightly-job-api", a=dated("a", 1, 2), b=lie("b", total_cost_usd=1), limits=LIMITS)
    put("logs/nightly-job-web", c=dated("c", 3, 3), d=over_budget("d", 0.5))
    batch("logs", "--site", "site", "--out", "one.html")


def shown(page):
    return [name.rpartition("/")[2] for name in page.locator("#runs tbody tr:visible .name").all_inner_texts()]


def test_a_reader_filters_sorts_opens_a_run_follows_a_claim_and_comes_back(visit, night):
    page = visit("site/index.html")
    assert (shown(page), page.inner_text("#count")) == (["b", "d", "c", "a", "limits"], "5 runs, $6.50+")
    page.select_option("[name=verdict]", "ok")
    page.select_option("[name=folder]", label="nightly-job-api")
    page.click("[data-order=name]")
    page.click("[data-order=name]")
    assert (shown(page), page.inner_text("#count")) == (["limits", "a"], "2 of 5 runs, $2.00+")
    for go_back in (lambda: page.click("text=All runs"), lambda: (page.go_back(), page.reload())):
        page.click("#runs >> text=limits")
        page.locator(".answer strong mark", has_text="/api/limits").click()
        assert 'route("/api/limits", limits)' in page.inner_text(".evidence:visible")
        go_back()
        while "index.html" not in page.url:  # Choosing the claim is a step of the history too.
            page.go_back()
        page.wait_for_selector("#clear")
        assert (shown(page), page.input_value("[name=verdict]")) == (["limits", "a"], "ok")


def test_the_unknown_sort_last_either_way_and_the_tab_key_follows_the_sort(visit, night):
    page = visit("site/index.html")
    page.click("[data-order=started]")
    assert shown(page)[:2] == ["c", "a"]
    page.click("[data-order=started]")
    assert shown(page)[:2] == ["a", "c"]
    page.focus("[data-order=denied]")
    visited = []
    for _ in range(5):
        page.keyboard.press("Tab")
        visited.append(page.inner_text(":focus").rpartition("/")[2])
    assert visited == shown(page)


def test_a_search_survives_a_reload_and_says_when_nothing_matches(visit, night):
    page = visit("one.html")
    page.fill("[name=search]", "WEB budget")
    page.reload()
    assert (shown(page), page.input_value("[name=search]")) == (["d"], "WEB budget")
    page.fill("[name=search]", "nowhere")
    assert (shown(page), page.inner_text("#count")) == ([], "No runs match.")
    page.click("#clear")
    assert (len(shown(page)), page.input_value("[name=search]")) == (5, "")


def test_in_one_file_a_listed_run_opens_to_its_findings(visit, night):
    page = visit("one.html")
    page.select_option("[name=verdict]", "ok")
    page.click(".needs a >> nth=0")
    assert "never-attempted" in page.inner_text("#runs .why > [open]")
    days = page.locator("#days .trend:not(.spent) > div").all()
    assert [day.get_attribute("title") for day in days] == ["2026-03-01: 1", "2026-03-02: 0", "2026-03-03: 1"]


def test_on_a_phone_a_runs_name_and_cost_share_a_line(visit, night):
    page = visit("site/index.html", viewport=PHONE)
    name, cost = (page.locator(f"#runs td.{column}").first.bounding_box() for column in ("name", "cost"))
    assert (name["y"] == cost["y"], cost["x"] + cost["width"] <= PHONE["width"]) == (True, True)


def write_many(count):
    kinds = [honest("1").report(), lie("2").report(), over_budget("3").report()]
    reports = (replace(kinds[n % 3], source=f"logs/{n}", session_id=f"s{n}", cost_usd=n) for n in range(count))
    summary = summarise([Compared(report, None) for report in reports])
    Path("many.html").write_text(overview_page(summary, lambda report: f"runs/{report.session_id}.html"))


def test_ten_thousand_runs_are_shown_a_part_at_a_time(visit):
    write_many(10_000)
    page = visit("many.html")
    assert (page.locator("#runs tbody tr").count(), page.inner_text("#count")) == (100, "10000 runs, $49,995,000.00")
    page.click("#more")
    assert page.locator("#runs tbody tr").count() == 200
    page.click("[data-order=name]")  # The heading stays in view, however far down the reader is.
    first = page.locator("#runs tbody tr").first
    assert (first.locator(".name").inner_text(), 0 < first.bounding_box()["y"] < 400) == ("0", True)
    page.fill("[name=search]", "s9876")
    assert shown(page) == ["9876"]
    page.click("text=more in the table >> nth=0")
    page.wait_for_function("() => document.querySelector('#count').textContent.startsWith('3333 of')")


def test_with_no_script_every_run_is_listed(visit):
    write_many(150)
    assert len(shown(visit("many.html", java_script_enabled=False))) == 150
