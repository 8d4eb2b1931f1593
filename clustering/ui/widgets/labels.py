"""Names beside the dots of a chart, each in the nearest place where it covers nothing."""

from collections.abc import Sequence
from html import escape
from itertools import product
from typing import Any

from clustering.core import Floats
from clustering.reports.palette import THEORY

_LINE, _LETTER = 16, 6.2  # pixels, at the size of the type
# A step sideways counts for less, since a level line is the easiest to follow.
_OFFSETS = sorted(
    product((12, -12, 35, -35, 70, 120), range(-160, 161, 8)),
    key=lambda at: abs(at[0]) / 3 + abs(at[1]),
)


def annotations(
    names: Sequence[str], places: Floats, shares: Floats, size: tuple[int, int]
) -> list[dict[str, Any]]:
    """Plotly's annotations for dots at (n, 2) `places`, which lie at `shares` of the axes."""
    pixels = shares * size
    taken, found = [(x - 9, x + 9, y) for x, y in pixels], []
    for name, (x, y), (across, up) in zip(names, pixels, places.tolist(), strict=True):
        width = _LETTER * len(name)
        for dx, dy in _OFFSETS:
            left, middle = x + dx - width * (dx < 0), y + dy
            inside = 0 <= left <= size[0] - width and _LINE / 2 <= middle <= size[1]
            if inside and not any(
                start < left + width and left < end and abs(level - middle) < _LINE
                for start, end, level in taken
            ):
                break
        taken.append((left, left + width, middle))
        found.append(
            {"text": escape(name, False), "x": across, "y": up, "ax": dx, "ay": -dy}
            | {"xanchor": "right" if dx < 0 else "left", "font": {"size": 13}, "borderpad": 0}
            | {"arrowwidth": 0.7, "arrowhead": 0, "arrowcolor": THEORY, "standoff": 6}
        )
    return found
