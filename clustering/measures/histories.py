"""Whether a method's result depends on how its rows came to be there."""

from dataclasses import replace

import numpy as np

from clustering.core import Problem, Progress, Solution, unwatched
from clustering.methods.interface import Method, Update

BATCHES = 8


def grown(method: Method, problem: Problem, progress: Progress = unwatched) -> Solution:
    """The result after the rows have come in batches, in the order of their first column."""
    order = np.argsort(problem.points[:, 0], kind="stable")
    sizes = np.unique(np.linspace(0, problem.n, BATCHES + 1).astype(int).clip(1)[1:])
    before = problem.take(order[: sizes[0]])
    state = method.start(before)
    for number, size in enumerate(sizes[1:], 1):
        progress(number / len(sizes))
        after = problem.take(order[:size])
        state = method.follow(state, Update(before, after, np.ones(before.n, bool), number))
        before = after
    found = method.result(before, state)
    return replace(found.on(np.argsort(order)), seeds=order[found.seeds])
