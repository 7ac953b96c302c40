import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import rescale
from tests.support import assert_same, matrices

nan, inf = np.nan, np.inf


@given(matrices(), st.integers(-5, 5), st.integers(0, 5))
def test_the_bits_of_the_shifted_slope_and_intercept(x, lower, width):
    upper = lower + width
    shift = min(max(0, x.min()), x.max())
    low, high = x.min() - shift, x.max() - shift
    expected = np.full(x.shape, float(lower))
    if low < high:
        slope, intercept = width / (high - low), (high * lower - low * upper) / (high - low)
        expected = np.clip((x - shift) * slope + intercept, lower, upper)
    assert_same(rescale(x, lower, upper), expected)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, unique=True))
def test_any_finite_range_spans_the_interval(values):
    result = rescale(values)
    assert 0 <= result.min() < 1e-15
    assert 1 - 1e-15 < result.max() <= 1


def test_bounds_broadcast_and_clip():
    x = [[0, 10], [4, 30]]
    assert_same(rescale(x, [0, 1], 2, inputmin=[0, 10], input_max=[2, 50]), [[0, 1], [2, 1.5]])
    assert_same(rescale(x, "InputMax", [[10], [8]]), [[0, 1], [0.5, 1]])
    assert_same(rescale([0, 1], l=2, u=4), [2.0, 4.0])


def test_special_values():
    assert_same(rescale([0, nan, 2]), [0, nan, 1])
    assert_same(rescale([3, nan, 3], 5, 6), [5, nan, 5])
    assert_same(rescale([1, 9], "InputMin", 4, "InputMax", 4), [0.0, 0.0])
    assert_same(rescale([0, inf], "InputMax", 2), [0.0, 1.0])
    assert np.isnan(rescale([0, 1, inf])).all()
    assert np.isnan([rescale(5, 0, inf), rescale(5, -inf, 0)]).all()
    assert rescale(np.empty((0, 3))).shape == (0, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: rescale(x, 1), "l and u go together"),
        (lambda x: rescale(x, 1, 0), r"l \(1\) exceeds u \(0\)"),
        (lambda x: rescale(x, "InputMin", 9), r"InputMin \(9\) exceeds InputMax \(3\)"),
        (lambda x: rescale(x, "InputMin", [1, 2]), "does not broadcast"),
        (lambda x: rescale(x, "Min", 0), "unknown option 'Min'"),
        (lambda x: rescale(x, axis=0), "normalize"),
        (lambda x: rescale([1j]), "complex"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises((TypeError, ValueError), match=f"rescale: .*{message}"):
        call([1, 2, 3])
