"""Each row's TV: a map, a ranked table and a histogram, which share one selection."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import streamlit as st

from clustering.core import Floats, Ints
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import results, tvs
from clustering.measures.estimate import Estimate
from clustering.methods.interface import Method
from clustering.reports.palette import OURS, THEORY
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.board.drawing import drawing
from clustering.ui.widgets import charts, words
from clustering.ui.widgets.charts import Series, axis
from clustering.ui.widgets.linked import linked_table, top
from clustering.ui.widgets.shell import Heading

_BINS = 30
_HINT = "Click to select them; Shift-click to add them"


def tv_map(workspace: Workspace, scene: Scene, name: str, **options: Any) -> Board:
    """A board that waits for the rows' TVs, with the selected rows marked."""
    board = Board(name, workspace, payloads.base(scene, **options))
    marks = payloads.marks(drawing(scene.data), results.points(scene)[workspace.selected()])
    board.show({"tint": "heat", "chosen": marks})
    return board


def _histogram(workspace: Workspace, rows: Ints, values: Floats, origin: Mapping[str, Any]) -> None:
    values = np.maximum(values, 1e-12)  # a log scale has no place for 0
    edges = np.geomspace(values.min() / 1.01, values.max() * 1.01, _BINS + 1)
    bins, middles = edges.searchsorted(values) - 1, np.sqrt(edges[1:] * edges[:-1])

    def choose() -> None:
        bars = st.session_state["chart-histogram"].selection.points
        workspace.selection = rows[np.isin(bins, [bar["point_index"] for bar in bars])]

    ranges = [f"TV {words.percent(low)} to {words.percent(high)}" for low, high in pairwise(edges)]
    look: dict[str, Any] = {"x": list(range(_BINS)), "hovertext": ranges}
    look["hovertemplate"] = f"%{{hovertext}}: %{{y:,}} rows<br>{_HINT}<extra></extra>"

    # Bars cannot have equal widths on a log axis, so the axis is linear in the bins' numbers.
    def bars(name: str, part: Ints, colour: str, style: charts.Style) -> Series:
        counts = np.bincount(part, minlength=_BINS)
        return Series(name, middles, counts, colour, style, options=look)

    series = [bars("All rows", bins, THEORY, "bars")]
    if len(selected := workspace.selected()):
        series.append(bars("Selected", bins[rows.searchsorted(selected)], OURS, "hatched"))
    marks = np.arange(2, _BINS, 5)
    texts = [words.percent(value) for value in middles[marks]]
    x = axis("TV of deleting the row", tickvals=marks, ticktext=texts)
    layout = {"barmode": "overlay", "bargap": 0.08, "showlegend": False}
    # Streamlit ignores clicks on a chart that selects by dragging.
    more: dict[str, Any] = {"on_select": choose, "selection_mode": "points"}
    y = axis("Rows", log=True, dtick=1)
    charts.chart("histogram", series, x, y, origin, height=170, layout=layout, **more)


def _finding(scene: Scene, rows: Ints, found: Estimate) -> tuple[str, str]:
    worst, mean = int(found.value.argmax()), float(found.value.mean())
    most, row = found[worst], scene.data.describe(scene.ids_of(rows[[worst]])[0])
    times = most.value / mean
    finding = f"R{row[1:]} matters most: {words.number(times, 2)} times the average"
    average = f"{'at most' if found.kind == 'bound' else 'exactly'} {words.percent(mean)}"
    source = f"{found.kind}, {found.runs} runs" if found.runs else found.kind
    lead = f"Worst TV of a deletion: {words.chance(most)} ({source}). Average: {average}."
    return finding if times > 1.05 else "All rows matter about equally", lead


def row_influence(workspace: Workspace, heading: Heading, method: Method, runs: int) -> None:
    """The three linked views. The map and the heading sharpen as runs come in."""
    scene = workspace.scene
    live, rows = scene.live(), np.flatnonzero(scene.live())
    left, right = st.columns([3, 2], gap="medium")
    with left:
        key, tools = [("chosen", "selected")], ("select", "look")
        board = tv_map(workspace, scene, "influence", tools=tools, toolbar=True, key=key)
    for found in tvs.of_rows(scene, method, runs):
        board.feed(heat=payloads.tv_heat(live, found))
        heading.say(*_finding(scene, rows, found))
    values, origin = found.value, charts.origin(scene) | {"runs": found.runs}
    figures = {f"TV ({found.kind})": values, "Standard error": found.stderr}

    def named(some: Ints) -> dict[str, Any]:
        ids = scene.ids_of(some)
        return {"Row": ids} | (
            {"Name": [*map(scene.data.name_of, ids)]} if scene.data.names else {}
        )

    def everything() -> dict[str, Any]:
        constants = {
            name: np.full(len(rows), origin[name]) for name in ("k", "ell", "seed", "runs")
        }
        return named(rows) | figures | constants

    with right:
        listed = top(workspace, rows, values)
        shown = {name: 100 * column[listed] for name, column in figures.items()}
        percent = dict.fromkeys(shown, st.column_config.NumberColumn(format="%.3g%%"))
        shown = named(rows[listed]) | shown
        percent["Row"] = st.column_config.NumberColumn(format="%d", help=words.ROW_IDS)
        linked_table(
            workspace, "ranked", rows[listed], shown, {}, column_config=percent, height=250
        )
        charts.download_table("Download every row's TV", everything, "influence")
        _histogram(workspace, rows, values, origin)
