"""The demo's server, and headless Chromium. Run: BUGSIG=path/to/bugsig pytest tests/browser"""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

EXAMPLES = Path(__file__).parents[2] / "examples"
TOKEN = "a-made-up-token"


@pytest.fixture(scope="session")
def address() -> Iterator[str]:
    program = Path(shutil.which(os.environ.get("BUGSIG", "bugsig")) or "bugsig").resolve()
    environment = {"PATH": os.environ["PATH"], "BUGSIG": str(program), "BUGSIG_TOKEN": TOKEN}
    command = ["sh", str(EXAMPLES / "demo.sh"), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as demo:
        assert demo.stderr
        yield next(line for line in demo.stderr if line.startswith("Listening")).split()[-1]
        os.killpg(demo.pid, signal.SIGTERM)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])


@pytest.fixture
def page(browser: Browser, address: str) -> Iterator[Page]:
    """Signed in, on Triage. A script error, a breach of the policy or a request elsewhere fails the test."""
    page = browser.new_page(base_url=address)
    page.goto("/")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Paste a log")).to_be_visible()
    page.wait_for_load_state()
    errors: list[str] = []
    requests: list[str] = []
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert [error for error in errors if "responded with a status of" not in error] == []
    assert [url for url in requests if not url.startswith((address, "data:"))] == []
