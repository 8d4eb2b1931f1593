"""The coreset in stages, and how far its costs can be trusted."""

from dataclasses import replace
from functools import cache

import numpy as np
import streamlit as st

from clustering.core import Floats, Progress
from clustering.data.dataset import from_source
from clustering.data.generators import Recipe
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import catalog, results
from clustering.engine.sensitivities import best_log_cost
from clustering.measures.coreset_tv import average_bound
from clustering.measures.estimate import Rate
from clustering.measures.quality import (
    ratio,
    theorem_size,
    worst_errors,
)
from clustering.reports.palette import THEORY
from clustering.ui.board import payloads, slides
from clustering.ui.board.payloads import Payload
from clustering.ui.board.slides import slide
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.widgets import charts, controls, words
from clustering.ui.widgets.charts import Series, axis

SIZES = (12, 25, 50, 100, 200, 400, 800, 1_600)
_CORESETS, _PROBES = 40, 30


@cache
def demo() -> Scene:
    """Enough rows for the coreset's bound to say something."""
    return Scene(from_source(Recipe("blobs", 100_000, groups=8, spread=1.6)))


def bound(scene: Scene, size: int | None = None) -> float:
    """The bound on the scene's average sensitivity through a coreset."""
    settings = scene.settings
    return average_bound(len(results.live(scene)), settings.k, size or settings.size, settings.eps)


def large_enough(scene: Scene) -> Scene:
    """The scene, or the demo under its settings, by a switch that starts on for small scenes."""
    about = "A coreset is stable only where n is far above m/ε. Switch off to use your data."
    key = f"demo-{scene.data.digest}"
    if controls.switch("100,000 demo rows", key, bound(scene) > 0.1, help=about):
        return replace(demo(), settings=scene.settings)
    return scene


def stages(workspace: Workspace, scene: Scene, name: str = "coreset", start: int = 2) -> float:
    """Play the five stages. Returns the result's cost over the reference."""
    state = results.state(scene, method := catalog.method(scene, "coreset"))
    rows, weights = state.coreset.merged()
    shown, centers = slides.stage(scene, rows), results.fit(scene, method).centers
    asked = shown.problem

    def make(_: Progress) -> Payload:
        seeds = asked.points[state.seeds]
        p = state.chances(asked, state.seeds)[shown.rows]
        heavy = np.zeros(len(shown.rows))
        heavy[shown.rows.searchsorted(rows)] = weights
        only: Payload = {"live": heavy > 0, "sizes": payloads.sizes(heavy, 1.0, 5.0)}
        near = shown.picture(seeds) | {"centers": [], "seeds": payloads.marks(shown.drawn, seeds)}
        excess = ratio(asked.log_cost(centers), best_log_cost(scene))
        times = words.number(excess)
        n, m = asked.n, len(state.coreset.rows)
        film = [
            slide("Seeds: the race gives a rough clustering.", near),
            slide(
                "Importance: a row matters if it is far from its seed, or in a small cluster.",
                near | {"sizes": payloads.sizes(p, 0.2, 3)},
            ),
            slide(
                f"Draws: {m:,} rows are drawn by importance, and weighted to stand for the rest.",
                near | only,
            ),
            slide("Solver: it sees only the weighted draws.", shown.picture(centers) | only),
            slide(
                f"Result: on all {n:,} rows, the centers cost {times} times the best found.",
                shown.picture(centers),
            ),
        ]
        return {"slides": film, "charts": [], "start": start, "excess": excess}

    key = [("seed", "seed"), ("center", "center"), ("big", "larger: more important, or heavier")]
    return slides.play(workspace, scene, name, shown, method, make, key)["excess"]


def accuracy(scene: Scene) -> tuple[Floats, Rate]:
    """Chart the error against m. Returns each coreset's worst error, and δ, at the m in use."""
    asked, size, eps = results.problem(scene), scene.settings.size, scene.settings.eps
    sizes = sorted({*SIZES, size})
    errors = wait_for(
        results.key(scene, "errors", size, eps),
        lambda progress: worst_errors(asked, eps, sizes, _CORESETS, _PROBES, progress),
        "Drawing coresets…",
    )
    rates = [Rate(int((row > eps).sum()), _CORESETS) for row in errors]
    mean, margin = errors.mean(axis=1), 1.96 * errors.std(axis=1, ddof=1) / _CORESETS**0.5
    x = axis("Coreset size m", log=True, tickvals=SIZES)
    origin = charts.origin(scene) | {"coresets": _CORESETS, "center sets": _PROBES, "eps": eps}
    left, right = st.columns(2, gap="large")
    with left:
        worst = Series(
            "Mean worst error (estimate)", sizes, mean, low=mean - margin, high=mean + margin
        )
        allowed = Series(f"ε = {eps:g}", [sizes[0], sizes[-1]], [eps, eps], THEORY, "dashed")
        y = axis(f"Worst cost error over {_PROBES} center sets", percent=True)
        charts.chart("coreset-error", [worst, allowed], x, y, origin)
    with right:
        delta = charts.rates("Measured δ (estimate)", sizes, rates)
        charts.chart(
            "coreset-delta",
            [delta],
            x,
            axis("Coresets whose error exceeds ε", percent=True),
            origin,
        )
    needed = theorem_size(asked.points.shape[1], asked.k, asked.metric.ell, eps, 0.05)
    st.markdown(
        f"**In use: m = {size:,}. Theorem 3.3 asks for m ≥ {words.number(needed)}** at "
        "δ = 5%, even with its unstated constant taken as 1, so its guarantee does not cover a "
        "smaller m. These errors are measured on some center sets, not on all. Whiskers are 95% "
        "intervals."
    )
    return errors[sizes.index(size)], rates[sizes.index(size)]
