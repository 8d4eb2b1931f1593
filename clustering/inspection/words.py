"""The findings in plain words, for the page, the report and the command line alike.

Only `influential` can hold a user's text: the name of a row.
"""

from collections import Counter
from collections.abc import Callable

import numpy as np

from clustering.inspection.influence import Influence, WhatIf
from clustering.inspection.suggestion import Suggestion
from clustering.inspection.verdicts import DOUBTFUL, HIGHLY_STABLE, SEPARATED, STABLE, Verdicts
from clustering.measures.matching import RESHUFFLE
from clustering.wording import count

SURE = 0.9  # a row's label is sure from this confidence on
_NOTICEABLE = 0.05  # of Jaccard similarity, or of a cluster radius

GLOSSARY = {
    "Stability": (
        "The mean Jaccard similarity between a cluster and its best match, when the rows are "
        f"resampled and clustered again with a fresh seed. From {HIGHLY_STABLE} a cluster is "
        f"highly stable, from {STABLE} stable, from {DOUBTFUL} doubtful, and below that not to be "
        "trusted."
    ),
    "Seed only": "The same similarity, when only the seed changes and the rows stay as they are.",
    "Separation": (
        "How far the data thins out between a cluster and its least separated neighbour: 0 is no "
        f"dip at all, 1 an empty gap. A trustworthy cluster is stable and has at least {SEPARATED}."
    ),
    "Instability": "The share of the rows on which the clusterings of two resamples disagree.",
    "Confidence": "The share of the resamples that keep a row with its cluster.",
    "Influence": (
        "How far the centers move without a row, in cluster radii. A radius is the mean distance "
        "from a row to its center."
    ),
}


def percent(share: float) -> str:
    """A share that reads 0% or 100% only if it is."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.0%}" if share in (0, 1) or 0.1 <= share <= 0.99 else f"{share:.1%}"


def radii(shift: float) -> str:
    """A distance in cluster radii, to two significant digits."""
    if 1e-9 < shift < 10:
        return np.format_float_positional(shift, 2, fractional=False, trim="-")
    return f"{shift:,.0f}" if 10 <= shift < 1e9 else f"{shift:.2g}"


def headline(verdicts: Verdicts) -> str:
    """The finding, as a heading."""
    k, good = verdicts.k, sum(cluster.trustworthy for cluster in verdicts.clusters)
    if k == 1:
        return "One cluster holds every row, so there is nothing to tell apart"
    if good == k:
        return f"{'Both' if k == 2 else f'All {k}'} clusters can be trusted"
    if good:
        return f"{good} of the {k} clusters can be trusted"
    if all(cluster.verdict == "stable but not separated" for cluster in verdicts.clusters):
        return f"These {k} clusters are stable, but not separated"
    return f"{'Neither' if k == 2 else 'None'} of the {k} clusters can be trusted"


def explanation(verdicts: Verdicts) -> str:
    """Why the headline says what it says."""
    clusters, parts = verdicts.clusters, []
    if verdicts.asked > verdicts.k:
        distinct = count(verdicts.k, "distinct row")
        parts.append(f"The data has only {distinct}, too few for {verdicts.asked} clusters.")
    if verdicts.k == 1:
        return " ".join(parts) or "Choose a k of 2 or more to look for groups."
    if all(cluster.trustworthy for cluster in clusters):
        parts.append("Each comes back when the rows are resampled, and has a gap around it.")
        return " ".join(parts)
    tally = Counter(cluster.verdict for cluster in clusters if not cluster.trustworthy)
    cuts, small = tally["stable but not separated"], tally["stable but too small to judge"]
    for number, one, many, rest in (
        (cuts, "comes", "come", "back under resampling, but with no clear gap to a neighbour"),
        (tally.total() - cuts - small, "changes", "change", "when the rows are resampled"),
        (small, "has", "have", "too few rows to tell from outliers"),
    ):
        if number:
            parts.append(f"{count(number, 'cluster')} {one if number == 1 else many} {rest}.")
    return " ".join(parts)


def seeds_or_data(verdicts: Verdicts) -> str:
    """Whether the clusters vary because of the algorithm's seed, or because of the data."""
    seeds = float(np.mean([cluster.seed_jaccard for cluster in verdicts.clusters]))
    both = float(np.mean([cluster.jaccard for cluster in verdicts.clusters]))
    figures = f"(mean Jaccard {seeds:.2f} with a new seed, {both:.2f} with resampled rows too)"
    if 1 - both < _NOTICEABLE:
        return f"Neither the seed nor the choice of rows matters much {figures}."
    if 1 - seeds > (1 - both) / 2:
        return f"The seed alone causes most of the variation: several cuts fit alike {figures}."
    return f"The variation comes mostly from the data, not from the seed {figures}."


def confidence(verdicts: Verdicts) -> str:
    """How many labels are sure."""
    unsure, n = int((verdicts.confidence < SURE).sum()), len(verdicts.confidence)
    if not unsure:
        return f"Every row stays with its cluster in at least {SURE:.0%} of the resamples."
    return (
        f"{count(unsure, 'row')} ({percent(unsure / n)}) {'changes' if unsure == 1 else 'change'} "
        f"cluster in more than {1 - SURE:.0%} of the resamples."
    )


def suggested(suggestion: Suggestion) -> str:
    """The suggested k, or that there are no clear clusters."""
    k = suggestion.k
    if k == 1:
        return "All rows are alike, so the data has no clusters."
    if not suggestion.clear:
        return (
            f"The data as a whole has no clear clusters at any k tried, up to {suggestion.ks[-1]}. "
            f"The least bad cut is k = {k}."
        )
    share = percent(float(suggestion.trusted[suggestion.ks == k][0]))
    return f"The data suggests k = {k}: stable, separated clusters then hold {share} of the rows."


def influential(influence: Influence, describe: Callable[[int], str] = "row {}".format) -> str:
    """What the strongest row does. `describe` names the row at a position, in the user's words."""
    if not influence.top:
        return "No single row moves a center."
    first = influence.top[0]
    effect = (
        f"without {describe(first.rows[0])}, the centers move by {radii(first.shift)} "
        f"cluster radii and {_changed(first.moved, first.share)}."
    )
    if first.share > RESHUFFLE or first.shift > 5 * _NOTICEABLE:
        return f"One row can change the result: {effect}"
    return f"Even the strongest row matters little: {effect}"


def removal(result: WhatIf, strongest: bool = True) -> str:
    """The removal of the strongest rows, or of chosen ones, beside random removals."""
    chosen = result.chosen
    these = "this row" if len(chosen.rows) == 1 else f"these {len(chosen.rows):,} rows"
    if strongest:
        these = (
            "the strongest row"
            if len(chosen.rows) == 1
            else f"the {len(chosen.rows)} strongest rows"
        )
    return (
        f"Without {these}, the centers move by {radii(chosen.shift)} cluster radii and "
        f"{_changed(chosen.moved, chosen.share)}. Without as many random rows, they move by "
        f"{radii(result.random_shift)} and {percent(result.random_share)} of the rows change "
        f"cluster (medians of {count(len(result.random), 'refit')})."
    )


def _changed(moved: int, share: float) -> str:
    if not moved:
        return "no other row changes cluster"
    verb = "changes" if moved == 1 else "change"
    return f"{count(moved, 'other row')} ({percent(share)}) {verb} cluster"
