"""Fingers, the mouse and the keyboard on the board, in real browsers."""

import re
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from clustering.data.generators import Recipe
from scripts.chromium import find_firefox
from scripts.driver import link
from scripts.firefox import CONTROL, firefox

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
_PLACES = """Array.from({ length: board.cloud.n }, (_, row) => {
  const { left, top } = board.panels[0].canvas.getBoundingClientRect();
  const [x, y] = board.view.project(board.cloud.at(row));
  return [left + x, top + y];
})"""
CTRL, ALT, SHIFT = 2, 1, 8  # Chromium's bits for modifiers


def scattered(d=2, page=""):
    return link(Recipe("uniform", 60, d), page, k=3)


def gone(user):
    return user.board("[...board.base.live.keys()].filter((row) => !board.base.live[row])")


def places(user):
    """Where each row is in the window, on the first panel."""
    return np.array(user.board(_PLACES))


def central(user):
    """The row nearest to the middle of the data, and its place."""
    spots = places(user)
    row = int(np.linalg.norm(spots - spots.mean(axis=0), axis=1).argmin())
    return row, spots[row]


def camera(user):
    return user.board("board.view.matrix")


def scrolled(user):
    return user.page.get_by_test_id("stMain").evaluate("(main) => main.scrollTop")


class Hand:
    """Real touches. Each carries its own time, so a busy machine makes no tap a long press."""

    def __init__(self, user):
        self.user, self.now = user, time.time()
        self.session = user.page.context.new_cdp_session(user.page)

    def _send(self, kind, spots, after=0.02):
        self.now += after
        points = [{"id": i, "x": float(x), "y": float(y)} for i, (x, y) in enumerate(spots)]
        event = {"type": kind, "touchPoints": points, "timestamp": self.now}
        self.session.send("Input.dispatchTouchEvent", event)

    def down(self, *spots):
        """Put down a finger, given last, beside those that are down already."""
        self.now, self.spots = max(self.now, time.time()) if len(spots) == 1 else self.now, spots
        self._send("touchStart", spots)
        return self

    def move(self, *spots):
        for between in np.linspace(self.spots, spots, 5)[1:]:
            self._send("touchMove", between)
        self.spots = spots
        return self

    def lift(self, after=0.2):
        """Lift all fingers, after a rest that leaves the page no momentum."""
        self._send("touchEnd", [], after)
        self.user.settle()


@pytest.mark.parametrize("d", [2, 3])
def test_two_fingers_zoom_about_their_middle_and_pan_or_turn(visit, d):
    user = visit(scattered(d), **PHONE)
    hand, spots = Hand(user), places(user)
    row, at = central(user)
    span = np.array([25, 0])
    hand.down(at).down(at, at + 2 * span).move(at - span, at + 3 * span).lift()
    assert user.board("board.view.zoom") == pytest.approx(2, rel=0.02)
    assert places(user) == pytest.approx(at + span + 2 * (spots - at - span), abs=3)

    spots, yaw, step = places(user), user.board("board.view.yaw"), np.array([30, -40])
    hand.down(at).down(at, at + 2 * span).move(at + step, at + 2 * span + step).lift()
    if d == 2:
        assert places(user) == pytest.approx(spots + step, abs=2)
    assert (user.board("board.view.yaw") != yaw) == (d == 3)

    at = places(user)[row]
    hand.down(at).down(at, at + span).lift()
    assert (gone(user), scrolled(user), user.page.evaluate("visualViewport.scale")) == ([], 0, 1)


def test_a_swipe_scrolls_a_hold_asks_and_only_a_tap_deletes(visit):
    user = visit(scattered(), **PHONE)
    hand, view, (row, at) = Hand(user), camera(user), central(user)
    hand.down(at).move(at - [0, 120]).lift()
    assert scrolled(user) > 50
    at = places(user)[row]
    hand.down(at).move(at - [80, 0]).lift()
    hand.down(at).lift(after=0.8)
    expect(user.page.locator(".ks-tip")).to_contain_text(f"Row {row},")
    assert (gone(user), camera(user)) == ([], view)
    hand.down(at).move(at + np.array([4, 4])).lift()
    assert gone(user) == [row]


