"""An inspection with its source, as the files that people take away."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.core import Floats, Ints
from clustering.data.export import annotated_rows, csv_bytes
from clustering.data.reading.table import Table, unique_names
from clustering.data.space import Space
from clustering.inspection import words
from clustering.inspection.influence import Influence, WhatIf
from clustering.inspection.suggestion import Suggestion
from clustering.inspection.verdicts import Verdicts
from clustering.wording import skipped

_FIGURES = ("size", "jaccard", "stderr", "seed_jaccard", "separation", "verdict", "trustworthy")


@dataclass(frozen=True, eq=False)
class Report:
    """The rows that were inspected, in the file's units and with their ids, and the results."""

    name: str
    columns: Sequence[str]
    raw: Floats
    ids: Ints
    space: Space
    standardized: bool
    seed: int
    verdicts: Verdicts
    influence: Influence
    suggestion: Suggestion | None = None
    what_if: WhatIf | None = None
    table: Table | None = None
    skipped_ids: Sequence[int] | Ints = ()

    @property
    def centers(self) -> Floats:
        """The centers, in the file's units."""
        return self.space.back(self.verdicts.centers)

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed on the way from the file to the points."""
        return skipped(self.skipped_ids) + (self.table.notes if self.table else [])

    @property
    def scaling(self) -> str:
        """How the columns were scaled, in a word or two."""
        return "standardized" if self.standardized else "not scaled"


def rows_csv(report: Report) -> bytes:
    """The original rows, unchanged, with cluster, confidence and influence added."""
    added: dict[str, np.ndarray] = {
        "cluster": report.verdicts.labels,
        "confidence": report.verdicts.confidence,
        "influence": report.influence.values.astype(np.float32),
    }
    if report.table is not None:
        own = report.ids < report.table.rows  # points added by hand have no row in the file
        return annotated_rows(report.table, report.ids[own], {k: v[own] for k, v in added.items()})
    names = unique_names([*report.columns, "row", *added])
    return csv_bytes(dict(zip(names, [*report.raw.T, report.ids, *added.values()], strict=True)))


def centers_csv(report: Report) -> bytes:
    """One line for each cluster: its center in the file's units, and its verdict."""
    d, clusters = len(report.columns), report.verdicts.clusters
    names = unique_names([*report.columns, "cluster", *_FIGURES])
    figures = [[getattr(cluster, name) for cluster in clusters] for name in _FIGURES]
    columns = [np.arange(len(clusters)), *report.centers.T, *figures]
    return csv_bytes(dict(zip([names[d], *names[:d], *names[d + 1 :]], columns, strict=True)))


def summary(report: Report) -> dict[str, Any]:
    """Everything but the figures for each row, in plain types that JSON can hold."""
    verdicts, influence, suggestion = report.verdicts, report.influence, report.suggestion
    found: dict[str, Any] = {
        "file": report.name,
        "rows": len(report.raw),
        "skipped": len(report.skipped_ids),
        "skipped_rows": np.asarray(report.skipped_ids).tolist(),
        "columns": list(report.columns),
        "standardized": report.standardized,
        "seed": report.seed,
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
