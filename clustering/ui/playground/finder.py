"""Find and delete rows by id, with the keyboard alone."""

import re

import numpy as np
import streamlit as st

from clustering.core import Ints
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.ui.runtime import session
from clustering.ui.widgets import words


def rows_named(scene: Scene, text: str) -> Ints:
    """The live rows in a list of ids and ranges, such as "7, 40-45"."""
    live = np.flatnonzero(scene.live())
    ids, found = scene.ids_of(live), np.zeros(len(live), bool)
    for part in re.findall(r"[^\s,;]+", re.sub(r"\s*[-–]\s*", "-", text)):
        if not (span := re.fullmatch(r"(\d{1,15})(?:-(\d{1,15}))?", part)):
            raise ValueError(f"“{part}” is no row id; write ids and ranges, such as 7, 40-45")
        first, last = sorted((int(span[1]), int(span[2] or span[1])))
        if not (named := (first <= ids) & (ids <= last)).any():
            raise ValueError(f"there is no row {part}: it is deleted, was skipped, or never was")
        found |= named
    return live[found]


def finder(workspace: Workspace) -> None:
    """A box for ids, and a button for the rows that are selected."""

    def find() -> None:
        workspace.selection = workspace.selection[:0]
        workspace.selection = rows_named(workspace.scene, st.session_state["find"])

    def delete() -> None:
        workspace.edit(workspace.selected())
        workspace.selection, st.session_state["find"] = workspace.selection[:0], ""

    st.text_input(
        "Find rows by id",
        key="find",
        placeholder="Ids, from 0: 7, 40-45",
        label_visibility="collapsed",
        max_chars=2_000,
        width=165,
        on_change=session.attempt,
        args=(find,),
    )
    chosen = len(workspace.selected())
    label = f"Delete {words.count(chosen, 'marked row')}" if chosen else "Delete found rows"
    st.button(label, key="delete-found", on_click=session.attempt, args=(delete,))
