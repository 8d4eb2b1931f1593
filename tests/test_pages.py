"""Seeded random sequences of edits, undo, settings and page switches, on ordinary and odd data."""

import subprocess
import sys

import numpy as np
import pytest

from clustering.data import storage
from clustering.engine import catalog, results
from clustering.engine.cache import Cache
from clustering.measures.streams import ORDERS
from clustering.methods.table import SOLVERS
from clustering.ui.runtime import gestures
from tests.helpers import blobs, odd_inputs
from tests.pages import App, scene_of

INPUTS = odd_inputs() | {
    "ordinary": blobs(60, 3),
    "one column": blobs(25, 2, d=1),
    "five columns": blobs(40, 3, d=5),
    "none": np.empty((0, 2)),
}
SETTINGS = {
    "k": [1, 2, 3, 50],
    "ell": [1.0, 2.0, 2.5, 60.0],
    "seed": [0, 1, 2**32 - 1],
    "left": catalog.names(),
    "right": catalog.names(),
    "solver": list(SOLVERS),
    "size": [1, 12, 40],
    "eps": [0.01, 1.0],
}
# Each page's controls, with the values that they can take.
CONTROLS = {
    "playground": {
        "more-tools": [True],
        "details": [True],
        "tint": ["cluster", "heat"],
        "edit-measure": ["moved", "edit", "total", "replaced", "cost"],
    },
    "data": {"way": ["Generate", "Samples", "Paste", "Draw"]},
    "algorithms": {
        "algorithms-tab": ["sampling", "clocks", "solvers", "coreset", "accuracy", "table"],
        "solver": list(SOLVERS),
        "trials-20": [2],
    },
    "sensitivity": {
        "sensitivity-tab": ["rows", "exact", "sweeps", "pitfalls"],
        "sweep": ["n", "k", "ell", "size", "eps"],
        "pitfall": ["reruns", "warm", "histograms", "jitter", "lloyd"],
        "whose": catalog.names(),
        "trials-20": [2],
        "of-500": [10],
        "of-5000": [10],
    },
    "stream": {
        "stream-tab": ["one", "one", "one", "many"],
        "stream-left": catalog.names(streaming=True),
        "stream-right": catalog.names(streaming=True),
        "order": list(ORDERS),
    },
    "inspect": {
        "inspect-tab": ["verdicts", "k", "rows", "removal"],
        "inspect-tint": ["cluster", "confidence", "influence"],
    },
}


def any_of(rng, options):
    return options[rng.integers(len(options))]


def random_event(rng, scene, number):
    dim = 3 if scene.data.raw.shape[1] == 3 else 2
    place, row = rng.normal(size=dim).tolist(), int(rng.integers(max(scene.rows, 1)))
    screen = {"matrix": (50 * np.eye(3, 4)).tolist(), "path": rng.normal(0, 60, (4, 2)).tolist()}
    events = [{"type": kind} for kind in ("random", "tenth", "influential", "reset")]
    events += [{"type": "center"}] * ("exact" not in (scene.settings.left, scene.settings.right))
    events += [{"type": "add", "at": place}, {"type": "stamp", "path": [place], "radius": 0.3}]
    events += [{"type": kind} | screen for kind in ("cut", "select")]
    if scene.rows:
        events += [{"type": "delete", "row": row}, {"type": "move", "row": row, "at": place}]
    return any_of(rng, events) | {"number": number}


def centers(scene):
    found = {}
    for name in catalog.names():
        try:
            found[name] = results.fit(scene, catalog.method(scene, name)).centers.tolist()
            assert np.isfinite(found[name]).all()
        except ValueError as error:
            found[name] = str(error)
            assert "exact" in found[name].lower()
    return found


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", INPUTS)
def test_any_sequence_of_actions(name, seed, monkeypatch):
    rng = np.random.default_rng([seed, list(INPUTS).index(name)])
    app = App(scene_of(INPUTS[name], standardize=rng.random() < 0.3))
    workspace = app.workspace
    for number, page in enumerate(rng.permutation([*CONTROLS, "playground"]).tolist()):
        for setting in rng.choice(list(SETTINGS), 2):
            workspace.adjust(**{setting: any_of(rng, SETTINGS[setting])})
        before, earlier = workspace.scene, centers(workspace.scene)
        gestures.apply(workspace, random_event(rng, before, number))
        if (after := workspace.scene).digest != before.digest:
            gestures.apply(workspace, {"type": "undo"})
            assert (workspace.scene.edits, centers(workspace.scene)) == (before.edits, earlier)
            gestures.apply(workspace, {"type": "redo"})
            assert workspace.scene.edits == after.edits
        controls = {key: any_of(rng, values) for key, values in CONTROLS[page].items()}
        app.show(page, controls | {f"demo-{workspace.scene.data.digest}": False})
    shown = centers(workspace.scene)
    monkeypatch.setattr(results, "RESULTS", Cache(2**28, 1_000))  # so that nothing is remembered
    assert centers(storage.from_file(storage.to_file(workspace.scene))) == shown


def test_the_user_is_told_why_there_are_fewer_centers():
    app = App(scene_of(INPUTS["identical"]))
    app.show("playground")
    sent = "".join(str(each.proto) for each in app.test.get("bidi_component"))
    assert "fewer than k = 3 distinct points" in sent


def test_the_tv_of_an_edit_is_exact_on_a_few_points():
    scene = scene_of(np.array([[0.0, 0], [1, 0], [3, 0]]), k=2, left="race").edited([2])
    text = App(scene).show("playground")
    assert "with chance **90%** (the TV distance, exact)" in text


def test_events_count_once_however_often_they_are_sent():
    app = App(scene_of(INPUTS["ordinary"]))
    events = [
        {"type": "delete", "row": row, "workspace": "main", "number": row} for row in (1, 2, 3)
    ]
    events[1] |= {"type": "random"}
    for queue in (events[:2], events, events):
        app.show("playground", {"mailbox": {"events": {"session": app.session.id, "queue": queue}}})
    assert (len(app.workspace.scene.edits), app.session.ack) == (3, 3)


def test_the_first_picture_waits_for_no_heavy_library():
    code = (
        "import sys, app, clustering.ui.playground.boards, clustering.ui.playground.edits;"
        "print({'pyarrow', 'sklearn', 'scipy', 'pandas', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
