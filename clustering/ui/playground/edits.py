"""The Playground's figures: what the last edit did, and the same over all edits."""

import streamlit as st

from clustering.data.scene import Scene
from clustering.engine import names, results, tvs
from clustering.measures.estimate import Estimate
from clustering.measures.quality import ratio
from clustering.methods.interface import Guarantee
from clustering.methods.table import ALGORITHMS
from clustering.ui.playground.boards import ACCENTS, outcome
from clustering.ui.runtime.jobs import checkpoint
from clustering.ui.runtime.session import Workspace
from clustering.ui.widgets import charts, controls, words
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
    guarantee = tvs.lead(scene)
    edit, lost = tvs.of_edit(scene, guarantee), len(tvs.deleted_since_insertion(scene))
    text = (
        f"The picture is one seed; over all seeds, this edit changes {tvs.SUBJECTS[guarantee]} "
        f"with chance **{words.chance(edit)}** (the TV distance, {edit.kind})"
    )
    if lost > len(scene.edits[-1].deleted):
        total = words.chance(tvs.so_far(scene, guarantee))
        text += f", and the {lost:,} deletions so far with **{total}**"
    return text + "."


def _tv(workspace: Workspace, scene: Scene, name: str, measure: str) -> Estimate | None:
    guarantee = ALGORITHMS[name].guarantee
    if guarantee is Guarantee.NONE:
        return None
    estimate = tvs.of_edit if measure == "edit" else tvs.so_far
    key = (measure, results.algorithm_key(scene, name))
    return workspace.notes.get(key, lambda: estimate(scene, guarantee))


def _column(workspace: Workspace, scene: Scene, name: str) -> list[str]:
    found = outcome(workspace, scene, name, len(scene.edits))
    if found is None:
        return ["–"] * 5
    cells = []
    for measure in ("edit", "total"):
        tv = _tv(workspace, scene, name, measure)
        whose = ", seeds" * (ALGORITHMS[name].guarantee is Guarantee.SEEDS)
        cells.append(f"{words.chance(tv)} ({tv.kind}{whose})" if tv else "no guarantee")
    change, centers = found.change, len(found.change.partners)
    replaced = f"{change.replaced} of {centers}"
    if ALGORITHMS[name].guarantee is not Guarantee.CENTERS and change.replaced:
        replaced += f", by {words.number(change.shift * results.unit(scene), 2)} on average"
    moved = f"{change.moved:,} ({words.percent(change.share)})"
    return [*cells, replaced, moved, words.cost(found.log_cost)]


def _series(
    workspace: Workspace, scene: Scene, panel: int, name: str, measure: str
) -> Series | None:
    steps = range(max(1, len(scene.edits) - _CHARTED + 1), len(scene.edits) + 1)
    now, points = outcome(workspace, scene, name, steps[-1]), []
    for step in steps:
        checkpoint()
        if measure in ("edit", "total"):
            if tv := _tv(workspace, scene.at(step), name, measure):
                points.append((step, min(tv.value, 1.0)))
        elif now and (found := outcome(workspace, scene, name, step)):
            cost = ratio(found.log_cost, now.log_cost)
            values = {"moved": found.change.moved, "replaced": found.change.replaced, "cost": cost}
            points.append((step, values[measure]))
    if not points:
        return None
    marker = {"symbol": ("circle", "diamond-open")[panel], "size": 7, "color": ACCENTS[panel]}
    look = {"mode": "lines+markers", "marker": marker, "line": {"width": 1.2}}
    x, y = zip(*points, strict=True)
    return Series(names.label(name, scene.settings), x, y, ACCENTS[panel], options=look)


def details(workspace: Workspace, scene: Scene) -> None:
    """A table for the last edit, beside a chart over the edits."""
    if not scene.edits:
        st.caption("Make an edit, and its figures appear here.")
        return
    shown = (scene.settings.left, scene.settings.right)
    figures, plot = st.columns([3, 2], gap="medium")
    rows = ["TV of this edit", "TV of the deletions so far"]
    rows += [
        "Centers replaced or moved (exact)",
        "Rows that changed cluster (exact)",
        "Cost (exact)",
    ]
    columns = {
        f"{side}: {names.label(name, scene.settings)}": _column(workspace, scene, name)
        for side, name in zip(("Left", "Right"), shown, strict=True)
    }
    figures.container(key="figures").markdown(words.table({"": rows} | columns))
    with plot:
        measure = controls.menu("Chart", _MEASURES, "edit-measure", label_visibility="collapsed")
        series = [
            s
            for panel, name in enumerate(shown)
            if (s := _series(workspace, scene, panel, name, measure))
        ]
        if not series:
            st.caption("Neither of these algorithms has a guarantee on its TV distance.")
            return
        x = axis("Edit", rangemode="normal", tickformat="d", dtick=max(1, len(series[0].x) // 8))
        y = axis(
            "",
            percent=measure in ("edit", "total", "cost"),
            rangemode="normal" if measure == "cost" else "tozero",
        )
        origin = {"measure": _MEASURES[measure], "seed": scene.settings.seed}
        charts.chart("edits", series, x, y, origin, height=160)
