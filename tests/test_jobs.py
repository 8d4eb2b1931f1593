"""Long work stops once nobody waits for it, and the baseline is still scikit-learn's own."""

import threading
import time
from concurrent.futures import CancelledError

import numpy as np
import pytest
from sklearn.cluster import KMeans

from clustering.core.cancellation import checkpoint
from clustering.engine import jobs, priority
from clustering.methods.table import resolve
from tests.helpers import blobs, problem_of


def spin(seconds, passed=None):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        checkpoint()
        if passed is not None:
            passed.append(None)
        time.sleep(0.001)


@pytest.mark.parametrize("n_init", [1, 5])
def test_the_baseline_is_what_kmeans_gives(n_init):
    points = blobs(500, 9, spread=2)
    theirs = KMeans(6, n_init=n_init, random_state=3).fit(points).cluster_centers_
    assert np.allclose(
        resolve("kmeans", n_init=n_init).fit(problem_of(points, 6, seed=3)).centers, theirs
    )


def test_a_job_that_nobody_watches_ends_at_its_next_checkpoint(monkeypatch):
    monkeypatch.setattr(jobs, "_PATIENCE", -1)
    job = jobs._Job("restarts", lambda _: spin(30))
    jobs._running["restarts"] = job
    job.thread.start()
    assert isinstance(job.future.exception(), CancelledError)
    assert "restarts" not in jobs._running


def test_long_work_waits_for_a_click_and_then_goes_on(monkeypatch):
    passed, waiting, over = [], threading.Event(), threading.Event()
    monkeypatch.setattr(priority, "_SHORT", 0)

    def work():
        with priority.working(lambda: priority._clicks and waiting.set()):
            while not over.is_set():
                spin(0.01, passed)

    thread = threading.Thread(target=work)
    thread.start()
    while not passed:
        time.sleep(0.001)
    monkeypatch.setattr(priority, "_SHORT", 60)
    with priority.answering(lambda: None):
        assert waiting.wait(30)
        before = len(passed)
        spin(0.1)  # the click itself waits for nobody
        assert len(passed) == before
    over.set()
    thread.join(30)
    assert len(passed) > before
