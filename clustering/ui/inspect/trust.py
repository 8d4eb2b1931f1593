"""What the Inspect page shows: a map, and beside it verdicts, curves, rows or a removal."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from clustering.core import Floats, Ints
from clustering.data.workspace import Workspace
from clustering.engine import results
from clustering.engine.inspector import Inspector
from clustering.inspection import words as says
from clustering.inspection.influence import WhatIf
from clustering.inspection.verdicts import Verdicts
from clustering.measures.matching import carry_numbers
from clustering.reports import palette
from clustering.ui.board import payloads
from clustering.ui.board.drawing import drawing
from clustering.ui.board.payloads import Payload
from clustering.ui.widgets import charts, words
from clustering.ui.widgets.charts import Series, axis
from clustering.ui.widgets.linked import linked_table, top
from clustering.wording import short
lazy from clustering.data.names import name_column
lazy from clustering.data.reading.table import unique_names
lazy from clustering.reports.html import centers_csv, report_html, rows_csv

_OTHER_COLUMNS = 40


def picture(case: Inspector, chosen: Ints, removal: WhatIf | None = None) -> Payload:
    """The clusters with the rows `chosen` marked; after a removal, where the centers went."""
    scene, found = case.scene, case.clustering
    drawn = drawing(scene.data)
    marks = payloads.marks(drawn, results.points(scene)[chosen])
    if removal is None:
        return payloads.clusters(drawn, payloads.on_all_rows(scene, found)) | {"chosen": marks}
    before, after = (
        np.arange(found.clusters),
        results.problem(scene).solution(removal.chosen.centers),
    )
    numbers = carry_numbers(before, removal.chosen.partners)
    state = payloads.clusters(drawn, payloads.on_all_rows(scene, after), numbers)
    return state | {"ghosts": payloads.ghosts(drawn, found.centers, before), "gone": marks}


def _scores(case: Inspector, tint: str) -> Floats:
    return 1 - case.verdicts.confidence if tint == "confidence" else case.influence.values


def heat(case: Inspector, tint: str) -> Payload:
    """Each row's influence, or else its confidence."""
    live = case.scene.live()
    if tint == "influence":
        values = case.influence.values
        most = float(values.max())
        ends = {"low": "0", "high": f"{says.radii(most)} radii"}
        levels = (values / (most or 1.0)) ** 1.5

        def pull(row: int) -> str:
            return f"Influence {says.radii(values[row])} radii (estimate)"

        return payloads.heat(live, levels, pull, name="Influence (estimate)", **ends)
    sure = case.verdicts.confidence
    return payloads.heat(
        live,
        np.minimum(2 * (1 - sure), 1),
        lambda row: f"Confidence {sure[row]:.0%} (estimate)",
        name="Confidence (estimate)",
        low="100%",
        high="50% or less",
    )


def verdict_table(found: Verdicts) -> None:
    """A line for each cluster."""
    lines = []
    for number, cluster in enumerate(found.clusters):
        grade = "good" if cluster.trustworthy else "bad" if "trusted" in cluster.verdict else "weak"
        cells = (
            f'<i style="background:{palette.cluster_colour(number)}"></i>{number}',
            f"{cluster.size:,}",
            f'<span class="ks-{grade}">{cluster.verdict}</span>',
            f"{cluster.jaccard:.2f} ± {cluster.stderr:.2f}",
            f"{cluster.seed_jaccard:.2f}",
            f"{cluster.separation:.2f}",
        )
        lines.append("".join(f"<td>{cell}</td>" for cell in cells))
    heads = "".join(
        f'<th title="{says.GLOSSARY.get(head, "")}">{head}</th>'
        for head in ("Cluster", "Rows", "Verdict", "Stability", "Seed only", "Separation")
    )
    body = "".join(f"<tr>{line}</tr>" for line in (heads, *lines))
    st.html(f'<div class="ks-verdicts" tabindex="0"><table>{body}</table></div>')


def verdicts(found: Verdicts) -> None:
    """The table, and where the variation comes from."""
    verdict_table(found)
    st.markdown(f"{says.seeds_or_data(found)} {says.confidence(found)}")
    st.caption(f"Estimates from {found.resamples} resamples. Terms, at the top, explains each.")


