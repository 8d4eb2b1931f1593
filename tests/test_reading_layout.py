"""What in a file is not a row of data: titles, units, totals and further tables."""

import pytest

from clustering.data.reading import choose_points, read_table

POINTS = [[1.5, 2], [3, 4.5], [5, 6], [7.5, 1]]
PLAIN = "".join(f"{x},{y}\n" for x, y in POINTS)
SPACED = PLAIN.replace(",", " ")
NAMED = "".join(f"{name},{x},{y}\n" for name, (x, y) in zip("abcd", POINTS, strict=True))


def points(text, columns=None):
    return choose_points(read_table(text.encode()), columns)


@pytest.mark.parametrize("repeats", [1, 100])
@pytest.mark.parametrize(
    ("header", "rows", "second", "start"),
    [
        ("x,y\n", PLAIN, f"age,mass\n{PLAIN}", "age mass"),
        ("x,y\n", PLAIN, f",\nTable 2\nx,z\n{PLAIN}", "x z"),
        ("x,y\n", PLAIN, f"y,x\n{PLAIN}", "y x"),
        ("", PLAIN, f"\nüber, (b)\n{PLAIN}", "über"),
        ("x y\n", SPACED, f"\nage mass\n{SPACED}", "age mass"),
        ("# x y\n", SPACED, f"\n# t v\n{SPACED}", "t v"),
        ("n,x,y\n", NAMED, f"\nn,u,v\n{NAMED}", "n u v"),
        ("n,x,y\n", NAMED, f"\nu,v\n{PLAIN}", "u v"),
        ("n,2019,2020\n", NAMED, f"\nn,2021,2022\n{NAMED}", "n 2021 2022"),
    ],
)
def test_a_second_table_is_refused(header, rows, second, start, repeats):
    with pytest.raises(ValueError, match=f"second table seems to start at “{start}"):
        points(header + rows * repeats + second)


@pytest.mark.parametrize("mark", [",", " ", "\t"])
@pytest.mark.parametrize("end", ["", "\n", "\n\n"])
@pytest.mark.parametrize("size", ["{n},2", "2,{n}", "{n},2,7", "{n},2\n"])
@pytest.mark.parametrize("repeats", [1, 100])
def test_a_line_that_gives_the_size_is_no_point(size, repeats, mark, end):
    text = f"{size.format(n=4 * repeats)}\n{(PLAIN * repeats).strip()}{end}"
    chosen = points(text.replace(",", mark))
    assert (chosen.points.tolist(), chosen.ids[0]) == (POINTS * repeats, 0)


@pytest.mark.parametrize(
    "text",
    [
        "3,2\n1,5\n4,4\n7,8",
        f"5,2\n{PLAIN}",
        f"4,3\n{PLAIN}",
        f"3,2\n{PLAIN}\n",
        f"4,2\n{PLAIN}\n1.5,9.5",
        "2,3\n1.5,4\n5,6\n7,8",
    ],
)
def test_a_point_that_resembles_the_size_is_kept(text):
    assert len(points(text).points) == len(text.split())


@pytest.mark.parametrize(
    ("top", "columns", "standardize"),
    [
        ("Sample data, March 2024", ["0", "1"], False),
        ("Store locations, 2024", ["0", "1"], False),
        ("Training data, Test data", ["Training data", "Test data"], True),
        ("x,y\nMetres east of here,Metres north of here", ["x", "y"], False),
        ("Q1,Q2\nHow old are you?,Your income", ["Q1", "Q2"], True),
        ("Source,Census\nAge in years,Pay per hour", ["Age in years", "Pay per hour"], True),
    ],
)
def test_titles_and_descriptions_do_not_name_the_columns(top, columns, standardize):
    chosen = points(f"{top}\n{PLAIN}")
    assert (chosen.columns, chosen.standardize) == (columns, standardize)
    assert (chosen.points.tolist(), chosen.skipped) == (POINTS, 0)


def test_a_first_table_is_not_taken_for_a_title():
    with pytest.raises(ValueError, match="second table"):
        points(f"x,y\n{PLAIN}\nn,u,v\n{NAMED * 2}")


@pytest.mark.parametrize("between", ["X,Y", "\ufeffx,y", "Survey\nx,y\nm,km", "# part two", "```"])
def test_joined_files_are_one_table(between):
    chosen = points(f"Survey\nx,y\nm,km\n{PLAIN}{between}\n{PLAIN}")
    assert (chosen.points.tolist(), chosen.skipped) == (POINTS * 2, 0)


