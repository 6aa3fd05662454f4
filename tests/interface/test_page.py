"""The page, in headless Chromium, against a real `pairrank serve` with the shipped model."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import documents
from support import write

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
MARKUP = '<img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def address(users_environment):
    command = [sys.executable, "-m", "pairrank", "serve", "--port", "0"]
    with subprocess.Popen(command, env=users_environment, stderr=subprocess.PIPE, text=True) as server:
        yield next(line.split()[-1] for line in server.stderr if "Serving on" in line)
        server.terminate()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def page(browser, address):
    """It must ask for nothing outside, raise no error, and run none of the user's text."""
    page, asked, errors = browser.new_page(), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    page.wait_for_selector("body[data-ready]")
    yield page
    assert [url for url in asked if not url.removeprefix("blob:").startswith((address, "data:"))] == errors == []
    assert page.locator("main img").count() == 0
    page.close()


def test_it_listens_on_loopback_and_shows_the_apis_docs(page, address):
    assert address.startswith("http://127.0.0.1:")
    page.get_by_role("link", name="API").click()
    expect(page.locator(".opblock-summary-path").nth(1)).to_have_text("/rank")


def test_rank_by_keyboard_marks_numbers_and_unmatched_words(page):
    page.fill("#query", "😀 In 2017 the council decided to protect minorities in the north.")
    good = "Im Jahr 2017 beschloss der Rat, Minderheiten im Norden zu schützen."
    page.fill("#candidates", f"{MARKUP}\nIm Jahr 2025 beschloss der Rat, Minderheiten zu schu\u0308tzen.\n\n{good}")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#ranked label span[dir]")).to_contain_text([good, "2025", MARKUP])
    expect(page.locator("#link-list")).to_contain_text("north – Norden")
    for key in ("Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#linked .number")).to_have_text(["2017", "2025"])
    expect(page.locator("#source-words .unmatched")).to_have_text(["north"])
    expect(page.locator("#target-words .linked").last).to_have_text(".")
    expect(page.locator("#verdict")).to_contain_text("number differs: 2017 / 2025")
    assert page.locator("#lines line").count() == page.locator("#link-list li").count() > 4


def test_right_to_left_and_chinese_text_and_an_error(page):
    page.fill("#langs", "ar-zh")
    page.fill("#query", "الأطفال يقرؤون الكتب في المدرسة.")
    page.fill("#candidates", "今天天气很冷。\n孩子们在学校读书。")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#target-words")).to_have_text("孩子们在学校读书。")
    expect(page.locator("#source-words")).to_have_css("direction", "rtl")
    page.fill("#langs", "ar-zz")
    page.get_by_role("button", name="Rank").click()
    expect(page.get_by_role("alert")).to_contain_text("unknown language 'zz'")


@pytest.mark.parametrize("name", ["a.tsv", "a.tmx", "a.xlf"])
def test_review_follows_the_threshold_and_overruled_rows(page, tmp_path, name):
    pairs = [
        ("The dog sleeps.", "Der Hund schläft."),
        ("It costs 5 euros.", "Es kostet 7 Euro."),
        (MARKUP, "Guten Tag"),
    ]
    (tmp_path / name).write_bytes(documents.content(name, pairs))
    page.locator("#rank-tab").press("ArrowRight")
    page.set_input_files("#pairs-file", tmp_path / name)
    expect(page.locator("#counts")).to_contain_text("1 kept, 2 rejected")
    expect(page.locator("#rows")).to_contain_text("number differs: 5 / 7")
    expect(page.locator("#rows")).to_contain_text(MARKUP)
    page.locator("#threshold").press("Home")
    expect(page.locator("#counts")).to_contain_text("3 kept")
    page.locator("#histogram").click()
    expect(page.locator("#counts")).to_contain_text("Threshold 0.5: 1 kept")
    page.locator("tr", has_text="5 euros").get_by_role("checkbox").press("Space")
    expect(page.locator("#counts")).to_contain_text("2 kept, 1 rejected, 1 overruled")
    with page.expect_download() as download:
        page.locator("#download").press("Enter")
    assert download.value.suggested_filename == f"kept-{name}"
    assert download.value.path().read_bytes() == documents.content(name, pairs[:2])


def test_explore_reranks_as_the_focus_moves(page, tmp_path):
    towns = ("Köln", "Mainz", "Essen", "Ulm")
    lines = [f"s{town}\tSport\tDer Fußballverein aus {town} gewann das Spiel." for town in towns]
    lines += [f"p{town}\t{MARKUP}\tDie Partei gewann die Wahl in {town}." for town in towns]
    page.get_by_role("tab", name="Explore").click()
    page.set_input_files("#documents-file", write(tmp_path / "a.tsv", ["id\tcategory\ttext", *lines]))
    page.fill("#question", "Who won the election?")
    page.keyboard.press("Enter")
    first = page.locator("#hits li").first
    expect(first).to_contain_text("Partei")
    page.locator("#focus").drag_to(page.locator(".node", has_text="Fußballverein"))
    expect(first).to_contain_text("Fußballverein")
    page.locator("#focus").press("Home")
    expect(first).to_contain_text("Partei")
    page.select_option("#grouping", "categories")
    expect(page.locator(".node")).to_have_text([MARKUP, "Sport"])
    for _ in range(8):
        page.locator("#focus").press("ArrowDown")
    expect(first).to_contain_text("Fußballverein")
