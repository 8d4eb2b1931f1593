"""The Playground's figures: what the last edit did, and the same over all edits."""

import math

import streamlit as st

from clustering.core import checkpoint
from clustering.data.scene import Scene
from clustering.engine import catalog, results, tvs
from clustering.engine.cache import NOTES
from clustering.engine.sensitivities import usual_trials
from clustering.measures.estimate import Estimate
from clustering.measures.quality import ratio
from clustering.methods.interface import Guarantee, Method
from clustering.reports.palette import ACCENTS
from clustering.ui.algorithms import comparison
from clustering.ui.widgets import charts, controls, shell, words
from clustering.ui.widgets.charts import Series, axis

_CHARTED = 100
_MEASURES = {
    "moved": "Rows that changed cluster",
    "edit": "TV of each edit",
    "total": "TV of all deletions so far",
    "replaced": "Centers replaced or moved",
    "cost": "Cost, relative to now",
}


def tv_sentence(scene: Scene) -> str:
    """The TV of the last edit, and of all deletions so far, in Markdown."""
    if (method := tvs.lead(scene)) is None:
        return ""
    edit, lost = tvs.of_edit(scene, method), len(tvs.deleted_since_insertion(scene))
    subject = tvs.SUBJECTS[method.guarantee]
    text = (
        f"The picture is one seed; over all seeds, this edit changes {subject} "
        f"with chance **{words.chance(edit)}** (the TV distance, {edit.kind})"
    )
    if lost > len(scene.edits[-1].deleted):
        total = words.chance(tvs.so_far(scene, method))
        text += f", and the {lost:,} deletions so far with **{total}**"
    return text + "."


def _tv(scene: Scene, method: Method, measure: str) -> Estimate | None:
    if method.guarantee is Guarantee.NONE:
        return None
    estimate = tvs.of_edit if measure == "edit" else tvs.so_far
    return NOTES.get(results.key(scene, measure, method), lambda: estimate(scene, method))


def _column(scene: Scene, method: Method) -> list[str]:
    try:
        change, found = results.change(scene, method), results.fit(scene, method)
    except ValueError:
        return ["–"] * 5
    cells, whose = [], ", seeds" * (method.guarantee is Guarantee.SEEDS)
    for tv in (_tv(scene, method, "edit"), _tv(scene, method, "total")):
        cells.append(f"{words.chance(tv)} ({tv.kind}{whose})" if tv else "no guarantee")
    replaced = f"{change.replaced} of {found.clusters}" if len(found.centers) else "it has none"
    if not method.guarantee.of_rows and change.replaced:
        replaced += f", by {words.number(change.shift * results.unit(scene), 2)} on average"
    moved = f"{change.moved:,} ({words.percent(change.share)})"
    return [*cells, replaced, moved, words.cost(results.log_cost(scene, method))]


def _value(scene: Scene, then: Scene, method: Method, measure: str) -> float | None:
    if measure in ("edit", "total"):
        return min(tv.value, 1.0) if (tv := _tv(then, method, measure)) else None
    try:
        now = results.log_cost(scene, method)
        if measure != "cost":
            return getattr(results.change(then, method), measure)
        return share if (share := ratio(results.log_cost(then, method), now)) < math.inf else None
    except ValueError:
        return None


def _series(scene: Scene, panel: int, method: Method, measure: str) -> Series | None:
    points = []
    for step in range(max(1, len(scene.edits) - _CHARTED + 1), len(scene.edits) + 1):
        checkpoint()
        if (value := _value(scene, scene.at(step), method, measure)) is not None:
            points.append((step, value))
    if not points:
        return None
    marker = {"symbol": ("circle", "diamond-open")[panel], "size": 7, "color": ACCENTS[panel]}
    look = {"mode": "lines+markers", "marker": marker, "line": {"width": 1.2}}
    x, y = zip(*points, strict=True)
    return Series(method.title(scene.settings.ell), x, y, ACCENTS[panel], options=look)


def details(scene: Scene) -> None:
    """A table for the last edit, beside a chart over the edits."""
    if not scene.edits:
        st.container(key="figures").caption("Make an edit, and its figures appear here.")
        return
    shown = catalog.shown(scene)
    figures, plot = st.columns([3, 2], gap="medium")
    rows = ["TV of this edit", "TV of the deletions so far"]
    rows += [
        "Centers replaced or moved (exact)",
        "Rows that changed cluster (exact)",
        "Cost (exact)",
    ]
    columns = {
        f"{side}: {words.literal(each.title(scene.settings.ell))}": _column(scene, each)
        for side, each in zip(("Left", "Right"), shown, strict=True)
    }
    figures.container(key="figures").markdown(words.table({"": rows} | columns))
    with plot:
        measure = controls.menu("Chart", _MEASURES, "edit-measure", label_visibility="collapsed")
        series = [
            s for panel, each in enumerate(shown) if (s := _series(scene, panel, each, measure))
        ]
        if not series:
            st.caption("Neither method has this figure.")
            return
        x = axis("Edit", rangemode="normal", tickformat="d", dtick=max(1, len(series[0].x) // 8))
        y = axis(
            "",
            percent=measure in ("edit", "total", "cost"),
            rangemode="normal" if measure == "cost" else "tozero",
        )
        origin = charts.origin(scene) | {"measure": _MEASURES[measure]}
        charts.chart("edits", series, x, y, origin, height=160)


def measured(scene: Scene) -> None:
    """Both methods' sensitivity and cost on the data as it was loaded, from the same trials."""
    whole = scene.at(0) if len(scene.data.raw) > 1 else scene
    if len(results.live(whole)) < 2:
        return
    trials, entries = usual_trials(whole), []
    for name in dict.fromkeys([scene.settings.left, scene.settings.right]):
        try:
            results.fit(scene, catalog.method(scene, name))
        except ValueError:  # its board says why
            continue
        try:
            entries.append(comparison.entry(whole, name, trials))
        except ValueError as error:
            shell.notice(str(error))
    if entries:
        where = "these rows" if whole is scene else "the unedited rows"
        first = f"Estimates from {trials} random deletions from {where}"
        st.container(key="comparison").markdown(comparison.table(entries, first))
