"""Blocks, folds and threads must not change a bit. The references take whole arrays at once."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matcompat import mapminmax, mapstd, mean, normalize, rescale, std, zscore
from matcompat._engine import blocks, elementwise, ranks, reductions, slices, sums, threads
from tests.support import assert_same, layouts, matrices, measurements

SHAPES = [(70_001, 3), (3, 70_001), (9_999, 29), (700, 1_201), (2_003, 601), (41, 5_003)]
SHAPES_3D = [(61, 67, 71), (3, 9_001, 7), (2_500, 30, 3)]


def running_sum(x, axes):
    """np.cumsum is sequential by definition."""
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    pooled = x.transpose(*axes[::-1], *kept).reshape(-1, *(x.shape[axis] for axis in kept))
    return np.expand_dims(np.cumsum(pooled, axis=0)[-1], axes)


def reference_zscore(x, axes):
    count = math.prod(x.shape[axis] for axis in axes)
    mu = running_sum(x, axes) / count
    sigma = np.sqrt(running_sum((x - mu) ** 2, axes) / (count - 1))
    return (x - mu) / sigma, mu, sigma


def cases():
    yield from ((shape, (axis,)) for shape in SHAPES + SHAPES_3D for axis in range(len(shape)))
    yield from ((shape, axes) for shape in SHAPES_3D for axes in [(0, 1), (0, 2), (1, 2)])


@pytest.mark.parametrize(("shape", "axes"), list(cases()), ids=str)
def test_zscore_in_every_layout(shape, axes):
    x = measurements(shape)
    expected = reference_zscore(x, axes)
    tolerance = 0 if math.prod(shape[axis] for axis in axes) <= 10_000 else 1e-11
    for name, view in layouts(x).items():
        results = zscore(view, 0, [axis + 1 for axis in axes], nargout=3, release="R2019b")
        for result, wanted in zip(results, expected, strict=True):
            assert result.shape == wanted.shape
            assert abs(result - wanted).max() <= tolerance, name


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int16])
def test_mapminmax_in_every_layout(shape, dtype):
    x = measurements(shape).astype(dtype)
    x[:, :2] = [-7, 120]
    values = x.astype(np.float32 if dtype is np.float32 else np.float64)
    if x.dtype.kind == "f":
        x[::2, -1] = values[::2, -1] = np.nan
    low = np.nanmin(values, 1, keepdims=True)
    gain = 2 / (np.nanmax(values, 1, keepdims=True) - low)
    expected = (values - low) * gain - 1
    for view in layouts(x).values():
        y, ps = mapminmax(view)
        assert_same(y, expected)
        assert_same(ps.xmin, low.astype(float))
        assert_same(mapminmax("apply", view, ps), expected)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("order", "CF")
def test_gaps_weights_and_given_numbers_follow_their_blocks(shape, order):
    x = np.asarray(measurements(shape), order=order)
    x[1, ::3] = np.nan
    weights = abs(measurements(shape, seed=1))
    known_weights = weights * ~np.isnan(x)
    center = measurements((1, shape[1]), seed=2)
    close = np.testing.assert_allclose
    close(std(x, 0, 1, "omitnan"), np.nanstd(x, 0, ddof=1, keepdims=True), rtol=1e-9)
    close(
        mean(x, "omitnan", "Weights", weights)[0], np.nansum(x * weights, 0) / known_weights.sum(0)
    )
    close(normalize(x, "center", "median"), x - np.nanmedian(x, 0), atol=1e-12)
    close(normalize(x, "norm", np.inf), x / np.nanmax(abs(x), 0))
    close(normalize(x, "center", center, "scale", weights), (x - center) / weights)
    close(rescale(x, "InputMin", center - 200, "InputMax", center + 200), (x - center) / 400 + 0.5)


@pytest.mark.parametrize("shape", [(400_003, 5), (5, 400_003), (1_500, 1_500), (2_000_003, 1)])
def test_the_thread_count_changes_nothing(shape, monkeypatch):
    x = measurements(shape)
    outcomes = []
    for count in (1, 2, 7):
        monkeypatch.setattr(threads, "usable_cpus", lambda count=count: count)
        outcomes.append([zscore(x), mapstd(x.T)[0], mapminmax(x.T)[0], std(x, 0, "all")])
    for outcome in outcomes[1:]:
        assert all(map(np.array_equal, outcome, outcomes[0]))


@pytest.mark.parametrize("shape", [(1_000_003, 1), (300_001, 3), (20_001, 600)], ids=str)
def test_long_sums_beat_a_running_sum(shape):
    x = np.full(shape, 0.1)
    assert abs(mean(x) - 0.1).max() <= abs(np.cumsum(x[:, 0])[-1] / len(x) - 0.1)


@pytest.mark.parametrize("value", [0.1, 0.0, 1e-200, 1e200, -1.7e308])
@pytest.mark.parametrize("length", [3, 10_000, 200_001])
def test_constant_slices_are_found_at_any_length(value, length):
    x = measurements((length, 3))
    x[:, 1] = value
    z, mu, sigma = zscore(x, nargout=3)
    assert (z[:, 1].any(), mu[0, 1], sigma[0, 1]) == (False, value, 0)
    assert z[:, 0].std(ddof=1) == pytest.approx(1)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=4), st.integers(1, 200), st.randoms())
def test_blocks_cover_every_element_once(shape, size, random):
    order = random.sample(range(len(shape)), len(shape))
    visits = np.zeros(shape, int)
    for index in blocks.cut(tuple(shape), order, size):
        assert 0 < visits[index].size <= size
        visits[index] += 1
    assert (visits == 1).all()


TINY_SIZES = {
    "SMALL": 4,
    "BLOCK": 24,
    "TASK": 48,
    "LONG_RUN": 16,
    "_FOLDED_RUN": 16,
    "_MOST_SLICES": 8,
    "_STREAMING_RUN": 6,
    "_SHORT_RUN": 3,
}
CALLS = [
    lambda x, dim: zscore(x, 0, dim, nargout=3),
    lambda x, dim: zscore(x * (1 + 2j), 1, [1, 3], nargout=3),
    lambda x, dim: zscore(x.astype(int), 0, "all", nargout=3),
    lambda x, dim: std(x, 0, [dim, 5], "omitnan", nargout=2),
    lambda x, dim: std(x, np.arange(1, 1 + x.shape[dim - 1]), dim, "omitnan", nargout=2),
    lambda x, dim: [mean(x, dim, "omitnan", "Weights", np.ones(x.shape))],
    lambda x, dim: normalize(x.astype(np.float32), dim, "range", [2, 5], nargout=3),
    lambda x, dim: normalize(x, dim, "zscore", "robust", nargout=3),
    lambda x, dim: normalize(x, dim, "center", x[:1] + 1, "scale", "first", nargout=3),
    lambda x, dim: normalize(x, dim, "norm", np.inf, nargout=3),
    lambda x, dim: [rescale(x, "InputMin", -1e7, "InputMax", np.full(x.shape[1], 1e5))],
]


def use_tiny_blocks(patch):
    for module in (blocks, elementwise, ranks, reductions, slices, sums):
        for name in TINY_SIZES.keys() & vars(module).keys():
            patch.setattr(module, name, TINY_SIZES[name])


@settings(max_examples=200)
@given(matrices(max_side=12, dims=(2, 4)), st.sampled_from(CALLS), st.data())
def test_tiny_blocks_give_the_bits_of_one_block(x, call, data):
    x = x + measurements(x.shape) * data.draw(st.booleans())
    if call is not CALLS[2]:
        x[x > 5e5] = np.nan
    dim = data.draw(st.integers(1, x.ndim))
    view = layouts(x)[data.draw(st.sampled_from(list(layouts(x))))]
    ordered_terms = data.draw(st.sampled_from([5, 10**5]))
    expected = call(x, dim)
    with pytest.MonkeyPatch.context() as patch:
        use_tiny_blocks(patch)
        patch.setattr(sums, "MOST_TERMS_IN_ONE_LANE", ordered_terms)
        results = call(view, dim)
    tolerance = 0 if ordered_terms > x.size and x.size <= 10_000 else 1e-8
    for result, wanted in zip(results, expected, strict=True):
        np.testing.assert_allclose(result, wanted, tolerance, tolerance, strict=True)


@pytest.mark.parametrize("shape", [(20_001, 5), (700, 1_201), (300_001, 5)], ids=str)
def test_singles_keep_every_digit_beside_an_offset_or_an_outlier(shape):
    x = measurements(shape).astype(np.float32)
    x[:, 1] += 1e8
    x[0, 2], x[:, 3], x[0, 4] = 1e30, 0.1, np.inf
    with np.errstate(invalid="ignore"):
        expected = [x.astype(float).mean(0), x.astype(float).std(0, ddof=1)]
    expected[1][3] = 0
    for view in layouts(x).values():
        statistics = np.vstack(zscore(view, nargout=3)[1:])
        np.testing.assert_allclose(statistics, np.float32(expected), rtol=1.2e-7, strict=True)
    x[1, 0] = np.nan
    assert std(x, "omitnan")[0, 0] == pytest.approx(np.nanstd(x[:, 0].astype(float), ddof=1))
