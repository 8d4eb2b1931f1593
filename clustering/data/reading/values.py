"""Tables from Python values, as spreadsheets and JSON give them."""

import datetime
import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import Any

import pyarrow as pa

from clustering import limits
from clustering.data.reading import arrow
from clustering.data.reading.layout import find_layout
from clustering.data.reading.numbers import is_number, reads_both_ways
from clustering.data.reading.refusals import MARGIN, NO_ROWS, check_shape
from clustering.data.reading.table import Table, as_text, build_table
from clustering.data.reading.tidying import tidy_table

Values = Sequence[Any]


def spell(value: Any) -> str:
    """A value as the text of a cell."""
    if type(value) is str:
        return value
    if type(value) is float:
        return repr(value).removesuffix(".0")
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ")
    return "" if value is None else str(value)


def table_of_rows(rows: Iterable[Values], width: int) -> Table:
    """The table in rows of values, which may start with a header."""
    rows = iter(rows)
    head = list(islice(rows, min(MARGIN, 10 + 20_000 // max(width, 1))))
    if not any(spell(value).strip() for row in head for value in row):
        raise ValueError(NO_ROWS)
    cell = _speller(chain.from_iterable(head))
    layout = find_layout([[*map(cell, row), *[""] * (width - len(row))] for row in head[:200]])
    cells = (list(map(cell, row)) for row in islice(chain(head, rows), layout.start, None))
    return tidy_table(arrow.transposed(cells, width), layout)


def _speller(values: Iterable[Any]) -> Callable[[Any], str]:
    """Among numbers typed with a decimal comma, a true 1.234 must not pass for 1234."""

    def beyond_doubt(value: Any) -> str:
        text = spell(value)
        return text + "0" if type(value) is float and reads_both_ways(text) else text

    commas = any(isinstance(value, str) and "," in value and is_number(value) for value in values)
    return beyond_doubt if commas else spell


def _column(values: Values) -> pa.ChunkedArray:
    """Numbers stay numbers, where Arrow can hold them exactly; anything else becomes text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds and (kinds <= {int, float} or kinds == {str}):
        with suppress(ValueError, OverflowError):
            column = pa.chunked_array([pa.array(values)])
            return as_text(column) if str in kinds else column
    return pa.chunked_array([arrow.strings(map(_speller(values), values))])


def read_json(text: bytes) -> Table:
    """Records, rows or columns in JSON, or one record a line."""
    commas = text.count(b",")
    check_shape(cells=commas)
    if commas > limits.ROWS:  # count the seams between rows before any row is built
        seams = re.finditer(rb"\}[\s,]+\{|\][\s,]+\[", text)
        check_shape(sum(1 for _ in islice(seams, limits.ROWS + 1)))
    source = text.decode()
    if re.match(r"\s*[{\[].*[}\]][ \t]*[\r\n]\s*[{\[]", source[: 2**16]):
        source = "[" + re.sub(r"(?<=[}\]])(?=[ \t]*[\r\n]\s*[{\[])", ",", source) + "]"
    try:
        value = json.loads(source)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno:,}, column {error.colno:,}"
        raise ValueError(f"The JSON is not valid at {place}: {error.msg}.") from None
    del source
    rows, header = _rows_in(value)
    check_shape(len(rows))
    kinds = set(map(type, rows))
    if kinds == {dict}:
        if {dict, list} & set(map(type, chain.from_iterable(map(dict.values, rows)))):
            rows = [_flattened(row) for row in rows]
        header = list(dict.fromkeys(chain.from_iterable(rows)))
        check_shape(len(rows), len(header))
        return build_table([_column([row.get(key) for row in rows]) for key in header], header)
    if dict in kinds:
        raise ValueError("The JSON mixes records with other values.")
    rows = [row if isinstance(row, list | tuple) else [row] for row in rows]
    width = max(map(len, rows), default=0)
    check_shape(len(rows), width)
    if header and len(header) == width:
        return build_table(list(map(_column, zip_longest(*rows))), header)
    return table_of_rows(rows, width)


def _rows_in(value: Any) -> tuple[list[Any], list[str] | None]:
    """The rows in a JSON value, and the names of their cells if those are given apart."""
    if isinstance(value, list):
        return value, None
    lists = {key: item for key, item in value.items() if isinstance(item, list) and item}
    if nested := [item for item in lists.values() if isinstance(item[0], list | dict)]:
        return max(nested, key=len), list(map(spell, lists.get("columns", [])))
    if lists:
        if len(set(map(len, lists.values()))) > 1:
            raise ValueError("The lists in the JSON differ in length, so they are not columns.")
        return list(zip(*lists.values(), strict=True)), list(lists)
    parts = [item for item in value.values() if isinstance(item, dict)]
    if parts and len(parts) == len(value):
        if all(key.isdecimal() for key in parts[0]):  # {column: {row: value}}, as pandas writes
            keys = dict.fromkeys(chain.from_iterable(parts))
            check_shape(len(keys), len(parts))
            return [[part.get(key) for part in parts] for key in keys], list(value)
        if len(parts) > 1:
            return [{"id": key, **part} for key, part in value.items()], None
    return _rows_in(max(parts, key=len)) if parts else ([value], None)


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """A record without nesting: {"at": [1, 2]} has the columns at.0 and at.1."""
    flat = {}
    for key, value in record.items():
        if isinstance(value, list) and value and {int, float}.issuperset(map(type, value)):
            value = dict(enumerate(value))
        if isinstance(value, dict) and value:
            flat.update({f"{key}.{inner}": item for inner, item in _flattened(value).items()})
        else:
            flat[key] = value
    return flat
