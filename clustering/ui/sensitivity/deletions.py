"""Which rows matter to a method that has no TV: delete some for real, and see."""

from html import escape

import numpy as np
import streamlit as st

from clustering.data.workspace import Workspace
from clustering.engine import results
from clustering.measures.matching import RESHUFFLE
from clustering.reports.palette import OTHER, THEORY
from clustering.ui.algorithms import comparison
from clustering.ui.board import payloads
from clustering.ui.board.component import Board
from clustering.ui.board.drawing import drawing
from clustering.ui.widgets import charts, shell, words
from clustering.ui.widgets.charts import Series, axis


def real_deletions(workspace: Workspace, heading: shell.Heading, name: str, trials: int) -> None:
    """A map of the rows tried, and the method's figures beside those of the paper's."""
    scene = workspace.scene
    left, right = st.columns(2, gap="medium")
    with left:
        key = [("chosen", "deleted in a trial")]
        board = Board("deletions", workspace, payloads.base(scene, key=key))
    try:
        entries = [
            comparison.entry(scene, each, trials) for each in dict.fromkeys([name, "descent"])
        ]
    except ValueError as error:
        heading.say("This method cannot be measured here", words.sentence(str(error)))
        board.fail(str(error))
        return
    found, problem = entries[0].found, results.problem(scene)
    rows, shares = found.trials.rows, found.trials.moved
    worst = np.full(problem.n, np.nan)
    np.fmax.at(worst, rows, shares)
    most = max(float(shares.max()), RESHUFFLE)
    legend = {"name": "Rows moved (exact)", "low": "0%", "high": words.percent(most)}

    def tip(row: int) -> str:
        if np.isnan(worst[row]):
            return "Not tried"
        return f"Deleting it moved {words.percent(worst[row])} of the rows, under one seed"

    board.show(
        {"tint": "heat", "chosen": payloads.marks(drawing(scene.data), problem.points[rows])}
    )
    levels = np.sqrt(np.nan_to_num(worst) / most)
    board.feed(heat=payloads.heat(scene.live(), levels, tip, **legend))
    heading.say(
        f"{entries[0].title} reshuffles on {words.hits(found.reshuffles)} deletions",
        "Its clusters have no proven TV, so it runs again without a random row, on the same seed.",
    )
    ids = results.ids(scene, rows)
    with right:
        st.container(key="comparison").markdown(comparison.table(entries, "Estimates"))
        st.markdown(
            f"A deletion moves **{words.share(found.moved)}** of the rows. A new seed, with no row "
            f"deleted, moves **{words.share(found.noise.moved)}**: that is the method's own noise."
        )
        numbers, noise = np.arange(1, trials + 1), found.noise.shares
        tips = {
            "hovertext": [escape(f"Without {scene.data.describe(row)}", False) for row in ids],
            "cliponaxis": False,
        }
        series = [
            Series("A deletion (exact)", numbers, shares, options=tips),
            Series("A new seed (exact)", numbers[::2] + 0.5, noise, OTHER, "diamonds"),
            Series("A reshuffle", [1, trials], [RESHUFFLE] * 2, THEORY, "dashed"),
        ]
        charts.draw("trials", series, axis("Trial"), axis("Rows moved", percent=True), height=300)
        seeds = scene.settings.seed + np.arange(trials)
        columns = {"seed": seeds, "deleted row": ids, "share of the rows moved": shares}
        charts.download_table("Download every trial", lambda: columns, "trials")
