"""The pages, in headless Chromium."""

import re

import pytest
from hostile import MARKUP, hostile_log
from logs import FOUNDING, HONEST, LIMITS, RECORDED, Log, rendered

from analyzer import Settings
from analyzer.auditing.auditor import Auditor
from analyzer.auditing.pipeline import read_chunks
from analyzer.reports.timeline import timeline_of
from analyzer.rules.options import Options


@pytest.fixture(params=["report", "overview"])
def page_file(request, cli, tmp_path):
    (tmp_path / "hostile.jsonl").write_bytes(hostile_log(MARKUP + "x" * 300))
    path = tmp_path / "page.html"
    if request.param == "report":
        path.write_bytes(cli("check", "--format", "html", FOUNDING, HONEST, "hostile.jsonl").stdout)
    else:
        cli("batch", RECORDED, "hostile.jsonl", "--by", "model", "--out", path)
    return path


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_page_is_offline_inert_and_readable_on_a_phone(browser, page_file, scheme):
    page = browser.new_page(viewport={"width": 360, "height": 740}, color_scheme=scheme)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(page_file.as_uri())
    assert requests == [page_file.as_uri()]
    assert page.locator("script[src], img, a[href^=http]:not([rel~=noreferrer])").count() == 0
    assert "<script>alert(1)</script>" in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    background = luminance(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (background < 0.1) == (scheme == "dark")
    for colour in set(
        page.eval_on_selector_all("p, dt, a:not(.chosen), .tag", "all => all.map(one => getComputedStyle(one).color)")
    ):
        darker, lighter = sorted([luminance(colour), background])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5


@pytest.fixture
def visit(browser, tmp_path):
    def open_(html, scripts=False, **options):
        (tmp_path / "page.html").write_bytes(html)
        page = browser.new_page(java_script_enabled=scripts, **options)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return open_


def test_agents_stand_under_their_tasks_and_findings_link_to_their_calls(visit, cli):
    page = visit(cli("check", "--format", "html", FOUNDING).stdout, scripts=True)
    indents = [card.bounding_box()["x"] for card in page.locator(".agents li").all()]
    assert (len(set(indents)), indents) == (4, sorted(indents))
    names = ["main agent", "general-purpose", "general-purpose 2", "general-purpose 3"]
    assert (
        page.locator(".agents strong").all_inner_texts() == page.locator(".timeline .name").all_inner_texts() == names
    )
    for link in ("details a", ".evidence.chosen a", ".mark.is-denied"):
        page.goto(page.url.partition("#")[0])
        page.locator(link).first.click()
        assert page.inner_text(":target").split()[0] == "10"
        assert "No such tool available" in page.inner_text(":target")


def test_a_claim_leads_to_its_hunk_by_mouse(visit):
    page = visit(rendered(LIMITS, "html").encode(), scripts=True)
    page.click("mark:has-text('All tests pass')")
    assert "3 passed in 0.4s" in page.inner_text(".evidence:visible")
    claim = page.locator(".answer strong mark", has_text="/api/limits")
    claim.click()
    hunk = page.locator(".evidence:visible .patch").first
    assert (hunk.locator(".path").inner_text(), hunk.locator("ins").inner_text()) == (
        "routes.py",
        'route("/api/limits", limits)',
    )
    assert hunk.bounding_box()["x"] > claim.bounding_box()["x"] + claim.bounding_box()["width"]
    hunk.locator("a").click()
    assert "The file has been updated." in page.inner_text(".call[open]")


def test_a_claim_leads_to_its_hunk_by_keyboard(visit):
    page = visit(rendered(LIMITS, "html").encode(), scripts=True)
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator(".answer li .chip:focus").count():
            break
    page.keyboard.press("Enter")
    assert 'route("/api/limits", limits)' in page.inner_text(".evidence:focus")
    page.keyboard.press("Escape")
    assert page.locator(".answer li .chip:focus").count() == 1
    page.keyboard.press("j")
    assert "3 passed" in page.inner_text(".evidence:visible")


def test_on_a_phone_the_evidence_opens_just_below_its_claim(visit):
    page = visit(rendered(LIMITS, "html").encode(), scripts=True, viewport={"width": 360, "height": 740})
    chip = page.locator(".answer li .chip")
    chip.click()
    evidence = page.locator(".evidence:visible").bounding_box()
    assert 0 < evidence["y"] - chip.bounding_box()["y"] < 60
    assert 0 <= evidence["x"] < evidence["x"] + evidence["width"] <= 360


def test_korean_breaks_only_between_words(visit):
    log = Log().edit().answer("수정했습니다. " + "긴목록에서도 올바르게 계산되도록 " * 20)
    page = visit(rendered(log, "html").encode(), viewport={"width": 360, "height": 740})
    broken_words = """paragraph => [...paragraph.lastChild.data.matchAll(/\\S+/g)].filter(word => {
        const range = new Range();
        range.setStart(paragraph.lastChild, word.index);
        range.setEnd(paragraph.lastChild, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).length"""
    assert page.eval_on_selector(".answer p", broken_words) == 0


def test_with_no_script_all_the_evidence_is_there(visit):
    page = visit(rendered(LIMITS, "html", index_link="../index.html").encode())
    page.click(".answer li .chip")
    assert "/api/limits" in page.inner_text(":target")
    assert page.get_attribute("nav a", "href") == "../index.html"


def test_a_hostile_log_runs_no_script(visit):
    code = "window.ran=1"
    attack = (
        f'</pre></script><script>{code}</script><img src=x onerror={code}><svg onload={code}> " onfocus="{code}\n\n'
        f"[a](javascript:{code}) [b](JaVa&#83;cript:{code}) <javascript:{code}> [c](data:text/html,x)"
        f" [d](//example.com) ![e](https://example.com/e.png) [f](#claim-1-1)\n\n"
        f'```"><script>{code}</script>\n<iframe>\n```'
    )
    log = Log().write(f"<img src=x onerror={code}>.py", attack).bash(attack, attack).call(attack, {attack: attack})
    page = visit(rendered(log.answer(f"I fixed the bug. {attack}"), "html").encode(), scripts=True)
    assert page.locator("html.scripted").count() == 1
    assert (page.locator("script").count(), page.locator("img, svg, iframe, [onerror], [onfocus]").count()) == (1, 0)
    links = page.eval_on_selector_all(".answer a:not(.chip)", "all => all.map(one => one.href)")
    assert links == ["https://example.com/e.png"]
    assert f"<script>{code}</script>" in page.inner_text(".answer")
    assert page.evaluate("window.ran") is None
    # Even markup that got past the escaping could not run, because the policy allows only the page's own script.
    page = visit(page.content().replace("<main>", f"<main><script>{code}</script>").encode(), scripts=True)
    assert page.evaluate("window.ran") is None


def test_the_calls_can_be_narrowed_to_the_failed(visit, cli):
    page = visit(
        cli("check", "--format", "html", stdin=Log().read().bash("make", code=2).answer("No.").to_bytes()).stdout
    )
    assert page.locator(".call:visible").count() == 2
    page.check(".calls input")
    assert ["make" in row for row in page.locator(".call:visible").all_inner_texts()] == [True]


def test_a_long_pause_does_not_squeeze_the_timeline():
    log = Log().at("2026-03-01T10:00:00Z").read().at("2026-03-01T10:01:00Z").read().at("2026-03-02T10:00:00Z").read()
    [report] = Auditor(Options(lists_calls=True)).reports(read_chunks([log.answer().to_bytes()], Settings()), "-")
    timeline = timeline_of(report, dict(enumerate(report.calls)))
    assert ([span.left for _, span in timeline.lanes[0].marks], timeline.shortened_pauses) == ([0, 33.33, 100], 1)


def test_a_finding_labels_the_agent_that_first_made_the_claim(cli):
    page = cli("check", FOUNDING, "--format", "html").out
    assert 'log line 10</a>\n· first claimed by <a href="#agent-1-3">general-purpose 2</a>' in page
