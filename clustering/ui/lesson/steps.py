"""The lesson's steps, as data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from streamlit.delta_generator import DeltaGenerator

from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.ui.lesson import pictures, scenes


@dataclass(frozen=True)
class Step:
    """`figures` is a template for the facts that `show` returns. `page` is the step's full page,
    and `controls` says how that page's own controls must stand to show the same."""

    heading: str
    text: str
    figures: str
    task: str
    start: Callable[[], Scene]
    show: Callable[[Workspace, DeltaGenerator], pictures.Facts]
    page: str
    controls: Mapping[str, object] = field(default_factory=dict)

    def in_full(self, knobs: Any) -> tuple[str, dict[str, object]]:
        """The page and its controls that show the same, given the state of the step's own."""
        controls = {"tint": "cluster", "inspect-tab": "verdicts", **self.controls}
        if self.show is pictures.three_points:
            controls["victim-3"] = knobs.get("lesson-victim", 0)
        if self.show is pictures.coreset:
            controls[f"demo-{self.start().data.digest}"] = False
            if not knobs.get("lesson-jitter", True):  # no other view has a coreset without it
                return "sensitivity", controls | {
                    "sensitivity-tab": "pitfalls",
                    "pitfall": "jitter",
                }
        return self.page, controls


_PATH = (
    Step(
        "Delete one point, and ordinary k-means can reshuffle",
        "Both boards cluster the same airports, and keep their seeds. One airport among thousands "
        "should hardly matter. We chose the first deletion to show that it can.",
        "In {trials} random deletions, over 5% of the rows changed cluster **{theirs} times** on "
        "the right and **{ours} times** on the left.",
        "Delete a few more, and watch the colours on the right.",
        scenes.reshuffled_airports,
        pictures.reshuffle,
        "playground",
    ),
    Step(
        "The farther a row is from every center, the likelier it is to be picked",
        "D^ℓ-sampling picks its first center at random. Each next pick favours a row by its "
        "distance to the nearest center, to the power ℓ. At ℓ = 2 this is k-means++.",
        "After the first pick, the farthest quarter of the rows holds **{far:.0%}** of the chance, "
        "and the nearest **{near:.1%}** (exact).",
        "Step through the picks, then raise ℓ.",
        partial(scenes.generated, "blobs", 400, 5),
        pictures.picking,
        "algorithms",
        {"algorithms-tab": "sampling"},
    ),
    Step(
        "A deletion's TV distance is the chance that the point was a center",
        "A random algorithm gives each outcome a probability. The total variation (TV) distance "
        "is how much of it must move when a point goes. Here two centers are picked from three "
        "points.",
        "The shaded gaps add up to **{tv:.1%}**, and the deleted point was a center with chance "
        "**{chance:.1%}** (both exact).",
        "Guess which point matters most, then delete it.",
        scenes.three_points,
        pictures.three_points,
        "sensitivity",
        {"sensitivity-tab": "exact", "few-3": 3, "few-k-3": 2},
    ),
    Step(
        "One far point can matter hugely while the average stays small",
        "The far point is nearly always picked, so its deletion nearly always changes the "
        "centers. That is the worst case. The paper asks about the average over all points.",
        "Of these {n} rows the largest TV is **{shown}**; the average is **{mean:.1%}** (exact).",
        "Delete the far point. Does the average move?",
        partial(scenes.generated, "far", 200, 2, left="race"),
        pictures.far_point,
        "sensitivity",
        {"sensitivity-tab": "rows", "whose": "race", "runs-64": 64},
    ),
    Step(
        "The average is exactly k/n, whatever the data",
        "Each row's TV is its chance of being a center, and k of the n rows are. So those chances "
        "add up to k. No algorithm that returns k of the rows can average less.",
        "Each dot counts {trials} real deletions. k/n lies within **{within} of the {dots}** "
        "intervals, each of which should hold it 95% of the time.",
        "Change the data. The curve will not move.",
        partial(scenes.generated, "blobs", 1_000, 4),
        pictures.k_over_n,
        "sensitivity",
        {"sensitivity-tab": "sweeps", "sweep": "n", "of-500": 500},
    ),
    Step(
        "A coupling keeps the answer unless it must change",
        "A small TV says only that the two distributions are close. A rerun can still land "
        "elsewhere, even with the same seed. A coupling ties the new run to the old one, and "
        "stays a fair sample.",
        "A deletion changed the centers in **{fresh:.0%}** of trials with a fresh seed, "
        "**{same:.0%}** with the same seed, and **{coupled:.0%}** with a coupling (estimates).",
        "Raise k: the same seed gets worse.",
        partial(scenes.generated, "blobs", 1_000, 4, left="race"),
        pictures.coupling,
        "sensitivity",
        {"sensitivity-tab": "pitfalls", "pitfall": "reruns"},
    ),
    Step(
        "A jittered coreset makes any solver stable, once n is far above m/ε",
        "Show the solver only m weighted rows. If they stay, so does its answer. But a deletion "
        "nudges every exact weight, so each is blurred by up to ε/2, and may then stay.",
        "With m = {m} of {n:,} rows, **{blurred:.1%}** of deletions change the coreset. Without "
        "the jitter, **{plain:.0%}** do (estimates).",
        "Switch the jitter off, and delete a point.",
        scenes.many_rows,
        pictures.coreset,
        "algorithms",
        {"algorithms-tab": "coreset"},
    ),
    Step(
        "In a shuffled stream, the centers change only logarithmically often",
        "An arrival is a deletion in reverse, so arrival number t changes the centers with chance "
        "k/t. Each doubling of the stream then brings about the same number of changes.",
        "These {n:,} arrivals changed the centers **{changes} times**, {late} of them in the "
        "second half (exact). The expected number is **{floor:.0f}**.",
        "Press Play, then untick Log time and play again.",
        scenes.airports,
        pictures.stream,
        "stream",
        {"stream-tab": "one", "stream-left": "race", "order": "random"},
    ),
    Step(
        "When a center must go, the race keeps nearly all the others",
        "The paper's coupling redraws every center that was picked after the lost one. In the "
        "race, each row keeps its own clock, so most of the same rows win again. Both are exact "
        "D^ℓ samples.",
        "Over {trials} deletions of one of {k} centers, the race replaced **{race:.1f}** on "
        "average, and the paper's coupling **{lazy:.1f}** (estimates).",
        "Delete another center, and count the ghosts.",
        scenes.lost_center,
        pictures.two_couplings,
        "playground",
    ),
)
_FAILURES = {
    "Order": Step(
        "Where it fails: a hostile order forces change after change",
        "The guarantee for streams needs a random order. Here every arrival lies farther out "
        "than all before it, and so has a good claim to be a center.",
        "In this order the {n} points open **{outward}** centers. Shuffled, they open "
        "**{shuffled}** (exact).",
        "Press Play, and zoom in on the middle.",
        scenes.spiral,
        pictures.hostile_order,
        "stream",
        {"stream-tab": "one", "stream-left": "race", "order": "file"},
    ),
    "Aim": Step(
        "Where it fails: a deletion aimed at a center always changes the answer",
        "k/n is an average over rows chosen without a look at the result. Someone who can see "
        "the centers does not have to guess.",
        "**{aimed:.0%}** of aimed deletions changed the centers, and **{blind:.1%}** of random "
        "ones (estimates).",
        "Click a few ordinary points, then a center.",
        partial(scenes.generated, "blobs", 400, 4, left="race", right="lazy"),
        pictures.aimed_deletions,
        "playground",
    ),
    "Meaning": Step(
        "Where it fails: stable clusters can be meaningless",
        "This is pure noise, and its average sensitivity is k/n like that of any data. Even "
        "resampling finds the same cuts again. Only the lack of any gap gives them away.",
        "Every cluster's stability is at least **{stability:.2f}** (estimate), yet **{trusted}** "
        "of them can be trusted.",
        "Is there any k at which noise earns trust?",
        partial(scenes.generated, "uniform", 2_000, 4),
        pictures.mere_noise,
        "inspect",
    ),
}
# Each step as its cases, by name. Most have just one.
STEPS: tuple[Mapping[str, Step], ...] = (*({"": step} for step in _PATH), _FAILURES)
