"""A stream as a film: two algorithms on the same arrivals, with charts that follow the playhead."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from clustering.core import Floats, Ints, Problem, Progress, part_of
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import results, traces
from clustering.engine.cache import RESULTS
from clustering.measures import streams
from clustering.methods.interface import Guarantee, Method
from clustering.methods.kmeans import KMeans
from clustering.methods.lazy import Lazy
from clustering.methods.online.replay import Trace
from clustering.methods.warm import Warm
from clustering.reports.palette import ACCENTS, THEORY
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.board.drawing import Drawing, drawing
from clustering.ui.board.payloads import Payload
from clustering.ui.board.slides import line
from clustering.ui.runtime.waiting import wait_for

_DRAWN, _EARLY = 20_000, 2_000  # rows drawn, and how many first arrivals are all among them
_CHANGES = 1_200  # drawn for each algorithm
_OPENED = {
    "title": "Centers opened (exact)",
    "about": "In random order, the floor k + k(H_n − H_k) is the least expected number of changes "
    "for a D^ℓ sample, and the paper's coupling opens about the dotted line.",
}
_WORK = {
    "title": "Distances per update: spikes and mean",
    "about": "A spike is an update that rebuilds; the line is the amortized mean. A coreset's "
    "solver is not counted, and KMeans's count is an estimate.",
    "log": True,
}
_COSTS = {
    "title": "Cost ÷ an offline fit's, at some rows",
    "about": "Exact where it is worked out. The offline fit is StableKMeans on the rows so far.",
}


def has_floor(order: str, methods: Sequence[Method]) -> bool:
    """Whether the least number of changes is known: for a D^ℓ sample, in random order."""
    return order == "random" and any(each.guarantee is Guarantee.CENTERS for each in methods)


def _look(index: int, count: int) -> dict[str, Any]:
    return {"name": ("left", "right")[index] if count > 1 else "measured", "colour": ACCENTS[index]}


def _watched(n: int) -> Ints:
    later = np.linspace(_EARLY, n - 1, _DRAWN - _EARLY).astype(np.intp)
    return np.arange(n) if n <= _DRAWN else np.concatenate([np.arange(_EARLY), later])


def _track(
    found: Trace, stream: Problem, drawn: Drawing, progress: Progress
) -> tuple[Payload, Ints, Floats]:
    """What the player needs of a trace; the changes drawn; and the rows moved by each of those."""
    count, points = len(found.times), stream.points
    kept = streams.checkpoints(count, _CHANGES) - 1 if count > _CHANGES else np.arange(count)
    times, centers = found.times[kept], [found.centers[index] for index in kept]
    own = [found.solutions[index] for index in kept]
    if by_labels := any(each and len(each.centers) == 0 for each in own):
        centers = [points[:0]] * len(kept)
    watched = _watched(len(points))
    colours = streams.colouring(stream, watched[watched < found.arrivals], found, kept, progress)
    track = {
        "arrivals": found.arrivals,
        "times": times,
        "opens": "mean" if by_labels else "center",
        "voronoi": not any(own),
        "changes": found.times,
        "opened": np.cumsum(found.opened),
        "causes": drawn.of(points[times - 1]),
        "centers": drawn.of(np.vstack(centers)),
        "slots": payloads.colours(np.concatenate(colours.numbers)),
        "centerStarts": np.cumsum([0, *map(len, centers)]),
        "onArrival": payloads.colours(colours.on_arrival),
        "switchRows": np.concatenate(colours.rows),
        "switchLabels": payloads.colours(np.concatenate(colours.labels)),
        "switchStarts": np.cumsum([0, *map(len, colours.rows)]),
    }
    return track, kept, np.cumsum(colours.moved)


def _film(scene: Scene, order: str, methods: Sequence[Method], progress: Progress) -> Payload:
    asked, drawn = traces.stream(scene, order), drawing(scene.data)
    points = asked.points
    n, marks = len(points), streams.checkpoints(len(points), 120)
    tracks, opened, moved, work, exact = [], [], [], [], n <= _DRAWN
    for index, method in enumerate(methods):
        replaying, colouring = (part_of(progress, 2 * index + i, 2 * len(methods)) for i in (0, 1))
        found, look = traces.trace(scene, order, method, replaying), _look(index, len(methods))
        track, kept, switches = _track(found, asked, drawn, colouring)
        title, times = (
            traces.title(method, asked.metric.ell),
            np.append(track["times"], found.arrivals),
        )
        tracks.append(track | {"title": title, "about": method.about, "accent": ACCENTS[index]})
        if not (whole := len(kept) == len(found.times)):
            tracks[-1]["title"] += f" · {len(kept):,} of {len(found.times):,} changes drawn"
        exact = exact and whole
        so_far = np.append(track["opened"], found.inconsistency)
        opened.append(line(so_far, np.append(found.times, found.arrivals), style="steps", **look))
        style = {"style": "steps"} if whole else {}
        moved.append(line(np.append(switches, switches[-1]), times, **style, **look))
        mean = np.append(found.work_so_far[kept], found.operations) / times
        if method.streams or isinstance(method, KMeans | Warm):  # no other tells its work
            work.append(line(found.work[kept], times[:-1], colour=ACCENTS[index], style="stems"))
            work.append(line(mean, times, **look))
    curves = [(streams.change_floor, "floor", "dashed")] * has_floor(order, methods)
    if order == "random" and Lazy() in methods:
        curves.append((streams.paper_expectation, "paper's", "dotted"))
    for curve, label, dash in curves:
        opened.append(line(curve(points, asked.k)[marks - 1], marks, label, THEORY, dash=dash))
    switched = {"title": f"Rows that changed cluster ({'exact' if exact else 'estimate'})"}
    charts = [_OPENED | {"series": opened}, switched | {"series": moved}, _WORK | {"series": work}]
    return {"arrivals": n, "watched": _watched(n), "tracks": tracks, "charts": charts}


def _costs(
    scene: Scene, order: str, methods: Sequence[Method], progress: Progress
) -> list[Payload]:
    stream = traces.stream(scene, order)
    times = streams.checkpoints(stream.n, 14)
    fit = partial(streams.offline_log_costs, stream, times, progress)
    offline = RESULTS.get(results.key(scene, "offline", order), fit)
    series = []
    for index, method in enumerate(methods):
        found = traces.trace(scene, order, method)
        seen = times[times <= found.arrivals]
        ratios = streams.cost_ratios(stream, found, seen, offline[: len(seen)])
        known = np.isfinite(ratios)
        series.append(line(ratios[known], seen[known], **_look(index, len(methods))))
    return series


def player(
    workspace: Workspace,
    scene: Scene,
    order: str,
    methods: Sequence[Method],
    *,
    name: str = "stream",
    brief: bool = False,
) -> tuple[Payload, Payload]:
    """Draw the stream's points, then its film, then its costs. Returns the base and the film.

    A `brief` player has one chart, beside the picture.
    """
    rows = results.live(scene)[traces.arrivals(scene, order)]
    key = [("center", "center"), ("ghost", "was here"), ("flash", "the arrival that changed them")]
    if len(rows) > _DRAWN:
        key.append(("", f"{_DRAWN:,} rows drawn; all are clustered"))
    rows = rows[_watched(len(rows))]
    base = payloads.base(scene, rows=rows, panels=len(methods), key=key, aside=brief)
    board, identity = (
        Board(name, workspace, base),
        results.key(scene, order, *methods),
    )
    make = partial(_film, scene, order, methods)
    film = wait_for(("stream-film", identity), make, "Replaying the stream…")
    opened, moved, work = film["charts"]

    def show(*charts: Payload) -> Payload:
        whole = film | {"id": f"{scene.digest}-{order}", "charts": charts}
        board.feed(film=whole)
        return whole

    if brief:
        return base, show(opened)
    if RESULTS.peek(("stream-costs", identity)) is None:
        show(opened, moved, _COSTS | {"series": []}, work)
    fit = partial(_costs, scene, order, methods)
    costs = wait_for(("stream-costs", identity), fit, "Fitting offline, for comparison…")
    return base, show(opened, moved, _COSTS | {"series": costs}, work)
