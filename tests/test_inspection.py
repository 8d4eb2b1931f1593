import numpy as np
import pytest

from clustering.core.problem import Problem
from clustering.inspection import influence as refits
from clustering.inspection import suggestion as choosing
from clustering.inspection import verdicts as judging
from clustering.inspection import words
from clustering.inspection.resampling import jaccards, overlaps
from clustering.inspection.verdicts import ClusterVerdict
from tests.helpers import inspected, odd_inputs


def suggest_k(points, **options):
    return choosing.suggest_k(Problem.of(points, 1), **options)


def on_points(stage):
    return lambda points, k, *more, **options: stage(*inspected(points, k), *more, **options)


judge_clusters, find_influence, what_if = map(
    on_points, (judging.judge_clusters, refits.find_influence, refits.what_if)
)


def apart(n, k, spread=0.8):
    """Gaussian clouds near the places of a grid, at least 8 apart."""
    rng = np.random.default_rng(k)
    middles = 10.0 * np.column_stack(np.divmod(np.arange(k), 4)) + rng.uniform(-1, 1, (k, 2))
    return middles[np.arange(n) % k] + rng.normal(0, spread, (n, 2))


@pytest.mark.parametrize(("n", "k"), [(210, 7), (9_000, 15)])
def test_clear_clusters_are_counted_and_trusted(n, k):
    points = apart(n, k)
    suggestion = suggest_k(points)
    assert (suggestion.k, suggestion.clear) == (k, True)
    verdicts = judge_clusters(points, k, resamples=30)
    assert [(c.verdict, c.trustworthy, c.size) for c in verdicts.clusters] == k * [
        ("highly stable", True, n // k)
    ]
    assert words.headline(verdicts) == f"All {k} clusters can be trusted"


@pytest.mark.parametrize("n", [2_000, 20_000])
def test_a_square_of_noise_is_stable_but_not_separated(n):
    verdicts = judge_clusters(np.random.default_rng(0).random((n, 2)), 4, resamples=30)
    assert {(c.verdict, c.trustworthy) for c in verdicts.clusters} == {
        ("stable but not separated", False)
    }


@pytest.mark.parametrize(("n", "d"), [(100, 2), (1_000, 3), (20_000, 2), (1_000, 10)])
def test_no_slice_of_one_cloud_is_trustworthy(n, d):
    verdicts = judge_clusters(np.random.default_rng(0).normal(size=(n, d)), 5, resamples=20)
    assert not any(cluster.trustworthy for cluster in verdicts.clusters)


def test_arcs_of_linked_rings_are_not_separated():
    rng = np.random.default_rng(0)
    turn = rng.uniform(0, 2 * np.pi, 1_000)
    ring = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
    rings = np.vstack([ring, ring[:, [0, 2, 1]] + [1, 0, 0]]) + rng.normal(0, 0.04, (2_000, 3))
    for points, k in ((rings, 8), (rings[:1_000], 2)):
        assert max(c.separation for c in judge_clusters(points, k, resamples=2).clusters) < 0.4


def test_a_few_rows_that_fall_together_by_chance_are_no_cluster():
    verdicts = judge_clusters(np.random.default_rng(0).normal(size=(30, 2)), 10, resamples=20)
    assert not any(cluster.trustworthy for cluster in verdicts.clusters)


def test_the_searchs_luck_is_not_laid_to_a_row():
    points = np.random.default_rng(0).random((12_000, 2))
    assert max(refit.share for refit in find_influence(points, 20).top) < 0.05


@pytest.mark.parametrize("kind", ["cloud", "ratings"])
def test_data_without_clusters_is_said_to_have_none(kind):
    points = np.random.default_rng(0).normal(3, 1.2, (1_500, 2))
    suggestion = suggest_k(points if kind == "cloud" else points.round().clip(1, 5))
    assert not suggestion.clear
    assert "no clear clusters" in words.suggested(suggestion)


def test_a_row_between_two_clusters_is_the_unsure_one():
    half = np.random.default_rng(0).normal((5, 0), 1, (200, 2))
    verdicts = judge_clusters(np.vstack([[0, 0], half, -half]), 2)
    assert abs(verdicts.confidence[0] - 0.5) < 4 * 0.5 / verdicts.resamples**0.5
    assert (verdicts.confidence[1:] == 1).all()


def test_resampling_goes_on_while_a_figure_is_imprecise():
    assert judge_clusters(apart(90, 3), 3).resamples == 100
    verdicts = judge_clusters(np.random.default_rng(0).normal(size=(90, 2)), 3)
    assert verdicts.resamples > 100
    assert max(cluster.stderr for cluster in verdicts.clusters) <= 0.012


def test_jaccard_similarities_worked_by_hand():
    shared = overlaps(np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0]), 2)
    assert jaccards(shared).tolist() == [[1 / 5, 2 / 3], [2 / 3, 0]]