def test_a_finger_draws_and_a_second_one_cancels_the_stroke(visit):
    user = visit(scattered(), **PHONE)
    user.click("More tools")
    user.page.locator(".ks-frame").first.evaluate("(e) => e.scrollIntoView({ block: 'center' })")
    hand, top, (row, at) = Hand(user), scrolled(user), central(user)
    corners = at + np.array([[-30, -40], [-30, 40], [30, 40], [30, -40]])

    user.click("Box")
    for second in (corners[3], (200, 830)):  # on the panel, and off it
        hand.down(corners[0]).move(corners[2]).down(corners[2], second).lift()
        assert (gone(user), user.board("board.sketch")) == ([], None)
    for tool, path in {"Box": corners[::2], "Lasso": corners, "Move": [at, corners[0]]}.items():
        user.control(tool).click()
        hand.down(path[0])
        for corner in path[1:]:
            hand.move(corner)
        hand.lift()
        assert (row in gone(user), scrolled(user)) == (True, top), tool
        user.page.keyboard.press("Control+z")
        user.settle()

    user.control("Brush").click()
    hand.down(corners[0]).move(corners[1]).lift()
    assert (user.board("board.base.rows") > 60, scrolled(user)) == (True, top)
    user.control("Move").click()
    empty = np.array([30, at[1]])
    hand.down(empty).move(empty + np.array([0, 100])).lift()
    assert scrolled(user) < top


def test_a_map_for_selecting_lets_a_finger_scroll_until_select_is_chosen(visit):
    user = visit(scattered(page="sensitivity"), **PHONE)
    hand, (row, at) = Hand(user), central(user)
    hand.down(at).move(at - [0, 100]).lift()
    assert scrolled(user) > 50
    user.control("Select").click()
    hand.down(places(user)[row]).lift()
    expect(user.control("Clear 1 selected row")).to_be_visible()


