"""Finds the rows that sum up other rows. A label is no proof: Total is a firm, and Max a name."""

import re
from collections.abc import Callable
from functools import cache
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clustering.core import Floats, Ints
from clustering.data.reading import arrow
from clustering.data.reading.layout import Row
from clustering.data.reading.numbers import decimal_mark, is_number, number, parse

Figures = Callable[[Floats], object]

ENDS = 30  # rows searched at the top and at the foot
TOTAL = r"(?i)\b(sub)?(totals?|totale|totaal|sum|summe|suma|gesamt\w*|overall)\b|^all$"
_MEAN = r"(?i)^(mean|average|avg|mittelwert)\b"
_FIGURES: dict[str, Figures] = {
    TOTAL: lambda values: [values.sum(), values.mean()],
    _MEAN: np.mean,
    r"(?i)^median$": np.median,
    r"(?i)^min(imum)?\.?$": np.min,
    r"(?i)^max(imum)?\.?$": np.max,
    r"(?i)^(count|n)$": len,
    r"(?i)^(sd|st(an)?d(ard)?\.? ?(dev\w*)?)\.?$": lambda v: [v.std(), v.std(ddof=len(v) > 1)],
}


def summary_rows(columns: list[pa.ChunkedArray], numeric: list[int]) -> Ints:
    """The positions of totals and subtotals, and of the statistics at the foot."""
    count = len(columns[0])
    head = arrow.rows(columns, np.arange(min(count, ENDS)))
    tail = arrow.rows(columns, np.arange(max(0, count - ENDS), count))
    found = np.zeros(count, dtype=bool)

    @cache
    def values(j: int) -> Floats:
        return parse(columns[j], decimal_mark([row[j] for row in head + tail]) or ".")

    def agrees(at: int, start: int, end: int, figures: Figures = np.sum) -> list[bool]:
        """For each number in a row, whether it is such a figure of the rows from start to end."""
        pairs = ((values(j)[at], values(j)[start:end][~found[start:end]]) for j in numeric)
        return [_is_figure(v, rest, figures) for v, rest in pairs if np.isfinite(v) and rest.any()]

    for j in {j for row in head + tail for j, cell in enumerate(row) if re.search(TOTAL, cell)}:
        found[arrow.where(pc.match_substring_regex(columns[j], TOTAL))] = True
    marks = [0, *np.flatnonzero(found).tolist(), count]
    for i in range(1, len(marks) - 1, 1 + len(marks) // 200):
        before, at, after = marks[i - 1 : i + 2]
        in_group = _most(agrees(at, before, at)) or _most(agrees(at, at, after))
        if not (in_group or any(agrees(at, 0, count))):
            found[:] = False  # the word is a category or a name
            break

    foot = list(takewhile(bool, map(_label, reversed(tail[1:]))))
    for at, label in enumerate(reversed(foot), count - len(foot)):
        alone = at == count - 1 and label not in (TOTAL, _MEAN)
        if not alone and _most(agrees(at, 0, at, _FIGURES[label])):
            found[at:] = True
            break

    # Without a label, a few small rows may add up to the last by chance.
    if count > (10 if all(tail[-1:] and tail[-1]) else 3) and _stands_out(tail, numeric):
        found[-1] |= sum(agrees(count - 1, 0, count - 1)) > 1
    return np.flatnonzero(found)


def _is_figure(value: float, others: Floats, figures: Figures) -> bool:
    """Whether a value is a figure of the others, but for rounding."""
    others = others[np.isfinite(others)]
    if not len(others):
        return False
    with np.errstate(all="ignore"):
        slack = others.std() / 20 + abs(value - others.mean()) / 200 + abs(value) / 1e9
        return bool(slack < np.inf and (abs(np.asarray(figures(others)) - value) <= slack).any())


def _most(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _label(row: Row) -> str:
    """The key in `_FIGURES` of what a row's label promises, or ""."""
    return next((key for cell in row for key in _FIGURES if re.search(key, cell.strip(" :"))), "")


def _stands_out(rows: list[Row], numeric: list[int]) -> bool:
    """Whether the last row dwarfs the others in two columns, as an unlabelled sum does."""
    last = {j: abs(number(rows[-1][j])) for j in numeric if is_number(rows[-1][j])}
    large = [not any(2 * abs(number(row[j])) >= last[j] for row in rows[:-1]) for j in last]
    return sum(large) > 1
