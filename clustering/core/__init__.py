"""What everything shares: the problem, the solution, distances, keys and checks."""

from clustering.core.arrays import Floats, Ints, Keys, Mask, Progress, part_of, unwatched
from clustering.core.cancellation import checkpoint
from clustering.core.distances import Metric, blocks
from clustering.core.keys import generator, key_hashes
from clustering.core.problem import NOISE, Problem, Solution
