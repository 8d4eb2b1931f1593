"""Obvious ways to get or to measure stability, and how each fails."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from clustering.core import Problem, Progress, Solution, generator, part_of
from clustering.data.scene import Scene
from clustering.engine import catalog, results
from clustering.measures.estimate import Rate
from clustering.measures.streams import checkpoints
from clustering.measures.trials import (
    Trials,
    coreset_change_rate,
    deletion_trials,
    histogram_tv,
    subset,
)
from clustering.methods.interface import Guarantee, Method
from clustering.methods.lazy import couple
from clustering.methods.table import METHODS
from clustering.reports.palette import OTHER, OURS, THEORY
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.widgets import charts, words
from clustering.ui.widgets.charts import Series, axis

_RUNS, _TRIALS = 1_000, 400


class _Plain(Method):
    """D^ℓ-sampling as it is usually written, with one stream of random numbers."""

    guarantee = Guarantee.CENTERS

    def solve(self, problem: Problem, state: None) -> Solution:
        rng, live = generator(problem.seed, "plain"), np.ones(problem.n, bool)
        return problem.seeded(
            couple(problem.points, live, live, [], problem.k, problem.metric, rng)
        )


def _rate_bars(
    name: str, rates: Mapping[str, Rate], y: str, scene: Scene, line: Series | None = None
) -> None:
    """A bar for each rate; the last is ours."""
    bars = charts.rates(
        "Measured (estimate, 95% interval)", list(rates), list(rates.values()), style="bars"
    )
    texts = [words.percent(rate.value) for rate in rates.values()]
    look = {
        "width": 0.5,
        "marker": {"color": [OTHER] * (len(rates) - 1) + [OURS]},
        "showlegend": False,
    }
    x = axis(
        "",
        tickvals=list(rates),
        ticktext=[f"{label}<br><b>{text}</b>" for label, text in zip(rates, texts, strict=True)],
    )
    series = [replace(bars, options=look), *([line] if line else [])]
    origin = charts.origin(scene) | {
        "trials": "/".join(str(rate.trials) for rate in rates.values())
    }
    charts.chart(
        name, series, x | {"tickfont": {"size": 15}}, axis(y, percent=True), origin, height=430
    )


def histograms(scene: Scene) -> float:
    """The naive TV estimate between a data set and itself."""
    asked = subset(results.problem(scene), 100, scene.settings.seed)
    found = wait_for(
        results.key(scene, "histograms"),
        lambda p: histogram_tv(asked, _RUNS, p),
        "Counting outcomes…",
    )
    runs = checkpoints(_RUNS, 40)
    series = [
        Series("From two histograms of outputs (estimate)", runs, found[runs - 1], OTHER, "line"),
        Series("The truth (exact): the data is the same", [1, _RUNS], [0, 0], OURS, "dashed"),
    ]
    origin = charts.origin(scene) | {"last seed": asked.seed + 2 * _RUNS - 1}
    x = axis(f"Runs on each side, on {asked.n} rows", log=True, dtick=1)
    charts.chart(
        "histograms",
        series,
        x,
        axis("TV distance", percent=True, range=[-0.03, 1.03]),
        origin,
        height=430,
    )
    return float(found[-1])


def reruns(scene: Scene) -> dict[str, Rate]:
    """How often a deletion changes the centers under a fresh seed, the same, and a coupling."""
    asked = results.problem(scene)
    n = min(asked.n, 25 * asked.k)
    ways = {
        "A fresh seed": (_Plain(), True),
        "The same seed": (_Plain(), False),
        "A coupling": (METHODS["race"], False),
    }

    def run(progress: Progress) -> dict[str, Trials]:
        return {
            label: deletion_trials(
                way, asked, _TRIALS, n=n, reseed=fresh, progress=part_of(progress, i, 3)
            )
            for i, (label, (way, fresh)) in enumerate(ways.items())
        }

    found = wait_for(results.key(scene, "reruns"), run, "Deleting rows…")
    least = [found["A coupling"].centers.mean() / n] * 3
    floor = Series(
        f"The least possible: k/n on these {n:,} rows (exact)", list(ways), least, THEORY, "dashed"
    )
    rates = {label: trials.changed for label, trials in found.items()}
    _rate_bars("reruns", rates, "Deletions that change the centers", scene, floor)
    return rates


def jitter_rates(scene: Scene) -> dict[str, Rate]:
    """How often a deletion changes the coreset, without its jitter and with it."""
    asked, method = results.problem(scene), catalog.coreset(scene)

    def run(progress: Progress) -> dict[str, Rate]:
        return {
            "Without jitter": coreset_change_rate(
                replace(method, eps=0), asked, 20, part_of(progress, 0, 2)
            ),
            "With jitter": coreset_change_rate(method, asked, 2_000, part_of(progress, 1, 2)),
        }

    return wait_for(results.key(scene, "jitter", method), run, "Deleting rows…")


def jitter(scene: Scene) -> dict[str, Rate]:
    """`jitter_rates` as a chart."""
    rates = jitter_rates(scene)
    _rate_bars("jitter", rates, "Deletions that change the coreset", scene)
    return rates


def lloyd(scene: Scene) -> Trials:
    """Nearly every deletion moves a mean, though hardly at all."""
    scene = scene.with_settings(ell=2.0)
    asked = results.problem(scene)
    count = 100 if asked.n * asked.k <= 200_000 else 10
    found = wait_for(
        results.key(scene, "lloyd"),
        lambda progress: deletion_trials(
            METHODS["descent"], asked, count, per_seed=10, progress=progress
        ),
        "Deleting rows…",
    )
    width = float(np.hypot.reduce(np.ptp(asked.points, axis=0), initial=0.0)) or 1.0
    shifts = found.shift / width
    series = [
        Series(
            "One deletion each (exact)",
            np.arange(1, count + 1),
            np.where(shifts > 0, shifts, np.nan),
        )
    ]
    y = axis(
        "Mean move of a center ÷ the data's width",
        log=True,
        dtick=1,
        exponentformat="power",
        range=[np.log10(shifts[shifts > 0].min(initial=1e-3)) - 0.3, 0],
    )
    origin = charts.origin(scene) | {"last seed": asked.seed + (count - 1) // 10}
    charts.chart("lloyd", series, axis("Trial"), y, origin, height=430)
    return replace(found, shift=shifts)
