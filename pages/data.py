"""Generate, pick a sample, upload or draw; choose columns and scaling."""

import streamlit as st

from clustering.ui.board.component import buttons
from clustering.ui.data import shaping, sources
from clustering.ui.playground import boards
from clustering.ui.runtime import session
from clustering.ui.widgets import controls, shell

WAYS = {
    "Generate": sources.generate,
    "Samples": sources.samples,
    "Paste": sources.paste,
    "Draw": sources.canvas,
}

workspace = session.workspace()
scene = workspace.scene
shell.Heading().say(
    "Choose your points", "Whatever you choose here is what every other page works on."
)
left, right = st.columns([5, 9], gap="large")
with left:
    sources.upload(workspace)
    way = controls.choice("Source", {name: name for name in WAYS}, "way")
    WAYS[way](workspace)
with right:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shaping.columns(workspace)
        shaping.scaling(workspace)
    shaping.notes(workspace)
    with controls.row("data"):
        controls.setting(workspace, "k", width=165)
        if way == "Draw":
            buttons("draw", workspace, boards.actions(workspace, "undo", "redo"))
        shell.go_back("back")
        st.page_link("pages/playground.py", label="To the Playground →")
    tools = ("brush", "stamp", "erase", "move", "add", "look") if way == "Draw" else ("look",)
    boards.Boards("data", workspace, 1, tools=tools, toolbar=way == "Draw").finish()
