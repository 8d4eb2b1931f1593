"""Each step's live picture. It puts its controls in `knobs`, and returns the figures on screen."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering.core import NOISE
from clustering.data.generators import SHAPES
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import catalog, results, traces, tvs
from clustering.engine.inspector import Inspector
from clustering.engine.tally import tally
from clustering.measures.streams import change_floor
from clustering.measures.trials import Trials, deletion_trials
from clustering.methods.table import METHODS
from clustering.ui.algorithms import sampling
from clustering.ui.board import payloads
from clustering.ui.board.component import Board, buttons
from clustering.ui.board.drawing import drawing
from clustering.ui.inspect import trust
from clustering.ui.lesson import scenes
from clustering.ui.playground import boards
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.sensitivity import enumeration, influence, pitfalls, sweeps
from clustering.ui.stream import streaming
from clustering.ui.widgets import controls, words

Facts = dict[str, Any]

_TRIALS = 60


def _trials(scene: Scene, name: str, aimed: bool = False, count: int = _TRIALS) -> Trials:
    """Single deletions from the step's unedited data."""
    whole = scene.at(0)
    run = partial(deletion_trials, METHODS[name], results.problem(whole), count, aimed=aimed)
    key = results.key(whole, "lesson-trials", name, aimed, count)
    return wait_for(key, lambda progress: run(per_seed=4, progress=progress), "Deleting rows…")


def _buttons(workspace: Workspace, knobs: DeltaGenerator, *kinds: str) -> None:
    with knobs:
        buttons(workspace.name, workspace, boards.actions(workspace, *kinds))


def _two_boards(workspace: Workspace) -> None:
    both = boards.Boards(workspace.name, workspace, tools=("delete",))
    st.markdown(boards.result(workspace.scene) if workspace.scene.edits else "Click a point.")
    both.finish()


