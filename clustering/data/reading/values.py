"""Tables from Python values, as spreadsheets and JSON give them."""

import datetime
import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from clustering import limits
from clustering.data.reading import arrow
from clustering.data.reading.layout import find_layout
from clustering.data.reading.numbers import is_number, reads_both_ways
from clustering.data.reading.refusals import MARGIN, NO_ROWS, check_shape
from clustering.data.reading.table import Table, build_table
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


def table_of_rows(rows: Iterable[Values], width: int, header: list[str] | None = None) -> Table:
    """The table in rows of values. Without a header, one is looked for in the first rows."""
    rows = iter(rows)
    head = list(islice(rows, min(MARGIN, 10 + 20_000 // max(width, 1))))
    if not any(spell(value).strip() for row in head for value in row):
        raise ValueError(NO_ROWS)
    texts = (value for row in head for value in row if isinstance(value, str))
    commas = any("," in text and is_number(text) for text in texts)

    def spell_beside_commas(value: Any) -> str:
        """Among numbers typed with a decimal comma, a true 1.234 must not pass for 1234."""
        text = spell(value)
        return text + "0" if type(value) is float and reads_both_ways(text) else text

    cell = spell_beside_commas if commas else spell
    cells = (list(map(cell, row)) for row in chain(head, rows))
    if header is not None:
        return build_table(arrow.transposed(cells, width), header)
    padded = [[*map(cell, row), *[""] * (width - len(row))] for row in head[:200]]
    layout = find_layout(padded)
    return tidy_table(arrow.transposed(islice(cells, layout.start, None), width), layout)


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
    if rows and all(isinstance(row, dict) for row in rows):
        rows = [_flattened(row) for row in rows]
        header = list(dict.fromkeys(chain.from_iterable(rows)))
        check_shape(len(rows), len(header))
        keys = header
        return table_of_rows((list(map(row.get, keys)) for row in rows), len(keys), keys)
    if any(isinstance(row, dict) for row in rows):
        raise ValueError("The JSON mixes records with other values.")
    rows = [row if isinstance(row, list | tuple) else [row] for row in rows]
    width = max(map(len, rows), default=0)
    check_shape(len(rows), width)
    return table_of_rows(rows, width, header if header and len(header) == width else None)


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
    if {dict, list}.isdisjoint(map(type, record.values())):
        return record
    flat = {}
    for key, value in record.items():
        if isinstance(value, list) and value and {int, float}.issuperset(map(type, value)):
            value = dict(enumerate(value))
        if isinstance(value, dict) and value:
            flat.update({f"{key}.{inner}": item for inner, item in _flattened(value).items()})
        else:
            flat[key] = value
    return flat
