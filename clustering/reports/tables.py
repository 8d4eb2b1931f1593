"""An inspection with its source, as the files that people take away."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.core import Floats, Ints
from clustering.data.dataset import Dataset
from clustering.data.export import annotated_rows, csv_bytes
from clustering.data.reading.table import unique_names
from clustering.data.scene import Scene
from clustering.inspection import words
from clustering.inspection.influence import Influence, WhatIf
from clustering.inspection.suggestion import Suggestion
from clustering.inspection.verdicts import Verdicts
from clustering.wording import edited, skipped

_FIGURES = ("size", "jaccard", "stderr", "seed_jaccard", "separation", "verdict", "trustworthy")


@dataclass(frozen=True, eq=False)
class Report:
    """The rows that were inspected, in the file's units and with their ids, and the results."""

    scene: Scene
    raw: Floats
    ids: Ints
    verdicts: Verdicts
    influence: Influence
    suggestion: Suggestion | None = None
    what_if: WhatIf | None = None

    @property
    def data(self) -> Dataset:
        """The data as it was loaded."""
        return self.scene.data

    def describe(self, row: int) -> str:
        """An inspected row, by its id and its name."""
        return self.data.describe(self.ids[row])

    @property
    def centers(self) -> Floats:
        """The centers, in the file's units."""
        return self.data.space.back(self.verdicts.centers)

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed on the way from the file to the points."""
        notes = skipped(self.data.skipped_ids()) + edited(self.scene.changes())
        return notes + (table.notes if (table := self.data.cells()) else [])

    @property
    def scaling(self) -> str:
        """How the columns were scaled, in a word or two."""
        return "standardized" if self.data.standardize else "not scaled"


def rows_csv(report: Report) -> bytes:
    """The original rows, unchanged, with cluster, confidence and influence added."""
    added: dict[str, np.ndarray] = {
        "cluster": report.verdicts.labels,
        "confidence": report.verdicts.confidence,
        "influence": report.influence.values.astype(np.float32),
    }
    if (table := report.data.cells()) is not None:
        own = report.ids < table.rows  # points added by hand have no row in the file
        return annotated_rows(table, report.ids[own], {k: v[own] for k, v in added.items()})
    names = unique_names([*report.data.columns, "row", *added])
    return csv_bytes(dict(zip(names, [*report.raw.T, report.ids, *added.values()], strict=True)))


def centers_csv(report: Report) -> bytes:
    """One line for each cluster: its center in the file's units, and its verdict."""
    d, clusters = len(report.data.columns), report.verdicts.clusters
    names = unique_names([*report.data.columns, "cluster", *_FIGURES])
    figures = [[getattr(cluster, name) for cluster in clusters] for name in _FIGURES]
    columns = [np.arange(len(clusters)), *report.centers.T, *figures]
    return csv_bytes(dict(zip([names[d], *names[:d], *names[d + 1 :]], columns, strict=True)))


def summary(report: Report) -> dict[str, Any]:
    """Everything but the figures for each row, in plain types that JSON can hold."""
    verdicts, influence, suggestion = report.verdicts, report.influence, report.suggestion
    found: dict[str, Any] = {
        "file": report.data.name,
        "rows": len(report.raw),
        "skipped": len(report.data.skipped_ids()),
        "skipped_rows": report.data.skipped_ids().tolist(),
        "columns": list(report.data.columns),
        "standardized": report.data.standardize,
        "seed": report.scene.settings.seed,
        "k": verdicts.k,
        "finding": f"{words.headline(verdicts)}. {words.explanation(verdicts)}",
        "centers": report.centers.tolist(),
        "clusters": [{name: getattr(c, name) for name in _FIGURES} for c in verdicts.clusters],
        "resamples": verdicts.resamples,
        "influential_rows": report.ids[influence.rows].tolist(),
        "refits": [
            {"row": int(report.ids[refit.rows[0]]), "shift": refit.shift, "moved": refit.moved}
            for refit in influence.top
        ],
        "suggestion": None,
        "notes": report.notes,
    }
    if suggestion is not None:
        curves = ("ks", "instability", "separation", "trusted")
        found["suggestion"] = {"k": suggestion.k, "clear": suggestion.clear} | {
            name: getattr(suggestion, name).tolist() for name in curves
        }
    return found
