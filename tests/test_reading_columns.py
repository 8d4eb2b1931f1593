"""Which columns are clustered, and whether they are scaled."""

import numpy as np
import pytest

from clustering.data.reading import choose_points, read_table


def table(header):
    values = np.random.default_rng(0).choice(900, size=(9, header.count(",") + 1), replace=False)
    return read_table("\n".join([header, *(",".join(map(str, row)) for row in values)]).encode())


@pytest.mark.parametrize(
    ("header", "columns", "standardize"),
    [
        ("a,b", ["a", "b"], True),
        ("a,b,c,d", ["a", "b", "c"], True),
        ("w,Z,Y,X", ["X", "Y", "Z"], False),
        ("t,x (m),y (m)", ["x (m)", "y (m)"], False),
        ("depth,lat,lng", ["lng", "lat"], False),
        ("fare,startLatitude,startLongitude", ["startLongitude", "startLatitude"], False),
        ("long_jump,lat_pulldown,age", ["long_jump", "lat_pulldown", "age"], True),
        ("age,price_x,price_y", ["age", "price_x", "price_y"], True),
        (",a,b", ["a", "b"], True),
        ("Unnamed: 0,rownames,CustomerID,user_id,a,humid", ["a", "humid"], True),
        ("a,a,a_2", ["a", "a_3", "a_2"], True),
    ],
)
def test_defaults(header, columns, standardize):
    chosen = choose_points(table(header))
    assert (chosen.columns, chosen.standardize) == (columns, standardize)
    assert chosen.points.flags.c_contiguous
    assert chosen.points.dtype == np.float64


@pytest.mark.parametrize("first", [range(1, 7), range(1006, 1000, -1), ["007", "", *"12345"][:6]])
def test_ids_are_known_by_their_values(first):
    rows = "".join(f"{code},{i * i},{i % 2}\n" for i, code in enumerate(first))
    assert choose_points(read_table(f"who,a,b\n{rows}".encode())).columns == ["a", "b"]
    unnamed = choose_points(read_table(rows.encode()))
    assert (unnamed.columns, unnamed.standardize) == (["1", "2"], False)


def test_a_measurement_may_be_called_index():
    assert read_table(b"index,a\n0.5,1\n0.7,2").numeric == ["index", "a"]


def test_a_column_whose_numbers_come_late_is_numeric():
    found = read_table(b"a,b\n" + b"1,\n" * 1_001 + b"2,3\n" + b"1,\n" * 2_000)
    assert choose_points(found).ids.tolist() == [1_001]


@pytest.mark.parametrize(
    ("given", "columns"),
    [
        (["b", "a"], ["b", "a"]),
        ([np.int64(1), "2"], ["a", "b"]),
        (["0"], ["0"]),
        ("ID", ["id"]),
        (range(4), ["id", "a", "b", "0"]),
    ],
)
def test_given_columns(given, columns):
    found = table("id,a,b,0")
    chosen = choose_points(found, given)
    assert chosen.columns == columns
    np.testing.assert_array_equal(chosen.points.T, [found.numbers(name) for name in columns])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (None, "only “age” is numeric"),
        ([], "at least one"),
        (["age", 2], "chosen twice"),
        (["name"], "text, such as “Al”"),
        (["size"], "no column “size”; there are “id”, “name”, “age”"),
        ([3], "from 0 to 2"),
        ([-1], "from 0 to 2"),
        ([1.5], "name or a 0-based position"),
    ],
)
def test_bad_columns(given, cause):
    with pytest.raises(ValueError, match=cause):
        choose_points(read_table(b"id,name,age\n1,Al,30\n2,Bo,40"), given)


def test_cells_are_as_in_the_file():
    found = read_table(b'id,n,x\n007,"a, b",1.50\n, c ,2e0\n')
    assert found.cells().to_pydict() == {
        "id": ["007", ""],
        "n": ["a, b", " c "],
        "x": ["1.50", "2e0"],
    }
    assert found.cells([]).num_rows == 0
    with pytest.raises(ValueError, match="between 0 and 1"):
        found.cells([2])
