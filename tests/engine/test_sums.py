"""The order of sums, against a plain loop."""

import math

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matcompat import mapstd, mean, normalize, std, zscore
from matcompat._engine import threads
from matcompat.estimators import MapStd, ZScore
from tests.engine.test_blocks import use_tiny_blocks
from tests.support import assert_same, layouts, matlab_sum, measurements, ordered_sum


def statistics(values, add):
    values = values.tolist()
    mu = add(values) / len(values)
    return mu, math.sqrt(add([(v - mu) * (v - mu) for v in values]) / (len(values) - 1))


def current(x):
    return lambda values: matlab_sum(values, x.size)


def around(*sizes):
    return st.sampled_from(sizes).flatmap(lambda size: st.integers(size - 4, size + 4))


@settings(max_examples=120)
@given(st.data())
def test_columns_around_each_threshold_at_any_thread_count(data):
    rows = data.draw(around(44, 4096, 8192, 10_000, 25_000, 100_000))
    is_tiny = rows < 100 and data.draw(st.booleans())
    sizes = [1, 300] if is_tiny else [1, 15_000, 99_999, 100_000 + rows, 300_000, 1_200_000]
    x = measurements((rows, max(1, data.draw(st.sampled_from(sizes)) // rows)), rows)
    view = data.draw(st.sampled_from(list(layouts(x).values())))
    count = data.draw(st.integers(1, 7))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(threads, "usable_cpus", lambda: count)
        if is_tiny:
            use_tiny_blocks(patch)
        z, mu, sigma = zscore(view, nargout=3)
    assert_same(z, (x - mu) / sigma)
    for column in {0, x.shape[1] // 2, -1}:
        assert (mu[0, column], sigma[0, column]) == statistics(x[:, column], current(x))


@pytest.mark.parametrize("shape", [(11, 4), (7, 9, 5), (333, 300), (400, 250), (999, 301)], ids=str)
def test_a_row_vector_and_all_are_summed_as_a_column_is(shape):
    x = measurements(shape)
    expected = statistics(x.ravel("F"), current(x))
    for view in layouts(x).values():
        assert zscore(view, 0, "all", nargout=3)[1:] == expected
    assert zscore(x.ravel("F"), nargout=3)[1:] == expected
    assert zscore(x.ravel("F")[None, None], nargout=3)[1:] == expected
    ps = mapstd(x.ravel("F"))[1]
    assert (ps.xmean.item(), ps.xstd.item()) == expected


def test_sums_along_rows_stay_in_order_in_every_layout():
    x = measurements((3, 9_999))
    expected = np.array([statistics(row, ordered_sum) for row in x])
    for view in layouts(x).values():
        assert_same(np.hstack(zscore(view, 0, 2, nargout=3)[1:]), expected)
        assert_same(mapstd(view)[1].xstd, expected[:, 1:])


X = measurements((5_003, 21))
INTERFACES = {
    "zscore": lambda **options: zscore(X, nargout=3, **options)[2],
    "std": lambda **options: std(X, **options),
    "std, by a pair": lambda release=None: std(X, 0, 1, "Release", release),
    "normalize": lambda **options: normalize(X, nargout=3, **options)[2],
    "normalize, by a pair": lambda release=None: normalize(
        X, "scale", "release", release, nargout=3
    )[2],
    "pandas": lambda **options: std(pd.DataFrame(X), **options),
    "Dask": lambda **options: std(da.from_array(X, (-1, 2)), **options).compute(),
    "fit": lambda **options: ZScore(**options).fit(X).sigma_,
    "fit_transform": lambda **options: (s := ZScore(**options), s.fit_transform(X))[0].sigma_,
}


@pytest.mark.parametrize("interface", INTERFACES.values(), ids=INTERFACES)
def test_every_interface_gives_both_releases(interface):
    old, new = ([statistics(each, add)[1] for each in X.T] for add in (ordered_sum, current(X)))
    assert old != new
    assert_same(np.ravel(interface()), new)
    assert_same(np.ravel(interface(release="R2019b")), old)


@pytest.mark.parametrize(
    ("release", "is_old"),
    [("R2020a", True), ("r2006A", True), ("R14SP3", True), ("2020b", False), ("R2031a", False)],
)
def test_any_release_has_a_name(release, is_old):
    x = X[:, 0]
    old, new = ordered_sum(x) / len(x), matlab_sum(x, len(x)) / len(x)
    assert old != new
    expected = old if is_old else new
    assert mean(x, release=release) == expected
    assert mapstd(x, release=release)[1].xmean == expected
    assert MapStd(release=release).fit(x[:, None]).settings_.xmean == expected


@pytest.mark.parametrize("function", [mean, std, zscore, normalize, mapstd])
@pytest.mark.parametrize("release", ["R2019", "R2019c", "old", "", 2019])
def test_what_names_no_release_is_refused(function, release):
    with pytest.raises(ValueError, match=f"{function.__name__}: release must name.*'R2019b'"):
        function([1, 2, 3], release=release)


@pytest.mark.parametrize("order", "CF")
def test_weights_and_gaps_keep_their_place_in_the_lanes(order):
    x = np.asarray(measurements((100_003, 3)), order=order)
    weights = abs(measurements(len(x), seed=1))
    products = [matlab_sum(column * weights, x.size) for column in x.T]
    assert_same(mean(x, "Weights", weights)[0], np.divide(products, matlab_sum(weights, x.size)))
    x[1::5] = np.nan
    sums = [matlab_sum(np.nan_to_num(column), x.size) for column in x.T]
    assert_same(mean(x, "omitnan")[0], np.divide(sums, 80_002))
