import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from matcompat import (
    fixunknowns,
    mapminmax,
    mapstd,
    mean,
    normalize,
    processpca,
    removeconstantrows,
    rescale,
    std,
    zscore,
)
from tests.support import WINE, assert_same, measurements

X = np.loadtxt(WINE, delimiter=",")[:, 1:]
FRAME = pd.DataFrame(X, index=[f"w{n}" for n in range(178)], columns=list("abcdefghijklm"))
SCALINGS = [zscore, normalize, rescale, lambda x: mapminmax(x)[0], lambda x: mapstd(x)[0]]


@pytest.mark.parametrize(
    "x",
    [
        [2, 4, 6],
        (2.0, 4, 6),
        range(2, 7, 2),
        np.array([2, 4, 6], np.uint8),
        np.array([2, 4, 6], ">f8"),
        np.array([2, 4, 6], object),
        [2 * 2**80, 4 * 2**80, 6 * 2**80],
    ],
    ids=repr,
)
def test_vectors_are_computed_as_double(x):
    assert_same(zscore(x), [-1.0, 0.0, 1.0])
    assert_same(mapminmax(x)[0], [-1.0, 0.0, 1.0])


def test_small_integers_and_logicals_do_not_wrap():
    assert_same(mapminmax(np.array([-128, 127], np.int8))[0], [-1.0, 1.0])
    assert_same(rescale(np.array([True, False])), [1.0, 0.0])
    assert mean(np.full(300, 255, np.uint8)) == 255


@pytest.mark.parametrize("scale", SCALINGS)
def test_single_stays_single_and_a_matrix_stays_a_matrix(scale):
    assert scale(X.astype(np.float32)).dtype == np.float32
    result = scale(X.view(np.matrix))
    assert type(result) is np.matrix
    assert_same(result, scale(X))


def test_masked_entries_are_nan():
    x = np.ma.masked_equal([0, 99, 4], 99)
    assert_same(mapminmax(x)[0], [-1, np.nan, 1])
    assert_same(mapminmax([[0, 1, 2], x])[0], [[-1, 0, 1], [-1, np.nan, 1]])
    assert x.data[1] == 99


def test_a_memory_map_gives_a_plain_array(tmp_path):
    np.save(tmp_path / "x.npy", X)
    z = zscore(np.load(tmp_path / "x.npy", mmap_mode="r"))
    assert type(z) is np.ndarray
    assert_same(z, zscore(X))


@pytest.mark.parametrize("function", [zscore, mapminmax, normalize, rescale, mean, std])
@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([["1", "2"]], "holds text"),
        ([[1, 2], [3]], "ragged"),
        ([1, None], "None.*NaN"),
        ({"x": 1}, "struct.*'x'"),
        (scipy.sparse.eye_array(2), "toarray"),
        (np.array(["2020-01-01"], "M8[D]"), "datetime64"),
        (pd.DataFrame({"size": [1, 2], "town": ["a", "b"]}), "column 'town'.*text"),
        (pd.DataFrame({"size": [1, 2], "town": ["a", "b"]}).T, "row 'town'.*text"),
        (pd.DataFrame({"digits": ["1", "2"]}), "column 'digits'.*text"),
        (pd.DataFrame({"day": pd.to_datetime(["2020-01-01"])}), "column 'day'"),
    ],
)
def test_what_is_not_numbers_is_named(function, x, message):
    with pytest.raises((TypeError, ValueError), match=f"{function.__name__}: .*{message}"):
        function(x)


@pytest.mark.parametrize("scale", SCALINGS)
def test_pandas_keeps_its_labels_and_the_same_bits(scale):
    expected = pd.DataFrame(scale(X), FRAME.index, FRAME.columns)
    pd.testing.assert_frame_equal(scale(FRAME), expected, check_exact=True)
    pd.testing.assert_frame_equal(scale(FRAME.convert_dtypes()), expected, check_exact=True)
    column = pd.Series(scale(X[:, 0]), FRAME.index, name="a")
    pd.testing.assert_series_equal(scale(FRAME["a"]), column, check_exact=True)


def test_statistics_keep_the_labels_that_remain():
    frame = pd.DataFrame({"a": [1, 3], "b": [True, True]}, index=["x", "y"])
    assert mean(frame).to_dict() == {"a": 2, "b": 1}
    assert_same(mean(frame, 2), [[1.0], [2.0]])
    assert mean(frame, "all") == 1.5
    assert mean(frame["a"]) == 2


@pytest.mark.parametrize("dtype", ["Int64", "Float64", object])
def test_missing_values_of_nullable_columns_are_nan(dtype):
    frame = pd.DataFrame({"a": pd.array([0, pd.NA, 4], dtype), "b": [1.0, 2.0, 3.0]})
    assert_same(normalize(frame, "range"), [[0, 0], [np.nan, 0.5], [1, 1]])


def test_row_labels_follow_their_rows():
    frame = pd.DataFrame([[1, 2, 4], [5, 5, 5], [1, np.nan, 0]], list("pqr"), list("abc"))
    y, ps = removeconstantrows(frame)
    assert (list(y.index), list(y.columns)) == (["p", "r"], ["a", "b", "c"])
    assert removeconstantrows("apply", frame["a"], ps).to_dict() == {"p": 1, "r": 1}
    assert list(fixunknowns(frame)[0].index) == list("pqrr")
    assert list(processpca(frame.iloc[:2])[0].index) == [0, 1]


@pytest.mark.parametrize("scale", SCALINGS)
@pytest.mark.parametrize("rows", [5, 5_000])
def test_only_our_own_copies_are_overwritten(scale, rows):
    x = measurements((rows, 6)).round()
    frame = pd.DataFrame(x.copy())
    for value in [
        frame,
        frame.astype({0: int}),
        frame.astype("Float64"),
        frame.astype(object),
        pd.concat([frame[column] for column in frame], axis=1),
        np.ma.array(x.copy()),
        list(x.copy()),
    ]:
        np.testing.assert_allclose(scale(value), scale(x), atol=1e-12)
        assert_same(np.asarray(value, float), x)
