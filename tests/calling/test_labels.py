"""Labelled data is matched by its labels, or refused."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from matcompat import (
    Struct,
    fixunknowns,
    load,
    mapminmax,
    mapstd,
    mean,
    normalize,
    premnmx,
    processpca,
    removeconstantrows,
    removerows,
    rescale,
    save,
    std,
    tramnmx,
    zscore,
)
from matcompat.estimators import MapMinMax, MapStd, ZScore
from tests.support import assert_same, measurements

PEOPLE = pd.DataFrame({"age": [20, 30, 60], "income": [1e3, 5e3, 3e3]}, index=list("pqr"))
SQUARE = pd.DataFrame(measurements((3, 3)), list("pqr"), list("abc"))


@pytest.mark.parametrize(
    "frame", [PEOPLE, SQUARE, SQUARE[["a"]], SQUARE[:1], pd.DataFrame(SQUARE.values)]
)
@pytest.mark.parametrize("dim", [None, 1, 2, 3, [1, 2], "all"])
def test_statistics_broadcast_against_their_frame(frame, dim):
    x = frame.to_numpy(float)

    def like_frame(values):
        return pd.DataFrame(values, frame.index, frame.columns)

    assert_frame_equal(frame - mean(frame, dim), like_frame(x - mean(x, dim)))
    assert_frame_equal(frame * std(frame, 0, dim), like_frame(x * std(x, 0, dim)))
    z, mu, sigma = zscore(frame, 0, dim, nargout=3)
    assert_frame_equal(z * sigma + mu, like_frame(x))
    if dim in (None, 1, 2):
        n, c, s = normalize(frame, dim, "range", nargout=3)
        assert_frame_equal((frame - c) / s, n)


def test_apply_and_reverse_follow_the_labels_and_keep_the_layout():
    y, ps = mapminmax(PEOPLE.T)
    assert list(ps) == list(mapminmax(PEOPLE.T.to_numpy())[1])
    swapped = PEOPLE[["income", "age"]]
    for twin in (ps, ps.copy(), copy.deepcopy(ps), pickle.loads(pickle.dumps(ps))):
        scaled = mapminmax("apply", swapped.T, twin).T
        assert list(scaled.to_dict("list").items()) == [
            ("income", [-1, 1, 0]),
            ("age", [-1, -0.5, 1]),
        ]
    assert_frame_equal(mapminmax("reverse", y[::-1], ps), swapped.T)
    assert mapminmax("apply", swapped.loc["q"], ps).to_dict() == {"income": 1, "age": -0.5}


@pytest.mark.parametrize(
    "function", [mapminmax, mapstd, removeconstantrows, removerows, fixunknowns, processpca]
)
@given(order=st.permutations(range(4)), labels=st.sampled_from(["abcd", range(4), [7, 3, 5, 1]]))
def test_the_order_of_labelled_rows_changes_nothing(function, order, labels):
    x = pd.DataFrame(measurements((4, 9)), list(labels))
    x.iloc[2] = 5
    x.iloc[1, 3] = np.nan
    y, ps = function(x, 2) if function is removerows else function(x)
    assert_same(
        function("apply", x.iloc[order], ps).sort_index(kind="stable"), y.sort_index(kind="stable")
    )
    assert list(function("reverse", y, ps).index) == list(labels)
    steps, from_cell = function([x.iloc[:, :4], x.iloc[order, 4:]], *[2][: function is removerows])
    np.testing.assert_allclose(
        steps[1].sort_index(kind="stable"), y.iloc[:, 4:].sort_index(kind="stable"), atol=1e-9
    )
    assert from_cell.yrows == ps.yrows
    assert_same(function("dy_dx", x.iloc[order], y, ps)[0, 3], function("dy_dx", x, y, ps)[0, 3])


@pytest.mark.parametrize(
    ("fitted", "given", "message"),
    [
        (PEOPLE.T, PEOPLE.rename(columns={"age": "size"}).T, "lacks 'age', and it adds 'size'"),
        (PEOPLE.T, PEOPLE[["age"]].T, "lacks 'income'"),
        (PEOPLE[["age"]].T, PEOPLE[["income"]].T, "lacks 'age', and it adds 'income'"),
        (PEOPLE[["age"]].T, PEOPLE.T, "adds 'income'"),
        (PEOPLE.T, PEOPLE[:2].reset_index(drop=True), "are the columns of x.*x.T"),
        (pd.DataFrame(PEOPLE.values), pd.DataFrame(PEOPLE.values, [1, 2, 3]), "lacks '0'"),
        (SQUARE.set_axis(list("ppq")), SQUARE.set_axis(list("pqp")), "'p' stands more than once"),
    ],
)
def test_other_labels_are_refused_by_name(fitted, given, message):
    with pytest.raises(ValueError, match=f"mapminmax: .*{message}"):
        mapminmax("apply", given, mapminmax(fitted)[1])


def test_what_has_no_labels_goes_by_position(tmp_path):
    y, ps = mapminmax(PEOPLE.T)
    assert_same(mapminmax("apply", PEOPLE.T.to_numpy(), ps), y)
    assert_same(mapminmax("apply", pd.DataFrame(PEOPLE.T.to_numpy()), ps), y)
    save(tmp_path / "ps.mat", ps=ps)
    for plain in (load(tmp_path / "ps.mat").ps, Struct(ps)):
        assert_same(mapminmax("apply", PEOPLE.T.set_axis(["x", "y"]), plain), y)
    ages = mapminmax(PEOPLE[["age"]].T)[1]
    assert mapminmax("reverse", pd.Series([0, 1], name="guess"), ages).tolist() == [40, 60]


def test_weights_follow_their_labels():
    weights = pd.Series({"r": 1, "q": 0, "p": 3})
    for given_weights in (weights, weights.to_frame("w"), weights.to_frame("w").T):
        assert mean(PEOPLE, "Weights", given_weights).tolist() == [30, 1500]
        assert mean(PEOPLE.T, 2, "Weights", given_weights).tolist() == [[30], [1500]]
        assert mean(PEOPLE["age"], "Weights", given_weights) == 30
    assert std(PEOPLE, weights)["age"] == pytest.approx(300**0.5)
    each = pd.DataFrame({"income": [0, 1, 0], "age": [1, 0, 0]}, index=list("rqp"))
    assert mean(PEOPLE, "Weights", each).tolist() == [60, 5e3]
    with pytest.raises(ValueError, match=r"labels of the weights.*lacks 'p', and it adds 's'"):
        mean(PEOPLE, "Weights", weights.rename({"p": "s"}))


def test_centers_scales_and_bounds_follow_their_labels():
    n, c, s = normalize(SQUARE, nargout=3)
    assert_frame_equal(normalize(SQUARE.iloc[:, ::-1], "center", c, "scale", s), n.iloc[:, ::-1])
    assert_frame_equal(
        normalize(SQUARE, "center", SQUARE.describe().loc[["min"]]), SQUARE - SQUARE.min()
    )
    bounded = rescale(PEOPLE, InputMin=PEOPLE.min()[::-1], InputMax=PEOPLE.max()[::-1])
    np.testing.assert_allclose(bounded, [[0, 0], [0.25, 1], [1, 0.5]])
    for data in (SQUARE[["a"]], SQUARE):
        for center in (mean(SQUARE[["b"]]), SQUARE[["b"]].mean().to_frame().T):
            with pytest.raises(ValueError, match=r"labels of center.*lacks 'a'"):
                normalize(data, "center", center)


@pytest.mark.parametrize("columns", [3, 4])
def test_with_dim_2_a_flat_center_has_one_value_for_each_row(columns):
    x = measurements((3, columns))
    assert_same(normalize(x, 2, "center", x.mean(1)), x - x.mean(1, keepdims=True))
    assert_same(normalize(x, 2, "scale", [1, 2, 4]), x / [[1], [2], [4]])
    frame = pd.DataFrame(x, list("pqr"))
    assert_same(normalize(frame, 2, "center", frame.max(axis=1)[::-1]), x - x.max(1, keepdims=True))
    assert_same(normalize(x[0], "center", x[1]), x[0] - x[1])
    with pytest.raises(ValueError, match="5×1, which does not broadcast"):
        normalize(x, 2, "center", np.ones(5))


def test_a_list_of_series_is_matched():
    rows = [PEOPLE["age"], PEOPLE["income"][::-1]]
    assert_same(mapminmax(rows)[0], [[-1, -0.5, 1], [-1, 1, 0]])


@pytest.mark.parametrize("scaler", [MapMinMax, MapStd, ZScore])
@pytest.mark.parametrize("frame", [PEOPLE, pd.DataFrame(PEOPLE.values)])
def test_transformers_refuse_another_order_both_ways(scaler, frame):
    fitted = scaler().fit(frame)
    for method in (fitted.transform, fitted.inverse_transform):
        with pytest.raises(ValueError, match="same order"):
            method(frame.iloc[:, ::-1])


def test_labels_pass_between_settings_and_transformers():
    ps = MapMinMax().fit(PEOPLE).settings_
    assert mapminmax("apply", PEOPLE.loc["q"][::-1], ps).to_dict() == {"income": 1, "age": -0.5}
    assert list(MapMinMax.from_settings(ps).feature_names_in_) == ["age", "income"]
    z, mu, sigma = zscore(PEOPLE, nargout=3)
    fitted = ZScore.from_settings(mu, sigma[::-1])
    assert list(fitted.feature_names_in_) == ["age", "income"]
    assert_same(fitted.transform(PEOPLE), z)


LEVELS = pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)])


@pytest.mark.parametrize(
    "labels",
    [
        LEVELS,
        pd.Index(["a", np.nan, "b"]),
        pd.Index([2, 0, 1], object),
        pd.Index([2.0, 0.0, 1.0]),
        pd.CategoricalIndex([2, 0, 1]),
        pd.date_range("2020", periods=3, tz="UTC"),
    ],
)
def test_labels_of_every_kind_are_matched(labels):
    frame = SQUARE.set_axis(labels)
    y, ps = mapminmax(frame)
    ps = pickle.loads(pickle.dumps(ps))
    for order in ([2, 1, 0], [1, 2, 0]):  # The second leaves the numbers as 0, 1, 2.
        assert_frame_equal(mapminmax("apply", frame.iloc[order], ps), y.iloc[order])
        assert_same(mapminmax("apply", frame.iloc[order], mapminmax(frame)[1]), y.iloc[order])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (LEVELS, list("pqr")),
        (LEVELS, pd.MultiIndex.from_tuples([(*label, 0) for label in LEVELS])),
        (pd.interval_range(0, 3), [0.5, 0.6, 2.5]),
        (pd.date_range("2020", periods=3), ["2020-01-03", "2020-01-02", "2020-01-01"]),
    ],
)
def test_labels_of_another_kind_are_refused_by_name(first, second):
    for fitted, other in ((first, second), (second, first)):
        ps = mapminmax(SQUARE.set_axis(fitted))[1]
        with pytest.raises(ValueError, match=r"mapminmax: the labels of x .* it lacks"):
            mapminmax("apply", SQUARE.set_axis(other), ps)


def test_components_are_matched_by_their_numbers():
    y, ps = processpca(SQUARE)
    assert_frame_equal(processpca("reverse", y[::-1], ps), SQUARE)


def test_tramnmx_keeps_the_order_that_it_is_given():
    pn, minp, maxp = premnmx(SQUARE)
    assert_frame_equal(tramnmx(SQUARE[::-1], minp, maxp), pn[::-1])
    assert list(tramnmx(SQUARE["a"][::-1], minp, maxp).items()) == list(pn["a"][::-1].items())


def test_operands_of_a_plain_array_are_matched_with_each_other():
    x, low, high = PEOPLE.to_numpy(), PEOPLE.min(), PEOPLE.max()
    expected = [[0, 0], [0.25, 1], [1, 0.5]]
    assert_same(normalize(x, "center", low, "scale", (high - low)[::-1]), expected)
    assert_same(normalize(x.T, 2, "center", low, "scale", (high - low)[::-1]).T, expected)
    np.testing.assert_allclose(rescale(x, InputMin=low, InputMax=high[::-1]), expected)
    with pytest.raises(ValueError, match=r"labels of scale.*lacks 'age'"):
        normalize(x, "center", low, "scale", high.rename({"age": "size"}))


def test_a_frame_of_one_row_takes_the_center_of_that_row():
    row = PEOPLE[:1]
    assert_same(normalize(row, 2, "center", row.min(axis=1)), [[0.0, 980.0]])


def test_series_are_matched_wherever_they_stand_in_a_list():
    rows = [[0, 0], PEOPLE.loc["p"], PEOPLE.loc["q"][::-1]]
    assert mean(rows).tolist() == [[50 / 3, 2000]]
    assert ZScore().fit(rows).mu_.tolist() == [50 / 3, 2000]


def test_mu_and_sigma_are_matched_in_any_orientation():
    z, mu, sigma = zscore(PEOPLE, nargout=3)
    for pair in ((mu.to_frame(), sigma[::-1]), (mu, sigma[::-1].to_frame()), (mu.values, sigma)):
        assert_same(ZScore.from_settings(*pair).transform(PEOPLE), z)
    with pytest.raises(ValueError, match=r"labels of sigma.*lacks 'age'"):
        ZScore.from_settings(mu[["age"]], sigma[["income"]])


@pytest.mark.parametrize("scaler", [MapMinMax, MapStd, ZScore])
def test_a_transformer_takes_back_the_frame_that_it_returned(scaler):
    frame = PEOPLE.set_axis([5, 7], axis=1)
    fitted = scaler().set_output(transform="pandas").fit(frame)
    with pytest.raises(TypeError, match="holds text"):
        fitted.fit(PEOPLE.assign(town="x"))
    np.testing.assert_allclose(fitted.inverse_transform(fitted.transform(frame)), frame)
