"""Each method's sensitivity on a scene: the figures of `clustering.sensitivity`, cached."""

from collections.abc import Callable, Hashable
from functools import partial

from clustering.core import Progress
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.engine.cache import RESULTS
from clustering.measures.quality import reference_log_cost
from clustering.measures.sensitivity import Sensitivity, measure
from clustering.methods.interface import Method

TRIALS = (2, 8, 20, 100, 500)


def usual_trials(scene: Scene) -> int:
    """As many as a quick method gets through in about half a second."""
    work = scene.rows * scene.settings.k
    return 20 if work <= 200_000 else 8 if work <= 2_000_000 else 2


def best_log_cost(scene: Scene) -> float:
    """The least cost that a thorough search finds, in the clustered units."""
    search = partial(reference_log_cost, results.problem(scene))
    return RESULTS.get(results.key(scene, "best"), search)


def job(
    scene: Scene, method: Method, trials: int
) -> tuple[Hashable, Callable[[Progress], Sensitivity], str]:
    """The cache key, the work, and what to say meanwhile."""

    def work(progress: Progress) -> Sensitivity:
        return measure(method, results.problem(scene), trials, best_log_cost(scene), progress)

    label = f"Deleting rows: {method.title(scene.settings.ell)}"
    return results.key(scene, "sensitivity", method, trials), work, label
