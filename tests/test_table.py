"""The contract that every algorithm of the table keeps, and the paper's coupling in particular."""

import numpy as np
import pytest

import clustering as c
from clustering.core.distances import Metric
from clustering.core.keys import content_keys
from clustering.measures.exact import tv_distance
from clustering.measures.matching import carry_numbers, compare, match
from clustering.methods.interface import Guarantee, Problem
from clustering.methods.lazy import lazy_sample
from clustering.methods.table import ALGORITHMS
from tests.helpers import TINY, assert_distributed, assert_rate, blobs, odd_inputs


def solutions(name, X, masks, k, ell=2.0, seed=0):
    entry, keys, state, found = ALGORITHMS[name], content_keys(X), None, []
    for step, live in enumerate(masks):
        problem = Problem(X, keys, live, Metric.fit(X, ell), k, seed, size=40)
        state = entry.after(state, masks[max(step - 1, 0)], problem, step)
        found.append(entry.result(problem, state))
    return found


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize("data", odd_inputs())
@pytest.mark.parametrize("ell", [1, 2, 60])
def test_odd_inputs_down_to_none_and_back(name, data, ell):
    X = odd_inputs()[data]
    masks = [np.arange(len(X)) < count for count in (len(X), 2, 1, 0, len(X))]
    for live, found in zip(masks, solutions(name, X, masks, 5, ell), strict=True):
        assert np.isfinite(found.centers).all()
        assert live.any() <= len(found.centers) <= min(5, len(np.unique(X[live], axis=0)))
        assert live[found.seeds].all()


@pytest.mark.parametrize("name", ALGORITHMS)
def test_results_repeat_and_ignore_deleted_rows(name):
    X = np.vstack([blobs(200, 3), [[1e4, 1e4]]])
    masks = [np.ones(201, bool), np.arange(201) < 200]
    first, second = (solutions(name, X, masks, 3)[1].centers for _ in range(2))
    assert np.allclose(first, second)
    assert np.abs(first).max() < 20


@pytest.mark.parametrize(
    "name", [n for n, a in ALGORITHMS.items() if a.guarantee is Guarantee.CENTERS]
)
def test_couplings_keep_the_distribution_and_change_as_seldom_as_possible(name):
    absent = [[3], [], [0, 2], [1, 4]]  # an insertion, a deletion, and both at once
    masks = [~np.isin(np.arange(6), rows) for rows in absent]
    exact = [c.exact_distribution(TINY, 3, deleted=rows) for rows in absent]
    runs = [[set(s.seeds) for s in solutions(name, TINY, masks, 3, seed=i)] for i in range(2000)]
    for step in range(4):
        assert_distributed([run[step] for run in runs], exact[step])
    for step in (1, 2):
        changed = sum(run[step] != run[step - 1] for run in runs)
        assert_rate(changed, len(runs), tv_distance(exact[step], exact[step - 1]))


def test_lazy_sampling_between_any_two_distributions():
    p, q, rng = (
        np.array([0.5, 0.3, 0.2, 0]),
        np.array([0.1, 0.3, 0.35, 0.25]),
        np.random.default_rng(0),
    )
    old = rng.choice(4, 5000, p=p)
    new = np.array([lazy_sample(value, p, q, rng) for value in old])
    assert_distributed(new[:, None], {(value,): q[value] for value in range(4)})
    assert_rate((old != new).sum(), 5000, 0.4)


def test_matching_ignores_label_numbers_and_keeps_colours():
    old = np.array([[0.0, 0], [1, 0], [2, 0]])
    assert match(old, old[::-1] + 0.1).tolist() == [2, 1, 0]
    assert match(old, np.array([[1.0, 0], [2, 0], [3, 0]])).tolist() == [1, 2, 0]
    assert carry_numbers(np.array([2, 0]), np.array([1, -1, 0])).tolist() == [0, 1, 2]
    change = compare(old, old[::-1], np.array([0, 1, 2, 2]), np.array([2, 1, 0, 1]))
    assert (change.replaced, change.moved, change.reshuffled) == (0, 1, True)
