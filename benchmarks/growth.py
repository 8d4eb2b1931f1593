"""What ten times the rows cost in time and memory."""

import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.cases import cases, functions
from benchmarks.timing import Row, best_of


def _peak(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def run(_: Path | None) -> Iterator[Row]:
    """How the functions grow from 100,000 rows to 1,000,000."""
    small, large = [*cases(None)][0:3:2]
    with tempfile.TemporaryDirectory() as folder:
        few, many = (functions(case, Path(folder) / case.name) for case in (small, large))
        for what, measure in (("time", best_of), ("allocated memory", _peak)):
            growth = {name: measure(many[name]) / measure(few[name]) for name in few}
            worst = max(growth, key=growth.__getitem__)
            yield Row(f"Growth in {what}, median function", np.median([*growth.values()]), unit="×")
            yield Row(f"Growth in {what}, worst ({worst})", growth[worst], target=12, unit="×")
