"""Files other than plain text, damaged files and the limits."""

import base64
import gzip
import io
import json
import pickle
import random
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from clustering import limits
from clustering.data.reading import choose_points, read_points, read_table
from scripts import fuzz_reader

GAPS = ("", "?", "nan", "NaN")
XY = [[1.234, -2.0], [3.0, 4.25]]
FRAME = pd.DataFrame({"name": ["a", None, "c"], "x": [1.234, None, 3], "y": [-2, 7, 4.25]})
CSV = FRAME.to_csv(index=False).encode()
ARFF = b"""% a comment
@RELATION r
@attribute class {1,2}
@attribute 'the name' string
@attribute x REAL
@attribute y numeric
@data
1,'it\\'s, a',1.234,-2
% another
2,b,?,7
1, 'c',3,4.25
"""
XLS = (  # the x and y of FRAME as an old workbook, deflated
    "eNrtWE1oE1EQ/t5u/knTTU2FVgihYLU/F/Gih3ZV0J4s1YtFBN2aHEpLWkKR1oNWa46C4EnxUiiIl6oo/uAPeutBqOhB"
    "EIREj55ECyJt1nmzbzGNHhpoi8r7ljdvdt7Mm9l982Z/Xi8mS7N3W8uoQS9MVNwoQlUyQS3qn1igcdeVrN9HqLka/xSi"
    "EVrIUBBPGl6F5RrK9S7DwJ3AS6LAR2onMI7+sXwus4k4wDE4QsbQQ1TgBkkSaOGompieZrqF6W3WfMp0H0suM+0h3ZI4"
    "jkW7v3OPyuJBo43HEpDzPmSb9yzZhWYsyCw+f0V4ukHsLww7o3/nQDoQxxxo3fpy+VzBGS0hRQs4hyU3A3zzd+qLjJZv"
    "rlyA5N9Xy8N/kF81AsA03FOc4EXEcc+UIwFknQlnmWqsTErDK72T1KZisgTzlrVWbdkGTuU40SwamU+ynUVFefnWlzeH"
    "hwbskyyZ5jLtFfPt0j9cXJAWZJyA5x3KayfTLqYXedZtzLcyTVEaUt8+0KyYQzOsc4lH28nPbsZbe0cVv5P44ucjj9LF"
    "T3YH8fN95bOp+Xf2LNro4ZIle3nMoFt0i+vXJB7bfi/Uxv/AtOW3IhAxLBW7q55YjVhBjNkkU+9M3h2h9EWNvkl3QbD+"
    "4N77C2eef7XPGTGOKYkfVDCljVFjIzW8e55Ws5o1Gs8ocpNnTTC9GZJR9BpNeCAno5L1CzFoaGhoaGhoaGhobBCEetU3"
    "1Yt/UH1QhNV/nRVqFf2b5L/FUYzRMUEfpgeRp76AqbryZyuCwp9LrNHG/18ocYy8FzCCIY5jpO78pQ9CUX09aza01m8L"
    "1eu/Uk+cG+z/J44OyAU="
)


def npy(array):
    np.save(out := io.BytesIO(), array)
    return out.getvalue()


def zipped(parts):
    with ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.remove(book.active)
    book.save(out := io.BytesIO())
    return out.getvalue()


