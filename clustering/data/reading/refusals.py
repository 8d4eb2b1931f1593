"""The limits on a file, and the way that messages quote it."""

from collections.abc import Sequence

from clustering import limits

MARGIN = 1_000  # lines allowed beyond the limit on rows, for titles, comments and notes
NO_ROWS = "The file has no rows of data."


class TooLargeError(ValueError):
    """The input is past one of the stated limits."""


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise TooLargeError(f"The file is larger than the limit of {limits.FILE_BYTES >> 20:,} MB.")


def check_unpacked(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        limit = limits.UNPACKED_BYTES >> 20
        raise TooLargeError(f"The file unpacks to more than the limit of {limit:,} MB.")


def check_shape(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for count, limit, what in (
        (rows, limits.ROWS, "rows"),
        (columns, limits.COLUMNS, "columns"),
        (max(cells, rows * columns), limits.CELLS, "cells"),
    ):
        if count > limit:
            raise TooLargeError(f"The table has more than the limit of {limit:,} {what}.")


def second_table(header: Sequence[str]) -> ValueError:
    return ValueError(
        f"A second table seems to start at {quoted(' '.join(header))}. Give each table a file or"
        " sheet of its own; if that line is a row of data, write NA for its missing numbers."
    )


def quoted(text: object, length: int = 50) -> str:
    """A piece of the user's text, short and on one line."""
    head = "".join(c if c.isprintable() else " " for c in str(text)[: 4 * length])
    line = " ".join(head.split())
    return f"“{line}”" if len(line) <= length else f"“{line[: length - 1]}…”"


def listed(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
