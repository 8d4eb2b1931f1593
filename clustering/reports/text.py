"""An inspection as plain text, for a terminal."""

import textwrap

from clustering.inspection import words
from clustering.reports.tables import Report
from clustering.wording import figure, printable, short

_WIDTH = 96
_COORDINATES = 4


def report_text(report: Report) -> str:
    """The findings, a table of the clusters, and the influential rows."""
    verdicts, influence = report.verdicts, report.influence
    rows, columns = words.count(len(report.raw), "row"), ", ".join(map(short, report.data.columns))
    noun = "column" if len(report.data.columns) == 1 else "columns"
    strongest = ", ".join(report.describe(row).removeprefix("row ") for row in influence.rows)
    blocks = [
        _wrapped(f"{report.data.name}: {rows}; {noun} {columns} ({report.scaling})", *report.notes),
        _wrapped(
            f"{words.headline(verdicts)}.",
            words.explanation(verdicts),
            words.suggested(report.suggestion) if report.suggestion else "",
        ),
        _clusters(report),
        _wrapped(
            f"The figures are estimates, from {verdicts.resamples} resamples.",
            words.seeds_or_data(verdicts),
            words.confidence(verdicts),
        ),
        _wrapped(
            words.influential(influence, report.describe),
            f"Most influential rows, counted from 0: {strongest}." if influence.top else "",
            words.removal(report.what_if) if report.what_if else "",
        ),
    ]
    return "\n\n".join(blocks)


def _wrapped(*sentences: str) -> str:
    return "\n".join(textwrap.fill(printable(text), _WIDTH) for text in sentences if text)


def _clusters(report: Report) -> str:
    lines = [["cluster", "rows", "stability", "seed only", "separation", "verdict", "center"]]
    for number, cluster in enumerate(report.verdicts.clusters):
        center = report.centers[number]
        more = ", …" if len(center) > _COORDINATES else ""
        lines.append(
            [
                str(number),
                f"{cluster.size:,}",
                f"{cluster.jaccard:.2f} ± {cluster.stderr:.2f}",
                f"{cluster.seed_jaccard:.2f}",
                f"{cluster.separation:.2f}",
                cluster.verdict,
                ", ".join(map(figure, center[:_COORDINATES])) + more,
            ]
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip(">>>>><<", widths, strict=True))
    return "\n".join(layout.format(*line).rstrip() for line in lines)