OFFSET = [[], [], *([None] * 3 + row for row in [["x", "y"], XY[0], ["#N/A", 7], XY[1]])]
FILES = {
    "gzip": gzip.compress(CSV),
    "zip": zipped({"a/data.csv": CSV, "__MACOSX/._data.csv": b"\0", "README.txt": b"Hello"}),
    "arff": ARFF,
    "xlsx": workbook(notes=[["About"], [1]], data=OFFSET, empty=[]),
    "xlsx with text numbers": workbook(s=[["x", "y"], [1.234, "-2,0"], [None, 7], ["3,0", "4,25"]]),
    "xls": zlib.decompress(base64.b64decode(XLS)),
    "parquet": FRAME.assign(at=pd.Timestamp(0, tz="UTC"), tags=[["a"], [], None]).to_parquet(),
    "npy": npy(FRAME[["x", "y"]].to_numpy()),
    "big-endian npy": npy(np.ascontiguousarray(FRAME[["x", "y"]], ">f8")),
    "npy records": npy(FRAME[["x", "y"]].to_records()),
    **{
        o: FRAME.to_json(orient=o).encode()
        for o in ("records", "split", "columns", "values", "table")
    },
    "json lines": FRAME.to_json(orient="records", lines=True).encode(),
    "json lists": json.dumps(FRAME.to_dict("list")).encode(),
    "nested json": b'{"rows": [{"at": [1.234, -2]}, {"at": null}, {"at": [3, 4.25]}]}',
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_points(kind, tmp_path):
    (path := tmp_path / "misnamed.csv").write_bytes(FILES[kind])
    chosen = read_points(path)
    assert (chosen.points.tolist(), chosen.ids.tolist(), chosen.skipped) == (XY, [0, 2], 1)
    assert read_table(FILES[kind]).cells([1])[chosen.columns[0]].to_pylist()[0] in GAPS


def test_arff_labels_are_not_numbers():
    table = read_table(ARFF)
    assert table.numeric == ["x", "y"]
    assert table.cells()["the name"].to_pylist() == ["it's, a", "b", "c"]


def test_sheets():
    data = workbook(small=[["a", "b"], [1, 2]], large=[["c", "d"], [3, 4], [5, 6]], empty=[])
    table = read_table(data)
    assert (table.sheets, table.sheet) == (["small", "large", "empty"], "large")
    assert choose_points(read_table(data, sheet="small")).points.tolist() == [[1, 2]]
    for sheet, cause in (("other", "there are “small”"), ("empty", "“empty” has no rows")):
        with pytest.raises(ValueError, match=cause):
            read_table(data, sheet=sheet)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (npy(np.array([{}], dtype=object)), "pickled"),
        (pickle.dumps(XY), "pickle"),
        (npy(np.zeros((2, 2, 2))), r"shape \(2, 2, 2\)"),
        (npy(np.zeros((2, 2), complex)), "complex"),
        (FILES["npy"][:-4], "cut short"),
        (FILES["gzip"][:-12], "not valid gzip"),
        (FILES["xlsx"][:-40], "not valid xlsx"),
        (FILES["parquet"][:-40], "not valid Parquet"),
        (b'[{"x": 1},\n{"x": }]', "line 2"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "“a.csv”, “b.csv”"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "not valid xls, or has a password"),
        (zipped({"mimetype": "", "content.xml": ""}), "Save it as .xlsx"),
        (b"SQLite format 3" + bytes(99), "not text"),
        (workbook(a=[["x", "y"], *XY, [], ["u", "v"], *XY], b=[["n"], [1]]), "“a”.*second table"),
        (bytes(range(256)), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(data)


def test_paths(tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_bytes(CSV)
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    for name, cause in (("", "folder"), ("b.csv", "Cannot open"), ("a.csv", "larger than")):
        with pytest.raises(ValueError, match=cause):
            read_points(tmp_path / name)


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(("limit", "value"), [("ROWS", 2), ("COLUMNS", 1), ("CELLS", 5)])
def test_limits_hold_for_every_format(kind, limit, value, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(ValueError, match=f"limit of {value} {limit.lower()}"):
        read_table(FILES[kind])


def shared_text_workbook():
    """One long text, which a thousand cells refer to."""
    with ZipFile(io.BytesIO(FILES["xlsx"])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    rows = "".join(f'<row r="{i}"><c r="A{i}" t="s"><v>0</v></c></row>' for i in range(1, 1_000))
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'a' * 9_000}</t></si></sst>"
    return zipped(parts)


@pytest.mark.parametrize(
    "make",
    [
        lambda: gzip.compress(bytes(2**21)),
        lambda: zipped({"a.csv": bytes(2**21)}),
        lambda: pd.DataFrame({"text": ["a" * 9_000] * 1_000}).to_parquet(),
        shared_text_workbook,
    ],
)
def test_bombs(make, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    with pytest.raises(ValueError, match="unpacks to more than"):
        read_table(make())


def test_a_far_cell_does_not_make_a_vast_sheet():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ALL1000000"] = 1
    book.save(out := io.BytesIO())
    with pytest.raises(ValueError, match=r"limit of .* cells"):
        read_table(out.getvalue())


def test_damaged_files_give_a_result_or_a_message():
    rng = random.Random(0)
    for data in fuzz_reader.samples() * 20:
        fuzz_reader.check(fuzz_reader.damaged(data, rng))


def test_damaged_parquet_metadata_never_ends_the_process():
    sink = io.BytesIO()
    pd.DataFrame({"a": ["x", "y"], "l": [[1, 2], [3]]}).to_parquet(sink, row_group_size=1)
    whole, refused = sink.getvalue(), 0
    footer = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")
    for at in range(footer, footer + 600):
        try:
            read_table(whole[:at] + b"\0" + whole[at + 1 :])
        except ValueError:
            refused += 1
    assert refused > 100
