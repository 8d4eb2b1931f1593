"""What a board is told: its base, with the points, and the pictures that go on top."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clustering import limits
from clustering.core import NOISE, Floats, Ints, Solution
from clustering.data.scene import Scene
from clustering.measures.estimate import Estimate
from clustering.measures.matching import renumbered
from clustering.reports import palette
from clustering.ui.board.drawing import Drawing, drawing
from clustering.ui.widgets import words

Payload = dict[str, Any]

PLAIN_SIZE = 32  # a point's size byte, at its usual size
NO_CLUSTER = 255  # the colour byte of noise
_MOST_MARKS = 400
_PALETTE = {
    "clusters": " ".join(palette.cluster_colour(index) for index in range(limits.K)),
    "neutral": palette.THEORY,
    "heat": palette.HEAT,
}


def marks(drawn: Drawing, points: Floats) -> list[list[float]]:
    """Places for marks, thinned evenly if there are too many to tell apart."""
    return drawn.of(points[:: 1 + len(points) // _MOST_MARKS]).tolist()


def base(
    scene: Scene,
    *,
    rows: Ints | None = None,
    panels: int = 1,
    tools: Sequence[str] = ("look",),
    toolbar: bool = False,
    key: Sequence[tuple[str, str]] = (),
    aside: bool = False,
) -> Payload:
    """The scene's points, or only those `rows` in that order. `key` pairs marks with their meaning.
    `aside` puts a film's charts beside the picture."""
    data, drawn, live = scene.data, drawing(scene.data), scene.live()
    dim = len(drawn.origin)
    found: Payload = {"points": drawn.loaded, "added": drawn.of_added(scene), "live": live}
    found["ids"] = data.ids if data.file_rows > len(data.raw) else None
    if rows is not None:
        chosen = drawn.of_rows(scene)[rows]
        found = {"points": chosen, "added": chosen[:0], "live": None, "ids": scene.ids_of(rows)}
    if len(data.raw) < 2:  # a canvas to draw on
        found["box"] = {"low": [-1.6, -1, 2 - dim], "high": [1.6, 1, dim - 2]}
    return found | {
        "data": data.digest,
        "rows": int(live.sum()),
        "addedIds": scene.ids_of(np.arange(len(data.raw), scene.rows)),
        "name_of": data.name_of,
        "dim": dim,
        "axes": drawn.axes(data.columns),
        "cells": data.raw.shape[1] <= 2,
        "palette": _PALETTE,
        "panels": panels,
        "tools": tools,
        "toolbar": toolbar,
        "key": key,
        "aside": aside,
    }


def colours(numbers: Ints) -> np.ndarray:
    """The colours of clusters, or of noise, as bytes. Past the last colour, they repeat."""
    return np.where(numbers == NOISE, NO_CLUSTER, numbers % limits.K).astype(np.uint8)


def clusters(drawn: Drawing, found: Solution, numbers: Ints | None = None) -> Payload:
    """A solution's centers, if it has any, and its rows in their clusters' colours."""
    numbers = np.arange(found.clusters) if numbers is None else numbers
    centers = drawn.of(found.centers).tolist() if len(found.centers) else []
    state: Payload = {"centers": centers, "slots": numbers[: len(centers)].tolist()}
    if numbers.max(initial=0) >= limits.K:
        state["clusterOf"] = renumbered(found.labels, numbers)
    return state | {
        "labels": colours(np.append(numbers, NOISE)).take(found.labels),
        "voronoi": found.voronoi,
    }


def on_all_rows(scene: Scene, found: Solution) -> Solution:
    """A solution of the scene's problem with a label for every row, which a board expects."""
    if len(found.labels) == scene.rows:
        return found
    labels = np.full(scene.rows, NOISE)
    labels[scene.live()] = found.labels
    return replace(found, labels=labels)


def ghosts(drawn: Drawing, centers: Floats, numbers: Ints) -> list[Payload]:
    """Where centers stood before; each is tied to the center that now has its number."""
    places = drawn.of(centers).tolist()
    return [{"at": at, "slot": slot} for at, slot in zip(places, numbers, strict=True)]


def sizes(values: Floats, least: float = 0.45, most: float = 3.2) -> np.ndarray:
    """Size bytes that make a point's area grow with its value."""
    relative = np.sqrt(values / (values.max(initial=0.0) or 1.0))
    return (PLAIN_SIZE * (least + (most - least) * relative)).astype(np.uint8)


def emphasis(rows: np.ndarray) -> np.ndarray | None:
    """Size bytes that make the rows of a mask stand out."""
    return rows * np.uint8(18) + np.uint8(PLAIN_SIZE - 3) if rows.any() else None


def heat(live: np.ndarray, levels: Floats, tip: Callable[[int], str], **legend: str) -> Payload:
    """Colour and size the live rows by `levels` in [0, 1]. `tip` describes the nth of them."""
    shade = np.zeros(len(live), np.uint8)
    shade[live] = 255 * levels

    def of_row(row: int) -> str:
        return tip(int(np.count_nonzero(live[:row]))) if row < len(live) and live[row] else ""

    return {"shade": shade, "tip": of_row, **legend}


def tv_heat(live: np.ndarray, found: Estimate) -> Payload:
    """Each row's TV, on a log scale from the typical row's to the largest."""
    values = found.value
    low = max(float(np.quantile(values[:: 1 + len(values) // 5_000], 0.1)), 1e-12)
    high = max(float(values.max()), min(2 * low, 1.0))
    levels = np.log(np.maximum(values / low, 1), dtype=np.float32) / (np.log(high / low) or 1.0)
    legend = {"low": "≤ " * int(values.min() < low) + words.percent(low)}
    legend["high"] = words.percent(high)
    legend["name"] = f"Each row's TV ({found.kind})"
    return heat(
        live,
        np.minimum(levels, 1),
        lambda row: f"TV {words.chance(found[row])} ({found.kind})",
        **legend,
    )
