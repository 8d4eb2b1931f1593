"""Phrases that pages, reports and the command line share."""

from collections.abc import Sequence

from clustering.core import Ints

LISTED = 12


def count(number: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(items: Sequence[object] | Ints) -> str:
    """A list, cut short if it is long."""
    return ", ".join(map(str, items[:LISTED])) + ", …" * (len(items) > LISTED)


def skipped(ids: Sequence[int] | Ints) -> list[str]:
    """A sentence on the rows that could not be used, if there are any."""
    why = "with a gap or an infinity in a chosen column"
    return [f"Skipped {count(len(ids), 'row')} {why}: {first_few(ids)}."] if len(ids) else []
