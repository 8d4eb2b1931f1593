"""The paper's coupling: LazySampling (Lemma 4.4), applied round by round (Lemma 4.5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustering.core import Floats, Ints, Mask, Metric, Problem, Solution, generator
from clustering.core.distances import for_passes
from clustering.core.keys import pick
from clustering.methods.interface import Guarantee, Method, Update
from clustering.methods.online.rows import Online, Rows
from clustering.methods.race import race_seeds
lazy from clustering.methods.online.lazy import OnlineLazy


def keeps(p: Floats, q: Floats, u: Floats | float) -> Mask:
    """LazySampling's test: given a uniform u, keep a value with probability min(1, q/p)."""
    return u * p < q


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


@dataclass(frozen=True)
class Lazy(Method):
    """Its state is its centers' rows."""

    label = "The paper's coupling"
    about = (
        "D^ℓ-sampling that keeps its centers up to the first that must go, and redraws the rest."
    )
    guarantee = Guarantee.CENTERS
    order_free = True

    def start(self, problem: Problem) -> Ints:
        return race_seeds(problem)  # any D^ℓ sample will do, and this one makes a fair comparison

    def follow(self, state: Ints, update: Update) -> Ints:
        # A deletion only raises the chances of the rows that are left, so they pass every test.
        if len(update.added) or not update.kept[state].all():
            problem, points = update.after, np.vstack([update.before.points, update.added])
            rng = generator(problem.seed, "lazy", update.number)
            state = couple(points, *update.union(), state.tolist(), problem.k, problem.metric, rng)
        return update.renumbered(state)

    def solve(self, problem: Problem, state: Ints) -> Solution:
        return problem.seeded(state)

    def online(self, rows: Rows, k: int) -> Online:
        return OnlineLazy(rows, k)

    def stream_limit(self, problem: Problem) -> int:
        return max(20_000, 400_000_000 // problem.k**2)  # it opens about k² log n centers
