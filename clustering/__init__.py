"""kstable: k-clustering that survives the loss of a few rows, and measures of how well.

Each name loads on first use, so importing the package costs next to nothing.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "dl_sampling": "algorithms.race",
    "coreset": "algorithms.coreset_api",
    "cluster_coreset": "algorithms.coreset_api",
    "influence": "measures.tv",
    "deletion_tv": "measures.tv",
    "coreset_influence": "measures.coreset_tv",
    "coreset_deletion_tv": "measures.coreset_tv",
    "exact_distribution": "measures.exact",
    "replay": "algorithms.online.replay",
    "Stream": "algorithms.online.stream",
    "StableKMeans": "estimator",
    "read_points": "data.reading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
