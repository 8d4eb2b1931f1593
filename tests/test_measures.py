"""The measured figures that pages show, against what theory says of them."""

from dataclasses import replace

import numpy as np
import pytest

import clustering as c
from clustering.core.distances import Metric
from clustering.measures import quality, streams, trials
from clustering.methods.interface import Problem
from clustering.methods.table import ALGORITHMS
from tests.helpers import assert_rate, blobs


def problem(points, k, **settings):
    n = len(points)
    return Problem(points, np.arange(n, dtype=np.uint64), np.ones(n, bool), Metric(), k, **settings)


@pytest.mark.parametrize("name", ["race", "lazy"])
def test_real_deletions_change_the_centers_k_in_n_times(name):
    found = trials.deletion_trials(ALGORITHMS[name], problem(blobs(200, 4), 4), 1_500, n=20)
    assert_rate(found.changed.hits, 1_500, 4 / 20)


def test_an_aimed_deletion_always_does():
    found = trials.deletion_trials(ALGORITHMS["race"], problem(blobs(200, 4), 4), 30, aimed=True)
    assert found.changed.hits == 30


def test_the_coreset_changes_as_its_formula_says_and_always_without_jitter():
    asked = problem(blobs(2_000, 3), 3, size=30)
    formula = c.coreset_influence(asked.points, 3, size=30).value.mean()
    assert_rate(trials.coreset_change_rate(asked, 2_000).hits, 2_000, formula)
    assert trials.coreset_change_rate(replace(asked, eps=0), 10).hits == 10


def test_histograms_are_right_on_few_outcomes_and_wrong_on_many():
    assert trials.histogram_tv(problem(blobs(3, 1), 1), 500)[-1] < 0.15
    assert trials.histogram_tv(problem(blobs(100, 4), 4), 200)[-1] > 0.95


def test_the_expected_cost_of_seeding_is_exact_on_three_points():
    found = quality.seeding_ratio(problem(np.array([[0.0], [1], [3]]), 2), 1)
    assert (found.kind, found.value) == ("exact", pytest.approx((0.1 * 4 + 0.9 * 1) / 0.5))


def test_coreset_errors_fall_like_the_root_of_the_size():
    small, large = quality.worst_errors(problem(blobs(3_000, 4), 4), [25, 1_600], 20, 10)
    assert 4 < small.mean() / large.mean() < 16


@pytest.mark.parametrize("order", streams.ORDERS)
def test_every_order_holds_each_row_once(order):
    assert sorted(streams.arrival_order(order, blobs(90, 3), 3, 0)) == list(range(90))


def test_the_curve_for_the_papers_coupling_is_about_what_it_opens():
    points, rng = np.random.default_rng(0).random((400, 2)), np.random.default_rng(1)
    runs = (c.replay(rng.permutation(points), 8, algorithm="lazy", seed=s) for s in range(60))
    opened = np.mean([trace.inconsistency for trace in runs])
    assert opened == pytest.approx(streams.paper_expectation(points, 8)[-1], rel=0.15)


def test_the_stored_recolourings_end_on_the_nearest_centers():
    points = blobs(500, 4)
    trace, metric = c.replay(points, 4, algorithm="lazy"), Metric()
    found = streams.colouring(points, np.arange(500), trace.times, trace.centers, metric)
    labels = found.on_arrival.copy()
    for rows, switched in zip(found.rows, found.labels, strict=True):
        labels[rows] = switched
    assert np.array_equal(labels, found.slots[-1][metric.nearest(points, trace.centers[-1])[0]])
