"""Every method. Pages, Python and the contract tests read this table; scenes store its names."""

from dataclasses import replace
from typing import Any

from clustering import limits
from clustering.core import checks
from clustering.methods.doubling import Doubling
from clustering.methods.interface import Method
from clustering.methods.kmeans import KMeans
from clustering.methods.lazy import Lazy
from clustering.methods.race import Race
from clustering.methods.sequential import Sequential
from clustering.methods.solvers import Descent, ExactSearch, LocalSearch, Solver
from clustering.methods.stable import Cheapest, Stable
from clustering.methods.transform import OnCoreset

type AnyMethod = Any  # a name, a `Method`, a scikit-learn clusterer, or f(X, k, rng)

METHODS: frozendict[str, Method] = frozendict(
    descent=Descent(),
    swap=LocalSearch(),
    exact=ExactSearch(),
    race=Race(),
    lazy=Lazy(),
    coreset=OnCoreset(),
    stable=Stable(),
    cheapest=Cheapest(),
    kmeans=KMeans(),
    doubling=Doubling(),
    sequential=Sequential(),
)
SOLVERS = frozendict({name: each for name, each in METHODS.items() if isinstance(each, Solver)})


def resolve(method: AnyMethod, **settings: Any) -> Method:
    """The method that a caller means. One given by name takes those settings that it reads."""
    if not isinstance(method, str):
        return method
    if (found := METHODS.get("kmeans" if method == "refit" else method)) is None:
        raise ValueError(f"there is no method or algorithm {method!r}; choose from {list(METHODS)}")
    options = {name: settings[name] for name in found.options if name in settings}
    if "solver" in options and not callable(solver := options["solver"]):
        if not isinstance(solver, str) or solver not in SOLVERS:
            raise ValueError(f"solver must be a function or one of {list(SOLVERS)}, not {solver!r}")
        options["solver"] = SOLVERS[solver]
    found = replace(found, **options)
    if isinstance(found, OnCoreset):
        checks.coreset_settings(found.size, found.eps)
        if found.solver == ExactSearch():
            checks.whole("for the exact solver, size", found.size, 1, limits.EXACT_ROWS)
    return found
