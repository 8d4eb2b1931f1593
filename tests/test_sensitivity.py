"""`sensitivity`, against cases that can be worked out in full."""

from itertools import combinations

import numpy as np
import pytest

import clustering as c
from clustering.core import Problem
from clustering.measures.histories import grown
from clustering.measures.matching import compare
from clustering.measures.tv import uniform_tv
from clustering.methods.table import METHODS
from tests.helpers import assert_rate, blobs

LINE = np.array([[0.0], [1], [10], [11], [30]])


def test_a_case_worked_by_hand():
    def at_the_widest_gap(X, k, rng):
        return (X[:, 0] > X[np.diff(X[:, 0]).argmax(), 0]).astype(int)

    found = c.sensitivity(LINE, 2, at_the_widest_gap, trials=400)
    # Only the loss of 30 matters: then 10 and 11 leave 0 and 1, which is half of the rows left.
    assert np.array_equal(found.trials.moved, 0.5 * (found.trials.rows == 4))
    assert_rate(found.reshuffles.hits, 400, 1 / 5)
    assert found.moved.value == pytest.approx(found.reshuffles.value / 2)
    assert found.moved.stderr == pytest.approx(found.reshuffles.stderr / 2, rel=0.01)
    assert (found.cost.value, found.cost.stderr) == (pytest.approx(1), 0)
    assert found.noise.moved.value == found.noise.reshuffles.value == 0


def test_the_cost_of_seeding_matches_enumeration():
    exact = c.exact_distribution(LINE, 2).items()
    costs = sum(p * ((LINE - LINE[list(rows)].T) ** 2).min(axis=1).sum() for rows, p in exact)
    found = c.sensitivity(LINE, 2, "race", trials=2_000)
    assert abs(found.cost.value - costs / 101) < 4.5 * found.cost.stderr
    assert_rate(found.trials.changed.hits, 2_000, 2 / 5)


def test_a_new_seed_is_the_methods_own_noise():
    def by_a_coin(X, k, rng):
        return (X[:, 0] > rng.choice([5, 20])).astype(int)

    found = c.sensitivity(LINE, 2, by_a_coin, trials=801)
    assert (found.moved.value, found.noise.reshuffles.trials) == (0, 401)
    assert_rate(found.noise.reshuffles.hits, 401, 1 / 2)
    assert found.noise.moved.value == pytest.approx(found.noise.reshuffles.value * 2 / 5)


def test_noise_pays_for_its_nearest_cluster():
    def labelled(labels):
        return c.sensitivity(LINE, 2, lambda X, k, rng: labels[: len(X)], trials=1).cost.value

    assert labelled([0, 0, 1, 1, -1]) == pytest.approx((0.5 + 0.5 + 19.5**2) / 101)
    assert labelled([-1] * 5) == pytest.approx(LINE.var() * 5 / 101)


def test_beside_a_best_cost_of_zero_any_other_is_infinitely_worse():
    assert c.sensitivity(LINE, 5, "race", trials=3).cost.value == 1
    assert c.sensitivity(LINE, 5, lambda X, k, rng: X[:2], trials=3).cost.value == np.inf


def test_uniform_rows_have_the_tv_of_their_formula():
    assert uniform_tv(7, 2, 3) == pytest.approx(
        np.mean([s[0] < 2 for s in combinations(range(7), 3)])
    )
    assert (uniform_tv(3, 1, 5), uniform_tv(3, 0, 5)) == (1, 0)
    assert_rate(
        c.sensitivity(blobs(20, 2), 3, "uniform", trials=1_500).trials.changed.hits, 1_500, 0.15
    )


def test_a_warm_start_is_stable_but_depends_on_its_history():
    points = np.random.default_rng(0).random((1_000, 2))
    warm, cold = (c.sensitivity(points, 8, name, trials=30) for name in ("warm", "kmeans"))
    assert warm.reshuffles.hits <= 3 < 10 <= cold.reshuffles.hits
    assert warm.cost.value == cold.cost.value
    problem = Problem.of(points, 8)
    for name, differs in (("warm", True), ("descent", False)):
        assert (
            compare(METHODS[name].fit(problem), grown(METHODS[name], problem)).reshuffled == differs
        )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"method": "best"}, "there is no method"),
        ({"method": 3}, "a name, a scikit-learn clusterer or a function"),
        ({"trials": 0}, "trials must"),
        ({"k": 0}, "k must"),
        ({"X": [[np.nan]]}, "finite"),
        ({"restarts": 3}, "there is no option 'restarts'"),
        ({"method": "kmeans", "n_init": 0}, "n_init must"),
        ({"method": "density", "X": np.zeros((50_001, 1))}, "at most 50,000 rows"),
    ],
)
def test_bad_arguments_name_their_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        c.sensitivity(**{"X": LINE, "k": 2, "method": "race"} | change)
