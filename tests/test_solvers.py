import itertools
import subprocess
import sys
from contextvars import copy_context
from types import SimpleNamespace

import numpy as np
import pytest

from clustering.core.cancellation import WATCHER
from clustering.core.distances import Metric
from clustering.core.nearest import NearestCenters, nearest_labels
from clustering.limits import EXACT_ROWS
from clustering.methods.race import dl_sampling
from clustering.methods.solvers import descent, grid
from clustering.methods.solvers.cells import summarize
from clustering.methods.solvers.grid import grid_cells
from clustering.methods.solvers.starts import ward
from clustering.methods.solvers.steps import Steps
from clustering.methods.table import SOLVERS
from tests.helpers import problem_of


def blobs(n, k, d=2, seed=0, spread=1.0):
    rng = np.random.default_rng(seed)
    return rng.uniform(-10, 10, (k, d))[rng.integers(k, size=n)] + spread * rng.normal(size=(n, d))


def solve(name, points, weights, start, ell=2.0, keys=None, record=False):
    problem = problem_of(points, len(start), ell, keys=keys, weights=weights)
    steps = Steps(problem, start) if record else None
    return SimpleNamespace(**vars(SOLVERS[name].improve(problem, start, steps)), steps=steps)


def log_cost(points, centers, ell=2.0, weights=None):
    metric = Metric.fit(points, ell)
    return metric.log_cost(metric.nearest(points, centers)[1], weights)


def odd_data(n):
    cloud = blobs(n, 3)
    return {
        "one point": cloud[:1],
        "identical": np.full((n, 2), 0.1),
        "collinear": np.outer(cloud[:, 0], [1, 2]),
        "constant column": np.column_stack([cloud[:, 0], np.full(n, 7.3)]),
        "far from the origin": 1e9 + np.round(cloud),
        "tiny": cloud * 1e-200,
        "huge": cloud * 1e200,
        "one far outlier": np.vstack([cloud[1:], [1e150, 0]]),
        "two far groups": cloud + 1e12 * (np.arange(n) % 2)[:, None],
        "one column": cloud[:, :1],
        "many columns": blobs(n, 3, d=20),
    }


@pytest.mark.parametrize("ell", [1, 1.5, 2, 3, 60])
@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize("kind", odd_data(3))
def test_the_cost_never_rises_on_odd_data(kind, name, ell):
    points = odd_data(7 if name == "exact" else 60)[kind]
    weights = np.random.default_rng(1).uniform(0.5, 3, len(points))
    start = points[dl_sampling(points, 3, ell=ell)]
    fit = solve(name, points, weights, start, ell=ell, record=True)
    costs = [step.log_cost for step in fit.steps]
    assert fit.centers.shape == start.shape
    assert np.isfinite(fit.centers).all()
    assert all(after <= before + 1e-5 for before, after in itertools.pairwise(costs))
    assert costs[-1] == pytest.approx(log_cost(points, fit.centers, ell, weights))
    assert np.array_equal(fit.centers, solve(name, points, weights, start, ell=ell).centers)


@pytest.mark.parametrize("kind", odd_data(3))
def test_quick_labels_are_the_exact_labels(kind):
    points = odd_data(5_000)[kind]
    metric = Metric.fit(points)
    for k in (1, 2, 17):
        centers = points[dl_sampling(points, k)]
        assert np.array_equal(
            nearest_labels(points, centers, metric), metric.nearest(points, centers)[0]
        )


@pytest.mark.parametrize("kind", odd_data(3))
def test_bounds_never_hide_a_change_of_label(kind):
    points = odd_data(12_000)[kind]
    fit = solve("descent", points, None, points[dl_sampling(points, 6)])
    assert np.array_equal(fit.labels, Metric.fit(points).nearest(points, fit.centers)[0])


@pytest.mark.parametrize("d", [1, 2, 30, 500])
def test_rows_within_float32_rounding_of_a_border_get_the_exact_label(d):
    rng = np.random.default_rng(d)
    centers = rng.normal(size=(5, d)) * [[1], [1], [1], [30], [1e3]]
    a, b = centers[rng.integers(5, size=(2, 4_000))]
    points = (a + b) / 2 + (a - b) * rng.normal(size=(4_000, 1)) * np.logspace(-12, -3, 4_000)[
        :, None
    ]
    rdist = ((points - centers[:, None]) ** 2).sum(axis=2)
    labels, margins = NearestCenters(points, centers, Metric()).locate(centers)
    first, second = np.sort(rdist, axis=0)[:2]
    assert np.array_equal(labels, Metric().nearest(points, centers)[0])
    assert np.array_equal(labels, nearest_labels(points, centers, Metric()))
    assert (margins <= 1 - np.sqrt(first / second) + 1e-6).all()


