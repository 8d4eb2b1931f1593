import numpy as np
import pytest

import clustering as c
from clustering.core.keys import content_keys
from clustering.measures.streams import change_floor
from tests.helpers import TINY, assert_distributed, blobs, odd_inputs

EVERY = ["race", "lazy", "coreset", "refit", "doubling", "sequential"]


@pytest.mark.parametrize("algorithm", ["race", "lazy"])
@pytest.mark.parametrize(("order", "ell"), [([0, 1, 2, 3, 4, 5], 2), ([1, 5, 1, 0, 3, 2], 3)])
def test_every_prefix_has_the_exact_distribution(algorithm, order, ell):
    X, seen = TINY[order], []
    for seed in range(800):
        stream, states = c.Stream(3, algorithm=algorithm, ell=ell, seed=seed), []
        for point in X:
            stream.add(point)
            states.append(stream.center_ids)
        stream.delete([3, 0])
        seen.append([*states, stream.center_ids])
    for t in range(6):
        assert_distributed([s[t] for s in seen], c.exact_distribution(X[: t + 1], 3, ell=ell))
    assert_distributed([s[6] for s in seen], c.exact_distribution(X, 3, ell=ell, deleted=[0, 3]))


@pytest.mark.parametrize("ell", [1, 2, 7, 60])
@pytest.mark.parametrize("k", [1, 2, 6])
def test_the_race_equals_the_offline_result_through_any_updates(k, ell):
    rng = np.random.default_rng(k)
    X = np.round(blobs(9000, 3, 0.3), 1) * rng.pareto(3, (9000, 1)).round()
    stream, gone, count = c.Stream(k, ell=ell, seed=3), set(), 0
    while count < len(X):
        block = X[count : count + int(rng.integers(1, 5 + count // 3))]
        ids = stream.extend(block) if rng.random() < 0.7 else [stream.add(p) for p in block]
        assert list(ids) == list(range(count, count + len(block)))
        count += len(block)
        live = np.setdiff1d(np.arange(count), list(gone))
        victims = {*rng.choice(live, len(live) // 4), rng.choice(stream.center_ids)}
        stream.delete(victims)
        gone |= victims
        offline = c.dl_sampling(X[:count], k, ell=ell, seed=3, deleted=gone)
        assert stream.center_ids.tolist() == offline.tolist()


def test_a_shuffled_stream_ends_on_the_offline_seeds():
    X = blobs(50_000, 7)
    keys, order = content_keys(X), np.random.default_rng(0).permutation(len(X))
    trace = c.replay(X[order], 7, keys=keys[order])
    assert np.array_equal(trace.centers[-1], X[c.dl_sampling(X, 7, keys=keys)])
    assert len(trace.times) < 150


@pytest.mark.parametrize("algorithm", ["race", "lazy", "coreset"])
def test_blocks_and_single_arrivals_agree(algorithm):
    X, options = blobs(400, 3), {"algorithm": algorithm, "size": 3, "seed": 2}
    trace, stream = c.replay(X, 3, **options), c.Stream(3, **options)
    for seen, point in enumerate(X, 1):
        stream.add(point.tolist())
        assert np.allclose(stream.centers, trace.at(seen))


@pytest.mark.parametrize("algorithm", ["race", "lazy"])
@pytest.mark.parametrize("decimals", [8, -1])
def test_changes_are_as_rare_as_the_floor(algorithm, decimals):
    X, rng, excess = np.round(blobs(300, 4, 3), decimals), np.random.default_rng(0), []
    for seed in range(120):
        order = rng.permutation(X)
        trace = c.replay(order, 5, algorithm=algorithm, seed=seed)
        excess.append(len(trace.times) - change_floor(order, 5)[-1])
    assert abs(np.mean(excess)) < 4.5 * np.std(excess) / np.sqrt(len(excess))


@pytest.mark.parametrize("algorithm", EVERY)
@pytest.mark.parametrize("name", odd_inputs())
@pytest.mark.parametrize("ell", [2, 60])
def test_traces_of_odd_inputs(algorithm, name, ell):
    trace = c.replay(odd_inputs()[name][:14], 4, algorithm=algorithm, ell=ell, size=5)
    assert trace.times[0] == 1
    assert (np.diff(trace.times) > 0).all()
    assert all(0 < len(centers) <= 4 and np.isfinite(centers).all() for centers in trace.centers)


@pytest.mark.parametrize("algorithm", EVERY)
def test_inconsistency_counts_centers_opened(algorithm):
    trace = c.replay(blobs(60, 3), 3, algorithm=algorithm, size=6)
    sets = [set(), *({tuple(center) for center in centers} for centers in trace.centers)]
    assert trace.inconsistency == sum(len(sets[i + 1] - sets[i]) for i in range(len(trace.times)))


@pytest.mark.parametrize("algorithm", ["race", "lazy", "coreset"])
def test_a_sliding_window_keeps_work_and_memory_level(algorithm):
    X, stream, marks = blobs(3000, 3), c.Stream(2, algorithm=algorithm, size=2), []
    stream.extend(X[:100])
    for row in range(100, 3000):
        stream.add(X[row])
        stream.delete(row - 100)
        marks.append(stream.operations)
    assert marks[-1] - marks[-1000] < 2 * marks[1000]
    assert len(stream._rows.ids) < 1000
    stream.delete(range(2900, 3000))
    assert len(stream) == len(stream.centers) == 0
    stream.add([1e200, 0])
    assert stream.centers.tolist() == [[1e200, 0]]


def test_a_refused_update_leaves_the_stream_as_it_was():
    stream = c.Stream(2)
    stream.extend(blobs(5000, 2))
    for bad, cause in (
        ([1, np.nan], "finite"),
        ([1, 2, 3], "coordinates"),
        ("ab", "real"),
        (1, "shape"),
    ):
        with pytest.raises(ValueError, match=cause):
            stream.add(bad)
    with pytest.raises(ValueError, match="5000"):
        stream.delete([0, 5000])
    assert len(stream) == 5000
    with pytest.raises(ValueError, match="algorithm"):
        c.replay(TINY, 2, algorithm="best")


def test_a_key_is_refused_while_a_live_row_has_it():
    stream = c.Stream(2)
    stream.extend(blobs(3, 2), keys=[4, 7, 9])
    for again in (lambda: stream.add([0, 0], key=7), lambda: stream.extend(blobs(2, 2))):
        with pytest.raises(ValueError, match="a live row has the key"):  # the ids are 3 and 4
            again()
    stream.delete([0, 1])
    stream.extend(blobs(2, 2))
    assert (stream.add([0, 0], key=7), len(stream)) == (5, 4)
