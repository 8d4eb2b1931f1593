"""Work that must never hold up a click: it runs in a thread of its own, or in short steps."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

from clustering.core import Progress, checkpoint
from clustering.engine import priority
from clustering.engine.cache import RESULTS
from clustering.measures.estimate import Estimate

_PATIENCE = 0.5  # seconds that a job outlives its last watcher, in case the next run wants it too
_STEP_DISTANCES = 3_000_000  # about 20 ms
# All visitors' short steps take turns here. Side by side they would spend most of their time on
# handing the interpreter's lock around, and hold up the pictures.
_turns = ThreadPoolExecutor(1)


class _Job:
    def __init__(self, key: Hashable, compute: Callable[[Progress], Any]) -> None:
        self.share, self.watched = 0.0, time.monotonic()
        self.future: Future[Any] = Future()
        self.thread = threading.Thread(target=self._run, args=(key, compute), daemon=True)

    def report(self, share: float) -> None:
        self.share = share
        checkpoint()

    def _check(self) -> None:
        if time.monotonic() - self.watched > _PATIENCE:
            raise CancelledError

    def _run(self, key: Hashable, compute: Callable[[Progress], Any]) -> None:
        try:
            with priority.working(self._check):
                found = RESULTS.get(key, partial(compute, self.report))
            finish = partial(self.future.set_result, found)
        except Exception as error:
            finish = partial(self.future.set_exception, error)
        del _running[key]
        finish()


_running: dict[Hashable, _Job] = {}


def watch[T](key: Hashable, compute: Callable[[Progress], T], progress: Progress) -> T:
    """The cached result of a job, which all who want it share, and which ends when none does."""
    if (found := RESULTS.peek(key)) is not None:
        return found
    fresh = _Job(key, compute)
    if (job := _running.setdefault(key, fresh)) is fresh:
        job.thread.start()
    while not wait([job.future], 0.1).done:
        job.watched = time.monotonic()
        checkpoint()
        progress(min(job.share, 1.0))
    if isinstance(job.future.exception(), CancelledError):
        return watch(key, compute, progress)
    return job.future.result()


def refine(
    key: Hashable, batch: Callable[[range], Estimate], distances: int, runs: int
) -> Iterator[Estimate]:
    """An estimate, each time that its runs have doubled, and at last with all of them.

    `distances` is the work of one run. What is done is cached, and the next call goes on from it.
    """
    found, shown = RESULTS.peek(key), 0
    while found is None or (found.kind != "exact" and found.runs < runs):
        if found is not None and found.runs >= 2 * shown:
            shown = found.runs
            yield found
        done = found.runs if found else 0
        fitting = _STEP_DISTANCES // max(distances, 1)
        step = range(done, min(runs, done + max(2, fitting)))
        part = _turns.submit(batch, step).result() if fitting else batch(step)
        found = RESULTS.put(key, found.merged(part) if found else part)
        checkpoint()
    yield found
