"""Which rows matter, and do the theorems hold on this data?"""

import numpy as np
import streamlit as st

from clustering.core import generator
from clustering.engine import catalog, tvs
from clustering.methods.interface import Guarantee
from clustering.ui.algorithms import coresets
from clustering.ui.runtime import session
from clustering.ui.sensitivity import (
    deletions,
    enumeration,
    influence,
    pitfalls,
    sweeps,
    warm_start,
)
from clustering.ui.widgets import controls, shell, words

TABS = {
    "rows": "Which rows matter",
    "exact": "Exactly",
    "sweeps": "The theorems",
    "pitfalls": "Pitfalls",
}
SWEEPS = {
    "n": "rows n",
    "k": "clusters k",
    "ell": "power ℓ",
    "size": "coreset size m",
    "eps": "jitter ε",
}
PITFALLS = {
    "reruns": "just fix the seed",
    "warm": "start from the old centers",
    "histograms": "compare two histograms",
    "jitter": "drop the coreset's jitter",
    "lloyd": "take the TV of Lloyd's means",
}

workspace, heading = session.workspace(), shell.Heading()
scene, settings = workspace.scene, workspace.scene.settings
controls.needs_rows(workspace, heading, 2)
bar = controls.row("sensitivity")
with bar:
    tab = controls.choice("View", TABS, "sensitivity-tab")

if tab == "rows":
    usual = tvs.usual_runs(scene)
    with bar:
        controls.setting(workspace, "k", width=165)
        subjects = controls.titles(scene, ["race", "coreset", *catalog.names()])
        subjects |= {"race": "D^ℓ-sampling", "coreset": "The coreset"}
        own = settings.right if settings.right in catalog.own() else None
        whose = controls.menu("Of", subjects, "whose", own, width=260)
        method = catalog.coreset(scene) if whose == "coreset" else catalog.method(scene, whose)
        has_tv = method.guarantee not in (Guarantee.NONE, Guarantee.SEEDS)
        if has_tv:
            runs = controls.amount(
                "Runs", (2, 16, 64, 256, 2_048), f"runs-{usual}", usual, width=150
            )
        else:
            runs = controls.trials(scene)
        more = [option for option in method.options if option != "solver"]
        controls.settings_menu(workspace, ["ell", "seed", *more])
    if has_tv:
        influence.row_influence(workspace, heading, method, runs)
    else:
        heading.say(f"How much does one deletion move {subjects[whose]}?")
        deletions.real_deletions(workspace, heading, whose, runs)

elif tab == "exact":
    live = np.flatnonzero(scene.live())
    most = min(len(live), len(enumeration.LETTERS))
    with bar:
        usual = most if len(live) == most else 5
        n = controls.amount("Points", range(2, most + 1), f"few-{most}", usual, width=140)
        k = controls.amount("k", range(1, n + 1), f"few-k-{n}", 2, width=100)
        letters = dict(enumerate(enumeration.LETTERS[:n]))
        victim = controls.menu("Delete", letters, f"victim-{n}", width=140)
        controls.settings_menu(workspace, ["ell", "seed"])
    if len(live) > most:
        live = generator(settings.seed, "few").choice(live, most, replace=False)
    tv, chances = enumeration.tiny_case(workspace, scene, live[:n], k, victim)
    heading.say(
        f"Deleting {letters[victim]} is a TV distance of {words.percent(tv, 3)}: "
        "the chance that it was a center",
        f"Every outcome on {n} of the rows, enumerated. The average over the {n} is "
        f"{words.percent(chances.mean(), 3)}. All figures are exact.",
    )

elif tab == "sweeps":
    with bar:
        setting = controls.menu("Vary", SWEEPS, "sweep", width=215)
        of_coreset = setting in ("size", "eps")
        usual = 5_000 if of_coreset else 500
        count = controls.amount("Trials", (10, 100, 500, 5_000), f"of-{usual}", usual, width=160)
        if of_coreset:
            heading.name(scene := coresets.large_enough(scene))
        controls.settings_menu(workspace, ["k", "ell", "seed", *["size", "eps"] * of_coreset])
    lead = "Each dot counts real deletions of a random row. Whiskers are 95% intervals."
    heading.say("Measured beside predicted", lead)
    pairs = (sweeps.coreset_sweep if of_coreset else sweeps.seeding_sweep)(scene, setting, count)
    within = f"{sweeps.agreement(pairs)} of the {len(pairs)} measured intervals"
    heading.say(f"{'The formula' if of_coreset else 'k/n'} lies within {within}", lead)
    st.caption(
        "Lower bounds: no algorithm that returns k of the rows averages less than k/n. The paper "
        "proves a constant times k/n for every algorithm with a finite approximation ratio."
    )

else:
    with bar:
        pitfall = controls.menu("Why not", PITFALLS, "pitfall", width=330)
        controls.setting(workspace, "k", width=165)
        if pitfall == "jitter":
            heading.name(scene := coresets.large_enough(scene))
    heading.say(f"Why not {PITFALLS[pitfall]}?")
    if pitfall == "reruns":
        _, same, coupled = (words.percent(rate.value) for rate in pitfalls.reruns(scene).values())
        heading.say(
            f"With the same seed {same} of deletions change the centers; with a coupling {coupled}",
            "A fixed seed ties randomness to places in a running sum, and a deletion shifts those.",
        )
    elif pitfall == "warm":
        heading.say(*warm_start.two_histories(workspace))
    elif pitfall == "histograms":
        naive = words.percent(pitfalls.histograms(scene))
        heading.say(
            f"Two histograms put the TV between identical data at {naive}",
            "There are about n^k possible outcomes, so two sets of runs rarely share one.",
        )
    elif pitfall == "jitter":
        plain, blurred = (words.percent(rate.value) for rate in pitfalls.jitter(scene).values())
        heading.say(
            f"Without jitter, {plain} of deletions change the coreset; with it, {blurred}",
            "A deletion nudges every row's chance, and so every weight. A blurred weight can stay.",
        )
    else:
        found = pitfalls.lloyd(scene)
        heading.say(
            f"{words.percent(found.changed.value)} of deletions move Lloyd's means, typically by "
            f"{words.percent(float(np.median(found.shift)))} of the width",
            "TV counts any move as a total change, so for means we count rows that change cluster.",
        )