@pytest.mark.parametrize(
    ("size", "jaccard", "separation", "verdict", "trustworthy"),
    [
        (9, 0.85, 0.4, "highly stable", True),
        (9, 0.75, 1, "stable", True),
        (9, 0.6, 1, "doubtful", False),
        (9, 0.59, 1, "not to be trusted", False),
        (9, 1, 0.39, "stable but not separated", False),
        (2, 1, 1, "stable but too small to judge", False),
    ],
)
def test_the_thresholds(size, jaccard, separation, verdict, trustworthy):
    cluster = ClusterVerdict(size, jaccard, 0, 1, separation)
    assert (cluster.verdict, cluster.trustworthy) == (verdict, trustworthy)


@pytest.mark.parametrize("n", [300, 9_000])
def test_a_planted_outlier_is_the_most_influential_row(n):
    points = apart(n, 3)
    points[17] = (-15, 0)
    influence = find_influence(points, 3)
    assert influence.rows[0] == influence.values.argmax() == 17
    assert influence.top[0].shift == pytest.approx(influence.values[17], rel=1e-6)
    removal = what_if(points, 3, [17])
    assert removal.chosen.shift == influence.top[0].shift > 5 * removal.random_shift


def test_an_outlier_that_holds_a_center_changes_the_result():
    points = np.vstack([apart(300, 3), [1e4, 0]])
    influence = find_influence(points, 3)
    assert influence.rows[0] == 300
    assert influence.top[0].moved == 100
    assert words.influential(influence).startswith("One row can change the result")


@pytest.mark.parametrize("n", [400, 9_000])
def test_the_order_of_the_rows_is_no_matter(n):
    points = np.random.default_rng(0).random((n, 2))
    order = np.argsort(points[:, 0])
    first, second = (judge_clusters(rows, 5, resamples=5) for rows in (points, points[order]))
    assert np.array_equal(first.labels, inspected(points, 5)[1].labels)
    assert np.array_equal(first.labels[order], second.labels)
    assert np.array_equal(first.confidence[order], second.confidence)
    assert first.clusters == second.clusters


@pytest.mark.parametrize("k", [1, 3, 50])
@pytest.mark.parametrize("kind", odd_inputs())
def test_odd_inputs_give_finite_figures(kind, k):
    points = odd_inputs()[kind]
    verdicts, influence = judge_clusters(points, k, resamples=3), find_influence(points, k, top=2)
    assert verdicts.k == min(k, len(np.unique(points, axis=0)))
    shares = [(c.jaccard, c.stderr, c.seed_jaccard, c.separation) for c in verdicts.clusters]
    assert all(0 <= share <= 1 for share in (*np.ravel(shares), *verdicts.confidence))
    assert np.isfinite([*influence.values, *(refit.shift for refit in influence.top)]).all()
    assert np.isfinite(verdicts.centers).all()


@pytest.mark.parametrize("kind", odd_inputs())
def test_odd_inputs_get_a_suggestion(kind):
    points = odd_inputs()[kind]
    found = suggest_k(points)
    assert 1 <= found.k <= len(np.unique(points, axis=0))
    assert np.isfinite([found.instability, found.separation, found.trusted]).all()


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_large_data_is_no_matter(scale):
    verdicts = judge_clusters(apart(9_000, 3) * scale, 3, resamples=3)
    assert [cluster.verdict for cluster in verdicts.clusters] == 3 * ["highly stable"]


def test_progress_only_rises_and_ends_at_one():
    points = apart(60, 2)
    for stage, rest in (
        (suggest_k, ()),
        (judge_clusters, (2,)),
        (find_influence, (2,)),
        (what_if, (2, [0])),
    ):
        told = []
        stage(points, *rest, progress=told.append)
        assert told == sorted(told)
        assert (told[0], told[-1]) == (0, 1)


def test_refusals_name_their_cause():
    points = apart(10, 2)
    with pytest.raises(ValueError, match="row 1 holds nan"):
        suggest_k([[0, 0], [np.nan, 1]])
    with pytest.raises(ValueError, match="leave at least one"):
        what_if(points, 2, np.arange(10))
