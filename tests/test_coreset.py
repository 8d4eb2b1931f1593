from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import clustering as c
from clustering.core.distances import Metric
from clustering.core.keys import content_keys
from clustering.engine import catalog, results
from clustering.measures.coreset_tv import average_bound
from clustering.methods.coreset import importance
from clustering.methods.transform import OnCoreset
from tests.helpers import assert_rate, blobs, problem_of, solutions
from tests.pages import scene_of

X = np.array([[0.0, 0], [1, 0.2], [3, 1], [3.3, 4], [-2, 2.1], [1.4, -1], [9, 9]])
RUNS = 1200


def exact_draws(live):
    """For one draw at k=2, ε=1: P(row, whether its level is above a fixed mark)."""
    exact = Counter()
    gone = sorted(set(range(len(X))) - set(live))
    for seeds, probability in c.exact_distribution(X, 2, deleted=gone).items():
        for row, p in zip(live, importance(X[live], X[list(seeds)], Metric()), strict=True):
            high = np.clip((1.5 * p - 0.22) / (0.5 * p), 0, 1)
            exact[row, True] += probability * p * high
            exact[row, False] += probability * p * (1 - high)
    return exact


def assert_draws(coresets, live):
    counts = Counter((int(found.rows[0]), bool(found.levels[0] > 0.22)) for found in coresets)
    exact = exact_draws(live)
    assert counts.keys() <= exact.keys()
    for outcome, probability in exact.items():
        assert_rate(counts[outcome], counts.total(), probability)


@pytest.mark.parametrize("deleted", [[], [6, 1]])
def test_draws_have_the_right_distribution_after_deletions(deleted):
    found = [c.coreset(X, 2, size=2, eps=1, seed=s, deleted=deleted) for s in range(RUNS)]
    assert_draws(found, [row for row in range(7) if row not in deleted])


def test_draws_have_the_right_distribution_after_a_mixed_edit():
    method, found = OnCoreset(size=2, eps=1), []
    for seed in range(RUNS):
        masks = np.arange(7) < 6, np.arange(7) > 1
        _, rows, state = solutions(method, problem_of(X, 2, seed=seed), masks)[1]
        found.append(replace(state.coreset, rows=rows[state.coreset.rows]))
    assert_draws(found, [2, 3, 4, 5, 6])


def test_draws_have_the_right_distribution_in_a_stream():
    found = []
    for seed in range(RUNS):
        stream = c.Stream(2, algorithm="coreset", size=1, eps=1, seed=seed)
        stream.extend(X)
        stream.delete(2)
        found.append(stream._online.coreset)
    assert_draws(found, [0, 1, 3, 4, 5, 6])


@pytest.mark.parametrize("ell", [1, 2])
def test_costs_are_unbiased(ell):
    points, probe = blobs(300, 4), np.array([[0.0, 0], [5, 5]])
    costs = Metric(ell).costs(Metric().nearest(points, probe)[1])
    found = [c.coreset(points, 4, size=30, eps=1, ell=ell, seed=s, deleted=[0]) for s in range(600)]
    totals = np.array([costs[f.rows] @ f.weights for f in found])
    assert abs(totals.mean() - costs[1:].sum()) < 4.5 * totals.std() / np.sqrt(len(totals))


@pytest.mark.parametrize("row", [3, 80])
def test_the_change_rate_matches_the_formula(row):
    points = np.vstack([blobs(80, 2), [[14, 3]]])
    options = {"size": 4, "eps": 1.0}
    changed = 0
    for seed in range(RUNS):
        a, b = (c.coreset(points, 2, seed=seed, deleted=d, **options) for d in ([], [row]))
        seeds = c.dl_sampling(points, 2, seed=seed)
        changed += row in seeds or not np.array_equal(a.weights, b.weights)
    of_set = c.coreset_deletion_tv(points, 2, [row], runs=3000, **options)
    assert_rate(changed, RUNS, of_set.value)
    each = c.coreset_influence(points, 2, runs=1500, **options)
    assert abs(each.value[row] - of_set.value) < 4.5 * np.hypot(each.stderr[row], of_set.stderr)
    assert each.value.mean() <= average_bound(81, 2, 4, 1.0)


def test_any_solver_is_as_stable_as_its_coreset():
    points, same = blobs(3000, 3), 0

    def heaviest(rows, weights, k, seed):
        return rows[np.argsort(weights)[-k:]]

    for solver in (heaviest, "descent", "swap", "exact"):
        whole = c.cluster_coreset(points, 3, size=8, solver=solver)
        for row in range(8):
            drawn = [c.coreset(points, 3, size=8, deleted=d).weights for d in ([], [row])]
            if np.array_equal(*drawn):
                less = c.cluster_coreset(points, 3, size=8, solver=solver, deleted=[row])
                assert np.array_equal(whole, less)
                same += 1
    assert same > 20


def test_deleting_everything_leaves_an_empty_coreset():
    assert len(c.coreset(X, 2, size=5, deleted=range(7)).weights) == 0
    assert c.coreset(X, 2, size=5, deleted=[*range(6), 0]).rows.tolist() == [6] * 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 0}, "size"),
        ({"size": 10**12}, "size"),
        ({"eps": 0}, "eps"),
        ({"solver": "best"}, "solver"),
        ({"solver": "exact", "size": 5000}, "exact"),
        ({"solver": lambda *_: [[1, 2, 3]]}, "shape"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(ValueError, match=cause):
        c.cluster_coreset(X, 2, **{"size": 5, **options})


@pytest.mark.parametrize("solver", ["descent", "swap"])
def test_python_and_the_playground_give_the_same_centers_through_deletions(solver):
    points = blobs(400, 6, spread=2)
    for seed in range(8):
        scene, gone = scene_of(points, k=5, size=40, seed=seed, solver=solver), []
        options = {"size": 40, "seed": seed, "solver": solver, "keys": content_keys(points)}
        for row in (7, int(results.seeds(scene)[1]), 300, 8):
            shown = results.fit(scene, catalog.method(scene, "coreset")).centers
            np.testing.assert_allclose(c.cluster_coreset(points, 5, deleted=gone, **options), shown)
            scene, gone = scene.edited([row]), [*gone, row]
