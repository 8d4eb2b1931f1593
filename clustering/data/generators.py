"""Seeded point clouds in 2D and 3D.

A link stores only a recipe, so a recipe's points must never change. Hence NumPy's frozen
RandomState, and rounding that hides the last bits, in which platforms differ.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from clustering import limits
from clustering.core import Floats
from clustering.data.fields import require


@dataclass(frozen=True)
class Recipe:
    """All that it takes to make a cloud again."""

    shape: str = "blobs"
    n: int = 1_000
    d: int = 2
    groups: int = 5
    spread: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.shape, str) or self.shape not in SHAPES:
            raise ValueError(f"the shape must be one of {', '.join(SHAPES)}")
        require("the number of generated rows", self.n, int, 0, limits.GENERATED_ROWS)
        require("the dimension", self.d, int, 2, 3)
        require("the number of groups", self.groups, int, 1, limits.K)
        require("the spread", self.spread, float, 0, 10)
        require("the data's seed", self.seed, int, 0, limits.SEED)

    def points(self) -> Floats:
        """The (n, d) cloud."""
        if self.n == 0:
            return np.empty((0, self.d))
        return np.round(SHAPES[self.shape].make(self, RandomState(self.seed)), 5)


def _sites(recipe: Recipe, rng: RandomState) -> Floats:
    """Places for the groups, each the roomiest of a few candidates."""
    reach = 5.0 * recipe.groups ** (1 / recipe.d)
    box = np.array([1.3, 1.0, 1.0][: recipe.d]) * reach
    sites = rng.uniform(-1, 1, (1, recipe.d)) * box
    while len(sites) < recipe.groups:
        candidates = rng.uniform(-1, 1, (12, recipe.d)) * box
        room = ((candidates[:, None] - sites) ** 2).sum(axis=2).min(axis=1)
        sites = np.vstack([sites, candidates[room.argmax()]])
    return sites


def _groups(recipe: Recipe, rng: RandomState) -> np.ndarray:
    return (rng.random_sample(recipe.n) * recipe.groups).astype(np.intp)


def _noise(recipe: Recipe, rng: RandomState) -> Floats:
    return rng.standard_normal((recipe.n, recipe.d)) * recipe.spread


def _blobs(recipe: Recipe, rng: RandomState) -> Floats:
    return _sites(recipe, rng)[_groups(recipe, rng)] + _noise(recipe, rng)


def _unequal(recipe: Recipe, rng: RandomState) -> Floats:
    sites, sizes = _sites(recipe, rng), np.geomspace(1, 1 / 25, recipe.groups)
    group = rng.choice(recipe.groups, recipe.n, p=sizes / sizes.sum())
    return sites[group] + _noise(recipe, rng) * (1.6 * sizes**0.4)[group, None]


def _stretched(recipe: Recipe, rng: RandomState) -> Floats:
    sites, ways = _sites(recipe, rng), rng.standard_normal((recipe.groups, recipe.d))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    group, along = _groups(recipe, rng), 2.2 * rng.standard_normal((recipe.n, 1))
    return sites[group] + ways[group] * along * recipe.spread + 0.4 * _noise(recipe, rng)


def _rings(recipe: Recipe, rng: RandomState) -> Floats:
    angle, radius = rng.uniform(0, 2 * np.pi, recipe.n), 4.0 * (1 + _groups(recipe, rng))
    tilt = radius / 5 if recipe.d == 3 else 0.0
    ring = [np.cos(angle), np.sin(angle) * np.cos(tilt), np.sin(angle) * np.sin(tilt)]
    return np.column_stack(ring[: recipe.d]) * radius[:, None] + 0.3 * _noise(recipe, rng)


def _moons(recipe: Recipe, rng: RandomState) -> Floats:
    angle, group = rng.uniform(0, np.pi, recipe.n), _groups(recipe, rng)
    side = 1 - 2 * (group % 2)
    moon = [np.cos(angle) + 1.15 * group, side * (np.sin(angle) - 0.25), side * np.cos(angle) / 2]
    return 6 * np.column_stack(moon[: recipe.d]) + 0.45 * _noise(recipe, rng)


def _uniform(recipe: Recipe, rng: RandomState) -> Floats:
    return rng.uniform(-10, 10, (recipe.n, recipe.d))


def _heavy(recipe: Recipe, rng: RandomState) -> Floats:
    sites = _sites(recipe, rng)[_groups(recipe, rng)]
    return sites + 0.6 * _noise(recipe, rng) / np.sqrt(rng.chisquare(2.5, (recipe.n, 1)) / 2.5)


def _far_point(recipe: Recipe, rng: RandomState) -> Floats:
    points = _noise(recipe, rng)
    points[:, 0] += np.where(np.arange(recipe.n) % 2, 5.0, -5.0)
    points[-1] = 0.0
    points[-1, :2] = np.array([24.0, 12.0]) * np.sqrt(recipe.n)  # outweighs all the rest together
    return points


@dataclass(frozen=True)
class Shape:
    """A generator, the controls that it reads, and the number of groups that shows it best."""

    label: str
    make: Callable[[Recipe, RandomState], Floats]
    groups: int
    controls: tuple[str, ...] = ("groups", "spread")


SHAPES = {
    "blobs": Shape("Blobs", _blobs, 5),
    "unequal": Shape("Unequal blobs", _unequal, 5),
    "stretched": Shape("Stretched blobs", _stretched, 4),
    "rings": Shape("Rings", _rings, 3),
    "moons": Shape("Moons", _moons, 2),
    "uniform": Shape("Uniform noise", _uniform, 4, ()),
    "heavy": Shape("Heavy tails", _heavy, 4),
    "far": Shape("Two clusters and a far point", _far_point, 2, ("spread",)),
}
