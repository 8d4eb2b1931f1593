import csv
import io
import json
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from clustering.data.dataset import Dataset, from_bytes
from clustering.data.scene import Scene
from clustering.inspection.influence import find_influence, what_if
from clustering.inspection.suggestion import suggest_k
from clustering.inspection.verdicts import judge_clusters
from clustering.reports.html import Report, centers_csv, report_html, rows_csv, summary
from clustering.reports.text import report_text
from tests import helpers
from tests.helpers import blobs, odd_inputs


class Page(HTMLParser):
    def __init__(self, report):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(report_html(report).decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.texts.append(text.strip())


def inspected(raw, k, standardize=False):
    names, ids = tuple(f"c{j}" for j in range(raw.shape[1])), np.arange(len(raw))
    data = Dataset("data", raw, names, ids, len(raw), standardize)
    start = helpers.inspected(data.space.forward(raw), k)
    results = judge_clusters(*start, resamples=3), find_influence(*start, top=3)
    return Report(Scene(data), raw, ids, *results)


def with_data(report, **changes):
    return replace(report, scene=Scene(replace(report.data, **changes)))


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.fixture(scope="module")
def marked_up():
    lines = ["<b>x</b>,=y,note", *(f"{x},{y},=1+1" for x, y in blobs(40, 2)), "90,90,<i>\x1b[2J"]
    data = from_bytes("<script>.csv", "\n".join(lines).encode())
    problem, base = helpers.inspected(data.space.forward(data.raw), 2)
    return replace(
        inspected(data.raw, 2, data.standardize),
        scene=Scene(data),
        suggestion=suggest_k(problem),
        what_if=what_if(problem, base, [40], trials=2),
    )


def test_a_users_text_stays_text_in_the_page(marked_up):
    page = Page(marked_up)
    assert {"<b>x</b>", "=y", "=1+1", "<script>.csv", "<i>?[2J"} <= set(page.texts)
    assert "script" not in page.tags
    assert page.tags.count("b") == 1  # around the file's name


def test_the_page_fetches_and_runs_nothing(marked_up):
    page = Page(marked_up)
    assert not {"script", "link", "img", "iframe"} & set(page.tags)
    assert not {"src", "href"} & {name for name, _ in page.attributes}


def test_a_users_text_stays_text_in_a_spreadsheet(marked_up):
    rows = cells(rows_csv(marked_up))
    assert rows[0] == ["<b>x</b>", "'=y", "note", "cluster", "confidence", "influence"]
    assert {row[2] for row in rows[1:-1]} == {"'=1+1"}
    assert cells(centers_csv(marked_up))[0][:3] == ["cluster", "<b>x</b>", "'=y"]


def test_a_users_text_cannot_drive_a_terminal(marked_up):
    assert report_text(with_data(marked_up, name="a\x1b[2J\nb")).startswith("a?[2J b: 41 rows")


def test_centers_are_in_the_files_units():
    raw = blobs(90, 3) * [1, 1_000] + 50
    report = inspected(raw, 3, standardize=True)
    means = [raw[report.verdicts.labels == cluster].mean(axis=0) for cluster in range(3)]
    np.testing.assert_allclose(summary(report)["centers"], means)
    np.testing.assert_allclose(np.array(cells(centers_csv(report)))[1:, 1:3].astype(float), means)


def test_rows_without_a_file_are_written_with_their_ids():
    report = with_data(
        replace(inspected(blobs(20, 2), 2), ids=np.arange(20) * 2), columns=("cluster", "y")
    )
    header, *rows = cells(rows_csv(report))
    assert header == ["cluster", "y", "row", "cluster_2", "confidence", "influence"]
    expected = np.column_stack([report.raw, report.ids, report.verdicts.labels])
    assert np.array_equal(np.array(rows, float)[:, :4], expected)


SHAPES = odd_inputs() | {"one column": blobs(30, 2, d=1), "wide": blobs(30, 2, d=12)}


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("kind", SHAPES)
def test_odd_inputs_give_no_nan_in_any_form(kind, standardize):
    report = inspected(SHAPES[kind], 3, standardize)
    assert json.loads(json.dumps(summary(report), allow_nan=False))["rows"] == len(report.raw)
    page = Page(report)
    text = " ".join([*page.texts, *(str(value) for _, value in page.attributes)])
    assert not {"nan", "inf", "-inf", "Mnan"} & {*text.split(), *report_text(report).split()}
    assert len(cells(rows_csv(report))) == len(report.raw) + 1
