"""Every method's cost against its sensitivity, on the same deletions: a chart and a table."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from clustering import limits
from clustering.core import Floats
from clustering.data.scene import Scene
from clustering.engine import catalog, results, sensitivities
from clustering.measures.coreset_tv import average_bound
from clustering.measures.sensitivity import Sensitivity
from clustering.methods.interface import Guarantee, Method
from clustering.methods.transform import OnCoreset
from clustering.reports.palette import OTHER, OURS, THEORY
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.widgets import charts, labels, shell, words
from clustering.ui.widgets.charts import Series, axis

_SLOW = 12.0  # seconds for a method's trials, beyond which it waits to be asked for
_SIZE = (490, 380)  # about the pixels within the chart's axes
_GROUPS = {
    "Yours": (OTHER, "star", 16),
    "With a proven TV": (OURS, "circle", 10),
    "Measured only": (THEORY, "diamond", 10),
}


@dataclass(frozen=True, eq=False)
class Entry:
    """One method's figures."""

    title: str
    remark: str  # why its cost is not quite like the others'
    group: str
    tv: str
    found: Sensitivity


def _average_tv(scene: Scene, method: Method) -> str:
    n, k = len(results.live(scene)), scene.settings.k
    if isinstance(method, OnCoreset):
        return f"≤ {words.percent(average_bound(n, k, method.size, method.eps))}"
    if method.guarantee is Guarantee.NONE:
        return "–"
    picked = min(k, n) if method.guarantee is Guarantee.UNIFORM else len(results.seeds(scene))
    return words.percent(picked / n) + ", seeds" * (method.guarantee is Guarantee.SEEDS)


def entry(scene: Scene, name: str, trials: int) -> Entry:
    """Measure one method. Raises ValueError if it refuses the data, or fails."""
    method, settings = catalog.method(scene, name), scene.settings
    found, remarks = wait_for(*sensitivities.job(scene, method, trials)), []
    if found.clusters != settings.k:
        remarks.append(f"{round(found.clusters, 1):g} cluster{'s' * (found.clusters != 1)}")
    if method.ell not in (None, settings.ell):
        remarks.append(f"fitted at ℓ={method.ell}")
    group = [*_GROUPS][0 if name in catalog.own() else 1 + (method.guarantee is Guarantee.NONE)]
    remark = f" ({', '.join(remarks)})" if remarks else ""
    return Entry(method.title(settings.ell), remark, group, _average_tv(scene, method), found)


def table(entries: list[Entry], brief: str = "") -> str:
    """The figures in Markdown; a `brief` table, under that heading, lacks the TV and the time."""
    every = [each.found for each in entries]
    titles = [words.literal(each.title) + each.remark for each in entries]
    columns = {
        brief or "Method": [
            f"**{title}**" if each.group == "Yours" else title
            for title, each in zip(titles, entries, strict=True)
        ],
        "Cost ÷ best": [words.factor(each.cost) for each in every],
        "Rows moved": [words.share(each.moved) for each in every],
        "Reshuffles": [words.hits(each.reshuffles) for each in every],
        "By a new seed": [words.hits(each.noise.reshuffles) for each in every],
    }
    if not brief:
        columns["Average TV"] = [each.tv for each in entries]
        columns["A trial"] = [f"{words.number(1000 * each.seconds, 2)} ms" for each in every]
    return words.table(columns)


def _columns(scene: Scene, entries: list[Entry]) -> dict[str, Any]:
    columns: dict[str, Any] = {"method": [each.title for each in entries]}
    every = [each.found for each in entries]
    figures = {name: [getattr(f, name) for f in every] for name in ("cost", "moved", "reshuffles")}
    figures["reshuffles by a new seed"] = [each.noise.reshuffles for each in every]
    figures["moved by a new seed"] = [each.noise.moved for each in every]
    for name, found in figures.items():
        columns[name] = [each.value for each in found]
        columns[f"{name}, standard error"] = [each.stderr for each in found]
    columns["clusters"] = [each.clusters for each in every]
    columns["seconds a trial"] = [each.seconds for each in every]
    origin = charts.origin(scene) | {"trials": every[0].reshuffles.trials}
    return columns | {name: [value] * len(every) for name, value in origin.items()}


def _root(values: Floats) -> Floats:
    return np.sign(values) * np.sqrt(np.abs(values))


