"""Clusters are paired by the rows that they share."""

from itertools import permutations

import numpy as np
import pytest

from clustering.core.problem import Solution
from clustering.measures import matching
from clustering.measures.matching import NEW, carry_numbers, compare, match


def partition(*labels):
    return Solution.partition(np.array(labels))


def test_a_case_worked_by_hand():
    old = np.array([[0.0, 0], [1, 0], [2, 0]])
    change = compare(
        Solution(np.array([0, 1, 2, 2]), old), Solution(np.array([2, 1, 0, 1]), old[::-1])
    )
    assert (change.replaced, change.moved, change.reshuffled) == (0, 1, True)
    assert carry_numbers(np.array([2, 0]), np.array([1, NEW, 0])).tolist() == [0, 1, 2]


def test_a_center_that_stays_keeps_its_cluster_whatever_the_rows_do():
    old = Solution(np.array([0, 0, 1, 1]), np.array([[0.0], [1]]))
    assert match(old, Solution(np.array([0, 0, 1, 1]), np.array([[1.0], [2]]))).tolist() == [1, 0]


def test_noise_is_no_cluster():
    assert compare(partition(-1, -1, 0, 0), partition(0, 0, -1, -1)).moved == 4
    assert compare(partition(-1, -1, 5, 5), partition(-1, -1, 0, 0)).moved == 0
    assert compare(partition(-1, -1, -1), partition(-1, 0, 0)).moved == 2
    assert compare(partition(-1, 0, 0), partition(-1, -1, -1)).moved == 2


@pytest.mark.parametrize("dense", [0, 10**6])
def test_no_pairing_moves_fewer_rows(dense, monkeypatch):
    monkeypatch.setattr(matching, "_DENSE", dense)
    rng = np.random.default_rng(0)
    for _ in range(60):
        old, new = (partition(*rng.integers(-1, rng.integers(1, 5), 12)) for _ in range(2))
        pairings = (np.array([*order, -1]) for order in permutations(range(4)))
        fewest = min(np.count_nonzero(order[new.labels] != old.labels) for order in pairings)
        assert compare(old, new).moved == fewest


def test_a_cluster_for_every_row_needs_no_square_table():
    labels = np.arange(200_000)
    assert compare(Solution.partition(labels), Solution.partition(labels[::-1])).moved == 0
