import subprocess
import sys
from decimal import Decimal, getcontext

import numpy as np
import pytest

import clustering as c
from clustering.core.distances import Metric
from clustering.core.keys import clocks, content_keys, key_hashes
from clustering.methods.race import race
from tests.helpers import TINY, assert_distributed, assert_rate, blobs


def full_race(X, k, ell, seed, number=float):
    """The race as it is defined, with no pruning and no units."""
    drawn = key_hashes(range(len(X)), seed)
    X, left = (np.vectorize(number, [type(number(1))])(a) for a in (X, clocks(drawn)))
    rows, costs = [int(drawn.argmin())], None
    while len(rows) < k:
        fresh = ((X - X[rows[-1]]) ** 2).sum(axis=1) ** number(ell / 2)
        costs = fresh if costs is None else np.minimum(costs, fresh)
        running = np.flatnonzero(costs > 0)
        if len(running) == 0:
            break
        finishes = left[running] / costs[running]
        rows.append(int(running[finishes.argmin()]))
        left = left - finishes.min() * costs
    return rows


def test_enumeration_matches_a_case_worked_by_hand():
    exact = c.exact_distribution([[0], [1], [3]], 2)
    assert exact == pytest.approx({(0, 1): 1 / 10, (0, 2): 69 / 130, (1, 2): 24 / 65})


@pytest.mark.parametrize(
    ("k", "ell", "deleted"), [(3, 2, []), (2, 1, []), (3, 3.5, [2]), (6, 2, [])]
)
def test_samples_follow_the_exact_distribution(k, ell, deleted):
    picks = [c.dl_sampling(TINY, k, ell=ell, seed=s, deleted=deleted) for s in range(4000)]
    assert_distributed(picks, c.exact_distribution(TINY, k, ell=ell, deleted=deleted))


def test_a_weight_counts_as_that_many_rows():
    X, weights = TINY[:3], np.array([1.0, 3.0, 2.0])
    owner, exact = [0, 1, 1, 1, 2, 2], {}
    for rows, p in c.exact_distribution(X[owner], 2).items():
        key = tuple(owner[row] for row in rows)
        exact[key] = exact.get(key, 0) + p
    picks = [race(X, key_hashes(range(3), s), 2, Metric(), weights).rows for s in range(4000)]
    assert_distributed(picks, exact)


def test_the_centers_change_exactly_as_often_as_the_tv():
    tv = sum(p for rows, p in c.exact_distribution(TINY, 3).items() if {0, 4} & set(rows))
    changed = sum(
        set(c.dl_sampling(TINY, 3, seed=s)) != set(c.dl_sampling(TINY, 3, seed=s, deleted=[0, 4]))
        for s in range(3000)
    )
    assert_rate(changed, 3000, tv)


@pytest.mark.parametrize("ell", [1, 2, 3.5, 12])
@pytest.mark.parametrize("kind", ["blobs", "tight", "heavy", "duplicates", "wide"])
def test_pruning_never_changes_the_result(kind, ell):
    rng = np.random.default_rng(1)
    X = {
        "blobs": blobs(20_000, 8),
        "tight": blobs(20_000, 3, 1e-6),
        "heavy": rng.standard_cauchy((20_000, 3)),
        "duplicates": rng.normal(size=(20_000, 2)) * (rng.random((20_000, 1)) < 0.002),
        "wide": blobs(6_000, 4, d=9),
    }[kind]
    for seed in range(3):
        assert c.dl_sampling(X, 14, ell=ell, seed=seed).tolist() == full_race(X, 14, ell, seed)


@pytest.mark.parametrize(("ell", "far"), [(50, 1e9), (60, 1e3), (2, 1e250), (1, 1e-250)])
def test_extreme_ranges_match_sixty_digit_arithmetic(ell, far):
    getcontext().prec = 60
    X = np.vstack([blobs(25, 3), [[far, far], [0, 0], [2 * far, far]]])
    for seed in range(4):
        expected = full_race(X, 28, ell, seed, Decimal)
        assert c.dl_sampling(X, 28, ell=ell, seed=seed).tolist() == expected


@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 1e200), (0, 1e-200)])
def test_position_and_scale_do_not_matter(shift, scale):
    X = np.random.default_rng(0).integers(0, 9, (50, 2)).astype(float)
    for seed in range(10):
        moved = c.dl_sampling(X * scale + shift, 6, seed=seed)
        assert moved.tolist() == c.dl_sampling(X, 6, seed=seed).tolist()


def test_too_few_distinct_points_and_deleting_down_to_none():
    assert len(c.dl_sampling(TINY, 10**9)) == 5
    assert c.dl_sampling(TINY, 3, deleted=range(5)).tolist() == [5]
    assert c.dl_sampling(TINY, 3, deleted=set(range(6))).tolist() == []


def test_content_keys_ignore_order_and_other_rows():
    X = np.round(blobs(3000, 5), 1)  # many duplicates
    assert len(set(content_keys(X))) == len(X)

    def seeds(points):
        return points[c.dl_sampling(points, 7, keys=content_keys(points))]

    assert np.array_equal(seeds(X), seeds(np.random.default_rng(0).permutation(X)))
    for row in range(30):
        if not (seeds(X) == X[row]).all(axis=1).any():
            assert np.array_equal(seeds(X), seeds(np.delete(X, row, axis=0)))
    assert content_keys(np.array([[0.0]])) == content_keys(np.array([[-0.0]]))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": [1, 2, 3]}, "shape"),
        ({"X": np.empty((0, 2))}, "no rows"),
        ({"X": [[1, 2], [3]]}, "real numbers"),
        ({"X": [["a", "b"]]}, "real numbers"),
        ({"X": [[1j, 2]]}, "real numbers"),
        ({"X": [[0, 0], [1, np.nan]]}, "row 1 holds nan"),
        ({"X": [[np.inf, 0]]}, "finite"),
        ({"k": 0}, "k must"),
        ({"k": 2.5}, "k must"),
        ({"ell": 0.5}, "ell must"),
        ({"ell": np.nan}, "ell must"),
        ({"seed": -1}, "seed must"),
        ({"deleted": [6]}, "row 6"),
        ({"deleted": [-1]}, "row -1"),
        ({"deleted": [True] * 6}, "row ids"),
        ({"deleted": 3}, "sequence"),
        ({"keys": [1] * 6}, "distinct"),
    ],
)
def test_bad_arguments_name_their_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        c.dl_sampling(**{"X": TINY, "k": 2, **change})


def test_the_library_loads_nothing_heavy():
    code = (
        "import sys, clustering as c; c.dl_sampling([[0], [1]], 2); "
        "c.influence; c.coreset; c.replay;"
        "print({'streamlit', 'plotly', 'sklearn', 'scipy', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
