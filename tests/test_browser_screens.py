"""Every page and tab fits a projector, and is whole on a phone."""

from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as Timeout

from clustering.data.generators import Recipe
from clustering.ui.lesson.steps import STEPS
from scripts.driver import Visitor, link

PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
_FAULTS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.offsetWidth);
  const box = (element) => element.getBoundingClientRect();
  const main = document.querySelector("main, [data-testid=stAppScrollToBottomContainer]");
  const phone = innerWidth < 600, faults = [];
  if (main.scrollWidth > innerWidth) faults.push("it scrolls sideways");
  if (!phone && main.scrollHeight > innerHeight) faults.push(`it is ${main.scrollHeight} px tall`);
  const parts = ":is(button, label p, select, canvas[role=img], .ks-note, .ks-verdicts table)";
  for (const part of all(`:is(main, [role=dialog]) ${parts}`)) {
    const { left, right } = box(part);
    const cut = part.matches("button") && part.scrollWidth > part.clientWidth + 1;
    const narrow = phone && part.matches(".st-key-steps button") && right - left < 24;
    if (left < 0 || right > innerWidth || cut || narrow) faults.push(`cut: ${part.textContent}`);
  }
  for (const { width, height } of all(".ks-frame").map(box)) {
    if (width < 320 || height < 200) faults.push(`a panel is ${width} by ${height}`);
  }
  return faults;
}"""
TOURS = {
    "": ["Delete a random point", "Details", "Details", "More tools"],
    "data": ["Samples", "Paste", "Draw"],
    "algorithms": ["The clocks", "Solvers", "Coreset", "Its accuracy"],
    "sensitivity": ["Exactly", "The theorems", "Pitfalls"],
    "stream": ["Many orders"],
    "inspect": ["Choosing k", "Rows", "What if"],
    "lesson": [*map(str, range(2, len(STEPS) + 1)), *list(STEPS[-1])[1:]],
}


def faults(page):
    """What is wrong with the layout, once charts have had time to follow a change of size."""
    with suppress(Timeout):
        page.wait_for_function(f"!({_FAULTS})().length", timeout=10_000)
    return page.evaluate(_FAULTS)


def faults_on_both(page):
    found = faults(page)
    page.set_viewport_size(PHONE)
    found += [f"on a phone, {fault}" for fault in faults(page)]
    page.set_viewport_size(PROJECTOR)
    return found


def panel_height(user):
    return user.page.locator(".ks-frame").first.bounding_box()["height"]


@pytest.mark.parametrize("page", TOURS)
def test_every_tab_fits_a_projector_and_a_phone(visit, page):
    user = visit(link(Recipe(n=120), page, k=4), viewport=PROJECTOR)
    assert faults_on_both(user.page) == []
    for text in TOURS[page]:
        user.click(text)
        assert faults_on_both(user.page) == [], text
    if page == "algorithms":
        user.control("All compared").click()
        user.choose("Trials", "2")
        assert faults_on_both(user.page) == []


def test_the_board_takes_the_height_that_is_left_and_keeps_it_through_an_edit(visit):
    user = visit(viewport=PROJECTOR)
    for details in (False, True):
        height = panel_height(user)
        user.click("Delete a random point")
        assert panel_height(user) == pytest.approx(height, abs=0.5), details
        user.control("Undo").click()
        user.click("Details")
    height = panel_height(user)
    user.page.set_viewport_size(PROJECTOR | {"height": 800})
    assert panel_height(user) == pytest.approx(height + 80)


def test_on_a_phone_boards_stack_marks_shrink_and_menus_are_whole(visit):
    user = visit(link(Recipe(n=120), k=4), viewport=PHONE, has_touch=True, is_mobile=True)
    upper, lower = (frame.bounding_box() for frame in user.page.locator(".ks-frame").all())
    assert lower["y"] > upper["y"] + upper["height"]
    diamond = """(() => {
      const context = board.panels[0].canvas.getContext("2d"), drawn = [];
      context.lineTo = (x, y) => drawn.push([x, y]);
      board.draw(performance.now());
      delete context.lineTo;
      return drawn.at(-2)[1] - drawn.at(-4)[1];  // the last mark is a center
    })()"""
    assert 10 < user.board(diamond) < 14  # it is 18 px tall on a large panel

    user.click("More tools")
    for menu in ("Methods", "Scene", "Terms"):
        user.click(menu)
        sheet = user.page.get_by_role("dialog", name=menu)
        box = sheet.bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= PHONE["height"] + 1
        assert sheet.evaluate("(e) => e.scrollWidth <= e.clientWidth")
        assert faults(user.page) == [], menu
        user.page.keyboard.press("Escape")


def test_the_stream_fits_as_it_opens_and_as_a_saved_page(visit, browser, tmp_path):
    user = visit("/stream", viewport=PROJECTOR)
    assert faults(user.page) == []
    height = panel_height(user)
    user.page.get_by_label("Playhead").press("Home")
    assert panel_height(user.settle()) == height
    user.click("Save")
    (path := tmp_path / "stream.html").write_bytes(user.download("A page that plays offline"))
    reader = Visitor(browser, path.as_uri(), viewport=PROJECTOR)
    assert panel_height(reader) > height
    assert reader.page.evaluate("document.documentElement.scrollHeight") == PROJECTOR["height"]
    assert faults_on_both(reader.page) == []
    reader.page.context.close()
