"""The pages of the history, and what holds for every page."""

import re

import pytest
from conftest import TOKEN
from playwright.sync_api import Page, expect

PATHS = ["/", "/overview", "/failures", "/unknown", "/tests", "/test?name=TEST", "/runs", "/runs/1"]
PATHS += ["/runs/1/log?line=2", "/search?q=lock", "/signatures", "/signatures/etcd-voting-member-missing"]
PATHS += ["/playground", "/bugs?q=quorum", "/bugs/SHOP-12", "FAILURE", "FAILURE/label", "FAILURE/file"]
PATHS += ["/changes", "/changes/421", "/quarantines", "/search?q=a&run=1"]
UNNAMED = """[...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
    .filter(field => field.labels.length === 0).map(field => field.name)"""


def test_signing_out_and_in_returns_to_the_page_asked_for(page: Page) -> None:
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    page.goto("/unknown")
    for token, heading in [("wrong", "Sign in"), (TOKEN, "Unknown failures")]:
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("h1")).to_contain_text(heading)


def test_a_broken_job_is_linked_to_its_bug_and_that_is_undone(page: Page) -> None:
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="index.lock").first.click()
    page.get_by_role("link", name="Link it to SHOP-27").click()
    expect(page.locator(".verdict")).to_contain_text("It will explain 7 runs")
    page.get_by_label("It is a flake").check()
    page.get_by_role("button", name="Save the label").click()
    expect(page.get_by_role("status")).to_contain_text("The label is saved")
    expect(page.get_by_text("Bug: SHOP-27")).to_be_visible()
    page.get_by_role("button", name="Undo the label").click()
    expect(page.get_by_role("status")).to_contain_text("The label is removed")
    expect(page.get_by_role("link", name="Label it")).to_be_visible()


def test_filters_follow_the_links(page: Page) -> None:
    page.goto("/overview")
    page.get_by_label("Job", exact=True).fill("browser")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("job=browser"))
    page.get_by_role("link", name="30 days").click()
    page.get_by_role("link", name="Tests", exact=True).click()
    page.get_by_role("link", name="a guest can pay").click()
    expect(page).to_have_url(re.compile("job=browser&since=30d"))
    expect(page.locator(".figures")).to_contain_text("8 in which it flaked")
    page.get_by_role("link", name="Runs", exact=True).click()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("31 to 36 of 36 runs")).to_be_visible()


def test_a_search_leads_to_its_line_in_the_log(page: Page) -> None:
    page.set_viewport_size({"width": 800, "height": 400})
    page.get_by_role("link", name="Search").click()
    page.get_by_label("It is a regex").check()
    page.get_by_label("Text", exact=True).fill("E +KeyError")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="unit")).to_contain_text("4 of 29")
    page.get_by_role("link", name="failed-job.log:24").first.click()
    expect(page.locator("#here")).to_be_in_viewport()
    expect(page.locator("#here")).to_contain_text("KeyError: 'tax'")


def test_a_pull_request_is_found_by_its_number(page: Page) -> None:
    page.get_by_role("link", name="Pull requests").click()
    for typed, answer in [
        ("#421", "Probably not"),
        ("https://github.com/example/shop/pull/418/files", "Cannot tell"),
    ]:
        page.get_by_label("Its number or link").fill(typed)
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text(f"Did I break this? {answer}")
        page.go_back()


def test_a_quarantine_is_lifted_and_set_again(page: Page) -> None:
    page.get_by_role("link", name="Quarantines").click()
    expect(page.get_by_role("listitem").first).to_contain_text("@shop/web")
    page.get_by_role("button", name="Lift").click()
    expect(page.get_by_text("Nothing is in quarantine")).to_be_visible()
    page.get_by_role("link", name="TimeoutError").click()
    page.get_by_label("Owner", exact=True).fill("@shop/checkout")
    page.get_by_role("button", name="Quarantine it").click()
    expect(page.get_by_role("status")).to_have_text("The quarantine is set.")
    page.get_by_role("link", name="Quarantines").click()
    expect(page.get_by_role("listitem").first).to_contain_text("@shop/checkout")


def test_a_broken_job_shows_its_project_commits_and_owner(page: Page) -> None:
    page.goto("/overview")
    broken = page.get_by_role("listitem").filter(has_text="example/shop: unit")
    expect(broken).to_contain_text(
        re.compile(r"last passed at \w{7}\s+broke at \w{7}\s+what changed\s+@shop/pricing")
    )


def test_the_keyboard_skips_the_menu(page: Page) -> None:
    for key in ["Tab", "Enter", "Tab"]:
        page.keyboard.press(key)
    expect(page.get_by_label("Paste a log")).to_be_focused()


@pytest.mark.parametrize("path", PATHS)
def test_a_page_fits_a_phone_is_dark_and_names_its_fields(page: Page, path: str) -> None:
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    largest = page.request.get("/api/v1/unknown").json()["clusters"][0]["fingerprint"]
    worst = page.request.get("/api/v1/tests").json()["tests"][0]["name"]
    response = page.goto(path.replace("FAILURE", f"/failures/{largest}").replace("TEST", worst))
    assert response and response.status == 200
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 27)")
    assert page.evaluate(UNNAMED) == []
