"""One HTML file that holds a whole inspection, with no script and nothing to fetch."""

from importlib.resources import files
from itertools import accumulate

lazy from jinja2 import Environment, StrictUndefined

from clustering.data.names import name_column
from clustering.inspection import verdicts, words
from clustering.reports import palette
from clustering.reports.figures import draw_curves, draw_map
from clustering.reports.tables import Report, centers_csv, rows_csv, summary
from clustering.wording import figure, first_few, short

__all__ = ["Report", "centers_csv", "report_html", "rows_csv", "summary"]

_COLUMNS = 8  # of the file's, in a table
_CELL, _LINE = 36, 80  # characters


def report_html(report: Report) -> bytes:
    """The report. The template escapes every value."""
    engine = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    source = files("clustering.reports").joinpath("report.html").read_text(encoding="utf-8")
    suggestion = report.suggestion
    names, *cells = _strongest_cells(report)
    page = engine.from_string(source).render(
        report=report,
        map=draw_map(report),
        curves=draw_curves(suggestion) if suggestion and len(suggestion.ks) else None,
        names=names,
        cells=cells,
        most_columns=_COLUMNS,
        figure=figure,
        short=short,
        first_few=first_few,
        words=words,
        palette=palette,
        thresholds=verdicts,
    )
    return page.encode(errors="replace")


def _strongest_cells(report: Report) -> list[list[str]]:
    """The influential rows as the file has them, under a header, in the columns that fit."""
    rows, table = report.influence.rows, report.data.cells()
    if table is None or (report.ids[rows] >= table.rows).any():
        cells = {
            name: list(map(figure, report.raw[rows, j]))
            for j, name in enumerate(report.data.columns)
        }
    else:
        names = list(
            dict.fromkeys([*filter(None, [name_column(table)]), *report.data.columns, *table.names])
        )[:_COLUMNS]
        cells = table.cells(report.ids[rows]).select(names).to_pydict()
    columns = [[short(text, _CELL) for text in (name, *texts)] for name, texts in cells.items()]
    ends = accumulate(max(map(len, column)) + 2 for column in columns)
    fitting = [column for column, end in zip(columns, ends, strict=True) if end <= _LINE]
    return [list(line) for line in zip(*fitting, strict=True)]