@pytest.mark.parametrize(
    "rows",
    ["e,lost,lost", "e,<0.5,<0.1", "e,lost,", "e,lost,NA", "a,lost,torn", "e,lost,torn\nf,lost,3"],
)
def test_remarks_in_place_of_numbers_are_no_header(rows):
    chosen = points(f"n,x,y\n{NAMED}{rows}\n{NAMED}")
    assert (chosen.points.tolist(), chosen.skipped) == (POINTS * 2, len(rows.split()))


@pytest.mark.parametrize("blank", [" ", "   ", "\t"])
@pytest.mark.parametrize(
    ("top", "columns", "standardize"),
    [
        *[
            (title, ["0", "1"], False)
            for title in ("# my data", "Sample points", "Iris data", "test data", "% 2D points")
        ],
        ("# x y", ["x", "y"], False),
        ("# x y\n# two moons", ["x", "y"], False),
        ("height weight", ["height", "weight"], True),
        ("My points\nHeight Weight", ["Height", "Weight"], True),
        ("# length_mm mass_g", ["length_mm", "mass_g"], True),
        ("# two moons", ["two", "moons"], False),
        ("Old faithful", ["Old", "faithful"], False),
    ],
)
def test_only_a_sure_header_turns_scaling_on(top, columns, standardize, blank):
    chosen = points(f"{top}\n{SPACED.replace(' ', blank)}")
    assert (chosen.columns, chosen.standardize) == (columns, standardize)
    assert (chosen.points.tolist(), chosen.skipped) == (POINTS, 0)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1,5 2,5 -3,25", [1.5, 2.5, -3.25]),
        ("NA 1 2 3,5", [1, 2, 3.5]),
        ("1.234,5 NA lost 2,5 3,5", [1234.5, 2.5, 3.5]),
        ("1,234.5 12.5", [1234.5, 12.5]),
    ],
)
@pytest.mark.parametrize("name", ["mass", "Report, 2024\nBody mass (kg)", '"mass, net"'])
def test_one_name_heads_one_column(name, cells, values):
    assert points("\n".join([name, *cells.split()]), 0).points.ravel().tolist() == values


def test_a_row_like_the_units_keeps_its_id():
    assert points(f"x,y\nlost,lost\n{PLAIN}lost,lost\n{PLAIN}").skipped_ids.tolist() == [4]


def test_pairs_of_whole_numbers():
    for top in ("", "# pairs\n", "Sample points\n", "Pairs\n\n", "x,y\n"):
        assert points(f"{top}1,2\n3,4\n5,6").points.tolist() == [[1, 2], [3, 4], [5, 6]]
    with pytest.raises(ValueError, match="If its commas separate two columns, name both"):
        points("Pairs\n1,2\n3,4\n5,6")


@pytest.mark.parametrize(
    "text",
    [
        f"n,x,y\n{NAMED}{NAMED},34,27",
        f"n,x,y\n{NAMED * 3}合計,51,40.5",
        f"n,x,y\nAll,34,27\n{NAMED}{NAMED}",
        f"n,x,y\n{NAMED}East Total,17,13.5\n{NAMED}West Total,17,13.5\nGrand Total,34,27",
        f"n,x,y\n{NAMED}{NAMED}Total,34,3.4\nSource: the lab",
        f"n,x,y\n{NAMED}Min,1.5,1\nMax,7.5,6\nMean,4.25,3.4\nSD,2.6,2.3",
        f"x y\n{SPACED}Total 17 13.5",
        f"x,y\n\nmmHg,bpm\n{PLAIN}",
        f"x,y\ndegrees_east,degrees_north\n{PLAIN}",
        "".join(f'"{line}"\r\n' for line in f"x,y\n{PLAIN}".split()),
        "+--+--+\n|x|y|\n+--+--+\n" + "".join(f"|{x}|{y}|\n" for x, y in POINTS) + "+--+--+",
    ],
)
def test_totals_units_and_frames_are_left_out(text):
    chosen = points(text)
    assert (chosen.columns, chosen.skipped) == (["x", "y"], 0)
    assert chosen.points.tolist() == POINTS * text.count("4.5")


@pytest.mark.parametrize("last", ["Max,7.5,6", "Average,4.25,9", "Total,2,3\ne,1,1", "e,17,13.5"])
def test_rows_that_only_look_like_totals_stay(last):
    assert len(points(f"n,x,y\n{NAMED}{last}").ids) == 4 + len(last.split())
