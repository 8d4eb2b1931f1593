"""A stream as a film: two algorithms on the same arrivals, with charts that follow the playhead."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.algorithms.interface import Problem
from clustering.algorithms.online.replay import Trace, replay
from clustering.arrays import Floats, Ints, Progress
from clustering.data.scene import Scene
from clustering.measures import streams
from clustering.ui import model
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.board.drawing import Drawing, drawing
from clustering.ui.board.payloads import Payload
from clustering.ui.jobs import part_of, wait_for
from clustering.ui.memo import RESULTS
from clustering.ui.palette import THEORY
from clustering.ui.session import Desk
from clustering.ui.views.compare import ACCENTS
from clustering.ui.views.slides import line


@dataclass(frozen=True)
class Online:
    """An algorithm of the Stream page, and the longest stream that it is given."""

    label: str
    about: str
    cap: int = 10**9


ONLINE = {
    "race": Online("The race", "After every arrival, the offline race's seeds for the rows so far."),
    "lazy": Online("The paper's coupling", "Theorems 4.3 and 5.1: after a change, all later centers are redrawn."),
    "coreset": Online("A coreset, then a solver", "Solved again whenever a draw of the coupled coreset changes.", 20_000),
    "doubling": Online("KMeans when the count doubles", "Refitted from scratch at k, 2k, 4k, … rows."),
    "sequential": Online("Sequential k-means", "Each arrival pulls its nearest center a little.", 20_000),
    "refit": Online("KMeans at every arrival", "Refitted from scratch, with the same seed.", 1_000),
}  # fmt: skip
_DRAWN, _EARLY = 20_000, 2_000  # rows drawn, and how many first arrivals are all among them
_CHANGES = 1_200  # drawn for each algorithm
_SLOW_SOLVES = 400  # arrivals for a coreset with a solver other than the quick one


def cap(name: str, asked: Problem) -> int:
    """The most arrivals that an algorithm is given."""
    if name == "coreset":
        quick = asked.solver == "descent" and asked.ruler.ell == 2 and asked.size * asked.k <= 5_000
        return ONLINE[name].cap if quick else _SLOW_SOLVES
    return ONLINE[name].cap if name != "lazy" else max(20_000, 400_000_000 // asked.k**2)


def run(name: str, asked: Problem, rows: Ints, progress: Progress) -> Trace:
    """One algorithm on those rows in that order, up to its cap."""
    rows = rows[: cap(name, asked)]
    options: dict[str, Any] = {"size": asked.size, "eps": asked.eps, "solver": asked.solver}
    options |= {"ell": asked.ruler.ell, "seed": asked.seed, "keys": asked.keys[rows]}
    return replay(
        asked.points.take(rows, axis=0), asked.k, algorithm=name, progress=progress, **options
    )


def arrivals(scene: Scene, order: str) -> Ints:
    """The live rows in the order in which they arrive."""
    asked = model.problem(scene)

    def compute() -> Ints:
        return asked.rows[streams.arrival_order(order, asked.live_points, asked.k, asked.seed)]

    return RESULTS.get(model.key(scene, "arrivals", order), compute)


def stream_key(scene: Scene, order: str, name: str) -> Hashable:
    """A cache key for one algorithm on one stream."""
    return (order, name, model.algorithm_key(scene, "coreset" if name == "coreset" else "race"))


def trace(scene: Scene, order: str, name: str, progress: Progress = lambda _: None) -> Trace:
    """The cached trace."""
    rows = arrivals(scene, order)
    return RESULTS.get(
        ("trace", stream_key(scene, order, name)),
        lambda: run(name, model.problem(scene), rows, progress),
    )


def _watched(n: int) -> Ints:
    later = np.linspace(_EARLY, n - 1, _DRAWN - _EARLY).astype(np.intp)
    return np.arange(n) if n <= _DRAWN else np.concatenate([np.arange(_EARLY), later])


def _track(
    found: Trace, points: Floats, asked: Problem, drawn: Drawing, progress: Progress
) -> tuple[Payload, Ints, Floats]:
    """What the player needs of a trace; and the changes drawn, with the rows moved so far at each."""
    kept = (
        streams.checkpoints(len(found.times), _CHANGES) - 1
        if len(found.times) > _CHANGES
        else np.arange(len(found.times))
    )
    times, centers = found.times[kept], [found.centers[index] for index in kept]
    watched = _watched(len(points))
    colours = streams.colouring(
        points, watched[watched < found.arrivals], times, centers, asked.ruler, progress
    )
    track = {
        "arrivals": found.arrivals,
        "times": times,
        "opened": np.cumsum(found.opened)[kept],
        "causes": drawn.of(points[times - 1]),
        "centers": drawn.of(np.vstack(centers)),
        "slots": np.concatenate(colours.slots).astype(np.uint8),
        "centerStarts": np.cumsum([0, *map(len, centers)]),
        "onArrival": colours.on_arrival.astype(np.uint8),
        "switchRows": np.concatenate(colours.rows),
        "switchLabels": np.concatenate(colours.labels).astype(np.uint8),
        "switchStarts": np.cumsum([0, *map(len, colours.rows)]),
    }
    return track, kept, np.cumsum(colours.moved)


def _film(scene: Scene, order: str, names: Sequence[str], progress: Progress) -> Payload:
    asked = model.problem(scene)
    points, tracks = asked.points.take(arrivals(scene, order), axis=0), []
    n, marks = len(points), streams.checkpoints(len(points), 120)
    floor, paper = (
        curve(points, asked.k)[marks - 1]
        for curve in (streams.change_floor, streams.paper_expectation)
    )
    opened = [
        line(floor, marks, "floor", THEORY, dash="dashed"),
        line(paper, marks, "paper's", THEORY, dash="dotted"),
    ]
    moved, work, exact = [], [], n <= _DRAWN
    for index, name in enumerate(names):
        found = trace(scene, order, name, part_of(progress, 2 * index, 2 * len(names)))
        track, kept, switches = _track(
            found,
            points,
            asked,
            drawing(scene.data),
            part_of(progress, 2 * index + 1, 2 * len(names)),
        )
        tracks.append(
            track
            | {"title": ONLINE[name].label, "about": ONLINE[name].about, "accent": ACCENTS[index]}
        )
        exact = exact and len(kept) == len(found.times)
        look: dict[str, Any] = {
            "name": ("left", "right")[index] if len(names) > 1 else "measured",
            "colour": ACCENTS[index],
        }
        times = np.append(track["times"], found.arrivals)
        opened.insert(
            index,
            line(np.append(track["opened"], found.inconsistency), times, style="steps", **look),
        )
        moved.append(line(np.append(switches, switches[-1]), times, style="steps", **look))
        work.append(line(found.work[kept], times[:-1], colour=ACCENTS[index], style="stems"))
        work.append(
            line(np.append(found.work_so_far[kept], found.operations) / times, times, **look)
        )
    charts = [
        {"title": "Centers opened (exact)", "series": opened, "about": "The floor, k + k(H_n − H_k), is the least expected number of changes for any algorithm with the D^ℓ distribution. The dotted line is about what the paper's coupling opens."},
        {"title": f"Rows that changed cluster ({'exact' if exact else 'estimate'})", "series": moved},
        {"title": "Distances per update: spikes and mean", "series": work, "log": True, "about": "A spike is an update that rebuilds; the line is the amortized mean. A coreset's solver is not counted, and KMeans's count is an estimate."},
    ]  # fmt: skip
    return {"arrivals": n, "watched": _watched(n), "tracks": tracks, "charts": charts}


def _costs(scene: Scene, order: str, names: Sequence[str], progress: Progress) -> list[Payload]:
    asked = model.problem(scene)
    points = asked.points.take(arrivals(scene, order), axis=0)
    times = streams.checkpoints(len(points), 14)
    offline = RESULTS.get(
        model.key(scene, "offline", order),
        lambda: streams.offline_log_costs(
            points, times, asked.k, asked.ruler, asked.seed, progress
        ),
    )
    series = []
    for index, name in enumerate(names):
        found = trace(scene, order, name)
        seen = times[times <= found.arrivals]
        ratios = streams.cost_ratios(points, found, seen, offline[: len(seen)], asked.ruler)
        series.append(
            line(
                ratios,
                seen,
                ("left", "right")[index] if len(names) > 1 else "measured",
                ACCENTS[index],
            )
        )
    return series


def player(
    desk: Desk,
    scene: Scene,
    order: str,
    names: Sequence[str],
    *,
    name: str = "stream",
    spare: int = 450,
    brief: bool = False,
) -> tuple[Payload, Payload]:
    """Draw the stream's points, then its film, then its costs. Returns the base and the film."""
    rows, key = (
        arrivals(scene, order),
        [("center", "center"), ("ghost", "was here"), ("flash", "the arrival that changed them")],
    )
    if len(rows) > _DRAWN:
        key.append(("", f"{_DRAWN:,} rows drawn; all are clustered"))
    base = payloads.base(
        scene, rows=rows[_watched(len(rows))], panels=len(names), key=key, spare=spare
    )
    board, identity = (
        Board(name, desk, base),
        tuple(stream_key(scene, order, each) for each in names),
    )
    film = wait_for(
        ("stream-film", identity), lambda p: _film(scene, order, names, p), "Replaying the stream…"
    )
    film, charts = film | {"id": f"{scene.digest}-{order}"}, film["charts"]
    if brief:
        board.feed(film=film | {"charts": charts[:1]})
        return base, film
    costs = {
        "title": "Cost ÷ an offline fit's (exact)",
        "about": "The offline fit is StableKMeans on the rows so far.",
    }
    if RESULTS.peek(("stream-costs", identity)) is None:
        board.feed(film=film | {"charts": [*charts[:2], costs | {"series": []}, charts[2]]})
    series = wait_for(
        ("stream-costs", identity),
        lambda p: _costs(scene, order, names, p),
        "Fitting offline, for comparison…",
    )
    film["charts"] = [*charts[:2], costs | {"series": series}, charts[2]]
    board.feed(film=film)
    return base, film


def trace_csv(scene: Scene, order: str, names: Sequence[str]) -> bytes:
    """A line for each center that a change closed or opened, in the file's units."""
    from clustering.data.export import csv_bytes

    ids, lines, places = scene.data.ids_of(arrivals(scene, order)), [], []
    for name in dict.fromkeys(names):
        found, standing = trace(scene, order, name), set[tuple[float, ...]]()
        for seen, centers, opened, work in zip(
            found.times, found.centers, found.opened, found.work, strict=True
        ):
            now = set(map(tuple, centers.tolist()))
            for event, changed in (("closed", standing - now), ("opened", now - standing)):
                places += sorted(changed)
                lines += [
                    (name, order, scene.settings.seed, seen, ids[seen - 1], opened, work, event)
                ] * len(changed)
            standing = now
    heads = (
        "algorithm",
        "order",
        "seed",
        "rows seen",
        "arriving row",
        "centers opened",
        "operations",
        "event",
    )
    columns: dict[str, Any] = dict(zip(heads, map(list, zip(*lines, strict=True)), strict=True))
    raw = scene.data.space.back(np.array(places))
    return csv_bytes(
        columns
        | {
            f"center {column}": values
            for column, values in zip(scene.data.columns, raw.T, strict=True)
        }
    )
