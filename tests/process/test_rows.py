"""The process functions that change the number of rows."""

import numpy as np
import pytest

from matcompat import fixunknowns, mapstd, processpca, removeconstantrows, removerows
from tests.support import assert_same, measurements

nan = np.nan


def test_removeconstantrows():
    y, ps = removeconstantrows([[1, 2, 3], [4, nan, 4], [nan] * 3, [0, 0.5, 0.25]], 0.5)
    assert_same(y, [[1, 2, 3], [nan] * 3])
    assert_same(ps.remove, [[2.0, 4.0]])
    assert_same(ps.constants, [[4], [0.25]])
    assert_same(removeconstantrows("apply", [9, 8, 7, 6], ps), [9.0, 7.0])
    assert_same(removeconstantrows("reverse", [9, 7], ps), [9, 4, 7, 0.25])


def test_every_row_or_none_may_go():
    y, ps = removeconstantrows(np.ones((2, 3)))
    assert (y.shape, ps.keep.shape) == ((0, 3), (1, 0))
    assert_same(removeconstantrows("reverse", y, ps), np.ones((2, 3)))
    ps = removeconstantrows([[1, 2]])[1]
    assert (ps.no_change, ps.remove.shape, ps.value.shape) == (True, (1, 0), (0, 1))


def test_removerows():
    y, ps = removerows([[1], [2], [3], [4]], "ind", [4, 2, 2])
    assert list(ps) == ["xrows", "yrows", "remove_ind", "keep_ind", "no_change"]
    assert_same(y, [[1.0], [3.0]])
    assert_same(removerows("reverse", y, ps), [[1], [nan], [3], [nan]])


def test_fixunknowns():
    y, ps = fixunknowns([[1, nan, 3], [4, 5, 6], [nan] * 3])
    assert_same(y, [[1.0, 2, 3], [1, 0, 1], [4, 5, 6], [0, 0, 0], [0, 0, 0]])
    fields = {"shift": [0, 1, 1], "yknown": [3], "yunknown": [1, 4], "yflags": [2, 5]}
    assert {name: ps[name][0].tolist() for name in fields} == fields
    assert_same(ps.xmeans, [[2.0], [5.0], [0.0]])
    assert_same(fixunknowns("apply", [nan, nan, 7], ps), [2, 0, nan, 7, 1])


def test_processpca_is_the_singular_value_decomposition():
    x = mapstd(measurements((5, 5)) @ measurements((5, 5000), seed=1))[0]
    u, s, _ = np.linalg.svd(x, full_matrices=False)
    kept = s**2 / (s**2).sum() >= 0.01
    y, ps = processpca(x, 0.01)
    assert 0 < ps.yrows == kept.sum() < 5
    np.testing.assert_allclose(abs(ps.transform), abs(u.T[kept]), atol=1e-10)
    np.testing.assert_allclose(y @ y.T, np.diag(s[kept] ** 2), atol=1e-7)
    y, ps = processpca(x)
    del ps["inverseTransform"]
    np.testing.assert_allclose(processpca("reverse", y, ps), x, atol=1e-12)


def test_processpca_leaves_out_samples_with_nan():
    y = processpca([[3, -3, nan], [4, -4, 50]], 0.01)[0]
    np.testing.assert_allclose(y, [[5, -5, nan]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: removeconstantrows(x, -1), "0 or more"),
        (lambda x: removerows(x, 0), "from 1 to 2.*first row is 1"),
        (lambda x: removerows(x, [1.5]), "from 1 to 2"),
        (lambda x: removerows("apply", x, removerows(x.T, 1)[1]), "2×3.*3×Q"),
        (lambda x: removerows("apply", x, {**removerows(x, 1)[1], "keep_ind": 1}), "each row once"),
        (lambda x: fixunknowns(x, 1), "takes no options"),
        (lambda x: processpca(x, 1), "below 1"),
        (lambda x: processpca(x.T), "fewer complete samples.*x.T"),
        (lambda x: processpca(x * np.inf), "Inf"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(measurements((2, 3)))


@pytest.mark.parametrize("order", "CF")
def test_rows_of_a_large_matrix(order):
    x = np.asarray(measurements((5, 120_001)), np.int16, order=order)
    assert_same(removerows(x, [1, 4])[0], x[[1, 2, 4]] * 1.0)
