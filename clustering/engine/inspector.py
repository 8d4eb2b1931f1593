"""A scene's inspection, for the page and the command line alike."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any

import numpy as np

from clustering.core import Ints, Progress, Solution
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.inspection.influence import Influence, WhatIf, find_influence, what_if
from clustering.inspection.suggestion import Suggestion, suggest_k
from clustering.inspection.verdicts import Verdicts, judge_clusters
from clustering.methods.table import METHODS
lazy from clustering.reports.tables import Report

# Runs a stage, given its cache key, its work and its name. The caller shows the progress.
type Runner = Callable[[Hashable, Callable[[Progress], Any], str], Any]


class Inspector:
    """Each stage is worked out when first asked for. Rows are those of the scene's problem."""

    def __init__(self, scene: Scene, suggest: bool, run: Runner) -> None:
        self._given, self._suggest, self._run = scene, suggest, run
        self.data, self.rows = scene.data, results.live(scene)
        self.ids = scene.ids_of(self.rows)

    @cached_property
    def suggestion(self) -> Suggestion:
        """The suggested k, with its curves."""
        scene = self._given.with_settings(k=1, ell=2.0)
        work = partial(suggest_k, results.problem(scene))
        return self._run(results.key(scene, "suggestion"), work, "Choosing k…")

    @cached_property
    def scene(self) -> Scene:
        """The scene whose left board shows the clusters under inspection."""
        k = self.suggestion.k if self._suggest else self._given.settings.k
        return self._given.with_settings(k=k, ell=2.0, left="cheapest")

    @cached_property
    def clustering(self) -> Solution:
        """The clusters alone, for a first picture."""
        scene = self.scene
        key = results.key(scene, "inspected")
        return self._run(key, lambda _: results.fit(scene, METHODS["cheapest"]), "Clustering…")

    def _stage(self, label: str, stage: Callable[..., Any], *more: Any, tag: Hashable = ()) -> Any:
        work = partial(stage, results.problem(self.scene), self.clustering, *more)
        return self._run(results.key(self.scene, label, tag), lambda p: work(progress=p), label)

    @cached_property
    def verdicts(self) -> Verdicts:
        """How far each cluster and each label can be trusted."""
        return self._stage("Resampling…", judge_clusters)

    @cached_property
    def influence(self) -> Influence:
        """Which rows drive the result."""
        return self._stage("Refitting…", find_influence)

    def without(self, rows: Ints) -> WhatIf:
        """The removal of some rows, beside random ones."""
        return self._stage("Comparing…", what_if, rows, tag=rows.tobytes())

    def describe(self, row: int) -> str:
        """A row, by its id and its name."""
        return self.data.describe(self.ids[row])

    def report(self, curves: bool = True, removal: bool = True) -> Report:
        """Everything, for the outputs. The curves over k and the removal can be left out."""
        scene, data = self.scene, self.data
        raw = np.vstack([data.raw, scene.added()])[self.rows] if scene.edits else data.raw
        suggestion = self.suggestion if curves or self._suggest else None
        found = (self.verdicts, self.influence, suggestion)
        strongest = self.influence.strongest
        removed = self.without(strongest) if removal and len(strongest) > 1 else None
        return Report(scene, raw, self.ids, *found, removed)
