"""A table that shares its selection with a map."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from clustering.core import Floats, Ints
from clustering.data.workspace import Workspace
from clustering.ui.widgets import words

_LISTED = 500


def _from_table(workspace: Workspace) -> bool:
    return st.session_state.get("table-selection") is workspace.selection


def top(workspace: Workspace, rows: Ints, scores: Floats) -> Ints:
    """The places among `rows` to list, highest score first: of those picked on the map, if any."""
    picked = st.session_state["map-selection"] if _from_table(workspace) else workspace.selected()
    st.session_state["map-selection"] = picked
    places = np.flatnonzero(np.isin(rows, picked)) if len(picked) else np.arange(len(rows))
    if len(places) > _LISTED:
        places = places[np.argpartition(scores[places], -_LISTED)[-_LISTED:]]
    return places[np.argsort(-scores[places], kind="stable")]


def linked_table(
    workspace: Workspace,
    name: str,
    rows: Ints,
    columns: Mapping[str, Any],
    same: Mapping[str, Any],
    **options: Any,
) -> None:
    """List rows. Ticking some marks them on the map.

    `same` holds the settings under which the Playground shows the same clusters.
    """
    key = f"table-{name}-{hash(rows.tobytes())}"  # ticks belong to one listing

    def choose() -> None:
        ticked = st.session_state[key].selection.rows
        workspace.selection = rows[ticked] if ticked else st.session_state["map-selection"]
        st.session_state["table-selection"] = workspace.selection

    def clear() -> None:
        workspace.selection = workspace.selection[:0]
        st.session_state["cleared"] = st.session_state.get("cleared", 0) + 1

    key += f"-{st.session_state.get('cleared', 0)}"
    chosen = len(workspace.selected())
    with st.container(horizontal=True, vertical_alignment="center", height=34, border=False):
        if chosen:
            st.button(
                f"Clear {words.count(chosen, 'selected row')}",
                on_click=clear,
                size="small",
                key="clear",
            )
            if st.button("Open them in the Playground", size="small"):
                workspace.adjust(**same)
                st.session_state["more-tools"] = True
                st.switch_page("pages/playground.py")
        else:
            st.caption(f"The top {len(rows):,}. Tick rows to find them on the map.")
    st.dataframe(
        dict(columns), hide_index=True, key=key, on_select=choose, row_height=28, **options
    )
