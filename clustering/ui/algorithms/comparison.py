"""One table of every algorithm on the current data."""

import time
from dataclasses import dataclass
from functools import partial

import streamlit as st

from clustering.core import Progress
from clustering.data.scene import Scene
from clustering.engine import catalog, results
from clustering.limits import EXACT_ROWS
from clustering.measures.quality import ratio
from clustering.measures.trials import Trials, deletion_trials
from clustering.methods.interface import Guarantee, Method
from clustering.ui.algorithms.coresets import bound
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.widgets import charts, words


@dataclass(frozen=True, eq=False)
class Entry:
    """One algorithm's figures."""

    label: str
    log_cost: float
    seconds: float
    sensitivity: str
    trials: Trials


def _measure(scene: Scene, method: Method, count: int, progress: Progress) -> Entry:
    asked = results.problem(scene)
    trials = deletion_trials(method, asked, count, per_seed=4, progress=progress)
    started = time.perf_counter()
    method.fit(asked)
    seconds, exact = (
        time.perf_counter() - started,
        words.percent(len(results.seeds(scene)) / asked.n),
    )
    sensitivity = {
        Guarantee.CENTERS: f"{exact} (exact)",
        Guarantee.SEEDS: f"{exact} for its seeds (exact)",
        Guarantee.CORESET: f"≤ {words.percent(bound(scene))} (bound)",
        Guarantee.NONE: "no guarantee",
    }[method.guarantee]
    label = method.title(scene.settings.ell)
    return Entry(label, results.log_cost(scene, method), seconds, sensitivity, trials)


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
    for name in catalog.names():
        if name == "exact" and scene.rows > EXACT_ROWS:
            continue
        method = catalog.method(scene, name)
        measure = partial(_measure, scene, method, count)
        entries.append(wait_for(results.key(scene, "league", method), measure, "Trying…"))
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
