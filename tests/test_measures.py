"""The measured figures that pages show, against what theory says of them."""

from dataclasses import replace

import numpy as np
import pytest

import clustering as c
from clustering.core.distances import Metric
from clustering.measures import quality, streams, trials
from clustering.methods.table import METHODS
from clustering.methods.transform import OnCoreset
from tests.helpers import assert_rate, blobs, problem_of


@pytest.mark.parametrize("name", ["race", "lazy"])
def test_real_deletions_change_the_centers_k_in_n_times(name):
    found = trials.deletion_trials(METHODS[name], problem_of(blobs(200, 4), 4), 1_500, n=20)
    assert_rate(found.changed.hits, 1_500, 4 / 20)


def test_an_aimed_deletion_always_does():
    found = trials.deletion_trials(METHODS["race"], problem_of(blobs(200, 4), 4), 30, aimed=True)
    assert found.changed.hits == 30


def test_the_coreset_changes_as_its_formula_says_and_always_without_jitter():
    asked, method = problem_of(blobs(2_000, 3), 3), OnCoreset(size=30)
    formula = c.coreset_influence(asked.points, 3, size=30).value.mean()
    assert_rate(trials.coreset_change_rate(method, asked, 2_000).hits, 2_000, formula)
    assert trials.coreset_change_rate(replace(method, eps=0), asked, 10).hits == 10


def test_histograms_are_right_on_few_outcomes_and_wrong_on_many():
    assert trials.histogram_tv(problem_of(blobs(3, 1), 1), 500)[-1] < 0.15
    assert trials.histogram_tv(problem_of(blobs(100, 4), 4), 200)[-1] > 0.95


def test_the_expected_cost_of_seeding_is_exact_on_three_points():
    found = quality.seeding_ratio(problem_of(np.array([[0.0], [1], [3]]), 2), np.log(0.5), 1)
    assert (found.kind, found.value) == ("exact", pytest.approx((0.1 * 4 + 0.9 * 1) / 0.5))


def test_coreset_errors_fall_like_the_root_of_the_size():
    small, large = quality.worst_errors(problem_of(blobs(3_000, 4), 4), 0.5, [25, 1_600], 20, 10)
    assert 4 < small.mean() / large.mean() < 16


@pytest.mark.parametrize("order", streams.ORDERS)
def test_every_order_holds_each_row_once(order):
    assert sorted(streams.arrival_order(order, problem_of(blobs(90, 3), 3))) == list(range(90))


def test_the_curve_for_the_papers_coupling_is_about_what_it_opens():
    points, rng = np.random.default_rng(0).random((400, 2)), np.random.default_rng(1)
    runs = (c.replay(rng.permutation(points), 8, algorithm="lazy", seed=s) for s in range(60))
    opened = np.mean([trace.inconsistency for trace in runs])
    assert opened == pytest.approx(streams.paper_expectation(points, 8)[-1], rel=0.15)


def test_the_stored_recolourings_end_on_the_nearest_centers():
    points = blobs(500, 4)
    trace, metric = c.replay(points, 4, algorithm="lazy"), Metric()
    found = streams.colouring(
        problem_of(points, 4), np.arange(500), trace, np.arange(len(trace.times))
    )
    labels = found.on_arrival.copy()
    for rows, switched in zip(found.rows, found.labels, strict=True):
        labels[rows] = switched
    assert np.array_equal(labels, found.numbers[-1][metric.nearest(points, trace.centers[-1])[0]])
