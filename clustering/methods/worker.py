"""Calls in another process, which can be ended at any moment, as a thread cannot.

`multiprocessing` would start each process by running the main script again, which is the app.
"""

import atexit
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import SimpleQueue
from typing import Any
from weakref import WeakSet

from clustering.core import checkpoint

_MOST = 4  # processes at work at once; each takes about 150 MB
_IDLE = 3  # processes kept for later calls, since a new one takes a second to load its libraries
_GRACE = 0.3  # seconds for an abandoned call to finish, and so to save its process
_POLL = 0.05
_NICE = 5  # on a shared core, a click then gets three times the worker's share

_places, _lock = threading.Semaphore(_MOST), threading.Lock()
_idle: list[_Worker] = []
_alive: WeakSet[_Worker] = WeakSet()


class _Worker:
    def __init__(self, owner: Hashable) -> None:
        code = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import serve; serve()"
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.owner, self.process = owner, subprocess.Popen([sys.executable, "-c", code], **pipes)
        _alive.add(self)

    def exchange(self, request: object, answer: Future[Any]) -> None:
        """Send a request, and wait for the answer. Then the process is free again, or dead."""
        process: Any = self.process
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            failed, value = pickle.load(process.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            answer.set_exception(ChildProcessError(f"its process ended with code {self.end()}"))
            return
        with _lock:
            _idle.append(self)
            surplus = [_idle.pop(0)] if len(_idle) > _IDLE else []
        (answer.set_exception if failed else answer.set_result)(value)
        for each in surplus:
            each.end()

    def abandon(self, answer: Future[Any]) -> None:
        """End a call that nobody waits for, unless it is about to finish."""
        if not wait([answer], _GRACE).done:
            self.process.kill()

    def end(self) -> int:
        """End the process, and return its exit code."""
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes
            pass
        return self.process.wait()


def _worker_for(owner: Hashable) -> _Worker:
    with _lock:
        for each in _idle:
            if each.owner == owner and each.process.poll() is None:
                _idle.remove(each)
                return each
    return _Worker(owner)


def call[T](
    function: Callable[..., T], *arguments: Any, owner: Hashable = None, seconds: float = math.inf
) -> T:
    """The result of a call, in a process that only calls of the same `owner` share.

    Raises TimeoutError after so many seconds, and ChildProcessError if the process dies.
    """
    while not _places.acquire(timeout=_POLL):
        checkpoint()
    answer: Future[T] = Future()
    try:
        worker, deadline = _worker_for(owner), time.monotonic() + seconds
    except OSError:
        _places.release()
        raise
    answer.add_done_callback(lambda _: _places.release())
    _in_thread(worker.exchange, (function, arguments), answer)
    try:
        while not wait([answer], _POLL).done:
            checkpoint()
            if time.monotonic() > deadline:
                raise TimeoutError
    except BaseException:
        _in_thread(worker.abandon, answer)
        raise
    return answer.result()


def _in_thread(function: Callable[..., object], *arguments: Any) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()


@atexit.register
def _end_all() -> None:
    for each in list(_alive):
        each.process.kill()


def serve() -> None:
    """The other process: answer each request, and end as soon as the caller has gone."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a method prints goes to the terminal, and not among the answers
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICE)
    waiting = SimpleQueue[tuple[Callable[..., object], tuple[Any, ...]]]()

    def listen() -> None:
        try:
            while True:
                waiting.put(pickle.load(requests))
        finally:
            os._exit(0)

    _in_thread(listen)
    while True:
        function, arguments = waiting.get()
        try:
            answer = False, function(*arguments)
        except Exception as error:
            answer = True, error
        pickle.dump(answer, answers)
        answers.flush()
