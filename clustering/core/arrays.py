"""Names for the types that pass between modules."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Keys = NDArray[np.uint64]
type Mask = NDArray[np.bool_]
type Progress = Callable[[float], None]  # told the share done; it may raise in order to cancel


def unwatched(share: float) -> None:
    """The progress that nobody looks at."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of several equal parts."""
    return lambda share: progress((index + share) / count)
