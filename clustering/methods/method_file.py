"""A method in a Python file. It runs in a process of its own, where it can do the app no harm."""

import inspect
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from clustering.core import Problem, Solution
from clustering.methods import worker
from clustering.methods.custom import Custom, cause_of, is_clusterer
from clustering.methods.interface import Method


@dataclass(frozen=True)
class MethodFile(Method):
    """One version of a file: once it is edited, it is another method, with results of its own."""

    path: Path
    wanted: str  # the name of the function or clusterer, if the file has several
    source: bytes = field(repr=False)
    time_limit: float  # seconds: the most that one call may take

    about = "Your own method, run with the same seed after each edit. Saving its file reloads it."
    options = ()
    arrivals = 400

    def title(self, ell: float) -> str:
        return self.path.name + f":{self.wanted}" * bool(self.wanted)

    def solve(self, problem: Problem, state: None) -> Solution:
        try:
            return worker.call(_solve, self, problem, owner=self, seconds=self.time_limit)
        except TimeoutError:
            cause = f"was stopped after {self.time_limit:g} seconds; --time-limit allows more"
        except ChildProcessError as error:
            cause = f"crashed: {error}"
        raise ValueError(f"the method {self.title(2)} {cause}")


def _solve(file: MethodFile, problem: Problem) -> Solution:
    return _load(file).solve(problem, None)


@cache
def _load(file: MethodFile) -> Custom:
    """Run the file as a module, which can import those beside it."""
    who, module = f"the method {file.title(2)}", ModuleType("kstable_method")
    module.__file__ = str(file.path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(file.path.parent))
    try:
        exec(compile(file.source, file.path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise ValueError(f"{who} cannot be loaded: {cause_of(error, str(file.path))}") from None
    names = [file.wanted] if file.wanted else _candidates(module)
    if len(names) > 1:
        example = f"--method {file.path.name}:{names[0]}"
        raise ValueError(f"{who} could be {' or '.join(names)}; choose one, as in {example}")
    if not names or not hasattr(module, names[0]):
        lacks = file.wanted or "function f(X, k, rng) and no scikit-learn clusterer"
        raise ValueError(f"{who} cannot be loaded: the file has no {lacks}")
    return Custom(getattr(module, names[0]), file.title(2))


def _candidates(module: ModuleType) -> list[str]:
    """`method`; else its functions with `rng` third; else with any third; else its clusterers."""
    if hasattr(module, "method"):
        return ["method"]
    public = {name: thing for name, thing in vars(module).items() if not name.startswith("_")}
    thirds = {name: _third_argument(thing, module) for name, thing in public.items()}
    clusterers = [n for n, thing in public.items() if is_clusterer(thing) and not callable(thing)]
    return (
        [name for name, third in thirds.items() if third == "rng"]
        or [name for name, third in thirds.items() if third]
        or clusterers
    )


def _third_argument(thing: Any, module: ModuleType) -> str | None:
    if not inspect.isfunction(thing) or thing.__module__ != module.__name__:
        return None
    return next(iter(list(inspect.signature(thing).parameters)[2:]), None)
