"""What the step-by-step views share: the rows that they draw, and a player for their slides."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from clustering.core import Floats, Ints, Problem, Progress, generator
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import results
from clustering.engine.cache import RESULTS
from clustering.reports.palette import OURS
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.board.drawing import Drawing, drawing
from clustering.ui.board.payloads import Payload
from clustering.ui.runtime.waiting import wait_for

MOST_SLIDES = 60
_MOST_ROWS = 12_000


@dataclass(frozen=True, eq=False)
class Stage:
    """A problem, and those of its rows that are drawn. Results always cover all of them."""

    problem: Problem
    drawn: Drawing
    rows: Ints

    @cached_property
    def visible(self) -> Problem:
        """The problem on the drawn rows."""
        return self.problem.take(self.rows)

    def picture(self, centers: Floats, numbers: Ints | None = None, **more: Any) -> Payload:
        """Centers, with the drawn rows in the colour of the nearest."""
        found = self.visible.solution(centers)
        return payloads.clusters(self.drawn, found, numbers) | more


def stage(scene: Scene, also: Ints | None = None) -> Stage:
    """All live rows, or a sample that keeps the seeds, the farthest rows, and `also`."""
    asked = results.problem(scene)

    def sample() -> Ints:
        seeds = results.seeds(scene)
        far = np.argpartition(asked.metric.nearest(asked.points, asked.points[seeds])[1], -100)
        some = generator(0, "drawn").choice(asked.n, _MOST_ROWS - 100 - asked.k, replace=False)
        return np.unique(np.concatenate([some, far[-100:], seeds]))

    few = asked.n <= _MOST_ROWS
    rows = np.arange(asked.n) if few else RESULTS.get(results.key(scene, "drawn"), sample)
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
    if len(shown.rows) < shown.problem.n:
        key = [*key, ("", f"{len(shown.rows):,} rows drawn; all are clustered")]
    board = Board(
        name,
        workspace,
        payloads.base(scene, rows=results.live(scene)[shown.rows], key=key, **options),
    )
    ids = scene.data.file_rows, scene.data.ids.sum(), hash(scene.data.names)  # captions name rows
    film = wait_for(results.key(scene, "film", name, settings, ids), make, "Working out the steps…")
    played = {part: film[part] for part in ("slides", "charts", "start") if part in film}
    board.feed(film=played | {"id": f"{scene.data.digest}-{film.get('id')}"})
    return film
