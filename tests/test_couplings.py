"""The race and the paper's coupling keep the exact distribution through any edit."""

import numpy as np
import pytest

import clustering as c
from clustering.measures.exact import tv_distance
from clustering.methods.lazy import lazy_sample
from clustering.methods.table import METHODS
from tests.helpers import TINY, assert_distributed, assert_rate, problem_of, solutions


@pytest.mark.parametrize("name", ["race", "lazy"])
def test_couplings_keep_the_distribution_and_change_as_seldom_as_possible(name):
    absent = [[3], [], [0, 2], [1, 4]]  # an insertion, a deletion, and both at once
    masks = [~np.isin(np.arange(6), rows) for rows in absent]
    exact = [c.exact_distribution(TINY, 3, deleted=rows) for rows in absent]
    problems = (problem_of(TINY, 3, seed=seed) for seed in range(2000))
    runs = [[set(s.seeds) for s, _, _ in solutions(METHODS[name], p, masks)] for p in problems]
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
