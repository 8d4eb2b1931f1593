"""How a page waits. Streamlit drops a script run only when that calls Streamlit."""

import time
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager

import streamlit as st

from clustering.core import Progress
from clustering.engine import jobs, priority
from clustering.ui.widgets import words

_UNNOTICED = 0.4  # seconds; a bar that comes sooner only flickers


def page_run() -> AbstractContextManager[None]:
    """A run of the page, which ends at its next checkpoint once the user has moved on."""
    return priority.answering(lambda: st.session_state.get("kstable"))


def wait_for[T](key: Hashable, compute: Callable[[Progress], T], label: str) -> T:
    """The cached result of a job, with a progress bar for as long as it runs."""
    started, bar = time.monotonic(), None

    def show(share: float) -> None:
        nonlocal bar
        if time.monotonic() - started > _UNNOTICED:
            bar = (bar or st.bottom).progress(share, words.literal(label))

    try:
        return jobs.watch(key, compute, show)
    finally:
        if bar:
            bar.empty()
