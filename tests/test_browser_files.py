"""Uploads, Inspect, and saved scenes, in a real browser."""

import csv
import io
import re

from playwright.sync_api import expect

from clustering.data import storage
from clustering.data.generators import Recipe
from scripts.driver import link

NAME = "<b>x</b>"


def export():
    points = Recipe(n=300, groups=3).points()
    lines = [f"{i:03};{x};{y};=1+1".replace(".", ",") for i, (x, y) in enumerate(points)]
    lines[5] = "005;;1;gap"
    return "\n".join([f"id;{NAME};*y*;note", *lines]).encode()


def test_an_upload_is_clustered_and_never_enters_the_address(visit):
    user = visit("/data")
    user.upload("<i>mine.csv", export())
    expect(user.page.locator(".ks-data")).to_contain_text("<i>mine.csv299 rows, standardized")
    expect(user.page.locator(".ks-small-print")).to_contain_text(f"Columns {NAME}, *y*")
    user.upload("broken.csv", b"just some words")
    expect(user.page.get_by_role("alert").first).to_contain_text("broken.csv was not opened")
    expect(user.page.get_by_test_id("stFileUploader")).not_to_contain_text("broken.csv")
    user.click("Playground")
    user.click("Delete a random point")
    assert user.board("board.base.rows") == 298
    assert "scene" not in user.page.url
    assert visit().board("board.base.rows") == 3_069  # another visitor sees none of it


def test_inspect_judges_a_file_and_hands_it_back(visit):
    user = visit("/inspect")
    user.upload("export.csv", export())
    expect(user.page.locator(".ks-h1")).to_have_text("All 3 clusters can be trusted")
    user.click("Download")
    content = user.download("Rows with cluster, confidence and influence (CSV)")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=";"))
    assert (len(rows), rows[7]["id"], rows[7]["note"]) == (300, "007", "'=1+1")
    assert {row["cluster"] for row in rows} == {"0", "1", "2", ""}
    assert NAME.encode() not in user.download("Report (HTML)")
    user.page.keyboard.press("Escape")

    user.settle().page.mouse.click(*user.place(10))
    user.settle().click("Open them in the Playground")
    expect(user.control("Delete 1 marked row")).to_be_visible()
    assert user.board("board.panels[0].state.centers.length") == 3


def test_a_second_file_is_not_given_the_columns_of_the_first(visit):
    user = visit("/inspect")
    user.upload("first.csv", b"a,b,c,d\n1,2,3,4\n5,1,9,2\n2,8,4,4\n7,7,1,3")
    user.click("Columns")
    user.page.keyboard.press("Escape")
    user.settle().upload("second.csv", b"d,c,b,a\n1,2,3,4\n5,1,9,2\n2,8,4,4\n7,7,1,5")
    user.click("What if")
    expect(user.page.locator(".ks-small-print")).to_contain_text("Columns d, c, b")


def test_a_saved_scene_opens_whole_and_a_damaged_one_changes_nothing(visit):
    author, centers = (
        visit(link(Recipe("moons", 200), k=4, seed=3)),
        "board.panels[0].state.centers",
    )
    author.click("Delete a random point")
    author.click("Scene")
    saved = author.download("Save the scene")
    reader = visit()
    reader.click("Scene")
    reader.upload("scene.kstable", saved)
    assert reader.board(centers) == author.board(centers)
    reader.upload("cut.kstable", saved[:-40])
    expect(reader.page.locator(".ks-notice")).to_contain_text("damaged")
    assert reader.board("board.base.rows") == 199


def test_a_damaged_link_is_named(visit):
    user = visit(link(Recipe())[:-9])
    expect(user.page.locator(".ks-notice")).to_contain_text("link is damaged")
    assert user.board("board.base.rows") == 3_069


def test_a_click_on_the_histogram_selects_its_rows(visit):
    user = visit("/sensitivity")
    bars = user.page.locator(".js-plotly-plot .point path")
    expect(bars).to_have_count(30)
    boxes = [bar.bounding_box() for bar in bars.all()]
    box = max(filter(None, boxes), key=lambda box: box["height"])
    place = box["x"] + box["width"] / 2, box["y"] + 20  # on a log axis, its foot is far below
    user.page.mouse.move(*place)
    tip = user.page.locator(".hovertext")
    expect(tip).to_contain_text(re.compile(r"TV [\d.]+% to [\d.]+%: \d+ rows"))
    rows = re.search(r"(\d+) rows", tip.text_content())[1]
    user.page.mouse.click(*place)
    expect(user.control(f"Clear {rows} selected rows")).to_be_visible()


def test_the_lessons_scene_menu_holds_the_scene_on_screen(visit):
    user = visit("/lesson?step=4")
    user.click("Delete the most influential")
    user.click("Scene")
    expect(user.page.get_by_text("The address bar holds")).to_have_count(0)
    saved = storage.from_file(user.download("Save the scene"))
    address = user.page.get_by_role("link", name="This link").get_attribute("href")
    assert storage.from_link(address.partition("=")[2]).digest == saved.digest
    assert (saved.data.source.shape, saved.edits[0].deleted.tolist()) == ("far", [199])
    user.page.reload()
    assert user.settle().board("board.base.rows") == 199
