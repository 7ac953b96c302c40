import dask
import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from hypothesis import given, settings
from hypothesis import strategies as st

from matcompat import mapminmax, mapstd, mean, normalize, processpca, rescale, std, zscore
from tests.support import WINE, assert_same

X = np.loadtxt(WINE, delimiter=",")[:, 1:]
AWKWARD = X[:40, :6].copy()
AWKWARD[:, 1], AWKWARD[3:9, 2], AWKWARD[:, 3], AWKWARD[5, 4] = 0.1, np.nan, np.nan, np.inf

CALLS = {
    "mapminmax": lambda x: mapminmax(x.T)[0],
    "mapstd": lambda x: mapstd(x.T, 2, 3)[0],
    "zscore": zscore,
    "sigma": lambda x: zscore(x, 1, nargout=3)[2],
    "rescale": lambda x: rescale(x, -1, 1),
    "rescale bounds": lambda x: rescale(x, "InputMin", 2, "InputMax", np.full(x.shape[1], 50)),
    "mean": mean,
    "mean omitnan": lambda x: mean(x, "omitnan"),
    "mean weights": lambda x: mean(x, "Weights", np.arange(len(x))),
    "std": std,
    "std weights": lambda x: std(x, np.arange(len(x)), "omitnan"),
    "normalize": normalize,
    "range": lambda x: normalize(x, "range", [-1, 1]),
    "range scale": lambda x: normalize(x, "range", nargout=3)[2],
    "norm": lambda x: normalize(x, "norm", 3),
    "norm inf": lambda x: normalize(x, "norm", np.inf),
    "first": lambda x: normalize(x, "center", "scale", "first"),
    "reuse": lambda x: normalize(x, "center", mean(x), "scale", 2),
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def refuse_to_compute(*args, **keywords):
    raise AssertionError("computed")


def assert_close(actual, expected):
    largest = abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-13 * largest, strict=True)


@each_call
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int32])
def test_whole_slices_give_the_same_bits(call, dtype):
    x = X.astype(dtype)
    lazy = call(da.from_array(x, chunks=(-1, 4)))
    expected = call(x)
    assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
    assert_same(lazy.compute(), expected)


@each_call
@pytest.mark.filterwarnings("ignore:.*row.s. 5 vary")
def test_split_slices_agree_on_constant_missing_and_infinite_data(call):
    assert_close(call(da.from_array(AWKWARD, chunks=(7, 4))).compute(), call(AWKWARD))


@settings(max_examples=20)
@given(st.sampled_from(list(CALLS)), st.integers(9, 178), st.integers(3, 13))
def test_any_chunking_agrees(name, rows, columns):
    assert_close(CALLS[name](da.from_array(X, chunks=(rows, columns))).compute(), CALLS[name](X))


@pytest.mark.parametrize("dim", [1, 3, [1, 3], "all", 4])
def test_three_dimensions(dim):
    x = X[:, :12].reshape(178, 4, 3)
    results = zscore(da.from_array(x, chunks=(50, 3, 2)), 0, dim, nargout=3)
    for result, expected in zip(dask.compute(*results), zscore(x, 0, dim, nargout=3), strict=True):
        assert_close(np.asarray(result), np.asarray(expected))


def test_sources_that_are_read_again_in_each_pass():
    pieces = [
        da.from_delayed(dask.delayed(np.copy)(half), (89, 13), float) for half in (X[:89], X[89:])
    ]
    random = da.random.default_rng(0).random((178, 13), chunks=50)
    for x in (da.concatenate(pieces), da.concatenate(pieces).rechunk(40).T, random, zscore(random)):
        assert_close(zscore(x).compute(), zscore(x.compute()))


def test_empty_chunks_and_masked_chunks():
    x = da.from_array(np.ma.masked_equal([1.0, 99.0, 3.0], 99), chunks=((1, 0, 2),))
    assert_same(normalize(x, "range").compute(), [0, np.nan, 1])
    assert mean(x, "omitnan").compute() == 2


@pytest.mark.parametrize("name", [name for name in CALLS if not name.startswith("map")])
def test_nothing_is_computed_until_asked(name):
    with dask.config.set(scheduler=refuse_to_compute):
        assert isinstance(CALLS[name](da.from_array(X, chunks=50)), da.Array)


@pytest.mark.parametrize("function", [mapminmax, mapstd])
def test_a_fit_computes_once_and_later_edits_do_not_reach_the_graph(function):
    computes = []

    def counting(*args, **keywords):
        computes.append(1)
        return dask.get(*args, **keywords)

    with dask.config.set(scheduler=counting):
        y, ps = function(da.from_array(X.T, chunks=50))
        back = function("reverse", y, ps)
    assert (len(computes), type(ps.gain)) == (1, np.ndarray)
    ps.gain[:] = 0
    assert_close(back.compute(), X.T)
    assert_close(y.compute(), function(X.T)[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: normalize(x, "medianiqr"), "needs a sort"),
        (lambda x: normalize(x, "center", "median"), "needs a sort"),
        (processpca, r"cannot be used lazily.*compute\(\)"),
        (lambda x: normalize(X, "center", mean(x)), "cannot be used lazily"),
        (lambda x: std(x, x[:, 0]), "cannot be used lazily"),
        (lambda x: zscore(x[x[:, 0] > 0]), "compute_chunk_sizes"),
    ],
)
def test_what_cannot_be_lazy_says_so(call, message):
    with (
        dask.config.set(scheduler=refuse_to_compute),
        pytest.raises((TypeError, ValueError), match=message),
    ):
        call(da.from_array(X, chunks=50))


def test_two_worker_processes():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster):
        x = da.from_array(X, chunks=(40, 5))
        for name in ("mapminmax", "mapstd", "zscore", "range", "std weights"):
            assert_close(CALLS[name](x).compute(), CALLS[name](X))
        assert_close(zscore(x.persist()).compute(), zscore(X))
