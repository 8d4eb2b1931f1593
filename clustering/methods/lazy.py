"""The paper's coupling: LazySampling (Lemma 4.4), applied round by round (Lemma 4.5)."""

from collections.abc import Sequence

import numpy as np

from clustering.core.arrays import Floats, Ints, Mask
from clustering.core.distances import Metric, for_passes
from clustering.core.keys import generator
from clustering.methods.coreset import pick
from clustering.methods.interface import Algorithm, Guarantee, Problem, Solution


def keeps(p: Floats, q: Floats, luck: Floats | float) -> Mask:
    """LazySampling's test: with uniform luck, keep a value with probability min(1, q/p)."""
    return luck * p < q


def lazy_sample(value: int, p: Floats, q: Floats, rng: np.random.Generator) -> int:
    """Turn a sample of p into a sample of q, changing it with probability TV(p, q).

    The paper finds the replacement by rejection. Drawing from q's excess over p has the same
    distribution, and takes one step however close p and q are.
    """
    if keeps(p[value], q[value], rng.random()):
        return value
    excess = np.maximum(q - p, 0)
    return int(pick(excess if excess.any() else q, 1, rng)[0])


def couple(
    points: Floats,
    before: Mask,
    after: Mask,
    old: Sequence[int],
    k: int,
    metric: Metric,
    rng: np.random.Generator,
    fixed: int = 0,
) -> Ints:
    """The D^ℓ sample of the rows `after`, coupled to the sample `old` of the rows `before`.

    The first `fixed` rows of `old` are kept without a test. From the first change on, or once
    `old` runs out, the centers are sampled afresh.
    """
    points, rows = for_passes(points), list[int]()
    rdist, coupled = np.ones(len(points)), True
    for index in range(k):
        coupled = coupled and index < len(old)
        if index < fixed:
            row = old[index]
        elif not (q := metric.shares(rdist * after)).any():
            break
        elif coupled:
            row = lazy_sample(old[index], metric.shares(rdist * before), q, rng)
            coupled = row == old[index]
        else:
            row = int(pick(q, 1, rng)[0])
        rows.append(row)
        fresh = metric.rdist(points, points[row])
        rdist = np.minimum(rdist, fresh, out=fresh) if index else fresh
    return np.array(rows, np.intp)


def _follow(old: Ints | None, before: Mask, problem: Problem, step: int) -> Ints:
    if old is None:
        return problem.seeds  # any D^ℓ sample will do, and this one makes a fair comparison
    if problem.live[old].all() and not (problem.live & ~before).any():
        return old  # a deletion only raises the chances of the rows that are left
    rng = generator(problem.seed, "lazy", step)
    return couple(
        problem.points, before, problem.live, old.tolist(), problem.k, problem.metric, rng
    )


LAZY = Algorithm(
    "The paper's coupling",
    "D^ℓ-sampling that keeps its centers up to the first that must go, and redraws all later ones.",
    Guarantee.CENTERS,
    lambda problem, rows: Solution(problem.points[rows], rows),
    _follow,
)
