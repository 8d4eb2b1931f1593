"""Measured beside predicted, as one setting varies. Every dot comes from real deletions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import streamlit as st

from clustering.core import Problem, Progress, part_of
from clustering.data.scene import Scene
from clustering.engine import catalog, results
from clustering.engine.sensitivities import best_log_cost
from clustering.measures.coreset_tv import average_bound, row_bounds
from clustering.measures.estimate import Rate
from clustering.measures.quality import mean_ratio
from clustering.measures.trials import Trials, coreset_change_rate, deletion_trials
from clustering.methods.table import METHODS
from clustering.methods.transform import OnCoreset
from clustering.reports.palette import OTHER, OURS, THEORY
from clustering.ui.algorithms.coresets import SIZES
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.widgets import charts
from clustering.ui.widgets.charts import Series, axis

_COUPLINGS = {"race": ("The race", OURS), "lazy": ("The paper's coupling", OTHER)}
_TITLES = {
    "n": "Rows n",
    "k": "Clusters k",
    "ell": "Power ℓ",
    "size": "Coreset size m",
    "eps": "Jitter ε",
}
_VALUES: dict[str, Sequence[float]] = {
    "k": (1, 2, 5, 10, 20, 40),
    "ell": (1, 1.5, 2, 3, 5, 10),
    "size": SIZES[2:],
    "eps": (0.05, 0.1, 0.2, 0.5, 1.0),
}
_PER_SEED = 10
_APART = 10**6  # between the seeds of two dots, so that their trials are independent


def _varied(asked: Problem, setting: str, value: Any) -> Problem:
    if setting == "ell":
        return replace(asked, metric=replace(asked.metric, ell=float(value)))
    return asked if setting == "n" else replace(asked, **{setting: value})


def _cases(asked: Problem, setting: str) -> dict[float, int]:
    """The setting's values, each with few enough rows for changes to be common."""
    most = asked.n
    if setting == "n":
        return {n: n for n in (min(most, asked.k * 2**power) for power in range(1, 7))}
    return dict.fromkeys(_VALUES[setting], min(most, 400 if setting == "k" else 15 * asked.k))


def seeding_sweep(scene: Scene, setting: str, count: int) -> list[tuple[Rate, float]]:
    """Chart how often a deletion changes the centers. Returns each rate with its prediction."""
    asked = results.problem(scene)
    sizes = _cases(asked, setting)
    values, dots = list(sizes), list(product(_COUPLINGS, sizes))

    def run(progress: Progress) -> dict[tuple[str, float], Trials]:
        return {
            (name, value): deletion_trials(
                METHODS[name],
                replace(_varied(asked, setting, value), seed=asked.seed + index * _APART),
                count,
                n=sizes[value],
                per_seed=_PER_SEED,
                progress=part_of(progress, index, len(dots)),
            )
            for index, (name, value) in enumerate(dots)
        }

    found = wait_for(results.key(scene, "sweep", setting, count), run, "Deleting rows…")
    predicted = [found["race", value].centers.mean() / n for value, n in sizes.items()]
    series = [Series("k/n (exact)", values, predicted, THEORY, "dashed")]
    pairs: list[tuple[Rate, float]] = []
    for side, (name, (label, colour)) in enumerate(_COUPLINGS.items()):
        rates, nudge = [found[name, value].changed for value in values], 0.012 * side - 0.006
        x = np.array(values, float)
        x = x * (x[-1] / x[0]) ** nudge if setting == "n" else x + np.ptp(x) * nudge
        measured = charts.rates(f"{label} (estimate)", values, rates, colour, charts.PAIR[side])
        series.append(replace(measured, options={"x": x.tolist(), "hoverinfo": "y"}))
        pairs += zip(rates, predicted, strict=True)
    origin = charts.origin(scene) | {"trials": count, "seed step between dots": _APART}
    origin.pop(setting, None)  # it is in the chart
    title = _TITLES[setting] + ("" if setting == "n" else f", on {sizes[values[0]]:,} random rows")
    across = axis(title, log=setting == "n", tickvals=values)
    up = axis("Deletions that change the centers", percent=True)
    charts.chart(f"sweep-{setting}", series, across, up, origin, height=430)
    return pairs


def coreset_sweep(scene: Scene, setting: str, count: int) -> list[tuple[Rate, float]]:
    """The same for the coreset, beside what each size costs."""
    asked, method = results.problem(scene), catalog.coreset(scene, "swap")
    values, n = list(_VALUES[setting]), asked.n
    changes: list[dict[str, Any]] = [{setting: value} for value in values]
    cases = [replace(method, **change) for change in changes]
    runs = 6 if n <= 200_000 else 2

    def one(case: OnCoreset, best: float, progress: Progress) -> tuple[Rate, float, float, float]:
        settings = (asked.k, case.size, case.eps, asked.metric, asked.seed)
        formula = min(row_bounds(asked.points, *settings, range(runs)).value.mean(), 1.0)
        cost = mean_ratio(case, asked, best, 3 * runs)
        return coreset_change_rate(case, asked, count, progress), formula, cost.value, cost.stderr

    def run(progress: Progress) -> list[tuple[Rate, float, float, float]]:
        best = best_log_cost(scene)
        return [one(case, best, part_of(progress, i, len(cases))) for i, case in enumerate(cases)]

    key = results.key(scene, "coreset-sweep", setting, count, method)
    rates, predicted, costs, errors = zip(*wait_for(key, run, "Deleting rows…"), strict=True)
    bounds = [average_bound(n, asked.k, case.size, case.eps) for case in cases]
    series = [
        Series("(k + m + 2m/ε)/n (bound)", values, bounds, THEORY, "dotted"),
        Series("Formula (estimate)", values, predicted, THEORY, "line"),
        Series(
            "k/n (the least possible)",
            values,
            [min(asked.k / n, 1)] * len(values),
            THEORY,
            "dashed",
        ),
        charts.rates("Measured (estimate)", values, rates),
    ]
    origin = charts.origin(scene) | {"size": method.size, "eps": method.eps, "trials": count}
    origin |= {"formula runs": runs, "cost runs": 3 * runs}
    del origin[setting]
    left, right = st.columns(2, gap="large")
    with left:
        x = axis(_TITLES[setting], log=True, tickvals=values)
        y = axis("Deletions that change the coreset", percent=True)
        charts.chart(f"sweep-{setting}", series, x, y, origin, height=430)
    with right:
        texts, margin = [f"{value:g}" for value in values], 1.96 * np.array(errors)
        look = {"mode": "lines+markers+text", "text": texts, "textposition": "top right"}
        label = f"One dot for each {_TITLES[setting].split()[-1]} (estimate)"
        trade = Series(label, predicted, costs, OURS, "dots", costs - margin, costs + margin, look)
        x = axis("Average sensitivity, by the formula", log=True, percent=True, dtick="D2")
        y = axis("Cost ÷ the best found", rangemode="normal")
        charts.chart("trade", [trade], x, y, origin | {setting: values}, height=430)
    return list(zip(rates, predicted, strict=True))


def agreement(pairs: Sequence[tuple[Rate, float]]) -> int:
    """How many predictions lie within their measurement's interval."""
    return sum(rate.interval[0] - 1e-9 <= value <= rate.interval[1] + 1e-9 for rate, value in pairs)
