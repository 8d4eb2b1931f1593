"""Can I trust these clusters?"""

from functools import partial

import streamlit as st

from clustering import limits
from clustering.engine.inspector import Inspector
from clustering.inspection import words as says
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.data import shaping, sources
from clustering.ui.inspect import trust
from clustering.ui.runtime import session
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.widgets import controls, shell

TABS = {"verdicts": "Verdicts", "k": "Choosing k", "rows": "Rows", "removal": "What if"}
KS = {k: str(k or "Suggested") for k in range(limits.K + 1)}
TINTS = {"cluster": "Clusters", "confidence": "Confidence", "influence": "Influence"}

workspace, heading = session.workspace(), shell.Heading(terms=says.GLOSSARY)
scene, state = workspace.scene, st.session_state
heading.say("Can these clusters be trusted?", "Drop in a file, or inspect the data in use.")


def choose_k(k: int) -> None:
    workspace.suggest_k = k == 0
    if k:
        workspace.adjust(k=k)


suggest = workspace.suggest_k
with controls.row("inspect"):
    sources.upload(workspace, compact=True)
    picker = partial(st.selectbox, "k", list(KS), format_func=KS.__getitem__, width=160)
    controls.mirror(picker, "inspect-k", 0 if suggest else scene.settings.k, choose_k)
    shaping.scaling(workspace)
    choices = "Sheet, columns" if scene.data.workbook else "Columns" if scene.data.table else "Seed"
    if (options := controls.popover(choices, "inspect-menu")).open:
        with options, st.container(width=460):
            shaping.columns(workspace)
            controls.setting(workspace, "seed")
    saving = controls.popover("Download", "inspect-files")
shaping.notes(workspace)
controls.needs_rows(workspace, heading, 2)

case, chosen = Inspector(scene, suggest, wait_for), workspace.selected()
if len(chosen) and state.get("inspect-selection") is not workspace.selection:
    state["inspect-tab"] = "removal" if state.get("inspect-tab") == "removal" else "rows"
state["inspect-selection"] = workspace.selection
left, right = st.columns([6, 5], gap="medium")
tab = controls.choice("View", TABS, "inspect-tab", right)
with left:
    tint = controls.choice("Colour by", TINTS, "inspect-tint")
    key = [("center", "center"), ("chosen", "selected")]
    if tab == "removal":
        key[1:] = [("ghost", "was here"), ("gone", "removed")]
    base = payloads.base(scene, tools=("select", "look"), toolbar=True, key=key)
    board = Board("inspect", workspace, base)
colours = {"tint": "cluster" if tint == "cluster" else "heat"}
if tab != "removal":
    board.show(trust.picture(case, chosen) | colours)
lead = says.explanation(case.verdicts)
if suggest:
    lead = says.suggested(case.suggestion) + f" {lead}" * case.suggestion.clear
heading.say(says.headline(case.verdicts), lead)
board.feed(heat=trust.heat(case, tint))

with right:
    if tab == "verdicts":
        trust.verdicts(case.verdicts)
    elif tab == "k":
        trust.curves(case)
    elif tab == "rows":
        trust.rows(workspace, case, tint)
    else:
        places = case.rows.searchsorted(chosen) if len(chosen) else case.influence.strongest
        found = case.without(places) if 0 < len(places) < len(case.rows) else None
        board.show(trust.picture(case, case.rows[places], found) | colours)
        if found:
            trust.removal(case, found, own=len(chosen) > 0)
        else:
            st.markdown("Select some of the rows, but not all, to see what their removal does.")
if saving.open:
    with saving:
        trust.downloads(case)
