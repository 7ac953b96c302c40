from decimal import ROUND_HALF_UP, Decimal

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import round
from tests.support import assert_same, layouts, measurements


def exactly_rounded(value):
    return float(Decimal(float(value)).to_integral_value(ROUND_HALF_UP))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_halves_go_away_from_zero_and_their_neighbours_do_not(dtype):
    halves = np.array(
        [0.5, 1.5, 2.5, 1e6 + 0.5, 2**23 - 0.5, 2**23 + 1, 2**52 - 0.5, 2**52 + 1], dtype
    )
    x = np.hstack([np.nextafter(halves, -halves), halves, np.nextafter(halves, 2 * halves)])
    x = np.hstack([x, -x])
    assert_same(round(x), np.array([exactly_rounded(value) for value in x], dtype))


@given(st.floats(allow_nan=False))
def test_any_double_goes_to_the_nearest_whole_number(x):
    assert round(x) == round(x, 0) == exactly_rounded(x)


@given(st.floats(-1e6, 1e6), st.integers(1, 9))
def test_decimals_scale_round_and_scale_back(x, n):
    assert round(x, n) == exactly_rounded(x * 10**n) / 10**n
    assert round(x, -n, "decimals") == exactly_rounded(x / 10**n) * 10**n


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ((863178137, -2), 863178100),
        ((-1250, -2), -1300),
        (([1253, 1.345, 120.44, -0.00125], 2, "significant"), [1300, 1.3, 120, -0.0013]),
        (([0, np.inf, -np.inf, np.nan], 3, "Significant"), [0, np.inf, -np.inf, np.nan]),
        (([0, 1e308, np.inf, np.nan], 5), [0, 1e308, np.inf, np.nan]),
        (([0.1 + 0.2, 1e-300], 1000), [0.1 + 0.2, 1e-300]),
        ((0.1 + 0.2, 20, "significant"), 0.1 + 0.2),
        (([1e308, np.inf], -1000), [0, np.inf]),
        ((2.5, []), 3),
        ((np.array([True, False]),), [1, 0]),
        ((np.array([15, -25], np.int8), -1), [20, -30]),
        ((np.empty((0, 3)), 2, "significant"), np.empty((0, 3))),
    ],
)
def test_values(args, expected):
    assert_same(round(*args), np.array(expected, float))


def test_significant_digits_at_the_ends_of_the_range():
    rounded = round([1.2345e-307, 1.2345e308], 3, "significant")
    np.testing.assert_allclose(rounded, [1.23e-307, 1.23e308], rtol=1e-15)
    rounded = round(np.float32([1.2345e-37, 0, 1.2345e38]), 3, "significant")
    np.testing.assert_allclose(rounded, np.float32([1.23e-37, 0, 1.23e38]), rtol=3e-7, strict=True)
    assert_same(round(np.float32([3e38, 1]), -200), np.float32([0, 0]))


def test_the_parts_of_a_complex_number_are_rounded_apart():
    assert round(2.5 - 0.5j) == 3 - 1j
    assert round(1234 + 0.0567j, 2, "significant") == 1200 + 0.057j


@pytest.mark.parametrize("args", [(), (2,), (3, "significant")])
def test_large_arrays_frames_and_dask_arrays_get_the_same_numbers(args):
    x = measurements((700, 800))
    expected = np.array([round(row, *args) for row in x])
    for each in layouts(x).values():
        assert_same(round(each, *args), expected)
    assert_same(round(da.from_array(x, 400), *args).compute(), expected)
    labels = {"index": np.arange(700) + 5, "columns": np.arange(800) * 2}
    assert round(pd.DataFrame(x, **labels), *args).equals(pd.DataFrame(expected, **labels))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((1, 1.5), "round: n must be a whole number"),
        ((1, 0, "significant"), "round: n must be 1 or more"),
        ((1, None, "significant"), "needs n"),
        ((1, 2, "digits"), "'decimals' or 'significant'"),
        (("1.5",), "holds text"),
    ],
)
def test_bad_input(args, message):
    with pytest.raises((TypeError, ValueError), match=message):
        round(*args)
