import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcompat import normalize, zscore
from tests.support import assert_same, layouts, matrices

nan = np.nan
X = np.array([2.0, 1.0, nan, 4.0, 8.0, 10.0])
STD = np.sqrt(15)
METHODS = [
    ((), 5, STD),
    (("zscore", "robust"), 4, 3),
    (("norm",), 0, np.sqrt(185)),
    (("norm", 1), 0, 25),
    (("norm", 3), 0, 1585 ** (1 / 3)),
    (("NORM", np.inf), 0, 10),
    (("scale",), 0, STD),
    (("scale", "mad"), 0, 3),
    (("scale", "first"), 0, 2),
    (("scale", "iqr"), 0, 8.5 - 1.75),
    (("scale", 4), 0, 4),
    (("range",), 1, 9),
    (("range", [-1, 2]), 4, 3),
    (("center",), 5, 1),
    (("center", "median"), 4, 1),
    (("center", 3), 3, 1),
    (("medianiqr",), 4, 6.75),
    (("center", "scale"), 5, STD),
    (("scale", "MAD", "center", "mean"), 5, 3),
]


@pytest.mark.parametrize(("args", "center", "scale"), METHODS, ids=str)
def test_each_method_skips_nan(args, center, scale):
    n, c, s = normalize(X, *args, nargout=3)
    assert (c, s) == pytest.approx((center, scale), rel=1e-15)
    np.testing.assert_allclose(n, (X - center) / scale, atol=1e-15)
    assert_same(normalize([X, X], 2, *args), [n, n])


@pytest.mark.parametrize("args", [method[0] for method in METHODS], ids=str)
def test_each_method_takes_single_empty_and_all_nan(args):
    n, c, s = normalize(X.astype(np.float32)[:, None], *args, nargout=3)
    assert n.dtype == np.float32
    np.testing.assert_allclose(n, (X[:, None] - c) / s, atol=1e-6)
    for shape in [(0, 3), (3, 0), (0, 0)]:
        assert normalize(np.empty(shape), *args, nargout=3)[0].shape == shape
    assert np.isnan(normalize([nan, nan], *args)).all()


@given(matrices(min_side=2), st.sampled_from([method[0] for method in METHODS]))
def test_every_layout_agrees_and_c_and_s_repeat_the_transform(x, args):
    n, c, s = normalize(x, *args, nargout=3)
    for view in layouts(x).values():
        assert_same(normalize(view, *args), n)
    if "range" not in args:
        assert_same(normalize(x, "center", c, "scale", s), n)


@given(matrices(min_side=2, dims=(2, 3)))
def test_quartiles_are_hazens(x):
    _, median, iqr = normalize(x, 2, "medianiqr", nargout=3)
    low, middle, high = np.percentile(x, [25, 50, 75], axis=1, method="hazen", keepdims=True)
    np.testing.assert_allclose([median, iqr], [middle, high - low], atol=1e-9)


def test_keywords():
    assert_same(normalize([[1, 3]], dim=2, method="range", methodtype=[-1, 1]), [[-1.0, 1.0]])
    assert_same(normalize([1, 3], center=1, scale=2), [0.0, 1.0])


def test_constant_slices():
    assert np.isnan(normalize([0.1, 0.1, nan, 0.1])).all()
    n, c, s = normalize([7, 7], "range", [2, 3], nargout=3)
    assert (n.tolist(), c, s) == ([2, 2], 5, 1)
    assert_same(normalize([2, 2], "scale"), [np.inf, np.inf])


def test_numbers_align_as_in_matlab():
    pages = np.arange(8.0).reshape(2, 2, 2)
    assert_same(normalize(pages, "center", [10, 20]), pages - np.array([10, 20])[None, :, None])


def test_complex():
    assert_same(normalize([3j, 4], "norm"), [0.6j, 0.8])
    assert_same(normalize([3j, 4], "norm", np.inf), [0.75j, 1])
    assert_same(normalize([1, 2], "center", 1j), [1 - 1j, 2 - 1j])
    for method in ("range", "medianiqr"):
        with pytest.raises(TypeError, match="complex"):
            normalize([3j, 4], method)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("minmax",), "unknown method 'minmax'.*'range'"),
        (("zscore", "mad"), "'zscore' takes 'std', 'robust', got 'mad'"),
        (("medianiqr", 2), "takes no type"),
        (("scale", "scale"), "twice"),
        (("center", "norm"), "only 'center' and 'scale' combine"),
        (("norm", 0), "positive number"),
        (("range", [1, 0]), "two numbers in order"),
        (("range", 0, 1), "two numbers in order"),
        (("center", [1, 2, 3]), "1×3, which does not broadcast to the 2×2"),
        (("all",), "one dimension"),
        (([1, 2],), "one dimension"),
        ((0,), "dim starts at 1"),
    ],
)
def test_bad_arguments(args, message):
    with pytest.raises(ValueError, match=f"normalize: .*{message}"):
        normalize([[1, 2], [3, 4]], *args)


@pytest.mark.parametrize("method", ["center", "scale"])
@pytest.mark.parametrize("flag", [True, False])
def test_a_logical_is_no_center_or_scale(method, flag):
    with pytest.raises(ValueError, match=f"'{method}' takes .* or numbers, got {flag}"):
        normalize([1, 2, 4], **{method: flag})


def test_an_empty_release_is_the_default():
    assert normalize([1, 2, 3], release=[]).tolist() == [-1, 0, 1]
    assert zscore([1, 2, 3], release=[]).tolist() == [-1, 0, 1]
