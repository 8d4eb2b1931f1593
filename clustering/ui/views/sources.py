"""The ways to get data: upload, paste, generate, pick a sample, or start on an empty canvas."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from clustering import limits
from clustering.data.dataset import Dataset, from_bytes, from_source, from_table
from clustering.data.generators import SHAPES, Recipe
from clustering.data.samples import SAMPLES
from clustering.data.scene import Scene
from clustering.ui import charts, controls, session, shell, words
from clustering.ui.launch import scene_in
from clustering.ui.session import Desk

_SIZES = (3, 5, 8, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 30_000, 100_000, 300_000, 1_000_000)  # fmt: skip
_LISTED = 12


def _open(desk: Desk, data: Dataset, **settings: Any) -> None:
    desk.open(Scene(data, replace(desk.scene.settings, **settings)))


def upload(desk: Desk) -> None:
    """The drop zone for a file of data or a saved scene."""

    def load() -> None:
        if file := st.session_state["upload"]:
            with st.spinner("Reading the file…"):
                desk.open(scene_in(file.name, file.getvalue(), desk.scene.settings))

    label = "Your own file: CSV or other text, Excel, Parquet, JSON, ARFF, .npy"
    st.file_uploader(label, key="upload", on_change=session.attempt, args=(load,))


def paste(desk: Desk) -> None:
    """A box for rows copied from anywhere."""
    example = "x,y\n1.5,2\n3,4.2"
    st.text_area(
        "Rows of numbers", key="pasted", height=190, placeholder=example, persist_state="session"
    )

    def load() -> None:
        _open(desk, from_bytes("Pasted text", st.session_state["pasted"].encode()))

    st.button("Use these rows", type="primary", on_click=session.attempt, args=(load,))


def generate(desk: Desk) -> None:
    """A shape, and once one is chosen, its controls."""
    source = desk.scene.data.source
    recipe = source if isinstance(source, Recipe) and source.n else None

    def change(field: str, value: Any) -> None:
        if value is None:
            return
        now = desk.scene.data.source
        new = replace(now if isinstance(now, Recipe) and now.n else Recipe(), **{field: value})
        if field == "shape":
            new = replace(new, groups=SHAPES[value].groups)
        _open(desk, from_source(new), **({"k": new.groups} if field in ("shape", "groups") else {}))

    def control(field: str, widget: Any, *arguments: Any, **options: Any) -> None:
        value = getattr(recipe, field, None)
        value = float(value or 0) if field == "spread" else value
        controls.mirror(
            partial(widget, *arguments), f"recipe-{field}", value, partial(change, field), **options
        )

    shapes = {name: shape.label for name, shape in SHAPES.items()}
    control(
        "shape",
        st.pills,
        "Shape",
        list(shapes),
        format_func=shapes.get,
        wrap=True,
        label_visibility="collapsed",
    )
    if recipe is None:
        return
    control("n", st.select_slider, "Rows", sorted({*_SIZES, recipe.n}), format_func="{:,}".format)
    with st.container(horizontal=True, wrap=False, gap="medium"):
        if "groups" in SHAPES[recipe.shape].controls:
            control("groups", st.slider, "Groups", 1, max(50, recipe.groups))
        if "spread" in SHAPES[recipe.shape].controls:
            control("spread", st.slider, "Spread", 0.0, max(4.0, float(recipe.spread)), step=0.05)
    with controls.row("recipe"):
        control(
            "d",
            st.segmented_control,
            "Dimension",
            (2, 3),
            format_func="{}D".format,
            label_visibility="collapsed",
        )
        control("seed", st.number_input, "Data seed", 0, limits.SEED, width=220)


def samples(desk: Desk) -> None:
    """The real data that comes with the app."""
    source = desk.scene.data.source
    widget = partial(st.radio, "Sample", list(SAMPLES), index=None, label_visibility="collapsed")
    controls.mirror(
        widget,
        "sample",
        source if isinstance(source, str) else None,
        lambda name: _open(desk, from_source(name), k=SAMPLES[name].k),
        format_func=lambda name: SAMPLES[name].label,
        captions=[sample.credit for sample in SAMPLES.values()],
    )


def canvas(desk: Desk) -> None:
    """Buttons for a blank start."""
    st.markdown("Draw on top of this data with the tools above the picture, or start afresh.")
    with st.container(horizontal=True):
        for d in (2, 3):
            blank = partial(_open, desk, from_source(Recipe(n=0, d=d)), k=3)
            st.button(f"Start an empty {d}D canvas", on_click=blank)


def shaping(desk: Desk) -> None:
    """The sheet, the columns and the scaling."""
    scene, data, table = desk.scene, desk.scene.data, desk.scene.data.table

    def reshape(field: str, value: Any) -> None:
        now = desk.scene
        fresh = Scene(replace(now.data, **{field: value}), now.settings)
        desk.open(fresh.replayed([(edit.deleted, edit.added) for edit in now.edits]))

    def choose(columns: list[str]) -> None:
        if table is not None:
            chosen = from_table(data.name, table, columns)
            _open(desk, replace(chosen, workbook=data.workbook, shown=data.shown))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table is not None and (workbook := data.workbook):
            sheets = partial(st.selectbox, "Sheet", table.sheets, width=160)
            controls.mirror(
                sheets,
                "sheet",
                table.sheet,
                lambda s: _open(desk, from_bytes(data.name, workbook, s)),
            )
        if table is not None:
            columns = partial(
                st.multiselect, "Columns", list(dict.fromkeys([*table.numeric, *data.columns]))
            )
            controls.mirror(columns, "columns", list(data.columns), choose)
        if len(data.raw):
            about = "Give each column mean 0 and spread 1, so that its unit does not matter."
            switch = partial(st.toggle, "Standardize", help=about)
            controls.mirror(
                switch, "standardize", data.standardize, partial(reshape, "standardize")
            )
        if len(data.columns) > 3:
            solid = partial(st.toggle, "Show in 3D")
            controls.mirror(solid, "solid", data.shown == 3, lambda on: reshape("shown", 2 + on))
    if notes := describe(scene):
        shell.text(notes)
    if data.file_rows - len(data.raw) > _LISTED:
        charts.download(
            "Download the skipped rows' ids",
            partial(_skipped_csv, data),
            "skipped.csv",
            type="tertiary",
        )


def _skipped_csv(data: Dataset) -> bytes:
    from clustering.data.export import csv_bytes

    return csv_bytes({"id": data.skipped_ids()})


def describe(scene: Scene) -> str:
    """What was assumed or left out in loading the data, as plain text."""
    data = scene.data
    notes = ["Columns are standardized." if data.standardize else "Columns keep their own units."]
    if data.space.axes is not None:
        shown = words.percent(data.space.explained)
        notes.append(
            f"All {len(data.columns)} are clustered; the PCA picture shows {shown} of the variance."
        )
    if skipped := data.file_rows - len(data.raw):
        ids = np.char.mod("%d", data.skipped_ids()[:_LISTED])
        listed = ", ".join(ids) + ", …" * (skipped > _LISTED)
        notes.append(f"{words.count(skipped, 'row')} with a gap or an infinity skipped: {listed}.")
    if isinstance(data.source, str):
        notes.append(f"Source: {SAMPLES[data.source].credit}.")
    return " ".join(notes + (data.table.notes if data.table else []))
