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
from clustering.wording import short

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
    order = controls.menu("Order", ORDERS, "order", width=210) if tab == "one" else "random"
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
    shown = [methods[name] for name in pair]
    lead = "Press Play."
    if order != "random":
        lead = "The guarantees need a random order, so they do not apply to this one."
    elif streaming.has_floor(order, shown):
        lead += " In random order, arrival t changes a D^ℓ sample with chance just k/t."
    for each in dict.fromkeys(shown):
        if (most := each.stream_limit(asked)) < asked.n:
            lead += f" {each.title(asked.metric.ell)} is slow, and stops after {most:,} rows."
            n = min(n, most)
    heading.say(f"{asked.n:,} rows arrive, one by one", lead)
    base, film = streaming.player(workspace, scene, order, shown)
    opened = [traces.trace(scene, order, each).opened_by(n) for each in shown]
    finding = (
        f"{'The first ' * (n < asked.n)}{n:,} arrivals open {words.count(opened[0], 'center')}"
    )
    finding += "".join(f" on the left and {other:,} on the right" for other in opened[1:])
    if streaming.has_floor(order, shown):
        floor = change_floor(traces.stream(scene, order).points, asked.k)[n - 1]
        finding += f"; the floor is {floor:,.0f}"
    heading.say(finding, lead)
    with saving.popover("Save"):
        lines = partial(traces.table, scene, order, pair)
        charts.download("The trace, as CSV", partial(charts.as_csv, lines), "trace.csv")
        title = f"{short(scene.data.name)}: {ORDERS[order].lower()}, k = {asked.k}"
        charts.download(
            "A page that plays offline", partial(standalone, title, lead, base, film), "stream.html"
        )
else:
    heading.say("Fewer changes, or lower cost?", "Toward the lower left is better.")
    heading.say(*orders.finding(orders.many_orders(scene, (left, right))))
