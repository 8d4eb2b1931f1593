"""Measured beside predicted, as one setting varies. Every dot comes from real deletions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from clustering.algorithms.interface import Problem
from clustering.algorithms.table import ALGORITHMS
from clustering.arrays import Progress
from clustering.data.scene import Scene
from clustering.measures.coreset_tv import average_bound, row_bounds
from clustering.measures.quality import mean_ratio, reference_log_cost
from clustering.measures.trials import Rate, Trials, coreset_change_rate, deletion_trials
from clustering.ui import charts, model
from clustering.ui.charts import Series, axis
from clustering.ui.jobs import part_of, wait_for
from clustering.ui.palette import OTHER, OURS, THEORY
from clustering.ui.views.coresets import SIZES

COUPLINGS = {
    "race": ("The race", OURS, "dots"),
    "lazy": ("The paper's coupling", OTHER, "diamonds"),
}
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
    "size": SIZES,
    "eps": (0.05, 0.1, 0.2, 0.5, 1.0),
}
_PER_SEED = 10


def _varied(asked: Problem, setting: str, value: float) -> Problem:
    if setting == "ell":
        return replace(asked, ruler=replace(asked.ruler, ell=float(value)))
    return asked if setting == "n" else replace(asked, **{setting: value})  # type: ignore[arg-type]


def coupling_trials(
    scene: Scene, setting: str, count: int, aimed: bool = False
) -> tuple[list[float], list[int], dict[str, list[Trials]]]:
    """The setting's values, the rows used at each, and each coupling's trials."""
    asked = model.problem(scene)
    most = len(asked.rows)
    if setting == "n":
        values: list[float] = sorted({min(most, asked.k * 2**power) for power in range(1, 7)})
        sizes = [int(value) for value in values]
    else:
        values = list(_VALUES[setting])
        sizes = [min(most, 400 if setting == "k" else 15 * asked.k)] * len(values)
    cases = [(name, value, n) for name in COUPLINGS for value, n in zip(values, sizes, strict=True)]

    def run(progress: Progress) -> list[Trials]:
        options = {"per_seed": 1 if aimed else _PER_SEED, "aimed": aimed}
        return [
            deletion_trials(ALGORITHMS[name], _varied(asked, setting, value), count, n=n, progress=part_of(progress, i, len(cases)), **options)  # type: ignore[arg-type]
            for i, (name, value, n) in enumerate(cases)
        ]  # fmt: skip

    found = wait_for(model.key(scene, "sweep", setting, count, aimed), run, "Deleting rows…")
    return (
        values,
        sizes,
        {name: found[i * len(values) :][: len(values)] for i, name in enumerate(COUPLINGS)},
    )


def seeding_sweep(
    scene: Scene, setting: str, count: int, height: int = 430
) -> list[tuple[Rate, float]]:
    """Chart how often a deletion changes the centers. Returns each rate with its prediction."""
    values, sizes, found = coupling_trials(scene, setting, count)
    predicted = [trials.centers.mean() / n for trials, n in zip(found["race"], sizes, strict=True)]
    series = [
        Series("k/n (exact), the least for any k of the rows", values, predicted, THEORY, "dashed")
    ]
    pairs = []
    for name, (label, colour, style) in COUPLINGS.items():
        rates = [trials.changed for trials in found[name]]
        series.append(charts.rates(f"{label} (estimate)", values, rates, colour, style))
        pairs += zip(rates, predicted, strict=True)
    seed = scene.settings.seed
    origin = {"trials": count, "first seed": seed, "last seed": seed + (count - 1) // _PER_SEED}
    title = _TITLES[setting] + ("" if setting == "n" else f", on {sizes[0]:,} random rows")
    x = axis(title, log=setting == "n", tickvals=values)
    charts.chart(
        f"sweep-{setting}",
        series,
        x,
        axis("Deletions that change the centers", percent=True),
        origin,
        height=height,
    )
    return pairs


def coreset_sweep(scene: Scene, setting: str, count: int) -> list[tuple[Rate, float]]:
    """The same for the coreset, beside what each size costs."""
    asked = model.problem(scene.with_settings(solver="swap"))
    values, n = list(_VALUES[setting]), len(asked.rows)
    cases = [_varied(asked, setting, value) for value in values]
    runs = 6 if n <= 200_000 else 2

    def one(case: Problem, best: float, progress: Progress) -> tuple[Rate, float, float, float]:
        bounds = row_bounds(
            case.live_points, case.k, case.size, case.eps, case.ruler, case.seed, range(runs)
        )
        cost = mean_ratio(ALGORITHMS["coreset"], case, best, runs)
        return (
            coreset_change_rate(case, count, progress),
            min(bounds.value.mean(), 1.0),
            cost.value,
            cost.stderr,
        )

    def run(progress: Progress) -> list[tuple[Rate, float, float, float]]:
        measure = partial(one, best=reference_log_cost(asked))
        return [
            measure(case, progress=part_of(progress, i, len(cases))) for i, case in enumerate(cases)
        ]

    key = model.key(scene, "coreset-sweep", setting, count, asked.size, asked.eps)
    rates, predicted, costs, errors = zip(*wait_for(key, run, "Deleting rows…"), strict=True)
    series = [
        Series("(k + m + 2m/ε)/n (bound)", values, [average_bound(n, c.k, c.size, c.eps) for c in cases], THEORY, "dotted"),
        Series("Formula (estimate)", values, predicted, THEORY, "line"),
        Series("k/n (exact): the paper's lower bound is a constant times this", values, [min(asked.k / n, 1)] * len(values), THEORY, "dashed"),
        charts.rates("Measured (estimate)", values, rates),
    ]  # fmt: skip
    origin = {"trials": count, "first seed": asked.seed, "runs for cost and formula": runs}
    left, right = st.columns(2, gap="large")
    with left:
        x, y = (
            axis(_TITLES[setting], log=True, tickvals=values),
            axis("Deletions that change the coreset", percent=True),
        )
        charts.chart(f"sweep-{setting}", series, x, y, origin, height=430)
    with right:
        names = {
            "mode": "lines+markers+text",
            "text": [f"{value:g}" for value in values],
            "textposition": "top right",
        }
        margin = 1.96 * np.array(errors)
        trade = Series(
            f"One dot for each {_TITLES[setting].split()[-1]} (estimate)",
            predicted,
            costs,
            low=costs - margin,
            high=costs + margin,
            options=names,
        )
        x, y = (
            axis("Average sensitivity, by the formula", percent=True),
            axis("Cost ÷ the best found", rangemode="normal"),
        )
        charts.chart("trade", [trade], x, y, origin, height=430)
    return list(zip(rates, predicted, strict=True))


def agreement(pairs: Sequence[tuple[Rate, float]]) -> int:
    """How many predictions lie within their measurement's interval."""
    return sum(rate.interval[0] - 1e-9 <= value <= rate.interval[1] + 1e-9 for rate, value in pairs)
