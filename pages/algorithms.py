"""How does each algorithm work, step by step?"""

import math

import streamlit as st

from clustering import limits
from clustering.core import generator
from clustering.engine import catalog, results
from clustering.engine.sensitivities import best_log_cost
from clustering.measures.quality import seeding_ratio
from clustering.methods.table import SOLVERS
from clustering.ui.algorithms import comparison, coresets, sampling, solving
from clustering.ui.runtime import session
from clustering.ui.runtime.waiting import wait_for
from clustering.ui.widgets import controls, shell, words

TABS = {
    "sampling": "Sampling",
    "clocks": "The clocks",
    "solvers": "Solvers",
    "coreset": "Coreset",
    "accuracy": "Its accuracy",
    "table": "All compared",
}

workspace, heading = session.workspace(), shell.Heading()
scene, settings = workspace.scene, workspace.scene.settings
controls.needs_rows(workspace, heading, 2)
with controls.row("algorithms"):
    tab = controls.choice("View", TABS, "algorithms-tab")
    if tab == "solvers":
        solver = SOLVERS[
            controls.menu("Solver", controls.solver_names(settings.ell), "solver", width=230)
        ]
    else:
        controls.setting(workspace, "k", width=165)
    if tab in ("coreset", "accuracy"):
        heading.name(scene := coresets.large_enough(scene))
        controls.settings_menu(workspace, ["size", "eps", "solver", "ell", "seed"])
    else:
        if tab == "table":
            trials = controls.trials(scene)
        else:
            controls.setting(workspace, "ell", width=215)
        more = {"table": ["ell", "size", "eps", "solver", "n_init"], "solvers": ["k"]}.get(tab, [])
        controls.settings_menu(workspace, ["seed", *more])

if tab == "sampling":
    heading.say(
        "The farther a row is from every center, the likelier it is to be the next",
        "D^ℓ-sampling: raise ℓ, and the far rows take over.",
    )
    sampling.rounds(workspace, scene)
    runs = 64 if scene.rows * settings.k <= 1_000_000 else 8
    found = wait_for(
        results.key(scene, "ratio"),
        lambda p: seeding_ratio(results.problem(scene), best_log_cost(scene), runs, p),
        "Costing the seeds…",
    )
    exact = found.kind == "exact"
    factor = words.number(found.value) + ("" if exact else f" ± {words.number(found.stderr, 1)}")
    st.markdown(
        f"Here the expected cost is **{factor} times** the {'optimum' if exact else 'best found'} "
        f"({found.kind}). The guarantee is O(2^ℓ log k) times the optimum: an unstated constant "
        f"times {words.number(2**settings.ell * math.log(max(settings.k, 2)))} (bound)."
    )
elif tab == "clocks":
    again, others = sampling.clock_race(workspace, scene)
    finding = f"Delete one winner, and {again} of the other {others} win again"
    heading.say(
        finding if others else "With one center there is no race: the first pick is any row",
        "A row keeps its clock whatever happens to the others, so the race runs almost as before.",
    )
elif tab == "solvers":
    name = words.sentence(solver.name(settings.ell))[:-1]
    lead = "ℓ = 2 is Lloyd's k-means and ℓ = 1 is k-medians. Local search also tries swaps."
    if solver == SOLVERS["exact"] and len(rows := results.live(scene)) > limits.EXACT_ROWS:
        spare = generator(settings.seed, "few").permutation(rows)[limits.EXACT_ROWS - 2 :]
        heading.name(scene := scene.edited(spare).with_settings(k=min(settings.k, 4)))
        lead = f"It takes only a few rows: here are some of yours, at k = {scene.settings.k}."
    gain = solving.solver_steps(workspace, scene, solver)
    heading.say(f"{name} brings the cost to {words.percent(gain)} of where it began", lead)
elif tab == "coreset":
    excess, size = (
        coresets.stages(workspace, scene),
        len(results.state(scene, catalog.method(scene, "coreset")).coreset.rows),
    )
    heading.say(
        f"{words.count(size, 'weighted row')} stand in for {int(scene.live().sum()):,}, "
        f"at {words.number(excess)} times the best cost found",
        "A random deletion changes them, and so the centers, with chance at most "
        f"{words.percent(coresets.bound(scene, size))} (bound).",
    )
elif tab == "accuracy":
    heading.say("How close is a coreset's cost to the true cost?")
    errors, delta = coresets.accuracy(scene)
    heading.say(
        f"A coreset's worst error in cost averages {words.percent(errors.mean())}, "
        f"and reaches {words.percent(errors.max())}",
        f"{delta.hits} of {delta.trials} coresets were off by more than ε for some set of centers.",
    )
else:
    heading.say(
        "What each method costs, and how much one deletion moves it", "Lower left is better."
    )
    heading.say(*comparison.finding(comparison.compare_all(scene, trials)))
