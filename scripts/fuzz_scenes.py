"""Feed damaged scene files and links to their parsers: python -m scripts.fuzz_scenes [SECONDS]

The only outcomes allowed are a scene that can be clustered and stored again, or a ValueError.
"""

import base64
import json
import random
import sys
import time
import warnings
import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from clustering.data import storage
from clustering.data.dataset import from_bytes, from_source
from clustering.data.generators import Recipe
from clustering.data.scene import Scene
from clustering.engine import results
from clustering.engine.catalog import checked
from clustering.methods.table import METHODS
from clustering.ui.board import payloads

_VALUES: list[Any] = [None, True, 0, -1, 1, 3, 2.5, 1e308, 1e-320, 10**30, 2**63, float("nan")]
_VALUES += [float("inf"), "", "iris", "far", "\ud800", [], {}, [[]], [1], [[1, 2]], [-1], [2**62]]


def _mutated(value: Any, rng: random.Random) -> Any:
    if not isinstance(value, dict | list) or not value or rng.random() < 0.08:
        return rng.choice(_VALUES)
    copy = value.copy()
    place = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if rng.random() < 0.1:
        del copy[place]
    else:
        copy[place] = _mutated(copy[place], rng)
    return copy


def _damaged(content: bytes, rng: random.Random) -> bytes:
    start = rng.randrange(len(content))
    return content[:start] + rng.randbytes(rng.randrange(2)) + content[start + rng.randrange(3) :]


def _outcome(parse: Callable[[], Scene]) -> str:
    try:
        scene = checked(parse())
    except ValueError:
        return "refused"
    results.fit(scene, METHODS["race"])
    payloads.base(scene)
    if storage.from_file(storage.to_file(scene)).digest != scene.digest:
        raise AssertionError("the scene changed on being stored")
    return "opened"


def main(seconds: float) -> None:
    """Fuzz for so long, and stop at the first fault with the input that caused it."""
    warnings.simplefilter("error", RuntimeWarning)
    sources = (from_source(Recipe(n=12)), from_bytes("a.csv", b"a,b\n1,2\n,3\n4,5\n6,8\n"))
    files = [storage.to_file(Scene(data).edited([1]).edited([0], [[2, 3]])) for data in sources]
    rng, tally, end = random.Random(0), Counter[str](), time.monotonic() + seconds
    while time.monotonic() < end:
        text = json.dumps(_mutated(json.loads(rng.choice(files)), rng)).encode()
        link = base64.urlsafe_b64encode(zlib.compress(text))
        if rng.random() < 0.3:
            text, link = _damaged(text, rng), _damaged(link, rng)
        try:
            tally[_outcome(partial(storage.from_file, text))] += 1
            tally[_outcome(partial(storage.from_link, link.decode("latin-1")))] += 1
        except Exception:
            print(text, link, sep="\n")
            raise
    print(dict(tally))


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 60)
