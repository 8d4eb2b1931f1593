"""Reading and writing files, beside the fastest of pandas and NumPy."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Row, best_of
from clustering.data.export import annotated_rows
from clustering.data.reading import read_file, read_points

Peer = Callable[[Path], object]

SPACED: list[Peer] = [partial(pd.read_csv, sep=r"\s+", header=None), np.loadtxt]
GERMAN: list[Peer] = [partial(pd.read_csv, sep=";", decimal=",")]
REAL: dict[str, list[Peer]] = {
    "birch1.txt": SPACED,
    "earthquakes-23k.csv": [pd.read_csv],
    "AirQualityUCI.csv": GERMAN,
    "datasets.xlsx": [partial(pd.read_excel, sheet_name="quakes")],
}


def run(data: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        for n in (50_000, 1_000_000):
            yield from _generated(path, n)
    for name, peers in REAL.items():
        if data and (data / name).exists():
            yield _compare(name, data / name, peers)


def _generated(path: Path, n: int) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    points = pd.DataFrame(rng.normal(size=(n, 3)), columns=["x", "y", "z"])
    export = (points * 100).round(2).set_axis(["spend", "visits", "age"], axis=1)
    export.insert(0, "id", np.arange(n))
    export.insert(1, "city", rng.choice(["Oslo", "São Paulo", "Washington, D.C."], n))
    export.loc[rng.random(n) < 0.01, "age"] = np.nan
    target = 2 if n >= 1_000_000 else None

    points.to_csv(path, index=False)
    yield _compare(f"{n:,} × 3 CSV", path, [pd.read_csv], target)
    np.savetxt(path, rng.integers(10**6, size=(n, 2)), fmt="%9d")
    yield _compare(f"{n:,} × 2 aligned text", path, SPACED, target)
    export.to_csv(path, index=False, sep=";", decimal=",")
    yield _compare(f"{n:,} rows with decimal commas", path, GERMAN, target)
    export.to_csv(path, index=False)
    yield _compare(f"{n:,} rows with ids, quoted text and gaps", path, [pd.read_csv], target)

    table, added = read_file(path), {"cluster": rng.integers(8, size=n), "influence": rng.random(n)}
    yield Row(
        f"Write {n:,} rows with two added columns",
        best_of(lambda: annotated_rows(table, np.arange(n), added), 3),
        best_of(lambda: export.assign(**added).to_csv(index=False).encode(), 3, budget=2),
        target,
    )


def _compare(what: str, path: Path, peers: list[Peer], target: float | None = None) -> Row:
    ours = best_of(partial(read_points, path))
    return Row(f"Read {what}", ours, min(best_of(partial(peer, path)) for peer in peers), target)
