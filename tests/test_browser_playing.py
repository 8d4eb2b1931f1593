"""Playback, the lesson's keys, and every page's first screen, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from app import PAGES
from clustering.data.generators import Recipe
from scripts.driver import Visitor, link

SEEN = "board.panels[0].count"


def scrub(user, share):
    user.page.get_by_label("Playhead").fill(str(round(2_000 * share)))
    user.page.wait_for_timeout(100)


@pytest.mark.parametrize("d", [2, 3])
def test_a_stream_plays_and_scrubs_without_the_server(visit, d):
    user = visit(link(Recipe(n=900, d=d), "stream", k=4))
    picture = "[board.panels[0].state.centers, [...board.panels[0].state.labels]]"
    last = user.board(picture)
    user.page.context.set_offline(True)
    scrub(user, 0.5)
    assert user.board(SEEN) == 30  # halfway on a log scale
    user.control("Step").click()
    expect(user.page.locator(".ks-clock")).to_have_text("31 of 900 rows")
    notes = user.page.locator(".ks-note").all_inner_texts()
    user.control("Next change").click()
    expect(user.page.locator(".ks-note")).not_to_have_text(notes)
    reached = user.board(SEEN)
    user.control("Play").click()
    user.page.wait_for_function(
        f"(({{ board }}) => {SEEN} > {reached + 3})(document.querySelector('.ks-board'))"
    )
    user.control("Pause").click()
    scrub(user, 1)
    assert user.board(picture) == last


def test_a_saved_stream_plays_offline(visit, browser, tmp_path):
    user = visit(link(Recipe(n=400), "stream", k=3))
    user.click("Save")
    assert user.download("The trace, as CSV").startswith(b"algorithm,order,seed")
    (path := tmp_path / "stream.html").write_bytes(user.download("A page that plays offline"))
    reader = Visitor(browser, path.as_uri(), offline=True)
    expect(reader.page.locator(".ks-clock")).to_have_text("400 of 400 rows")
    scrub(reader, 0.5)
    assert (reader.board(SEEN), reader.errors) == (20, [])
    assert all(url.startswith(("file:", "data:")) for url in reader.requests)


def test_the_lesson_follows_links_and_arrow_keys_and_opens_in_full(visit):
    user = visit("/lesson?step=2")
    user.click("4")
    user.page.keyboard.press("ArrowLeft")
    expect(user.page.locator(".st-key-prose")).to_contain_text("63.1%")
    expect(user.page).to_have_url(re.compile("step=3$"))
    user.settle().click("Open this in Sensitivity")
    expect(user.page.locator(".ks-h1")).to_contain_text("63.1%")


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_on_a_picture_that_fits_a_projector(visit, page):
    user = visit("/" if page == PAGES[0] else f"/{page}")
    expect(user.page.locator(".ks-data")).to_contain_text("rows")
    box = user.page.locator(".ks-board").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert user.board("board.panels[0].state.centers?.length || board.heat.shade.length") > 0


def test_a_chart_says_which_row_its_value_is_for(visit):
    user = visit(link(Recipe(n=900), "stream", k=4))
    costs = user.page.locator(".ks-chart", has_text="offline").locator(".ks-item").first
    expect(costs).not_to_contain_text("at row")
    scrub(user, 0.5)
    expect(user.page.locator(".ks-clock")).to_have_text("30 of 900 rows")
    expect(costs).to_contain_text("at row 23")  # 900^(6/13), the last of 14 marks before it
