"""How long work learns that nobody waits for it any more."""

from collections.abc import Callable
from contextvars import ContextVar

# Whoever starts the work may set a function here, which raises in order to end it.
WATCHER: ContextVar[Callable[[], object] | None] = ContextVar("watcher", default=None)


def checkpoint() -> None:
    """End the work here if it is no longer wanted."""
    if watcher := WATCHER.get():
        watcher()
