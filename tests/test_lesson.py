"""Each heading of the lesson is true of the figures that its step computes."""

import math

import pytest

from clustering.engine import results
from clustering.methods.table import METHODS
from clustering.ui.lesson import scenes
from clustering.ui.lesson.steps import STEPS
from tests.pages import App

CLAIMS = {
    "k-means can reshuffle": lambda f: f["theirs"] > f["trials"] / 4 > 5 * f["ours"],
    "The farther a row": lambda f: f["far"] > 0.25 > 5 * f["near"],
    "the chance that the point was": lambda f: f["tv"] == pytest.approx(f["chance"]) == 41 / 65,
    "One far point": lambda f: f["worst"] > 0.9 and f["mean"] == pytest.approx(2 / f["n"]),
    "exactly k/n": lambda f: f["within"] >= f["dots"] - 2,
    "A coupling keeps": lambda f: f["fresh"] > f["same"] > 0.4 > 0.08 > f["coupled"],
    "A jittered coreset": lambda f: f["n"] >= 10**5 and f["blurred"] < 0.02 < 0.95 < f["plain"],
    "logarithmically": lambda f: abs(f["changes"] - f["floor"]) < 3 * math.sqrt(f["floor"]),
    "the race keeps": lambda f: f["race"] < 1.5 and f["lazy"] > f["k"] / 3,
    "a hostile order": lambda f: f["outward"] > 2.5 * f["shuffled"],
    "aimed at a center": lambda f: f["aimed"] == 1 and f["blind"] < 0.03,
    "meaningless": lambda f: f["stability"] > 0.85 and f["trusted"] == 0,
}


@pytest.mark.parametrize(
    ("number", "case"), [(number, case) for number, cases in enumerate(STEPS) for case in cases]
)
def test_the_heading_holds_and_the_step_opens_in_full(number, case):
    step, app = STEPS[number][case], App(scenes.airports())
    app.session.step = number
    text = app.show("lesson", {"lesson-case": case} if case else {})
    facts = app.test.session_state["facts"]
    (holds,) = (claim for words, claim in CLAIMS.items() if words in step.heading)
    assert holds(facts), facts
    assert step.figures.format(**facts) in text
    assert step.start().data.name in App(step.start()).show(step.page, step.controls)


def test_the_first_picture_shows_a_reshuffle_on_the_right_alone():
    scene = scenes.reshuffled_airports()
    assert results.change(scene, METHODS["kmeans"]).reshuffled
    assert not results.change(scene, METHODS["descent"]).reshuffled
