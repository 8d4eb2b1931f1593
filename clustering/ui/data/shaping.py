"""From a file to points: the sheet, the columns, the scaling, and what was left out on the way."""

from dataclasses import replace
from functools import partial

import streamlit as st

from clustering import wording
from clustering.data.dataset import Dataset, from_bytes, from_table
from clustering.data.samples import SAMPLES
from clustering.data.workspace import Workspace
from clustering.ui.board.component import Action, buttons
from clustering.ui.widgets import charts, controls, shell, words
lazy from clustering.data.reading.table import unique_names


def _switch_to(workspace: Workspace, new: Dataset) -> None:
    """Take other columns or another sheet, with the choices that were made for the old."""
    old = workspace.scene.data
    if old.scaling_chosen:
        new = replace(new, standardize=old.standardize, scaling_chosen=True)
    workspace.reshape(replace(new, workbook=old.workbook, shown=old.shown))


def columns(workspace: Workspace) -> None:
    """The choice of sheet and columns, if the data has any to choose from."""
    data = workspace.scene.data
    if (table := data.table) is None:
        return

    def choose(names: list[str]) -> None:
        if not names:
            raise ValueError("keep at least one column; add the new ones first")
        _switch_to(workspace, from_table(data.name, table, names))

    def turn_to(sheet: str) -> None:
        _switch_to(workspace, from_bytes(data.name, data.workbook or b"", sheet))

    if data.workbook:
        sheets = partial(st.selectbox, "Sheet", table.sheets, format_func=wording.short, width=160)
        controls.mirror(sheets, "sheet", table.sheet, turn_to)
    offered = list(dict.fromkeys([*table.numeric, *data.columns]))
    shown = dict(zip(offered, unique_names(map(wording.short, offered)), strict=True))
    picker = partial(st.multiselect, "Columns", offered, format_func=shown.__getitem__)
    controls.mirror(picker, "columns", list(data.columns), choose)


def scaling(workspace: Workspace) -> None:
    """The switches for standardizing, and for a third principal axis."""
    data = workspace.scene.data

    def standardize(on: bool) -> None:
        workspace.reshape(replace(workspace.scene.data, standardize=on, scaling_chosen=True))

    def show(solid: bool) -> None:
        workspace.reshape(replace(workspace.scene.data, shown=2 + solid))

    if len(data.raw):
        about = "Give each column mean 0 and spread 1, so that its unit does not matter."
        switch = partial(st.toggle, "Standardize", help=about)
        controls.mirror(switch, "standardize", data.standardize, standardize)
    if len(data.columns) > 3:
        controls.mirror(partial(st.toggle, "Show in 3D"), "solid", data.shown == 3, show)


def notes(workspace: Workspace) -> None:
    """What was assumed or left out in loading the data, and what has become of it since."""
    scene, data, past = workspace.scene, workspace.scene.data, workspace.history.past
    scale = "standardized" if data.standardize else "in their own units"
    found = [f"Columns {wording.first_few(data.columns)}: {scale}."]
    if data.space.axes is not None:
        shown = words.percent(data.space.explained)
        found.append(f"All are clustered; the PCA picture shows {shown} of the variance.")
    skipped = data.skipped_ids() if data.file_rows > len(data.raw) else data.ids[:0]
    found += wording.skipped(skipped) + wording.edited(scene.changes())
    if isinstance(data.source, str):
        found.append(f"Source: {SAMPLES[data.source].credit}.")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        shell.text(" ".join(found + (data.table.notes if data.table else [])))
        if workspace.dropped:
            shell.notice(workspace.dropped)
        if past and past[-1].data is not data:
            buttons("reshaped", workspace, [Action("undo", "Undo this change", "Ctrl+Z")])
    if len(skipped) > wording.LISTED:
        label = "Download the skipped rows' ids"
        charts.download_table(label, lambda: {"id": skipped}, "skipped")
