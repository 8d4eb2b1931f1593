"""A bounded cache. Keys are digests of content, so visitors share work but never data."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from clustering.core import checkpoint


class _Refusal(str):
    """Why there is no value."""


def _size(value: Any) -> int:
    """About how many bytes a result holds."""
    if isinstance(value, np.ndarray | bytes):
        return 128 + memoryview(value).nbytes
    if isinstance(value, list | tuple):
        return 64 + sum(map(_size, value))
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return 48 + sum(map(_size, fields.values()))


class Cache:
    """Drops what was used least recently, once it holds too many bytes or entries."""

    def __init__(self, most_bytes: int, most_entries: int) -> None:
        self._limits = most_bytes, most_entries
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._busy: dict[Hashable, threading.Lock] = {}
        self._bytes, self._lock = 0, threading.Lock()

    def peek(self, key: Hashable) -> Any:
        """The value, or None."""
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            found = self._entries[key][0]
        if isinstance(found, _Refusal):
            raise ValueError(str(found))
        return found

    def put[T](self, key: Hashable, value: T) -> T:
        """Store a value, and return it."""
        size, (most_bytes, most_entries) = _size(value), self._limits
        with self._lock:
            self._bytes += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, size
            while len(self._entries) > most_entries or self._bytes > max(most_bytes, size):
                self._bytes -= self._entries.popitem(last=False)[1][1]
        return value

    def get[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """The value, computed only once however many threads ask for it meanwhile.

        A refusal, which is a ValueError, is remembered too: it may have taken long to come.
        """
        if (found := self.peek(key)) is None:
            lock = self._busy.setdefault(key, threading.Lock())
            while not lock.acquire(timeout=0.1):
                checkpoint()
            try:
                if (found := self.peek(key)) is None:
                    found = self.put(key, compute())
            except ValueError as error:
                self.put(key, _Refusal(str(error)))
                raise
            finally:
                self._busy.pop(key, None)
                lock.release()
        return found


RESULTS = Cache(512 * 2**20, 2_000)
NOTES = Cache(64 * 2**20, 200_000)  # small figures on each edit, which outlive their results
