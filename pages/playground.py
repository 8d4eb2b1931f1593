"""What happens to the centers when I delete this?"""

import time

import streamlit as st

from clustering.engine import catalog, tvs
from clustering.ui.board import payloads
from clustering.ui.board.component import buttons
from clustering.ui.playground import boards, edits
from clustering.ui.playground.finder import finder
from clustering.ui.runtime import session
from clustering.ui.widgets import controls, shell

TOOLS = ("delete", "box", "lasso", "add", "move", "brush", "stamp", "erase")

workspace = session.workspace()
scene, settings = workspace.scene, workspace.scene.settings
shell.Heading().say(
    "Delete a point. Do the clusters hold?",
    "Both boards get the same edits. On well-separated blobs both are stable; real data is harder.",
)

with controls.row("main"):
    controls.setting(workspace, "k", width=165)
    buttons("main", workspace, boards.actions(workspace, "random", "hundred", "undo"))
    st.space("stretch")
    switches = st.container(horizontal=True, wrap=False, width="content")
    more = controls.switch("More tools", "more-tools", where=switches)
    detailed = controls.switch("Details", "details", where=switches)
tint = "cluster"
with controls.row("more") if more else st.container(key="unseen-more"):
    if more:
        buttons(
            "more", workspace, boards.actions(workspace, "influential", "tenth", "redo", "reset")
        )
        finder(workspace)
        if tvs.lead(scene):
            tint = controls.choice("Colour by", {"cluster": "By cluster", "heat": "By TV"}, "tint")
        options = [option for each in catalog.shown(scene) for option in each.options]
        listed = ["left", "right", "ell", "seed", *dict.fromkeys(options)]
        controls.settings_menu(workspace, listed, "Methods")

measured = bool({settings.left, settings.right} & set(catalog.own())) and not detailed
board = boards.Boards(
    "playground", workspace, 2, tint, tools=TOOLS if more else TOOLS[:1], toolbar=more
)
result = st.container(key="result")
time.sleep(0.02)  # lets the picture leave, and a quick next click cancel the estimates below

if scene.edits:
    moved = boards.result(scene)
    if scene.rows * settings.k > 200_000 and tvs.lead(scene):
        result = result.markdown(f"{moved} Estimating the TV distance…")
    result.markdown(f"{moved} {edits.tv_sentence(scene)}")
else:
    result.markdown(
        "Click any point to delete it. An edit counts as a **reshuffle** if it moves over 5% of "
        "the rows to another cluster."
    )
for found in tvs.of_rows(scene, tvs.lead(scene)):
    board.feed(heat=payloads.tv_heat(scene.live(), found))
if detailed:
    edits.details(scene)
board.finish()
if measured:
    edits.measured(scene)
