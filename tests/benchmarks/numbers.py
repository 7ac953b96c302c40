"""Random numbers, premnmx, pca, round and num2str, beside NumPy and scikit-learn."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from matcompat import num2str, pca, premnmx, rand, randn, randperm, rng, round
from tests.benchmarks.arrays import data
from tests.benchmarks.timing import Case


def cases(folder):
    yield from _random_numbers()
    for shape in [(13, 178), (10, 100_000), (1000, 1000), (10, 1_000_000), (4000, 2500)]:
        for order in "CF":
            p = np.asarray(data(shape), order=order)
            peers = {"NumPy": partial(_premnmx_by_hand, p)}
            yield Case("premnmx", f"{_size(p)}, {order} order", partial(premnmx, p), peers, _same)
    for shape in [
        (178, 13),
        (100_000, 10),
        (1_000_000, 10),
        (20_000, 200),
        (1500, 1000),
        (1000, 1000),
        (200, 10_000),
    ]:
        yield _pca_case(data(shape), "")
    yield _pca_case(pd.DataFrame(data((100_000, 10))), " DataFrame")
    for shape in [(13, 178), (1000, 1000), (4000, 2500)]:
        x = data(shape)
        for args in [(), (2,)]:
            peers = {"NumPy, halves away from zero": partial(_round_by_hand, x, *args)}
            yield Case(
                f"round{' to 2 decimals' * len(args)}",
                _size(x),
                partial(round, x, *args),
                peers,
                _same,
            )
    for shape in [(1, 1), (1000, 100)]:
        x = data(shape)
        peers = {"np.array2string": partial(np.array2string, x, precision=4, threshold=x.size)}
        yield Case("num2str", _size(x), partial(num2str, x), peers)


def _random_numbers():
    twister = np.random.RandomState()
    for n in (100, 1_000_000, 10_000_000):
        for name, ours, peer, line in [
            ("rand", partial(rand, 1, n), "random_sample", partial(twister.random_sample, (1, n))),
            ("randperm", partial(randperm, n), "argsort", partial(_randperm_by_hand, twister, n)),
        ]:
            rng(1)
            twister.seed(1)
            yield Case(name, f"{n:,} values", ours, {peer: line}, _same)
        peers = {"standard_normal": partial(twister.standard_normal, n)}
        yield Case("randn", f"{n:,} values", partial(randn, 1, n), peers)


def _pca_case(x, kind):
    def agree(ours, scores):
        ours, scores = np.asarray(ours[1]), scores[:, : ours[1].shape[1]]
        np.testing.assert_allclose(ours, scores, rtol=0, atol=1e-7 * abs(scores).max())

    peers = {"scikit-learn": lambda: PCA(svd_solver="full").fit_transform(x)}
    return Case("pca, six outputs", _size(x) + kind, partial(pca, x, nargout=6), peers, agree)


def _randperm_by_hand(twister, n):
    return twister.random_sample(n).argsort() + 1


def _premnmx_by_hand(p):
    low, high = p.min(1, keepdims=True), p.max(1, keepdims=True)
    return 2 * (p - low) / (high - low) - 1, low, high


def _round_by_hand(x, n=0):
    if n:
        return _round_by_hand(x * 10**n) / 10**n
    return np.trunc(x + np.copysign(0.49999999999999994, x))


def _same(ours, theirs):
    np.testing.assert_equal(ours, theirs)


def _size(x):
    return "×".join(f"{length:,}" for length in x.shape)