@pytest.mark.parametrize("decimals", [0, 9])
def test_both_ways_of_keeping_the_books_take_the_same_steps(decimals):
    points = blobs(2_000, 4, spread=3).round(decimals)
    problem, start = problem_of(points, 7), points[dl_sampling(points, 7)]
    both = descent.Memberships(problem, start), descent.Bounds(problem, start)
    assert descent.lloyd(both[0], 300) == descent.lloyd(both[1], 300) > 3
    assert np.array_equal(both[0].labels, both[1].labels)
    np.testing.assert_allclose(both[0].centers, both[1].centers, atol=1e-12)


def test_the_center_of_a_repeated_far_value_is_exact():
    points = np.vstack([blobs(200, 2), np.full((37, 2), 9.97e36)])
    centers = solve("descent", points, None, points[[0, -1]]).centers
    np.testing.assert_allclose(centers[0], points[:200].mean(axis=0))
    assert (centers[1] == 9.97e36).all()


@pytest.mark.parametrize(
    ("n", "ell"),
    [
        (descent.SMALL // 4, 2),
        (int(descent.MEDIUM * descent.SMALL / 4), 2),
        (4 * grid.CELLS * grid.ROWS + grid.ROWS - 1, 2),
        (4 * grid.CELLS + grid.ROWS - 1, 1),
    ],
)
def test_the_row_that_crosses_a_threshold_moves_few_others(n, ell):
    moved = []
    for seed in range(15):  # a round cloud, on which the centers can turn at no cost
        points = np.random.default_rng(seed).normal(size=(n + 1, 2))
        before, after = (solve("descent", points[:m], None, points[:4], ell) for m in (n, n + 1))
        moved.append(np.count_nonzero(before.labels != after.labels[:n]))
    assert np.median(moved) < np.sqrt(n) / 2  # the standard error of half the rows


@pytest.mark.parametrize("n", [100, 1_000, 2_000])
def test_one_more_row_leaves_nearly_all_cells_as_they_were(n):
    problem = problem_of(blobs(n + 1, 4), 4)
    before, after = (summarize(problem.take(slice(m)), 4, 100, 1_000).problem for m in (n, n + 1))
    _, old, new = np.intersect1d(before.keys, after.keys, return_indices=True)
    assert len(old) >= before.n - 2
    assert np.mean(np.isclose(before.weights[old], after.weights[new], rtol=0.02)) > 0.8


def test_mergers_match_scipys():
    from scipy.cluster.hierarchy import fcluster, linkage

    stack = np.random.default_rng(0).random((3, 20, 2))
    means, costs = ward(stack, np.ones((3, 20)), 4)
    for points, found, cost in zip(stack, means, costs.T, strict=True):
        tree = linkage(points, "ward")
        labels = fcluster(tree, 4, "maxclust")
        expected = [points[labels == label].mean(axis=0) for label in set(labels)]
        np.testing.assert_allclose(cost, tree[:16, 2] ** 2 / 2, rtol=1e-4)
        np.testing.assert_allclose(np.sort(found, axis=0), np.sort(expected, axis=0))


@pytest.mark.parametrize(("name", "n"), [("descent", 300), ("descent", 20_000), ("swap", 3_000)])
def test_abandoned_work_ends_at_its_next_step(name, n):
    points, calls = np.random.default_rng(0).random((n, 2)), []

    def run(allowed):
        def watcher():
            calls.append(None)
            if len(calls) > allowed:
                raise InterruptedError

        calls.clear()
        WATCHER.set(watcher)
        return solve(name, points, None, points[:9])

    fit = copy_context().run(run, np.inf)
    assert len(calls) >= fit.n_iter
    with pytest.raises(InterruptedError):
        copy_context().run(run, len(calls) - 1)


@pytest.mark.parametrize(("n", "d"), [(200, 2), (20_000, 2), (9_000, 9)])
def test_each_step_is_a_step_of_lloyd(n, d):
    points = blobs(n, 4, d, spread=3)
    weights = np.random.default_rng(0).uniform(0.1, 2, n)
    steps = solve("descent", points, weights, points[:6], record=True).steps
    assert len(steps) > 3
    for before, after in itertools.pairwise(steps[:25]):
        labels = Metric().nearest(points, before.centers)[0]
        means = [np.average(points[labels == j], 0, weights[labels == j]) for j in range(6)]
        np.testing.assert_allclose(after.centers, means, atol=1e-9)


@pytest.mark.parametrize("ell", [1, 1.3, 3, 10, 100])
def test_one_center_reaches_the_minimum(ell):
    from scipy.optimize import minimize

    points = blobs(40, 2)
    found = solve("descent", points, None, points[:1], ell=ell).centers
    best = minimize(lambda c: log_cost(points, c[None], ell), points.mean(0), method="Nelder-Mead")
    assert log_cost(points, found, ell) <= best.fun + 2e-3 * ell


@pytest.mark.parametrize(("ell", "d", "tails"), [(2, 2, 2), (2, 3, 50), (1, 2, 1), (1.5, 1, 50)])
def test_the_grid_ends_where_plain_descent_does(ell, d, tails, monkeypatch):
    rng = np.random.default_rng(0)
    points = 1e6 + rng.standard_t(tails, (25_000, d)) * [1, 1.5, 2][:d]
    weights = rng.uniform(0, 2, len(points))
    fit = solve("descent", points, weights, points[:3], ell=ell)
    watched = solve("descent", points, weights, points[:3], ell=ell, record=True)
    monkeypatch.setattr(descent, "grid_steps", lambda *_: 0)
    plain = solve("descent", points, weights, points[:3], ell=ell)
    assert fit.n_iter < plain.n_iter
    assert np.array_equal(fit.centers, watched.centers)
    assert np.array_equal(fit.labels, Metric().nearest(points, fit.centers)[0])
    assert watched.steps[-1].log_cost <= log_cost(points, plain.centers, ell, weights) + 2e-3


@pytest.mark.parametrize("kind", odd_data(3))
def test_the_grid_keeps_each_clusters_mass_and_mean(kind):
    points = odd_data(3_000)[kind][:, :3]
    centers = points[:1]
    cells = grid_cells(problem_of(points, 1), centers, np.zeros(len(points), np.intp))
    assert cells.weights.sum() == len(points)
    mean = np.average(cells.points, axis=0, weights=cells.weights)
    np.testing.assert_allclose(mean, points.mean(axis=0), rtol=1e-9)


def test_labels_follow_the_centers_among_subnormal_numbers():
    points = blobs(3_000, 3) * 1e-315
    fit = solve("descent", points, None, points[:4])
    assert np.array_equal(fit.labels, Metric.fit(points).nearest(points, fit.centers)[0])


def test_where_a_descent_stops_ignores_the_order_of_the_rows():
    points = np.random.default_rng(0).standard_t(2, (30_000, 4))
    order = np.argsort(points[:, 0])
    first, second = (solve("descent", rows, None, points[:5]) for rows in (points, points[order]))
    np.testing.assert_allclose(first.centers, second.centers)


def test_a_median_stays_on_a_heavy_point():
    points = np.array([[0.0, 0], [1, 0], [0, 1]])
    assert not solve("descent", points, np.array([5.0, 1, 1]), points[:1], ell=1).centers.any()


def test_an_empty_cluster_restarts():
    points = np.array([[0.0], [1], [10], [11]])
    centers = solve("descent", points, None, np.array([[5.0], [99]])).centers
    assert sorted(centers.ravel()) == [0.5, 10.5]


@pytest.mark.parametrize("ell", [1, 2])
def test_swaps_escape_a_local_optimum(ell):
    points = np.array([[0.0], [1], [100], [101], [200], [201]])
    start = np.array([[0.0], [1], [150]])
    fit = solve("swap", points, None, start, ell=ell, record=True)
    assert solve("descent", points, None, start, ell=ell).centers[1] == 1
    np.testing.assert_allclose(np.sort(fit.centers.ravel()), [0.5, 100.5, 200.5], atol=0.51)
    assert {"start", "swap", "refused"} <= {step.kind for step in fit.steps}
    assert all((step.row is None) == (step.kind in ("start", "move")) for step in fit.steps)


def test_swaps_follow_the_keys_and_not_the_order():
    points, keys = blobs(400, 12), np.arange(400, dtype=np.uint64)
    order = np.random.default_rng(0).permutation(400)
    np.testing.assert_allclose(
        solve("swap", points, None, points[:9], keys=keys).centers,
        solve("swap", points[order], None, points[:9], keys=keys[order]).centers,
    )


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_the_exact_search_matches_brute_force(k):
    rng = np.random.default_rng(k)
    points, weights = rng.normal(size=(6, 2)), rng.uniform(0.2, 3, 6)

    def cost(labels):
        parts = [(points[labels == j], weights[labels == j]) for j in set(labels)]
        return sum(w @ ((p - np.average(p, 0, w)) ** 2).sum(1) for p, w in parts)

    best = min(cost(np.array((0, *rest))) for rest in itertools.product(range(k), repeat=5))
    found = solve("exact", points, weights, points[:k]).centers
    assert log_cost(points, found, 2, weights) == pytest.approx(np.log(best))


@pytest.mark.parametrize("ell", [1, 1.5, 4, 60])
def test_no_local_search_beats_the_exact_search(ell):
    points = blobs(9, 4, seed=3)
    best = log_cost(points, solve("exact", points, None, points[:3], ell=ell).centers, ell)
    for seed in range(3):
        start = points[dl_sampling(points, 3, seed=seed)]
        found = solve("swap", points, None, start, ell=ell).centers
        assert best <= log_cost(points, found, ell) + 1e-5


def test_refusals_name_their_cause():
    points = blobs(EXACT_ROWS + 1, 3)
    with pytest.raises(ValueError, match=f"at most {EXACT_ROWS} distinct rows"):
        solve("exact", points, None, points[:2])
    assert [SOLVERS["descent"].name(ell) for ell in (2, 1)] == ["Lloyd", "k-medians"]


def test_the_solvers_need_only_numpy():
    code = "import sys, clustering.methods.stable; print({'scipy', 'sklearn'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
