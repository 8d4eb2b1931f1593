"""Every public function, the command line, and every action on every page, on every case."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.cases import cases, functions
from benchmarks.timing import best_of, seconds
from benchmarks.tour import tour
from clustering.data import storage
from clustering.data.dataset import Dataset
from clustering.data.scene import Scene, Settings
from scripts.driver import APP, Visitor, chromium, serve


def run(data: Path | None) -> Iterator[str]:
    """Seconds, with a line for each action and a column for each case."""
    columns: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        text, saved = Path(folder) / "points.csv", Path(folder) / f"case{storage.SUFFIX}"
        for case in cases(data):
            jobs = functions(case, text)
            times = {f"`{name}`": best_of(job, 3, 1) for name, job in jobs.items()}
            command = [*APP, "inspect", str(text), "-k", str(case.k)]
            inspect = partial(subprocess.run, command, capture_output=True, check=True)
            times["`kstable inspect`"] = seconds(inspect)
            n, d = case.points.shape
            dataset = Dataset(case.name, case.points, tuple(map(str, range(d))), np.arange(n), n)
            saved.write_bytes(storage.to_file(Scene(dataset, Settings(case.k, case.ell))))
            start = time.perf_counter()
            with serve((*APP, str(saved))) as server:
                user = Visitor(browser, server.url)
                user.page.wait_for_selector(".ks-board[data-settled=true]", timeout=120_000)
                times["Launch, to both pictures"] = time.perf_counter() - start
                columns[case.name] = times | dict(tour(user.settle(), text))
                user.page.close()
                if "Traceback" in server.log():
                    raise RuntimeError(server.log())
    yield f"| Seconds | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}"
    for action in columns["Base"]:
        cells = (
            np.format_float_positional(t[action], 2, fractional=False, trim="-")
            for t in columns.values()
        )
        yield f"| {action} | {' | '.join(cells)} |"
