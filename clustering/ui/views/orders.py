"""Many random orders at once: bands for the centers opened, and cost against inconsistency."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st

from clustering.algorithms.interface import Problem
from clustering.arrays import Floats, Progress
from clustering.data.scene import Scene
from clustering.measures import streams
from clustering.measures.trials import subset
from clustering.ui import charts, model
from clustering.ui.charts import Series, axis
from clustering.ui.jobs import part_of, wait_for
from clustering.ui.memo import RESULTS
from clustering.ui.palette import THEORY
from clustering.ui.views.compare import ACCENTS
from clustering.ui.views.streaming import ONLINE, cap, run

_LENGTH = 600  # every algorithm gets the same streams, so the slowest sets their length
_RUNS = {"refit": 2, "coreset": 3}
_USUAL_RUNS, _COSTED_RUNS = 40, 5


@dataclass(frozen=True, eq=False)
class Runs:
    """One algorithm over several orders."""

    opened: Floats  # (runs, checkpoints)
    costs: Floats  # for each of the first runs, the mean ratio to an offline fit along the stream


def _stream(asked: Problem, n: int, number: int) -> tuple[Problem, np.ndarray]:
    part = subset(asked, n, asked.seed + number)
    return part, streams.arrival_order("random", part.points, part.k, part.seed)


def _measure(scene: Scene, name: str, n: int, progress: Progress) -> Runs:
    asked, count = model.problem(scene), _RUNS.get(name, _USUAL_RUNS)
    marks, moments = (
        streams.checkpoints(n, 40),
        np.unique(np.linspace(0, n, 6).astype(int)[1:].clip(1)),
    )
    opened, costs = [], []
    for number in range(count):
        part, rows = _stream(asked, n, number)
        found, points = run(name, part, rows, part_of(progress, number, count)), part.points[rows]
        opened.append(np.cumsum(found.opened)[found.times.searchsorted(marks, "right") - 1])
        if number < _COSTED_RUNS:
            fit = partial(streams.offline_log_costs, points, moments, part.k, part.ruler, part.seed)
            offline = RESULTS.get(model.key(scene, "orders-offline", n, number), fit)
            costs.append(streams.cost_ratios(points, found, moments, offline, part.ruler).mean())
    return Runs(np.array(opened), np.array(costs))


def many_orders(scene: Scene, pair: tuple[str, str]) -> dict[str, tuple[float, float]]:
    """Draw both charts. Returns each algorithm's mean centers opened and mean cost ratio."""
    asked = model.problem(scene)
    n = min(len(asked.rows), _LENGTH, *(cap(name, asked) for name in ONLINE))

    def measured(name: str) -> Runs:
        key = (
            "orders",
            name,
            n,
            model.algorithm_key(scene, "coreset" if name == "coreset" else "race"),
        )
        return wait_for(
            key, partial(_measure, scene, name, n), f"Replaying many orders: {ONLINE[name].label}"
        )

    marks, origin = streams.checkpoints(n, 40), {"first seed": asked.seed, "rows": n}
    left, right = st.columns(2, gap="large")
    with left:
        series = []
        for name, accent, style in zip(pair, ACCENTS, ("line", "dotted"), strict=True):
            opened = measured(name).opened
            low, high = np.quantile(opened, [0.05, 0.95], axis=0)
            series.append(
                Series(
                    f"{ONLINE[name].label}, {len(opened)} orders",
                    marks,
                    opened.mean(axis=0),
                    accent,
                    style,
                    low,
                    high,
                )
            )  # type: ignore[arg-type]
        part, rows = _stream(asked, n, 0)
        series.append(
            Series(
                "The floor",
                marks,
                streams.change_floor(part.points[rows], asked.k)[marks - 1],
                THEORY,
                "dashed",
            )
        )
        y = axis("Centers opened: mean, and middle 90% (estimate)")
        charts.chart("bands", series, axis("Rows seen", log=True, dtick=1), y, origin, height=430)
    found = {name: measured(name) for name in ONLINE}
    means = {
        name: (float(runs.opened[:, -1].mean()), float(runs.costs.mean()))
        for name, runs in found.items()
    }
    with right:
        dots = []
        for index, (name, (x, cost)) in enumerate(
            sorted(means.items(), key=lambda item: item[1][1])
        ):
            side = ("bottom", "top")[index % 2] + " center"
            look = {
                "mode": "markers+text",
                "text": [ONLINE[name].label],
                "textposition": side,
                "cliponaxis": False,
            }
            colour = ACCENTS[pair.index(name)] if name in pair else THEORY
            dot = Series(ONLINE[name].label, [x], [cost], colour, options=look)
            dots.append(replace(dot, low=[found[name].costs.min()], high=[found[name].costs.max()]))
        reach = np.log10([x for x, _ in means.values()])
        x_axis = axis(
            f"Centers opened in {n:,} arrivals (estimate)",
            log=True,
            range=[reach.min() - 0.45, reach.max() + 0.45],
            dtick=1,
        )
        y = axis("Cost ÷ an offline fit's: mean and range", rangemode="normal")
        charts.chart("frontier", dots, x_axis, y, origin, height=430, layout={"showlegend": False})
    return means
