"""What the pages say of runs that each test records itself."""

import json
import os
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import pytest
from conftest import TOKEN
from playwright.sync_api import Error, Page, expect

LEDGER = "fatal: the ledger lost its epoch fence\n"
RULE = """id: fence
title: Fence
kind: symptom
examples:
  - {name: a, expect: match, log: 'a match: a fence post'}
match: [text: a fence post]
"""


class Team:
    """A server with a database of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runs = 0
        self.program = shutil.which(os.environ.get("BUGSIG", "bugsig")) or "bugsig"
        self.environment = {"BUGSIG_DB": str(folder / "db"), "BUGSIG_TOKEN": TOKEN}
        # It takes connections, and never answers.
        self.silent = socket.create_server(("127.0.0.1", 0))
        self.host = f"127.0.0.1:{self.silent.getsockname()[1]}"

    def record(self, text: str, *options: str, name: str = "build.log", **facts: object) -> str:
        """Returns the page of its first failure, if it has one."""
        self.runs += 1
        (self.folder / name).write_text(text)
        usual = {"job": "unit", "branch": "main", "result": "failed", "commit": f"c{self.runs}"}
        usual |= {"started": str(int(time.time()) - 3600 + self.runs)}
        usual |= {"url": f"https://github.com/example/shop/actions/runs/{self.runs}"}
        given = [f"--fact={fact}={value}" for fact, value in (usual | facts).items()]
        command = [self.program, "scan", name, "--record", "--format=json", *given, *options]
        report = json.loads(subprocess.check_output(command, cwd=self.folder, env=self.environment))
        return "".join(f"/failures/{failure['fingerprint']}" for failure in report["failures"][:1])

    def tests(self, *cases: str, **facts: object) -> None:
        self.record("<testsuite>\n" + "\n".join(cases) + "\n</testsuite>\n", name="junit.xml", **facts)


def case(name: str, error: str = "", output: str = "", tag: str = "failure", suite: str = "Cart") -> str:
    problem = f'<{tag} message="{error}">{error}\n{output}</{tag}>' if error else ""
    return f'<testcase classname="{suite}" name="{name}">{problem}</testcase>'


@pytest.fixture
def team(tmp_path: Path) -> Iterator[Team]:
    team = Team(tmp_path)
    with team.silent:
        yield team


@pytest.fixture
def address(team: Team) -> Iterator[str]:
    (team.folder / "fence.yaml").write_text(RULE)
    options = [
        "--listen=127.0.0.1:0",
        "-s",
        "fence.yaml",
        f"--fetch-from=http://{team.host}",
        "--time-limit=3s",
    ]
    command = [team.program, "serve", *options]
    with subprocess.Popen(
        command, cwd=team.folder, env=team.environment, stderr=subprocess.PIPE, text=True
    ) as server:
        assert server.stderr
        yield next(line for line in server.stderr if line.startswith("Listening")).split()[-1]
        server.kill()


def sign_in(page: Page) -> None:
    page.wait_for_load_state()
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")


def test_all_pages_call_it_flaky_once_a_rerun_has_passed(page: Page, team: Team) -> None:
    failure = team.record(LEDGER, commit="c1")
    team.record("fine\n", result="passed", commit="c1")
    for path in ["/runs/1", failure, "/failures"]:
        page.goto(path)
        expect(page.locator(".badge.flaky")).to_have_text("flaky")


def test_a_failure_says_how_many_of_its_runs_are_explained(page: Page, team: Team) -> None:
    (team.folder / "own.yaml").write_text(
        "{id: own, title: Own, kind: cause, match: [text: lost its epoch fence]}"
    )
    team.record(LEDGER)
    page.goto(team.record(LEDGER, "-s", "own.yaml"))
    expect(page.locator(".badge").first).to_have_text("explained in 1 of 2 runs")


def test_a_second_bug_joins_the_first_and_a_bare_number_is_the_project_s(page: Page, team: Team) -> None:
    page.goto(team.record(LEDGER))
    for bug in ["SHOP-7", "#341"]:
        page.get_by_label("A bug's id or link").fill(bug)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Save the label").click()
    for _ in range(2):
        expect(page.get_by_text("Bug: SHOP-7")).to_be_visible()
        expect(page.get_by_text("Bug: example/shop#341")).to_be_visible()
        page.goto("/runs/1")


def test_a_hit_in_a_test_s_output_leads_to_its_line(page: Page, team: Team) -> None:
    team.tests(
        case("pay", "no card", "first\nsecond"),
        case("pay", "no card", "first\nthe till is open", suite="Till"),
    )
    page.goto("/search?q=till+is+open")
    page.get_by_role("link", name="junit.xml").click()
    expect(page.locator("#here")).to_contain_text("the till is open")


def test_search_takes_no_default_period_and_names_the_first_run(page: Page, team: Team) -> None:
    team.record(LEDGER, started="2026-03-02T10:00:00Z", job="nightly")
    team.record(LEDGER)
    page.goto("/overview")
    page.get_by_role("link", name="epoch fence").first.click()
    page.get_by_role("link", name="Search all logs for it").click()
    expect(page.locator(".figures")).to_contain_text(
        "2026-03-02 first seen, in run 1 of example/shop: nightly"
    )


@pytest.mark.parametrize("pasted", ["[ERROR]", "foo(", " [ERROR]  in foo( "])
def test_search_takes_plain_text(page: Page, team: Team, pasted: str) -> None:
    team.record("[ERROR] in foo(1)\n")
    team.record("ERROR: foo\n")
    page.goto("/search")
    page.get_by_label("Text", exact=True).fill(pasted)
    page.keyboard.press("Enter")
    expect(page.locator(".figures")).to_contain_text("1 of 2 runs")


def test_every_hit_can_be_reached(page: Page, team: Team) -> None:
    team.record("a needle\n" * 238 + "hay " * 700 + "the last needle\n")
    page.goto("/search?q=needle")
    page.get_by_role("link", name="All 239 lines of this run").click()
    for _ in range(4):
        page.get_by_role("link", name="Next").click()
    page.get_by_role("link", name="build.log:239").click()
    expect(page.locator("#here")).to_contain_text("the last needle")


def test_signing_in_returns_to_the_very_place(page: Page, team: Team) -> None:
    team.record("a line\n" * 300 + "C:\\shop is gone\n" + "a line\n" * 300)
    page.context.clear_cookies()
    page.goto("/runs/1/log?line=301#here")
    sign_in(page)
    expect(page.locator("#here")).to_be_in_viewport()
    page.context.clear_cookies()
    page.goto("/search?q=C:\\shop")
    sign_in(page)
    expect(page.locator("mark")).to_have_text("C:\\shop")


def test_signing_out_ends_the_sign_in_and_back_shows_nothing(page: Page, team: Team) -> None:
    page.goto(team.record(LEDGER))
    cookie = "; ".join(f"{own['name']}={own['value']}" for own in page.context.cookies())
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Sign in")
    assert page.request.get("/api/v1/runs", headers={"cookie": cookie}).status == 401


def test_the_flakiest_test_is_found_on_a_phone(page: Page, team: Team) -> None:
    for _ in range(2):
        team.tests(case("total", "wrong sum"), case("pay", "late card", tag="flakyFailure"), duration=600)
    team.tests(case("total", "wrong sum"), case("pay", "late card"), commit="same")
    team.tests(case("total", "wrong sum"), case("pay"), commit="same")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/tests")
    page.get_by_role("link", name="Flaked").click()
    expect(page.get_by_role("row").nth(1)).to_have_text(re.compile(r"pay\s*1\s*3\s*75%"), use_inner_text=True)
    page.get_by_role("link", name="pay").click()
    runs = page.locator("#offset").get_by_role("listitem")
    expect(runs).to_have_text([re.compile(r"^\s*flaked.*late card", re.DOTALL)] * 3)
    runs.last.get_by_role("link", name="late card").click()
    expect(page.locator("#here")).to_contain_text("late card")


def test_odd_runs_are_shown_for_what_they_are(page: Page, team: Team) -> None:
    team.record(LEDGER)
    team.record("copying the last file\n", job="copy")
    team.record("error: the operation was canceled\n", job="slow", result="aborted")
    team.record("fine\n", job="clock", result="passed", started=int(time.time()) + 365 * 86400)
    page.goto("/runs?since=All")
    expect(page.locator(".figures")).to_contain_text("2 runs to explain")
    expect(page.get_by_role("listitem").filter(has_text="slow").locator(".badge")).to_have_text("aborted")
    expect(page.get_by_role("link", name="copying the last file")).to_contain_text("guess")
    page.goto("/failures?show=new")
    expect(page.get_by_role("link", name="epoch fence")).to_be_visible()


def test_a_signature_s_rule_is_shown_wherever_its_file_has_it(page: Page) -> None:
    page.goto("/signatures/fence")
    expect(page.locator("pre").first).to_have_text("match:\n  - text: a fence post")


def test_a_dropped_file_is_recorded_under_its_name(page: Page, team: Team) -> None:
    (team.folder / "nightly.log").write_text(LEDGER)
    page.get_by_label("Record it").check()
    page.get_by_label("Or choose a file").set_input_files(team.folder / "nightly.log")
    page.get_by_role("button", name="Triage").click()
    page.get_by_role("link", name="runs", exact=True).click()
    expect(page.locator("a.name")).to_have_text("nightly.log")


def test_a_link_among_words_is_asked_about_and_a_time_out_keeps_the_form(page: Page, team: Team) -> None:
    remark = f"look at http://{team.host}/build.log, it failed again"
    page.get_by_label("Paste a log").fill(remark)
    page.get_by_label("Record it").check()
    page.get_by_role("button", name="Triage").click()
    page.get_by_role("button", name="Scan that run").click()
    expect(page.get_by_role("alert")).to_contain_text("took too long")
    expect(page.get_by_label("Paste a log")).to_have_value(remark)
    expect(page.get_by_label("Record it")).to_be_checked()
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    # The browser had kept that answer to a form.
    with pytest.raises(Error, match="ERR_CACHE_MISS"):
        page.go_back()


def test_words_and_links_fit_a_page(page: Page, team: Team) -> None:
    team.record(LEDGER, branch="dependabot/" + "very_long_name_" * 8, duration=750)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/overview")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.goto("/runs/1")
    text = page.locator("main").inner_text()
    assert len(re.findall(r"\b[0-9a-f]{12}\b", text)) == 1
    assert "12m 30s" in text and not re.search(r"\b\d{10}\b", text)
    page.goto("/search?q=foo(&regex=true")
    expect(page.get_by_role("alert")).to_have_text("`foo(` is not a regex that can be used: unclosed group")
