"""The data, and the functions, of the tables that vary one factor at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import clustering as c
from clustering.core.arrays import Floats
from clustering.data.export import csv_bytes
from clustering.data.generators import Recipe
from clustering.data.reading import read_points

ROWS = 100_000


@dataclass(frozen=True, eq=False)
class Case:
    """Points, with the settings to try on them."""

    name: str
    points: Floats
    k: int = 5
    ell: float = 2.0


def cases(data: Path | None) -> Iterator[Case]:
    """The base case (100,000 rows, 2D, k=5, ℓ=2), then its variations, then other data."""
    base = Recipe(n=ROWS).points()
    yield Case("Base", base)
    yield Case("1,000 rows", base[:1_000])
    yield Case("1,000,000 rows", Recipe(n=10 * ROWS).points())
    yield Case("3D", Recipe(n=ROWS, d=3).points())
    yield Case("k=50", base, k=50)
    yield Case("ℓ=1", base, ell=1.0)
    yield Case("Heavy tails", np.random.default_rng(0).standard_cauchy((ROWS, 2)))
    yield Case("Duplicates", base[np.random.default_rng(0).integers(300, size=ROWS)])
    yield Case("Tight", Recipe(n=ROWS, spread=1e-4).points())
    yield Case("Sorted", base[base[:, 0].argsort()])
    for name in ("birch1.txt", "earthquakes-23k.csv", "vecs.tsv"):
        if data and (data / name).exists():
            yield Case(name.partition(".")[0], read_points(data / name).points)


def functions(case: Case, path: Path) -> dict[str, Callable[[], object]]:
    """Each public function as a call on the case, which is also written to `path`."""
    path.write_bytes(csv_bytes({f"x{axis}": column for axis, column in enumerate(case.points.T)}))

    def on_case(function: Callable[..., object], **options: object) -> Callable[[], object]:
        return partial(function, case.points, case.k, ell=case.ell, **options)

    return {
        "dl_sampling": on_case(c.dl_sampling),
        "influence": on_case(c.influence),
        "deletion_tv": on_case(c.deletion_tv, deleted=range(100)),
        "coreset": on_case(c.coreset, size=200),
        "cluster_coreset": on_case(c.cluster_coreset, size=200),
        "coreset_influence": on_case(c.coreset_influence, size=200),
        "coreset_deletion_tv": on_case(c.coreset_deletion_tv, size=200, deleted=range(100)),
        "replay, race": on_case(c.replay),
        "replay, lazy": on_case(c.replay, algorithm="lazy"),
        "StableKMeans": partial(c.StableKMeans(case.k).fit, case.points),
        "read_points": partial(c.read_points, path),
    }
