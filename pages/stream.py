"""How often must the centers change as points arrive, and at what cost?"""

from functools import partial

import streamlit as st

from clustering.measures.streams import ORDERS, change_floor
from clustering.ui import charts, controls, model, session, shell, words
from clustering.ui.board.standalone import standalone
from clustering.ui.views import orders, streaming
from clustering.ui.views.streaming import ONLINE

LABELS = {name: entry.label for name, entry in ONLINE.items()}

desk, heading = session.desk(), shell.Heading()
scene = desk.scene
controls.needs_rows(desk, heading, 2)
asked, hidden = model.problem(scene), {"label_visibility": "collapsed"}
with controls.row("stream"):
    tab = controls.choice("View", {"one": "One stream", "many": "Many orders"}, "stream-tab")
    left = controls.menu("Left", LABELS, "stream-left", "race", width=205, **hidden)
    right = controls.menu("Right", LABELS, "stream-right", "lazy", width=205, **hidden)
    order = controls.menu("Order", ORDERS, "order", width=225) if tab == "one" else "random"
    controls.setting(desk, "k", width=165)
    coreset = tab == "many" or "coreset" in (left, right)
    controls.settings_menu(desk, ["ell", "seed", *["size", "eps", "solver"] * coreset])
    saving = st.container(width="content")

if tab == "one":
    n, pair = len(asked.rows), (left, right)
    lead = "Press Play. In random order, arrival t changes a D^ℓ sample with chance just k/t."
    if order != "random":
        lead = "The guarantees need a random order, so they do not apply to this one."
    for name in dict.fromkeys(pair):
        if (cap := streaming.cap(name, asked)) < n:
            lead += f" {LABELS[name]} is slow, and stops after {cap:,} rows."
    heading.say(f"{n:,} rows arrive, one by one", lead)
    base, film = streaming.player(desk, scene, order, pair)
    opened = [streaming.trace(scene, order, name).inconsistency for name in pair]
    floor = change_floor(asked.points[streaming.arrivals(scene, order)], asked.k)[-1]
    heading.say(
        f"{n:,} arrivals open {words.count(opened[0], 'center')} on the left and {opened[1]:,} on the right; the floor is {floor:,.0f}",
        lead,
    )
    with saving.popover("Save"):
        charts.download(
            "The trace, as CSV", partial(streaming.trace_csv, scene, order, pair), "trace.csv"
        )
        title = f"{scene.data.name}: {ORDERS[order].lower()}, k = {asked.k}"
        charts.download(
            "A page that plays offline", partial(standalone, title, base, film), "stream.html"
        )
else:
    lead = "Toward the lower left is better. Seeds cost more than means do."
    heading.say("Fewer changes, or lower cost?", lead)
    means = orders.many_orders(scene, (left, right))
    better = [
        name
        for name, figures in means.items()
        if all(a < b for a, b in zip(figures, means["race"], strict=True))
    ]
    if better:
        heading.say(
            f"{LABELS[better[0]]} beats the race on both counts here",
            f"{lead} What the race adds is an exact D^ℓ sample at every step, and deletions.",
        )
    else:
        fewest, cheapest = (LABELS[min(means, key=lambda name: means[name][i])] for i in (0, 1))
        heading.say(f"Fewest changes: {fewest}. Lowest cost: {cheapest}", lead)
