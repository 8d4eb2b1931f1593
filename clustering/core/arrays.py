"""Names for the types that pass between modules."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Keys = NDArray[np.uint64]
Mask = NDArray[np.bool_]
Progress = Callable[[float], None]  # told the share done; it may raise in order to cancel
