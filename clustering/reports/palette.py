"""Every colour, each with one meaning. All of them stand out on light and on dark."""

import colorsys
from functools import cache

# Okabe and Ito's colour-blind-safe hues, then some of Paul Tol's, adjusted for both backgrounds.
_CLUSTERS = (
    "#1f83c4", "#e69f00", "#009e73", "#cc79a7", "#6cc3f0",
    "#d55e00", "#b3b32e", "#8f7ad6", "#9c7050", "#7fd1b9",
)  # fmt: skip

OURS = "#5b5fe0"  # the left board's algorithm, or the only one measured
OTHER = "#e0457b"  # what it is compared with
ACCENTS = (OURS, OTHER)  # of the left board and the right
THEORY = "#8a8f9c"  # predictions, bounds, and points that belong to no cluster
HEAT = ("#b4bcc8", "#e6b84f", "#e8762d", "#d12f3f", "#b0179b")  # from little to much


@cache
def cluster_colour(index: int) -> str:
    """The colour of a cluster. Past the safe ones, hues follow the golden angle."""
    if index < len(_CLUSTERS):
        return _CLUSTERS[index]
    shades = colorsys.hls_to_rgb(index * 0.381966 % 1, (0.44, 0.56, 0.66)[index % 3], 0.55)
    return "#" + "".join(f"{round(255 * shade):02x}" for shade in shades)
