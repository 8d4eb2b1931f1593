"""Feeds damaged files to the reader. Each must give a result or a one-line message, and soon.

python -m scripts.fuzz_reader [--seed 0] [--cases 20000] [--seconds 60]
"""

import argparse
import gzip
import io
import random
import sys
import time
import traceback
import warnings
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd

from clustering.data.export import annotated_rows
from clustering.data.reading import choose_points, read_table

SLOW = 2.0  # seconds, for files of a few kB
PIECES = [
    *(bytes([code]) for code in b"\0\t\n\r \"#%'(),-.0;=[\\]e{|}\xff"),
    *(word.encode() for word in ("NA", "inf", "1e999", "1,234", "Total", "@data", "²", "٣", "−")),
    b"\xef\xbb\xbf",
    b"\n\n",
    b"9" * 5_000,
    b"[" * 2_000,
    b" " * 3_000,
]


def samples() -> list[bytes]:
    """One small file of each kind."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(8, 2)).round(3) * [1, 1000], columns=["x", "größe"])
    frame = frame.assign(name=["a", "b, c", "d e", ""] * 2, id=range(8))
    texts = [
        frame.to_csv(),
        "Title\n\n" + frame.to_csv(sep=";", decimal=",", index=False) + "Source: none\n",
        frame.to_csv(sep="\t", header=False),
        frame.iloc[:, :2].to_string(),
        frame.to_json(orient="records"),
        frame.to_json(orient="records", lines=True),
        frame.to_json(orient="split"),
        frame.to_json(),
        "@relation r\n@attribute x real\n@attribute 'y z' real\n@data\n1,?\n% c\n2,3",
        "1,2\n3,4\n5,6",
    ]
    workbook, array = io.BytesIO(), io.BytesIO()
    frame.to_excel(workbook)
    np.save(array, rng.normal(size=(8, 2)))
    binary = [workbook.getvalue(), array.getvalue(), frame.to_parquet(compression=None)]
    packed = [gzip.compress(texts[0].encode(), mtime=0), texts[1].encode("utf-16")]
    return [*map(str.encode, texts), *binary, *packed]


def damaged(data: bytes, rng: random.Random) -> bytes:
    """The file with a few edits; in a workbook, mostly to the XML inside."""
    if data.startswith(b"PK") and rng.random() < 0.8:
        out = io.BytesIO()
        with ZipFile(io.BytesIO(data)) as old, ZipFile(out, "w") as new:
            for name in old.namelist():
                part = old.read(name)
                new.writestr(name, damaged(part, rng) if rng.random() < 0.2 else part)
        return out.getvalue()
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        at, length = rng.randrange(len(data) + 1), rng.choice([0, 1, 1, 5, 40, 1_000])
        piece = rng.choice([b"", rng.choice(PIECES), rng.randbytes(1), data[at : at + length] * 3])
        data = data[:at] + piece + data[at + length :]
    return data


def check(data: bytes) -> None:
    """Raise unless the file gives sound points, or a refusal in the reader's own words."""
    try:
        table = read_table(data)
        assert all(note.isprintable() for note in table.notes)
        table.cells().validate(full=True)
        chosen = choose_points(table)
    except ValueError as error:
        own = "reading" in Path(traceback.extract_tb(error.__traceback__)[-1].filename).parts
        if not (own and str(error).isprintable() and str(error).endswith(".")):
            raise
        return
    assert np.isfinite(chosen.points).all()
    assert len(chosen.ids) + chosen.skipped == table.rows
    assert annotated_rows(table, chosen.ids, {"cluster": chosen.ids})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    files, deadline = samples(), time.monotonic() + options.seconds
    warnings.simplefilter("error", RuntimeWarning)
    case = failures = 0
    while case < options.cases and time.monotonic() < deadline:
        rng = random.Random(f"{options.seed} {case}")
        data, start = damaged(rng.choice(files), rng), time.monotonic()
        try:
            check(data)
            assert time.monotonic() - start < SLOW, "too slow"
        except Exception:
            failures += 1
            print(f"Case {case}: {data[:300]!r}\n{traceback.format_exc(limit=-2)}")
        case += 1
    print(f"{case:,} cases, {failures:,} failures")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
