"""The geometry of the report's two pictures, as numbers and SVG paths for its template."""

from dataclasses import dataclass

import numpy as np

from clustering.core import Floats, Ints, generator
from clustering.inspection import words
from clustering.inspection.suggestion import Suggestion
from clustering.reports.tables import Report

DRAWN = 12_000
_WIDTH, _HEIGHTS, _PAD = 800, (260, 520), 22
_CURVE = (800, 170)

Tick = tuple[float, str]


@dataclass(frozen=True)
class Map:
    """Rows and centers on axes of equal scale, in pixels."""

    width: int
    height: int
    margin: int  # on the left, for the ticks and the name of the axis
    axes: tuple[str, str]
    ticks: tuple[list[Tick], list[Tick]]
    dots: list[tuple[str, str]]  # for each cluster, the paths of its sure and its unsure rows
    dot: float
    centers: list[list[float]]
    strongest: list[list[float]]
    drawn: int


@dataclass(frozen=True)
class Curves:
    """Instability and separation against k, in pixels."""

    width: int
    height: int
    ticks: list[Tick]
    instability: list[list[float]]
    separation: list[list[float]]
    chosen: float


def draw_map(report: Report) -> Map:
    """The first two columns, or the first two principal axes of more than three."""
    space, verdicts, rows = report.data.space, report.verdicts, _shown(report)
    flat = space.project(space.forward(report.raw[rows]))[:, :2]
    middles = space.project(verdicts.centers)[:, :2]
    every = np.vstack([flat, middles])
    middle, spans = every.min(axis=0) / 2 + every.max(axis=0) / 2, np.ptp(every, axis=0)
    room = np.array([_WIDTH, _HEIGHTS[1]]) - 2 * _PAD
    pixel = float((spans / room).max()) or 0.01
    size = np.array([_WIDTH, max(_HEIGHTS[0], round(spans[1] / pixel) + 2 * _PAD)])

    def place(points: Floats) -> Floats:
        return np.round((points - middle) / pixel * [1, -1] + size / 2, 1)

    def ticks(axis: int) -> list[Tick]:
        own = space.axes is None and axis < len(space.scale)
        scale, offset = (space.scale[axis], space.offset[axis]) if own else (1.0, 0.0)
        center, half = middle[axis] * scale + offset, size[axis] / 2 * pixel * scale
        values = _round_values(center - half, center + half, size[axis] // 90)
        places = size[axis] / 2 * (1 + (values - center) / half * (1, -1)[axis])
        return [
            (round(at, 1), f"{value + 0:,.12g}") for at, value in zip(places, values, strict=True)
        ]

    places, labels, sure = (
        place(flat),
        verdicts.labels[rows],
        verdicts.confidence[rows] >= words.SURE,
    )
    dots = [
        (_dots(places[(labels == cluster) & sure]), _dots(places[(labels == cluster) & ~sure]))
        for cluster in range(verdicts.k)
    ]
    names = (
        [*report.data.columns, ""]
        if space.axes is None
        else [f"principal axis {j}" for j in (1, 2)]
    )
    upward = ticks(1) if names[1] else []
    return Map(
        width=int(size[0]),
        height=int(size[1]),
        margin=34 + 8 * max((len(text) for _, text in upward), default=0),
        axes=(names[0], names[1]),
        ticks=(ticks(0), upward),
        dots=dots,
        dot=round(float(np.clip(26 / len(rows) ** 0.23, 3, 9)), 1),
        centers=place(middles).tolist(),
        strongest=places[np.searchsorted(rows, report.influence.rows)].tolist(),
        drawn=len(rows),
    )


def _shown(report: Report) -> Ints:
    """All rows, or a sample that keeps the influential ones: outliers and small clusters."""
    n = len(report.raw)
    if n <= DRAWN:
        return np.arange(n)
    strong = np.argpartition(-report.influence.values, DRAWN // 60)[: DRAWN // 60]
    sample = generator(report.scene.settings.seed, "drawn").choice(
        n, DRAWN - len(strong), replace=False
    )
    return np.unique(np.concatenate([sample, strong, report.influence.rows]))


def _dots(places: Floats) -> str:
    """Strokes of no length, which round caps turn into dots."""
    return "".join(f"M{x:g} {y:g}h0" for x, y in places.tolist())


def _round_values(low: float, high: float, count: int) -> Floats:
    """Up to about `count` multiples of 1, 2 or 5 times a power of ten, between low and high."""
    least = (high - low) / max(count, 3)
    if not 1e-300 < least < 1e300:
        return np.empty(0)
    power = 10.0 ** np.floor(np.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step


def draw_curves(suggestion: Suggestion) -> Curves:
    """The values of k that were tried stand equally far apart, however far they jump."""
    width, height = _CURVE
    across = np.round((np.arange(len(suggestion.ks)) + 0.5) * width / len(suggestion.ks), 1)

    def line(values: Floats) -> list[list[float]]:
        return np.column_stack([across, np.round(height * (1 - values), 1)]).tolist()

    ticks = list(zip(across.tolist(), map(str, suggestion.ks), strict=True))
    chosen = float(across[suggestion.ks == suggestion.k][0])
    return Curves(
        width, height, ticks, line(suggestion.instability), line(suggestion.separation), chosen
    )
