"""Every method. Pages, Python and the contract tests read this table; scenes store its names."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from clustering import limits
from clustering.core import Problem, Solution, checks
from clustering.methods.custom import Custom, is_clusterer
from clustering.methods.density import Density
from clustering.methods.doubling import Doubling
from clustering.methods.gonzalez import Gonzalez
from clustering.methods.greedy import Greedy
from clustering.methods.interface import Method
from clustering.methods.kmeans import KMeans
from clustering.methods.lazy import Lazy
from clustering.methods.mixture import Mixture
from clustering.methods.race import Race
from clustering.methods.sequential import Sequential
from clustering.methods.solvers import Descent, ExactSearch, LocalSearch, Solver
from clustering.methods.stable import Cheapest, Stable
from clustering.methods.transform import OnCoreset
from clustering.methods.uniform import Uniform
from clustering.methods.ward import Ward
from clustering.methods.warm import Warm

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
    warm=Warm(),
    greedy=Greedy(),
    gonzalez=Gonzalez(),
    uniform=Uniform(),
    mixture=Mixture(),
    density=Density(),
    ward=Ward(),
    doubling=Doubling(),
    sequential=Sequential(),
)
SOLVERS = frozendict({name: each for name, each in METHODS.items() if isinstance(each, Solver)})
_SETTINGS = {option for each in METHODS.values() for option in each.options}


def resolve(method: AnyMethod, **settings: Any) -> Method:
    """The method that a caller means. One given by name takes those settings that it reads."""
    if unknown := settings.keys() - _SETTINGS:
        raise ValueError(f"there is no option {unknown.pop()!r}; choose from {sorted(_SETTINGS)}")
    if isinstance(method, Method):
        return method
    if is_clusterer(method) or callable(method):
        return Custom(method)
    if not isinstance(method, str):
        kinds = "a name, a scikit-learn clusterer or a function f(X, k, rng)"
        raise ValueError(f"a method or algorithm is {kinds}, not {method!r:.60}")
    if (found := METHODS.get("kmeans" if method == "refit" else method)) is None:
        raise ValueError(f"there is no method or algorithm {method!r}; choose from {list(METHODS)}")
    options = {name: settings[name] for name in found.options if name in settings}
    if "solver" in options and not callable(solver := options["solver"]):
        if not isinstance(solver, str) or solver not in SOLVERS:
            raise ValueError(f"solver must be a function or one of {list(SOLVERS)}, not {solver!r}")
        options["solver"] = SOLVERS[solver]
    found = replace(found, **options)
    checks.whole("n_init", options.get("n_init", 1))
    if isinstance(found, OnCoreset):
        checks.coreset_settings(found.size, found.eps)
        if found.solver == ExactSearch():
            checks.whole("for the exact solver, size", found.size, 1, limits.EXACT_ROWS)
    return found


def fit(
    X: ArrayLike,
    k: int,
    method: AnyMethod = "stable",
    *,
    ell: float = 2.0,
    seed: int = 0,
    keys: ArrayLike | None = None,
    **options: Any,
) -> Solution:
    """Cluster the rows of X (n, d) with any method, as the pages do.

    The result has `.labels` (n,), with −1 for noise, and `.centers`, empty if the method has none.
    `options` are a built-in's: `solver`, `size` and `eps` for "coreset", `n_init` for "kmeans".
    """
    return resolve(method, **options).fit(Problem.of(X, k, ell, seed, keys))