def test_a_tap_that_closes_the_list_of_pages_deletes_nothing(visit):
    user = visit(link(Recipe("rings", 3_000), k=3), **PHONE)
    spots = places(user)
    user.page.get_by_test_id("stExpandSidebarButton").tap()
    Hand(user.settle()).down(spots[spots[:, 0].argmax()] + [15, 0]).lift()
    expect(user.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    assert gone(user) == []


def test_a_click_that_closes_a_menu_deletes_nothing_and_nor_does_a_right_click(visit):
    user = visit(scattered())
    user.click("Delete a random point")
    user.click("Details")
    before, page = gone(user), user.page
    row = next(int(row) for row in places(user)[:, 0].argsort() if row not in before)
    at = places(user)[row]
    for opener, menu in [
        (user.control("Terms"), page.get_by_role("dialog")),
        (page.get_by_role("combobox", name="Chart"), page.get_by_role("listbox")),
        (page.get_by_label("Main menu"), page.get_by_role("menu")),
    ]:
        opener.click()
        expect(menu).to_be_visible()
        user.settle().page.mouse.click(*at)
        expect(menu).to_be_hidden()
    page.mouse.click(*at, button="right")
    page.keyboard.down("Control")
    page.mouse.click(*at)
    page.keyboard.up("Control")
    assert gone(user.settle()) == before
    page.mouse.click(*at)
    assert gone(user.settle()) == sorted([*before, row])


def test_undo_works_wherever_the_focus_is_except_in_a_field(visit):
    user = visit(scattered())
    page = user.page
    for text in (
        "Delete a random point",
        "Delete a random point",
        "More tools",
        "Details",
        "Brush",
    ):
        user.click(text)
    for control in (
        page.get_by_label("Details"),
        page.get_by_label("Size"),
        page.get_by_role("radio", name="By cluster"),
        page.get_by_role("combobox", name="Chart"),
    ):
        control.focus()
        page.keyboard.press("Control+z")
        expect(page.locator(".ks-board")).to_have_attribute("data-rows", "59")
        page.keyboard.press("Meta+Shift+z")
        expect(page.locator(".ks-board")).to_have_attribute("data-rows", "58")
    for field in (page.get_by_label("Find rows by id"), page.get_by_role("spinbutton")):
        field.press("Control+z")
    assert len(gone(user.settle())) == 2


def test_undo_goes_by_the_letter_on_latin_layouts_and_by_the_place_on_others(visit):
    user = visit(scattered())
    user.click("Delete a random point")
    user.click("Delete a random point")
    session = user.page.context.new_cdp_session(user.page)
    for layout, key, code, modifiers, deleted in [
        ("Russian", "я", "KeyZ", CTRL, 1),
        ("Russian", "Я", "KeyZ", CTRL | SHIFT, 2),
        ("AZERTY", "z", "KeyW", CTRL, 1),
        ("AZERTY", "w", "KeyZ", CTRL, 1),
        ("Polish, with AltGr", "z", "KeyZ", CTRL | ALT, 1),
        ("Russian", "н", "KeyY", CTRL, 2),
        ("QWERTZ", "z", "KeyY", CTRL, 1),
        ("QWERTZ", "y", "KeyZ", CTRL, 2),
    ]:
        for kind in ("rawKeyDown", "keyUp"):
            event = {"type": kind, "key": key, "code": code, "modifiers": modifiers}
            session.send("Input.dispatchKeyEvent", event)
        assert len(gone(user.settle())) == deleted, (layout, key)


def test_the_arrows_turn_the_lesson_unless_the_focused_control_needs_them(visit):
    user = visit("/lesson?step=8")
    page = user.page

    def press(key, step):
        page.keyboard.press(key)
        expect(user.settle().page).to_have_url(re.compile(f"step={step}$"))

    page.get_by_label("Log time").click()
    press("ArrowLeft", 7)
    user.click("Jitter the weights")
    press("ArrowRight", 8)
    page.get_by_label("Playhead").click()
    press("ArrowRight", 8)
    user.click("10")
    user.click("Order")
    press("ArrowLeft", 9)
    page.locator(".ks-frame").first.click(position={"x": 3, "y": 3})
    press("ArrowRight", 10)

    page.keyboard.press("Tab")  # from here on, the keyboard moves the focus
    view = camera(user)
    page.locator(".ks-row").focus()
    press("ArrowLeft", 10)
    assert camera(user) != view
    page.get_by_role("radio", name="Aim").focus()
    press("ArrowLeft", 10)
    expect(page.get_by_role("radio", name="Order")).to_be_focused()


def test_a_focused_board_pans_and_zooms_by_keys(visit):
    user = visit(scattered())
    spots, keyboard = places(user), user.page.keyboard
    user.page.get_by_label("Details").press("Tab")
    expect(user.page.locator(".ks-row")).to_be_focused()
    keyboard.press("ArrowRight")
    keyboard.press("ArrowUp")
    assert places(user) - spots == pytest.approx(np.tile([-48, 48], (60, 1)))
    for key, zoom in [("+", 1.5), ("=", 2.25), ("-", 1.5), ("Control+-", 1.5)]:
        keyboard.press(key)
        assert user.board("board.view.zoom") == pytest.approx(zoom)


def test_plus_ends_on_the_spirals_middle_and_a_key_moves_the_playhead_a_row(visit):
    user = visit("/lesson?step=10")
    user.page.get_by_label("Zoom in").click(click_count=26)
    frame, innermost = user.page.locator(".ks-frame").bounding_box(), places(user)[:13]
    corner, size = np.array([[frame["x"], frame["y"]], [frame["width"], frame["height"]]])
    assert np.ptp(innermost, axis=0).min() > 50  # the first turn is large, and all in view
    assert ((innermost > corner) & (innermost < corner + size)).all()

    playhead, clock = user.page.get_by_label("Playhead"), user.page.locator(".ks-clock")
    for key, row in [("Home", 1), ("ArrowRight", 2), ("ArrowUp", 3), ("ArrowLeft", 2)]:
        playhead.press(key)
        expect(clock).to_have_text(f"{row} of 300 rows")


@pytest.mark.skipif(not find_firefox(), reason="Firefox is not installed")
def test_the_main_gestures_work_in_firefox(server):
    with firefox(find_firefox()) as user:
        user.open(server.url + scattered())
        assert user.evaluate("document.querySelector('.stMain').scrollHeight") == 768
        assert user.board("board.view.height") > 400
        spots, (row, at) = places(user), central(user)
        at = at.round()
        user.drag(at, at + np.array([30, 20]))
        assert places(user) - spots == pytest.approx(np.tile([30, 20], (60, 1)), abs=1)
        at = places(user)[row]
        user.wheel(at, -100)
        assert user.board("board.view.zoom") > 1.1
        assert places(user)[row] == pytest.approx(at, abs=1)
        user.drag(at)
        assert gone(user) == [row]

        user.click("More tools")
        user.press(CONTROL, "z")
        assert gone(user) == []
        user.click("Box")
        spots, (_, at) = places(user), central(user)
        user.drag(at - 60, at + 60)
        depth = (60 - abs(spots - at)).min(axis=1)
        assert set(np.flatnonzero(depth > 2)) <= set(gone(user)) <= set(np.flatnonzero(depth > -2))
        assert user.errors == []
