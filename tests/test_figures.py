"""A figure that appears in two places is the same in both, on real data."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import clustering as c
from clustering.cli import main
from clustering.core.keys import content_keys
from clustering.data.dataset import from_bytes, from_source
from clustering.data.export import csv_bytes
from clustering.data.generators import Recipe
from clustering.data.samples import SAMPLES
from clustering.data.scene import Scene, Settings
from clustering.engine import cache, catalog, results, traces
from clustering.ui.widgets import words
from tests.pages import App, scene_of


def as_file(name):
    records = SAMPLES[name].records()
    return csv_bytes({column: [row[column] for row in records] for column in records[0]})


def sample(name, **settings):
    return Scene(from_source(name), Settings(**{"k": SAMPLES[name].k} | settings))


FAR = Scene(from_source(Recipe("far", 200)), Settings(k=3))


@pytest.mark.parametrize("scene", [sample("airports"), sample("gapminder"), FAR])
def test_a_rows_tv_is_one_figure_everywhere(scene):
    app, points = App(scene), results.problem(scene).points
    found = c.influence(points, scene.settings.k)
    row = int(found.value.argmax())
    figure = words.chance(found[row])
    assert figure in app.show("sensitivity")
    assert app.tip(row) == f"TV {figure} (estimate)"
    saved = app.table("influence.csv")
    np.testing.assert_allclose(saved["TV (estimate)"], found.value)
    assert saved["TV (estimate)"].sum() == pytest.approx(scene.settings.k)
    assert saved["TV (estimate)"].max() <= 1
    app.show("playground")
    assert app.tip(row) == f"TV {figure} (estimate)"
    app.workspace.edit([row])
    assert app.show("playground", {"details": True}).count(figure) == 3  # a sentence, two cells
    assert c.deletion_tv(points, scene.settings.k, [row]).value == found.value[row]


def test_a_far_points_tv_is_sharp_and_right():
    points = results.problem(FAR).points
    exact = sum(p for rows, p in c.exact_distribution(points, 2).items() if 199 in rows)
    for seed in range(5):
        found = c.influence(points, 2, seed=seed)
        assert abs(found.value[-1] - exact) < 4.5 * found.stderr[-1] < 0.05


def test_four_points_at_k_8_are_each_certain():
    app = App(scene_of(np.array([[0.0, 0], [1, 0], [3, 1], [9, 9]]), k=8))
    assert "100% (exact)" in app.show("sensitivity")
    assert app.table("influence.csv")["TV (exact)"].tolist() == pytest.approx([1] * 4)


def test_inspect_is_the_same_on_the_page_in_its_files_and_on_the_command_line(tmp_path, capsys):
    (path := tmp_path / "airports.csv").write_bytes(as_file("airports"))
    outputs = {name: tmp_path / name for name in ("rows.csv", "centers.csv", "report.html")}
    options = zip(("--out", "--centers", "--report"), map(str, outputs.values()), strict=True)
    assert main(["inspect", str(path), "-k", "8", "--json", *sum(options, ())]) == 0
    told = json.loads(capsys.readouterr().out)
    app = App(Scene(from_bytes(path.name, path.read_bytes())))
    app.workspace.suggest_k = False
    text = app.show("inspect", {"inspect-files": True})
    for name, written in outputs.items():
        assert app.downloads[name]() == written.read_bytes()
    for cluster in told["clusters"]:
        assert f"{cluster['jaccard']:.2f} ± {cluster['stderr']:.2f}" in text
    rows = app.table("rows.csv")
    assert np.array_equal(app.states()[0]["labels"], rows["cluster"])
    assert app.tip(7) == f"Confidence {rows['confidence'][7]:.0%} (estimate)"
    strongest = told["influential_rows"][0]
    assert f"row {strongest} ({rows['name'][strongest]})" in outputs["report.html"].read_text(
        "utf-8"
    )
    app.workspace.adjust(left="cheapest")  # as "Open them in the Playground" does
    app.show("playground")
    assert np.array_equal(app.states()[0]["labels"], rows["cluster"])


def test_inspect_states_the_edits_and_a_moved_row_keeps_its_id_and_label():
    scene = Scene(from_bytes("iris.csv", as_file("iris")), Settings(k=3))
    app = App(scene.edited([4, 5]).edited([0], scene.data.raw[[120]] + 0.01))
    stated = "Edited by hand: 2 rows deleted, 1 row moved."
    assert stated in app.show("inspect", {"inspect-files": True})
    assert stated in app.downloads["report.html"]().decode()
    clusters = app.table("rows.csv")["cluster"]
    assert (clusters.isna().sum(), clusters[0]) == (2, clusters[120])


def test_the_summary_says_how_many_of_the_listed_rows_it_removes(tmp_path, capsys):
    np.save(tmp_path / "few.npy", from_source("iris").raw[30:70])
    assert main(["inspect", str(tmp_path / "few.npy"), "-k", "2"]) == 0
    assert "Without the 2 strongest rows" in " ".join(capsys.readouterr().out.split())


def test_the_comparison_its_download_the_sensitivity_page_and_python_agree():
    scene = sample("iris", ell=1.0)
    app, problem = App(scene), results.problem(scene)
    text = app.show("algorithms", {"algorithms-tab": "table", "trials-20": 8})
    saved = app.table("methods.csv").set_index("method")
    for name in ("descent", "kmeans", "ward"):
        found = c.sensitivity(problem.points, 3, name, trials=8, ell=1, keys=problem.keys)
        line = saved.loc[catalog.method(scene, name).title(1.0)]
        assert (line["cost"], line["moved"]) == (found.cost.value, found.moved.value)
        cells = f"{words.factor(found.cost)} | {words.share(found.moved)} | "
        assert cells in text
        assert cells in App(scene).show("sensitivity", {"whose": name, "trials-20": 8})
    assert "KMeans (fitted at ℓ=2)" in text
    assert "HDBSCAN (2 clusters)" in text


def test_at_k_equal_to_n_a_cost_above_zero_is_infinitely_worse():
    scene = scene_of(from_source("carshare").raw[:15], k=15, size=5)
    text = App(scene).show("algorithms", {"algorithms-tab": "table", "trials-20": 2})
    assert re.search(r"A coreset of 5[^|]*clusters\) \| ∞", text)
    assert "| StableKMeans | 1.00 |" in text


def test_looking_at_a_solver_changes_no_other_page():
    app = App(sample("iris", size=30))
    before = app.show("sensitivity", {"whose": "coreset"})
    assert "some of yours" in app.show(
        "algorithms", {"algorithms-tab": "solvers", "solver": "exact"}
    )
    assert app.show("sensitivity") == before
    app.workspace.adjust(solver="exact")
    app.show("sensitivity")
    bounds = c.coreset_influence(results.problem(app.workspace.scene).points, 3, size=30).value
    np.testing.assert_allclose(app.table("influence.csv")["TV (bound)"], bounds)


def test_only_a_method_with_a_tv_is_shown_one():
    for left, shown in (("stable", False), ("greedy", False), ("uniform", True), ("descent", True)):
        app = App(sample("iris", left=left).edited([3]))
        assert ("TV distance" in app.show("playground")) == shown == bool(app.sent("heat"))
    assert "**2.0%** (the TV distance, exact)" in App(
        sample("iris", left="uniform").edited([3])
    ).show("playground")


def test_numbers_and_colours_depend_on_the_scene_alone(monkeypatch):
    app = App(sample("airports"))
    for row in range(6):
        app.workspace.edit([row])
        app.show("playground")
    app.workspace.adjust(k=5)
    for row in range(6, 9):
        app.workspace.edit([row])
        app.show("playground")
    for each in (cache.RESULTS, cache.NOTES):
        monkeypatch.setattr(each, "_entries", type(each._entries)())
        monkeypatch.setattr(each, "_bytes", 0)
    other = App(app.workspace.scene)
    other.show("playground")
    for here, there in zip(app.states().values(), other.states().values(), strict=True):
        assert (sorted(here["slots"]), here["note"]) == ([0, 1, 2, 3, 4], there["note"])
        assert np.array_equal(here["labels"], there["labels"])
    other.workspace.adjust(k=4)
    other.show("data")
    assert "Counting" not in other.states()[0]["note"]


@pytest.mark.parametrize("name", ["race", "lazy", "coreset", "sequential", "doubling", "density"])
def test_a_streams_counter_chart_download_and_python_agree_at_every_playhead(name):
    points = from_source("airports").raw[: 80 if name == "density" else 1_500].round()  # duplicates
    app = App(scene_of(points, k=4, size=10))
    text = app.show("stream", {"stream-left": name, "stream-right": "race", "order": "file"})
    film, playheads = app.sent("film")[-1], np.arange(1, len(points) + 1)
    track, curve = film["tracks"][0], film["charts"][0]["series"][0]
    counter = track["opened"][track["changes"].searchsorted(playheads, "right") - 1]
    assert np.array_equal(counter, curve["y"][curve["x"].searchsorted(playheads, "right") - 1])
    saved = app.table("trace.csv").query("algorithm == @name and event == 'opened'")
    assert np.array_equal(counter, np.sort(saved["rows seen"]).searchsorted(playheads, "right"))
    trace = c.replay(points, 4, algorithm=name, size=10, keys=content_keys(points))
    assert counter.tolist() == [trace.opened_by(seen) for seen in playheads]
    assert f"open {counter[-1]:,} centers on the left" in text
    # Nothing that needs a random order is shown on another.
    assert [each["name"] for each in film["charts"][0]["series"]] == ["left", "right"]
    assert "floor" not in text
    assert b"need a random order" in app.downloads["stream.html"]()


def test_a_method_that_stops_early_is_compared_on_the_rows_that_it_saw():
    app = App(scene := sample("airports", k=3))
    text = app.show("stream", {"stream-right": "stable"})
    left, right = (
        traces.trace(scene, "random", catalog.method(scene, n)) for n in ("race", "stable")
    )
    assert left.opened_by(400) < left.inconsistency
    counts = f"{left.opened_by(400)} centers on the left and {right.inconsistency:,} on the right"
    assert f"The first 400 arrivals open {counts}" in text


def test_the_coresets_heading_gives_the_mean_and_the_worst():
    app = App(scene := sample("iris", size=50))
    text = app.show(
        "algorithms", {"algorithms-tab": "accuracy", f"demo-{scene.data.digest}": False}
    )
    saved = app.table("coreset-error.csv")
    mean = saved[saved["Coreset size m"] == 50].iloc[0, 2]
    shown = re.search(r"averages ([\d.]+%), and reaches ([\d.]+)%", text)
    assert shown[1] == words.percent(mean)
    assert float(shown[2]) > 100 * mean


def test_a_sweeps_download_holds_all_that_its_chart_needs():
    app = App(scene := sample("iris", ell=1.5))
    controls = {"sensitivity-tab": "sweeps", "sweep": "eps", "of-5000": 10}
    app.show("sensitivity", controls | {f"demo-{scene.data.digest}": False})
    saved = app.table("trade.csv")
    assert saved["eps"].tolist() == [0.05, 0.1, 0.2, 0.5, 1]
    assert saved.loc[0, ["k", "ell", "size", "seed"]].tolist() == [3, 1.5, 200, 0]


def test_a_hostile_column_name_stays_within_its_place():
    content = f"a\u202eb,{'long' * 750},c\n1,2,3\n4,5,7\n2,9,1".encode()
    app = App(Scene(from_bytes("x.csv", content), Settings(k=2)))
    text = app.show("inspect", {"inspect-files": True}) + app.downloads["report.html"]().decode()
    text += str(app.sent("axes"))
    assert "\u202e" not in text
    assert "long" * 30 not in text


def test_the_rows_table_holds_numbers_as_numbers():
    app = App(Scene(from_bytes("countries.csv", as_file("gapminder")), Settings(k=2)))
    app.workspace.suggest_k = False
    app.show("inspect", {"inspect-tab": "rows"})
    shown = app.test.dataframe[0].value
    assert pd.api.types.is_float_dtype(shown["pop"])
