"""D^ℓ-sampling round by round, and the clocks that make it stable."""

from itertools import pairwise

import numpy as np

from clustering.core import Floats, Progress, key_hashes
from clustering.core.keys import clocks
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import results
from clustering.measures.matching import carry_numbers, match
from clustering.measures.quality import ratio
from clustering.measures.tv import rdist_by_round
from clustering.methods.interface import Update
from clustering.methods.race import race, race_seeds
from clustering.reports import palette
from clustering.ui.board import payloads, slides
from clustering.ui.board.payloads import Payload
from clustering.ui.board.slides import line, slide
from clustering.ui.widgets import words

_RUNNERS_UP = 12


def _outlook(shares: Floats, count: int, k: int, last: bool) -> str:
    if last:
        return "That is the last." if count == k else "No distinct point is left."
    odds = words.number(shares.max() * len(shares), 2)
    return f"The likeliest next has {odds} times the average chance."


def rounds(workspace: Workspace, scene: Scene, name: str = "rounds", brief: bool = False) -> None:
    """Points sized by their chance of being the next center; unless `brief`, with the cost."""
    shown = slides.stage(scene)
    asked = shown.problem

    def make(progress: Progress) -> Payload:
        seeds, n = results.seeds(scene), asked.n
        centers, ids = asked.points[seeds], results.ids(scene, seeds)
        opening = f"The first center is any row, each with chance 1 in {n:,}."
        steps = [slide(opening, {})]
        wanted, costs, chance = slides.thinned(len(seeds)), [], 1 / n
        counts = [0]  # of centers, at each slide
        for index, rdist in enumerate(rdist_by_round(asked.points, centers, asked.metric)):
            progress(index / len(seeds))
            shares, last = asked.metric.shares(rdist), index + 1 == len(seeds)
            if index in wanted:
                skipped = index + 1 - counts[-1]
                caption = (
                    f"{skipped} picks on. " * (skipped > 1)
                    + f"Center {index} is {scene.data.describe(ids[index])}; its chance was "
                    + f"{words.percent(chance)}. {_outlook(shares, len(seeds), asked.k, last)}"
                )
                counts.append(index + 1)
                sizes = None if last else payloads.sizes(shares[shown.rows], 0.3, 2.4)
                steps.append(slide(caption, shown.picture(centers[: index + 1], sizes=sizes)))
                costs.append(asked.metric.log_cost(rdist))
            if not last:
                chance = shares[seeds[index + 1]]
        curve = line([ratio(cost, costs[0]) for cost in costs], np.arange(1, len(steps)), "exact")
        chart = {"title": "Cost, as a share of the cost with one center", "series": [curve]}
        charts = [chart | {"across": {"title": "Centers picked", "values": counts}}]
        start = 1 if brief or len(steps) < 4 else 2
        return {"slides": steps, "start": start, "charts": [] if brief else charts}

    key = [("center", "center"), ("big", "larger: likelier to be next")]
    slides.play(workspace, scene, name, shown, None, make, key, aside=not brief)


def clock_race(workspace: Workspace, scene: Scene) -> tuple[int, int]:
    """The race with and without one winner. Returns how many others win again, of how many."""
    shown = slides.stage(scene)
    whole, seeds = shown.problem, results.seeds(scene)
    victim, count = seeds[min(1, len(seeds) - 1)], len(seeds)
    less = Update.deleting(whole, int(victim)).after

    def make(_: Progress) -> Payload:
        sides, charts, first = [], [], shown.visible.solution(whole.points[seeds])
        titles = ("All rows", f"Without {scene.data.describe(results.ids(scene, victim[None])[0])}")
        wanted, winning = slides.thinned(count, 30), list[list[int]]()
        for asked, title, accent in zip((whole, less), titles, palette.ACCENTS, strict=True):
            result = race(asked.points, key_hashes(asked.keys, asked.seed), asked.k, asked.metric)
            centers, gone = asked.points[result.rows], [victim] * (asked is less)
            numbers = carry_numbers(np.arange(count), match(first, shown.visible.solution(centers)))
            winning.append(numbers.tolist())
            keys = np.append(shown.visible.keys, asked.keys[result.rows])
            spent = result.run_down(
                np.vstack([shown.visible.points, centers]), centers, asked.metric
            )
            used = np.zeros((count, len(keys)))
            used[1 : len(spent) + 1] = np.minimum(spent / clocks(key_hashes(keys, asked.seed)), 1)
            live = ~np.isin(keys, whole.keys[gone])
            used = np.maximum.accumulate(used * live, axis=0)[wanted]
            others, winners = used[:, : len(shown.rows)], used[:, len(shown.rows) :]
            look = {"title": title, "accent": accent, "live": live[: len(shown.rows)]}
            look["gone"] = payloads.marks(shown.drawn, whole.points[gone])
            sizes = (payloads.sizes(now, 0.5, 3.6) for now in others)
            sides.append(
                [
                    shown.picture(centers[: step + 1], numbers[: step + 1], sizes=size, **look)
                    for step, size in zip(wanted, sizes, strict=True)
                ]
            )
            losers = ~np.isin(shown.visible.keys, asked.keys[result.rows])
            close = np.argsort(others[-1] * losers)[-_RUNNERS_UP:]
            series = [line(1 - others[:, row], colour=palette.THEORY, faint=True) for row in close]
            series += [
                line(1 - winners[:, j], colour=palette.cluster_colour(numbers[j]))
                for j in range(1, len(centers))
            ]
            if series:
                charts.append(
                    {
                        "title": "Share of the clock left: winners, and in grey the runners-up",
                        "across": {"title": "Centers picked", "values": [at + 1 for at in wanted]},
                        "series": series,
                    }
                )
        captions = [
            "The first center is any row, drawn by lot. Every other row has its own clock, the "
            "same on both sides, which runs down at the rate of its cost."
        ]
        for earlier, step in pairwise(wanted):
            left, right = winning[0][step], winning[1][step : step + 1]
            where = f" on the left{f' and {right[0]} on the right' if right else ''}"
            captions.append(
                f"{step - earlier} picks on. " * (step - earlier > 1)
                + f"A clock reaches zero: its row becomes center {left}{where * (right != [left])}."
                + " Nearby clocks slow."
            )
        return {
            "slides": [slide(*parts) for parts in zip(captions, *sides, strict=True)],
            "charts": charts,
        }

    key = [("center", "center"), ("gone", "deleted"), ("big", "larger: more of its clock is used")]
    slides.play(workspace, scene, "clocks", shown, None, make, key, panels=2)
    return len(np.intersect1d(whole.keys[seeds], less.keys[race_seeds(less)])), count - 1
