"""What one visitor's long job costs another, and how soon it ends once its tab is closed."""

import asyncio
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.student import Student, visiting
from benchmarks.timing import Row
from clustering.data.generators import Recipe
from scripts.driver import APP, Server, serve

type Job = tuple[str, dict[str, str], dict[str, Any]]  # the page, choices on it, and the settings

_ENDLESS = "def endless(X, k, rng):\n    while True:\n        pass\n"
_HARD = {"k": 200, "ell": 100.0, "size": 100_000}
JOBS: dict[str, Job] = {
    "the sweep of ε": (
        "sensitivity",
        {"sensitivity-tab": "The theorems", "sweep": "jitter ε"},
        _HARD,
    ),
    "the coreset with swaps": ("", {}, _HARD | {"left": "coreset", "solver": "swap"}),
    "every row's TV": ("sensitivity", {"runs-16": "2,048"}, _HARD),
    "all methods compared": ("algorithms", {"algorithms-tab": "All compared"}, {"k": 200}),
    "a stream": ("stream", {}, _HARD),
    "scikit-learn's KMeans": ("", {}, {"k": 200, "n_init": 50}),
    "a method that never ends": ("", {}, {"right": "endless.py"}),
}
_CLICKS = 20
_WARM_UP = 3.0  # seconds for the job to get under way
_TICK, _QUIET = 0.05, 2.0  # the server is at rest once it has been idle for so many seconds


def _processor_seconds(server: Server) -> dict[int, float]:
    found, parent = {}, psutil.Process(server.pid)
    for process in [parent, *parent.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            found[process.pid] = sum(process.cpu_times()[:2])
    return found


async def _is_busy(server: Server, seconds: float) -> bool:
    """Whether the server and its workers use more than a quarter of a core."""
    before = _processor_seconds(server)
    await asyncio.sleep(seconds)
    after = _processor_seconds(server)
    return sum(now - before.get(pid, 0) for pid, now in after.items()) > seconds / 4


async def _until_rest(server: Server) -> float:
    start = last = time.monotonic()
    while time.monotonic() - last < _QUIET:
        if await _is_busy(server, _TICK):
            last = time.monotonic()
    return last - start


async def _clicks(student: Student) -> float:
    """The median time from a deletion to all figures."""
    rng, times = random.Random(0), []
    for _ in range(_CLICKS):
        await asyncio.sleep(rng.uniform(0.05, 0.25))
        times.append((await student.ask("", 2, delete=True))[1])
    return float(np.median(times))


async def _beside(server: Server, name: str, seed: int) -> list[Row]:
    page, choices, settings = JOBS[name]
    async with visiting(
        server.url, Recipe(n=3_000, groups=8, seed=seed), right="kmeans"
    ) as student:
        await student.ask("", 2)
        alone = await _clicks(student)
        async with visiting(server.url, Recipe(n=10**6, seed=seed), **settings) as hog:
            await hog.start(page, choices)
            await asyncio.sleep(_WARM_UP)
            beside = await _clicks(student)
            if not await _is_busy(server, 0.5):
                raise RuntimeError(f"{name} ended too soon to be measured")
        rest = await _until_rest(server)
    return [
        Row(f"Beside {name}: a click's time ÷ its time alone", beside / alone, target=1.5, unit=""),
        Row("… from closing the job's tab until the server rests", rest, target=1.0),
    ]


def rows() -> Iterator[Row]:
    """Two rows for each job, which runs on 1,000,000 rows."""
    with tempfile.TemporaryDirectory() as folder:
        (method := Path(folder, "endless.py")).write_text(_ENDLESS, encoding="utf-8")
        with serve((*APP, f"--method={method}", "--time-limit=600")) as server:
            for seed, name in enumerate(JOBS):
                yield from asyncio.run(_beside(server, name, seed))