def _chart(entries: list[Entry], number: int) -> None:
    """The good methods crowd into one corner, so both axes are stretched there by a square root."""
    moved, cost = ([getattr(e.found, name) for e in entries] for name in ("moved", "cost"))
    (x, dx), (y, dy) = (np.array([(f.value, f.stderr) for f in each]).T for each in (moved, cost))
    sides = np.array([[-1], [0], [1]])  # the low end of each bar, its dot, and its high end
    across = _root(np.maximum(x + sides * dx, 0))
    up = _root(np.log(np.maximum(y + sides * dy, np.minimum(y, 1))))
    series = []
    for group, (colour, symbol, size) in _GROUPS.items():
        if rows := [row for row, each in enumerate(entries) if each.group == group]:
            (left, middle, right), (below, level, above) = across[:, rows], up[:, rows]
            bars = {"arrayminus": middle - left, "array": right - middle, "width": 0}
            tips = [f"{words.share(moved[r])} moved, cost {words.factor(cost[r])}" for r in rows]
            look = {"marker": {"color": colour, "symbol": symbol, "size": size}}
            look |= {"error_x": bars | {"color": colour, "thickness": 1}}
            options = look | {"hovertext": tips, "hoverinfo": "text"}
            series.append(Series(group, middle, level, colour, "dots", below, above, options))
    low = np.array([0, min(up.min(), 0)])
    high = np.array([max(across.max(), 0.25), max(up.max(), 0.5)])
    low, high = low - 0.05 * (high - low), high + 0.06 * (high - low)
    shares = np.array([0, 0.002, 0.01, 0.05, 0.1, 0.2, 0.4, 0.7])
    factors = np.array([0.1, 0.5, 0.9, 1, 1.01, 1.05, 1.2, 1.5, 2, 5, 10, 100, 10_000])
    axes = [
        axis(title, tickvals=ticks, ticktext=texts, range=[start, end], zeroline=False)
        for title, ticks, texts, start, end in zip(
            ("Sensitivity: rows that one deletion moves", "Cost ÷ the best found"),
            (_root(shares), _root(np.log(factors))),
            ([f"{100 * share:g}%" for share in shares], [f"{factor:g}" for factor in factors]),
            low,
            high,
            strict=True,
        )
    ]
    places, titles = np.column_stack([across[1], up[1]]), [each.title for each in entries]
    notes = labels.annotations(titles, places, (places - low) / (high - low), _SIZE)
    charts.draw(f"trade-off-{number}", series, *axes, height=470, layout={"annotations": notes})


def compare_all(scene: Scene, trials: int) -> list[Entry]:
    """Fill in the table and the chart, the quick methods first. Slow ones wait to be asked for."""
    problem, entries, left_out = results.problem(scene), list[Entry](), list[str]()
    names = [n for n in catalog.names() if n != "exact" or problem.n <= limits.EXACT_ROWS]
    seconds = {name: trials * catalog.method(scene, name).seconds(problem) for name in names}
    picture, figures = st.columns([9, 11], gap="medium")
    slot, shown = figures.container(key="comparison").empty(), picture.empty()
    slow = [name for name in names if seconds[name] > _SLOW]
    patient = st.session_state.get("slow-methods", False)
    # The user's own come after the quick ones, which then show even if those never end.
    order = sorted(
        names, key=lambda name: (seconds[name] > 0.5, name in catalog.own(), seconds[name])
    )
    for count, name in enumerate(
        order := [name for name in order if patient or name not in slow], 1
    ):
        try:
            entries.append(entry(scene, name, trials))
        except ValueError as error:
            left_out.append(str(error))
        entries.sort(key=lambda each: each.found.cost.value)
        slot.markdown(table(entries))
        waits = count == len(order) or seconds[order[count]] > 0.5 or order[count] in catalog.own()
        if waits and (drawn := [each for each in entries if 0 < each.found.cost.value < math.inf]):
            with shown.container():
                _chart(drawn, count)
    with figures:
        st.caption(
            f"Estimates from the same {trials} deletions, each under a seed of its own, ± one "
            "standard error. A new seed reshuffles with no row deleted: a method's own noise. "
            "The TV is exact, or a bound (≤)."
        )
        for cause in left_out:
            shell.notice(cause)
    with picture.container(horizontal=True, vertical_alignment="center"):
        if slow:
            titles = ", ".join(catalog.method(scene, name).label for name in slow)
            st.toggle(f"Also the slow ones: {titles}", key="slow-methods")
        charts.download_table("Download these figures", lambda: _columns(scene, entries), "methods")
    return entries


def finding(entries: list[Entry]) -> tuple[str, str]:
    """A heading and a sentence."""
    near = [each for each in entries if each.found.cost.value <= 1.05]
    steady = [each for each in near if each.found.moved.value <= 0.01]
    heading = f"{len(steady)} of the {len(entries)} methods are both cheap and stable"
    return heading, "They cost within 5% of the best, and a deletion moves at most 1% of the rows."
