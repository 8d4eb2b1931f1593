"""Work that must never hold up a click. Streamlit drops a script run only when it calls Streamlit,
so long work is done in short steps, or in a thread that the run merely watches."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from clustering.core.arrays import Progress
from clustering.engine.cache import RESULTS
from clustering.measures.estimate import Estimate

T = TypeVar("T")

_PATIENCE = 1.0  # seconds that a job outlives its last watcher, in case the next run wants it too
_STEP_DISTANCES = 3_000_000
_this_thread = threading.local()
# All visitors' short steps take turns here. Side by side they would spend most of their time on
# handing the interpreter's lock around, and hold up the pictures.
_turns = ThreadPoolExecutor(1)


def checkpoint() -> None:
    """End this script run, or this job, here if the user has moved on."""
    if get_script_run_ctx(suppress_warning=True):
        st.session_state.get("kstable")
    elif job := getattr(_this_thread, "job", None):
        job.report(job.share)


class _Job:
    def __init__(self, key: Hashable, compute: Callable[[Progress], Any]) -> None:
        self.share, self.watched = 0.0, time.monotonic()
        self.future: Future[Any] = Future()
        self.thread = threading.Thread(target=self._run, args=(key, compute), daemon=True)

    def report(self, share: float) -> None:
        self.share = share
        if time.monotonic() - self.watched > _PATIENCE:
            raise CancelledError

    def _run(self, key: Hashable, compute: Callable[[Progress], Any]) -> None:
        _this_thread.job = self
        try:
            finish = partial(self.future.set_result, RESULTS.put(key, compute(self.report)))
        except Exception as error:
            finish = partial(self.future.set_exception, error)
        del _running[key]
        finish()


_running: dict[Hashable, _Job] = {}


def wait_for[T](key: Hashable, compute: Callable[[Progress], T], label: str) -> T:
    """The cached result of a job, with a progress bar for as long as it runs."""
    if (found := RESULTS.peek(key)) is not None:
        return found
    fresh = _Job(key, compute)
    if (job := _running.setdefault(key, fresh)) is fresh:
        job.thread.start()
    started, bar = time.monotonic(), None
    while not wait([job.future], 0.1).done:
        job.watched = time.monotonic()
        checkpoint()
        if job.watched - started > 0.4:
            bar = (bar or st.bottom).progress(min(job.share, 1.0), label)
    if bar:
        bar.empty()
    if isinstance(job.future.exception(), CancelledError):
        return wait_for(key, compute, label)
    return job.future.result()


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of several equal parts."""
    return lambda share: progress((index + share) / count)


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
