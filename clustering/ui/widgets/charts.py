"""Read-only Plotly charts. Each is declared as series, which are also what its CSV holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any, Literal

import numpy as np
import streamlit as st

from clustering.data.scene import Scene
from clustering.measures.estimate import Rate
from clustering.reports.palette import OURS, THEORY
lazy from clustering.data.export import csv_bytes

Style = Literal["dots", "diamonds", "line", "dashed", "dotted", "bars", "hatched"]
Columns = Callable[[], Mapping[str, Any]]  # a table that is made only if it is asked for

PAIR: tuple[Style, Style] = ("dots", "diamonds")  # ours, and what it is compared with
LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 14}}
_CONFIG = {"displayModeBar": False, "showSendToCloud": False}


@dataclass(frozen=True)
class Series:
    """Values with an optional interval. Series differ in shape too, not in colour alone."""

    name: str
    x: Any
    y: Any
    colour: str = OURS
    style: Style = "dots"
    low: Any = None
    high: Any = None
    options: Mapping[str, Any] | None = None  # passed on to Plotly

    def traces(self) -> list[dict[str, Any]]:
        """Its Plotly traces."""
        x, y, style = np.asarray(self.x).tolist(), np.asarray(self.y, float), self.style
        trace: dict[str, Any] = {
            "type": "scatter",
            "name": escape(self.name, False),
            "x": x,
            "y": y.tolist(),
        }
        if style in ("bars", "hatched"):
            pattern = {
                "shape": "/" if style == "hatched" else "",
                "fillmode": "overlay",
                "solidity": 0.15,
            }
            trace |= {"type": "bar", "marker": {"color": self.colour, "pattern": pattern}}
        elif style in ("dots", "diamonds"):
            symbol = "circle" if style == "dots" else "diamond-open"
            marker = {
                "color": self.colour,
                "size": 10,
                "symbol": symbol,
                "line": {"width": 2, "color": self.colour},
            }
            trace |= {"mode": "markers", "marker": marker}
        else:
            dash = {"dashed": "dash", "dotted": "dot"}.get(style, "solid")
            trace |= {"mode": "lines", "line": {"color": self.colour, "dash": dash, "width": 2.5}}
        trace |= self.options or {}
        if self.low is None:
            return [trace]
        low, high = np.asarray(self.low, float), np.asarray(self.high, float)
        if style in ("line", "dashed", "dotted"):
            band = {"type": "scatter", "mode": "none", "fill": "toself", "opacity": 0.2}
            band |= {"x": x + x[::-1], "y": [*low, *high[::-1]], "fillcolor": self.colour}
            return [band | {"showlegend": False, "hoverinfo": "skip"}, trace]
        whiskers = THEORY if trace["type"] == "bar" else self.colour
        errors = {"array": (high - y).tolist(), "arrayminus": (y - low).tolist(), "color": whiskers}
        return [trace | {"error_y": errors | {"thickness": 1.5, "width": 4}}]


def rates(
    name: str, x: Any, found: Sequence[Rate], colour: str = OURS, style: Style = "dots"
) -> Series:
    """Measured rates with their 95% intervals."""
    low, high = zip(*(rate.interval for rate in found), strict=True)
    return Series(name, x, [rate.value for rate in found], colour, style, low, high)


def axis(title: str, *, log: bool = False, percent: bool = False, **more: Any) -> dict[str, Any]:
    """An axis. A linear one starts at zero."""
    found: dict[str, Any] = {
        "title": {"text": title, "font": {"size": 14}},
        "tickfont": {"size": 13},
    }
    found |= {"type": "log", "minorloglabels": "complete"} if log else {"rangemode": "tozero"}
    return found | ({"tickformat": ".3~p"} if percent else {}) | {"fixedrange": True} | more


def origin(scene: Scene) -> dict[str, Any]:
    """What is behind a chart of this scene, for its download."""
    settings = scene.settings
    found = {"data": scene.data.name, "edits": len(scene.edits)}
    return found | {"k": settings.k, "ell": settings.ell, "seed": settings.seed}


def _columns(series: Sequence[Series], x: str, y: str, origin: Mapping[str, Any]) -> dict[str, Any]:
    def column(name: str) -> list[Any]:
        parts = [np.broadcast_to(getattr(each, name), len(each.y)) for each in series]
        return [value for part in parts for value in part.tolist()]

    names = [each.name for each in series for _ in each.y]
    columns = {"series": names, x or "x": column("x"), y or "y": column("y")}
    columns |= {"low": column("low"), "high": column("high")}
    return columns | {
        name: value if isinstance(value, list) else [value] * len(names)
        for name, value in origin.items()
    }


def as_csv(columns: Columns) -> bytes:
    """The table as a file."""
    return csv_bytes(columns())


def download(label: str, content: Any, name: str, key: str | None = None, **more: Any) -> None:
    """A button for a file that is made only when it is pressed."""
    st.download_button(label, content, name, key=key or f"get-{name}", on_click="ignore", **more)


def download_table(label: str, columns: Columns, name: str) -> None:
    """A quiet button for a table as CSV."""
    content = partial(as_csv, columns)
    download(f"{label} (CSV)", content, f"{name}.csv", type="tertiary", size="small")


def draw(
    name: str,
    series: Sequence[Series],
    x: dict[str, Any],
    y: dict[str, Any],
    *,
    height: int = 400,
    layout: Mapping[str, Any] | None = None,
    **more: Any,
) -> None:
    """Draw a chart."""
    frame = {"xaxis": x, "yaxis": y, "legend": LEGEND, "showlegend": True, "dragmode": False}
    frame |= {"margin": {"l": 0, "r": 10, "t": 10, "b": 0}, **(layout or {})}
    figure = {"data": [trace for each in series for trace in each.traces()], "layout": frame}
    described = f"{y['title']['text']} against {x['title']['text']}".strip()
    st.plotly_chart(
        figure, height=height, config=_CONFIG, key=f"chart-{name}", alt=described, **more
    )


def chart(
    name: str,
    series: Sequence[Series],
    x: dict[str, Any],
    y: dict[str, Any],
    origin: Mapping[str, Any],
    **options: Any,
) -> None:
    """Draw a chart, with a button for its data. `origin` holds the seeds and settings behind it.

    A list among them has a value for each dot.
    """
    draw(name, series, x, y, **options)
    titles = x["title"]["text"], y["title"]["text"]
    download_table("Download this chart's data", partial(_columns, series, *titles, origin), name)
