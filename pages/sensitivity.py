"""Which rows matter, and do the theorems hold on this data?"""

import numpy as np
import streamlit as st

from clustering.algorithms.interface import Guarantee
from clustering.algorithms.keys import generator
from clustering.ui import controls, session, shell, words
from clustering.ui.views import coresets, enumeration, influence, pitfalls, sweeps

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
    "reruns": "Just fix the seed",
    "histograms": "Compare two histograms",
    "jitter": "Drop the coreset's jitter",
    "lloyd": "Take the TV of Lloyd's means",
}

desk, heading = session.desk(), shell.Heading()
scene, settings = desk.scene, desk.scene.settings
controls.needs_rows(desk, heading, 2)
bar = controls.row("sensitivity")
with bar:
    tab = controls.choice("View", TABS, "sensitivity-tab")

if tab == "rows":
    with bar:
        controls.setting(desk, "k", width=165)
        whose = controls.menu(
            "Of",
            {Guarantee.CENTERS: "D^ℓ-sampling", Guarantee.CORESET: "the coreset"},
            "whose",
            width=185,
        )
        usual = 256 if scene.rows * settings.k <= 200_000 else 16 if scene.rows > 300_000 else 64
        runs = controls.menu(
            "Runs",
            {n: f"{n:,}" for n in (2, 16, 64, 256, 2_048)},
            f"runs-{usual}",
            usual,
            width=150,
        )
        controls.settings_menu(
            desk, ["ell", "seed", *["size", "eps"] * (whose is Guarantee.CORESET)]
        )
    influence.row_influence(desk, heading, whose, runs)

elif tab == "exact":
    live = np.flatnonzero(scene.live())
    most = min(len(live), len(enumeration.LETTERS))
    with bar:
        n = controls.menu(
            "Points",
            {n: str(n) for n in range(2, most + 1)},
            f"few-{most}",
            most if len(live) == most else 5,
            width=140,
        )
        k = controls.menu("k", {k: str(k) for k in range(1, n + 1)}, f"few-k-{n}", 2, width=100)
        victim = controls.menu(
            "Delete", dict(enumerate(enumeration.LETTERS[:n])), f"victim-{n}", width=140
        )
        controls.settings_menu(desk, ["ell", "seed"])
    rows = (
        generator(settings.seed, "few").choice(live, most, replace=False)[:n]
        if len(live) > most
        else live[:n]
    )
    tv, mean = enumeration.tiny_case(desk, scene, rows, k, victim)
    letter = enumeration.LETTERS[victim]
    heading.say(
        f"Deleting {letter} is a TV distance of {words.percent(tv, 3)}: the chance that {letter} was a center",
        f"Every outcome on {n} of the rows, enumerated. The average over the {n} is {words.percent(mean, 3)}. All figures are exact.",
    )

elif tab == "sweeps":
    with bar:
        setting = controls.menu("Vary", SWEEPS, "sweep", width=215)
        count = controls.menu(
            "Trials", {n: f"{n:,}" for n in (10, 100, 500, 5_000)}, "trials", 500, width=160
        )
        if of_coreset := setting in ("size", "eps"):
            heading.name(scene := coresets.roomy(scene))
        controls.settings_menu(desk, ["k", "ell", "seed", *["size", "eps"] * of_coreset])
    lead = "Each dot counts real deletions of a random row, followed by the coupling. Whiskers are 95% intervals."
    heading.say("Measured beside predicted", lead)
    pairs = (sweeps.coreset_sweep if of_coreset else sweeps.seeding_sweep)(scene, setting, count)
    heading.say(
        f"{'The formula' if of_coreset else 'k/n'} lies within {sweeps.agreement(pairs)} of the {len(pairs)} measured intervals",
        lead,
    )
    st.caption(
        "Lower bounds: no algorithm that returns k of the rows averages less than k/n. The paper "
        "proves a constant times k/n for every algorithm with a finite approximation ratio."
    )

else:
    with bar:
        pitfall = controls.menu("Idea", PITFALLS, "pitfall", width=300)
        controls.setting(desk, "k", width=165)
        if pitfall == "jitter":
            heading.name(scene := coresets.roomy(scene))
    heading.say(f"Why not: {PITFALLS[pitfall].lower()}?")
    if pitfall == "reruns":
        _, same, coupled = (words.percent(rate.value) for rate in pitfalls.reruns(scene).values())
        finding = f"With the same seed, {same} of deletions change the centers; with a coupling, {coupled}"
        lead = "A fixed seed ties randomness to positions in a running sum, and a deletion shifts those."
    elif pitfall == "histograms":
        finding = f"Two histograms put the TV between identical data at {words.percent(pitfalls.histograms(scene))}"
        lead = "There are about n^k possible outcomes, so two sets of runs rarely share one."
    elif pitfall == "jitter":
        plain, blurred = (words.percent(rate.value) for rate in pitfalls.jitter(scene).values())
        finding = f"Without jitter, {plain} of deletions change the coreset; with it, {blurred}"
        lead = "A deletion nudges every row's chance, and so every exact weight. A blurred weight can stay."
    else:
        found = pitfalls.lloyd(scene)
        finding = f"{words.percent(found.changed.value)} of deletions move Lloyd's means, typically by {words.percent(float(np.median(found.shift)))} of the width"
        lead = "TV counts any move as a total change, so for means we count the rows that change cluster instead."
    heading.say(finding, lead)