def curves(case: Inspector) -> None:
    """Instability and separation against k."""
    found = case.suggestion
    st.markdown(says.suggested(found))
    if len(found.ks) == 0:
        return
    series = [
        Series(f"{name} (estimate)", found.ks, values, colour, style, options=_joined(colour))
        for name, values, colour, style in (
            ("Separation: high is good", found.separation, palette.OURS, charts.PAIR[0]),
            ("Instability: low is good", found.instability, palette.OTHER, charts.PAIR[1]),
        )
    ]
    place = int(found.ks.searchsorted(found.k))
    band = {"type": "rect", "x0": place - 0.4, "x1": place + 0.4, "y0": 0, "y1": 1, "yref": "paper"}
    band |= {"fillcolor": palette.THEORY, "opacity": 0.2, "line": {"width": 0}, "layer": "below"}
    x = axis("Values of k tried; the suggested one is shaded", type="category")
    y, origin = axis("", range=[-0.04, 1.04]), charts.origin(case.scene)
    charts.chart("choosing-k", series, x, y, origin, height=340, layout={"shapes": [band]})


def _joined(colour: str) -> dict[str, Any]:
    return {"mode": "lines+markers", "line": {"color": colour, "width": 1.5}}


def _cells(case: Inspector, places: Ints) -> dict[str, Any]:
    """The rows as the file has them, with the columns that the map lacks first."""
    data, ids = case.scene.data, case.ids[places]
    table = data.cells()
    if table is None or (ids >= table.rows).any():
        raw = data.space.back(results.problem(case.scene).points[places])
        return dict(zip(data.columns[:_OTHER_COLUMNS], raw.T, strict=False))
    first = name_column(table)
    names = sorted(table.names, key=lambda name: (name != first, name in data.columns))[
        :_OTHER_COLUMNS
    ]
    cells = table.cells(ids).select(names).to_pydict()
    for name in cells.keys() & table.decimals.keys():  # as numbers, so that they sort as such
        values = table.numbers(name)[ids]
        if name in table.numeric or [f"{value:.0f}" for value in values] == cells[name]:
            cells[name] = values
    return cells


def rows(workspace: Workspace, case: Inspector, tint: str) -> None:
    """The most influential rows, or the least sure, with the file's other columns."""
    by_confidence = tint == "confidence"
    found = says.confidence(case.verdicts) if by_confidence else None
    st.markdown(words.literal(found or says.influential(case.influence, case.describe)))
    places = top(workspace, case.rows, _scores(case, tint))
    refits = {int(refit.rows[0]): refit.shift for refit in case.influence.top}
    column = partial(st.column_config.NumberColumn, width=88)
    own: dict[str, tuple[Any, Any]] = {
        "Row": (case.ids[places], column(width=62, format="%d", help=words.ROW_IDS)),
        "Cluster": (case.verdicts.labels[places], column(width=62)),
        "Confidence": (
            100 * case.verdicts.confidence[places],
            column(format="%.0f%%", help=f"An estimate. {says.GLOSSARY['Confidence']}"),
        ),
        "Influence": (
            case.influence.values[places],
            column(format="%.2g", help=f"An estimate. {says.GLOSSARY['Influence']}"),
        ),
        "By refit": (
            [refits.get(place, np.nan) for place in places.tolist()],
            column(format="%.2g", help="Exact: the influence, from a real refit without the row."),
        ),
    }
    cells = _cells(case, places)
    values = [*(values for values, _ in own.values()), *cells.values()]
    shown = dict(zip(unique_names([*own, *map(short, cells)]), values, strict=True))
    looks = {name: look for name, (_, look) in own.items()}
    same = {name: getattr(case.scene.settings, name) for name in ("k", "ell", "left")}
    options = {"column_config": looks, "height": 312, "placeholder": ""}
    linked_table(workspace, "inspected", case.rows[places], shown, same, **options)


def removal(case: Inspector, found: WhatIf, own: bool) -> None:
    """The chosen rows' removal beside random ones. `own` says that the user chose them."""
    st.markdown(says.removal(found, strongest=not own))
    these = (
        f"{words.count(len(found.chosen.rows), 'row')} {'selected' if own else 'of most influence'}"
    )
    series = [
        Series(
            f"{name} (exact)",
            [each.shift for each in refits],
            [each.share for each in refits],
            colour,
            style,
            options={"cliponaxis": False},
        )
        for name, refits, colour, style in (
            (f"Without the {these}", [found.chosen], palette.OURS, charts.PAIR[0]),
            ("Without as many at random", found.random, palette.OTHER, charts.PAIR[1]),
        )
    ]
    x = axis("How far the centers move, in cluster radii")
    y, origin = axis("Rows that change cluster", percent=True), charts.origin(case.scene)
    charts.chart("what-if", series, x, y, origin, height=290)
    if not own:
        st.caption("Select rows on the map or under Rows to try your own.")


def downloads(case: Inspector) -> None:
    """A button for each file to take away."""
    report = case.report()
    for label, write, name in (
        ("Rows with cluster, confidence and influence (CSV)", rows_csv, "rows.csv"),
        ("Centers and verdicts (CSV)", centers_csv, "centers.csv"),
        ("Report (HTML)", report_html, "report.html"),
    ):
        charts.download(label, partial(write, report), name, width="stretch")
