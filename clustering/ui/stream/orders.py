"""Many random orders at once: bands for the centers opened, and cost against inconsistency."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from clustering.core import Floats, Problem, Progress, part_of
from clustering.data.scene import Scene
from clustering.engine import catalog, results, traces
from clustering.engine.cache import RESULTS
from clustering.measures import streams
from clustering.measures.trials import subset
from clustering.methods.interface import Guarantee, Method
from clustering.reports.palette import ACCENTS, THEORY
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.widgets import charts, shell, words
from clustering.ui.widgets.charts import Series, axis

_LENGTH = 600  # every algorithm gets the same streams, so the slowest sets their length
_ALWAYS = ("race", "lazy", "coreset", "doubling", "sequential", "kmeans")
_SYMBOLS = ("circle", "diamond", "square", "star", "triangle-up", "x", "cross", "hexagon")
_USUAL_RUNS, _COSTED_RUNS = 40, 5


@dataclass(frozen=True, eq=False)
class Runs:
    """One algorithm over several orders."""

    title: str
    opened: Floats  # (runs, checkpoints)
    costs: Floats  # for each of the first runs, the mean ratio to an offline fit along the stream

    @property
    def means(self) -> tuple[float, float]:
        """Of the centers opened in all, and of the cost ratio."""
        return float(self.opened[:, -1].mean()), float(self.costs.mean())


def _stream(asked: Problem, n: int, number: int) -> Problem:
    part = subset(asked, n, asked.seed + number)
    return part.take(streams.arrival_order("random", part))


def _measure(scene: Scene, method: Method, n: int, progress: Progress) -> Runs:
    asked, count = results.problem(scene), _USUAL_RUNS if method.streams else 2
    if method.guarantee is Guarantee.CORESET:  # it is solved again at nearly every early arrival
        count = 3
    marks = streams.checkpoints(n, 40)
    moments = np.unique(np.linspace(0, n, 6).astype(int)[1:].clip(1))
    opened, costs = [], []
    for number in range(count):
        stream = _stream(asked, n, number)
        found = traces.run(method, stream, part_of(progress, number, count))
        opened.append(np.cumsum(found.opened)[found.times.searchsorted(marks, "right") - 1])
        if number < _COSTED_RUNS:
            fit = partial(streams.offline_log_costs, stream, moments)
            offline = RESULTS.get(results.key(scene, "orders-offline", n, number), fit)
            ratios = streams.cost_ratios(stream, found, moments, offline)
            costs.append(np.nanmean(ratios) if np.isfinite(ratios).any() else np.inf)
    return Runs(traces.title(method, asked.metric.ell), np.array(opened), np.array(costs))


def _bands(asked: Problem, n: int, found: dict[str, Runs], pair: tuple[str, str]) -> None:
    marks, series = streams.checkpoints(n, 40), []
    for panel, name in enumerate(name for name in pair if name in found):
        opened = found[name].opened
        low, high = np.quantile(opened, [0.05, 0.95], axis=0)
        label, mean = f"{found[name].title}, {len(opened)} orders", opened.mean(axis=0)
        style: charts.Style = "dotted" if panel else "line"
        series.append(Series(label, marks, mean, ACCENTS[panel], style, low, high))
    floor = streams.change_floor(_stream(asked, n, 0).points, asked.k)[marks - 1]
    series.append(Series("The floor for a D^ℓ sample", marks, floor, THEORY, "dashed"))
    x = axis("Rows seen", log=True, dtick=1)
    y = axis("Centers opened: mean, and middle 90% (estimate)")
    charts.chart(
        "bands",
        series,
        x,
        y,
        {"k": asked.k, "ell": asked.metric.ell, "first seed": asked.seed, "rows": n},
        height=430,
    )


def _frontier(asked: Problem, n: int, found: dict[str, Runs], pair: tuple[str, str]) -> None:
    dots = []
    for (name, runs), symbol in zip(found.items(), _SYMBOLS, strict=False):
        (opened, cost), low, high = runs.means, [runs.costs.min()], [runs.costs.max()]
        colour = ACCENTS[pair.index(name)] if name in pair else THEORY
        look = {"marker": {"symbol": symbol, "size": 14, "color": colour}}
        dots.append(Series(runs.title, [opened], [cost], colour, "dots", low, high, look))
    x = axis(f"Centers opened in {n:,} arrivals (estimate)", log=True, dtick=1)
    y = axis("Cost ÷ an offline fit's: mean and range", rangemode="normal")
    origin = {"k": asked.k, "ell": asked.metric.ell, "first seed": asked.seed, "rows": n}
    shares = {"entrywidth": 0.5, "entrywidthmode": "fraction", "font": {"size": 12}}
    charts.chart(
        "frontier", dots, x, y, origin, height=430, layout={"legend": charts.LEGEND | shares}
    )


def many_orders(scene: Scene, pair: tuple[str, str]) -> dict[str, Runs]:
    """Draw both charts, for the methods that stream and the two that are chosen."""
    asked, methods = (
        results.problem(scene),
        {n: catalog.method(scene, n) for n in (*_ALWAYS, *pair)},
    )
    n = min(asked.n, _LENGTH, *(each.stream_limit(asked) for each in methods.values()))

    def measured(name: str) -> Runs:
        method = methods[name]
        label = f"Replaying many orders: {method.title(asked.metric.ell)}"
        key = results.key(scene, "orders", n, method)
        return wait_for(key, partial(_measure, scene, method, n), label)

    left, right = st.columns(2, gap="large")
    found = dict[str, Runs]()
    for name in dict.fromkeys([*pair, *methods]):
        try:
            found[name] = measured(name)
        except ValueError as error:
            shell.notice(str(error))
        if name == pair[1]:
            with left:
                _bands(asked, n, found, pair)
    with right:
        _frontier(asked, n, found, pair)
    return found


def finding(found: dict[str, Runs]) -> tuple[str, str]:
    """A heading and a sentence that set the race against its nearest rival among the baselines."""
    (opened, cost), (rival_opened, rival_cost) = found["race"].means, found["doubling"].means
    changes, costs = rival_opened / opened, rival_cost / cost
    lead = (
        f"{found['doubling'].title} opens {words.number(changes, 2)} times as many centers as the "
        f"race, at {words.number(costs, 2)} times the cost (estimates). Only the couplings keep an "
        "exact D^ℓ sample at every step, and take deletions."
    )
    if costs < 0.95 and changes < 1:
        return "A plain baseline beats the race on both counts here", lead
    if costs < 0.95 and changes < 1.5:
        return "A plain baseline costs less than the race, with nearly as few changes", lead
    fewest, cheapest = (min(found.values(), key=lambda runs: runs.means[i]).title for i in (0, 1))
    return f"Fewest changes: {fewest}. Lowest cost: {cheapest}", lead
