"""Phrases that pages, reports and the command line share."""

from collections.abc import Sequence

from clustering.core import Ints

LISTED = 12


def count(number: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figure(value: float) -> str:
    """A coordinate to five significant digits, but with all its digits before the point."""
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value + 0:.5g}"


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal acts on, or that reverses what follows."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def short(name: str, most: int = 40) -> str:
    """A user's name for something, fit to stand in a sentence of ours."""
    return printable(name if len(name) <= most else name[: most - 1] + "…")


def first_few(items: Sequence[object] | Ints) -> str:
    """A list, cut short if it is long."""
    return ", ".join(short(str(item)) for item in items[:LISTED]) + ", …" * (len(items) > LISTED)


def skipped(ids: Sequence[int] | Ints) -> list[str]:
    """A sentence on the rows that could not be used, if there are any."""
    why = "with a gap or an infinity in a chosen column"
    return [f"Skipped {count(len(ids), 'row')} {why}: {first_few(ids)}."] if len(ids) else []


def edited(changes: str) -> list[str]:
    """A sentence on the edits made by hand, if there are any."""
    return [f"Edited by hand: {changes}."] if changes else []
