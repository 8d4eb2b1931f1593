"""The Playground and drawing, in a real browser."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from clustering.data.generators import Recipe
from scripts.driver import link


def gone(user):
    return user.board("[...board.base.live.keys()].filter((row) => !board.base.live[row])")


def places(user):
    return np.array([user.place(row) for row in range(user.board("board.cloud.n"))])


def loneliest(spots):
    gaps = np.linalg.norm(spots[:, None] - spots, axis=2) + np.diag(np.full(len(spots), np.inf))
    central = np.linalg.norm(spots - spots.mean(axis=0), axis=1) < 150
    return int((gaps.min(axis=1) * central).argmax())


@pytest.mark.parametrize("d", [2, 3])
def test_a_click_deletes_that_row_and_the_view_stays(visit, d):
    user = visit(link(Recipe("uniform", 40, d), k=3))
    x, y = places(user).mean(axis=0)
    start = user.board("board.view.matrix")
    user.drag((x, y), (x + 25, y + 12))
    user.page.mouse.wheel(0, -60)
    user.settle()
    view, row = user.board("board.view.matrix"), loneliest(places(user))
    assert view != start

    user.page.mouse.move(*user.place(row))
    expect(user.page.locator(".ks-tip")).to_contain_text(f"Row {row},")
    expect(user.page.locator(".ks-tip")).to_contain_text("TV")
    user.page.mouse.click(*user.place(row))
    expect(user.page.locator(".st-key-result")).to_contain_text(f"Deleting row {row} moved")
    assert (gone(user), user.board("board.view.matrix")) == ([row], view)

    user.click("Undo")
    assert (gone(user), user.board("board.view.matrix")) == ([], view)
    user.page.keyboard.press("Control+y")
    assert gone(user.settle()) == [row]


@pytest.mark.parametrize(("d", "tool"), [(2, "Box"), (3, "Box"), (2, "Lasso"), (3, "Lasso")])
def test_a_box_or_a_lasso_deletes_what_it_holds_in_one_edit(visit, d, tool):
    user = visit(link(Recipe("uniform", 60, d), k=3))
    user.click("More tools")
    user.click(tool)
    spots = places(user)
    x, y = spots.mean(axis=0)
    corners = [(x - 70, y - 60), (x + 70, y - 60), (x + 70, y + 60), (x - 70, y + 60)]
    user.drag(*(corners[::2] if tool == "Box" else corners))
    depth = (np.array([70, 60]) - abs(spots - [x, y])).min(axis=1)
    assert (depth > 2).sum() > 2
    assert set(np.flatnonzero(depth > 2)) <= set(gone(user)) <= set(np.flatnonzero(depth > -2))
    assert user.board("board.tool") == tool.lower()
    user.click("Undo")
    assert gone(user) == []


@pytest.mark.parametrize("d", [2, 3])
def test_points_are_added_and_moved_to_under_the_pointer(visit, d):
    user = visit(link(Recipe("uniform", 20, d), k=2))
    user.click("More tools")
    user.click("Add")
    x, y = places(user).mean(axis=0)
    user.page.mouse.click(x, y)
    assert user.settle().place(20) == pytest.approx((x, y), abs=1.5)
    user.click("Move")
    user.drag((x, y), (x + 40, y - 30))
    assert gone(user) == [20]
    assert user.place(21) == pytest.approx((x + 40, y - 30), abs=1.5)


def test_no_quick_press_is_lost_and_the_scene_survives_a_page_switch_and_a_reload(visit):
    user = visit()
    user.control("Delete a random point").click(click_count=20, delay=5)
    expect(user.page.locator(".ks-data")).to_contain_text("3,049 rows", timeout=30_000)
    deleted = gone(user.settle())
    user.click("Data")
    expect(user.page.get_by_role("spinbutton").first).to_have_value("8")
    user.page.reload()
    user.settle().click("Playground")
    assert gone(user) == deleted
    assert len(deleted) == 20


def test_a_hundred_deletions_are_tallied(visit):
    user = visit()
    user.control("Delete 100, one at a time").click()
    for note in user.page.locator(".ks-note").all():
        expect(note).to_contain_text("in 100 edits", timeout=180_000)
    ours, theirs = (int(t.split()[0]) for t in user.page.locator(".ks-note").all_inner_texts())
    assert ours <= 5 < 30 <= theirs


def test_rows_are_found_and_deleted_with_the_keyboard_alone(visit):
    user = visit(link(Recipe(n=50)))
    user.click("More tools")
    user.page.get_by_label("Find rows by id").focus()
    user.page.keyboard.type("7, 40-42")
    user.page.keyboard.press("Enter")
    user.settle().page.keyboard.press("Tab")
    user.page.keyboard.press("Enter")
    assert gone(user.settle()) == [7, 40, 41, 42]


def test_drawing_on_an_empty_canvas(visit):
    user = visit("/data")
    user.click("Draw")
    user.click("Start an empty 2D canvas")
    expect(user.page.locator(".ks-board")).to_have_attribute("data-rows", "0")
    box = user.page.locator(".ks-frame").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    user.drag((x - 200, y), (x - 100, y + 50))
    brushed = user.board("board.base.rows")
    user.click("Blob")
    user.page.mouse.click(x + 150, y)
    stamped = user.settle().board("board.base.rows")
    user.click("Eraser")
    user.drag((x + 120, y), (x + 180, y))
    assert 0 < brushed <= user.board("board.base.rows") < stamped - 40
    assert min(gone(user)) >= brushed
    user.click("Undo")
    assert user.board("board.base.rows") == stamped


def test_the_picture_is_saved_with_its_colours(visit):
    picture = Image.open(io.BytesIO(visit().download("PNG")))
    assert picture.width > 1_200
    assert len(picture.getcolors(10**6)) > 500


def test_settings_and_choices_stand_through_every_page(visit):
    user = visit(link(Recipe(n=60), k=4))
    user.click("More tools")
    for page in ("Data", "Algorithms", "Sensitivity", "Stream", "Data", "Playground"):
        user.click(page)
        if page != "Data":
            expect(user.page.get_by_role("spinbutton", name="k", exact=True)).to_have_value("4")
    user.click("Delete 10% at random")
    assert user.board("board.panels[0].state.centers.length") == 4
