import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from clustering.cli import main


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def inspect(capsys):
    def run(content, *options):
        save(content)
        assert main(["inspect", "in.csv", "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def save(content):
    with open("in.csv", "w", encoding="utf-8") as file:
        file.write(content)


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def written(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def people(n):
    """Three groups, two of which differ only in age."""
    middles = np.array([[25, 30], [60, 30], [45, 90]])
    return (middles[np.arange(n) % 3] + np.random.default_rng(0).normal(0, 3, (n, 2))).round(2)


def test_the_json_and_the_files_agree(inspect):
    rows = people(90).tolist()
    rows[4][1], rows[50] = "NA", [45, 125]
    outputs = ["--out", "rows.csv", "--centers", "centers.csv", "--report", "report.html"]
    found = inspect(table("age,income", rows), *outputs)
    assert (found["rows"], found["skipped"], found["skipped_rows"]) == (89, 1, [4])
    assert (found["columns"], found["k"]) == (["age", "income"], 3)
    assert found["influential_rows"][0] == 50
    np.testing.assert_allclose(sorted(found["centers"]), [[25, 30], [45, 90], [60, 30]], atol=3)
    labels = [row["cluster"] for row in written("rows.csv")]
    assert (len(labels), labels[4]) == (90, "")
    for number, cluster in enumerate(found["clusters"]):
        assert (cluster["verdict"], cluster["trustworthy"]) == ("highly stable", True)
        assert cluster["jaccard"] >= 0.85
        assert cluster["size"] == labels.count(str(number))
    centers = [[float(row["age"]), float(row["income"])] for row in written("centers.csv")]
    assert centers == found["centers"]
    with open("report.html", encoding="utf-8") as file:
        assert "<h1>All 3 clusters can be trusted</h1>" in file.read()


def test_the_summary_is_on_standard_output_and_progress_on_standard_error():
    save(table("age,income", people(60)))
    command = [sys.executable, "-m", "clustering", "inspect", "in.csv", "-k", "3"]
    home = {"PYTHONPATH": sys.modules["clustering"].__path__[0] + "/..", "PYTHONUTF8": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=home, check=True)
    assert done.stdout.startswith("in.csv: 60 rows; columns age, income (standardized)")
    assert "All 3 clusters can be trusted." in done.stdout
    assert done.stderr.splitlines() == ["Resampling…", "Refitting…", "Comparing…"]


def test_three_rows_without_a_header_are_three_points(inspect):
    found = inspect("1,2\n3,4\n5,6", "-k", "5")
    assert (found["rows"], found["k"], found["centers"]) == (3, 3, [[1, 2], [3, 4], [5, 6]])
    assert "only 3 distinct rows" in found["finding"]


def test_decimal_commas(inspect):
    assert inspect("x;y\n1,5;2,5")["centers"] == [[1.5, 2.5]]


def test_ids_are_exported_unchanged(inspect):
    ids = ["1234567890123456789", "", "007"]
    found = inspect(table("id,a,b", zip(ids, (1, 5, 9), (4, 2, 7), strict=True)), "--out", "o.csv")
    assert (found["columns"], found["rows"]) == (["a", "b"], 3)
    assert [row["id"] for row in written("o.csv")] == ids


def test_the_unit_of_a_column_is_no_matter(inspect):
    labels = []
    for factor in (1, 1_000):
        inspect(table("age,income", people(150) * [1, factor]), "-k", "3", "--out", "o.csv")
        labels.append([row["cluster"] for row in written("o.csv")])
    assert labels[0] == labels[1] == labels[0][:3] * 50


def test_one_edited_cell_of_a_large_file_changes_the_result(inspect):
    rows = people(50_000)
    before = inspect(table("x,y", rows), "-k", "3")
    rows[31_234, 0] += 30
    after = inspect(table("x,y", rows), "-k", "3")
    assert after["centers"] != before["centers"]
    assert after["influential_rows"][0] == 31_234


def test_columns_and_scaling_can_be_chosen(inspect):
    options = ["-k", "1", "--columns", "c", "0", "--no-standardize"]
    found = inspect("a,b,c\n1,5,10\n4,6,30", *options)
    assert (found["columns"], found["standardized"]) == (["c", "a"], False)
    assert found["centers"] == [[20, 2.5]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "required: FILE"),
        (["absent.csv"], "absent.csv"),
        (["."], "folder"),
        (["in.csv", "-k", "0"], "k must be a whole number from 1 to 200"),
        (["in.csv", "-k", "201"], "k must be a whole number from 1 to 200"),
        (["in.csv", "-k", "many"], "invalid int value"),
        (["in.csv", "--seed", "-1"], "the seed must be"),
        (["in.csv", "--colour"], "unrecognized arguments"),
        (["in.csv", "--columns", "x", "height"], "height"),
        (["in.csv", "--columns", "x", "name"], "name"),
        (["in.csv", "--out", "./in.csv"], "Will not overwrite the input"),
        (["in.csv", "--out", "a", "--report", "a"], "Two outputs"),
        (["in.csv", "--out", "."], "it is a folder"),
        (["in.csv", "--report", "absent/r.html"], "there is no folder"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, capsys, tmp_path):
    save("x,y,name\n1,2,a\n3,5,b")
    assert main(["inspect", *arguments]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert err.startswith("kstable: error: ")
    assert cause in err
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_help_and_version(capsys):
    assert main(["--help"]) == main(["--version"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("usage: kstable [FILE]")
    assert lines[-1].removeprefix("kstable ").replace(".", "").isdigit()


def run_command(*options, before="", **streams):
    code = f"{before}\nimport sys, clustering.cli as cli; sys.exit(cli.main())"
    home = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    command = [sys.executable, "-B", "-c", code, "inspect", "in.csv", "-k", "3", *options]
    return subprocess.run(command, env=home, check=False, **streams)


def test_the_files_are_written_even_if_nobody_reads_the_output():
    save(table("age,income", people(60)))
    reading, writing = os.pipe()
    os.close(reading)
    done = run_command("--out", "rows.csv", stdout=writing, stderr=writing)
    os.close(writing)
    assert (done.returncode, len(written("rows.csv"))) == (0, 60)


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
def test_a_full_disk_leaves_the_old_file(tmp_path):
    save(table("age,income", people(600)))
    Path("old.csv").write_text("old")
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4_000, 4_000))"
    done = run_command("--out", "old.csv", before=full, capture_output=True)
    assert (done.returncode, b"Cannot write old.csv" in done.stderr) == (2, True)
    assert Path("old.csv").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "old.csv"]


def test_an_interruption_leaves_the_old_file(monkeypatch, tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    save(table("age,income", people(60)))
    Path("old.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    assert main(["inspect", "in.csv", "-k", "3", "--out", "old.csv"]) == 130
    assert (Path("old.csv").read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_an_output_keeps_its_link_and_its_mode(inspect):
    Path("private.csv").touch(0o600)
    Path("link.csv").symlink_to("private.csv")
    inspect(table("age,income", people(60)), "-k", "3", "--out", "link.csv")
    assert (Path("link.csv").is_symlink(), len(written("private.csv"))) == (True, 60)
    assert Path("private.csv").stat().st_mode & 0o777 == 0o600
