"""Each row's TV: a map, a ranked table and a histogram, which share one selection."""

import numpy as np
import streamlit as st

from clustering.algorithms.interface import Guarantee
from clustering.arrays import Floats, Ints
from clustering.data.scene import Scene
from clustering.measures.estimate import Estimate
from clustering.ui import charts, model, tvs, words
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.board.drawing import drawing
from clustering.ui.charts import Series, axis
from clustering.ui.palette import THEORY
from clustering.ui.session import Desk
from clustering.ui.shell import Heading
from clustering.ui.views.linked import linked_table, top

_BINS = 30


def tv_map(desk: Desk, scene: Scene, name: str, chosen: Ints, **options: object) -> Board:
    """A board that waits for the rows' TVs, with some rows marked."""
    board = Board(name, desk, payloads.base(scene, **options))  # type: ignore[arg-type]
    marks = payloads.marks(drawing(scene.data), model.problem(scene).points[chosen])
    board.show({"tint": "heat", "chosen": marks})
    return board


def _histogram(desk: Desk, rows: Ints, values: Floats, origin: dict[str, object]) -> None:
    edges = np.geomspace(values.min() / 1.01, values.max() * 1.01, _BINS + 1)
    bins = edges.searchsorted(values) - 1

    def choose() -> None:
        picked = [
            point["point_index"] for point in st.session_state["chart-histogram"].selection.points
        ]
        desk.selection = rows[np.isin(bins, picked)]

    # Bars cannot have equal widths on a log axis, so the axis is linear in the bins' numbers.
    marks, middles = np.arange(2, _BINS, 5), np.sqrt(edges[1:] * edges[:-1])
    x = axis(
        "TV of deleting the row",
        tickvals=marks,
        ticktext=[words.percent(v) for v in middles[marks]],
    )
    groups = [("All rows", THEORY, "bars", bins)]
    if len(selected := desk.selected()):
        groups.append(("Selected", charts.OURS, "hatched", bins[rows.searchsorted(selected)]))
    series = [
        Series(
            name,
            middles,
            np.bincount(part, minlength=_BINS),
            colour,
            style,
            options={"x": list(range(_BINS))},
        )  # type: ignore[arg-type]
        for name, colour, style, part in groups
    ]
    layout = {
        "barmode": "overlay",
        "bargap": 0.08,
        "showlegend": False,
        "dragmode": "select",
        "selectdirection": "h",
    }
    y = axis("Rows", log=True, dtick=1)
    more = {"on_select": choose, "selection_mode": ("points", "box")}
    charts.chart(
        "histogram", series, x | {"fixedrange": False}, y, origin, height=170, layout=layout, **more
    )  # type: ignore[arg-type]


def _finding(scene: Scene, rows: Ints, found: Estimate) -> tuple[str, str]:
    worst, mean = int(found.value.argmax()), float(found.value.mean())
    most = Estimate(float(found.value[worst]), float(found.stderr[worst]), found.kind)
    times = min(most.value, 1.0) / min(mean, 1.0)
    name = f"row {scene.data.ids_of(rows[[worst]])[0]}"
    finding = f"The most influential row, {name[4:]}, matters {words.number(times, 2)} times as much as the average"
    average = (
        f"at most {words.percent(min(mean, 1))}"
        if found.kind == "bound"
        else f"exactly {words.percent(mean)}"
    )
    source = f"{found.kind}, {found.runs} runs" if found.runs else found.kind
    lead = f"TV of deleting it: {words.chance(most)} ({source}). Average over the rows: {average}."
    return finding if times > 1.05 else "All rows matter about equally", lead


def row_influence(desk: Desk, heading: Heading, guarantee: Guarantee, runs: int) -> None:
    """The three linked views. The map and the heading sharpen as runs come in."""
    scene = desk.scene
    live, rows = scene.live(), np.flatnonzero(scene.live())
    left, right = st.columns([3, 2], gap="medium")
    with left:
        key = [("chosen", "selected")]
        board = tv_map(
            desk,
            scene,
            "influence",
            desk.selected(),
            tools=("select", "look"),
            toolbar=True,
            key=key,
            spare=290,
        )
    for found in tvs.of_rows(scene, guarantee, runs):
        board.feed(heat=payloads.tv_heat(live, found))
        heading.say(*_finding(scene, rows, found))
    values, origin = np.minimum(found.value, 1.0), {"seed": scene.settings.seed, "runs": found.runs}

    def columns(places: Ints) -> dict[str, np.ndarray]:
        ids = scene.data.ids_of(rows[places])
        return {
            "Row": ids,
            f"TV ({found.kind})": values[places],
            "Standard error": found.stderr[places],
        }

    def everything() -> bytes:
        from clustering.data.export import csv_bytes

        return csv_bytes(
            columns(np.arange(len(rows))) | {n: np.full(len(rows), v) for n, v in origin.items()}
        )

    with right:
        listed = top(desk, rows, values)
        percent = {
            name: st.column_config.NumberColumn(format="%.3f%%")
            for name in list(columns(listed))[1:]
        }
        shown = {
            name: 100 * part if name in percent else part for name, part in columns(listed).items()
        }
        linked_table(desk, "ranked", rows[listed], shown, column_config=percent, height=250)
        charts.download(
            "Download every row's TV (CSV)",
            everything,
            "influence.csv",
            type="tertiary",
            size="small",
        )
        _histogram(desk, rows, values, origin)  # type: ignore[arg-type]
