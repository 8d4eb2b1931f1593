"""What the step-by-step views share: the rows that they draw, and a player for their slides."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.core.arrays import Floats, Ints, Progress
from clustering.core.keys import generator
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.engine.cache import RESULTS
from clustering.methods.interface import Problem
from clustering.reports.palette import OURS
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.board.drawing import Drawing, drawing
from clustering.ui.board.payloads import Payload
from clustering.ui.runtime.jobs import wait_for
from clustering.ui.runtime.session import Workspace

MOST_SLIDES = 60
_MOST_ROWS = 12_000


@dataclass(frozen=True, eq=False)
class Stage:
    """A problem, and those of its rows that are drawn. Results always cover all of them."""

    problem: Problem
    drawn: Drawing
    rows: Ints

    @property
    def points(self) -> Floats:
        """The drawn rows' coordinates."""
        return self.problem.points[self.rows]

    @property
    def among_live(self) -> Ints:
        """The drawn rows' places among the live ones."""
        return self.problem.rows.searchsorted(self.rows)

    def picture(self, centers: Floats, slots: Ints | None = None, **more: Any) -> Payload:
        """Centers, with the drawn rows in the colour of the nearest."""
        labels = self.problem.metric.nearest(self.points, centers)[0] if len(centers) else None
        return payloads.clusters(self.drawn, centers, labels, slots) | more


def stage(scene: Scene, also: Ints | None = None) -> Stage:
    """All live rows, or a sample that keeps the seeds, the farthest rows, and `also`."""
    asked = results.problem(scene)

    def sample() -> Ints:
        rdist = asked.metric.nearest(asked.live_points, asked.points[asked.seeds])[1]
        far = asked.rows[np.argpartition(rdist, -100)[-100:]]
        some = generator(0, "drawn").choice(asked.rows, _MOST_ROWS - 100 - asked.k, replace=False)
        return np.unique(np.concatenate([some, far, asked.seeds]))

    rows = (
        asked.rows
        if len(asked.rows) <= _MOST_ROWS
        else RESULTS.get(results.key(scene, "drawn"), sample)
    )
    return Stage(asked, drawing(scene.data), rows if also is None else np.union1d(rows, also))


def thinned(count: int, most: int = MOST_SLIDES) -> list[int]:
    """Step numbers below `count`: all, or the first ones and an even spread of the rest."""
    if count <= most:
        return list(range(count))
    return sorted(
        {
            *range(most // 3),
            *np.linspace(0, count - 1, most - most // 3).round().astype(int).tolist(),
        }
    )


def slide(caption: str, *panels: Payload) -> Payload:
    """One step."""
    return {"caption": caption, "panels": panels}


def line(y: Any, x: Any = None, name: str = "", colour: str = OURS, **look: Any) -> Payload:
    """A series of a chart that follows the playhead."""
    values = np.clip(np.asarray(y, float), 0, 1e30)
    times = np.arange(len(values)) if x is None else np.asarray(x)
    return {"x": times.astype(float), "y": values, "name": name, "colour": colour, **look}


def play(
    workspace: Workspace,
    scene: Scene,
    name: str,
    shown: Stage,
    settings: Hashable,
    make: Callable[[Progress], Payload],
    key: Sequence[tuple[str, str]],
    **options: Any,
) -> Payload:
    """Draw the rows at once, then make the film and hand it to the player. Returns the film."""
    if len(shown.rows) < len(shown.problem.rows):
        key = [*key, ("", f"{len(shown.rows):,} rows drawn; all are clustered")]
    board = Board(name, workspace, payloads.base(scene, rows=shown.rows, key=key, **options))
    ids = scene.data.file_rows, scene.data.ids.sum()  # captions name rows by id
    film = wait_for(results.key(scene, "film", name, settings, ids), make, "Working out the steps…")
    board.feed(film=film | {"id": f"{scene.data.digest}-{film.get('id')}"})
    return film
