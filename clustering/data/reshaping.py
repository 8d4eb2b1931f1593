"""The same scene on other columns, another scale or another recipe, with all that can be kept."""

from dataclasses import replace

import numpy as np

from clustering.core import Ints
from clustering.data.dataset import Dataset
from clustering.data.generators import Recipe
from clustering.data.scene import Scene, Settings
from clustering.wording import count

_GONE = -1


def _same_rows(old: Dataset, new: Dataset) -> bool:
    """Whether an id means the same row in both."""
    if isinstance(old.source, Recipe) and isinstance(new.source, Recipe):
        return replace(old.source, spread=new.source.spread) == new.source
    return (old.table is not None and old.table is new.table) or np.array_equal(old.raw, new.raw)


def positions(old: Dataset, new: Dataset) -> Ints:
    """For each loaded row of `old`, its position in `new`; negative if it is not there."""
    if not _same_rows(old, new):
        return np.full(len(old.raw), _GONE)
    by_id = np.full(new.file_rows, _GONE)
    by_id[new.ids] = np.arange(len(new.ids))
    return by_id[old.ids]


def settings_for(scene: Scene, new: Dataset) -> Settings:
    """The scene's settings. A k that matched its generator's groups goes on matching them."""
    old, settings = scene.data.source, scene.settings
    if isinstance(old, Recipe) and isinstance(new.source, Recipe) and settings.k == old.groups:
        return replace(settings, k=new.source.groups)
    return settings


def reshaped(scene: Scene, new: Dataset) -> tuple[Scene, Ints, list[str]]:
    """The scene on the new data; each old row's new position, or a negative; and what was lost."""
    old, rows = scene.data, len(new.raw)
    place = np.append(positions(old, new), np.full(scene.rows - len(old.raw), _GONE))
    related = _same_rows(old, new) or isinstance(new.source, Recipe)
    known = related and set(new.columns) <= set(old.columns)  # whether added points have a place
    columns = [old.columns.index(name) for name in new.columns] if known else []
    steps, lost = [], dict.fromkeys(("deletion", "move", "added point"), 0)
    for edit in scene.edits:
        deleted, added = place[edit.deleted], slice(edit.rows - len(edit.added), edit.rows)
        if edit.is_move and not (known and deleted[0] != _GONE):
            place[added] = deleted  # the row stays where the file has it
            lost["move"] += 1
            continue
        lost["deletion"] += int(((deleted == _GONE) & (edit.deleted < len(old.raw))).sum())
        if known:
            place[added], rows = rows + np.arange(len(edit.added)), rows + len(edit.added)
        else:
            lost["added point"] += len(edit.added)
        steps.append((deleted[deleted != _GONE], edit.added[:, columns]))
    dropped = [count(number, what) for what, number in lost.items() if number]
    return Scene(new, settings_for(scene, new)).replayed(steps), place, dropped
