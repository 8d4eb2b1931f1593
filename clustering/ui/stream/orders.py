"""Many random orders at once: bands for the centers opened, and cost against inconsistency."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from clustering.core.arrays import Floats, Progress
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.engine.cache import RESULTS
from clustering.engine.traces import ONLINE, cap, run, stream_key
from clustering.measures import streams
from clustering.measures.trials import subset
from clustering.methods.interface import Problem
from clustering.reports.palette import THEORY
from clustering.ui.playground.boards import ACCENTS
from clustering.ui.runtime.jobs import part_of, wait_for
from clustering.ui.widgets import charts, words
from clustering.ui.widgets.charts import Series, axis

_LENGTH = 600  # every algorithm gets the same streams, so the slowest sets their length
_RUNS = {"refit": 2, "coreset": 3}
_SYMBOLS = ("circle", "diamond", "square", "star", "triangle-up", "x")
_USUAL_RUNS, _COSTED_RUNS = 40, 5


@dataclass(frozen=True, eq=False)
class Runs:
    """One algorithm over several orders."""

    opened: Floats  # (runs, checkpoints)
    costs: Floats  # for each of the first runs, the mean ratio to an offline fit along the stream

    @property
    def means(self) -> tuple[float, float]:
        """Of the centers opened in all, and of the cost ratio."""
        return float(self.opened[:, -1].mean()), float(self.costs.mean())


def _stream(asked: Problem, n: int, number: int) -> tuple[Problem, np.ndarray]:
    part = subset(asked, n, asked.seed + number)
    return part, streams.arrival_order("random", part.points, part.k, part.seed)


def _measure(scene: Scene, name: str, n: int, progress: Progress) -> Runs:
    asked, count = results.problem(scene), _RUNS.get(name, _USUAL_RUNS)
    marks = streams.checkpoints(n, 40)
    moments = np.unique(np.linspace(0, n, 6).astype(int)[1:].clip(1))
    opened, costs = [], []
    for number in range(count):
        part, rows = _stream(asked, n, number)
        found, points = run(name, part, rows, part_of(progress, number, count)), part.points[rows]
        opened.append(np.cumsum(found.opened)[found.times.searchsorted(marks, "right") - 1])
        if number < _COSTED_RUNS:
            fit = partial(
                streams.offline_log_costs, points, moments, part.k, part.metric, part.seed
            )
            offline = RESULTS.get(results.key(scene, "orders-offline", n, number), fit)
            costs.append(streams.cost_ratios(points, found, moments, offline, part.metric).mean())
    return Runs(np.array(opened), np.array(costs))


def _bands(asked: Problem, n: int, found: dict[str, Runs], pair: tuple[str, str]) -> None:
    marks, series = streams.checkpoints(n, 40), []
    for panel, name in enumerate(pair):
        opened = found[name].opened
        low, high = np.quantile(opened, [0.05, 0.95], axis=0)
        label, mean = f"{ONLINE[name].label}, {len(opened)} orders", opened.mean(axis=0)
        style: charts.Style = "dotted" if panel else "line"
        series.append(Series(label, marks, mean, ACCENTS[panel], style, low, high))
    part, rows = _stream(asked, n, 0)
    floor = streams.change_floor(part.points[rows], asked.k)[marks - 1]
    series.append(Series("The floor", marks, floor, THEORY, "dashed"))
    x = axis("Rows seen", log=True, dtick=1)
    y = axis("Centers opened: mean, and middle 90% (estimate)")
    charts.chart("bands", series, x, y, {"first seed": asked.seed, "rows": n}, height=430)


def _frontier(asked: Problem, n: int, found: dict[str, Runs], pair: tuple[str, str]) -> None:
    dots = []
    for (name, runs), symbol in zip(found.items(), _SYMBOLS, strict=True):
        (opened, cost), low, high = runs.means, [runs.costs.min()], [runs.costs.max()]
        colour = ACCENTS[pair.index(name)] if name in pair else THEORY
        look = {"marker": {"symbol": symbol, "size": 14, "color": colour}}
        dots.append(Series(ONLINE[name].label, [opened], [cost], colour, "dots", low, high, look))
    x = axis(f"Centers opened in {n:,} arrivals (estimate)", log=True, dtick=1)
    y = axis("Cost ÷ an offline fit's: mean and range", rangemode="normal")
    origin = {"first seed": asked.seed, "rows": n}
    charts.chart("frontier", dots, x, y, origin, height=430)


def many_orders(scene: Scene, pair: tuple[str, str]) -> dict[str, tuple[float, float]]:
    """Draw both charts. Returns each algorithm's mean centers opened and mean cost ratio."""
    asked = results.problem(scene)
    n = min(len(asked.rows), _LENGTH, *(cap(name, asked) for name in ONLINE))

    def measured(name: str) -> Runs:
        label = f"Replaying many orders: {ONLINE[name].label}"
        key = (n, stream_key(scene, "many", name))
        return wait_for(key, partial(_measure, scene, name, n), label)

    left, right = st.columns(2, gap="large")
    with left:
        _bands(asked, n, {name: measured(name) for name in pair}, pair)
    found = {name: measured(name) for name in ONLINE}
    with right:
        _frontier(asked, n, found, pair)
    return {name: runs.means for name, runs in found.items()}


def finding(means: dict[str, tuple[float, float]]) -> tuple[str, str]:
    """A heading and a sentence that set the race against its nearest rival among the baselines."""
    (opened, cost), (rival_opened, rival_cost) = means["race"], means["doubling"]
    changes, costs = rival_opened / opened, rival_cost / cost
    lead = (
        f"{ONLINE['doubling'].label} opens {words.number(changes, 2)} times as many centers as the "
        f"race, at {words.number(costs, 2)} times the cost (estimates). Only the couplings keep an "
        "exact D^ℓ sample at every step, and take deletions."
    )
    if costs < 0.95 and changes < 1:
        return "A plain baseline beats the race on both counts here", lead
    if costs < 0.95 and changes < 1.5:
        return "A plain baseline costs less than the race, with nearly as few changes", lead
    fewest, cheapest = (ONLINE[min(means, key=lambda name: means[name][i])].label for i in (0, 1))
    return f"Fewest changes: {fewest}. Lowest cost: {cheapest}", lead
