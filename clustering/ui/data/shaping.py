"""From a file to points: the sheet, the columns, the scaling, and what was left out on the way."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from clustering import wording
from clustering.data.dataset import Dataset, from_bytes, from_table
from clustering.data.samples import SAMPLES
from clustering.data.scene import Scene
from clustering.ui.runtime.session import Workspace
from clustering.ui.widgets import charts, controls, shell, words


def _reshape(workspace: Workspace, field: str, value: Any) -> None:
    now = workspace.scene
    fresh = Scene(replace(now.data, **{field: value}), now.settings)
    workspace.open(fresh.replayed([(edit.deleted, edit.added) for edit in now.edits]))


def columns(workspace: Workspace) -> None:
    """The choice of sheet and columns, if the data has any to choose from."""
    data = workspace.scene.data
    if (table := data.table) is None:
        return

    def choose(names: list[str]) -> None:
        if not names:
            raise ValueError("keep at least one column; add the new ones first")
        chosen = from_table(data.name, table, names)
        workspace.load(replace(chosen, workbook=data.workbook, shown=data.shown))

    if workbook := data.workbook:
        sheets = partial(st.selectbox, "Sheet", table.sheets, width=160)
        controls.mirror(
            sheets,
            "sheet",
            table.sheet,
            lambda s: workspace.load(from_bytes(data.name, workbook, s)),
        )
    offered = list(dict.fromkeys([*table.numeric, *data.columns]))
    picker = partial(st.multiselect, "Columns", offered)
    controls.mirror(picker, "columns", list(data.columns), choose)


def scaling(workspace: Workspace) -> None:
    """The switches for standardizing, and for a third principal axis."""
    data = workspace.scene.data
    if len(data.raw):
        about = "Give each column mean 0 and spread 1, so that its unit does not matter."
        switch = partial(st.toggle, "Standardize", help=about)
        change = partial(_reshape, workspace, "standardize")
        controls.mirror(switch, "standardize", data.standardize, change)
    if len(data.columns) > 3:
        solid = partial(st.toggle, "Show in 3D")
        controls.mirror(
            solid, "solid", data.shown == 3, lambda on: _reshape(workspace, "shown", 2 + on)
        )


def notes(data: Dataset) -> None:
    """What was assumed or left out in loading the data."""
    scale = "standardized" if data.standardize else "in their own units"
    found = [f"Columns {wording.first_few(data.columns)}: {scale}."]
    if data.space.axes is not None:
        shown = words.percent(data.space.explained)
        found.append(f"All are clustered; the PCA picture shows {shown} of the variance.")
    skipped = data.skipped_ids() if data.file_rows > len(data.raw) else data.ids[:0]
    found += wording.skipped(skipped)
    if isinstance(data.source, str):
        found.append(f"Source: {SAMPLES[data.source].credit}.")
    shell.text(" ".join(found + (data.table.notes if data.table else [])))
    if len(skipped) > wording.LISTED:
        label = "Download the skipped rows' ids"
        charts.download_table(label, lambda: {"id": skipped}, "skipped")
