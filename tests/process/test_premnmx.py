import dask.array as da
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given

from matcompat import MatcompatWarning, minmax, postmnmx, premnmx, tramnmx
from tests.support import assert_same, layouts, matrices, measurements

PEOPLE = pd.DataFrame([[20, 30, 60], [100, 500, 300]], ["age", "income"], list("abc"), float)


def by_formula(p):
    low, high = p.min(1, keepdims=True), p.max(1, keepdims=True)
    return 2 * (p - low) / (high - low) - 1, low, high


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("shape", [(3, 7), (5, 120_000), (90_000, 4), (700, 800)])
def test_every_layout_gets_the_bits_of_the_formula(shape, dtype):
    p = measurements(shape).astype(dtype)
    pn, low, high = by_formula(p)
    for each in layouts(p).values():
        for actual, expected in zip(premnmx(each), (pn, low, high), strict=True):
            assert_same(actual, expected)
        assert_same(tramnmx(each, low, high), pn)
        assert_same(postmnmx(each, low, high), (p + 1) / 2 * (high - low) + low)
        assert_same(minmax(each), np.hstack([low, high]))


@given(matrices(min_side=2))
def test_postmnmx_undoes_premnmx(p):
    assume(np.ptp(p, axis=1).all())
    pn, minp, maxp = premnmx(p)
    assert (pn.min(1) == -1).all()
    assert (pn.max(1) == 1).all()
    np.testing.assert_allclose(postmnmx(pn, minp, maxp), p, rtol=0, atol=1e-15 * abs(p).max())


def test_targets_are_scaled_beside_the_inputs():
    p, t = [[0, 1, 4]], [[10, 30, 50], [8, 4, 0]]
    outputs = premnmx(p, t)
    for actual, expected in zip(
        outputs, by_formula(np.array(p, float)) + by_formula(np.array(t, float)), strict=True
    ):
        assert_same(actual, expected)
    assert [each.tolist() for each in postmnmx(*outputs)] == [p, t]
    assert postmnmx(*outputs, nargout=1).tolist() == p
    assert premnmx(p, t, nargout=1).tolist() == [[-1, -0.5, 1]]
    assert len(premnmx(p, t, nargout=4)) == 4


@pytest.mark.parametrize("shape", [(3,), (3, 1)])
def test_a_vector_is_scaled_as_a_whole(shape):
    p = np.array([10, 20, 50], np.uint8).reshape(shape)
    pn, minp, maxp = premnmx(p)
    assert_same(pn, np.reshape([-1, -0.5, 1], shape))
    assert (minp.item(), maxp.item()) == (10, 50)
    assert_same(postmnmx(pn, minp, maxp), p.astype(float))


def test_a_constant_row_stays_as_it_is_and_nan_is_skipped():
    p = np.array([[1, np.nan, 3], [0.1, 0.1, 0.1], [np.nan] * 3])
    with pytest.warns(MatcompatWarning, match=r"premnmx: .* row\(s\) 2 of p") as caught:
        pn, minp, maxp = premnmx(p)
    assert caught[0].filename == __file__
    assert_same(pn, [[-1, np.nan, 1], p[1], p[2]])
    assert_same(minmax(p), [[1, 3], [0.1, 0.1], [np.nan, np.nan]])
    with pytest.warns(MatcompatWarning, match="postmnmx"):
        assert_same(postmnmx(pn, minp, maxp), p)
    with pytest.warns(MatcompatWarning, match="tramnmx"):
        assert_same(tramnmx([5, 0.3, 1], minp, maxp), [3, 0.3, np.nan])


def test_the_narrowest_range_is_still_scaled():
    assert premnmx([0, 5e-324], nargout=1).tolist() == [-1, 1]


def test_extremes_may_be_flat_or_one_for_all_rows():
    assert tramnmx([[0, 5], [0, 30]], [0, 10], [10, 20]).tolist() == [[-1, 0], [-3, 3]]
    assert tramnmx([[0, 5], [0, 30]], 0, [10, 20]).tolist() == [[-1, 0], [-1, 2]]


def test_rows_are_matched_by_their_labels():
    pn, minp, maxp = premnmx(PEOPLE)
    assert pn.equals(pd.DataFrame([[-1, -0.5, 1], [-1, 1, 0]], PEOPLE.index, PEOPLE.columns, float))
    assert minmax(PEOPLE).loc["income"].tolist() == [100, 500]
    turned = PEOPLE.iloc[::-1]
    for low, high in [
        (minp, maxp),
        (minp, maxp.iloc[::-1]),
        (PEOPLE.min(axis=1), turned.max(axis=1)),
    ]:
        assert tramnmx(turned, low, high).loc[pn.index].equals(pn)
        assert tramnmx(turned["b"], low, high).to_dict() == {"age": -0.5, "income": 1}
        assert postmnmx(pn.iloc[::-1], low, high).loc[pn.index].equals(PEOPLE)
        assert_same(tramnmx(PEOPLE.to_numpy(), low, high), pn.to_numpy())
    with pytest.raises(ValueError, match="lacks 'age'"):
        tramnmx(PEOPLE.rename(index={"age": "height"}), minp, maxp)
    with pytest.raises(ValueError, match="lacks 'age'"):
        postmnmx(pn.loc[["income"]], minp.loc[["age"]], maxp.loc[["age"]])


def test_a_dask_array_stays_lazy():
    p = measurements((4, 50))
    pn, minp, maxp = premnmx(da.from_array(p, 20))
    assert_same(pn.compute(), by_formula(p)[0])
    np.testing.assert_allclose(postmnmx(pn, minp, maxp).compute(), p, rtol=1e-13)
    assert_same(minmax(da.from_array(p, 20)), np.hstack(by_formula(p)[1:]))


def test_minmax_of_a_cell_has_one_range_for_each_row_of_cells():
    items = [[[0, 1], [-1, -2]], [[2, 3, -2], [8, 0, 2]], [[1, -2]], [[9, 7, 3]]]
    cell = np.fromiter(map(np.array, items), object).reshape(2, 2)
    ranges = minmax(cell)
    assert ranges.shape == (2, 1)
    assert [each.tolist() for each in ranges[:, 0]] == [[[-2, 3], [-2, 8]], [[-2, 9]]]
    assert minmax([PEOPLE, PEOPLE.iloc[::-1] + 1])[0, 0].tolist() == [[20, 61], [100, 501]]
    assert minmax([3, 1, 2]).tolist() == [1, 3]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: premnmx([1j, 2]), "premnmx: p is complex"),
        (lambda: premnmx([1, 2], np.ones((2, 2, 2))), "premnmx: t is 2×2×2"),
        (lambda: premnmx([1, 2], nargout=4), "from 1 to 3"),
        (lambda: tramnmx(np.ones((3, 2)), [0, 0], [1, 1]), r"Pass p\.T"),
        (lambda: tramnmx(np.ones((2, 2)), [[0, 0]], [[1, 1]]), "minp is 1×2, but must be a column"),
        (lambda: tramnmx(np.ones((2, 2)), [0, 0], [1, 1, 1]), "minp has 2 values and maxp has 3"),
        (lambda: postmnmx([1], 0, 1, [1]), "all or none"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
