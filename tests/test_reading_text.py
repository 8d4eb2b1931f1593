"""Text as people save and type it."""

import random
import subprocess
import sys

import numpy as np
import pytest

from clustering.data.reading import choose_points, read_table, splitting
from clustering.data.reading.numbers import number

XY = [[1.5, -2.0], [3.0, 4.25]]


def points(text, columns=None):
    return choose_points(read_table(text.encode()), columns)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,-2\n3,4.25",
        "x,y\r\n1.5,-2\r\n3,4.25\r\n\r\n",
        "x,y\r1.5,-2\r3,4.25\r",
        "x;y\n1,5;-2\n3;4,25\n;\n;\n",
        "x\ty\n1,5\t−2\n3\t4,25",
        "sep=;\nx;y\n1.5;-2\n3;4.25",
        "x , y \n 1.5, -2\n   \n3 ,4.25",
        "x,y,,\n1.5,-2,,\n,,,\n3,4.25,,",
        "x,y\n1.5,-2,\n3,4.25,",
        '"x","y"\n"1,5","-2"\n"3","4,25"',
        'name, x, y\n"a, b", 1.5, -2\n"c", 3, 4.25',
        'name,x,y\n"two\nlines, a, b",1.5,-2\n5" disk,3,4.25',
        "A report, 2024,\n,,\nname,x,y\na,1.5,-2\nb,3,4.25\nSource: the lab",
        "x,y\n-,-\n1.5,-2\n3,4.25",
        "Rows:,2\nx,y\n1.5,-2\n3,4.25",
        "Place,Place\nx,y\n(m),(m)\n1.5,-2\n3,4.25",
        "name,x,y\na,1.5,-2\nb,3,4.25\nTotal,4.5,2.25",
        '# it\'s "odd\nx,y\n1.5,-2\n# a,"b\n#9,9\n3,4.25',
        "x,y\n1.5,-2\nx,y\n3,4.25",
        "colour,x,y\n#f00,1.5,-2\n#0f0,3,4.25",
        "```csv\nx,y\n1.5,-2\n3,4.25\n```",
        "| x | y |\n|---|---|\n| 1.5 | -2 |\n| 3 | 4.25 |",
        "# x y\n1.5e0 -2\n+3 4.25",
        "    x      y  \n  1.5     -2 \r\n  3  \t 4.25\n",
        '"x" "y"\n"1" 1.5 -2\n"2" 3 4.25',
        "city        x     y\nNew York  1.5    -2\nOslo        3  4.25",
        "x,y\n$1.50,(2)\n$3,4.25",
    ],
)
def test_each_spelling_gives_the_clean_result(text):
    chosen = points(text)
    assert (chosen.columns, chosen.points.tolist()) == (["x", "y"], XY)
    assert (chosen.ids.tolist(), chosen.skipped) == ([0, 1], 0)


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2\n3,4.25",
        "1,5;-2\n3;4,25",
        "1,5 -2\n3 4,25",
        "Points\n\n1.5 -2\n3 4.25",
        "2\n1.5 -2\n3 4.25",
        "1.5 -2 New York\n3 4.25 Oslo",
        "(1.5, -2)\n(3, 4.25)",
        "[1.5, -2],\n[3, 4.25]",
        "[[ 1.5 -2.  ]\n [ 3.   4.25]]",
    ],
)
def test_no_header(text):
    table = read_table(text.encode())
    assert not table.named
    assert choose_points(table).points.tolist() == XY


def test_smallest_files():
    assert points("1,2\n3,4\n5,6").points.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert points("0,1\n2,3\n4,5").points.tolist() == [[0, 1], [2, 3], [4, 5]]
    assert points("x;y\n1,5;2,5").points.tolist() == [[1.5, 2.5]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,2019,2020\nA,1,2\nB,3,4", ["2019", "2020"]),
        (",0,1\n0,1.5,2.5\n1,2.5,3.5", ["0", "1"]),
        ("0,1\n" + "0.5,1.5\n" * 6, ["0", "1"]),
        ("0,1,cluster\n1.5,2.5,0\n2.5,3.5,1", ["0", "1", "cluster"]),
    ],
)
def test_numbers_as_names(text, names):
    table = read_table(text.encode())
    assert (table.named, table.numeric, table.rows) == (True, names, len(text.split()) - 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    table = read_table("größe;°C\n1,5;2\n3;4".encode(encoding))
    assert table.names == ["größe", "°C"]
    assert table.numbers("größe").tolist() == [1.5, 3]


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN", "null", "?", "#N/A", "-inf", "about 3"])
@pytest.mark.parametrize("header", ["x,y\n", ""])
@pytest.mark.parametrize("at", [0, 2, 4])
def test_rows_with_gaps_are_skipped_and_the_others_keep_their_ids(gap, header, at):
    chosen = points(header + "\n".join(f"{gap if i == at else i / 2},{i * i}" for i in range(5)))
    kept = [i for i in range(5) if i != at]
    assert (chosen.ids.tolist(), chosen.skipped_ids.tolist()) == (kept, [at])
    assert chosen.points.tolist() == [[i / 2, i * i] for i in kept]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('a,b\n"1,234",1\n56,2', [1234, 56]),
        ("a;b\n1,234;1\n5,678;2", [1.234, 5.678]),
        ("a;b\n1.234;0,5\n56;2", [1234, 56]),
        ("a\tb\n1,234\t0.5\n5,678\t2", [1234, 5678]),
        ('a,b\n1.234,"1,2"\n5.678,"3,4"', [1.234, 5.678]),
    ],
)
def test_the_file_settles_what_reads_both_ways(text, values):
    assert read_table(text.encode()).numbers("a").tolist() == values


