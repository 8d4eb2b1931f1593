"""Short work goes first: at its checkpoints, long work waits for other visitors' clicks.

Threads share one interpreter. Beside a busy one, a click waits for it after every array operation.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from clustering.core.cancellation import WATCHER

_SHORT = 0.25  # seconds; nearly every click is answered sooner, and what takes longer is long work
_TURN = 0.005  # seconds that long work goes on between two waits, so that it always advances

_clicks: dict[threading.Event, float] = {}  # each is set when answered, and is short until its time


def _wait_for_clicks() -> None:
    for answered, until in _clicks.copy().items():
        answered.wait(until - time.monotonic())


@contextmanager
def working(check: Callable[[], object]) -> Iterator[None]:
    """Work that `check` may end, by raising at a checkpoint."""
    due = time.monotonic() + _TURN
    long_from = due + _SHORT

    def watcher() -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            check()
            if now > long_from:
                _wait_for_clicks()
            due = time.monotonic() + _TURN

    with WATCHER.set(watcher):
        yield


@contextmanager
def answering(check: Callable[[], object]) -> Iterator[None]:
    """Work that a visitor has just asked for."""
    answered = threading.Event()
    _clicks[answered] = time.monotonic() + _SHORT
    try:
        with working(check):
            yield
    finally:
        del _clicks[answered]
        answered.set()
