"""What a user waits for in the browser, beside plain Streamlit and Plotly."""

import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median

import plotly.graph_objects as go
from playwright.sync_api import Browser

from benchmarks.timing import Row
from clustering.data.generators import Recipe
from scripts.driver import APP, Visitor, chromium, link, serve

_STREAMLIT = (sys.executable, "-m", "streamlit", "run")
_PEERS = Path(__file__).with_name("peers")
_CLICKS, _FRAMES = 9, 20
_OURS = """(rows) => {
  const { dataset } = document.querySelector(".ks-board");
  return dataset.settled === "true" && Number(dataset.rows) === rows;
}"""
_THEIRS = "(rows) => document.querySelector('.js-plotly-plot .gtitle')?.textContent === `${rows}`"
_CLICK = """async (rows) => {
  const frame = () => new Promise(requestAnimationFrame);
  const buttons = [...document.querySelectorAll("button")];
  const start = performance.now();
  buttons.find((button) => button.textContent.includes("Delete a random point")).click();
  while (!(SHOWS)(rows)) await frame();
  await frame();
  return (performance.now() - start) / 1000;
}"""
_PLAY = """async () => {
  const { player } = document.querySelector(".ks-board").board;
  player.logBox.checked = false;
  player.seek(0.85 * player.film.last);
  player.play(true);
  const start = performance.now();
  let frames = 0;
  for (; player.playing; frames++) await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000 / frames;
}"""
_ANIMATE = """async () => {
  const [start, plot] = [performance.now(), document.querySelector(".js-plotly-plot")];
  await Plotly.animate(plot, null, { frame: { duration: 0 }, transition: { duration: 0 } });
  await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}"""


def run(_: Path | None) -> Iterator[Row]:
    """All rows of the table."""
    with chromium() as browser:
        with serve() as ours, serve((*_STREAMLIT, str(_PEERS / "refit_app.py"))) as theirs:
            for n, d, target in ((10_000, 2, 3), (10_000, 3, 3), (100_000, 2, 4), (100_000, 3, 4)):
                mine = _clicks(browser, ours.url + link(Recipe(n=n, d=d), k=5), n, _OURS)
                peer = _clicks(browser, f"{theirs.url}?n={n}&d={d}", n, _THEIRS)
                yield Row(f"Click to repaint, {n:,} points, {d}D", mine, peer, target)
            for d in (2, 3):
                user = Visitor(browser, ours.url + link(Recipe(n=10_000, d=d), "stream", k=5))
                mine = user.settle().page.evaluate(_PLAY)
                user.page.close()
                yield Row(f"A frame of playback, 10,000 points, {d}D", mine, _frames(browser, d), 5)
            yield _long_history(browser, ours.url)
        drawn = "document.querySelector('.ks-board')?.board.panels[0].painted"
        first = f"{drawn} && document.querySelector('.ks-board').board.panels[0].state.centers"
        chart = (*_STREAMLIT, str(_PEERS / "one_chart.py"))
        point = "document.querySelector('.js-plotly-plot .point')"
        pairs = [(_launch(browser, APP, first), _launch(browser, chart, point)) for _ in range(5)]
        mine, peer = map(median, zip(*pairs, strict=True))
        yield Row("Launch to first picture, beside an app with one chart", mine, peer, 1 / 1.2)


def _timed_clicks(user: Visitor, rows: int, shows: str, count: int, pause: int = 500) -> float:
    times = []
    for done in range(1, count + 1):
        times.append(user.page.evaluate(_CLICK.replace("SHOWS", shows), rows - done))
        user.page.wait_for_timeout(pause)
    return median(times)


def _clicks(browser: Browser, url: str, rows: int, shows: str) -> float:
    """The median time until every picture shows the result of a deletion."""
    user = Visitor(browser, url)
    user.page.wait_for_selector(".ks-board, .js-plotly-plot", timeout=120_000)
    user.page.wait_for_function(shows, arg=rows, timeout=120_000)
    user.page.wait_for_timeout(2_000)
    found = _timed_clicks(user, rows, shows, _CLICKS)
    user.page.close()
    return found


def _long_history(browser: Browser, url: str) -> Row:
    """Two tabs take turns, so that any drift in the machine's speed falls on both."""
    tabs = []
    for edits in (5, 500):
        address = url + link(Recipe(n=10_000, seed=edits), k=5, right="coreset")
        user = Visitor(browser, address).settle()
        _timed_clicks(user, 10_000, _OURS, edits, 0)
        tabs.append((user.settle(), 10_000 - edits))
    times = [
        [_timed_clicks(user, rows - done, _OURS, 1) for user, rows in tabs] for done in range(40)
    ]
    for user, _ in tabs:
        user.page.close()
    early, late = map(mean, zip(*times, strict=True))
    what = "An edit after 500 edits ÷ after 5, 10,000 points, with the coreset"
    return Row(what, late / early, target=1.1, unit="")


def _frames(browser: Browser, d: int) -> float:
    """The time of one of Plotly's own frames, over the same last part of the stream."""
    points, trace = Recipe(n=10_000, d=d).points(), go.Scatter3d if d == 3 else go.Scattergl

    def clusters(seen: int) -> list[object]:
        parts = (dict(zip("xyz", points[j:seen:5].T, strict=False)) for j in range(5))
        return [trace(mode="markers", marker={"size": 3}, **axes) for axes in parts]

    frames = [go.Frame(data=clusters(10_000 - 75 * back)) for back in range(_FRAMES)][::-1]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "frames.html"
        go.Figure(clusters(8_500), frames=frames).write_html(path, auto_play=False)
        user = Visitor(browser, path.as_uri())
        user.page.wait_for_timeout(3_000)
        found = user.page.evaluate(_ANIMATE) / _FRAMES
    user.page.close()
    return found


def _launch(browser: Browser, command: Sequence[str], shown: str) -> float:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    start = time.perf_counter()
    with serve(command) as server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function(f"() => Boolean({shown})")
        found = time.perf_counter() - start
    page.close()
    return found