@pytest.mark.parametrize(
    "cell", ["1,234.5", "1.234,5", "1\u202f234,5", "1'234.5", "€ 1234,5", "１２３４.５", "1.2345E3"]
)
def test_number_spellings(cell):
    assert number(cell) == number(cell, ",") == 1234.5


@pytest.mark.parametrize(
    "cell", ["31.01.2024", "18.00.00", "2024-01-31", "1_0", "0x1", "1,2,3", "1,"]
)
def test_not_numbers(cell):
    assert np.isnan(number(cell))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n3,4,5\n6,7", "Line 3 has 3 cells"),
        ("x y z\n1 2 3\n4 5\n6 7 8", "Line 3 has 2 cells"),
        ("x,y\n1,5,2,5\n3,5,4,5", "names 2 columns"),
        ('x,y,n\n1,2,a\n3,4,"b\n5,6,c\n7,8,d', "Line 3 has a quote"),
        ("a\tb\n1,234\t2,345\n3,456\t4,567", "“1,234” in column “a”"),
        ("x,y\n1e301,2\n3,4", "beyond the limit"),
        ("x,y\n1,\n,2", "Every row has a gap"),
        ("<html><body>", "web page"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        points(text)


def test_rows_that_only_look_like_footnotes_stay():
    assert len(points("firm,a,b\nBP,1,2\nShell,3,4\nTotal,9,1").ids) == 3
    assert points("name,a,b\nAl,1,2\nBo,3,4\nCy,,").skipped_ids.tolist() == [2]


def test_notes():
    rows = "".join(f"{i},5;{-999 if i < 2 else i};{'lost' if i == 3 else i}\n" for i in range(9))
    notes = " ".join(read_table(f"My title\na;b;c\n{rows}".encode()).notes)
    for part in ("“My title”", "decimal mark", "-999 may mark missing values in “b”", "“lost”"):
        assert part in notes


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_in_random_dialects(seed):
    pick, rng = random.Random(seed).choice, np.random.default_rng(seed)
    values = rng.normal(size=(pick([2, 7, 300]), pick([2, 3, 9]))) * pick([1e-200, 1, 1e4, 1e200])
    delimiter, end = pick([",", ", ", ";", "\t", "|", " ", "   "]), pick(["\n", "\r\n"])
    decimal, quote = "." if "," in delimiter else pick(".,"), pick(["", '"'])
    rows = [[repr(v).replace(".", decimal) for v in row] for row in values.tolist()]
    rows = pick([[], [list("abcdefghi")[: values.shape[1]]]]) + rows
    lines = [delimiter.join(quote + cell + quote for cell in row) for row in rows]
    lines.insert(rng.integers(len(lines)), pick(["", "# a note; of 1, or 2"]))
    chosen = points(pick(["", "Title" + end]) + end.join(lines), range(values.shape[1]))
    np.testing.assert_array_equal(chosen.points, values)


@pytest.mark.parametrize("form", ["{},{}", "{:>20} {:>20}", '"{}";"{}"'])
def test_every_cell_of_a_large_file_counts(form):
    values = np.random.default_rng(0).normal(size=(80_000, 2)).round(12)
    lines = [form.format(*row) for row in values.tolist()]
    lines[70_000], lines[75_000] = form.format("−7", 1), form.format("NA", 1)
    values[70_000] = -7, 1
    table = read_table("\n".join(lines).encode())
    np.testing.assert_array_equal(choose_points(table).points, np.delete(values, 75_000, axis=0))
    assert table.cells([75_000, 70_000, 75_000])["0"].to_pylist() == ["NA", "−7", "NA"]


def test_blocks_keep_quoted_line_breaks_and_line_numbers(monkeypatch):
    monkeypatch.setattr(splitting, "BLOCK", 64)
    rows = [f"{i},{i * i}" for i in range(200)]
    table = read_table("\n".join(["n,x,y", *(f'"a\nb",{row}' for row in rows)]).encode())
    assert table.numbers("y").tolist() == [i * i for i in range(200)]
    assert set(table.cells()["n"].to_pylist()) == {"a\nb"}
    assert len(points("\n".join([*rows, "# a comment", *rows, "The end"])).ids) == 400
    with pytest.raises(ValueError, match="Line 201 has 3 cells"):
        points("\n".join([*rows, "1,2,3", *rows]))


def test_text_needs_no_pandas():
    code = (
        "import sys; from clustering.data.reading import *;"
        "t = read_table(b'T\\na;b\\n1,5;\\n;\\n2;3'); choose_points(t), t.notes, t.cells([0]);"
        "sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
