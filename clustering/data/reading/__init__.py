"""The one reader behind `read_points`, uploads, pasted text and the command line."""

from clustering.data.reading.files import read_file, read_table
from clustering.data.reading.points import Points, choose_points, read_points
from clustering.data.reading.table import Table

__all__ = ["Points", "Table", "choose_points", "read_file", "read_points", "read_table"]
