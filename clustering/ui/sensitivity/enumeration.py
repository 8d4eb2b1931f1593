"""The exact output distributions of a few points, with and without one of them."""

import numpy as np
import streamlit as st

from clustering.core import Floats
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import results
from clustering.measures.exact import exact_distribution, inclusion, tv_distance
from clustering.reports.palette import OTHER, OURS, THEORY
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.board.drawing import drawing
from clustering.ui.widgets import charts, shell
from clustering.ui.widgets.charts import Series, axis
from clustering.wording import figure, first_few

LETTERS = "ABCDEFGH"


def paired_bars(points: np.ndarray, k: int, ell: float, victim: int, height: int = 430) -> float:
    """Chart both distributions, with their gap shaded. Returns the TV distance."""
    whole, less = (exact_distribution(points, k, ell=ell, deleted=rows) for rows in ([], [victim]))
    outcomes = sorted(whole.keys() | less.keys(), key=lambda rows: (victim not in rows, rows))
    names = ["".join(LETTERS[row] for row in rows) or "none" for rows in outcomes]
    p, q = (np.array([side.get(rows, 0.0) for rows in outcomes]) for side in (whole, less))
    gap = {"offsetgroup": "less", "base": q.tolist(), "opacity": 0.55}
    series = [
        Series("All points", names, p, OURS, "bars", options={"offsetgroup": "whole"}),
        Series(
            f"Without {LETTERS[victim]}", names, q, OTHER, "bars", options={"offsetgroup": "less"}
        ),
        Series(
            "The gap, which adds up to the TV",
            names,
            np.maximum(p - q, 0),
            THEORY,
            "hatched",
            options=gap,
        ),
    ]
    x, y = axis("Set of centers", type="category"), axis("Probability (exact)", percent=True)
    charts.chart(
        "distributions", series, x, y, {"k": k, "ell": ell, "seed": "none: exact"}, height=height
    )
    return tv_distance(whole, less)


def tiny_case(
    workspace: Workspace, scene: Scene, rows: np.ndarray, k: int, victim: int
) -> tuple[float, Floats]:
    """A map of a few rows beside their bars. Returns the TV, and each row's chance to be picked."""
    points, ell = results.points(scene)[rows], scene.settings.ell
    left, right = st.columns([2, 3], gap="medium")
    with left:
        places = drawing(scene.data).of(points).tolist()
        base = payloads.base(scene, rows=rows, key=[("gone", "deleted")])
        base["data"] += f"{rows}"  # a camera of their own
        letters: dict[tuple[float, ...], str] = {}
        for place, letter in zip(places, LETTERS, strict=False):
            letters[tuple(place)] = letters.get(tuple(place), "") + letter  # coinciding points
        state = {
            "gone": [places[victim]],
            "names": [(at, ", ".join(v)) for at, v in letters.items()],
        }
        Board("tiny", workspace, base).show(state)
        scale = " (standardized)" * scene.data.standardize
        listed = (
            f"{a} ({first_few(list(map(figure, p)))})"
            for a, p in zip(LETTERS, points, strict=False)
        )
        shell.text(f"{', '.join(listed)}{scale}.")
    with right:
        tv = paired_bars(points, k, ell, victim)
    return tv, inclusion(exact_distribution(points, k, ell=ell), len(rows))