def reshuffle(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """Our default beside KMeans, on the same deletions."""
    _buttons(workspace, knobs, "random", "undo")
    _two_boards(workspace)
    ours, theirs = (
        _trials(workspace.scene, name).reshuffled.hits for name in ("descent", "kmeans")
    )
    return {"trials": _TRIALS, "ours": ours, "theirs": theirs}


def picking(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """Points sized by their chance of being next."""
    with knobs, controls.row("picking"):
        controls.setting(workspace, "ell", width=215)
    sampling.rounds(workspace, workspace.scene, workspace.name, brief=True)
    asked = results.problem(workspace.scene)
    rdist = np.sort(
        asked.metric.rdist(asked.points, asked.points[results.seeds(workspace.scene)[0]])
    )
    quarters = [part.sum() for part in np.array_split(asked.metric.shares(rdist), 4)]
    return {"near": quarters[0], "far": quarters[-1]}


def three_points(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """Both distributions, exactly."""
    names = {row: f"Delete {letter}" for row, letter in enumerate(enumeration.LETTERS[:3])}
    victim = controls.choice("Point to delete", names, "lesson-victim", knobs)
    tv, chances = enumeration.tiny_case(workspace, workspace.scene, np.arange(3), 2, victim)
    return {"tv": tv, "chance": chances[victim]}


def far_point(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """Each row's TV on a map."""
    _buttons(workspace, knobs, "influential", "undo")
    scene, facts = workspace.scene, Facts(worst=0, mean=0, n=0, shown="none")
    board = influence.tv_map(workspace, scene, workspace.name, tools=("delete",))
    for found in tvs.of_rows(scene, METHODS["race"]):
        board.feed(heat=payloads.tv_heat(scene.live(), found))
        values = found.value
        facts = {"worst": values.max(), "mean": values.mean(), "n": len(values)}
        facts["shown"] = f"{words.chance(found[values.argmax()])} ({found.kind})"
    return facts


def k_over_n(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """Real deletions beside k/n."""
    shapes = {name: SHAPES[name].label for name in ("blobs", "uniform", "heavy", "rings")}

    def change(shape: str) -> None:
        scene = workspace.scene
        workspace.open(scenes.generated(shape, scene.rows, scene.settings.k), example=True)

    with knobs, controls.row("shape"):
        picker = partial(st.selectbox, "Data", list(shapes), format_func=shapes.__getitem__)
        controls.mirror(
            picker, "lesson-shape", getattr(workspace.scene.data.source, "shape", ""), change
        )
    pairs = sweeps.seeding_sweep(workspace.scene, "n", 500)
    return {"within": sweeps.agreement(pairs), "dots": len(pairs), "trials": pairs[0][0].trials}


def coupling(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """A fresh seed, the same seed, and a coupling."""
    with knobs, controls.row("coupling"):
        controls.setting(workspace, "k", width=165)
    fresh, same, coupled = (rate.value for rate in pitfalls.reruns(workspace.scene).values())
    return {"fresh": fresh, "same": same, "coupled": coupled}


def coreset(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """The coreset's draws over all rows, with those ringed that the last deletion changed."""
    scene, drawn = workspace.scene, drawing(workspace.scene.data)
    jitter = controls.switch("Jitter the weights", "lesson-jitter", True, knobs)
    _buttons(workspace, knobs, "random", "undo")
    key = [
        ("big", "larger: a draw, sized by its weight"),
        ("chosen", "changed by the last deletion"),
    ]
    board = Board(workspace.name, workspace, payloads.base(scene, tools=("delete",), key=key))
    method = replace(catalog.coreset(scene, "swap"), eps=scene.settings.eps * jitter)
    asked, (old, new) = (
        results.problem(scene),
        (results.state(s, method).coreset for s in (scene.at(-1), scene)),
    )
    changed = new.rows if len(old.rows) != len(new.rows) else new.rows[old.levels != new.levels]
    (rows, weights), found = new.merged(), results.fit(scene, method)
    labels, sizes = np.full(asked.n, NOISE), np.full(scene.rows, 12, np.uint8)
    labels[rows] = found.labels[rows]
    sizes[results.live(scene)[rows]] = payloads.sizes(weights, 2.5, 7.9)
    title = f"The last deletion changed {len(changed)} of the {len(new.rows)} weighted draws"
    found = payloads.on_all_rows(scene, replace(found, labels=labels))
    state = payloads.clusters(drawn, found, tally(scene, method, method, True).numbers)
    state["sizes"] = sizes
    state["title"] = title if scene.edits else "The weighted draws"
    board.show(state | {"chosen": payloads.marks(drawn, asked.points[changed])})
    plain, blurred = (rate.value for rate in pitfalls.jitter_rates(scene.at(0)).values())
    return {"m": method.size, "n": scene.rows, "plain": plain, "blurred": blurred}


def stream(workspace: Workspace, _: DeltaGenerator) -> Facts:
    """The race on a shuffled stream."""
    scene = workspace.scene
    streaming.player(workspace, scene, "random", [METHODS["race"]], name=workspace.name, brief=True)
    times, asked = traces.trace(scene, "random", METHODS["race"]).times, results.problem(scene)
    floor = change_floor(asked.points, asked.k)[-1]
    late = int((times > scene.rows / 2).sum())
    return {"n": scene.rows, "changes": len(times), "late": late, "floor": floor}


def two_couplings(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """The race beside the paper's coupling, as centers are deleted."""
    _buttons(workspace, knobs, "center", "undo")
    _two_boards(workspace)
    race, lazy = (_trials(workspace.scene, name, True).replaced.mean() for name in ("race", "lazy"))
    return {"trials": _TRIALS, "k": workspace.scene.settings.k, "race": race, "lazy": lazy}


def hostile_order(workspace: Workspace, _: DeltaGenerator) -> Facts:
    """The race on a stream in which every arrival lies farther out than all before it."""
    scene = workspace.scene
    streaming.player(workspace, scene, "file", [METHODS["race"]], name=workspace.name, brief=True)
    outward, shuffled = (
        traces.trace(scene, o, METHODS["race"]).inconsistency for o in ("file", "random")
    )
    return {"n": scene.rows, "outward": outward, "shuffled": shuffled}


def aimed_deletions(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """The race's seeds, with a button that aims at them."""
    _buttons(workspace, knobs, "center", "undo")
    scene = workspace.scene
    boards.Boards(workspace.name, workspace, 1, tools=("delete",)).finish()
    aimed, blind = _trials(scene, "race", True), _trials(scene, "race", count=1_000)
    return {"aimed": aimed.changed.value, "blind": blind.changed.value}


def mere_noise(workspace: Workspace, knobs: DeltaGenerator) -> Facts:
    """Inspect's verdicts on data that has no clusters."""
    with knobs, controls.row("noise"):
        controls.setting(workspace, "k", width=165)
    case = Inspector(workspace.scene, False, wait_for)
    base = payloads.base(workspace.scene, key=[("center", "center")])
    Board(workspace.name, workspace, base).show(trust.picture(case, case.rows[:0]))
    trust.verdict_table(case.verdicts)
    clusters = case.verdicts.clusters
    least = min(cluster.jaccard for cluster in clusters)
    return {"stability": least, "trusted": sum(cluster.trustworthy for cluster in clusters)}
