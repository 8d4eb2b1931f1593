"""How often must the centers change as points arrive, and at what cost?"""

from functools import partial

import streamlit as st

from clustering.engine import results, traces
from clustering.engine.traces import ONLINE
from clustering.measures.streams import ORDERS, change_floor
from clustering.ui.board.standalone import standalone
from clustering.ui.runtime import session
from clustering.ui.stream import orders, streaming
from clustering.ui.widgets import charts, controls, shell, words

LABELS = {name: entry.label for name, entry in ONLINE.items()}

workspace, heading = session.workspace(), shell.Heading()
scene = workspace.scene
controls.needs_rows(workspace, heading, 2)
asked, hidden = results.problem(scene), {"label_visibility": "collapsed"}
with controls.row("stream"):
    tab = controls.choice("View", {"one": "One stream", "many": "Many orders"}, "stream-tab")
    left = controls.menu("Left", LABELS, "stream-left", "race", width=205, **hidden)
    right = controls.menu("Right", LABELS, "stream-right", "lazy", width=205, **hidden)
    order = controls.menu("Order", ORDERS, "order", width=225) if tab == "one" else "random"
    controls.setting(workspace, "k", width=165)
    coreset = tab == "many" or "coreset" in (left, right)
    controls.settings_menu(workspace, ["ell", "seed", *["size", "eps", "solver"] * coreset])
    saving = st.container(width="content")

if tab == "one":
    n, pair = len(asked.rows), (left, right)
    lead = "Press Play. In random order, arrival t changes a D^ℓ sample with chance just k/t."
    if order != "random":
        lead = "The guarantees need a random order, so they do not apply to this one."
    for name in dict.fromkeys(pair):
        if (cap := traces.cap(name, asked)) < n:
            lead += f" {LABELS[name]} is slow, and stops after {cap:,} rows."
    heading.say(f"{n:,} rows arrive, one by one", lead)
    base, film = streaming.player(workspace, scene, order, pair)
    opened = [traces.trace(scene, order, name).inconsistency for name in pair]
    floor = change_floor(asked.points[traces.arrivals(scene, order)], asked.k)[-1]
    counts = f"{words.count(opened[0], 'center')} on the left and {opened[1]:,} on the right"
    heading.say(f"{n:,} arrivals open {counts}; the floor is {floor:,.0f}", lead)
    with saving.popover("Save"):
        lines = partial(traces.table, scene, order, pair)
        charts.download("The trace, as CSV", partial(charts.as_csv, lines), "trace.csv")
        title = f"{scene.data.name}: {ORDERS[order].lower()}, k = {asked.k}"
        charts.download(
            "A page that plays offline", partial(standalone, title, base, film), "stream.html"
        )
else:
    heading.say("Fewer changes, or lower cost?", "Toward the lower left is better.")
    means = orders.many_orders(scene, (left, right))
    heading.say(*orders.finding(means))
