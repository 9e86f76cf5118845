"""The main flows of `bugsig serve` in headless Chromium. Run: BUGSIG=path/to/bugsig pytest tests/browser"""

import os
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

BUGSIG = os.environ.get("BUGSIG", "bugsig")
SAMPLE = Path(__file__).parents[2] / "examples" / "sample-run"
TOKEN = "a-made-up-token"
CAUSE = "etcd-voting-member-missing"
UNKNOWN = "panic: ledger of shard 17 is corrupt at offset 4096"
PATHS = ["/", "/signatures", f"/signatures/{CAUSE}", "/playground", "/runs", "/runs/1", "/unknown"]
PATHS += ["/bugs?q=quorum", "/bugs/rhbz%232090628"]


@pytest.fixture(scope="module")
def address(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    environment = {"BUGSIG_DB": str(tmp_path_factory.mktemp("db")), "BUGSIG_TOKEN": TOKEN}
    subprocess.run([BUGSIG, "scan", SAMPLE, "--record"], env=environment, check=True, capture_output=True)
    command = [BUGSIG, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        yield server.stderr.readline().split()[-1]
        server.terminate()


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])


@pytest.fixture
def page(browser: Browser, address: str) -> Iterator[Page]:
    """A signed-in page. A script error or a breach of the content policy fails the test."""
    page = browser.new_page(base_url=address)
    page.goto("/")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Paste a log")).to_be_visible()
    errors: list[str] = []
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error.message))
    yield page
    page.close()
    assert errors == []


def test_signing_in_returns_to_the_page_asked_for(browser: Browser, address: str) -> None:
    page = browser.new_page(base_url=address)
    page.goto("/unknown")
    for token, heading in [("wrong", "Sign in"), (TOKEN, "Unknown failures")]:
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("h1")).to_contain_text(heading)


def test_an_archive_leads_to_its_signature_and_bug(page: Page, tmp_path: Path) -> None:
    with tarfile.open(tmp_path / "run.tar.gz", "w:gz") as archive:
        archive.add(SAMPLE, "run")
    page.get_by_label("choose a file").set_input_files(tmp_path / "run.tar.gz")
    page.get_by_role("button", name="Triage").click()
    expect(page.locator(".verdict")).to_contain_text("partly-known")
    expect(page.locator("mark").nth(1)).to_contain_text("voting members")
    page.get_by_role("link", name=CAUSE).click()
    expect(page.get_by_role("img", name="Runs that it matched")).to_be_visible()
    page.get_by_role("link", name="rhbz#2090628").click()
    expect(page.get_by_text(CAUSE)).to_be_visible()


def test_a_dropped_file_is_scanned(page: Page) -> None:
    make = "text => { const it = new DataTransfer(); it.items.add(new File([text], 'job.log')); return it }"
    page.dispatch_event("h1", "drop", {"dataTransfer": page.evaluate_handle(make, UNKNOWN)})
    expect(page.locator("figcaption").first).to_have_text("job.log:1")


def test_an_unknown_failure_becomes_a_signature(page: Page) -> None:
    page.get_by_label("Paste a log").fill(UNKNOWN)
    page.get_by_role("button", name="Triage").click()
    page.get_by_role("button", name="Edit it in the playground").click()
    expect(page.locator("#result h2").first).to_have_text("On this text: matched")
    page.get_by_label("Text to try it on").fill(UNKNOWN.replace("corrupt", "broken"))
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#result")).to_contain_text("Nearest")
    page.locator("[name=yaml]").fill("id: own\ntitel: A slip")
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#result")).to_contain_text("did you mean")


def test_runs_are_filtered(page: Page) -> None:
    page.get_by_role("link", name="Runs").click()
    for verdict, count in [("passed", 0), ("partly-known", 1)]:
        page.get_by_label("Verdict").select_option(verdict)
        page.get_by_role("button", name="Filter").click()
        expect(page).to_have_url(re.compile(f"verdict={verdict}"))
        expect(page.locator("a[href='/runs/1']")).to_have_count(count)


def test_the_keyboard_skips_the_menu(page: Page) -> None:
    for key in ["Tab", "Enter", "Tab"]:
        page.keyboard.press(key)
    expect(page.get_by_label("Paste a log")).to_be_focused()


@pytest.mark.parametrize("path", PATHS)
def test_a_page_fits_a_phone_and_follows_the_dark_scheme(page: Page, path: str) -> None:
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(path)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 27)")
