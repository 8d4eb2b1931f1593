"""A walk through every action on every page, timing each until the page has finished."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import seconds
from scripts.driver import QUIET_SECONDS, Visitor

_WATCH = """() => {
  const board = document.querySelector(".ks-board").board;
  const frame = board.base.frame;
  addEventListener("click", () => {
    const start = performance.now();
    const check = () => {
      if (board.base.frame > frame && board.settled) window.repaint = performance.now() - start;
      else requestAnimationFrame(check);
    };
    check();
  }, { once: true, capture: true });
}"""


def tour(user: Visitor, file: Path) -> Iterator[tuple[str, float]]:
    """Each action's name and time. It starts on the Playground, and ends by uploading the file."""

    def timed(name: str, action: Callable[[], object]) -> tuple[str, float]:
        return name, max(seconds(action) - QUIET_SECONDS, 0.01)

    def clicks(page: str, *labels: str) -> Iterator[tuple[str, float]]:
        for label in labels:
            name = f"{page}: {'open' if label == page else label}"
            yield timed(name, partial(user.click, label))

    def choices(page: str, label: str, *options: str) -> Iterator[tuple[str, float]]:
        for option in options:
            yield timed(f"{page}: {option}", partial(user.choose, label, option))

    user.page.evaluate(_WATCH)
    estimates = timed("… and its estimates", partial(user.click, "Delete a random point"))
    yield "Playground: a deletion's picture", user.page.evaluate("window.repaint") / 1_000
    yield estimates
    user.click("More tools")
    edits = ("Delete the most influential", "Delete 10% at random", "Undo", "By TV", "Details")
    yield from clicks("Playground", *edits, "Reset")
    yield from clicks("Data", "Data")
    views = ("The clocks", "Solvers", "Coreset", "Its accuracy", "All compared")
    yield from clicks("Algorithms", "Algorithms", *views)
    yield from clicks("Sensitivity", "Sensitivity", "Exactly", "The theorems")
    yield from choices("Sensitivity", "Vary", "clusters k", "power ℓ", "coreset size m", "jitter ε")
    yield from clicks("Sensitivity", "Pitfalls")
    ideas = ["start from the old centers", "compare two histograms", "drop the coreset's jitter"]
    ideas.append("take the TV of Lloyd's means")
    yield from choices("Sensitivity", "Why not", *ideas)
    yield from clicks("Stream", "Stream")
    rivals = (
        "A coreset of 200, then Lloyd",
        "Sequential k-means",
        "scikit-learn's KMeans, at every arrival",
    )
    yield from choices("Stream", "Right", *rivals, "KMeans at each doubling")
    yield from choices("Stream", "Order", "Outward spiral")
    yield from clicks("Stream", "Many orders")
    yield from clicks("Inspect", "Inspect", "Rows", "What if")
    yield timed("Inspect: upload, to verdicts", partial(user.upload, file.name, file))
