"""A scene's inspection, stage by stage. Each stage is worked out when first asked for."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from clustering import inspection
from clustering.core.arrays import Ints, Progress
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.ui.runtime.jobs import wait_for
lazy from clustering.reports.html import Report

T = TypeVar("T")


class Inspector:
    """Results speak of the live rows by their places among them, which `rows` maps back."""

    def __init__(self, scene: Scene, suggest: bool) -> None:
        self.scene, self._suggest = scene, suggest
        self._problem = results.problem(scene)
        self.rows = self._problem.rows
        self.ids = scene.data.ids_of(self.rows)

    def _stage(self, label: str, work: Callable[..., T], *arguments: Any, tag: Hashable = ()) -> T:
        asked = self._problem

        def run(progress: Progress) -> T:
            shared = {"seed": asked.seed, "keys": asked.keys[asked.rows], "progress": progress}
            return work(asked.live_points, *arguments, **shared)

        return wait_for((label, self.scene.digest, asked.seed, arguments[:1], tag), run, label)

    @cached_property
    def suggestion(self) -> inspection.Suggestion:
        """The suggested k, with its curves."""
        return self._stage("Choosing k…", inspection.suggest_k)

    @property
    def k(self) -> int:
        """The number of clusters under inspection."""
        return self.suggestion.k if self._suggest else self.scene.settings.k

    @cached_property
    def clustering(self) -> inspection.Clustering:
        """The clusters alone, for a first picture."""

        def find(*arguments: Any, progress: Progress, **shared: Any) -> inspection.Clustering:
            return inspection.find_clusters(*arguments, **shared)

        return self._stage("Clustering…", find, self.k)

    @cached_property
    def verdicts(self) -> inspection.Verdicts:
        """How far each cluster and each label can be trusted."""
        return self._stage("Resampling…", inspection.judge_clusters, self.k)

    @cached_property
    def influence(self) -> inspection.Influence:
        """Which rows drive the result."""
        return self._stage("Refitting without the top rows…", inspection.find_influence, self.k)

    def without(self, places: Ints) -> inspection.WhatIf:
        """The removal of some rows, beside random ones."""
        label, tag = "Refitting without them…", (len(places), hash(places.tobytes()))
        return self._stage(label, inspection.what_if, self.k, places, tag=tag)

    def report(self) -> Report:
        """Everything, for the downloads."""
        scene, data = self.scene, self.scene.data
        raw = np.vstack([data.raw, scene.added()])[self.rows]
        source = (data.name, data.columns, raw, self.ids, data.space, data.standardize)
        strongest = self.influence.strongest
        removal = self.without(strongest) if len(strongest) > 1 else None
        found = (self.verdicts, self.influence, self.suggestion, removal)
        return Report(*source, scene.settings.seed, *found, data.cells(), data.skipped_ids())
