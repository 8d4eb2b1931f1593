"""What a download holds."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from clustering.data.export import annotated_rows, csv_bytes
from clustering.data.reading import choose_points, read_table


def rows(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_kinds_of_column():
    data = csv_bytes(
        {
            "int": np.array([2**63 + 1, 0], dtype=np.uint64),
            "float": np.array([-1.5, np.nan]),
            "list": [np.float64(0.1), None],
            "bool": np.array([True, False]),
            "series": pd.Series(["a", None]),
            "nullable": pd.Series([None, True], dtype="boolean"),
        }
    )
    assert rows(data)[1:] == [
        ["9223372036854775809", "-1.5", "0.1", "true", "a", ""],
        ["0", "", "", "false", "", "true"],
    ]


def test_floats_survive_exactly():
    values = np.random.default_rng(0).normal(size=200_000) * 1e-200
    np.testing.assert_array_equal(read_table(csv_bytes({"a": values})).numbers("a"), values)


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "-A1", "@SUM(1)", " =1", "\t1", "-1-1"])
def test_formulas_stay_text(text):
    assert rows(csv_bytes({text: [text]})) == [["'" + text]] * 2


@pytest.mark.parametrize(
    "text", ["-1.5", "+3", "-1,5", "-1e-7", "-5%", "-", "", "<b>x</b>", 'a,"b"\nc', "a;=1", "Zoë"]
)
def test_other_text_is_untouched(text):
    assert rows(csv_bytes({"a": [text]})) == [["a"], [text]]


def test_only_non_ascii_text_gets_a_byte_order_mark():
    assert csv_bytes({"a": [1], "b": ["c"]}) == b"a,b\n1,c\n"
    assert csv_bytes({"é": []}) == "é\n".encode("utf-8-sig")


def test_original_rows_come_back_unchanged():
    table = read_table(b"id,x,y\n1234567890123456789,1.50,2\n,NA,3\n007,4e0,+5\n")
    data = annotated_rows(table, [2, 0], {"cluster": np.array([1, 0]), "p": np.array([0.5, 1])})
    assert data == b"id,x,y,cluster,p\n1234567890123456789,1.50,2,0,1\n,NA,3,,\n007,4e0,+5,1,0.5\n"


def test_a_clash_of_names_loses_nothing():
    table = read_table(b",cluster,cluster,cluster_3\n0,1,2,3\n")
    data = annotated_rows(table, [0], {"cluster": np.array([9])})
    assert rows(data) == [["", "cluster", "cluster", "cluster_3", "cluster_4"], list("01239")]


def test_decimal_commas_come_back():
    table = read_table(b"x;y\n1,5;-2,25\n3;4\n")
    data = annotated_rows(table, [0, 1], {"p": np.array([0.125, 1.234])})
    assert data == b"x;y;p\n1,5;-2,25;0,125\n3;4;1,234\n"
    assert read_table(data).numbers("p").tolist() == [0.125, 1.234]


@pytest.mark.parametrize("text", ["1,2\n3,\n5,6", "1,5 2\n3 4", "a;b\n1.5;2\n3;4", "[[1,2],[3,4]]"])
def test_a_download_reads_back(text):
    table = read_table(text.encode())
    chosen = choose_points(table)
    again = read_table(annotated_rows(table, chosen.ids, {"cluster": chosen.ids}))
    assert again.cells().drop_columns("cluster") == table.cells()
    np.testing.assert_array_equal(choose_points(again, chosen.columns).points, chosen.points)


def test_bad_arguments():
    table = read_table(b"1,2\n3,4")
    with pytest.raises(ValueError, match="one length"):
        csv_bytes({"a": [1], "b": [1, 2]})
    with pytest.raises(ValueError, match="1 values for 2 rows"):
        annotated_rows(table, [0, 1], {"a": [1]})
    with pytest.raises(ValueError, match="between 0 and 1"):
        annotated_rows(table, [2], {"a": [1]})
