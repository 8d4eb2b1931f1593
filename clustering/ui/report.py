"""One HTML file that holds a whole inspection, with no script and nothing to fetch."""

from importlib.resources import files

from clustering.measures.inspection import verdicts, words
from clustering.ui import palette
from clustering.ui.report_data import Report, centers_csv, rows_csv, summary
from clustering.ui.report_figures import draw_curves, draw_map
from clustering.ui.report_text import figure

__all__ = ["Report", "centers_csv", "report_html", "rows_csv", "summary"]

_COLUMNS = 8  # of the file's, in a table
_CELL = 60  # characters


def report_html(report: Report) -> bytes:
    """The report. The template escapes every value."""
    from jinja2 import Environment, StrictUndefined

    engine = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    source = files("clustering.ui").joinpath("report.html").read_text(encoding="utf-8")
    suggestion = report.suggestion
    names, cells = _strongest_cells(report)
    page = engine.from_string(source).render(
        report=report,
        map=draw_map(report),
        curves=draw_curves(suggestion) if suggestion and len(suggestion.ks) else None,
        names=names,
        cells=cells,
        most_columns=_COLUMNS,
        figure=figure,
        words=words,
        palette=palette,
        thresholds=verdicts,
    )
    return page.encode(errors="replace")


def _strongest_cells(report: Report) -> tuple[list[str], list[list[str]]]:
    """The influential rows as the file has them, the clustered columns first."""
    rows, table = report.influence.rows, report.table
    if table is None or (report.ids[rows] >= table.rows).any():
        cells = [list(map(figure, row[:_COLUMNS])) for row in report.raw[rows]]
        return list(report.columns[:_COLUMNS]), cells
    names = list(dict.fromkeys([*report.columns, *table.names]))[:_COLUMNS]
    records = table.cells(report.ids[rows]).select(names).to_pylist()
    return names, [
        [text if len(text) <= _CELL else text[:_CELL] + "…" for text in record.values()]
        for record in records
    ]
