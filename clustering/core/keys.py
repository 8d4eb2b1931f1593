"""Randomness that belongs to a row: a function of the seed and the row's 64-bit key alone.

Stored scenes and links depend on every bit of this module, so its results must never change.
"""

from hashlib import blake2b

import numpy as np

from clustering.core.arrays import Floats, Ints, Keys
from clustering.core.distances import blocks

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_ROUNDS = ((30, np.uint64(0xBF58476D1CE4E5B9)), (27, np.uint64(0x94D049BB133111EB)))


def substream(seed: int, *labels: str | int) -> int:
    """A 64-bit seed for one purpose, independent of those for all other labels."""
    text = ":".join(map(str, (seed, *labels)))
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little")


def generator(seed: int, *labels: str | int) -> np.random.Generator:
    """Fresh randomness for one purpose, for draws that need not follow a row."""
    return np.random.default_rng(substream(seed, *labels))


def pick(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Positions drawn with replacement, each in proportion to its weight."""
    totals = np.cumsum(weights)
    return np.searchsorted(totals, (1 - rng.random(count)) * totals[-1])


def _mix(words: Keys) -> None:
    """SplitMix64's finalizer, in place."""
    for shift, factor in _ROUNDS:
        words ^= words >> shift
        words *= factor
    words ^= words >> 31


def key_hashes(keys: Keys | range, seed: int, *labels: str | int) -> Keys:
    """A uniform 64-bit number for each key; a range stands for the keys that it counts."""
    offset = np.uint64(substream(seed, *labels))
    hashes = np.empty(len(keys), np.uint64)
    for block in blocks(len(keys)):
        part, words = keys[block], hashes[block]
        if isinstance(part, range):
            part = np.arange(part.start, part.stop, dtype=np.uint64)
        np.multiply(part, _GOLDEN, out=words)
        words += offset
        _mix(words)
    return hashes


def uniforms(hashes: Keys) -> Floats:
    """A number in (0, 1) for each hash. The multiplication unties it from the hash's rank."""
    words = hashes * _GOLDEN
    words >>= 12
    words |= 0x3FF0000000000000  # the bits of a float in [1, 2)
    values = words.view(np.float64)
    values -= 1 - 2.0**-53
    return values


def clocks(hashes: Keys) -> Floats:
    """An Exp(1) clock for each hash."""
    values = uniforms(hashes)
    return np.negative(np.log(values, out=values), out=values)


def coordinate_hashes(points: Floats) -> Keys:
    """A hash of each row's coordinates; 0.0 and -0.0 are alike."""
    hashes = np.zeros(len(points), np.uint64)
    for block in blocks(len(points)):
        words = hashes[block]
        for column in points[block].T:
            words += (column + 0.0).view(np.uint64)
            words += _GOLDEN
            _mix(words)
    return hashes


def content_keys(points: Floats) -> Keys:
    """Keys that survive a reordering: the coordinates' hash plus the rank among duplicates."""
    hashes = coordinate_hashes(points)
    n = len(hashes)
    # Sorting plain words, a position in the low bits of each, is far quicker than a stable argsort.
    low = np.uint64((1 << n.bit_length()) - 1)
    packed = hashes & ~low
    packed |= np.arange(n, dtype=np.uint64)
    packed.sort()
    tied = np.zeros(n + 1, bool)
    tied[1:-1] = (packed[1:] ^ packed[:-1]) <= low
    rows = (packed[tied[1:] | tied[:-1]] & low).astype(np.intp)
    rows = rows[np.argsort(hashes[rows], kind="stable")]  # nearly sorted already
    ordered, places = hashes[rows], np.arange(len(rows))
    opens = np.ones(len(rows), bool)
    opens[1:] = ordered[1:] != ordered[:-1]
    hashes[rows] += (places - np.maximum.accumulate(places * opens)).astype(np.uint64)
    return hashes


def first_distinct(points: Floats, k: int) -> Ints:
    """The first rows at up to k distinct places. Mostly, only the first few rows are read."""
    length = 4 * k
    while True:
        firsts = np.unique(coordinate_hashes(points[:length]), return_index=True)[1]
        if len(firsts) >= k or length >= len(points):
            return np.sort(firsts)[:k]
        length *= 8


def added_keys(points: Floats, rows: range) -> Keys:
    """Keys for points added by hand, distinct even where they land on an existing row."""
    return coordinate_hashes(points) ^ key_hashes(rows, 0, "added")
