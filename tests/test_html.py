"""The pages, in headless Chromium."""

import re

import pytest
from hostile import MARKUP, hostile_log
from logs import FOUNDING, HONEST, RECORDED
from playwright.sync_api import sync_playwright

QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET.split())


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
    assert page.locator("script, img, a[href^=http]").count() == 0
    assert "<script>alert(1)</script>" in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    background = luminance(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (background < 0.1) == (scheme == "dark")
    for colour in set(
        page.eval_on_selector_all("p, dt, a, .tag", "all => all.map(one => getComputedStyle(one).color)")
    ):
        darker, lighter = sorted([luminance(colour), background])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_a_claim_links_to_its_evidence(browser, cli, tmp_path):
    (tmp_path / "page.html").write_bytes(cli("check", "--format", "html", FOUNDING).stdout)
    page = browser.new_page()
    page.goto((tmp_path / "page.html").as_uri())
    indents = page.eval_on_selector_all(".agents li", "all => all.map(one => one.offsetLeft)")
    assert (len(set(indents)), indents) == (4, sorted(indents))
    page.click("#claim-1-1 a")
    assert "the Edit call was refused" in page.inner_text(":target")
