"""What each step of the lesson starts on."""

from functools import cache

import numpy as np

from clustering.core import generator
from clustering.data.dataset import Dataset, from_source
from clustering.data.generators import Recipe
from clustering.data.scene import Scene, Settings
from clustering.engine import results
from clustering.methods.table import METHODS
from clustering.ui.algorithms.coresets import demo

_SEARCHED = 50


@cache
def generated(shape: str, n: int, k: int, **settings: str) -> Scene:
    """A cloud with k groups, to be cut into k clusters."""
    return Scene(from_source(Recipe(shape, n, groups=k)), Settings(k)).with_settings(**settings)


@cache
def airports() -> Scene:
    """The airports of the contiguous US."""
    return Scene(from_source("airports"))


def reshuffled_airports() -> Scene:
    """The airports less one: the first, in a random order, whose loss reshuffles KMeans."""
    whole = airports()
    rows = generator(0, "lesson").permutation(whole.rows)[:_SEARCHED]
    tried = (whole.edited([row]) for row in rows)
    return next(
        (scene for scene in tried if results.change(scene, METHODS["kmeans"]).reshuffled), whole
    )


def three_points() -> Scene:
    """The points 0, 1 and 3 on a line."""
    raw = np.array([[0.0, 0], [1, 0], [3, 0]])
    return Scene(Dataset("Three points on a line", raw, ("x", "y"), np.arange(3), 3), Settings(2))


def many_rows() -> Scene:
    """100,000 rows, of which one has just been deleted."""
    scene = demo().with_settings(left="coreset", solver="swap")
    return scene.edited([generator(0, "lesson").integers(scene.rows)])


def lost_center() -> Scene:
    """Both couplings, just after the loss of the middle one of their centers."""
    scene = generated("uniform", 2_000, 20, left="race", right="lazy")
    return scene.edited([results.seeds(scene)[9]])


def spiral() -> Scene:
    """Points that wind outward, each 4% farther from the middle than the last."""
    places = 1.04 ** np.arange(300) * np.exp(0.5j * np.arange(300))
    raw = np.column_stack([places.real, places.imag]).round(4)
    return Scene(Dataset("An outward spiral", raw, ("x", "y"), np.arange(300), 300), Settings(4))
