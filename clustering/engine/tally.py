"""What carries on from edit to edit: the clusters' numbers, and the count of reshuffles.

Both depend on the scene alone, so that a link shows every visitor the same colours.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from clustering.core import Ints, checkpoint
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.engine.cache import NOTES
from clustering.measures.matching import carry_numbers, match
from clustering.methods.interface import Method


@dataclass(frozen=True, eq=False)
class Tally:
    """One method, after all of a scene's edits."""

    numbers: Ints  # for each label, the number that people see; none if the method refused
    reshuffles: int | None = 0  # None while earlier edits are still to be replayed


def _key(scene: Scene, method: Method, like: Method) -> tuple[object, ...]:
    return results.key(scene, "tally", method, like)


def _unfolded(scene: Scene, method: Method, like: Method) -> Ints:
    """The method's own numbers, or those of the clusters of `like` that they resemble."""
    found = results.fit(scene, method)
    if method != like and not method.numbered:
        with suppress(ValueError):
            model = results.fit(scene, like)
            if model.clusters <= found.clusters:  # or else some numbers would go unused
                return carry_numbers(np.arange(model.clusters), match(model, found))
    return np.arange(found.clusters)


def _next(scene: Scene, method: Method, like: Method, before: Tally | None) -> Tally:
    so_far, numbers = (before and before.reshuffles) or 0, np.empty(0, np.intp)
    with suppress(ValueError):
        if before is None or len(before.numbers) == 0:
            return Tally(_unfolded(scene, method, like), so_far)
        change = results.change(scene, method)
        numbers, so_far = carry_numbers(before.numbers, change.partners), so_far + change.reshuffled
    return Tally(np.arange(len(numbers)) if method.numbered else numbers, so_far)


def tally(scene: Scene, method: Method, like: Method, patient: bool = False) -> Tally:
    """The tally. Unless `patient`, one that needs more than the last edit replayed is left open."""
    steps = range(len(scene.edits), -1, -1)
    cached = ((step, NOTES.peek(_key(scene.at(step), method, like))) for step in steps)
    known, found = next((pair for pair in cached if pair[1] is not None), (-1, None))
    if not patient and known < len(scene.edits) - 2:
        return Tally(_unfolded(scene, method, like), None)
    for step in range(known + 1, len(scene.edits) + 1):
        then = scene.at(step)
        found = NOTES.put(_key(then, method, like), _next(then, method, like, found))
        checkpoint()
    assert found is not None
    return found
