"""Every offline algorithm. Pages and the contract tests read this table; scenes store its keys."""

from clustering.methods.interface import Algorithm
from clustering.methods.kmeans import KMEANS
from clustering.methods.lazy import LAZY
from clustering.methods.seeded import RACE, REFINED, STABLE
from clustering.methods.solvers import solver_label
from clustering.methods.transform import CORESET

ALGORITHMS: dict[str, Algorithm] = {
    "refined": REFINED,
    "race": RACE,
    "lazy": LAZY,
    "coreset": CORESET,
    "stable": STABLE,
    "kmeans": KMEANS,
}


def title(name: str, solver: str, ell: float) -> str:
    """An algorithm's label, with its solver named."""
    named = solver_label(solver, ell)
    return ALGORITHMS[name].label.replace("a solver", named if named == "Lloyd" else named.lower())
