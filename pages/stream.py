"""How often must the centers change as points arrive, and at what cost?"""

from functools import partial

import streamlit as st

from clustering.engine import catalog, results, traces
from clustering.measures.streams import ORDERS, change_floor
from clustering.ui.board.standalone import standalone
from clustering.ui.runtime import session
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.stream import orders, streaming
from clustering.ui.widgets import charts, controls, shell, words

workspace, heading = session.workspace(), shell.Heading()
scene = workspace.scene
controls.needs_rows(workspace, heading, 2)
asked, hidden = results.problem(scene), {"label_visibility": "collapsed"}
methods = {name: catalog.method(scene, name) for name in catalog.names(streaming=True)}
streaming_first = sorted(methods, key=lambda name: not methods[name].streams)
titles = {name: traces.title(methods[name], asked.metric.ell) for name in streaming_first}
own = scene.settings.right if scene.settings.right in catalog.own() else None
with controls.row("stream"):
    tab = controls.choice("View", {"one": "One stream", "many": "Many orders"}, "stream-tab")
    left = controls.menu("Left", titles, "stream-left", "race", width=205, **hidden)
    right = controls.menu("Right", titles, "stream-right", own or "lazy", width=205, **hidden)
    order = controls.menu("Order", ORDERS, "order", width=225) if tab == "one" else "random"
    controls.setting(workspace, "k", width=165)
    coreset = tab == "many" or "coreset" in (left, right)
    controls.settings_menu(workspace, ["ell", "seed", *["size", "eps", "solver"] * coreset])
    saving = st.container(width="content")

if tab == "one":
    n, pair = asked.n, list[str]()
    heading.say(f"{n:,} rows arrive, one by one")
    for name in (left, right):
        try:
            if not methods[name].streams:  # it may fail, and then the other plays alone
                work = partial(traces.trace, scene, order, methods[name])
                key = results.key(scene, "replayed", order, methods[name])
                wait_for(key, work, f"Replaying the stream: {titles[name]}")
            pair.append(name)
        except ValueError as error:
            shell.notice(str(error))
    if not pair:
        st.stop()
    lead = "Press Play. In random order, arrival t changes a D^ℓ sample with chance just k/t."
    if order != "random":
        lead = "The guarantees need a random order, so they do not apply to this one."
    for name in dict.fromkeys(pair):
        if (cap := methods[name].stream_limit(asked)) < n:
            lead += f" {titles[name]} is slow, and stops after {cap:,} rows."
    heading.say(f"{n:,} rows arrive, one by one", lead)
    base, film = streaming.player(workspace, scene, order, [methods[name] for name in pair])
    opened = [traces.trace(scene, order, methods[name]).inconsistency for name in pair]
    floor = change_floor(traces.stream(scene, order).points, asked.k)[-1]
    counts = words.count(opened[0], "center")
    counts += "".join(f" on the left and {other:,} on the right" for other in opened[1:])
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
    heading.say(*orders.finding(orders.many_orders(scene, (left, right))))
