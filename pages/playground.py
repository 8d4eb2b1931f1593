"""What happens to the centers when I delete this?"""

import time

import streamlit as st

from clustering.algorithms.table import ALGORITHMS
from clustering.ui import controls, session, shell, tvs
from clustering.ui.board import payloads
from clustering.ui.board.component import buttons
from clustering.ui.views import compare, edits
from clustering.ui.views.finder import finder

TOOLS = ("delete", "box", "lasso", "add", "move", "brush", "stamp", "erase")

desk = session.desk()
scene, settings = desk.scene, desk.scene.settings
shell.Heading().say(
    "Delete a point. Do the clusters hold?",
    "Both boards get the same edits. On well-separated blobs both are stable; real data is harder.",
)

with controls.row("main"):
    controls.setting(desk, "k", width=165)
    buttons("main", desk, compare.actions(desk, "random", "hundred", "undo"))
    st.space("stretch")
    switches = st.container(horizontal=True, wrap=False, width="content")
    more = switches.toggle("More tools", key="more-tools", persist_state="session")
    detailed = switches.toggle("Details", key="details", persist_state="session")
tint = "cluster"
with controls.row("more") if more else st.container(key="unseen-more"):
    if more:
        buttons("more", desk, compare.actions(desk, "influential", "tenth", "redo", "reset"))
        finder(desk)
        tint = controls.choice("Colour by", {"cluster": "By cluster", "heat": "By TV"}, "tint")
        options = [o for name in (settings.left, settings.right) for o in ALGORITHMS[name].options]
        listed = ["left", "right", "ell", "seed", *dict.fromkeys(options)]
        controls.settings_menu(desk, listed, "Algorithms")

spare = 398 if more else 525 if detailed else 310
board = compare.side_by_side(
    desk, "playground", tint, tools=TOOLS if more else TOOLS[:1], toolbar=more, spare=spare
)
result = st.container(key="result")
time.sleep(0.02)  # lets the picture leave, and a quick next click cancel the estimates below

if scene.edits:
    moved = compare.result(desk, scene)
    if scene.rows * settings.k > 200_000:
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
    edits.details(desk, scene)
compare.finish_tallies(desk, board, tint)
