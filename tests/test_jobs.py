"""Long work stops once nobody waits for it, and the baseline is still scikit-learn's own."""

from concurrent.futures import CancelledError

import numpy as np
import pytest
from sklearn.cluster import KMeans

from clustering.core.cancellation import checkpoint
from clustering.engine import jobs
from clustering.methods.table import resolve
from tests.helpers import blobs, problem_of


@pytest.mark.parametrize("n_init", [1, 5])
def test_the_baseline_is_what_kmeans_gives(n_init):
    points = blobs(500, 9, spread=2)
    theirs = KMeans(6, n_init=n_init, random_state=3).fit(points).cluster_centers_
    assert np.allclose(
        resolve("kmeans", n_init=n_init).fit(problem_of(points, 6, seed=3)).centers, theirs
    )


def test_a_job_that_nobody_watches_ends_at_its_next_checkpoint(monkeypatch):
    monkeypatch.setattr(jobs, "_PATIENCE", -1)
    job = jobs._Job("restarts", lambda _: checkpoint())
    jobs._running["restarts"] = job
    job.thread.start()
    assert isinstance(job.future.exception(), CancelledError)
    assert "restarts" not in jobs._running
