import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import zscore
from tests.support import assert_same, layouts, matrices, measurements, ordered_sum


def by_hand(values, flag=0):
    if len(set(values)) == 1:
        return [0.0] * len(values)
    mu = ordered_sum(values) / len(values)
    sigma = math.sqrt(ordered_sum((v - mu) * (v - mu) for v in values) / (len(values) - 1 + flag))
    return [(v - mu) / sigma for v in values]


@given(matrices(dims=(2, 4)), st.integers(0, 1), st.data())
def test_every_layout_gives_the_bits_of_a_plain_loop(x, flag, data):
    axis = data.draw(st.integers(0, x.ndim - 1))
    expected = np.apply_along_axis(lambda values: by_hand(values.tolist(), flag), axis, x)
    for view in layouts(x).values():
        assert_same(zscore(view, flag, axis + 1), expected)


@pytest.mark.parametrize("dim", ["all", "ALL", [1, 2, 3], (3, 1, 2), np.array([[2.0, 1.0, 3.0]])])
def test_pooled_dimensions_are_summed_in_column_major_order(dim):
    x = measurements((7, 9, 11))
    assert_same(zscore(x, 0, dim, release="R2019b").ravel("F"), by_hand(x.ravel("F").tolist()))


def test_divides_by_n_minus_1_and_can_be_undone():
    z, mu, sigma = zscore([2, 4, 6], nargout=3)
    assert (z.tolist(), mu, sigma, np.ndim(mu)) == ([-1, 0, 1], 4, 2, 0)
    assert_same(z * sigma + mu, [2.0, 4.0, 6.0])


@pytest.mark.parametrize("default", [[], None, np.empty((0, 0))])
def test_empty_arguments_are_defaults(default):
    assert_same(zscore([[1], [2], [3]], default, default), [[-1.0], [0.0], [1.0]])


def test_a_constant_column_gives_zeros_and_one_nan_spoils_a_column():
    x = [[1, 5, 1, 1], [2, 5, np.nan, np.inf], [3, 5, 3, 3]]
    assert_same(zscore(x).T, [[-1, 0, 1], [0, 0, 0], [np.nan] * 3, [np.nan] * 3])
    assert np.isnan(zscore([5, np.nan, 5])).all()
    assert np.isnan(zscore([np.inf, np.inf])).all()


def test_nearly_constant_is_not_constant():
    assert zscore([1, 1 + 2**-51, 1 + 2**-50]).tolist() == [-1, 0, 1]


def test_slices_of_one_element():
    assert zscore(7, nargout=3) == (0, 7, 0)
    z, mu, sigma = zscore([[1, 2], [3, 4]], 0, 3, nargout=3)
    assert (z.any(), mu.tolist(), sigma.tolist()) == (False, [[1, 2], [3, 4]], [[0, 0], [0, 0]])


@pytest.mark.parametrize(
    ("shape", "dim", "statistic"),
    [
        ((0, 0), None, ()),
        ((0, 0), 1, (1, 0)),
        ((0, 0), 2, (0, 1)),
        ((0, 3), None, (1, 3)),
        ((3, 0), None, (1, 0)),
        ((1, 0), None, (1, 1)),
        ((0,), None, ()),
        ((3, 0), "all", ()),
    ],
)
def test_empty(shape, dim, statistic):
    z, mu, sigma = zscore(np.empty(shape), 0, dim, nargout=3)
    assert z.shape == shape
    assert_same(mu, np.full(statistic, np.nan))
    assert_same(sigma, np.full(statistic, np.nan))


def test_single_is_summed_in_double():
    x = (1000 + measurements(10_000) / 20).astype(np.float32)
    z, mu, sigma = zscore(x, nargout=3)
    assert_same(mu, np.float32(math.fsum(x.tolist()) / len(x)))
    assert_same(z, (x - mu) / sigma)


@pytest.mark.parametrize(("dtype", "real"), [(np.complex128, float), (np.complex64, np.float32)])
def test_complex(dtype, real):
    z, mu, sigma = zscore(np.array([[4 + 5j, 2j], [1 + 1j, 2j], [-2 - 3j, 2j]], dtype), nargout=3)
    assert_same(z, np.array([[0.6 + 0.8j, 0], [0, 0], [-0.6 - 0.8j, 0]], dtype))
    assert_same(mu, np.array([[1 + 1j, 2j]], dtype))
    assert_same(sigma, np.array([[5, 0]], real))


@pytest.mark.parametrize(
    ("args", "keywords", "message"),
    [
        ((2,), {}, r"flag must be 0 .* got 2.*zscore\(x, 0, 2\)"),
        (("all",), {}, r"zscore\(x, 0, 'all'\)"),
        ((0, 0), {}, "dim starts at 1, got 0. Use dim=1"),
        ((0, -1), {}, "dim starts at 1"),
        ((0, 1.5), {}, "positive integer"),
        ((0, "rows"), {}, "positive integer"),
        ((0, [2, 2]), {}, "repeats"),
        ((0, 1), {}, r"1-D array is a row.*reshape\(-1, 1\)"),
        ((), {"axis": 0}, "Use dim=1 for axis=0"),
        ((), {"ddof": 1}, "no ddof"),
        ((), {"nargout": 4}, "nargout must be from 1 to 3"),
    ],
)
def test_bad_arguments(args, keywords, message):
    with pytest.raises((TypeError, ValueError), match=f"zscore: .*{message}"):
        zscore([1, 2, 3], *args, **keywords)


@pytest.mark.parametrize("unit", [2.0**-1070, 2.0**-530, 2.0**600, 2.0**1022])
def test_values_whose_squares_do_not_fit_a_double(unit):
    z, mu, sigma = zscore(np.array([[1, 1], [2, 2], [3, 3]]) * [unit, 1], nargout=3)
    assert_same(z, [[-1.0, -1], [0, 0], [1, 1]])
    assert (mu[0, 0], sigma[0, 0]) == (2 * unit, unit)
