"""One table of every algorithm on the current data."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import streamlit as st

from clustering.core.arrays import Progress
from clustering.data.scene import Scene
from clustering.engine import names, results
from clustering.measures.quality import log_cost, ratio
from clustering.measures.trials import Trials, deletion_trials
from clustering.methods.interface import Guarantee
from clustering.methods.solvers import EXACT_ROWS, SOLVERS
from clustering.methods.table import ALGORITHMS
from clustering.ui.algorithms.coresets import bound
from clustering.ui.runtime.jobs import wait_for
from clustering.ui.widgets import charts, words


@dataclass(frozen=True, eq=False)
class Entry:
    """One algorithm's figures."""

    label: str
    log_cost: float
    seconds: float
    sensitivity: str
    trials: Trials


def _contenders(scene: Scene) -> Iterator[tuple[Scene, str]]:
    small = scene.live().sum() <= EXACT_ROWS
    for name, algorithm in ALGORITHMS.items():
        for solver in SOLVERS if "solver" in algorithm.options else ["descent"]:
            if solver != "exact" or small or "size" in algorithm.options:
                yield scene.with_settings(solver=solver), name


def _measure(scene: Scene, name: str, count: int, progress: Progress) -> Entry:
    algorithm = ALGORITHMS[name]
    trials = deletion_trials(
        algorithm, results.problem(scene), count, per_seed=4, progress=progress
    )
    asked, started = results.problem(scene), time.perf_counter()
    centers = algorithm.result(asked, algorithm.start(asked)).centers
    seconds, label = time.perf_counter() - started, names.label(name, scene.settings)
    exact = words.percent(len(asked.seeds) / len(asked.rows))
    sensitivity = {
        Guarantee.CENTERS: f"{exact} (exact)",
        Guarantee.SEEDS: f"{exact} for its seeds (exact)",
        Guarantee.CORESET: f"≤ {words.percent(bound(scene))} (bound)",
        Guarantee.NONE: "no guarantee",
    }[algorithm.guarantee]
    label += f", m = {asked.size:,}" * ("size" in algorithm.options)
    return Entry(
        label, log_cost(asked, centers) + results.log_unit(scene), seconds, sensitivity, trials
    )


def _columns(scene: Scene, entries: list[Entry]) -> dict[str, list[str]]:
    best, unit = min(entry.log_cost for entry in entries), results.unit(scene)
    return {
        "Algorithm": [e.label for e in entries],
        "Cost": [words.cost(e.log_cost) for e in entries],
        "Cost ÷ best": [words.number(ratio(e.log_cost, best), 4) for e in entries],
        "Time": [f"{words.number(1000 * e.seconds, 2)} ms" for e in entries],
        "Average sensitivity": [e.sensitivity for e in entries],
        "Centers move": [words.number(e.trials.shift.mean() * unit, 2) for e in entries],
        "Rows that switch": [words.percent(e.trials.moved.mean()) for e in entries],
        "Reshuffles": [
            f"{e.trials.reshuffled.hits} of {e.trials.reshuffled.trials}" for e in entries
        ],
    }


def league(scene: Scene) -> list[Entry]:
    """Fill in the table, a row at a time."""
    work, entries, slot = scene.rows * scene.settings.k, [], st.container(key="league")
    count = 24 if work <= 200_000 else 8 if work <= 2_000_000 else 2
    for each, name in _contenders(scene):
        key, label = ("league", results.algorithm_key(each, name)), names.label(name, each.settings)
        entries.append(wait_for(key, partial(_measure, each, name, count), f"Trying: {label}"))
        slot = slot.markdown(words.table(_columns(scene, entries)))
    seeds = f"{scene.settings.seed} to {scene.settings.seed + (count - 1) // 4}"
    st.caption(
        f"Cost is exact for this seed. The last three columns are estimates from {count} random "
        f"deletions of one row, with seeds {seeds}: the mean distance that a center moves, the "
        "mean share of the rows that change cluster, and how often that share is over 5%."
    )
    columns = _columns(scene, entries) | {"Seeds": [seeds] * len(entries)}
    charts.download_table("Download this table", lambda: columns, "algorithms")
    return entries
