"""A step's caption says what the step changed."""

import re
from itertools import pairwise

import numpy as np
import pytest

from clustering.data.dataset import from_source
from clustering.data.scene import Scene, Settings
from clustering.engine import results
from tests.helpers import blobs
from tests.pages import App, scene_of


def film_of(scene, **controls):
    app = App(scene)
    app.show("algorithms", {"algorithms-tab": controls.pop("tab"), **controls})
    return app.sent("film")[-1]


@pytest.mark.parametrize("solver", ["descent", "swap", "exact"])
@pytest.mark.parametrize(("name", "k"), [("iris", 4), ("airports", 15), ("carshare", 30)])
def test_a_solvers_steps(solver, name, k):
    film = film_of(Scene(from_source(name), Settings(k)), tab="solvers", solver=solver)
    costs = film["charts"][0]["series"][0]["y"]
    assert len(costs) == len(film["slides"]) > 1
    for (before, now), drop in zip(pairwise(film["slides"]), -np.diff(costs), strict=True):
        caption, (old,), (new,) = now["caption"], before["panels"], now["panels"]
        switched = np.count_nonzero(old["labels"] != new["labels"])
        moved = sum(a != b for a, b in zip(old["centers"], new["centers"], strict=True))
        if caption.startswith("Move"):
            assert (switched, moved > 0, drop > 0) == (0, True, True)
            continue
        assert int(re.search(r"([\d,]+) rows? changed", caption)[1].replace(",", "")) == switched
        if caption.startswith("Assign"):
            assert moved == 0
            assert drop >= 0 if switched else drop == pytest.approx(0, abs=1e-6)
        elif caption.startswith("Refused"):
            assert (moved, switched, drop) == (0, 0, 0)
        elif caption.startswith("Swap"):
            assert (moved, drop > 0) == (1, True)
            assert new["chosen"][0] in new["centers"]
        else:
            assert drop >= 0


def test_the_exact_search_moves_no_row_that_stays_with_its_group():
    groups = np.array([[0.0, 0], [50, 0], [0, 50]]).repeat(3, axis=0) + blobs(9, 1, spread=0.3)
    (_, last) = film_of(scene_of(groups), tab="solvers", solver="exact")["slides"]
    assert last["caption"].startswith("The optimum")
    assert last["caption"].endswith(" 0 rows changed cluster.")


@pytest.mark.parametrize("k", [5, 90])
def test_sampling_names_each_center_and_owns_up_to_skipped_picks(k):
    scene = Scene(from_source("airports"), Settings(k))
    film = film_of(scene, tab="sampling")
    chart, counts = (
        film["charts"][0],
        [len(s["panels"][0].get("centers", [])) for s in film["slides"]],
    )
    assert chart["across"]["values"] == counts
    assert (counts[int(chart["series"][0]["x"][0])], chart["series"][0]["y"][0]) == (1, 1)
    for (before, count), slide in zip(pairwise(counts), film["slides"][1:], strict=True):
        number, row = slide["panels"][0]["slots"][-1], results.seeds(scene)[count - 1]
        assert f"Center {number} is {scene.data.describe(row)};" in slide["caption"]
        assert slide["caption"].startswith(f"{count - before} picks on") == (count > before + 1)


@pytest.mark.parametrize("seed", range(4))
def test_the_clocks_name_each_winner_as_both_boards_label_it(seed):
    slides = film_of(Scene(from_source("airports"), Settings(seed=seed)), tab="clocks")["slides"]
    assert slides[0]["caption"].startswith("The first center is any row")
    for slide in slides[1:]:
        left, right = (panel["slots"][-1] for panel in slide["panels"])
        sides = f" on the left and {right} on the right" * (left != right)
        assert f"becomes center {left}{sides}." in slide["caption"]
