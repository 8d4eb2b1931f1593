"""A class on one server, on loopback. Each visitor has data of its own, and one more keeps the
server busy with 1,000,000 rows."""

import asyncio
import random
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from benchmarks import long_jobs
from benchmarks.student import visiting
from benchmarks.timing import Row
from clustering.data.generators import Recipe
from scripts.driver import Server, serve

Times = dict[str, list[tuple[float, float]]]

_VISITORS, _SECONDS = 30, 480
_THINKING = (1.0, 3.0)  # seconds between clicks
_WATCHING = 8.0  # playback, which needs nothing from the server


async def _attend(url: str, number: int, end: float, times: Times) -> int:
    rng, hog = random.Random(number), number == _VISITORS
    recipe = Recipe(n=10**6 if hog else 3_000, groups=8, seed=number)
    await asyncio.sleep(rng.uniform(0, 10))
    async with visiting(url, recipe) as student:
        await student.ask("", 2)
        while time.monotonic() < end:
            if hog:
                await student.ask("", 2, delete=True)
                await student.ask("inspect", 1)
                continue
            for _ in range(rng.randint(4, 12)):
                await asyncio.sleep(rng.uniform(*_THINKING))
                times["a deletion"].append(await student.ask("", 2, delete=True))
            times["a new stream"].append(await student.ask("stream", 1))
            await asyncio.sleep(_WATCHING)
        return student.faults


async def _class(server: Server, times: Times, memory: list[float]) -> int:
    end = time.monotonic() + _SECONDS
    everyone = asyncio.gather(*(_attend(server.url, n, end, times) for n in range(_VISITORS + 1)))
    while time.monotonic() < end:
        memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        await asyncio.sleep(1)
    return sum(await everyone)


def run(_: Path | None) -> Iterator[Row]:
    """All rows of the table."""
    yield from long_jobs.rows()
    times: Times = {"a deletion": [], "a new stream": []}
    memory: list[float] = []
    with serve() as server:
        faults = asyncio.run(_class(server, times, memory)) + server.log().count("Traceback")
    yield Row("Errors, lost edits, or pictures of another's data", faults, target=0, unit="")
    for what, found in times.items():
        for until, waits in zip(("its pictures", "all figures"), np.transpose(found), strict=True):
            yield Row(f"From {what} to {until}, median of {len(waits):,}", float(np.median(waits)))
            yield Row("… 95th percentile", float(np.quantile(waits, 0.95)))
    for number, part in enumerate(np.array_split(memory, 4), 1):
        yield Row(f"The server's peak memory in quarter {number}", float(part.max()), unit="MB")
